//! Compares an output with its answer, by line or by token, in constant memory.
//!
//! This is the one crate of the tools that is always optimised, so none of its interface is generic.
//! It knows nothing of programs or verdicts.

mod lines;
mod scanner;
#[cfg(test)]
mod tests;
mod tokens;

use std::io::{self, Read, Seek};

use scanner::Scanner;

pub use scanner::{Excerpt, BYTE_ORDER_MARK};
pub use tokens::Deviation;

pub trait Text: Read + Seek {}

impl<T: Read + Seek> Text for T {}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rule {
    pub split: Split,
    /// Of ASCII letters.
    pub ignore_case: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Split {
    /// Spaces at a line's end and blank lines at the text's end do not count.
    #[default]
    Lines,
    /// Any spacing will do. Numbers may be off by the tolerance, absolutely or relatively.
    Tokens { tolerance: Option<f64> },
}

#[derive(Debug, PartialEq)]
pub struct Difference {
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// Under a tolerance, if both are numbers.
    pub deviation: Option<Deviation>,
    /// The nearest rule that would accept the output, if it is off only in case or spacing.
    pub accepted_by: Option<Rule>,
}

/// The first place where two texts part.
struct Mismatch {
    offsets: [u64; 2],
    deviation: Option<Deviation>,
}

/// An answer may have an editor's marks: a byte order mark and a final Ctrl-Z. An output may not.
pub fn compare(
    answer: &mut dyn Text,
    output: &mut dyn Text,
    rule: Rule,
) -> io::Result<Option<Difference>> {
    let mut texts = [Scanner::without_marks(answer)?, Scanner::new(output)?];
    let Some(Mismatch { offsets, deviation }) = rule.first_mismatch(&mut texts)? else {
        return Ok(None);
    };
    let mut accepted_by = None;
    for looser in rule.looser_rules() {
        if looser.first_mismatch(&mut texts)?.is_none() {
            accepted_by = Some(looser);
            break;
        }
    }
    let (expected, actual) = (texts[0].excerpt(offsets[0])?, texts[1].excerpt(offsets[1])?);
    Ok(Some(Difference { expected, actual, deviation, accepted_by }))
}

/// Whether an input or an answer holds only whitespace and marks.
pub fn is_blank(text: &mut dyn Text) -> io::Result<bool> {
    Ok(Scanner::without_marks(text)?.skip(scanner::is_space)?.is_none())
}

/// The indices of all the lines, of either text, that hold a difference.
pub fn differing_lines(answer: &[Vec<u8>], output: &[Vec<u8>], rule: Rule) -> Vec<usize> {
    match rule.split {
        Split::Lines => lines::differing_lines(answer, output, rule),
        Split::Tokens { .. } => tokens::differing_lines(answer, output, rule),
    }
}

impl Rule {
    fn first_mismatch(self, texts: &mut [Scanner; 2]) -> io::Result<Option<Mismatch>> {
        for text in texts.iter_mut() {
            text.rewind()?;
        }
        match self.split {
            Split::Lines => lines::first_mismatch(texts, self),
            Split::Tokens { .. } => tokens::first_mismatch(texts, self),
        }
    }

    /// Those that loosen spacing, case, or both, in that order.
    fn looser_rules(self) -> Vec<Self> {
        let split = Split::Tokens { tolerance: self.tolerance() };
        let mut rules = vec![Self { split, ..self }];
        if !self.ignore_case {
            rules.push(Self { ignore_case: true, ..self });
            rules.push(Self { split, ignore_case: true });
        }
        rules.retain(|rule| *rule != self);
        rules.dedup();
        rules
    }

    pub fn tolerance(self) -> Option<f64> {
        match self.split {
            Split::Lines => None,
            Split::Tokens { tolerance } => tolerance,
        }
    }

    fn is_same(self, left: &[u8], right: &[u8]) -> bool {
        left == right || self.ignore_case && left.eq_ignore_ascii_case(right)
    }
}
