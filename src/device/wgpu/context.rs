//! A wgpu device whose failures come back as errors instead of panics.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker};

use parking_lot::Mutex;
use wgpu::{BufferUsages, ErrorFilter, PollType};

use crate::device::gpu::CAN_BLOCK;
use crate::{Error, Result};

/// The result of error scopes. Native wgpu has it at once, and a browser some time later.
pub type ScopeResult = Pin<Box<dyn Future<Output = Option<Error>> + Send>>;

pub struct Context {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub device_type: wgpu::DeviceType,
    /// Render pipelines by their format and whether they blend.
    pub presenters: Mutex<HashMap<(wgpu::TextureFormat, bool), wgpu::RenderPipeline>>,
    /// Those that were not known at once. The next submission that is awaited reports them.
    pub pending_scopes: Mutex<Vec<ScopeResult>>,
    loss: Arc<OnceLock<String>>,
}

impl Context {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self {
            limits: device.limits(),
            device_type: device.adapter_info().device_type,
            device,
            queue,
            presenters: Mutex::default(),
            pending_scopes: Mutex::default(),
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
        let scopes = self.push_scopes();
        let value = calls();
        self.pop_scopes(scopes, what, bytes).map(|()| value)
    }

    fn push_scopes(&self) -> [wgpu::ErrorScopeGuard; 3] {
        [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter))
    }

    fn pop_scopes(
        &self,
        [validation, internal, memory]: [wgpu::ErrorScopeGuard; 3],
        what: &'static str,
        bytes: u64,
    ) -> Result<()> {
        let (memory, internal, validation) = (memory.pop(), internal.pop(), validation.pop());
        let mut result: ScopeResult = Box::pin(async move {
            // Running out of memory explains the errors that follow it.
            if memory.await.is_some() {
                return Some(Error::OutOfMemory { what, bytes });
            }
            let describe = |error: wgpu::Error| Error::Driver(format!("{what}: {error}"));
            let internal = internal.await.map(describe);
            internal.or(validation.await.map(describe))
        });
        self.check_alive()?;
        match result.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop())) {
            Poll::Ready(None) => {}
            Poll::Ready(Some(error)) => return Err(self.explain(error)),
            Poll::Pending => self.pending_scopes.lock().push(result),
        }
        Ok(())
    }

    /// A buffer with the usage `MAP_WRITE` starts out mapped.
    pub fn create_buffer(
        &self,
        what: &'static str,
        size: u64,
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer> {
        Error::check_limit("bytes in one allocation", size, self.limits.max_buffer_size)?;
        let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
        let descriptor =
            wgpu::BufferDescriptor { label: Some(what), size, usage, mapped_at_creation };
        self.checked(what, size, || self.device.create_buffer(&descriptor))
    }

    pub fn poll(&self, how: PollType) -> Result<()> {
        // wgpu panics when the driver reports a lost device during a wait.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(how)));
        match polled {
            Ok(Ok(_)) => self.check_alive(),
            Ok(Err(error)) => self.check_alive().and(Err(Error::Driver(error.to_string()))),
            Err(_) => Err(self.lose("the driver failed while work was in flight")),
        }
    }

    /// Fails all further work.
    pub fn lose(&self, reason: &str) -> Error {
        Error::DeviceLost(self.loss.get_or_init(|| reason.into()).clone())
    }

    pub fn check_alive(&self) -> Result<()> {
        self.loss.get().map_or(Ok(()), |reason| Err(Error::DeviceLost(reason.clone())))
    }

    /// The loss of the device if that lies behind `symptom`. wgpu only reveals it on a poll that
    /// finds the queue empty. A browser cannot wait for that.
    pub fn explain(&self, symptom: Error) -> Error {
        let how = if CAN_BLOCK { PollType::wait_indefinitely() } else { PollType::Poll };
        self.poll(how).err().unwrap_or(symptom)
    }
}
