//! A dense matrix stored as strips of 16 columns, and the vector arithmetic on them.
//!
//! A strip is small enough to stay in cache while a sparse graph multiplies it. The arithmetic is
//! written lane by lane with no fused operations, so every instruction set gives the same bits.

use rayon::prelude::*;

pub const LANES: usize = 16;
pub type Lanes = [f32; LANES];

#[derive(Clone)]
pub struct Strips {
    /// Rounded up to a whole number of strips, so that the transpose has the same size.
    pub height: usize,
    pub data: Vec<Lanes>,
}

impl Strips {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let height = rows.next_multiple_of(LANES);
        Self { height, data: bytemuck::zeroed_vec(height * columns.div_ceil(LANES)) }
    }

    #[inline(always)]
    pub fn strip(&self, index: usize) -> &[Lanes] {
        &self.data[index * self.height..][..self.height]
    }

    pub fn strips_mut(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [Lanes])> {
        self.data.par_chunks_mut(self.height).enumerate()
    }

    pub fn count_above(&self, bar: f32) -> usize {
        let count = |strip: &[Lanes]| {
            vectorised(
                #[inline(always)]
                || strip.as_flattened().iter().filter(|&&value| value > bar).count(),
            )
        };
        self.data.par_chunks(self.height).map(count).sum()
    }

    /// Copies out one strip of the transpose.
    #[inline(always)]
    pub fn transposed_strip(&self, index: usize, out: &mut [Lanes]) {
        for (strip, tile) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let rows: &[Lanes; LANES] = &self.strip(strip).as_chunks().0[index];
            *tile = interleave(&interleave(&interleave(&interleave(rows))));
        }
    }
}

/// Four of these transpose a tile.
#[inline(always)]
fn interleave(rows: &[Lanes; LANES]) -> [Lanes; LANES] {
    let mut out = [[0.0; LANES]; LANES];
    let (first, second) = rows.as_flattened().split_at(LANES * LANES / 2);
    for ((pair, &a), &b) in out.as_flattened_mut().as_chunks_mut::<2>().0.iter_mut().zip(first).zip(second) {
        *pair = [a, b];
    }
    out
}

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
        }
        let mut matrix = Strips::zeros(32, 48);
        let entry = |row: usize, column: usize| (100 * row + column) as f32;
        matrix.strips_mut().for_each(|(index, strip)| {
            strip
                .iter_mut()
                .enumerate()
                .for_each(|(row, out)| *out = lanes(|lane| entry(row, LANES * index + lane)));
        });
        let mut strip = vec![[0.0; LANES]; 48];
        vectorised(|| matrix.transposed_strip(1, &mut strip));
        assert!((0..48).all(|column| strip[column] == lanes(|lane| entry(LANES + lane, column))));
    }
}
