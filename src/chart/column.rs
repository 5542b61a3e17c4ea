//! The values that plots show.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use bytemuck::Pod;
use parking_lot::{MappedRwLockReadGuard, RwLockReadGuard};

use super::ChartError;
use crate::device::gpu::Memory;
use crate::tensor::{self, Dtype, Layout, Tensor};
use crate::{Buffer, Device, Error, Result};

/// The most bytes from one row to the next that kernels read in place.
pub(super) const MAX_STRIDE: usize = 1 << 16;

/// A type that a column on the device can have: an integer of 8 to 64 bits,
/// [`f16`](struct@tensor::f16), [`bf16`](tensor::bf16), `f32` or `f64`.
pub trait Element: Pod + Send + Sync + tensor::Element {}

/// A type that the kernels read, numbered as in `shaders/chart/common/columns.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    F32 = 1,
    I32,
    I16,
    U32,
    U16,
    U8,
}

macro_rules! elements {
    ($($element:ty: $kind:ident),+; $($converted:ty),+) => {
        $(impl Element for $element {})+
        $(impl Element for $converted {})+

        impl Kind {
            pub(super) fn of(dtype: Dtype) -> Option<Self> {
                match dtype {
                    $(Dtype::$kind => Some(Self::$kind),)+
                    Dtype::Bool => Some(Self::U8),
                    _ => None,
                }
            }

            /// The value that `bytes` begin with.
            #[inline]
            pub(super) fn decode(self, bytes: &[u8]) -> f64 {
                match self {
                    $(Self::$kind => {
                        bytemuck::pod_read_unaligned::<$element>(&bytes[..size_of::<$element>()]).into()
                    })+
                }
            }
        }
    };
}
elements!(f32: F32, i32: I32, i16: I16, u32: U32, u16: U16, u8: U8; i8, i64, u64, tensor::f16, tensor::bf16, f64);

/// One value for each row of a plot. Clones share the values.
///
/// A column is made from a [`Buffer`] or a [`Tensor`], which is read anew for every frame, or from
/// `f64`s, timestamps or names on the host. Those and all 64-bit values keep their precision at any
/// zoom. NaN and infinite values count as missing.
#[derive(Clone)]
pub struct Column {
    pub(super) source: Source,
    len: usize,
}

#[derive(Clone)]
pub(super) enum Source {
    Device(Strided),
    Host(Arc<[f64]>, Meaning),
    /// Each frame [loads](super::Plot::load_tensors) it first.
    Tensor {
        tensor: Tensor,
        first_row: usize,
    },
}

/// Where the values lie in a buffer, in bytes.
#[derive(Clone)]
pub(super) struct Strided {
    pub buffer: Arc<dyn AnyBuffer>,
    pub kind: Kind,
    /// What the caller gave, which may have been converted.
    pub dtype: Dtype,
    pub first: usize,
    pub stride: usize,
}

/// What values stand for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Meaning {
    #[default]
    Numbers,
    /// Seconds since `epoch`, itself in Unix seconds. A near one leaves `f64` room for nanoseconds.
    Times { epoch: i64 },
    /// Indices of names.
    Categories(Arc<[String]>),
}

/// A buffer of any element.
pub(super) trait AnyBuffer: Send + Sync {
    fn device(&self) -> &Device;
    fn memory(&self) -> Option<&Memory>;
    fn host_bytes(&self) -> MappedRwLockReadGuard<'_, [u8]>;
}

impl<T: Pod + Send + Sync> AnyBuffer for Buffer<T> {
    fn device(&self) -> &Device {
        self.device()
    }

    fn memory(&self) -> Option<&Memory> {
        Some(self.on_gpu()?.1)
    }

    /// Columns may share a buffer, so the lock is recursive.
    fn host_bytes(&self) -> MappedRwLockReadGuard<'_, [u8]> {
        RwLockReadGuard::map(self.on_host().read_recursive(), |all| bytemuck::cast_slice(all))
    }
}

impl AnyBuffer for Tensor {
    fn device(&self) -> &Device {
        self.device()
    }

    fn memory(&self) -> Option<&Memory> {
        self.memory()
    }

    fn host_bytes(&self) -> MappedRwLockReadGuard<'_, [u8]> {
        self.host_bytes()
    }
}

impl Column {
    /// A column for each place in a buffer's arrays, as in `let [x, y] = Column::interleaved(&points)`.
    pub fn interleaved<T: Element, const N: usize>(buffer: &Buffer<[T; N]>) -> [Self; N]
    where
        [T; N]: Pod,
    {
        std::array::from_fn(|place| {
            Self::in_buffer::<T>(buffer, place * size_of::<T>(), size_of::<[T; N]>(), buffer.len())
        })
    }

    /// The `T`s that lie `stride` bytes apart from byte `offset` of `buffer` on, such as one field
    /// of an array of structs. Both must be multiples of the size of `T`.
    pub fn strided<T: Element>(
        buffer: &Buffer<impl Pod + Send + Sync>,
        offset: usize,
        stride: usize,
    ) -> Result<Self> {
        fn byte_len<Record>(buffer: &Buffer<Record>) -> usize {
            buffer.len() * size_of::<Record>()
        }
        let size = size_of::<T>();
        let is_aligned = offset.is_multiple_of(size) && stride.is_multiple_of(size);
        let rule = "multiples of its element's size, and the stride from 1 to 65536";
        ChartError::check(
            is_aligned && (1..=MAX_STRIDE).contains(&stride),
            "offset and stride of a column",
            rule,
        )?;
        let after_first = byte_len(buffer).checked_sub(offset.saturating_add(size));
        let len = after_first.map_or(0, |bytes| bytes / stride + 1);
        Ok(Self::in_buffer::<T>(buffer, offset, stride, len))
    }

    /// Moments, which make their axis a time axis. `None` is a missing one.
    pub fn timestamps(times: impl IntoIterator<Item = impl Into<Option<SystemTime>>>) -> Self {
        const SECOND: i128 = 1_000_000_000;
        let mut epoch = None;
        let mut since_epoch = |time: SystemTime| {
            let nanoseconds = time.duration_since(UNIX_EPOCH).map_or_else(
                |before| -(before.duration().as_nanos() as i128),
                |after| after.as_nanos() as i128,
            );
            let epoch = *epoch.get_or_insert(nanoseconds.div_euclid(SECOND));
            (nanoseconds - epoch * SECOND) as f64 / SECOND as f64
        };
        let values =
            times.into_iter().map(|time| time.into().map_or(f64::NAN, &mut since_epoch)).collect();
        Self::on_host(values, Meaning::Times { epoch: epoch.unwrap_or(0) as i64 })
    }

    /// Names, which an axis or a legend lists in the order that they first come. An empty one is
    /// missing.
    pub fn categories(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut interner = Interner::default();
        let mut index = |name: &str| if name.is_empty() { f64::NAN } else { interner.index(name) };
        let values = names.into_iter().map(|name| index(name.as_ref())).collect();
        Self::on_host(values, Meaning::Categories(interner.names.into()))
    }

    /// Moments as `seconds` after `epoch`, itself in Unix seconds. An epoch that is near them leaves
    /// room for nanoseconds.
    pub fn seconds_since(epoch: i64, seconds: impl IntoIterator<Item = f64>) -> Self {
        Self::on_host(seconds.into_iter().collect(), Meaning::Times { epoch })
    }

    /// Names by their places among `names`, which an axis or a legend lists in that order, whether
    /// or not a row has them. Any other code, such as -1, is missing.
    pub fn coded(
        names: impl IntoIterator<Item = impl AsRef<str>>,
        codes: impl IntoIterator<Item = i64>,
    ) -> Self {
        let mut interner = Interner::default();
        let indices: Vec<_> = names.into_iter().map(|name| interner.index(name.as_ref())).collect();
        let index = |code: i64| indices.get(usize::try_from(code).ok()?).copied();
        let values = codes.into_iter().map(|code| index(code).unwrap_or(f64::NAN)).collect();
        Self::on_host(values, Meaning::Categories(interner.names.into()))
    }

    /// Some of the rows, such as those that a simulation has filled so far.
    pub fn slice(&self, rows: Range<usize>) -> Result<Self> {
        let (offset, count, len) = (rows.start, rows.len(), self.len);
        if rows.start.max(rows.end) > len {
            return Err(Error::OutOfRange { offset, count, len });
        }
        Ok(match &self.source {
            Source::Host(values, meaning) => {
                Self::on_host(values[offset..][..count].into(), meaning.clone())
            }
            Source::Device(strided) => {
                let strided =
                    Strided { first: strided.first + offset * strided.stride, ..strided.clone() };
                Self { source: Source::Device(strided), len: count }
            }
            Source::Tensor { tensor, first_row } => {
                let source =
                    Source::Tensor { tensor: tensor.clone(), first_row: first_row + offset };
                Self { source, len: count }
            }
        })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn host_values(&self) -> Option<&Arc<[f64]>> {
        match &self.source {
            Source::Host(values, _) => Some(values),
            _ => None,
        }
    }

    pub(super) fn check_device(&self, device: &Device) -> Result<()> {
        match &self.source {
            Source::Device(strided) => device.check_owns("column", strided.buffer.device()),
            _ => Ok(()),
        }
    }

    pub(super) fn meaning(&self) -> &Meaning {
        match &self.source {
            Source::Host(_, meaning) => meaning,
            _ => &Meaning::Numbers,
        }
    }

    /// Whether no value can have a fraction.
    pub(super) fn is_whole(&self) -> bool {
        match &self.source {
            Source::Host(values, _) => values.iter().all(|v| !v.is_finite() || v.fract() == 0.0),
            Source::Device(strided) => strided.kind != Kind::F32,
            Source::Tensor { tensor, .. } => !tensor.dtype().is_float(),
        }
    }

    /// The value that stands for full intensity in a colour.
    pub(super) fn full_level(&self) -> f64 {
        match &self.source {
            Source::Device(strided) => strided.dtype.full_level(),
            _ => 1.0,
        }
    }

    /// Counts from the epoch, or indexes the names, that its whole axis uses.
    pub(super) fn align(&mut self, shared: &Meaning) {
        let Source::Host(values, own) = &self.source else { return };
        let values = match (own, shared) {
            (Meaning::Times { epoch: from }, Meaning::Times { epoch: to }) if from != to => {
                let shift = from.saturating_sub(*to) as f64;
                values.iter().map(|seconds| seconds + shift).collect()
            }
            (Meaning::Categories(from), Meaning::Categories(to)) if !to.starts_with(from) => {
                let mut interner = Interner::of(to.iter());
                let indices: Vec<_> = from.iter().map(|name| interner.index(name)).collect();
                values
                    .iter()
                    .map(|&at| if at.is_nan() { at } else { indices[at as usize] })
                    .collect()
            }
            _ => return,
        };
        *self = Self::on_host(values, shared.clone());
    }

    pub(super) fn on_host(values: Arc<[f64]>, meaning: Meaning) -> Self {
        Self { len: values.len(), source: Source::Host(values, meaning) }
    }

    fn in_buffer<T: Element>(
        buffer: &Buffer<impl Pod + Send + Sync>,
        first: usize,
        stride: usize,
        len: usize,
    ) -> Self {
        let (dtype, size) = (T::DTYPE, size_of::<T>());
        let Some(kind) = Kind::of(dtype) else {
            let (shape, strides) = ([len][..].into(), [(stride / size) as isize][..].into());
            return (&Tensor::over(buffer, dtype, Layout { first: first / size, shape, strides }))
                .into();
        };
        let strided = Strided { buffer: Arc::new(buffer.clone()), kind, dtype, first, stride };
        Self { source: Source::Device(strided), len }
    }
}

/// Distinct names, numbered as they come.
#[derive(Default)]
pub(super) struct Interner {
    pub names: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Interner {
    pub fn of<'a>(names: impl Iterator<Item = &'a String>) -> Self {
        let names: Vec<_> = names.cloned().collect();
        Self { indices: names.iter().cloned().zip(0..).collect(), names }
    }

    pub fn index(&mut self, name: &str) -> f64 {
        let index = self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.into(), self.names.len());
            self.names.push(name.into());
            self.names.len() - 1
        });
        index as f64
    }
}

impl<T: Element> From<&Buffer<T>> for Column {
    fn from(buffer: &Buffer<T>) -> Self {
        Self::in_buffer::<T>(buffer, 0, size_of::<T>(), buffer.len())
    }
}

/// All its elements in row-major order, whatever its shape, strides and type.
///
/// Any plotter can draw a tensor on the host, and uploads it for each frame if it must. One on CUDA
/// is drawn there, or by [a wgpu device on the same GPU](Tensor::to_device).
impl From<&Tensor> for Column {
    fn from(tensor: &Tensor) -> Self {
        Self { source: Source::Tensor { tensor: tensor.clone(), first_row: 0 }, len: tensor.len() }
    }
}

impl From<&Self> for Column {
    fn from(column: &Self) -> Self {
        column.clone()
    }
}

impl From<&[f64]> for Column {
    fn from(values: &[f64]) -> Self {
        Self::on_host(values.into(), Meaning::Numbers)
    }
}

impl From<Vec<f64>> for Column {
    fn from(values: Vec<f64>) -> Self {
        values.as_slice().into()
    }
}

impl<const N: usize> From<[f64; N]> for Column {
    fn from(values: [f64; N]) -> Self {
        values.as_slice().into()
    }
}

impl FromIterator<f64> for Column {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        Self::on_host(values.into_iter().collect(), Meaning::Numbers)
    }
}

impl fmt::Debug for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Source::Host(..) => write!(f, "Column({} on the host)", self.len),
            Source::Device(strided) => {
                write!(f, "Column({} {:?} in a buffer)", self.len, strided.kind)
            }
            Source::Tensor { tensor, .. } => write!(f, "Column({} of {tensor:?})", self.len),
        }
    }
}
