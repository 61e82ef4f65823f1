//! Finds a prefix that adjacent lines repeat, such as `[build] ` or a logger's time and level.

/// Compares `line` with `other`, treating all numbers as equal, and returns the length of the
/// longest common start of `line` that can be a prefix. That includes one white space character.
pub fn measure_common_prefix(line: &str, other: &str) -> usize {
    let (line, other) = (line.as_bytes(), other.as_bytes());
    let (mut length, mut offset, mut other_offset) = (0, 0, 0);
    while let (Some(byte), Some(other_byte)) = (line.get(offset), other.get(other_offset)) {
        (offset, other_offset) = if byte.is_ascii_digit() && other_byte.is_ascii_digit() {
            (skip_digits(line, offset), skip_digits(other, other_offset))
        } else if byte == other_byte {
            (offset + 1, other_offset + 1)
        } else {
            break;
        };
        match line.get(offset) {
            None if can_end_prefix(*byte) => length = offset,
            Some(b' ' | b'\t') if can_end_prefix(*byte) => length = offset + 1,
            _ => {}
        }
    }
    length
}

fn can_end_prefix(byte: u8) -> bool {
    byte.is_ascii_digit() || byte.is_ascii_uppercase() || b"]:|>)}!-".contains(&byte)
}

fn skip_digits(text: &[u8], offset: usize) -> usize {
    offset
        + text[offset..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
}
