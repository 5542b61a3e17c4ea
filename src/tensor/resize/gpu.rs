//! The launches of a resize. A batch that fits in a binding usually takes one.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Job;
use crate::device::gpu::{Gpu, Kernel, MAX_GROUPS, Recorder};
use crate::tensor::{Dtype, Layout};
use crate::{Backend, Error, Result};

const THREADS: usize = 256;
/// A workgroup takes about this many source samples of a row, or else one window.
const RUN_SAMPLES: usize = 2048;
/// It takes more output rows while it reads fewer bytes than this, which repays its setup. With
/// more, the source rows that two output rows share have left the cache between their loads.
const GROUP_BYTES: usize = 48 << 10;
const MAX_BAND_ROWS: usize = 8;
/// Enough workgroups to fill the largest GPU.
const MIN_GROUPS: usize = 2048;
/// lavapipe ends a thread's loops after 65,535 turns.
const MAX_WGPU_STEPS: u64 = 60_000;

/// `shaders/tensor/resize.wgsl` explains the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ResizeParams {
    strides: [u32; 4],
    cell: [u32; 2],
    window: [u32; 2],
    unit: [f32; 2],
    input_first: u32,
    output_first: u32,
    lane_stride: u32,
    lanes: u32,
    inner_planes: u32,
    width: u32,
    first_row: u32,
    rows: u32,
    run_pixels: u32,
    runs: u32,
    band_rows: u32,
    bands: u32,
    first_group: u32,
    padding: u32,
}

impl Job {
    pub fn run_on(&self, gpu: &Gpu) -> Result<()> {
        let (input, output) = (&self.input.layout, &self.output.layout);
        let y = input.rank() - 3;
        for (axis, len) in [(self.down, output.shape[y]), (self.across, output.shape[y + 1])] {
            let what = "the least common multiple of a side and its new length, on a GPU";
            Error::check_limit(what, axis.window as u64 * len as u64, 1 << 31)?;
        }
        let mut planes = Layout {
            first: input.first,
            shape: input.shape[..y].into(),
            strides: input.strides[..y].into(),
        }
        .collapsed();
        if planes.rank() == 1 {
            planes = planes.with_axis(0);
        }
        planes.shape.extend_from_slice(&input.shape[y..]);
        planes.strides.extend_from_slice(&input.strides[y..]);
        let mut recorder = gpu.record();
        self.record(&mut recorder, &planes, 0, 0..output.shape[y])?;
        recorder.flush()
    }

    /// Makes `rows` of each plane in `input`, the first of which begins at `output_first`.
    /// The kernel knows two axes of planes, and what a launch cannot take is halved.
    fn record(
        &self,
        recorder: &mut Recorder<'_>,
        input: &Layout,
        output_first: usize,
        rows: Range<usize>,
    ) -> Result<()> {
        let (gpu, y) = (recorder.gpu(), input.rank() - 3);
        if y > 2 && input.shape[0] == 1 {
            return self.record(recorder, &input.select(0, 0), output_first, rows);
        }
        let image = &self.output.shape()[self.output.layout.rank() - 3..];
        let output =
            Layout { first: output_first, ..Layout::packed(&[&input.shape[..y], image].concat()) };
        let written = output.slice(y, rows.clone());
        let bindings = (self.input.bind(gpu, &input.slice(y, self.down.span(rows.clone()))))
            .and_then(|from| Ok((from, self.output.bind(gpu, &written)?)));
        let (from, to) = match (bindings, (0..y).find(|&axis| input.shape[axis] > 1)) {
            (Ok(bindings), _) if y == 2 => bindings,
            (_, Some(axis)) => {
                let len = input.shape[axis];
                return [0..len / 2, len / 2..len].into_iter().try_for_each(|half| {
                    let first = output.slice(axis, half.clone()).first;
                    self.record(recorder, &input.slice(axis, half), first, rows.clone())
                });
            }
            _ if rows.len() > 1 => {
                let middle = rows.start.midpoint(rows.end);
                self.record(recorder, input, output_first, rows.start..middle)?;
                return self.record(recorder, input, output_first, middle..rows.end);
            }
            (bindings, None) => bindings?,
        };

        let (planes, width, lanes) = (input.shape[0] * input.shape[1], image[1], image[2]);
        let taps = [self.across, self.down].map(|axis| axis.window.div_ceil(axis.cell));
        let run_pixels = (RUN_SAMPLES * self.across.cell / (self.across.window * lanes))
            .clamp(1, THREADS / lanes);
        let runs = width.div_ceil(run_pixels);
        let run_pixels = width.div_ceil(runs);
        let run_samples = (self.across.span(0..run_pixels).len() * lanes).max(THREADS);
        let band_rows = (GROUP_BYTES / (run_samples * self.input.dtype.bytes()) / taps[1])
            .min(planes * rows.len() * runs / MIN_GROUPS)
            .clamp(1, MAX_BAND_ROWS);
        let bands = rows.len().div_ceil(band_rows);

        let is_wgpu = self.input.device.info().backend == Backend::Wgpu;
        if is_wgpu {
            let steps =
                (run_samples.div_ceil(THREADS) as u64 + 1) * (taps[1] as u64 + 3) + taps[0] as u64;
            Error::check_limit("steps of a thread in a resize on wgpu", steps, MAX_WGPU_STEPS)?;
        }
        let kernel = kernel(self.input.dtype, !is_wgpu && has_aligned_rows(input));

        let axes = [self.across, self.down];
        let mut params = ResizeParams {
            strides: [0, 1, 2, 3].map(|axis| input.strides[axis] as u32),
            cell: axes.map(|axis| axis.cell as u32),
            window: axes.map(|axis| axis.window as u32),
            unit: axes.map(|axis| (axis.window.next_power_of_two() as f32).recip()),
            input_first: from.index_of(input.first),
            output_first: to.index_of(written.first),
            lane_stride: input.strides[4] as u32,
            lanes: lanes as u32,
            inner_planes: input.shape[1] as u32,
            width: width as u32,
            first_row: rows.start as u32,
            rows: rows.len() as u32,
            run_pixels: run_pixels as u32,
            runs: runs as u32,
            band_rows: band_rows as u32,
            bands: bands as u32,
            ..Zeroable::zeroed()
        };
        let kernel = gpu.bind(&kernel, &[("input", from.resource), ("output", to.resource)])?;
        let groups = (planes * bands * runs) as u32;
        for first_group in (0..groups).step_by(MAX_GROUPS as usize) {
            params.first_group = first_group;
            recorder.launch(&kernel, &params, MAX_GROUPS.min(groups - first_group));
            recorder.flush_if_long()?;
        }
        Ok(())
    }
}

/// Whether each row of the two axes of planes is packed, and is whole quads from a quad on.
fn has_aligned_rows(planes: &Layout) -> bool {
    let row = planes.select(2, 0).select(1, 0).select(0, 0);
    let steps_by_quads = |axis: usize| planes.shape[axis] == 1 || planes.strides[axis] % 4 == 0;
    row.is_packed()
        && row.first.is_multiple_of(4)
        && row.len().is_multiple_of(4)
        && (0..3).all(steps_by_quads)
}

fn kernel(dtype: Dtype, has_aligned_rows: bool) -> Kernel {
    let reads_quads = has_aligned_rows && dtype.bytes() <= 4;
    let code = if dtype == Dtype::Bool { Dtype::U8 } else { dtype }.code();
    Kernel::new("tensor/resize")
        .with("INPUT", code)
        .with("OUTPUT", code)
        .with("READS_QUADS", reads_quads.into())
}

#[test]
#[rustfmt::skip]
fn every_form_is_portable() {
    use crate::device::shader_checks::{assert_all_portable, assert_layout};
    assert_layout!("tensor/resize", ResizeParams {
        strides, cell, window, unit, input_first, output_first, lane_stride, lanes, inner_planes, width,
        first_row, rows, run_pixels, runs, band_rows, bands, first_group, padding,
    });
    assert_all_portable(Dtype::ALL.iter().filter(|&&it| it != Dtype::F64).map(|&it| kernel(it, false)));
}
