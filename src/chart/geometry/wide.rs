//! Columns of 64-bit values on a GPU. Their limits and bins are exact, and they go to the other
//! kernels as `f32`s from an anchor near the view, so they keep their precision as the host's do.

use bytemuck::{Pod, Zeroable};

use super::GeometryBuilder;
use crate::chart::scale::Map;
use crate::device::gpu::{Kernel, Resource};
use crate::tensor::{Dtype, Tensor};
use crate::{Buffer, Result};

const SIGN: u64 = 1 << 63;
/// The rows of one launch. Every device can bind them.
const WINDOW: usize = 1 << 23;
const ROWS_A_THREAD: usize = 16;

/// `shaders/chart/wide.wgsl` explains each.
#[derive(Clone, Copy)]
enum Phase {
    HighWords,
    LowWords,
    Anchor,
    Rank,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WideParams {
    least_key: [u32; 2],
    greatest_key: [u32; 2],
    origin: [u32; 2],
    first: u32,
    rows: u32,
    is_log: u32,
    unit_exponent: i32,
    log_whole: i32,
    log_rest: f32,
    starts: u32,
    padding: u32,
}

/// The value for which `key` stands in comparisons.
fn value_of_key(dtype: Dtype, key: u64) -> f64 {
    dtype.to_f64(match dtype {
        Dtype::U64 => key,
        Dtype::F64 if key < SIGN => !key,
        _ => key ^ SIGN,
    })
}

/// The keys of the least and the greatest finite value.
fn finite_keys(dtype: Dtype) -> [u64; 2] {
    let greatest = if dtype == Dtype::F64 { f64::MAX.to_bits() | SIGN } else { u64::MAX };
    [!greatest, greatest]
}

/// The least key of a finite value that passes `is_past`, which all greater ones do too.
fn first_key(dtype: Dtype, is_past: impl Fn(f64) -> bool) -> Option<u64> {
    let [mut low, mut high] = finite_keys(dtype);
    while low < high {
        let middle = low.midpoint(high);
        if is_past(value_of_key(dtype, middle)) { high = middle } else { low = middle + 1 }
    }
    is_past(value_of_key(dtype, low)).then_some(low)
}

fn words(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}

impl WideParams {
    fn new(dtype: Dtype, is_log: bool) -> Self {
        let least = first_key(dtype, |value| !is_log || value > 0.0).expect("each type has a 1");
        let (least_key, greatest_key) = (words(least), words(finite_keys(dtype)[1]));
        Self { least_key, greatest_key, is_log: is_log.into(), ..Self::zeroed() }
    }
}

/// Each takes a packed tensor of one axis.
impl GeometryBuilder<'_> {
    /// The least and the greatest value that can be shown. They are in the wrong order if none can.
    pub(super) async fn wide_extent(&mut self, values: &Tensor, is_log: bool) -> Result<[f64; 2]> {
        let (params, totals) =
            (WideParams::new(values.dtype(), is_log), self.zeros::<[u32; 4]>(1)?);
        self.run_wide(Phase::HighWords, values, params, &totals, None)?;
        self.run_wide(Phase::LowWords, values, params, &totals, None)?;
        let totals = self.fetch_last(&totals).await?.map(u64::from);
        let keys @ [least, greatest] =
            [!(totals[0] << 32 | totals[2]), totals[1] << 32 | totals[3]];
        Ok(match least <= greatest {
            true => keys.map(|key| value_of_key(values.dtype(), key)),
            false => [f64::INFINITY, f64::NEG_INFINITY],
        })
    }

    /// What `anchor`, whose span is a power of two and whose length is one, makes of each value.
    pub(super) fn wide_anchored(&mut self, values: &Tensor, anchor: Map) -> Result<Buffer<f32>> {
        let params = WideParams {
            origin: words(anchor.origin.to_bits()),
            unit_exponent: anchor.span.log2().round() as i32,
            log_whole: anchor.origin.floor() as i32,
            log_rest: (anchor.origin - anchor.origin.floor()) as f32,
            ..WideParams::new(values.dtype(), anchor.is_log)
        };
        let anchored = Buffer::uninit(self.device, values.len())?;
        self.run_wide(Phase::Anchor, values, params, &anchored, None).map(|()| anchored)
    }

    /// For each value the number of its bin, counted from one. Others get zero, or the number past
    /// the last.
    pub(super) fn wide_ranks(&mut self, values: &Tensor, edges: &[f64]) -> Result<Buffer<u32>> {
        let (dtype, (&last, starts)) =
            (values.dtype(), edges.split_last().expect("there is a bin"));
        let starts = starts.iter().map(|&start| first_key(dtype, |value| value >= start));
        let end = first_key(dtype, |value| value > last);
        let keys: Vec<_> = starts.chain([end]).flatten().map(words).collect();
        let params = WideParams { starts: keys.len() as u32, ..WideParams::new(dtype, false) };
        let (starts, ranks) = (self.upload(&keys)?, Buffer::uninit(self.device, values.len())?);
        self.run_wide(Phase::Rank, values, params, &ranks, Some(starts.whole())).map(|()| ranks)
    }

    fn run_wide<T>(
        &mut self,
        phase: Phase,
        values: &Tensor,
        params: WideParams,
        results: &Buffer<T>,
        starts: Option<Resource<'_>>,
    ) -> Result<()> {
        let (gpu, results) = results.on_gpu().expect("the host reads its own values");
        for first_row in (0..values.len()).step_by(WINDOW) {
            let rows = first_row..values.len().min(first_row + WINDOW);
            let part = values.layout().slice(0, rows.clone());
            let input = values.bind(gpu, &part)?;
            let params =
                WideParams { first: input.index_of(part.first), rows: rows.len() as u32, ..params };
            let results = match phase {
                Phase::HighWords | Phase::LowWords => results.whole(),
                _ => Resource::Memory(results, 4 * rows.start as u64..4 * rows.end as u64),
            };
            let starts = starts.clone().unwrap_or(input.resource.clone());
            let resources = [("input", input.resource), ("starts", starts), ("results", results)];
            self.run(
                kernel(values.dtype(), phase),
                rows.len().div_ceil(ROWS_A_THREAD),
                &resources,
                &params,
            )?;
        }
        Ok(())
    }
}

fn kernel(dtype: Dtype, phase: Phase) -> Kernel {
    Kernel::new("chart/wide").with("INPUT", dtype.code()).with("PHASE", phase as u32)
}

#[test]
#[rustfmt::skip]
fn every_form_is_portable() {
    use crate::device::shader_checks::{assert_all_portable, assert_layout};
    assert_layout!("chart/wide", WideParams {
        least_key, greatest_key, origin, first, rows, is_log, unit_exponent, log_whole, log_rest, starts, padding,
    });
    let phases = [Phase::HighWords, Phase::LowWords, Phase::Anchor, Phase::Rank];
    let forms = itertools::iproduct!([Dtype::U64, Dtype::I64, Dtype::F64], phases);
    assert_all_portable(forms.map(|(dtype, phase)| kernel(dtype, phase)));
}
