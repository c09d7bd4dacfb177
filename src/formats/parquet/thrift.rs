//! Enough of Thrift's compact protocol to see the sizes that a Parquet file declares.

/// Calls `visit` with the path of field ids to each integer in a struct, and with its value; for a
/// string, with its length. Leaves `input` after the struct. `None` if it is damaged.
pub fn walk(input: &mut &[u8], visit: &mut dyn FnMut(&[i64], i64)) -> Option<()> {
    value(input, STRUCT, &mut Vec::new(), 0, visit)
}

const STRUCT: u8 = 12;

pub fn varint(input: &mut &[u8]) -> Option<u64> {
    let length = input.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    Some(input.split_off(..length)?.iter().rfold(0, |high, byte| high << 7 | u64::from(byte & 0x7f)))
}

fn signed(input: &mut &[u8]) -> Option<i64> {
    varint(input).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
}

fn value(
    input: &mut &[u8],
    kind: u8,
    path: &mut Vec<i64>,
    depth: usize,
    visit: &mut dyn FnMut(&[i64], i64),
) -> Option<()> {
    match kind {
        _ if depth > 16 => return None,
        // A boolean in a list, or a byte.
        1..=3 => drop(input.split_off_first()?),
        4..=6 => visit(path, signed(input)?),
        7 => drop(input.split_off(..8)?),
        8 => {
            let length = varint(input)?.try_into().ok()?;
            visit(path, input.split_off(..length)?.len() as i64);
        }
        // A list or a set.
        9 | 10 => {
            let head = *input.split_off_first()?;
            let count = if head >> 4 == 15 { varint(input)? } else { (head >> 4).into() };
            (0..count).try_for_each(|_| value(input, head & 15, path, depth + 1, visit))?;
        }
        STRUCT => {
            let mut id = 0i64;
            while let head @ 1.. = *input.split_off_first()? {
                id = if head >> 4 == 0 { signed(input)? } else { id + i64::from(head >> 4) };
                i16::try_from(id).ok()?;
                // A boolean field is all in its head.
                if !matches!(head & 15, 1 | 2) {
                    path.push(id);
                    value(input, head & 15, path, depth + 1, visit)?;
                    path.pop();
                }
            }
        }
        _ => return None,
    }
    Some(())
}
