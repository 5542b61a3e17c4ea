//! Prefix sums and totals along an axis, of any type.
//!
//! The elements are first converted to a type that is added in. One line of 32-bit numbers then
//! goes to [`scan`], which is much the faster. Otherwise each thread adds a segment of a line, and
//! the segments' totals are scanned in the same way.

use std::ops::Add;

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::{Dtype, Element, Layout, Tensor, TensorError};
use crate::device::gpu::{Kernel, MAX_GROUPS, Recorder};
use crate::scan::{self, Scanner};
use crate::{Buffer, Result, loops};

const SEGMENT: usize = 32;
const THREADS: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Total,
    Inclusive,
    Exclusive,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SumParams {
    len: u32,
    lines: u32,
    segments: u32,
    count: u32,
}

impl Tensor {
    /// For each element, the sum along `axis` up to and including it, as `dtype`.
    ///
    /// The elements are [converted](Self::converted) to that first. Integers wrap, and are the same
    /// on every back end. Floats are added with at least 32 bits, in an order that is fixed on each.
    pub fn inclusive_sums(&self, axis: usize, dtype: Dtype) -> Result<Self> {
        self.add_along(axis, dtype, Kind::Inclusive)
    }

    /// The same for the sum of the elements before each.
    pub fn exclusive_sums(&self, axis: usize, dtype: Dtype) -> Result<Self> {
        self.add_along(axis, dtype, Kind::Exclusive)
    }

    /// The same for the sum of all elements along `axis`, which the result lacks.
    pub fn totals(&self, axis: usize, dtype: Dtype) -> Result<Self> {
        self.add_along(axis, dtype, Kind::Total)
    }

    fn add_along(&self, axis: usize, dtype: Dtype, kind: Kind) -> Result<Self> {
        let (len, mut shape) = (self.len_along(axis)?, self.shape().to_vec());
        if dtype == Dtype::Bool {
            return Err(TensorError::WrongDtype { needed: "added as numbers", found: dtype }.into());
        }
        self.check_arithmetic(&[dtype])?;
        let lines: usize = shape[axis + 1..].iter().product();
        if kind == Kind::Total {
            shape.remove(axis);
        }
        if self.is_empty() {
            return Self::zeroed(&self.device, dtype, &shape);
        }
        let sums = match (dtype, len == self.len()) {
            (Dtype::F16 | Dtype::Bf16 | Dtype::F32, true) => self.scan_as::<f32>(kind)?,
            (Dtype::U32, true) => self.scan_as::<u32>(kind)?,
            (Dtype::I32, true) => self.scan_as::<i32>(kind)?,
            _ => {
                let wide = match dtype {
                    Dtype::F16 | Dtype::Bf16 | Dtype::F32 => Dtype::F32,
                    Dtype::F64 | Dtype::U64 => dtype,
                    _ => Dtype::I64,
                };
                let blocks = [self.len() / len / lines, len, lines];
                self.converted(wide)?.view(Layout::packed(&blocks)).add_lines(kind)?
            }
        };
        let sums = sums.reshaped(&shape)?;
        if sums.dtype == dtype && kind != Kind::Total { Ok(sums) } else { sums.converted(dtype) }
    }

    fn scan_as<T: scan::Element + Element>(&self, kind: Kind) -> Result<Self> {
        let input = Buffer::<T>::uninit(&self.device, self.len())?;
        self.copy_to_buffer(&input, T::DTYPE)?;
        let output =
            Buffer::uninit(&self.device, if kind == Kind::Total { 1 } else { self.len() })?;
        let mut scanner = Scanner::new(&self.device);
        match kind {
            Kind::Total => scanner.reduce(&input, &output),
            Kind::Inclusive => scanner.inclusive(&input, &output),
            Kind::Exclusive => scanner.exclusive(&input, &output),
        }?;
        Ok(Self::from(&output))
    }

    /// Sums along the middle of three axes. It overwrites the tensor, which is new.
    fn add_lines(self, kind: Kind) -> Result<Self> {
        if let Some(gpu) = self.device.gpu() {
            let mut recorder = gpu.record();
            let sums = self.record_sums(&mut recorder, kind)?;
            return recorder.flush().map(|()| sums);
        }
        match self.dtype {
            Dtype::F32 => self.add_on_host(kind, |value: f32| f64::from(value), |sum| sum as f32),
            Dtype::F64 => self.add_on_host(kind, |value: f64| value, |sum| sum),
            _ => self.add_on_host(kind, std::num::Wrapping::<u64>, |sum| sum.0),
        }
        if kind == Kind::Total { self.select(1, self.shape()[1] - 1) } else { Ok(self) }
    }

    fn add_on_host<T: Pod + Send, Sum: Copy + Default + Add<Output = Sum>>(
        &self,
        kind: Kind,
        widen: impl Fn(T) -> Sum + Sync,
        narrow: impl Fn(Sum) -> T + Sync,
    ) {
        let (lines, mut bytes) = (self.shape()[2], self.host_bytes_mut());
        let (values, block) =
            (cast_slice_mut(&mut bytes[..self.byte_len()]), self.shape()[1] * lines);
        loops::chunks_mut(
            values,
            block * (1_usize << 16).div_ceil(block),
            |_, blocks: &mut [T]| {
                let mut sums = vec![Sum::default(); lines];
                for block in blocks.chunks_mut(block) {
                    sums.fill(Sum::default());
                    for row in block.chunks_mut(lines) {
                        for (value, sum) in row.iter_mut().zip(&mut sums) {
                            let before = std::mem::replace(sum, *sum + widen(*value));
                            *value = narrow(if kind == Kind::Exclusive { before } else { *sum });
                        }
                    }
                }
            },
        );
    }

    fn record_sums(&self, recorder: &mut Recorder<'_>, kind: Kind) -> Result<Self> {
        let [blocks, len, lines] = [0, 1, 2].map(|axis| self.shape()[axis]);
        let segments = len.div_ceil(SEGMENT);
        let totals = Self::uninit(&self.device, self.dtype, &[blocks, segments, lines])?;
        let launch = |recorder: &mut Recorder<'_>, kind| {
            let [values, sums] = [self, &totals].map(|it| it.bind(recorder.gpu(), &it.layout));
            let resources = [("values", values?.resource), ("totals", sums?.resource)];
            let [len, lines, segments, count] =
                [len, lines, segments, totals.len()].map(|n| n as u32);
            let params = SumParams { len, lines, segments, count };
            let groups = count.div_ceil(THREADS).min(MAX_GROUPS);
            recorder.run(&kernel(self.dtype, kind), &resources, &params, groups)
        };
        if kind == Kind::Total {
            launch(recorder, kind)?;
            return if segments == 1 { Ok(totals) } else { totals.record_sums(recorder, kind) };
        }
        if segments > 1 {
            launch(recorder, Kind::Total)?;
            totals.record_sums(recorder, Kind::Exclusive)?;
        }
        launch(recorder, kind).map(|()| self.clone())
    }
}

fn kernel(dtype: Dtype, kind: Kind) -> Kernel {
    let dtype = if dtype == Dtype::I64 { Dtype::U64 } else { dtype };
    Kernel::new("tensor/sum").with("OUTPUT", dtype.code()).with("KIND", kind as u32)
}

#[test]
fn every_form_is_portable() {
    use crate::device::shader_checks::{assert_all_portable, assert_layout, constants};
    assert_layout!("tensor/sum", SumParams { len, lines, segments, count });
    assert_eq!(constants("tensor/sum")["SEGMENT"], SEGMENT as f64);
    let kinds = [Kind::Total, Kind::Inclusive, Kind::Exclusive];
    let forms = itertools::iproduct!([Dtype::F32, Dtype::U64], kinds);
    assert_all_portable(forms.map(|(dtype, kind)| kernel(dtype, kind)));
}
