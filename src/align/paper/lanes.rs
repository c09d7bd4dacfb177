//! Cache lines of numbers, and scans over them with the widest vectors that the processor has.

use bytemuck::{Pod, Zeroable};
use pulp::Arch;

pub const LANES: usize = 16;

/// One vector with AVX-512, two with AVX2, four with NEON.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [f32; LANES]);

impl Line {
    pub const ZERO: Self = Self([0.0; LANES]);
    pub const INFINITE: Self = Self([f32::INFINITY; LANES]);

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self(std::array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }

    pub fn least(self) -> f32 {
        self.0.into_iter().fold(f32::INFINITY, lesser)
    }
}

/// Unlike `f32::min`, one instruction: there is no NaN to look out for.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

pub fn numbers(lines: &[Line]) -> &[f32] {
    bytemuck::cast_slice(lines)
}

pub fn numbers_mut(lines: &mut [Line]) -> &mut [f32] {
    bytemuck::cast_slice_mut(lines)
}

/// The position and value of the first least `row + penalties`, unless all are infinite.
pub fn least_with(row: &[Line], penalties: &[Line]) -> Option<(usize, f32)> {
    Arch::new().dispatch(
        #[inline(always)]
        || {
            let sums = || row.iter().zip(penalties).map(|(line, &penalty)| line.zip(penalty, |a, b| a + b));
            let minima = sums().fold(Line::INFINITE, |minima, line| minima.zip(line, lesser));
            let least = minima.least();
            let lane = minima.0.iter().position(|&value| value == least && value.is_finite())?;
            let line = row.iter().zip(penalties).position(|(a, b)| a.0[lane] + b.0[lane] == least)?;
            Some((line * LANES + lane, least))
        },
    )
}

/// Finds the least few numbers of long rows, and keeps its buffers between them.
#[derive(Default)]
pub struct Shortlist {
    minima: Vec<Line>,
    /// A number's bits, then its position. The bits of numbers that are not negative sort as they do.
    keys: Vec<u64>,
}

impl Shortlist {
    /// The `count` least `(position, value)` pairs of `row`, in no order. At least `count` must be finite.
    pub fn least(&mut self, row: &[Line], count: usize) -> impl Iterator<Item = (u32, f32)> + Clone {
        Arch::new().dispatch(
            #[inline(always)]
            || {
                let bound = self.bound(row, count);
                self.collect(row, bound);
            },
        );
        self.keys.select_nth_unstable(count - 1);
        self.keys[..count].iter().map(|&key| (key as u32, f32::from_bits((key >> 32) as u32)))
    }

    /// A value that `count` numbers, and few more, do not exceed: the row is folded into groups, and
    /// the least `count` of their minima are distinct numbers of the row.
    #[inline(always)]
    fn bound(&mut self, row: &[Line], count: usize) -> f32 {
        let groups = (2 * count).div_ceil(LANES);
        if row.len() <= groups {
            return f32::MAX;
        }
        self.minima.clear();
        self.minima.resize(groups, Line::INFINITE);
        for part in row.chunks(groups) {
            for (minima, &line) in self.minima.iter_mut().zip(part) {
                *minima = minima.zip(line, lesser);
            }
        }
        let bits: &mut [u32] = bytemuck::cast_slice_mut(&mut self.minima);
        f32::from_bits(*bits.select_nth_unstable(count - 1).1)
    }

    #[inline(always)]
    fn collect(&mut self, row: &[Line], bound: f32) {
        self.keys.clear();
        for (block, values) in numbers(row).chunks(64).enumerate() {
            let mut within = 0u64;
            for (part, line) in values.as_chunks::<LANES>().0.iter().enumerate() {
                let mask = (0..LANES).fold(0u16, |mask, lane| mask | u16::from(line[lane] <= bound) << lane);
                within |= u64::from(mask) << (part * LANES);
            }
            while within != 0 {
                let offset = within.trailing_zeros() as usize;
                self.keys.push(u64::from(values[offset].to_bits()) << 32 | (block * 64 + offset) as u64);
                within &= within - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scans_agree_with_sorting() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..200 {
            let length = rng.usize(2..700);
            let mut row = vec![Line::INFINITE; length.div_ceil(LANES)];
            numbers_mut(&mut row)[..length].fill_with(|| rng.u32(..300) as f32);
            let mut sorted: Vec<_> = (0..).zip(numbers(&row).iter().copied()).collect();
            sorted.sort_by(|a, b| a.1.total_cmp(&b.1));

            let count = rng.usize(1..=length.min(50));
            let mut least: Vec<_> = Shortlist::default().least(&row, count).collect();
            least.sort_by_key(|&(position, value)| (value.to_bits(), position));
            assert_eq!(least, sorted[..count]);

            let mut penalties = vec![Line::ZERO; row.len()];
            numbers_mut(&mut penalties)[sorted[0].0 as usize] = f32::INFINITY;
            let (position, value) = least_with(&row, &penalties).unwrap();
            assert_ne!(position, sorted[0].0 as usize);
            assert_eq!((value, numbers(&row)[position]), (sorted[1].1, sorted[1].1));
        }
    }
}
