//! The usual ways to name an input and its answer, in any letter case.
//!
//! ```text
//! x.in, x.out     kolo.in.1a, kolo.out.1a     input1.txt, output1.txt
//! 01, 01.a        in/x.txt, out/x.txt         in/x.in, out/x.out
//! ```

use std::ops::Range;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
const ANSWER_WORDS: [&str; 7] =
    ["out", "ans", "output", "outputs", "answer", "answers", "expected"];
/// These mean an answer only beside its input.
const RARE_ANSWER_WORDS: [&str; 5] = ["a", "sol", "ok", "exp", "res"];

/// A file's path below the data folder, with `/` between its parts.
pub struct Spelling<'a> {
    path: &'a str,
    /// The last folder whose whole name is one of the words.
    folder_word: Option<Range<usize>>,
    /// The last of the words in the file's name.
    file_word: Option<Range<usize>>,
    /// It is neither a source nor a document.
    is_data: bool,
}

impl<'a> Spelling<'a> {
    pub fn new(path: &'a str) -> Self {
        let file_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let file = path[file_start..].to_ascii_lowercase();
        let (stem, extension) = file.rsplit_once('.').unwrap_or((&file, "txt"));
        let is_data = stem != "readme"
            && (matches!(extension, "txt" | "dat" | "i" | "tst")
                || RARE_ANSWER_WORDS.contains(&extension)
                || is_word(extension)
                || starts_with_digit(extension));

        let (mut folder_word, mut file_word, mut start) = (None, None, 0);
        for run in path.split(|character: char| !character.is_ascii_alphabetic()) {
            start += path[start..].find(run).unwrap_or(0) + run.len();
            let Some(word) = word_at_end(run) else { continue };
            let range = start - word.len()..start;
            let (before, after) = (&path[..range.start], &path[range.end..]);
            if range.start >= file_start {
                let is_extension = before.ends_with('.') && after.starts_with('.');
                file_word = if is_data || is_extension { Some(range) } else { file_word };
            } else if (before.is_empty() || before.ends_with('/')) && after.starts_with('/') {
                folder_word = Some(range).filter(|_| stem != "readme");
            }
        }
        Self { path, folder_word, file_word, is_data }
    }

    /// Where its answer may be if it is an input, the likeliest first.
    pub fn answers(&self) -> impl Iterator<Item = String> + '_ {
        let renamed = || self.swapped(self.path.into(), &self.file_word);
        let moved = renamed()
            .chain([self.path.into()])
            .flat_map(|path| self.swapped(path, &self.folder_word));
        renamed().chain(moved).chain([format!("{}.a", self.path)])
    }

    /// `x.ans` for `x.out`, since a download may have both.
    pub fn twin_of_answer(path: &str) -> Option<String> {
        let word = Spelling::new(path).file_word?;
        let is_out = path[word.clone()].eq_ignore_ascii_case("out");
        is_out.then(|| format!("{}ans{}", &path[..word.start], &path[word.end..]))
    }

    /// `path` with each word for an answer in place of `word`, if that is one for an input.
    fn swapped(&self, path: String, word: &Option<Range<usize>>) -> impl Iterator<Item = String> {
        let word = word.clone().filter(|word| self.is_input_word(word));
        // `input` goes with `output` before `out`.
        let is_long = word.as_ref().is_some_and(|word| word.len() >= "input".len());
        let others =
            is_long.then_some("output").into_iter().chain(ANSWER_WORDS).chain(RARE_ANSWER_WORDS);
        others.map_while(move |other| {
            let word = word.as_ref()?;
            Some(format!("{}{other}{}", &path[..word.start], &path[word.end..]))
        })
    }

    /// Whether it is an input even if it has no answer.
    pub fn is_surely_input(&self) -> bool {
        let mut words = [&self.folder_word, &self.file_word].into_iter().flatten().peekable();
        let is_marked = words.peek().is_some() && words.all(|word| self.is_input_word(word));
        let is_number =
            self.folder_word.is_none() && self.file().bytes().all(|byte| byte.is_ascii_digit());
        self.is_data && (is_marked || is_number)
    }

    pub fn looks_like_test(&self) -> bool {
        // A name with no extension is mostly that of a program.
        let is_no_program = self.file().contains('.') || self.file().starts_with("test");
        let is_numbered = self.file().contains(|character: char| character.is_ascii_digit());
        self.is_data
            && (self.folder_word.is_some()
                || self.file_word.is_some()
                || is_no_program && is_numbered)
    }

    fn file(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or("")
    }

    fn is_input_word(&self, word: &Range<usize>) -> bool {
        INPUT_WORDS.iter().any(|each| each.eq_ignore_ascii_case(&self.path[word.clone()]))
    }
}

/// The word that a run of letters is, or ends with as `bigInput` and `testin` do.
fn word_at_end(run: &str) -> Option<&str> {
    let is_apart = |start: &str, word: &str| {
        matches!(&*start.to_ascii_lowercase(), "" | "test" | "sample")
            || start.ends_with(char::is_lowercase) && word.starts_with(char::is_uppercase)
    };
    let mut cuts = (0..run.len()).map(|cut| run.split_at(cut));
    Some(cuts.find(|(start, word)| is_word(word) && is_apart(start, word))?.1)
}

fn is_word(run: &str) -> bool {
    INPUT_WORDS.iter().chain(&ANSWER_WORDS).any(|word| word.eq_ignore_ascii_case(run))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}
