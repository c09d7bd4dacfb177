//! Cache lines of numbers, and scans over them with the widest vectors that the processor has.

use bytemuck::{Pod, Zeroable};
use pulp::{Arch, Simd, WithSimd};

pub const LANES: usize = 16;

/// One vector with AVX-512, two with AVX2, four with NEON.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [f32; LANES]);

impl Line {
    pub const ZERO: Self = Self([0.0; LANES]);
    pub const INFINITE: Self = Self([f32::INFINITY; LANES]);

    pub fn least(self) -> f32 {
        self.0.into_iter().fold(f32::INFINITY, f32::min)
    }
}

/// Starts loading lines that are needed soon.
#[inline(always)]
pub fn prefetch(lines: &[Line]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        for line in lines {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(std::ptr::from_ref(line).cast());
        }
    }
    let _ = lines;
}

pub fn numbers(lines: &[Line]) -> &[f32] {
    bytemuck::cast_slice(lines)
}

pub fn numbers_mut(lines: &mut [Line]) -> &mut [f32] {
    bytemuck::cast_slice_mut(lines)
}

/// The position and value of the first least `row + penalties`, unless all are infinite.
pub fn least_with(row: &[Line], penalties: &[Line]) -> Option<(usize, f32)> {
    let least = Some(Arch::new().dispatch(Minimum { row, penalties })).filter(|least| least.is_finite())?;
    let position = numbers(row).iter().zip(numbers(penalties)).position(|(a, b)| a + b == least)?;
    Some((position, least))
}

struct Minimum<'a> {
    row: &'a [Line],
    penalties: &'a [Line],
}

impl WithSimd for Minimum<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let [row, penalties]: [&[S::f32s]; 2] = [self.row, self.penalties].map(bytemuck::cast_slice);
        let mut minima = simd.splat_f32s(f32::INFINITY);
        for (&values, &penalties) in row.iter().zip(penalties) {
            minima = simd.min_f32s(minima, simd.add_f32s(values, penalties));
        }
        simd.reduce_min_f32s(minima)
    }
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
        Arch::new().dispatch(Sift { shortlist: self, row, count });
        self.keys.select_nth_unstable(count - 1);
        self.keys[..count].iter().map(|&key| (key as u32, f32::from_bits((key >> 32) as u32)))
    }

    /// A value that `count` numbers, and few more, do not exceed: the row is folded into groups, and
    /// the least `count` of their minima are distinct numbers of the row.
    #[inline(always)]
    fn bound<S: Simd>(&mut self, simd: S, row: &[Line], count: usize) -> f32 {
        let groups = (2 * count).div_ceil(LANES);
        if row.len() <= groups {
            return f32::MAX;
        }
        self.minima.clear();
        self.minima.resize(groups, Line::INFINITE);
        let minima: &mut [S::f32s] = bytemuck::cast_slice_mut(&mut self.minima);
        for part in row.chunks(groups) {
            for (minima, &values) in minima.iter_mut().zip(bytemuck::cast_slice(part)) {
                *minima = simd.min_f32s(*minima, values);
            }
        }
        let bits: &mut [u32] = bytemuck::cast_slice_mut(&mut self.minima);
        f32::from_bits(*bits.select_nth_unstable(count - 1).1)
    }

    #[inline(always)]
    fn collect(&mut self, row: &[Line], bound: f32) {
        self.keys.clear();
        for (block, values) in numbers(row).chunks(64).enumerate() {
            let mut flags = [0u8; 64];
            flags.iter_mut().zip(values).for_each(|(flag, &value)| *flag = u8::from(value <= bound));
            let mut within = 0u64;
            for (part, &flags) in flags.as_chunks::<8>().0.iter().enumerate() {
                // The product gathers the low bits of eight bytes in its top byte.
                within |= u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * part);
            }
            while within != 0 {
                let offset = within.trailing_zeros() as usize;
                self.keys.push(u64::from(values[offset].to_bits()) << 32 | (block * 64 + offset) as u64);
                within &= within - 1;
            }
        }
    }
}

struct Sift<'a> {
    shortlist: &'a mut Shortlist,
    row: &'a [Line],
    count: usize,
}

impl WithSimd for Sift<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let bound = self.shortlist.bound(simd, self.row, self.count);
        self.shortlist.collect(self.row, bound);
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
