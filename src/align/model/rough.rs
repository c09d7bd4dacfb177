//! Arithmetic that trades digits for speed.

/// A logarithm good to 0.03, from the bits of the number.
#[inline]
pub fn rough_ln(value: f32) -> f32 {
    (value.to_bits() as f32 / (1 << 23) as f32 - 126.957) * std::f32::consts::LN_2
}
