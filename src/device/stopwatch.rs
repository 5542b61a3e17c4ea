//! Timing a worker's calls on request.

use std::time::Duration;

use web_time::Instant;

use super::gpu::Recorder;
use crate::Result;

#[derive(Debug, Default)]
pub struct Stopwatch {
    pub is_on: bool,
    pub elapsed: Option<Duration>,
}

impl Stopwatch {
    /// Submits a recording. It waits for it only to time it.
    pub fn submit(&mut self, mut recorder: Recorder<'_>) -> Result<()> {
        if !self.is_on {
            return recorder.flush();
        }
        self.elapsed = recorder.timed(true).submit()?.wait()?.span;
        Ok(())
    }

    pub fn run_on_host<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = self.is_on.then(Instant::now);
        let result = work();
        self.elapsed = start.map(|start| start.elapsed());
        result
    }
}
