//! The launches of a resize.
//!
//! One pass does most jobs. A window too large for a workgroup is cut into parts, whose sums go
//! to scratch memory, and a further pass adds those up as if they were pixels.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::axis::{Axis, Span};
use super::{Job, light};
use crate::device::gpu::{Gpu, Kernel, MAX_GROUPS, Memory, Recorder, Resource};
use crate::{Error, Result};

const THREADS: u32 = 256;
/// The longest side of a window in one pass.
const MAX_TAPS: u32 = 64;
/// Up to here a thread adds up a whole window faster than a workgroup shares the work.
const MAX_DIRECT_TAPS: u32 = 5;
/// The same for a window of one row. Wider ones would gain too, but take seconds to compile.
const MAX_DIRECT_ROW_TAPS: u32 = 16;
/// Wider spans are taken from a scan along the row. At 10 taps that takes twice as long.
const MAX_UNSCANNED_TAPS: u32 = 16;
const MAX_ROW_BATCH: u32 = 16;
const DIRECT_ROWS_PER_GROUP: u32 = 8;
/// Bindings begin at a multiple of this many cells, and so of 256 bytes.
const BINDING_CELLS: u32 = 256;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Params {
    full_weight: [u32; 2],
    source_width: u32,
    target_width: u32,
    first_row: u32,
    end_row: u32,
    source_start: u32,
    target_start: u32,
    columns_per_group: u32,
    groups_per_row: u32,
    total_weight: u32,
    total_weight_reciprocal: f32,
}

/// Rows of pixels, or of sums.
#[derive(Clone)]
struct Grid {
    memory: Memory,
    width: u32,
    cell_bytes: u64,
    holds_sums: bool,
}

impl Grid {
    /// The first cell of a binding that covers `rows`, and the binding.
    fn bind(&self, rows: Range<u32>) -> (u32, Resource<'_>) {
        let start = rows.start * self.width / BINDING_CELLS * BINDING_CELLS;
        let end = u64::from(rows.end * self.width) * self.cell_bytes;
        (
            start,
            Resource::Memory(
                &self.memory,
                u64::from(start) * self.cell_bytes..end.next_multiple_of(8),
            ),
        )
    }

    /// How many rows one binding can cover. It is an error if that is under `needed`.
    fn bindable_rows(&self, gpu: &Gpu, needed: u64) -> Result<u32> {
        let room = gpu.limits().binding_bytes.min(1 << 31)
            - u64::from(BINDING_CELLS) * self.cell_bytes
            - 8;
        let row_bytes = u64::from(self.width) * self.cell_bytes;
        Error::check_limit("bytes in one row of a resize", row_bytes, room / needed)?;
        Ok((room / row_bytes) as u32)
    }
}

/// How wide the integers of `shaders/bitmap/resize/wide.wgsl` are. Floats have none.
struct Digits {
    count: u32,
    bits: u32,
}

impl Digits {
    fn new(job: Job, axes: &[Axis; 2]) -> Self {
        if job.from.format.depth.is_float() {
            return Self { count: 0, bits: 0 };
        }
        let [across, down] = axes.each_ref().map(|axis| u128::from(axis.total_weight));
        // A digit times one axis's weights, or times alpha or another digit, must fit in a word.
        let bits = (31 - across.max(down).next_power_of_two().ilog2()).min(15);
        let top = (1 << (8 * job.from.format.depth.bytes())) - 1;
        let color = if job.in_linear_light { 1 << light::BITS } else { top };
        let largest = match (job.weighs_by_alpha, job.in_linear_light) {
            // Rounding compares twice the sum with a product that may be one level more.
            (true, _) => 2 * (color + 1) * top,
            (false, _) => color,
        };
        let needed = (largest * across * down).ilog2() + 1;
        let count = 1 + needed.saturating_sub(32).div_ceil(bits);
        assert!(
            count <= 5,
            "the limits on a bitmap's size keep sums within what the shader spells out"
        );
        Self { count, bits }
    }
}

struct Passes<'a, 'g> {
    recorder: &'a mut Recorder<'g>,
    job: Job,
    digits: Digits,
    total_weight: u32,
}

pub fn record(
    recorder: &mut Recorder<'_>,
    job: Job,
    source: &Memory,
    target: &Memory,
) -> Result<()> {
    let gpu = recorder.gpu();
    let cell_bytes = job.from.format.pixel_bytes() as u64;
    let pixels = |memory: &Memory, width| Grid {
        memory: memory.clone(),
        width,
        cell_bytes,
        holds_sums: false,
    };
    let (mut source, target) = (pixels(source, job.from.width), pixels(target, job.to.width));
    let mut axes = job.axes();
    let (digits, total_weight) =
        (Digits::new(job, &axes), axes[0].total_weight * axes[1].total_weight);
    let mut passes = Passes { recorder, job, digits, total_weight };
    loop {
        let most_rows = MAX_TAPS.min(source.bindable_rows(gpu, 2)?);
        if axes[0].taps() <= MAX_TAPS && axes[1].taps() <= most_rows {
            return passes.record(&source, &target, axes);
        }
        let [across, rest_across] = axes[0].split(MAX_TAPS);
        let [down, rest_down] = axes[1].split(most_rows);
        let sums = passes.sums(across.spans.len(), down.spans.len())?;
        passes.record(&source, &sums, [across, down])?;
        (source, axes) = (sums, [rest_across, rest_down]);
    }
}

impl Passes<'_, '_> {
    fn is_float(&self) -> bool {
        self.job.from.format.depth.is_float()
    }

    fn sums(&self, width: usize, height: usize) -> Result<Grid> {
        let weighted = u32::from(self.job.weighs_by_alpha);
        let quads = if self.is_float() { 3 + weighted } else { self.digits.count * (1 + weighted) };
        let (cells, cell_bytes) = (width as u64 * height as u64, 16 * u64::from(quads));
        Error::check_limit("partial sums in a resize", cells, u32::MAX.into())?;
        let sums =
            self.recorder.gpu().array::<u8>("a resize's partial sums", cells * cell_bytes)?;
        Ok(Grid { memory: Memory::clone(&sums), width: width as u32, cell_bytes, holds_sums: true })
    }

    fn record(&mut self, source: &Grid, target: &Grid, mut axes: [Axis; 2]) -> Result<()> {
        let gpu = self.recorder.gpu();
        let taps = axes.each_ref().map(Axis::taps);
        let (columns_per_group, rows_per_group) = if is_direct(taps) {
            (THREADS, DIRECT_ROWS_PER_GROUP)
        } else {
            (spans_per_line(&axes[0].spans), 1)
        };
        let sums = [source.holds_sums, target.holds_sums];
        let kernel = kernel(self.job, &self.digits, taps, sums, gpu.has_exact_halves());
        if self.is_float() {
            use_float_weights(&mut axes, source.holds_sums);
        }
        let [across, down] = &axes;
        let columns = self.recorder.array_of("a resize's columns", &across.spans)?;
        let rows = self.recorder.array_of("a resize's rows", &down.spans)?;
        let needs_light = self.job.in_linear_light && !self.is_float();
        let table = if needs_light { &light::TABLE[..] } else { &[0] };
        let light = self.recorder.array_of("the sRGB table", table)?;

        let groups_per_row = target.width.div_ceil(columns_per_group);
        let source_rows = source.bindable_rows(gpu, 1)?;
        let target_rows =
            target.bindable_rows(gpu, 1)?.min(MAX_GROUPS / groups_per_row * rows_per_group);
        let mut first_row = 0;
        while let Some(top) = down.spans.get(first_row as usize) {
            let rest = &down.spans[first_row as usize..];
            let count = target_rows
                .min(rest.partition_point(|span| span.end() - top.first <= source_rows) as u32);
            let (source_start, source_band) =
                source.bind(top.first..rest[count as usize - 1].end());
            let (target_start, target_band) = target.bind(first_row..first_row + count);
            let resources = [
                ("source", source_band.clone()),
                ("source_pairs", source_band),
                ("destination", target_band),
                ("columns", columns.whole()),
                ("rows", rows.whole()),
                ("light", light.whole()),
            ];
            let params = Params {
                full_weight: [across.full_weight, down.full_weight],
                source_width: source.width,
                target_width: target.width,
                first_row,
                end_row: first_row + count,
                source_start,
                target_start,
                columns_per_group,
                groups_per_row,
                total_weight: self.total_weight,
                total_weight_reciprocal: (self.total_weight as f32).recip(),
            };
            let groups = groups_per_row * count.div_ceil(rows_per_group);
            self.recorder.run(&kernel, &resources, &params, groups)?;
            first_row += count;
        }
        Ok(())
    }
}

fn is_direct([columns, rows]: [u32; 2]) -> bool {
    columns.max(rows) <= MAX_DIRECT_TAPS || rows == 1 && columns <= MAX_DIRECT_ROW_TAPS
}

/// The kernel for a pass whose windows have at most `taps` columns and rows.
fn kernel(
    job: Job,
    digits: &Digits,
    taps @ [columns, rows]: [u32; 2],
    [reads_sums, writes_sums]: [bool; 2],
    has_exact_halves: bool,
) -> Kernel {
    let (format, is_direct) = (job.from.format, is_direct(taps));
    let is_float = format.depth.is_float();
    let kernel = Kernel::new(match (is_direct, is_float) {
        (true, false) => "bitmap/resize/direct_integer",
        (true, true) => "bitmap/resize/direct_float",
        (false, false) => "bitmap/resize/separable_integer",
        (false, true) => "bitmap/resize/separable_float",
    });
    let scans = !is_direct && columns > MAX_UNSCANNED_TAPS;
    // Coarse constants let jobs of similar sizes share a compiled kernel.
    let columns = match (is_direct, is_float) {
        (true, _) => columns,
        (false, true) if scans => columns.next_power_of_two(),
        (false, _) => MAX_TAPS,
    };
    let batch = rows.min(MAX_ROW_BATCH);
    let kernel = format
        .specialise(kernel, has_exact_halves)
        .with("READS_SUMS", reads_sums.into())
        .with("WRITES_SUMS", writes_sums.into())
        .with("WEIGHS_BY_ALPHA", job.weighs_by_alpha.into())
        .with("IN_LINEAR_LIGHT", job.in_linear_light.into())
        .with("IS_PREMULTIPLIED", job.is_premultiplied.into())
        .with("COLUMN_TAPS", columns)
        .with("SCANS", scans.into())
        .with("ROW_BATCH", batch)
        .with("HAS_MORE_ROWS", (rows > batch).into());
    match is_float {
        true => kernel,
        false => kernel.with("DIGITS", digits.count).with("DIGIT_BITS", digits.bits),
    }
}

/// How many consecutive spans always have a thread for each, and for each of their cells.
fn spans_per_line(spans: &[Span]) -> u32 {
    let fits = |count: &u32| {
        let mut lines = spans.chunks(*count as usize);
        lines.all(|line| line[line.len() - 1].end() - line[0].first <= THREADS)
    };
    (1..=THREADS).rev().find(fits).expect("one span is narrower than a workgroup")
}

/// Replaces the weights by the bits of floats. Those of the rows carry the whole scale, so that a
/// span's inner columns weigh exactly one and no sum overflows. Partial sums have been scaled already.
fn use_float_weights(axes: &mut [Axis; 2], is_scaled: bool) {
    let [across, down] = &*axes;
    let full = f64::from(across.full_weight);
    let total = if is_scaled { 1.0 } else { f64::from(across.total_weight * down.total_weight) };
    for (axis, scale) in axes.iter_mut().zip([1.0 / full, full / total]) {
        let ends =
            axis.spans.iter_mut().flat_map(|span| [&mut span.first_weight, &mut span.last_weight]);
        for weight in ends.chain([&mut axis.full_weight]) {
            *weight = ((f64::from(*weight) * scale) as f32).to_bits();
        }
    }
}

#[test]
fn host_and_shaders_agree() {
    use crate::device::shader_checks::{assert_layout, constants};

    let path = "bitmap/resize/direct_integer";
    assert_layout!(path, Span { first, count, first_weight, last_weight });
    assert_layout!(
        path,
        Params {
            full_weight,
            source_width,
            target_width,
            first_row,
            end_row,
            source_start,
            target_start,
            columns_per_group,
            groups_per_row,
            total_weight,
            total_weight_reciprocal,
        }
    );
    let constants = constants(path);
    assert_eq!(constants["THREADS"], f64::from(THREADS));
    assert_eq!(constants["ROWS_PER_GROUP"], f64::from(DIRECT_ROWS_PER_GROUP));
    assert_eq!(constants["LIGHT_ONE"], f64::from(1 << light::BITS));
}

/// Sizes give too many forms to list. These reach both ends of each constant's range.
#[test]
fn every_form_is_portable() {
    use itertools::iproduct;

    use crate::bitmap::format::Layout;
    use crate::bitmap::{Format, ResizeOptions};

    let sides = [(1, 2), (2, 1), (5, 1), (16, 1), (20, 1), (64, 1), (65, 1), ((1 << 20) - 1, 2)];
    let mut forms = Vec::new();
    for (across, down) in iproduct!(sides, sides).filter(|(x, y)| x.0.min(y.0) < 1 << 10) {
        let axes = [across, down].map(|(from, to)| Axis::new(from, to));
        let split = |axes: &[Axis; 2]| axes.each_ref().map(|axis| axis.split(MAX_TAPS));
        let passes: Vec<_> = std::iter::successors(Some(split(&axes)), |[[_, x], [_, y]]| {
            (x.taps() * y.taps() > 1).then(|| [x, y].map(|axis| axis.split(MAX_TAPS)))
        })
        .map(|[[x, _], [y, _]]| [x.taps(), y.taps()])
        .collect();
        for (format, bits) in iproduct!(Format::all(), 0..8) {
            let [weighs, is_linear, is_exact] = [1, 2, 4].map(|bit| bits & bit != 0);
            let options =
                ResizeOptions::new().with_alpha_weighting(weighs).with_linear_light(is_linear);
            let layout = |width, height| Layout::new(width, height, format).unwrap();
            let job = Job::new(layout(across.0, down.0), layout(across.1, down.1), &options);
            forms.extend(passes.iter().enumerate().map(|(level, &taps)| {
                let sums = [level > 0, level + 1 < passes.len()];
                kernel(job, &Digits::new(job, &axes), taps, sums, is_exact)
            }));
        }
    }
    crate::device::shader_checks::assert_all_portable(forms);
}
