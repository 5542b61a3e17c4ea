//! Pinned memory. wgpu maps a buffer in one direction only, so there is one for each.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use wgpu::{BufferUsages, COPY_BUFFER_ALIGNMENT, MapMode};

use super::Wgpu;
use super::context::{Context, Ticket};
use crate::device::seam::Memory;
use crate::device::staging::{Pinned, Transfers};
use crate::{Error, Result};

struct MappedPair {
    context: Arc<Context>,
    outgoing: wgpu::Buffer,
    /// The last upload, after which `outgoing` is mapped again.
    upload: Mapping,
    /// It must be dropped before `incoming` is unmapped.
    received: Option<wgpu::BufferView>,
    incoming: wgpu::Buffer,
    download: Option<Ticket>,
}

/// A request to map a buffer for writing once a submission is done.
struct Mapping {
    after: Ticket,
    outcome: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

impl Mapping {
    fn request(context: &Context, buffer: &wgpu::Buffer, after: Ticket) -> Result<Self> {
        let outcome = Arc::new(OnceLock::new());
        let signal = Arc::clone(&outcome);
        context.checked("staging memory", 0, || {
            buffer.map_async(MapMode::Write, .., move |mapped| {
                signal.get_or_init(|| mapped);
            });
        })?;
        Ok(Self { after, outcome })
    }

    fn wait(&self, context: &Context) -> Result<()> {
        loop {
            context.wait(&self.after)?;
            match self.outcome.get() {
                Some(outcome) => return outcome.clone().map_err(driver_error),
                None => std::thread::yield_now(),
            }
        }
    }
}

impl Transfers for Wgpu {
    fn pin(&self, bytes: u64) -> Result<Box<dyn Pinned>> {
        let context = Arc::clone(&self.context);
        let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
        let outgoing = context.create_buffer("staging memory", bytes, usage)?;
        let incoming = context.create_readback(bytes)?;
        let upload = Mapping::request(&context, &outgoing, context.submit(None, |_| {})?)?;
        let (received, download) = (None, None);
        Ok(Box::new(MappedPair { context, outgoing, upload, received, incoming, download }))
    }
}

impl Pinned for MappedPair {
    fn upload(&mut self, bytes: &[u8], to: &Memory, offset: u64) -> Result<()> {
        let Self { context, outgoing, .. } = self;
        self.upload.wait(context)?;
        context.meter.count_upload(bytes.len());
        let mut view = outgoing.get_mapped_range_mut(..).map_err(driver_error)?;
        view.slice(..bytes.len()).copy_from_slice(bytes);
        drop(view);
        let size = (bytes.len() as u64).next_multiple_of(COPY_BUFFER_ALIGNMENT);
        let copied = context.submit(None, |encoder| {
            outgoing.unmap();
            encoder.copy_buffer_to_buffer(outgoing, 0, to.handle.own(), offset, size);
        })?;
        self.upload = Mapping::request(context, outgoing, copied)?;
        Ok(())
    }

    fn download(&mut self, from: &Memory, bytes: Range<u64>) -> Result<()> {
        let Self { context, incoming, .. } = self;
        self.received = None;
        if let Some(previous) = self.download.take() {
            context.wait(&previous)?;
            context.checked("a download", 0, || incoming.unmap())?;
        }
        self.download = Some(context.submit(Some(incoming), |encoder| {
            let size = bytes.end - bytes.start;
            context.meter.count_download(size as usize);
            encoder.copy_buffer_to_buffer(from.handle.own(), bytes.start, incoming, 0, size);
        })?);
        Ok(())
    }

    fn downloaded(&mut self) -> Result<&[u8]> {
        if let (Some(download), None) = (&self.download, &self.received) {
            self.context.wait(download)?;
            self.received = Some(self.incoming.get_mapped_range(..).map_err(driver_error)?);
        }
        Ok(self.received.as_deref().unwrap_or_default())
    }
}

fn driver_error(error: impl ToString) -> Error {
    Error::Driver(error.to_string())
}
