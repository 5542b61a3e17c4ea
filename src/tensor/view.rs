//! Other views of a tensor's memory.

use std::ops::Range;

use super::{Dtype, Layout, Tensor, TensorError};
use crate::Result;
use crate::device::check_range;

impl Tensor {
    /// The elements at `index` along `axis`, without that axis.
    pub fn select(&self, axis: usize, index: usize) -> Result<Self> {
        check_range(index, 1, self.len_along(axis)?)?;
        Ok(self.view(self.layout.select(axis, index)))
    }

    /// The elements at `indices` along `axis`.
    pub fn slice(&self, axis: usize, indices: Range<usize>) -> Result<Self> {
        check_range(indices.start, indices.len(), self.len_along(axis)?)?;
        Ok(self.view(self.layout.slice(axis, indices)))
    }

    /// With `axis` running backwards.
    pub fn flipped(&self, axis: usize) -> Result<Self> {
        let (len, mut layout) = (self.len_along(axis)?, self.layout.clone());
        layout.first = layout.slice(axis, len.saturating_sub(1)..len).first;
        layout.strides[axis] *= -1;
        Ok(self.view(layout))
    }

    /// With its axes in the order that `axes` lists them, each once.
    pub fn permuted(&self, axes: &[usize]) -> Result<Self> {
        let rank = self.layout.rank();
        if axes.len() != rank || !(0..rank).all(|axis| axes.contains(&axis)) {
            return Err(TensorError::wrong_shape(format!("of the axes {axes:?}"), self.shape()));
        }
        Ok(self.view(Layout {
            first: self.layout.first,
            shape: axes.iter().map(|&axis| self.shape()[axis]).collect(),
            strides: axes.iter().map(|&axis| self.strides()[axis]).collect(),
        }))
    }

    /// Repeated to fill `shape`, by NumPy's rules.
    pub fn broadcast(&self, shape: &[usize]) -> Result<Self> {
        let mut layout = Layout::new(shape, None, self.dtype)?;
        let fits = |(&own, &len): (&usize, &usize)| own == len || own == 1;
        let added = (shape.len().checked_sub(self.layout.rank()))
            .filter(|&added| self.shape().iter().zip(&shape[added..]).all(fits))
            .ok_or_else(|| {
                TensorError::wrong_shape(format!("one that repeats to {shape:?}"), self.shape())
            })?;
        layout.first = self.layout.first;
        for (axis, stride) in layout.strides.iter_mut().enumerate() {
            let own = axis.checked_sub(added).filter(|&own| self.shape()[own] > 1);
            *stride = own.map_or(0, |own| self.strides()[own]);
        }
        Ok(self.view(layout))
    }

    /// The same elements in the same row-major order, with another shape. It is a view if they are
    /// evenly spaced, and else a copy.
    pub fn reshaped(&self, shape: &[usize]) -> Result<Self> {
        let mut layout = Layout::new(shape, None, self.dtype)?;
        if layout.len() != self.len() {
            let needed = format!("of {} elements", self.len());
            return Err(TensorError::wrong_shape(needed, shape));
        }
        let Some(step) = self.layout.single_stride() else {
            return Ok(self.converted(self.dtype)?.view(layout));
        };
        layout.first = self.layout.first;
        layout.strides.iter_mut().for_each(|stride| *stride *= step);
        Ok(self.view(layout))
    }

    /// The same bits as another type of the same size, such as a buffer's bytes as booleans.
    pub fn reinterpreted(&self, dtype: Dtype) -> Result<Self> {
        if dtype.bytes() != self.dtype.bytes() {
            return Err(TensorError::WrongDtype { needed: "of the same size", found: dtype }.into());
        }
        Ok(Self { dtype, ..self.clone() })
    }

    pub(super) fn len_along(&self, axis: usize) -> Result<usize, TensorError> {
        let rank = self.layout.rank();
        self.shape().get(axis).copied().ok_or(TensorError::NoSuchAxis { axis, rank })
    }

    /// `layout` must lie within the storage.
    pub(crate) fn view(&self, layout: Layout) -> Self {
        Self { layout, ..self.clone() }
    }
}
