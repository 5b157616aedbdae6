//! What is compared with what. Every figure is a ratio within one run, or has its yardstick beside it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::measure::{dissenters, interleaved, Job};
use crate::programs::{self, compile};
use crate::workloads::{self, Workload, EXTRA, MAIN};

const USAGE: &str = "usage: cargo bench -p cp-io -- [--rounds N] [--peer NAME=PROGRAM]... \
    [speed|read-vec|growth|start-up]...";

struct Bench {
    scratch: PathBuf,
    rounds: usize,
    cp_io: PathBuf,
    empty: PathBuf,
    /// Outside programs, which get the name of one of the six main workloads as their argument.
    peers: Vec<(String, PathBuf)>,
}

type Table = (&'static str, fn(&Bench));
const TABLES: [Table; 4] = [
    ("speed", Bench::speed),
    ("read-vec", Bench::read_vec),
    ("growth", Bench::growth),
    ("start-up", Bench::start_up),
];

pub fn run() -> Result<(), &'static str> {
    let (mut rounds, mut peers, mut chosen) = (11, Vec::new(), Vec::new());
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    while let Some(argument) = arguments.next() {
        match &argument[..] {
            "--rounds" => {
                rounds = arguments
                    .next()
                    .and_then(|text| text.parse().ok())
                    .filter(|&rounds| rounds > 0)
                    .ok_or(USAGE)?
            }
            "--peer" => {
                let peer = arguments.next().ok_or(USAGE)?;
                let (name, program) = peer.split_once('=').ok_or(USAGE)?;
                peers.push((
                    name.into(),
                    fs::canonicalize(program)
                        .map_err(|_| "a peer's PROGRAM must be a full path to a file")?,
                ));
            }
            name => chosen.push(*TABLES.iter().find(|table| table.0 == name).ok_or(USAGE)?),
        }
    }
    // Cargo sets this, and it would add the same time to the start of every program.
    std::env::remove_var("LD_LIBRARY_PATH");
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cp-io-bench");
    let bundle = programs::bundle_with_cp_io(&scratch);
    let (cp_io, empty) =
        (compile(&scratch, "cp-io", &bundle), compile(&scratch, "empty", "fn main() {}"));
    let bench = Bench { scratch, rounds, cp_io, empty, peers };
    if chosen.is_empty() {
        chosen = TABLES.into();
    }
    chosen.iter().for_each(|(_, table)| table(&bench));
    fs::remove_dir_all(&bench.scratch).map_err(|_| "cannot remove the scratch folder")
}

fn print_row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!(
        "{name:<16}{}",
        cells.into_iter().map(|cell| format!("{cell:>11}")).collect::<Vec<_>>().concat()
    );
}

fn ratio(part: f64, whole: f64) -> String {
    format!("{:.2}", part / whole)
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
            let peer = self.peers.iter().find(|(_, path)| path == program);
            let (name, _) =
                peer.unwrap_or_else(|| panic!("{program:?} is wrong on {}", jobs[0].argument));
            println!("({name} prints another result than std on {})", jobs[0].argument);
        }
    }

    fn speed(&self) {
        // The same bundle as a machine without SSE2 compiles it.
        let portable =
            programs::bundle_with_cp_io(&self.scratch).replace("\"x86_64\"", "\"aarch64\"");
        let build =
            |name: &str, source: &str| (name.to_owned(), compile(&self.scratch, name, source));
        let mut programs = vec![
            build("floor", &programs::source("floor")),
            build("std", &programs::source("with_std")),
            ("cp-io".into(), self.cp_io.clone()),
            build("portable", &portable),
        ];
        let own = programs.len();
        programs.extend(self.peers.iter().cloned());

        for (is_piped, source) in [(false, "a file"), (true, "a pipe")] {
            println!("\nFrom {source}: CPU time over std's, and cp-io's over each peer's");
            let names = programs.iter().map(|(name, _)| name.clone()).filter(|name| name != "std");
            let peers = self.peers.iter().map(|(name, _)| format!("/{name}"));
            print_row(
                "",
                ["std ms".into(), "cp-io ms".into()].into_iter().chain(names).chain(peers),
            );
            let print = |name: &str, times: &[f64]| {
                let absolute = times[1..3].iter().map(|time| format!("{time:.1}"));
                let over_std =
                    times[..1].iter().chain(&times[2..]).map(|&time| ratio(time, times[1]));
                print_row(
                    name,
                    absolute
                        .chain(over_std)
                        .chain(times[own..].iter().map(|&time| ratio(times[2], time))),
                );
            };
            let measure = |workload: &Workload, programs: &[(String, PathBuf)]| {
                let input = &self.input(workload);
                let jobs: Vec<Job> = programs
                    .iter()
                    .map(|(_, program)| Job { program, argument: workload.name, input, is_piped })
                    .collect();
                self.check_output(&jobs[1..]);
                let times: Vec<f64> =
                    interleaved(&jobs, self.rounds).iter().map(|cost| cost.milliseconds).collect();
                print(workload.name, &times);
                times
            };
            let rows = MAIN.map(|workload| measure(&workload, &programs));
            let mean = |column| rows.iter().map(|row| row[column]).product::<f64>().powf(1.0 / 6.0);
            print("geometric mean", &(0..programs.len()).map(mean).collect::<Vec<_>>());
            EXTRA.iter().for_each(|workload| drop(measure(workload, &programs[..own])));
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
            let costs = interleaved(&jobs, self.rounds);
            print_row(workload.name, [ratio(costs[0].milliseconds, costs[1].milliseconds)]);
        }
    }

    fn growth(&self) {
        let mut tenfold = MAIN[0];
        tenfold.count *= 10;
        let tokens = [10_000_000, 100_000_000].map(|length| {
            let path = self.scratch.join(format!("token-{length}.in"));
            workloads::write_token(length, &path);
            path
        });
        let inputs = [self.input(&MAIN[0]), self.input(&tenfold)];
        let job = |program, argument, input| Job { program, argument, input, is_piped: false };
        let jobs = [
            job(&self.empty, "", &inputs[0]),
            job(&self.cp_io, "large", &inputs[0]),
            job(&self.cp_io, "large", &inputs[1]),
            job(&self.cp_io, "words", &tokens[0]),
            job(&self.cp_io, "words", &tokens[1]),
        ];
        let costs = interleaved(&jobs, self.rounds);
        println!("\nPeak MiB over an empty program");
        for (name, cost) in [("50 MB", costs[1]), ("500 MB", costs[2])] {
            print_row(name, [format!("{:.2}", cost.mebibytes - costs[0].mebibytes)]);
        }
        println!("\nCPU time for ten times as much");
        print_row("500 MB input", [ratio(costs[2].milliseconds, costs[1].milliseconds)]);
        print_row("100 MB token", [ratio(costs[4].milliseconds, costs[3].milliseconds)]);
    }

    fn start_up(&self) {
        println!("\nA solution's bundle on its first sample, over an empty program");
        for problem in ["star-battle", "wheel-of-fortune"] {
            let solution =
                compile(&self.scratch, problem, &programs::bundle(programs::workspace(), problem));
            let input = &programs::workspace().join(format!("judge-data/{problem}/sample-1.in"));
            let jobs = [&solution, &self.empty].map(|program| Job {
                program,
                argument: "",
                input,
                is_piped: false,
            });
            let costs = interleaved(&jobs, 50 * self.rounds);
            print_row(problem, [ratio(costs[0].milliseconds, costs[1].milliseconds)]);
        }
    }
}
