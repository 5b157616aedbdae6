//! `cargo bench -p cp-scripts`: what the commands cost beside the work that they cannot avoid.
//! They are called through `cargo run`, as the aliases call them. See `docs/performance.md`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const ROUNDS: usize = 9;

struct Scratch(PathBuf);

fn main() {
    // `cargo test --all-targets` also runs this, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    // Cargo sets this, and it would slow the bare loop down.
    std::env::remove_var("LD_LIBRARY_PATH");
    let scratch = Scratch(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cp-scripts-bench"));
    println!("{:<52}{:>8}{:>8}{:>7}", "Wall time", "ms", "ms", "ratio");
    judging(&scratch);
    bundling(&scratch);
    fs::remove_dir_all(&scratch.0).unwrap();
}

/// Takes the two in turn, and prints the least time of each. Both get the number of the round.
fn compare(title: &str, sides: [&dyn Fn(usize); 2]) {
    let mut least = [f64::MAX; 2];
    for round in 0..ROUNDS {
        for (side, least) in sides.iter().zip(&mut least) {
            let start = Instant::now();
            side(round);
            *least = least.min(1e3 * start.elapsed().as_secs_f64());
        }
    }
    println!("{title:<52}{:>8.0}{:>8.0}{:>7.2}", least[0], least[1], least[0] / least[1]);
}

fn judging(scratch: &Scratch) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap();
    let solution = read("star-battle/src/main.rs");
    let dependency = format!("[dependencies]\ncp-io.path = {:?}", root.join("cp-io"));
    scratch.package(
        "app",
        &format!("rust-version = \"1.75\"\n[package.metadata.judge]\n{dependency}"),
    );
    scratch.write("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"app\"]");
    for extension in ["in", "out"] {
        let sample = read(&format!("judge-data/star-battle/sample-1.{extension}"));
        scratch.write(&format!("judge-data/app/sample.{extension}"), &sample);
        (0..1000).for_each(|test| scratch.write(&format!("many/{test}.{extension}"), &sample));
    }

    let edit_and_judge = |round| {
        scratch.write("app/src/main.rs", &format!("{solution}// Edit {round}\n"));
        scratch.scripts(&["judge"]);
    };
    let compile = |_| {
        scratch.run("rustc", &["-O", "--edition=2021", "target/bundles/app.rs", "-o", "app-alone"])
    };
    compare("An edit to a verdict / rustc -O", [&edit_and_judge, &compile]);

    let bare_loop = |_| {
        for test in 0..1000 {
            let input = File::open(scratch.0.join(format!("many/{test}.in"))).unwrap();
            let mut command = Command::new(scratch.0.join("app-alone"));
            assert!(command.stdin(input).stdout(Stdio::null()).status().unwrap().success());
        }
    };
    compare(
        "1,000 tiny tests / a bare loop",
        [&|_| scratch.scripts(&["judge", "--data=many"]), &bare_loop],
    );
}

/// A module as contest libraries have them: docs, a type with impls, a macro and a test.
const MODULE: &str = "//! Tree number N.
use crate::prelude::*;

/// Keeps prefix sums.
#[derive(Clone, Debug, Default)]
pub struct TreeN<T> {
    sums: Vec<T>,
}

impl<T: Copy + Default + std::ops::AddAssign> TreeN<T> {
    /// Adds `value` at `index`.
    pub fn add(&mut self, mut index: usize, value: T) {
        while index < self.sums.len() {
            self.sums[index] += value;
            index |= index + 1;
        }
    }

    /// The sum of the first `end` values.
    pub fn sum(&self, mut end: usize) -> T {
        let mut total = T::default();
        while end > 0 {
            total += self.sums[end - 1];
            end &= end - 1;
        }
        total
    }
}

impl<T> Size for TreeN<T> {
    fn size(&self) -> usize {
        self.sums.len()
    }
}

#[macro_export]
macro_rules! treeN {
    () => { $crate::treesN::TreeN::<i64>::default() };
}

#[test]
fn starts_empty() {
    assert_eq!(treeN!().size(), 0);
}
";

fn bundling(scratch: &Scratch) {
    scratch.write("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"small\", \"large\"]");
    for (name, bytes) in [("small", 500_000), ("large", 5_000_000)] {
        let mut root =
            "pub mod prelude { pub trait Size { fn size(&self) -> usize; } }\n".to_owned();
        for number in 0..bytes / MODULE.len() {
            scratch.write(
                &format!("{name}/src/trees{number}.rs"),
                &MODULE.replace('N', &number.to_string()),
            );
            root += &format!("pub mod trees{number};\n");
        }
        scratch.package(name, "");
        scratch.write(&format!("{name}/src/lib.rs"), &root);
        scratch.write(
            &format!("{name}/src/main.rs"),
            &format!("fn main() {{ print!(\"{{}}\", {name}::tree7!().sum(0)); }}"),
        );
    }
    // After the first round the compiled bundle is cached, so these leave the compiler's time out.
    let bundle = |name| scratch.scripts(&["bundle", name]);
    let check = |_| {
        let _ = fs::remove_dir_all(scratch.0.join("checked"));
        scratch.run(env!("CARGO"), &["check", "--package=small", "--target-dir=checked"]);
    };
    compare("Bundling a 500 KB library / cargo check", [&|_| bundle("small"), &check]);
    compare("Bundling 5 MB / 500 KB", [&|_| bundle("large"), &|_| bundle("small")]);
}

impl Scratch {
    fn write(&self, path: &str, text: &str) {
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn package(&self, name: &str, rest: &str) {
        let manifest = format!(
            "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{rest}"
        );
        self.write(&format!("{name}/Cargo.toml"), &manifest);
    }

    fn run(&self, program: &str, arguments: &[&str]) {
        let output = Command::new(program).args(arguments).current_dir(&self.0).output().unwrap();
        assert!(
            output.status.success(),
            "{arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }

    fn scripts(&self, arguments: &[&str]) {
        let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
        self.run(
            env!("CARGO"),
            &[&["run", "--quiet", "--manifest-path", manifest, "--"], arguments].concat(),
        );
    }
}
