//! Estimating whether a job repays opening a GPU.
//!
//! The constants are fitted to `scripts/time-commands` on a server with a discrete GPU. Near the
//! point where the choice changes both take about as long, so they need only be roughly right.

use std::iter::Sum;
use std::ops::Add;

use crate::bitmap::{Depth, Format, Op, ResizeOptions};

/// Loading the driver, opening and closing a device, and making pipelines from a warm cache.
const OPEN_GPU_NS: f64 = 280e6;
/// Allocating on the device and copying to or from it, beyond what the CPU back end pays.
const TRANSFER_BYTE_NS: f64 = 0.4;

/// What a job costs on the CPU, and what running it on a GPU would add.
///
/// Opening a GPU takes a few tenths of a second, in which the CPU finishes most jobs. A program that
/// runs one job and ends can add up the job's steps and ask whether it
/// [repays a GPU](Self::repays_gpu). Drawings and figures have a `workload` method.
///
/// ```
/// use windrule::{Device, Workload};
///
/// let workload = Workload::mesh_transfer(12_000) + Workload::catmull_clark(12_000, 2);
/// let device = if workload.repays_gpu() { Device::auto()? } else { Device::cpu() };
/// assert!(!device.info().is_hardware_gpu);
/// # Ok::<(), windrule::Error>(())
/// ```
///
/// It follows from sizes alone, never from a clock, so one machine always makes the same choice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Workload {
    /// The time on one core. A GPU's own is a few hundredths of it, and is left out.
    core_ns: f64,
    transfer_bytes: f64,
}

impl Workload {
    pub(crate) fn compute(core_ns: f64) -> Self {
        Self { core_ns, transfer_bytes: 0.0 }
    }

    /// Uploading or reading back this many bytes.
    pub fn transfer(bytes: u64) -> Self {
        Self { core_ns: 0.0, transfer_bytes: bytes as f64 }
    }

    /// Resizing a bitmap of `from` pixels to one of `to`.
    pub fn resize(from: u64, to: u64, format: Format, options: &ResizeOptions) -> Self {
        let (is_float, options) = (format.depth().is_float(), *options);
        let is_weighted =
            format.channels().has_alpha() && options == options.with_alpha_weighting(true);
        // For each sample that is read, and each that is written.
        let (read_ns, write_ns) = match (options == options.with_linear_light(true), is_float) {
            (true, true) => (20.0, 25.0),
            (true, false) => (3.0, 20.0),
            _ if format.depth() == Depth::U8 => (if is_weighted { 0.2 } else { 0.1 }, 2.5),
            _ if is_weighted => (2.0, 9.0),
            _ => (0.3, 7.0),
        };
        let samples = format.channels().count() as f64;
        Self::compute(samples * (from as f64 * read_ns + to as f64 * write_ns))
    }

    /// Applying a chain of operations to this many pixels.
    pub fn pixel_ops(pixels: u64, ops: &[Op]) -> Self {
        const LOAD_AND_STORE_NS: f64 = 2.0;
        let op_ns = |op: &Op| match op {
            Op::Gamma(_) => 30.0,
            Op::ToLinear | Op::ToSrgb => 60.0,
            Op::Add(_) | Op::Subtract(_) | Op::Multiply(_) | Op::Invert => 0.3,
            _ => 3.0,
        };
        Self::compute(pixels as f64 * (LOAD_AND_STORE_NS + ops.iter().map(op_ns).sum::<f64>()))
    }

    /// Uploading or reading back a mesh of this many half-edges.
    pub fn mesh_transfer(half_edges: u64) -> Self {
        Self::transfer(20).times(half_edges)
    }

    /// Finding the adjacency, or counting the edges, of a mesh of this many half-edges.
    pub fn adjacency(half_edges: u64) -> Self {
        Self::compute(90.0).times(half_edges)
    }

    /// Inserting `inserts` points into every edge of a mesh of this many half-edges.
    pub fn subdivide_edges(half_edges: u64, inserts: u32) -> Self {
        Self::compute(190.0 + 100.0 * f64::from(inserts)).times(half_edges)
    }

    /// So many steps of Catmull-Clark subdivision, from a mesh of this many half-edges.
    pub fn catmull_clark(half_edges: u64, levels: u32) -> Self {
        // Each step has four times the half-edges of the last.
        let in_all_steps = (4_f64.powf(levels.min(32).into()) - 1.0) / 3.0;
        Self::compute(375.0 * in_all_steps).times(half_edges)
    }

    /// The same work, `count` times over.
    #[must_use]
    pub fn times(self, count: u64) -> Self {
        let count = count as f64;
        Self { core_ns: self.core_ns * count, transfer_bytes: self.transfer_bytes * count }
    }

    /// Whether a GPU that is yet to be opened would be done before rayon's current threads are.
    pub fn repays_gpu(self) -> bool {
        self.repays_gpu_beside(rayon::current_num_threads())
    }

    /// The same for a CPU with this many cores.
    pub fn repays_gpu_beside(self, cores: usize) -> bool {
        self.core_ns / cores as f64 > OPEN_GPU_NS + self.transfer_bytes * TRANSFER_BYTE_NS
    }
}

impl Add for Workload {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            core_ns: self.core_ns + other.core_ns,
            transfer_bytes: self.transfer_bytes + other.transfer_bytes,
        }
    }
}

impl Sum for Workload {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
