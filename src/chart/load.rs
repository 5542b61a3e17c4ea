//! Bringing a plot's tensors to where a frame's kernels can read them.

use std::sync::Arc;

use super::column::{Kind, MAX_STRIDE, Source, Strided};
use super::geometry::GeometryBuilder;
use super::plot::{Colors, PlotKind};
use super::{Column, Plot};
use crate::Result;
use crate::tensor::{Dtype, Tensor};

impl Plot {
    /// Afterwards its only tensors are packed ones of 64-bit values, on the builder's GPU.
    pub(super) fn load_tensors(&mut self, builder: &mut GeometryBuilder<'_>) -> Result<()> {
        // The host finds the gaps between places, and the rows that share one.
        if let (PlotKind::Bars | PlotKind::Boxes, Some(places)) =
            (self.kind, self.coordinates.first_mut())
            && let Some(tensor) = places.rows_of_tensor()?.filter(Tensor::is_on_host)
        {
            *places = tensor.read_f64()?.into();
        }
        let colors = match &mut self.colors {
            Some(Colors::Values(values)) => std::slice::from_mut(values),
            Some(Colors::Rgb(rgb)) => &mut rgb[..],
            None => &mut [],
        };
        (self.coordinates.iter_mut().chain(colors).chain(&mut self.alphas))
            .chain(self.sizes.iter_mut().map(|sizes| &mut sizes.column))
            .chain(self.errors.iter_mut().flatten().flatten())
            .try_for_each(|column| column.load_tensor(builder))
    }
}

impl Column {
    fn rows_of_tensor(&self) -> Result<Option<Tensor>> {
        let Source::Tensor { tensor, first_row } = &self.source else { return Ok(None) };
        tensor.reshaped(&[tensor.len()])?.slice(0, *first_row..first_row + self.len()).map(Some)
    }

    fn load_tensor(&mut self, builder: &mut GeometryBuilder<'_>) -> Result<()> {
        let Some(tensor) = self.rows_of_tensor()? else { return Ok(()) };
        let dtype = tensor.dtype();
        if tensor.is_empty() || dtype.bytes() == 8 && tensor.is_on_host() {
            *self = tensor.read_f64()?.into();
            return Ok(());
        }
        let tensor = builder.import(&tensor)?;
        if dtype.bytes() == 8 {
            self.source = Source::Tensor { tensor: tensor.packed()?, first_row: 0 };
            return Ok(());
        }
        // Each of these holds all values of the type that it stands in for.
        let readable = match dtype {
            Dtype::F16 | Dtype::Bf16 => Dtype::F32,
            Dtype::I8 => Dtype::I16,
            _ => dtype,
        };
        let stride = tensor.strides()[0] * dtype.bytes() as isize;
        let is_readable = readable == dtype && (1..=MAX_STRIDE as isize).contains(&stride);
        let tensor = if is_readable { tensor } else { tensor.converted(readable)? };
        self.source = Source::Device(Strided {
            kind: Kind::of(readable).expect("kernels read all other types"),
            dtype,
            first: tensor.layout().first * readable.bytes(),
            stride: tensor.strides()[0].unsigned_abs() * readable.bytes(),
            buffer: Arc::new(tensor),
        });
        Ok(())
    }
}
