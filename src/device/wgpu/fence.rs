//! Submitting commands, and learning that they have ended.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker};
use std::time::Duration;

use bytemuck::pod_read_unaligned;
use parking_lot::Mutex;
use web_time::Instant;
use wgpu::{DeviceType, MapMode, PollType};

use super::context::{Context, ScopeResult};
use crate::device::gpu::CAN_BLOCK;
use crate::device::gpu::hal::{Fence, Timings};
use crate::{Error, Result, StageTime};

/// A trailer has the serial number, padded to this, then two timestamps for each timed launch.
pub const SERIAL_BYTES: usize = 16;

pub struct WgpuFence {
    context: Arc<Context>,
    /// A browser gives none.
    index: Option<wgpu::SubmissionIndex>,
    signal: Arc<Signal>,
    pub scopes: Mutex<Vec<ScopeResult>>,
    /// The first error that they gave.
    scope_error: OnceLock<Error>,
    /// The serial number that the trailer must have.
    pub serial: u32,
    pub timed_stages: Vec<&'static str>,
}

/// Counts wgpu's callbacks for one submission.
struct Signal {
    outstanding: AtomicUsize,
    map_error: OnceLock<Error>,
    waker: Mutex<Option<Waker>>,
}

impl Signal {
    fn call_back(&self, outcome: Result<(), wgpu::BufferAsyncError>) {
        if let Err(error) = outcome {
            self.map_error.get_or_init(|| Error::Driver(error.to_string()));
        }
        if self.outstanding.fetch_sub(1, Ordering::AcqRel) == 1 {
            let waker = self.waker.lock().take();
            waker.into_iter().for_each(Waker::wake);
        }
    }

    fn is_set(&self) -> bool {
        self.outstanding.load(Ordering::Acquire) == 0
    }
}

impl WgpuFence {
    /// Submits `commands`, after which the `staging` buffers that they use are mapped. It must be
    /// called within [`Context::checked`]. `None` if wgpu refuses.
    pub fn submit(
        context: &Arc<Context>,
        commands: wgpu::CommandBuffer,
        staging: &[(wgpu::Buffer, MapMode)],
    ) -> Option<Self> {
        let index = context.queue.submit([commands]);
        if index.is_none() && CAN_BLOCK {
            return None;
        }
        let outstanding = AtomicUsize::new(staging.len().max(1));
        let signal =
            Arc::new(Signal { outstanding, map_error: OnceLock::new(), waker: None.into() });
        for (buffer, mode) in staging {
            let signal = Arc::clone(&signal);
            buffer.map_async(*mode, .., move |mapped| signal.call_back(mapped));
        }
        if staging.is_empty() {
            let signal = Arc::clone(&signal);
            context.queue.on_submitted_work_done(move || signal.call_back(Ok(())));
        }
        let (context, scopes, timed_stages) = (Arc::clone(context), Mutex::default(), Vec::new());
        Some(Self {
            context,
            index,
            signal,
            scopes,
            scope_error: OnceLock::new(),
            serial: 0,
            timed_stages,
        })
    }

    /// Whether every error scope has answered.
    fn poll_scopes(&self, waker: &Waker) -> bool {
        let (mut scopes, mut task) = (self.scopes.lock(), std::task::Context::from_waker(waker));
        scopes.retain_mut(|result| match result.as_mut().poll(&mut task) {
            Poll::Ready(Some(error)) => {
                self.scope_error.get_or_init(|| error);
                false
            }
            polled => polled.is_pending(),
        });
        scopes.is_empty()
    }

    fn has_ended(&self) -> bool {
        self.signal.is_set() || self.context.poll(PollType::Poll).is_err() || self.signal.is_set()
    }
}

/// A thread that has slept in a driver's wait loses up to a millisecond, so short waits spin.
fn spin_time(device_type: DeviceType) -> Duration {
    Duration::from_millis(match device_type {
        DeviceType::DiscreteGpu => 5,
        // Spinning takes a core from a software driver, and power from an integrated GPU.
        DeviceType::Cpu => 0,
        _ => 1,
    })
}

pub fn refusal(context: &Context) -> Error {
    context.explain(Error::Driver("a submission was refused".into()))
}

impl Fence for WgpuFence {
    fn poll(&self, waker: Option<&Waker>) -> bool {
        let mut registered = self.signal.waker.lock();
        if let Some(waker) = waker {
            *registered = Some(waker.clone());
        }
        let waker = registered.clone();
        drop(registered);
        self.has_ended() && self.poll_scopes(waker.as_ref().unwrap_or(Waker::noop()))
    }

    fn wait(&self) -> Result<()> {
        if !CAN_BLOCK && !self.signal.is_set() {
            return self.context.check_alive().and(Err(super::cannot_block()));
        }
        let (began, spin_time) = (Instant::now(), spin_time(self.context.device_type));
        while began.elapsed() < spin_time && !self.has_ended() {
            std::hint::spin_loop();
        }
        while !self.signal.is_set() {
            let submission_index = self.index.clone();
            self.context.poll(PollType::Wait { submission_index, timeout: None })?;
            if !self.signal.is_set() {
                // Another thread's poll has taken our callback and is about to run it.
                std::thread::yield_now();
            }
        }
        match (self.scope_error.get(), self.signal.map_error.get()) {
            // A browser refuses the mappings of a lost device before it tells of the loss.
            (None, Some(_)) if !CAN_BLOCK => Err(self.context.lose("its memory cannot be mapped")),
            (Some(error), _) | (_, Some(error)) => Err(self.context.explain(error.clone())),
            (None, None) => self.context.check_alive(),
        }
    }

    fn outcome(&self, trailer: &[u8]) -> Result<Timings> {
        let (serial, ticks) = trailer.split_at(SERIAL_BYTES);
        if pod_read_unaligned::<u32>(&serial[..4]) != self.serial {
            return Err(self.context.lose(
                "the driver dropped work before its end, as a watchdog does with long work",
            ));
        }
        let seconds_per_tick = f64::from(self.context.queue.get_timestamp_period()) * 1e-9;
        let between = |begin: u64, end: u64| {
            Duration::from_secs_f64(end.saturating_sub(begin) as f64 * seconds_per_tick)
        };
        let spans = ticks.chunks(size_of::<[u64; 2]>()).map(pod_read_unaligned::<[u64; 2]>);
        let spans = spans.take(self.timed_stages.len());
        let ends = spans.clone().next().zip(spans.clone().next_back());
        let stages = self.timed_stages.iter().zip(spans);
        Ok(Timings {
            stages: stages
                .map(|(&stage, [begin, end])| StageTime { stage, duration: between(begin, end) })
                .collect(),
            span: ends.map(|([begin, _], [_, end])| between(begin, end)),
        })
    }
}
