//! Compares an output with its answer, by line or by token.

use std::io::{self, Read, Seek};

use super::scanner::{is_space, Excerpt, Scanner};

#[derive(Debug, PartialEq)]
pub struct Difference {
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// The tokens are all the same.
    pub is_only_spacing: bool,
}

/// With a tolerance, by token. Without, by line, ignoring line-end spaces and final blank lines.
pub fn compare<R: Read + Seek>(
    expected: R,
    actual: R,
    tolerance: Option<f64>,
) -> io::Result<Option<Difference>> {
    let mut texts = [Scanner::new(expected)?, Scanner::new(actual)?];
    let found = match tolerance {
        Some(_) => differing_tokens(&mut texts, tolerance)?,
        None => differing_lines(&mut texts)?,
    };
    let Some(offsets) = found else { return Ok(None) };
    texts.iter_mut().try_for_each(Scanner::rewind)?;
    let is_only_spacing = tolerance.is_none() && differing_tokens(&mut texts, None)?.is_none();
    let (expected, actual) = (texts[0].excerpt(offsets[0])?, texts[1].excerpt(offsets[1])?);
    Ok(Some(Difference { expected, actual, is_only_spacing }))
}

/// Where each text is at the first difference.
type Offsets = Option<[u64; 2]>;

fn differing_lines<R: Read + Seek>([left, right]: &mut [Scanner<R>; 2]) -> io::Result<Offsets> {
    loop {
        let common = common_prefix(left.window()?, right.window()?);
        left.advance(common);
        right.advance(common);
        if common > 0 {
            continue;
        }
        // The lines agree so far, so they are equal if only spaces remain of both.
        let offsets = [left.offset(), right.offset()];
        let within_line = |byte| is_space(byte) && byte != b'\n';
        match (left.skip(within_line)?, right.skip(within_line)?) {
            (Some(b'\n'), Some(b'\n')) => {}
            (None | Some(b'\n'), None | Some(b'\n')) => {
                let has_more = left.skip(is_space)?.or(right.skip(is_space)?).is_some();
                return Ok(has_more.then_some([left.offset(), right.offset()]));
            }
            _ => return Ok(Some(offsets)),
        }
    }
}

fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let length = left.len().min(right.len());
    if left[..length] == right[..length] {
        return length;
    }
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}

/// No number is longer. A longer token is compared in pieces of this size.
const PIECE: usize = 4096;

fn differing_tokens<R: Read + Seek>(
    texts: &mut [Scanner<R>; 2],
    tolerance: Option<f64>,
) -> io::Result<Offsets> {
    let mut pieces = [Vec::new(), Vec::new()];
    let mut continues = false;
    loop {
        let mut offsets = [0; 2];
        for ((text, piece), offset) in texts.iter_mut().zip(&mut pieces).zip(&mut offsets) {
            text.skip(|byte| !continues && is_space(byte))?;
            *offset = text.offset();
            piece.clear();
            text.skip(|byte| {
                let belongs = !is_space(byte) && piece.len() < PIECE;
                piece.extend(belongs.then_some(byte));
                belongs
            })?;
        }
        let [expected, actual] = &pieces;
        let is_whole = !continues && expected.len().max(actual.len()) < PIECE;
        if expected != actual
            && !tolerance.is_some_and(|tolerance| is_whole && is_close(expected, actual, tolerance))
        {
            return Ok(Some(offsets));
        }
        if expected.is_empty() && !continues {
            return Ok(None);
        }
        continues = expected.len() == PIECE;
    }
}

/// Absolutely or relatively. Two integers are never merely close.
fn is_close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let is_integer =
        |token: &[u8]| token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'));
    let number = |token| {
        std::str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
    };
    let (Some(wanted), Some(given)) = (number(expected), number(actual)) else { return false };
    // Parsing rounds, which must not fail an error of exactly the tolerance.
    let allowed = (tolerance + tolerance.min(f64::EPSILON)) * wanted.abs().max(1.0);
    !(is_integer(expected) && is_integer(actual)) && (wanted - given).abs() <= allowed
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn difference(expected: &str, actual: &str, tolerance: Option<f64>) -> Option<Difference> {
        compare(Cursor::new(expected), Cursor::new(actual), tolerance).unwrap()
    }

    #[test]
    fn agrees_with_trimming_whole_texts() {
        let lines = |text: &str| -> Vec<String> {
            text.trim_end().lines().map(|line| line.trim_end().into()).collect()
        };
        let mut rng = cp_rng::Rng::new(0);
        for _ in 0..20_000 {
            // Some texts cross the end of the reader's buffer.
            let head = "a".repeat(if rng.one_in(50) { 8189 } else { 0 });
            let mut text = || {
                (0..rng.range(0..=5)).fold(head.clone(), |text, _| {
                    text + *rng.pick(&["a", "A", " ", "\t", "\n", "\r\n"])
                })
            };
            let (expected, actual) = (text(), text());
            let found = difference(&expected, &actual, None);
            assert_eq!(
                found.is_none(),
                lines(&expected) == lines(&actual),
                "{expected:?} {actual:?}"
            );
            let same_tokens = expected.split_whitespace().eq(actual.split_whitespace());
            assert!(found.map_or(true, |found| found.is_only_spacing == same_tokens));
        }
    }

    #[test]
    fn a_byte_order_mark_and_a_final_ctrl_z_are_ignored() {
        assert_eq!(difference("\u{FEFF}1\r\n\x1A", "1", None), None);
    }

    #[test]
    fn shows_the_first_differing_line_around_the_difference() {
        let found = difference("1\r\n2\r\n3\r\n", "1\n2 x\n", None).unwrap();
        assert_eq!(found.expected, Excerpt { line: 2, text: Some("\"2\"".into()) });
        assert_eq!(found.actual, Excerpt { line: 2, text: Some("\"2 x\"".into()) });
        assert_eq!(
            difference("1\n2\n", "1\n", None).unwrap().actual,
            Excerpt { line: 2, text: None }
        );

        let line = |middle| format!("{0}{middle}{0}", "é".repeat(10_000));
        let shown = difference(&line("1"), &line("2"), None).unwrap().actual.text.unwrap();
        assert_eq!(shown, format!("...\"{}2{}\"...", "é".repeat(15), "é".repeat(20)));
    }

    #[test]
    fn a_tolerance_applies_to_fractions_only() {
        let long = "1".repeat(PIECE);
        for (expected, actual, is_equal) in [
            ("0.5 1", "0.500001\n1.0000001", true),
            ("0.5", "0.5000011", false),
            ("2000000.0", "2000001.9", true),
            ("0", "-0.0000001", true),
            ("2000000", "2000001", false),
            ("1.0", "NaN", false),
            ("inf", "1e308", false),
            ("YES 1.0", "yes 1.0", false),
            ("1.0", "1.0 1.0", false),
            ("0.0", "", false),
            (&format!("{long}.0"), &format!("{long} .0"), false),
        ] {
            assert_eq!(difference(expected, actual, Some(1e-6)).is_none(), is_equal, "{actual}");
        }
    }
}
