//! Other people's text, made safe to show.

use std::path::Path;

/// Spells out control and invisible characters, and bytes that are not UTF-8.
pub fn escape(mut bytes: &[u8]) -> String {
    let mut shown = String::new();
    while !bytes.is_empty() {
        let valid = std::str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len);
        for character in String::from_utf8_lossy(&bytes[..valid]).chars() {
            match character {
                '\\' | '"' | '\'' => shown.push(character),
                _ => shown.extend(character.escape_debug()),
            }
        }
        shown.extend(bytes.get(valid).map(|byte| format!("\\x{byte:02x}")));
        bytes = bytes.get(valid + 1..).unwrap_or(&[]);
    }
    shown
}

/// Relative to the current folder, if it is inside it.
pub fn path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let relative = path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty());
    escape(relative.unwrap_or(path).as_os_str().as_encoded_bytes())
}

pub fn clip(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.into(),
    }
}

/// `word` as one argument of a shell command.
pub fn quote(word: &str) -> String {
    let is_plain =
        |c: char| c.is_alphanumeric() || "-_./=+:,".contains(c) || cfg!(windows) && c == '\\';
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
}

/// With a comma between thousands.
pub fn count(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

pub fn mebibytes(bytes: u64) -> String {
    let amount = format!("{:.1}", bytes as f64 / f64::from(1 << 20));
    format!("{} MiB", amount.trim_end_matches(".0"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn nothing_that_moves_the_cursor_or_hides_gets_through() {
        let shown = super::escape(b"a\x1B[2J\r\t\xFF\xC3\xA9\xC2\xA0\xE2\x80\xAE\"\\");
        assert_eq!(shown, r#"a\u{1b}[2J\r\t\xffé\u{a0}\u{202e}"\"#);
    }
}
