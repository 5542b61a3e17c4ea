//! Packing a view into row-major order, as its own type or another.

use bytemuck::{Pod, Zeroable};

use super::{Dtype, Layout, Tensor, TensorError};
use crate::device::gpu::{Kernel, MAX_GROUPS, Recorder};
use crate::{Result, loops};

/// The most axes of one launch.
const AXES: usize = 4;
/// The elements that a workgroup copies, unless there are too many for that.
const GROUP_ELEMENTS: u32 = 1024;
/// The elements of one task on the host.
const BLOCK: usize = 1 << 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CopyParams {
    shape: [u32; AXES],
    strides: [u32; AXES],
    input_first: u32,
    output_first: u32,
    count: u32,
    padding: u32,
}

impl Tensor {
    /// A copy on the same device, in row-major order with no gaps.
    ///
    /// From one integer type to another the low bits are kept. A float becomes the nearest integer
    /// that the type has, with ties to even, and NaN becomes zero. Anything but zero is true.
    pub fn converted(&self, dtype: Dtype) -> Result<Self> {
        let copy = Self::uninit(&self.device, dtype, self.shape())?;
        self.copy_to(&copy).map(|()| copy)
    }

    /// A copy of `self` and then `other` along `axis`, as this tensor's type. They must be on one
    /// device, and as long along the other axes.
    pub fn joined(&self, other: &Self, axis: usize) -> Result<Self> {
        let len = self.len_along(axis)?.saturating_add(other.len_along(axis)?);
        let other = if other.is_on_host() { other.to_device(&self.device)? } else { other.clone() };
        self.device.check_owns("tensor", &other.device)?;
        let [head, tail] =
            [self, &other].map(|it| it.view(it.layout.clone().with_axis_moved(axis, 0)));
        if head.shape()[1..] != tail.shape()[1..] {
            let needed = format!("{:?} but for axis {axis}", self.shape());
            return Err(TensorError::wrong_shape(needed, other.shape()));
        }
        let all = Self::uninit(&self.device, self.dtype, &[&[len], &head.shape()[1..]].concat())?;
        head.copy_to(&all)?;
        tail.copy_to(&all.slice(0, head.shape()[0]..len)?)?;
        Ok(all.view(all.layout.clone().with_axis_moved(0, axis)))
    }

    /// Itself if it is in row-major order with no gaps, and else such a copy.
    pub(crate) fn packed(&self) -> Result<Self> {
        if self.layout.is_packed() { Ok(self.clone()) } else { self.converted(self.dtype) }
    }

    /// `output` is packed, at least as long, on the same device, and in other memory.
    pub(super) fn copy_to(&self, output: &Self) -> Result<()> {
        if self.dtype != output.dtype {
            self.check_arithmetic(&[self.dtype, output.dtype])?;
        }
        if self.is_empty() {
            return Ok(());
        }
        let Some(gpu) = self.device.gpu() else {
            let size = output.dtype.bytes();
            let bytes = &mut output.host_bytes_mut()[output.layout.first * size..];
            self.copy_on_host(&mut bytes[..self.len() * size], output.dtype);
            return Ok(());
        };
        let mut recorder = gpu.record();
        self.record_copy(&mut recorder, &self.layout, output, output.layout.first)?;
        recorder.flush()
    }

    /// Fills `output` with the elements, of which there are some.
    pub(super) fn copy_on_host(&self, output: &mut [u8], to: Dtype) {
        let (layout, from, input) = (self.layout.collapsed(), self.dtype, self.host_bytes());
        let (width, stride) = (layout.shape[layout.rank() - 1], layout.strides[layout.rank() - 1]);
        let input = &*input;
        loops::chunks_mut(output, BLOCK * to.bytes(), |block, mut rest| {
            let mut position = block * BLOCK;
            while !rest.is_empty() {
                let count = (width - position % width).min(rest.len() / to.bytes());
                let run = rest.split_off_mut(..count * to.bytes()).expect("it is as long");
                let mut at = layout.locate(position);
                position += count;
                if from == to && stride == 1 {
                    run.copy_from_slice(&input[at * from.bytes()..][..run.len()]);
                    continue;
                }
                for element in run.chunks_exact_mut(to.bytes()) {
                    to.store(from.convert(from.load(&input[at * from.bytes()..]), to), element);
                    at = at.wrapping_add_signed(stride);
                }
            }
        });
    }

    /// Copies `part` to the elements from `first` on, in halves if one launch cannot take it.
    fn record_copy(
        &self,
        recorder: &mut Recorder<'_>,
        part: &Layout,
        output: &Self,
        first: usize,
    ) -> Result<()> {
        let (gpu, part) = (recorder.gpu(), part.collapsed());
        let written = Layout { first, ..Layout::packed(&[part.len()]) };
        let bindings = self.bind(gpu, &part).ok().zip(output.bind(gpu, &written).ok());
        let Some((from, to)) = bindings.filter(|_| part.rank() <= AXES) else {
            let len = part.shape[0];
            let (head, tail) = (part.slice(0, 0..len / 2), part.slice(0, len / 2..len));
            self.record_copy(recorder, &head, output, first)?;
            return self.record_copy(recorder, &tail, output, first + head.len());
        };
        let mut params = CopyParams {
            shape: [1; AXES],
            input_first: from.index_of(part.first),
            output_first: to.index_of(first),
            count: part.len() as u32,
            ..Zeroable::zeroed()
        };
        for axis in 0..part.rank() {
            params.shape[AXES - part.rank() + axis] = part.shape[axis] as u32;
            params.strides[AXES - part.rank() + axis] = part.strides[axis] as u32;
        }
        let resources = [("input", from.resource), ("output", to.resource)];
        let groups = params.count.div_ceil(GROUP_ELEMENTS).min(MAX_GROUPS);
        recorder.run(&kernel(self.dtype, output.dtype), &resources, &params, groups)?;
        recorder.flush_if_long()
    }
}

fn kernel(from: Dtype, to: Dtype) -> Kernel {
    // A plain copy goes by size alone, as that of unsigned integers.
    let code = |dtype: Dtype| if from == to { dtype.code() % 4 } else { dtype.code() };
    Kernel::new("tensor/copy").with("INPUT", code(from)).with("OUTPUT", code(to))
}

#[test]
fn every_form_is_portable() {
    use crate::device::shader_checks::{assert_all_portable, assert_layout};
    assert_layout!(
        "tensor/copy",
        CopyParams { shape, strides, input_first, output_first, count, padding }
    );
    let pairs = itertools::iproduct!(Dtype::ALL, Dtype::ALL);
    let pairs = pairs.filter(|(from, to)| ![from, to].contains(&&&Dtype::F64));
    assert_all_portable(pairs.map(|(&from, &to)| kernel(from, to)));
}
