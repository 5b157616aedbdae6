//! `cargo stress`

use std::collections::hash_map::{DefaultHasher, HashMap};
use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::arguments::{Arguments, Flag, Spec, KEEP_UNUSED};
use super::console::{self, Progress};
use super::judge::rerun_lines;
use super::report::{self, Failure};
use super::submission::{ready_judge, Submission};
use super::{for_each_problem, Selection, Task, SOLUTION_FAULT, SUCCESS};
use crate::judge::{is_blank, Judge, Judgement, Verdict};
use cp_system::error::{Context, Error, Result};
use cp_system::text;

pub const SPEC: Spec = Spec {
    name: "stress",
    operands: "[PROBLEM]",
    summary: "Compare the bundle with the problem's reference on generated inputs",
    details:
        "The example PROBLEM-generator is called with SEED SIZE, and PROBLEM-reference gives\n\
        the answer. SIZE grows by one every 10 runs, up to 100. A counterexample is saved in\n\
        judge-data/PROBLEM.",
    flags: &[
        Flag { name: "--seed", value: "N", help: "Choose the sequence of inputs (default 0)" },
        Flag { name: "--runs", value: "N", help: "Stop after N inputs (default 1000)" },
        KEEP_UNUSED,
    ],
    run,
};

const RUNS_PER_SIZE: u64 = 10;
const LARGEST_SIZE: u64 = 100;
/// Keeps the sequences of neighbouring `--seed`s apart.
const SEED_STRIDE: u64 = 1_000_000_000;

fn run(arguments: &Arguments) -> Result<u8> {
    let seed = arguments.number("--seed", 0)?.unwrap_or(0);
    let runs = arguments.number("--runs", 1)?.unwrap_or(RUNS_PER_SIZE * LARGEST_SIZE);
    for_each_problem(arguments, Selection { any_binary: false, single: None }, |task| {
        stress(task, seed, runs)
    })
}

fn stress(task: &Task, seed: u64, runs: u64) -> Result<u8> {
    let name = task.problem.name();
    let submission = Submission::prepare(task)?;
    let mut progress = Progress::new();
    progress.show(|| format!("{name}: building the generator and the reference"));
    let (generator, reference) =
        (task.problem.build_example("generator")?, task.problem.build_example("reference")?);
    let (limits, scratch) = (&submission.settings.limits, task.compiler.scratch());
    let mut judge = ready_judge(task, &submission.program, &submission.settings)?;
    let (input, answer) = (scratch.join("generated.in"), scratch.join("generated.out"));

    let mut answers = Answers::default();
    let mut found = None;
    for run in 0..runs {
        let seed = seed.wrapping_mul(SEED_STRIDE).wrapping_add(run);
        let size = 1 + run / RUNS_PER_SIZE % LARGEST_SIZE;
        progress.show(|| format!("{name}: run {} of {runs}, size {size}", run + 1));
        let place = format!("with seed {seed} and size {size}");
        judge.produce(
            &format!("the generator, {place},"),
            &generator,
            &[seed.to_string(), size.to_string()],
            None,
            &input,
        )?;
        if is_blank(&input)? {
            return Err(Error::Setup(format!("the generator, {place}, printed nothing")));
        }
        judge
            .produce(&format!("the reference, {place},"), &reference, &[], Some(&input), &answer)
            .map_err(|error| match error {
                Error::Setup(message) => Error::Setup(format!(
                    "{}\nits input was:\n{}",
                    message.trim_end(),
                    report::head(&input, 10).join("\n")
                )),
                other => other,
            })?;
        answers.add(&answer)?;
        let judgement = judge.judge(&input, Some(&answer))?;
        if judgement.difference.is_some()
            && fs::metadata(&answer).context("read", &answer)?.len() == 0
        {
            return Err(Error::Setup(format!(
                "the reference, {place}, printed nothing; \
                 if that is right, let it print an empty line"
            )));
        }
        if judgement.verdict != Verdict::Accepted {
            found = Some((judgement, seed, format!(" in run {} of {runs}, {place}", run + 1)));
            break;
        }
    }
    drop(progress);

    let code = if found.is_some() { SOLUTION_FAULT } else { SUCCESS };
    match found {
        None => console::say_with(
            &format!("{name}: "),
            report::colour(Verdict::Accepted),
            "no counterexample",
            &format!(" in {runs} runs"),
        ),
        Some((judgement, seed, when)) => {
            console::say_with(
                &format!("{name}: "),
                report::colour(judgement.verdict),
                "counterexample",
                &when,
            );
            let saved = save(&task.workspace.data_folder(name), seed, &input, &answer)?;
            show(task, &submission, &saved, &judge, judgement);
        }
    }
    console::say(&format!("  commonest answers: {}", answers.commonest()));
    report::unenforced(limits);
    submission.warn_of_newer_items(task);
    Ok(code)
}

fn show(task: &Task, submission: &Submission, saved: &Path, judge: &Judge, judgement: Judgement) {
    let test = saved.file_stem().unwrap_or_default().to_string_lossy();
    let mut closing = vec!["saved as a test, with the reference's answer".into()];
    closing.extend(rerun_lines(task, &test, judgement.verdict));
    Failure::new(
        saved,
        &judge.output_path(),
        judgement,
        &|message| submission.relocate(message),
        closing,
    )
    .print();
}

/// Stores a test under a free name, unless the same one is there, and returns its input's path.
fn save(folder: &Path, seed: u64, input: &Path, answer: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder).context("create", folder)?;
    let contents =
        [fs::read(input).context("read", input)?, fs::read(answer).context("read", answer)?];
    let mut name = format!("stress-{seed}");
    for attempt in 2.. {
        let paths = ["in", "out"].map(|extension| folder.join(format!("{name}.{extension}")));
        if paths
            .iter()
            .zip(&contents)
            .all(|(path, content)| fs::read(path).is_ok_and(|old| old == *content))
        {
            break;
        }
        match create_pair(&paths, &contents) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                name = format!("stress-{seed}-{attempt}")
            }
            created => {
                created.context("write", &paths[0])?;
                break;
            }
        }
    }
    Ok(folder.join(format!("{name}.in")))
}

/// Makes both files or neither, and overwrites none.
fn create_pair(paths: &[PathBuf; 2], contents: &[Vec<u8>; 2]) -> io::Result<()> {
    let mut created = Vec::new();
    let result = paths.iter().zip(contents).try_for_each(|(path, content)| {
        let mut file = File::options().write(true).create_new(true).open(path)?;
        created.push(path);
        io::Write::write_all(&mut file, content)
    });
    if result.is_err() {
        created.into_iter().for_each(|path| drop(fs::remove_file(path)));
    }
    result
}

/// How often the reference gave each answer, by the answer's hash.
#[derive(Default)]
struct Answers {
    counts: HashMap<u64, (u64, String)>,
    total: u64,
}

impl Answers {
    /// Bounds the memory of a long run. An answer that is first seen this late is not common.
    const MOST_KINDS: usize = 2000;

    fn add(&mut self, path: &Path) -> Result {
        let mut reader = BufReader::new(File::open(path).context("read", path)?);
        let mut hasher = DefaultHasher::new();
        while let bytes @ [_, ..] = reader.fill_buf().context("read", path)? {
            let length = bytes.len();
            hasher.write(bytes);
            reader.consume(length);
        }
        if self.counts.len() < Self::MOST_KINDS || self.counts.contains_key(&hasher.finish()) {
            let shown = || (0, text::clip(&report::head(path, 1).join(" "), 20));
            self.counts.entry(hasher.finish()).or_insert_with(shown).0 += 1;
        }
        self.total += 1;
        Ok(())
    }

    fn commonest(&self) -> String {
        let mut counts: Vec<&(u64, String)> = self.counts.values().collect();
        counts.sort_by_key(|(count, answer)| (std::cmp::Reverse(*count), answer));
        let share = |(count, answer): &&(u64, String)| {
            let percent = format!("{:.1}", 100.0 * *count as f64 / self.total as f64);
            format!("\"{answer}\" {}%", percent.trim_end_matches(".0"))
        };
        counts.iter().take(3).map(share).collect::<Vec<_>>().join(", ")
    }
}
