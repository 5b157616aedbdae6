//! Screens a problem's stored tests within a budget of time, and remembers the findings.

use std::collections::HashMap;
use std::time::Duration;

use cp_judge::{Batch, Judgement, Test};
use cp_system::process;

use super::{digest, Finding, Screener};
use crate::build::Job;
use crate::error::Result;
use crate::report::{self, Report};

/// So that a large set is not run twice.
const BUDGET: Duration = Duration::from_millis(250);

pub struct Screening<'a> {
    job: &'a Job<'a>,
    /// `None` if there is no quick build.
    screener: Option<Screener>,
    tests: &'a [Test],
    /// For each test, the digest of its input and its finding.
    findings: Vec<(u64, Finding)>,
    /// The bundle's, as a place among the tests.
    first_failure: Option<usize>,
}

impl<'a> Screening<'a> {
    pub fn new(job: &'a Job, screener: Option<Screener>, tests: &'a [Test]) -> Self {
        let findings = tests.iter().map(|test| (digest(&test.input), Finding::Skipped)).collect();
        Self { job, screener, tests, findings, first_failure: None }
    }

    /// Runs the tests that this program has not had yet, and adds the sure results to `report`.
    /// Once a test is in doubt, the bundle has to tell which failure is the first.
    pub fn run(&mut self, jobs: usize, mut report: Option<&mut Report<'a>>) -> Result {
        let remembered = self.recall();
        let Some(screener) = &mut self.screener else { return Ok(()) };
        let mut fresh = Vec::new();
        for (test, (input, finding)) in self.tests.iter().zip(&mut self.findings) {
            match remembered.get(input) {
                // A test that is asked for alone always fits in the budget.
                Some(old) if *old != Finding::Skipped || self.tests.len() > 1 => {
                    *finding = old.clone();
                    screener.note(&test.name, test, finding)?;
                }
                _ => fresh.push((test, finding)),
            }
        }

        let fresh_tests = Vec::from_iter(fresh.iter().map(|&(test, _)| test.clone()));
        let mut batch = Batch::new(&screener.judge, &fresh_tests, jobs).within(BUDGET);
        for (test, finding) in fresh {
            // The bundle will meet any error again.
            let Some(Ok(mut judgement)) = batch.next() else { break };
            *finding = Finding::of(&judgement);
            screener.note(&test.name, test, finding)?;
            let has_failed = report.as_ref().is_some_and(|report| report.has_failed());
            match &mut report {
                Some(report) if screener.is_sure(&judgement, finding) => {
                    if !has_failed && judgement.ruling.verdict().is_failure() {
                        screener.judge.trace(test, &mut judgement)?;
                        batch.stop_waiting();
                    }
                    report.add(test, judgement)?;
                }
                _ if has_failed => {}
                _ => report = None,
            }
        }
        Ok(())
    }

    /// How many tests the bundle should run one at a time: a `TLE` beside others is run again.
    pub fn tests_up_to_slow_one(&self) -> usize {
        let slow = self.findings.iter().position(|(_, finding)| *finding == Finding::TooSlow);
        slow.map_or(0, |index| index + 1)
    }

    /// Sets the bundle's judgement of the test at `index` beside its finding.
    pub fn note_bundle(&mut self, index: usize, bundle: &Judgement) {
        if bundle.ruling.verdict().is_failure() {
            self.first_failure.get_or_insert(index);
        } else if let Some(screener) = &mut self.screener {
            screener.note_pass(&self.tests[index].name, &self.findings[index].1, bundle);
        }
    }

    /// Looks into the bundle's first failure, whatever the budget, and remembers all findings.
    pub fn finish(&mut self) -> Result {
        if process::interrupt().is_none() {
            self.explain_failure()?;
            self.remember();
        }
        Ok(())
    }

    fn explain_failure(&mut self) -> Result {
        let (Some(screener), Some(index)) = (&mut self.screener, self.first_failure) else {
            return Ok(());
        };
        let (test, (_, finding)) = (&self.tests[index], &mut self.findings[index]);
        if *finding == Finding::Skipped {
            let Ok(judgement) = screener.judge.judge(test) else { return Ok(()) };
            *finding = Finding::of(&judgement);
            screener.note(&test.name, test, finding)?;
        }
        screener.note_failure(&test.name, test, finding)
    }

    pub fn print_notes(&self, report: &Report) {
        if let Some(screener) = &self.screener {
            screener.print_notes(report.has_failed());
        }
        let checked = self.findings.iter().filter(|(_, finding)| finding.is_complete()).count();
        if checked < self.tests.len() && report.is_fit_to_submit() {
            let total = self.tests.len();
            report::note(&format!(
                "overflow checks ran on {checked} of {total} tests; --debug runs all"
            ));
        }
    }

    fn remember(&self) {
        let Some(screener) = &self.screener else { return };
        let mut all = self.recall();
        all.extend(self.findings.iter().cloned());
        let lines = all.iter().map(|(input, finding)| format!("{input} {}", finding.to_line()));
        let text = Vec::from_iter(lines).join("\n");
        self.job.compiler.remember(&self.cache_name(), &screener.key(), &text);
    }

    /// The findings of this very program, by the digests of their inputs.
    fn recall(&self) -> HashMap<u64, Finding> {
        let key = self.screener.as_ref().map(Screener::key);
        let text = key.and_then(|key| self.job.compiler.recall(&self.cache_name(), &key));
        let entry = |line: &str| {
            let (input, finding) = line.split_once(' ')?;
            Some((input.parse().ok()?, Finding::from_line(finding)?))
        };
        text.unwrap_or_default().lines().filter_map(entry).collect()
    }

    fn cache_name(&self) -> String {
        format!("{}.findings", self.job.name)
    }
}
