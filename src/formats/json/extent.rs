//! Where a JSON value ends. Every level of a document asks this of the same bytes, so it is quick.

/// The length of the value that the bytes start with, or the offset where it nests too deep.
#[inline]
pub fn value_length(bytes: &[u8], deepest: usize) -> Result<usize, usize> {
    let (mut at, mut depth) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => {
                at += 1;
                while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'"') {
                    at += 1 + usize::from(byte == b'\\');
                }
            }
            b'[' | b'{' if depth == deepest => return Err(at),
            b'[' | b'{' => {
                (at, depth) = skip_blocks(bytes, at + 1, depth + 1, deepest);
                at -= 1;
            }
            b']' | b'}' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ => {
                let end =
                    |byte: &u8| matches!(byte, b',' | b':' | b'[' | b']' | b'{' | b'}' | b'"' | ..=b' ');
                return Ok(bytes.iter().position(end).unwrap_or(bytes.len()));
            }
        }
        at += 1;
        if depth == 0 {
            break;
        }
    }
    Ok(at.min(bytes.len()))
}

/// Goes on from outside a string, 64 bytes at a time, and returns the new offset and depth. It stops
/// after the last closing bracket, or before an escape, a long string or a bracket that is too deep.
fn skip_blocks(bytes: &[u8], mut at: usize, mut depth: usize, deepest: usize) -> (usize, usize) {
    while let Some(block) = bytes[at..].first_chunk::<64>() {
        if block.iter().fold(false, |found, &byte| found | (byte == b'\\')) {
            break;
        }
        let quotes = bits(block, |byte| byte == b'"');
        // A byte is in a string if an odd number of quotes lead up to it.
        let in_string = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |odd, shift| odd ^ odd << shift);
        let mut brackets = bits(block, |byte| (byte | 0x20 == b'{') | (byte | 0x20 == b'}')) & !in_string;
        while brackets != 0 {
            let offset = brackets.trailing_zeros() as usize;
            match block[offset] | 0x20 == b'{' {
                true if depth == deepest => return (at + offset, depth),
                true => depth += 1,
                false if depth == 1 => return (at + offset + 1, 0),
                false => depth -= 1,
            }
            brackets &= brackets - 1;
        }
        // A string that the block cuts starts the next.
        match 64 - in_string.leading_ones() as usize {
            0 => break,
            length => at += length,
        }
    }
    (at, depth)
}

/// A bit for each byte that passes the test.
#[inline]
fn bits(block: &[u8; 64], test: impl Fn(u8) -> bool) -> u64 {
    let flags: [u8; 64] = std::array::from_fn(|index| test(block[index]).into());
    // The product gathers the lowest bits of eight bytes in its top byte.
    let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rfold(0, |bits, flags| bits << 8 | gather(flags))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::value_length;

    /// A value and its depth.
    fn random(rng: &mut fastrand::Rng, levels: usize) -> (Value, usize) {
        let text = |rng: &mut fastrand::Rng| -> String {
            let letters = &b"ab[]{},: \"\\"[..rng.usize(1..=11)];
            (0..[0, 3, 9, 70][rng.usize(..4)]).map(|_| letters[rng.usize(..letters.len())] as char).collect()
        };
        if levels == 0 || rng.u8(..5) == 0 {
            return (text(rng).into(), 0);
        }
        let (items, depths): (Vec<_>, Vec<_>) = (0..rng.usize(..5)).map(|_| random(rng, levels - 1)).unzip();
        let value = match rng.bool() {
            true => items.into(),
            false => (0..).zip(items).map(|(key, item)| (format!("{key}{}", text(rng)), item)).collect(),
        };
        (value, 1 + depths.into_iter().max().unwrap_or(0))
    }

    #[test]
    fn a_value_ends_where_its_text_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let (value, depth) = random(&mut rng, 4);
            let (length, text) = (value.to_string().len(), format!("{value}{}", ", [\"]\"]]".repeat(10)));
            assert_eq!(value_length(text.as_bytes(), depth), Ok(length), "{text}");
            assert!(depth == 0 || value_length(text.as_bytes(), depth - 1).is_err(), "{text}");
            let cut = rng.usize(..length);
            assert_eq!(value_length(&text.as_bytes()[..cut], depth), Ok(cut), "{text}");
        }
    }
}
