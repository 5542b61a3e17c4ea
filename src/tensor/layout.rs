//! Where a view's elements lie.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{Dtype, TensorError};
use crate::{Error, Result};

/// Far past any memory, and far enough from overflow that offsets need no checks.
const MAX_BYTES: u64 = isize::MAX as u64 / 2;

/// All in elements, from the start of the storage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The element whose indices are all zero.
    pub first: usize,
    pub shape: SmallVec<[usize; 5]>,
    pub strides: SmallVec<[isize; 5]>,
}

impl Layout {
    /// A caller's shape and strides, with the lowest element at zero.
    pub(super) fn new(shape: &[usize], strides: Option<&[isize]>, dtype: Dtype) -> Result<Self> {
        let check = |elements: u64| {
            let bytes = elements.saturating_mul(dtype.bytes() as u64);
            Error::check_limit("bytes in a tensor", bytes, MAX_BYTES)
        };
        check(shape.iter().fold(1, |count: u64, &len| count.saturating_mul(len.max(1) as u64)))?;
        let mut layout = Self::packed(shape);
        let Some(strides) = strides.filter(|_| layout.len() > 0) else { return Ok(layout) };
        if strides.len() != shape.len() {
            return Err(TensorError::wrong_shape(format!("of {} axes", strides.len()), shape));
        }
        let mut reach = 0_u64;
        // The stride of a lone index is never used, and may be anything.
        for (axis, &stride) in strides.iter().enumerate().filter(|(axis, _)| shape[*axis] > 1) {
            let distance = (shape[axis] as u64 - 1).saturating_mul(stride.unsigned_abs() as u64);
            reach = reach.saturating_add(distance);
            check(reach)?;
            layout.strides[axis] = stride;
            layout.first += if stride < 0 { distance as usize } else { 0 };
        }
        Ok(layout)
    }

    /// Row-major, with no gaps.
    pub fn packed(shape: &[usize]) -> Self {
        let mut strides = smallvec![1; shape.len()];
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] = strides[axis] * shape[axis].max(1) as isize;
        }
        Self { first: 0, shape: shape.into(), strides }
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    fn axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> {
        self.shape.iter().copied().zip(self.strides.iter().copied())
    }

    /// From its lowest element to past its highest. It must have elements.
    pub fn extent(&self) -> Range<usize> {
        self.axes().fold(self.first..self.first + 1, |extent, (len, stride)| {
            let reach = (len - 1) * stride.unsigned_abs();
            match stride < 0 {
                true => extent.start - reach..extent.end,
                false => extent.start..extent.end + reach,
            }
        })
    }

    /// The element that comes at `position` in row-major order.
    pub fn locate(&self, mut position: usize) -> usize {
        self.axes().rev().fold(self.first, |at, (len, stride)| {
            let index = position % len;
            position /= len;
            at.wrapping_add_signed(index as isize * stride)
        })
    }

    /// The same elements in the same order, with the fewest axes, and at least one.
    pub fn collapsed(&self) -> Self {
        let mut collapsed = Self { first: self.first, shape: smallvec![1], strides: smallvec![1] };
        for (len, stride) in self.axes().filter(|(len, _)| *len != 1) {
            let last = collapsed.rank() - 1;
            if collapsed.shape[last] == 1 || collapsed.strides[last] == len as isize * stride {
                collapsed.shape[last] *= len;
                collapsed.strides[last] = stride;
            } else {
                collapsed.shape.push(len);
                collapsed.strides.push(stride);
            }
        }
        collapsed
    }

    /// The distance from each element to the next in row-major order, if that is always the same.
    pub fn single_stride(&self) -> Option<isize> {
        let collapsed = self.collapsed();
        (collapsed.rank() == 1).then(|| collapsed.strides[0])
    }

    pub fn is_packed(&self) -> bool {
        self.single_stride() == Some(1)
    }

    /// Whether each axis steps over all of those with shorter strides, so no element comes twice.
    pub fn is_disjoint(&self) -> bool {
        let mut axes: Vec<_> = self.axes().filter(|(len, _)| *len > 1).collect();
        axes.sort_by_key(|(_, stride)| stride.unsigned_abs());
        let step_over = |reach: usize, (len, stride): (usize, isize)| {
            (stride.unsigned_abs() > reach).then(|| reach + (len - 1) * stride.unsigned_abs())
        };
        axes.into_iter().try_fold(0, step_over).is_some()
    }

    pub fn slice(&self, axis: usize, indices: Range<usize>) -> Self {
        let mut part = self.clone();
        part.shape[axis] = indices.len();
        if part.len() > 0 {
            part.first =
                self.first.wrapping_add_signed(indices.start as isize * self.strides[axis]);
        }
        part
    }

    pub fn select(&self, axis: usize, index: usize) -> Self {
        let mut part = self.slice(axis, index..index + 1);
        part.shape.remove(axis);
        part.strides.remove(axis);
        part
    }

    /// With a new axis of one index.
    pub fn with_axis(mut self, axis: usize) -> Self {
        self.shape.insert(axis, 1);
        self.strides.insert(axis, 1);
        self
    }

    pub fn with_axis_moved(mut self, from: usize, to: usize) -> Self {
        let (len, stride) = (self.shape.remove(from), self.strides.remove(from));
        self.shape.insert(to, len);
        self.strides.insert(to, stride);
        self
    }
}
