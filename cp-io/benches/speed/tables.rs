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
    ("read-vec", Bench::read_vec),
    ("growth", Bench::growth),
    ("start-up", Bench::start_up),
    ("compile", Bench::compile_time),
];

pub fn run(options: Options) -> Result<(), String> {
    // Cargo sets this, and it would add the same time to the start of every program.
    std::env::remove_var("LD_LIBRARY_PATH");
    std::env::set_var("CP_IO_SOLE_WRITER", "1");
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cp-io-bench");
    let bundle = programs::bundle_with_cp_io(&scratch);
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
            for ((peer, _), &peer_mean) in all.iter().zip(&means).skip(own.len()) {
                let ratios = means.iter().map(|&mean| ratio(mean, peer_mean));
                print_row(&format!("over {peer}"), [String::new()].into_iter().chain(ratios));
            }
            for workload in &EXTRA {
                measure(workload, &own);
            }
        }
    }

    fn read_vec(&self) {
        println!("\nread_vec over a loop that pushes reads into a reserved Vec");
        for workload in MAIN.iter().chain(&EXTRA[..2]) {
            let input = &self.input(workload);
            let ways = ["read_vec", "push"].map(|way| format!("{}/{way}", workload.name));
            let jobs = [0, 1].map(|way| Job {
                program: &self.cp_io,
                argument: &ways[way],
                input,
                is_piped: false,
            });
            self.check_output(&jobs);
            let costs = interleaved(&jobs, self.options.rounds);
            print_row(workload.name, [ratio(costs[0].milliseconds, costs[1].milliseconds)]);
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

    fn compile_time(&self) {
        println!(
            "\nCPU time of rustc -O on the bundle of star-battle: ms, and over the baseline's"
        );
        let mut files = vec![self.scratch.join("star-battle.rs")];
        fs::write(&files[0], programs::bundle(programs::workspace(), "star-battle")).unwrap();
        files.extend(self.options.baseline.clone());
        let program = self.scratch.join("star-battle");
        for (name, rustc) in [("rustc".into(), rustc())].iter().chain(&self.options.compilers) {
            let costs = least_costs(&files, self.options.rounds, |file| {
                cost(compile_command(rustc, file, &program), drop)
            });
            let time = costs[0].milliseconds;
            let over_baseline = costs.get(1).map(|baseline| ratio(time, baseline.milliseconds));
            print_row(name, [format!("{time:.0}")].into_iter().chain(over_baseline));
        }
    }
}
