//! Stores a counterexample as a test.

use std::fs;
use std::path::Path;

use cp_judge::Test;
use cp_system::{files, Context, Lock};

use crate::error::Result;

/// Copies `found` to a free name in `folder`, unless the same test is there.
pub fn store_test(folder: &Path, seed: u64, found: &Test) -> Result<Test> {
    let read = |path: &Path| fs::read(path).context("read", path);
    let input = read(&found.input)?;
    let answer = found.answer.as_deref().map(read).transpose()?;
    files::create_folder(folder)?;
    let _turn = Lock::on(folder)?;

    let mut name = format!("stress-{seed}");
    let path = |name: &str, extension| folder.join(format!("{name}.{extension}"));
    let holds = |path: &Path, content: &[u8]| fs::read(path).is_ok_and(|old| old == content);
    for attempt in 2.. {
        let (input_path, answer_path) = (path(&name, "in"), path(&name, "out"));
        let is_same_answer = answer.as_ref().map_or(true, |answer| holds(&answer_path, answer));
        if holds(&input_path, &input) && is_same_answer {
            break;
        }
        if ["in", "out", "ans"].iter().all(|each| path(&name, each).symlink_metadata().is_err()) {
            write_test(&input_path, &input, &answer_path, answer.as_deref())?;
            break;
        }
        name = format!("stress-{seed}-{attempt}");
    }
    Ok(Test {
        input: path(&name, "in"),
        answer: answer.map(|_| path(&name, "out")),
        name,
        flaw: None,
    })
}

/// The input comes last, since that is what makes a test.
fn write_test(
    input_path: &Path,
    input: &[u8],
    answer_path: &Path,
    answer: Option<&[u8]>,
) -> Result {
    if let Some(answer) = answer {
        files::write_whole(answer_path, answer)?;
    }
    let written = files::write_whole(input_path, input);
    if written.is_err() {
        files::remove_if_present(answer_path)?;
    }
    Ok(written?)
}
