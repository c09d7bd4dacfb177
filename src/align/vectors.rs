//! Arithmetic on 16 numbers at once.
//!
//! It is written lane by lane with no fused operations, so every instruction set gives the same bits.

pub const LANES: usize = 16;
pub type Lanes = [f32; LANES];

/// Runs `work`, compiled for the widest vectors that this processor has.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

#[inline(always)]
pub fn lanes(lane: impl Fn(usize) -> f32) -> Lanes {
    let mut out = [0.0; LANES];
    for (at, value) in out.iter_mut().enumerate() {
        *value = lane(at);
    }
    out
}

/// The logarithm of a positive number, good to 0.001.
#[inline(always)]
pub fn ln(value: f32) -> f32 {
    let bits = value.to_bits() as i32;
    let fraction = f32::from_bits((bits & 0x007f_ffff | 0x3f80_0000) as u32) - 1.0;
    let log_fraction = fraction * (0.987_45 + fraction * (-0.408_41 + fraction * 0.114_64));
    ((bits >> 23) - 127) as f32 * std::f32::consts::LN_2 + log_fraction
}

/// A logarithm good to 0.03, from the bits of the number.
#[inline(always)]
pub fn fast_ln(value: f32) -> f32 {
    (value.to_bits() as f32 / (1 << 23) as f32 - 126.957) * std::f32::consts::LN_2
}

/// The exponential, good to a part in 5,000, of a number from -80 to 80.
#[inline(always)]
pub fn exp(value: f32) -> f32 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = value * std::f32::consts::LOG2_E;
    let rounded = power + ROUNDER;
    let fraction = power - (rounded - ROUNDER);
    let mantissa = 1.0 + fraction * (0.693_28 + fraction * (0.242_21 + fraction * 0.055_01));
    f32::from_bits(mantissa.to_bits().wrapping_add(rounded.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_agree_with_the_plain_versions() {
        for step in -790..790 {
            let value = step as f32 / 10.0;
            assert!((exp(value) / value.exp() - 1.0).abs() < 2e-4, "exp {value}");
            assert!((ln(value.exp()) - value).abs() < 1e-3, "ln {value}");
            assert!((fast_ln(value.exp()) - value).abs() < 0.031, "fast_ln {value}");
        }
    }
}
