//! Runs many tests at once, with the verdicts and the order of a serial run.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use crate::cases::Case;
use crate::{Judge, Judgement, Result, Verdict};

/// An interactive run takes a dozen descriptors, and a process may have as few as 1024.
const MOST_JOBS: usize = 64;

impl Judge {
    /// What `digest` makes of each test's judgement, in the order of `cases`. It is called as soon
    /// as a test is judged, on any thread, so that the files of no more than `jobs` runs exist.
    pub fn judge_all<T: Send>(
        &self,
        cases: &[Case],
        jobs: usize,
        digest: impl Fn(&Case, Judgement) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut digests: Vec<Option<T>> = cases.iter().map(|_| None).collect();
        let jobs = jobs.min(cases.len()).min(MOST_JOBS);
        if jobs > 1 {
            let (next, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
            let work = || self.judge_until_in_doubt(cases, &next, &is_over, &digest);
            thread::scope(|scope| {
                let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
                for worker in workers {
                    for (index, digest) in worker.join().expect("judging does not panic") {
                        digests[index] = Some(digest);
                    }
                }
            });
        }

        let mut all = Vec::new();
        for (case, done) in cases.iter().zip(digests) {
            all.push(match done {
                Some(done) => done,
                None => digest(case, self.judge(&case.test)?),
            });
        }
        Ok(all)
    }

    /// A `TLE` or an error may come from the load, so that test is left to be run alone. So are
    /// those not yet begun: one `TLE` mostly means more, and each would be run twice.
    fn judge_until_in_doubt<T>(
        &self,
        cases: &[Case],
        next: &AtomicUsize,
        is_over: &AtomicBool,
        digest: &impl Fn(&Case, Judgement) -> T,
    ) -> Vec<(usize, T)> {
        let mut done = Vec::new();
        while !is_over.load(Ordering::Relaxed) {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(case) = cases.get(index) else { break };
            match self.judge(&case.test) {
                Ok(judgement) if judgement.cause.verdict() != Verdict::TimeLimit => {
                    done.push((index, digest(case, judgement)));
                }
                _ => is_over.store(true, Ordering::Relaxed),
            }
        }
        done
    }
}
