//! Checks a GPU and its driver: runs a little of every kind of job, and compares with the CPU.
//!
//! ```
//! let report = windrule::self_check::run(&windrule::Device::cpu());
//! assert!(report.passed(), "{report}");
//! ```
//!
//! Most of the time goes into compiling shaders. The report is written to go into a bug ticket.

mod compare;
mod jobs;

use std::fmt;
use std::pin::Pin;

use self::compare::{Tolerance, Values};
use crate::device::gpu::block_on;
use crate::{AdapterInfo, Device, Error, Result};

type Running<'a> = Pin<Box<dyn Future<Output = Result<Values>> + 'a>>;

/// One job, which is the same on every device.
struct Check {
    name: &'static str,
    job: fn(&Device) -> Running<'_>,
    tolerance: Tolerance,
}

/// What became of one check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// What was run, such as `integer scan`.
    pub name: &'static str,
    /// Whether it agreed with the CPU.
    pub verdict: Verdict,
    /// How far from the CPU it was, or its error.
    pub detail: String,
}

/// Whether a check agreed with the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It did, within the tolerance of its kind of job.
    Passed,
    /// It did not, or it ended with an error.
    Failed,
    /// The back end says that it does not do such jobs.
    Skipped,
}

/// The outcome of every check on one device.
#[derive(Clone, Debug)]
pub struct Report {
    adapter: AdapterInfo,
    uses_subgroups: bool,
    outcomes: Vec<Outcome>,
}

/// Runs every check on `device`, one after another. An error fails its check, and the rest go on.
pub fn run(device: &Device) -> Report {
    block_on(run_async(device))
}

/// The awaited form of [`run`].
pub async fn run_async(device: &Device) -> Report {
    let (cpu, mut outcomes) = (Device::cpu(), Vec::new());
    for check in jobs::CHECKS {
        outcomes.push(check.judge((check.job)(device).await, (check.job)(&cpu).await));
    }
    Report { adapter: device.info().clone(), uses_subgroups: device.uses_subgroups(), outcomes }
}

impl Check {
    fn judge(&self, found: Result<Values>, expected: Result<Values>) -> Outcome {
        let (verdict, detail) = match (found, expected) {
            (Err(error @ Error::Unsupported { .. }), _) => (Verdict::Skipped, error.to_string()),
            (Err(error), _) => (Verdict::Failed, error.to_string()),
            (_, Err(error)) => (Verdict::Failed, format!("on the CPU: {error}")),
            (Ok(found), Ok(expected)) => self.tolerance.compare(&found, &expected),
        };
        Outcome { name: self.name, verdict, detail }
    }
}

impl Report {
    /// Whether no check failed.
    pub fn passed(&self) -> bool {
        self.outcomes.iter().all(|outcome| outcome.verdict != Verdict::Failed)
    }

    /// In the order that they ran.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use std::env::consts::{ARCH, OS};

        let AdapterInfo { backend, name, driver, .. } = &self.adapter;
        let subgroups = if self.uses_subgroups { "with" } else { "without" };
        let system = if OS.is_empty() { "a browser's" } else { OS };
        writeln!(f, "windrule {} on {system} {ARCH}", env!("CARGO_PKG_VERSION"))?;
        write!(f, "{backend}: {name}, {driver}, {subgroups} subgroups")?;
        for Outcome { name, verdict, detail } in &self.outcomes {
            let verdict = match verdict {
                Verdict::Passed => "ok",
                Verdict::Failed => "FAILED",
                Verdict::Skipped => "skipped",
            };
            write!(f, "\n  {verdict:<7} {name:<20} {detail}")?;
        }
        Ok(())
    }
}

/// Or a device that wrote nothing would pass.
#[test]
fn every_check_fails_a_blank_result_and_an_error() {
    for check in jobs::CHECKS {
        let expected = block_on((check.job)(&Device::cpu())).unwrap();
        let verdict = |found| check.judge(found, Ok(expected.clone())).verdict;
        assert_eq!(verdict(Ok(expected.clone())), Verdict::Passed, "{}", check.name);
        for blank in [0.0, 255.0] {
            assert_eq!(verdict(Ok(vec![blank; expected.len()])), Verdict::Failed, "{}", check.name);
        }
        assert_eq!(verdict(Err(Error::DeviceLost("reset".into()))), Verdict::Failed);
    }
}
