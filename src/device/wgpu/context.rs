//! A wgpu device whose failures come back as errors instead of panics.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use wgpu::{BufferUsages, ErrorFilter, PollType};

use crate::device::traffic::Meter;
use crate::{Error, Result};

/// Waking a thread from a driver's wait can take as long as a whole frame, so short waits poll.
const POLLING_TIME: Duration = Duration::from_millis(1);

pub struct Context {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub meter: Meter,
    /// Mappable buffers that finished batches and downloads have handed back.
    spare_readbacks: Mutex<Vec<wgpu::Buffer>>,
    /// Render pipelines by their format and whether they blend.
    pub presenters: Mutex<HashMap<(wgpu::TextureFormat, bool), wgpu::RenderPipeline>>,
    loss: Arc<OnceLock<String>>,
    /// How long a wait polls before it sleeps.
    patience: Duration,
}

impl Context {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        // Polling would take a core from a software driver.
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let patience = if is_software { Duration::ZERO } else { POLLING_TIME };
        Self {
            patience,
            limits: device.limits(),
            device,
            queue,
            meter: Meter::default(),
            spare_readbacks: Mutex::default(),
            presenters: Mutex::default(),
            loss: Arc::default(),
        }
    }

    /// A device has one such callback, so a caller's own device goes without.
    pub fn watch_for_loss(&self) {
        let loss = Arc::clone(&self.loss);
        self.device.set_device_lost_callback(move |reason, message| {
            loss.get_or_init(|| if message.is_empty() { format!("{reason:?}") } else { message });
        });
    }

    /// Runs wgpu calls, which allocate about `bytes` for `what`, and collects their errors.
    pub fn checked<T>(
        &self,
        what: &'static str,
        bytes: u64,
        calls: impl FnOnce() -> T,
    ) -> Result<T> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let value = calls();
        let errors = scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop()));
        // Every scope must be popped, and running out of memory explains the errors that follow.
        let error = errors.fold(None, Option::or);
        self.check_alive()?;
        match error {
            None => Ok(value),
            Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory { what, bytes }),
            Some(error) => Err(self.explain(format!("{what}: {error}"))),
        }
    }

    pub fn create_buffer(
        &self,
        what: &'static str,
        size: u64,
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer> {
        Error::check_limit("bytes in one allocation", size, self.limits.max_buffer_size)?;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(what), size, usage, mapped_at_creation: false };
        self.checked(what, size, || self.device.create_buffer(&descriptor))
    }

    pub fn create_readback(&self, size: u64) -> Result<wgpu::Buffer> {
        self.create_buffer("a download", size, BufferUsages::COPY_DST | BufferUsages::MAP_READ)
    }

    /// A mappable buffer of at least `bytes`. Pinning host memory takes longer than filling it, so
    /// these are [given back](Self::give_back) and used again.
    pub fn borrow_readback(&self, bytes: u64) -> Result<wgpu::Buffer> {
        let (size, mut spares) = (bytes.next_power_of_two(), self.spare_readbacks.lock());
        let spare = spares.extract_if(.., |spare| spare.size() == size).next();
        drop(spares);
        spare.map_or_else(|| self.create_readback(size), Ok)
    }

    pub fn give_back(&self, readback: wgpu::Buffer) {
        self.spare_readbacks.lock().push(readback);
    }

    /// Submits what `record` encodes, after which `readback`, if any, is mapped.
    pub fn submit(
        &self,
        readback: Option<&wgpu::Buffer>,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Result<Ticket> {
        let outcome = Arc::new(OnceLock::new());
        let signal = Arc::clone(&outcome);
        let index = self.checked("a submission", 0, || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            record(&mut encoder);
            let commands = encoder.finish();
            let index = self.queue.submit([commands]);
            match readback {
                Some(buffer) => buffer.map_async(wgpu::MapMode::Read, .., move |mapped| {
                    signal.get_or_init(|| mapped);
                }),
                None => self.queue.on_submitted_work_done(move || {
                    signal.get_or_init(|| Ok(()));
                }),
            }
            index
        })?;
        if index.is_none() {
            return Err(self.explain("a submission was refused"));
        }
        Ok(Ticket { index, outcome })
    }

    pub fn is_finished(&self, ticket: &Ticket) -> bool {
        self.poll(PollType::Poll).is_err() || ticket.outcome.get().is_some()
    }

    pub fn wait(&self, ticket: &Ticket) -> Result<()> {
        let began = Instant::now();
        while began.elapsed() < self.patience && !self.is_finished(ticket) {
            std::hint::spin_loop();
        }
        loop {
            self.poll(PollType::Wait { submission_index: ticket.index.clone(), timeout: None })?;
            match ticket.outcome.get() {
                Some(outcome) => return outcome.clone().map_err(|error| self.explain(error)),
                // Another thread's poll has taken our callback and is about to run it.
                None => std::thread::yield_now(),
            }
        }
    }

    /// Hands the contents of a mapped buffer to `read`, then unmaps it.
    pub fn read_mapped<T>(
        &self,
        buffer: &wgpu::Buffer,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let value = read(&buffer.get_mapped_range(..).map_err(|error| self.explain(error))?);
        self.checked("a download", 0, || buffer.unmap())?;
        Ok(value)
    }

    fn poll(&self, how: PollType) -> Result<()> {
        // wgpu panics when the driver reports a lost device during a wait.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(how)));
        if polled.is_err() {
            self.loss.get_or_init(|| "the driver failed while work was in flight".into());
        }
        self.check_alive()?;
        match polled {
            Ok(Err(error)) => Err(Error::Driver(error.to_string())),
            _ => Ok(()),
        }
    }

    fn check_alive(&self) -> Result<()> {
        self.loss.get().map_or(Ok(()), |reason| Err(Error::DeviceLost(reason.clone())))
    }

    /// The loss of the device if that lies behind `symptom`. wgpu only reveals it on a poll.
    fn explain(&self, symptom: impl ToString) -> Error {
        let drained = self.poll(PollType::wait_indefinitely());
        drained.err().unwrap_or_else(|| Error::Driver(symptom.to_string()))
    }
}

/// The right to wait for one submission.
pub struct Ticket {
    index: Option<wgpu::SubmissionIndex>,
    outcome: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}
