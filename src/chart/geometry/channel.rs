//! A column together with where its values go, as the CPU and as a GPU read it.

use std::sync::Arc;

use parking_lot::MappedRwLockReadGuard;

use super::GeometryBuilder;
use super::sprites::Sprites;
use crate::chart::Column;
use crate::chart::column::{Kind, Source, Strided};
use crate::chart::scale::Map;
use crate::tensor::{Bridge, Dtype, Tensor};
use crate::{Buffer, Error, Result, loops};

/// Host values are uploaded in units that are a power of this, from a multiple of this many
/// units. Then `f32` places them within a forty-thousandth of the axis, and nearby views share
/// the upload.
const ANCHOR_STEP: f64 = 256.0;

#[derive(Clone, Copy)]
pub struct Channel<'a> {
    pub column: &'a Column,
    pub map: Map,
}

impl<'a> Channel<'a> {
    pub fn new(column: &'a Column, map: Map) -> Self {
        Self { column, map }
    }

    /// For values that are on the host.
    pub(super) fn read(self) -> Reader<'a> {
        let values = match &self.column.source {
            Source::Host(values, _) => Values::Floats(values),
            Source::Device(strided) => Values::Bytes(strided.buffer.host_bytes(), strided),
            Source::Tensor { .. } => unreachable!("only a GPU has tensors once they are loaded"),
        };
        Reader { values, map: self.map }
    }
}

pub struct Reader<'a> {
    values: Values<'a>,
    pub map: Map,
}

enum Values<'a> {
    Floats(&'a [f64]),
    Bytes(MappedRwLockReadGuard<'a, [u8]>, &'a Strided),
}

impl Reader<'_> {
    #[inline]
    pub fn value(&self, row: usize) -> f64 {
        match &self.values {
            Values::Floats(values) => values[row],
            Values::Bytes(bytes, strided) => {
                strided.kind.decode(&bytes[strided.first + row * strided.stride..])
            }
        }
    }

    /// NaN if the value is missing.
    #[inline]
    pub fn place(&self, row: usize) -> f64 {
        self.map.apply(self.value(row))
    }
}

/// As the rasteriser takes it.
#[inline]
pub fn position([x, y]: &[Reader<'_>; 2], row: usize) -> [f32; 2] {
    let position = [x.place(row) as f32, y.place(row) as f32];
    if position[1].is_nan() || position[0].is_nan() { [f32::NAN; 2] } else { position }
}

/// A channel whose values are in a GPU's memory.
pub struct Resident {
    pub strided: Strided,
    pub map: Map,
}

#[derive(Default)]
pub struct Uploads {
    columns: Vec<Upload>,
    pub(super) sprites: Vec<Sprites>,
    bridge: Bridge,
}

struct Upload {
    values: Arc<[f64]>,
    anchor: Map,
    buffer: Buffer<f32>,
    is_in_use: bool,
}

impl Uploads {
    /// Frees what the last frame had no use for.
    pub(super) fn begin_frame(&mut self) {
        self.columns.retain_mut(|upload| std::mem::take(&mut upload.is_in_use));
        self.sprites.retain_mut(|sprites| std::mem::take(&mut sprites.is_in_use));
    }
}

impl GeometryBuilder<'_> {
    /// A tensor's elements on this device.
    pub fn import(&mut self, tensor: &Tensor) -> Result<Tensor> {
        if self.is_cpu() && !tensor.is_on_host() {
            return Err(Error::WrongDevice("column"));
        }
        tensor.to_device_over(&mut self.uploads.bridge, self.device)
    }

    pub(super) fn resident(&mut self, Channel { column, map }: Channel<'_>) -> Result<Resident> {
        let anchor = anchor_of(map);
        let buffer = match &column.source {
            Source::Device(strided) => {
                return Ok(Resident { strided: strided.clone(), map });
            }
            Source::Host(values, _) => self.upload_anchored(values, anchor)?,
            Source::Tensor { tensor, .. } => self.wide_anchored(tensor, anchor)?,
        };
        let (buffer, stride) = (Arc::new(buffer), size_of::<f32>());
        Ok(Resident {
            strided: Strided { buffer, kind: Kind::F32, dtype: Dtype::F32, first: 0, stride },
            map: Map {
                is_log: false,
                origin: (map.origin - anchor.origin) / anchor.span,
                span: map.span / anchor.span,
                ..map
            },
        })
    }

    fn upload_anchored(&mut self, values: &Arc<[f64]>, anchor: Map) -> Result<Buffer<f32>> {
        let uploads = &mut self.uploads.columns;
        let is_it =
            |upload: &Upload| Arc::ptr_eq(&upload.values, values) && upload.anchor == anchor;
        let upload = match uploads.iter().position(is_it) {
            Some(index) => &mut uploads[index],
            None => {
                let anchored =
                    loops::tabulate(values.len(), |row| anchor.apply(values[row]) as f32);
                let buffer = Buffer::from_slice(self.device, &anchored)?;
                let values = Arc::clone(values);
                uploads.push_mut(Upload { values, anchor, buffer, is_in_use: true })
            }
        };
        upload.is_in_use = true;
        Ok(upload.buffer.clone())
    }
}

/// From 64-bit values to the `f32`s that kernels read in their place. It depends on the view alone,
/// so a picture never depends on earlier frames.
pub fn anchor_of(map: Map) -> Map {
    let unit = ANCHOR_STEP.powf(map.span.abs().log(ANCHOR_STEP).floor());
    let origin = (map.origin / unit / ANCHOR_STEP).trunc() * ANCHOR_STEP * unit;
    Map { is_log: map.is_log, origin, span: unit, length: 1.0 }
}

/// The integer that stands for `value` in a shader's comparisons. Integers saturate at 32 bits.
pub fn order_key(kind: Kind, value: f64) -> u32 {
    const SIGN: u32 = 1 << 31;
    match (kind, (value as f32).to_bits()) {
        (Kind::F32, bits) if bits > SIGN => !bits,
        (Kind::F32, bits) => bits | SIGN,
        (Kind::I32 | Kind::I16, _) => (value as i32).cast_unsigned() ^ SIGN,
        _ => value as u32,
    }
}

pub fn value_of_key(kind: Kind, key: u32) -> f64 {
    const SIGN: u32 = 1 << 31;
    match kind {
        Kind::F32 => f32::from_bits(if key >= SIGN { key ^ SIGN } else { !key }).into(),
        Kind::I32 | Kind::I16 => (key ^ SIGN).cast_signed().into(),
        _ => key.into(),
    }
}
