//! Decodes the escape sequences of string literals.

use crate::scan::languages::LanguageFeature;

/// The names for Python's `\N{…}` that are frequent in messages. The complete table has 500 kB, and
/// any other name becomes a placeholder, which also matches the printed text.
#[rustfmt::skip]
const CHARACTER_NAMES: &[(&str, &str)] = &[
    ("BALLOT X", "✗"), ("BULLET", "•"), ("CHECK MARK", "✓"), ("COPYRIGHT SIGN", "©"),
    ("CROSS MARK", "❌"), ("DEGREE SIGN", "°"), ("DIVISION SIGN", "÷"), ("EM DASH", "—"),
    ("EN DASH", "–"), ("EURO SIGN", "€"), ("GREATER-THAN OR EQUAL TO", "≥"),
    ("GREEK CAPITAL LETTER DELTA", "Δ"), ("GREEK CAPITAL LETTER OMEGA", "Ω"),
    ("GREEK SMALL LETTER ALPHA", "α"), ("GREEK SMALL LETTER MU", "μ"),
    ("GREEK SMALL LETTER PI", "π"), ("HEAVY CHECK MARK", "✔"), ("HORIZONTAL ELLIPSIS", "…"),
    ("INFINITY", "∞"), ("LATIN SMALL LETTER E WITH ACUTE", "é"),
    ("LEFT DOUBLE QUOTATION MARK", "“"), ("LEFT SINGLE QUOTATION MARK", "‘"),
    ("LEFTWARDS ARROW", "←"), ("LESS-THAN OR EQUAL TO", "≤"), ("MICRO SIGN", "µ"),
    ("MIDDLE DOT", "·"), ("MINUS SIGN", "−"), ("MULTIPLICATION SIGN", "×"),
    ("NO-BREAK SPACE", "\u{a0}"), ("NOT EQUAL TO", "≠"), ("PLUS-MINUS SIGN", "±"),
    ("POUND SIGN", "£"), ("REGISTERED SIGN", "®"), ("RIGHT DOUBLE QUOTATION MARK", "”"),
    ("RIGHT SINGLE QUOTATION MARK", "’"), ("RIGHTWARDS ARROW", "→"), ("SECTION SIGN", "§"),
    ("SUPERSCRIPT TWO", "²"), ("TRADE MARK SIGN", "™"), ("WARNING SIGN", "⚠"),
];

/// The value of one escape sequence.
enum EscapeValue<'s> {
    Text(&'s str),
    /// A code point, or a UTF-16 surrogate.
    Unit(u32),
    Byte(u8),
}

/// Decodes `sequences`, which are adjacent in a literal of a language with `features`. Several can
/// form one character. The result has U+FFFD for a character that is invalid or unknown.
pub fn decode_escapes(sequences: &[&str], features: &[LanguageFeature]) -> String {
    let mut bytes = Vec::new();
    let mut values = sequences
        .iter()
        .map(|sequence| parse_escape(sequence, features))
        .peekable();
    while let Some(value) = values.next() {
        match value {
            EscapeValue::Text(text) => bytes.extend(text.bytes()),
            EscapeValue::Byte(byte) => bytes.push(byte),
            EscapeValue::Unit(mut unit) => {
                if (0xD800..0xDC00).contains(&unit)
                    && let Some(&EscapeValue::Unit(low @ 0xDC00..0xE000)) = values.peek()
                {
                    unit = 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
                    values.next();
                }
                let character = char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER);
                bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Parses a `sequence` such as `\n`, `\x41`, `\u{41}`, `\101`, `\N{BULLET}`, or `{{` in an f-string.
fn parse_escape<'s>(sequence: &'s str, features: &[LanguageFeature]) -> EscapeValue<'s> {
    let Some(escape) = sequence.strip_prefix('\\') else {
        return EscapeValue::Text(&sequence[..sequence.ceil_char_boundary(1)]);
    };
    let parse_number = |digits: &str, radix| {
        u32::from_str_radix(digits.trim_matches(['u', '{', '}']).trim(), radix).unwrap_or(u32::MAX)
    };
    let parse_byte = |digits, radix| match u8::try_from(parse_number(digits, radix)) {
        Ok(byte) if features.contains(&LanguageFeature::ByteEscapes) => EscapeValue::Byte(byte),
        _ => EscapeValue::Unit(parse_number(digits, radix)),
    };
    EscapeValue::Text(match escape.as_bytes() {
        [b'a' | b'e' | b's' | b'U'] if features.contains(&LanguageFeature::IdentityEscapes) => {
            escape
        }
        [b'n'] => "\n",
        [b't'] => "\t",
        [b's'] => " ",
        [b'e'] => "\x1b",
        [b'\n' | b'r' | b'a' | b'b' | b'f' | b'v', ..] => "",
        [b'x', _, ..] => return parse_byte(&escape[1..], 16),
        [b'0'..=b'7', ..] => return parse_byte(escape, 8),
        [b'u' | b'U', _, ..] => return EscapeValue::Unit(parse_number(&escape[1..], 16)),
        [b'N', b'{', .., b'}'] => {
            let name = &escape[2..escape.len() - 1];
            let entry = CHARACTER_NAMES
                .iter()
                .find(|(other, _)| other.eq_ignore_ascii_case(name));
            entry.map_or("\u{fffd}", |(_, character)| character)
        }
        _ => escape,
    })
}
