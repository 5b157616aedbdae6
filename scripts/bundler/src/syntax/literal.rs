//! The values of string literals.

use super::{Kind, Token};

/// What a plain or raw string literal means. `None` for any other token.
pub fn string_value(token: &Token) -> Option<String> {
    if token.kind != Kind::Literal {
        return None;
    }
    let unquote = |text: &'static str| text.strip_prefix('"')?.strip_suffix('"');
    if let Some(raw) = token.text.strip_prefix('r') {
        return unquote(raw.trim_matches('#')).map(String::from);
    }
    let from_hex = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
    let mut rest = unquote(token.text)?;
    let mut value = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        value += plain;
        rest = escape.get(1..)?;
        match escape.as_bytes()[0] {
            b'n' => value.push('\n'),
            b'r' => value.push('\r'),
            b't' => value.push('\t'),
            b'0' => value.push('\0'),
            b'\n' => rest = rest.trim_start_matches([' ', '\t', '\n', '\r']),
            b'x' => {
                value.push(from_hex(rest.get(..2)?)?);
                rest = &rest[2..];
            }
            b'u' => {
                let (digits, after) = rest.strip_prefix('{')?.split_once('}')?;
                value.push(from_hex(&digits.replace('_', ""))?);
                rest = after;
            }
            itself => value.push(char::from(itself)),
        }
    }
    Some(value + rest)
}

#[cfg(test)]
mod tests {
    use super::super::code;
    use super::string_value;

    #[test]
    fn escapes_mean_what_they_mean_to_rustc() {
        let value = |text: &str| string_value(&code(text)[0]);
        assert_eq!(value(r#""a\n\t\\\"\x41\u{1F_980}é""#).unwrap(), "a\n\t\\\"A🦀é");
        assert_eq!(value("\"a\\\n   b\"").unwrap(), "ab");
        assert_eq!(value(r###"r#"#"\n#"#"###).unwrap(), "#\"\\n#");
        assert_eq!(value("b\"a\""), None);
    }
}
