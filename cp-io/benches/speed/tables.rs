//! What is compared with what. Every figure is a ratio within one run, or has its yardstick beside it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::measure::{cost, dissenters, interleaved, least_costs, Job};
use crate::options::Options;
use crate::programs::{self, compile, compile_command, rustc};
use crate::workloads::{self, Workload, EXTRA, MAIN};

pub struct Bench {
    options: Options,
    scratch: PathBuf,
    bundle: String,
    cp_io: PathBuf,
    empty: PathBuf,
}

pub type Table = (&'static str, fn(&Bench));
pub const TABLES: [Table; 5] = [
    ("speed", Bench::speed),
    ("mixing", Bench::mixing),
    ("growth", Bench::growth),
    ("start-up", Bench::start_up),
    ("a-plus-b", Bench::a_plus_b),
];

pub fn run(options: Options) -> Result<(), String> {
    // Cargo sets this, and it would add the same time to the start of every program.
    std::env::remove_var("LD_LIBRARY_PATH");
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cp-io-bench");
    let bundle = programs::bundle_program("with_cp_io", programs::cp_io(), &scratch);
    let cp_io = compile(&rustc(), &bundle, scratch.join("cp-io"));
    let empty = compile(&rustc(), "fn main() {}", scratch.join("empty"));
    let bench = Bench { options, scratch, bundle, cp_io, empty };
    for (_, table) in &bench.options.tables {
        table(&bench);
    }
    fs::remove_dir_all(&bench.scratch)
        .map_err(|error| format!("cannot remove {}: {error}", bench.scratch.display()))
}

fn print_row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!(
        "{name:<16}{}",
        cells.into_iter().map(|cell| format!("{cell:>14}")).collect::<Vec<_>>().concat()
    );
}

fn ratio(part: f64, whole: f64) -> String {
    format!("{:.3}", part / whole)
}

impl Bench {
    fn input(&self, workload: &Workload) -> PathBuf {
        let path = self.scratch.join(format!("{}-{}.in", workload.name, workload.count));
        if !path.exists() {
            workload.write(&path);
        }
        path
    }

    /// A peer that is inexact is still timed. Any other difference ends the run.
    fn check_output(&self, jobs: &[Job]) {
        for program in dissenters(jobs, &self.scratch) {
            let peer = self.options.peers.iter().find(|(_, path)| path == program);
            let (name, _) =
                peer.unwrap_or_else(|| panic!("{program:?} is wrong on {}", jobs[0].argument));
            println!("({name} prints another result than std on {})", jobs[0].argument);
        }
    }

    /// The yardstick, the floor, and `cp-io` with each kernel and compiler.
    fn own_programs(&self) -> Vec<(String, PathBuf)> {
        let build = |name: &str, rustc: &Path, source: &str| {
            (name.to_owned(), compile(rustc, source, self.scratch.join(name)))
        };
        // The same bundle as any other processor compiles it.
        let portable = self.bundle.replace("\"x86_64\"", "\"none\"");
        let mut programs = vec![
            build("floor", &rustc(), &programs::source("floor")),
            build("std", &rustc(), &programs::source("with_std")),
            ("cp-io".into(), self.cp_io.clone()),
            build("portable", &rustc(), &portable),
        ];
        for (name, rustc) in &self.options.compilers {
            programs.push(build(&format!("cp-io-{name}"), rustc, &self.bundle));
            programs.push(build(&format!("portable-{name}"), rustc, &portable));
        }
        programs
    }

    fn speed(&self) {
        const STD: usize = 1;
        let own = self.own_programs();
        let all = [&own[..], &self.options.peers].concat();
        let print = |name: &str, times: &[f64]| {
            let ratios = times.iter().map(|&time| ratio(time, times[STD]));
            print_row(name, [format!("{:.1}", times[STD])].into_iter().chain(ratios));
        };
        for (is_piped, source) in [(false, "a file"), (true, "a pipe")] {
            println!("\nFrom {source}: CPU time over std's");
            let names = all.iter().map(|(name, _)| name.clone());
            print_row("", ["std ms".into()].into_iter().chain(names));
            let measure = |workload: &Workload, programs: &[(String, PathBuf)]| {
                let input = &self.input(workload);
                let jobs: Vec<Job> = programs
                    .iter()
                    .map(|(_, program)| Job { program, argument: workload.name, input, is_piped })
                    .collect();
                self.check_output(&jobs[STD..]);
                let costs = interleaved(&jobs, self.options.rounds);
                let times: Vec<f64> = costs.iter().map(|cost| cost.milliseconds).collect();
                print(workload.name, &times);
                times
            };
            let rows = MAIN.map(|workload| measure(&workload, &all));
            let mean = |column| rows.iter().map(|row| row[column]).product::<f64>().powf(1.0 / 6.0);
            let means: Vec<f64> = (0..all.len()).map(mean).collect();
            print("geometric mean", &means);
            let worst = |column| rows.iter().map(|row| row[column] / row[STD]).fold(0.0, f64::max);
            let cells = (0..all.len()).map(|column| format!("{:.3}", worst(column)));
            print_row("worst", [String::new()].into_iter().chain(cells));
            for ((peer, _), &peer_mean) in all.iter().zip(&means).skip(own.len()) {
                let ratios = means.iter().map(|&mean| ratio(mean, peer_mean));
                print_row(&format!("over {peer}"), [String::new()].into_iter().chain(ratios));
            }
            for workload in &EXTRA {
                measure(workload, &own);
            }
        }
    }

    fn mixing(&self) {
        println!("\nIn a program that also has `println!`: the writer's CPU time over std's");
        let bundle = programs::bundle_program("mixing", programs::cp_io(), &self.scratch);
        let program = &compile(&rustc(), &bundle, self.scratch.join("mixing"));
        let input = &self.scratch.join("mixing.in");
        fs::write(input, "300000").unwrap();
        for shape in ["lines", "triples", "formats", "one-line"] {
            let ways = ["writer", "std"].map(|way| format!("{shape}/{way}"));
            let jobs =
                [0, 1].map(|way| Job { program, argument: &ways[way], input, is_piped: false });
            self.check_output(&jobs);
            let costs = interleaved(&jobs, self.options.rounds);
            print_row(shape, [ratio(costs[0].milliseconds, costs[1].milliseconds)]);
        }
    }

    fn growth(&self) {
        const STRING_MIB: u32 = 100;
        let mut tenfold = MAIN[0];
        tenfold.count *= 10;
        let tokens = [10_000_000, 100_000_000].map(|length| {
            let path = self.scratch.join(format!("token-{length}.in"));
            workloads::write_token(length, &path);
            path
        });
        let inputs = [self.input(&MAIN[0]), self.input(&tenfold)];
        let string_length = self.scratch.join("string-length.in");
        fs::write(&string_length, (STRING_MIB << 20).to_string()).unwrap();
        let job = |program, argument, input| Job { program, argument, input, is_piped: false };
        let jobs = [
            job(&self.empty, "", &inputs[0]),
            job(&self.cp_io, "large", &inputs[0]),
            job(&self.cp_io, "large", &inputs[1]),
            job(&self.cp_io, "words", &tokens[0]),
            job(&self.cp_io, "words", &tokens[1]),
            job(&self.cp_io, "long-string", &string_length),
        ];
        let costs = interleaved(&jobs, self.options.rounds);
        println!("\nPeak MiB over an empty program");
        for (name, cost) in [("50 MB", costs[1]), ("500 MB", costs[2])] {
            print_row(name, [format!("{:.2}", cost.mebibytes - costs[0].mebibytes)]);
        }
        let beyond_string = costs[5].mebibytes - costs[0].mebibytes - f64::from(STRING_MIB);
        print_row("beyond a string", [format!("{beyond_string:.2}")]);
        println!("\nCPU time for ten times as much");
        print_row("500 MB input", [ratio(costs[2].milliseconds, costs[1].milliseconds)]);
        print_row("100 MB token", [ratio(costs[4].milliseconds, costs[3].milliseconds)]);
    }

    fn start_up(&self) {
        println!("\nA solution's bundle on its first sample, over an empty program");
        for problem in ["star-battle", "wheel-of-fortune"] {
            let bundle = programs::bundle(programs::workspace(), problem);
            let solution = compile(&rustc(), &bundle, self.scratch.join(problem));
            let input = &programs::workspace().join(format!("judge-data/{problem}/sample-1.in"));
            let jobs = [&solution, &self.empty].map(|program| Job {
                program,
                argument: "",
                input,
                is_piped: false,
            });
            let costs = interleaved(&jobs, 50 * self.options.rounds);
            print_row(problem, [ratio(costs[0].milliseconds, costs[1].milliseconds)]);
        }
    }

    fn a_plus_b(&self) {
        let bundle = |library| programs::bundle_program("a_plus_b", library, &self.scratch);
        let mut sources = vec![
            ("cp-io", bundle(programs::cp_io())),
            ("std", programs::source("a_plus_b_with_std")),
        ];
        sources
            .extend(self.options.baseline.as_deref().map(|library| ("baseline", bundle(library))));
        let mut files = Vec::new();
        for (name, source) in &sources {
            let file = self.scratch.join(format!("a-plus-b-{name}.rs"));
            fs::write(&file, source).unwrap();
            files.push(file);
        }

        println!("\nA+B: its size, and the CPU time of rustc -O, also as cp-io's over each");
        print_row("", sources.iter().map(|(name, _)| name.to_string()));
        print_row("bytes", sources.iter().map(|(_, source)| source.len().to_string()));
        let program = self.scratch.join("a-plus-b");
        for (name, rustc) in [("rustc".into(), rustc())].iter().chain(&self.options.compilers) {
            let costs = least_costs(&files, self.options.rounds, |file| {
                cost(compile_command(rustc, file, &program), drop)
            });
            let times = || costs.iter().map(|cost| cost.milliseconds);
            print_row(&format!("{name} ms"), times().map(|time| format!("{time:.0}")));
            print_row("cp-io over it", times().map(|time| ratio(costs[0].milliseconds, time)));
        }
    }
}
