//! Device-wide prefix sums and totals of `u32`, `i32` and `f32`.
//!
//! ```
//! use windrule::{Buffer, Device, scan};
//!
//! let counts = Buffer::from_slice(&Device::auto()?, &[3_u32, 1, 4])?;
//! assert_eq!(scan::inclusive(&counts)?.read()?, [3, 4, 8]);
//! assert_eq!(scan::exclusive(&counts)?.read()?, [0, 3, 4]);
//! assert_eq!(scan::reduce(&counts)?, 8);
//! # Ok::<(), windrule::Error>(())
//! ```
//!
//! A buffer may have any length. Integers wrap, and are the same on every back end. Floats are
//! added in a fixed tree, so one device gives the same bits on every run.

mod cpu;
mod element;
pub(crate) mod gpu;

use std::fmt;
use std::time::Duration;

use self::gpu::{Sum, TileStatus};
use crate::device::Stopwatch;
use crate::device::gpu::{Recorder, block_on};
use crate::{Buffer, Device, Error, Result};

pub use element::Element;

/// Whether a prefix sum counts the element at its own place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Inclusive,
    Exclusive,
}

/// A new buffer in which each element is the sum of `input` up to and including its place.
pub fn inclusive<T: Element>(input: &Buffer<T>) -> Result<Buffer<T>> {
    let output = Buffer::uninit(input.device(), input.len())?;
    Scanner::new(input.device()).inclusive(input, &output)?;
    Ok(output)
}

/// A new buffer in which each element is the sum of `input` before its place.
pub fn exclusive<T: Element>(input: &Buffer<T>) -> Result<Buffer<T>> {
    let output = Buffer::uninit(input.device(), input.len())?;
    Scanner::new(input.device()).exclusive(input, &output)?;
    Ok(output)
}

/// The sum of `input`, brought to the host. It is zero for an empty buffer.
pub fn reduce<T: Element>(input: &Buffer<T>) -> Result<T> {
    block_on(reduce_async(input))
}

/// The awaited form of [`reduce`].
pub async fn reduce_async<T: Element>(input: &Buffer<T>) -> Result<T> {
    let output = Buffer::uninit(input.device(), 1)?;
    Scanner::new(input.device()).reduce(input, &output)?;
    Ok(output.read_async().await?[0])
}

/// Sums into buffers that you own, and times its work on request.
///
/// On a GPU a call returns once the work is queued. Later work on the device sees the result.
pub struct Scanner {
    device: Device,
    status: TileStatus,
    stopwatch: Stopwatch,
}

impl Scanner {
    /// A scanner for buffers on `device`.
    pub fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            status: TileStatus::default(),
            stopwatch: Stopwatch::default(),
        }
    }

    /// Whether each call waits for its work and sets [`elapsed`](Self::elapsed).
    #[must_use]
    pub fn with_timing(mut self, timing: bool) -> Self {
        self.stopwatch.is_on = timing;
        self
    }

    /// How long the last call's work took: by timestamps around all of its launches on a GPU, by
    /// the clock on the CPU back end. `None` without timing, or on a GPU that has no timestamps.
    pub fn elapsed(&self) -> Option<Duration> {
        self.stopwatch.elapsed
    }

    /// Sets each element of `output` to the sum of `input` up to and including its place.
    ///
    /// The buffers must be equally long. They may be the same one, at the price of a copy.
    pub fn inclusive<T: Element>(&mut self, input: &Buffer<T>, output: &Buffer<T>) -> Result<()> {
        self.scan(input, output, Kind::Inclusive)
    }

    /// Sets each element of `output` to the sum of `input` before its place.
    ///
    /// The buffers must be equally long. They may be the same one, at the price of a copy.
    pub fn exclusive<T: Element>(&mut self, input: &Buffer<T>, output: &Buffer<T>) -> Result<()> {
        self.scan(input, output, Kind::Exclusive)
    }

    /// Sets the one element of `output` to the sum of `input`.
    pub fn reduce<T: Element>(&mut self, input: &Buffer<T>, output: &Buffer<T>) -> Result<()> {
        self.prepare(input, output, 1)?;
        if input.is_empty() {
            return output.write(0, &[T::zeroed()]);
        }
        if self.device.gpu().is_none() {
            let total = self.stopwatch.run_on_host(|| cpu::reduce(&input.on_host().read()));
            return output.write(0, &[total]);
        }
        self.launch(input, output, |recorder, _, sum| sum.reduce(recorder, T::IS_FLOAT))
    }

    fn scan<T: Element>(
        &mut self,
        input: &Buffer<T>,
        output: &Buffer<T>,
        kind: Kind,
    ) -> Result<()> {
        self.prepare(input, output, input.len())?;
        if input.is_empty() {
            return Ok(());
        }
        if self.device.gpu().is_none() {
            let (from, to) = (input.on_host(), output.on_host());
            // Waiting for one lock while holding the other could deadlock, so copy if either is taken.
            self.stopwatch.run_on_host(|| match from.try_read().zip(to.try_write()) {
                Some((from, mut to)) => cpu::scan(&from, &mut to, kind),
                None => {
                    let copy = from.read().clone();
                    cpu::scan(&copy, &mut to.write(), kind);
                }
            });
            return Ok(());
        }
        self.launch(input, output, |recorder, status, sum| match T::IS_FLOAT {
            true => sum.scan_floats(recorder, kind),
            false => sum.scan_integers(recorder, status, kind),
        })
    }

    fn prepare<T>(&mut self, input: &Buffer<T>, output: &Buffer<T>, expected: usize) -> Result<()> {
        self.stopwatch.elapsed = None;
        self.device.check_owns("input", input.device())?;
        self.device.check_owns("output", output.device())?;
        if output.len() != expected {
            return Err(Error::LengthMismatch {
                what: "the output",
                expected,
                found: output.len(),
            });
        }
        Ok(())
    }

    fn launch<T>(
        &mut self,
        input: &Buffer<T>,
        output: &Buffer<T>,
        record: impl FnOnce(&mut Recorder<'_>, &mut TileStatus, Sum<'_>) -> Result<()>,
    ) -> Result<()> {
        let ((gpu, from), (_, to)) =
            input.on_gpu().zip(output.on_gpu()).expect("both are on a GPU");
        let (mut recorder, mut from) = (gpu.record(), from.clone());
        if from == *to {
            from = gpu.allocate_uninit("a copy", to.bytes)?;
            recorder.copy(to, &from);
        }
        let mut status = std::mem::take(&mut self.status);
        record(
            &mut recorder,
            &mut status,
            Sum { input: &from, output: to, len: input.len() as u64 },
        )?;
        self.stopwatch.submit(recorder)?;
        self.status = status;
        Ok(())
    }
}

impl fmt::Debug for Scanner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scanner(on {})", self.device.info().backend)
    }
}
