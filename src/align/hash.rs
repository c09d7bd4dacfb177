//! Stateless seeded hashing: the engine's only source of chance, so no draw depends on timing.

/// SplitMix64's output function: every input bit affects every output bit.
#[inline]
pub fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// A hash of two values that depends on their order.
#[inline]
pub fn combine(first: u64, second: u64) -> u64 {
    mix(mix(first) ^ second)
}

pub fn of_text(text: &str) -> u64 {
    text.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte)))
}

/// A hash of some values that does not depend on their order.
#[inline]
pub fn of_multiset(values: impl Iterator<Item = u64>) -> u64 {
    values.fold(0, |sum, value| sum.wrapping_add(mix(value)))
}

/// A hash as a number between 0 and 1.
#[inline]
pub fn unit(hash: u64) -> f32 {
    ((hash >> 41) as f32 + 0.5) / (1 << 23) as f32
}
