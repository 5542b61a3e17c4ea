//! A column together with where its values go, as the CPU and as a GPU read it.

use std::sync::Arc;

use parking_lot::MappedRwLockReadGuard;

use super::GeometryBuilder;
use crate::chart::Column;
use crate::chart::column::{Kind, Source, Strided};
use crate::chart::scale::Map;
use crate::{Buffer, Result, loops};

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
    /// From a host column's values to the uploaded ones.
    pub anchor: Option<Map>,
}

#[derive(Default)]
pub struct Uploads(Vec<Upload>);

struct Upload {
    values: Arc<[f64]>,
    anchor: Map,
    buffer: Buffer<f32>,
    is_in_use: bool,
}

impl Uploads {
    /// Frees what the last frame had no use for.
    pub(super) fn begin_frame(&mut self) {
        self.0.retain_mut(|upload| std::mem::take(&mut upload.is_in_use));
    }
}

impl GeometryBuilder<'_> {
    pub(super) fn resident(&mut self, Channel { column, map }: Channel<'_>) -> Result<Resident> {
        let values = match &column.source {
            Source::Device(strided) => {
                return Ok(Resident { strided: strided.clone(), map, anchor: None });
            }
            Source::Host(values, _) => values,
        };
        // The anchor depends on the view alone, so a picture never depends on earlier frames.
        let unit = ANCHOR_STEP.powf(map.span.abs().log(ANCHOR_STEP).floor());
        let origin = (map.origin / unit / ANCHOR_STEP).trunc() * ANCHOR_STEP * unit;
        let anchor = Map { is_log: map.is_log, origin, span: unit, length: 1.0 };

        let is_it =
            |upload: &Upload| Arc::ptr_eq(&upload.values, values) && upload.anchor == anchor;
        let upload = match self.uploads.0.iter().position(is_it) {
            Some(index) => &mut self.uploads.0[index],
            None => {
                let anchored =
                    loops::tabulate(values.len(), |row| anchor.apply(values[row]) as f32);
                let buffer = Buffer::from_slice(self.device, &anchored)?;
                let values = Arc::clone(values);
                self.uploads.0.push_mut(Upload { values, anchor, buffer, is_in_use: true })
            }
        };
        upload.is_in_use = true;
        let buffer = Arc::new(upload.buffer.clone());
        Ok(Resident {
            strided: Strided { buffer, kind: Kind::F32, first: 0, stride: size_of::<f32>() },
            map: Map {
                is_log: false,
                origin: (map.origin - origin) / unit,
                span: map.span / unit,
                ..map
            },
            anchor: Some(anchor),
        })
    }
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
