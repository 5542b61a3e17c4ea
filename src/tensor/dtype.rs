//! Element types, and the conversions that `shaders/tensor/element.wgsl` follows.

use std::fmt;

use bytemuck::{Pod, pod_read_unaligned};
use half::{bf16, f16};

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the Rust type of its name")]
pub enum Dtype {
    /// A byte that is 0 or 1.
    Bool,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    Bf16,
    F32,
    F64,
}

impl Dtype {
    /// Every type.
    pub const ALL: &[Self] = {
        use Dtype::*;
        &[Bool, U8, I8, U16, I16, U32, I32, U64, I64, F16, Bf16, F32, F64]
    };

    /// What NumPy and PyTorch call it.
    pub const fn name(self) -> &'static str {
        self.describe().0
    }

    /// The size of one element.
    pub const fn bytes(self) -> usize {
        1 << (self.code() % 4)
    }

    /// Whether it has fractions.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }

    /// Whether it is an integer that can be negative.
    pub const fn is_signed_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// Its number in the kernels. The low two bits are the logarithm of its size.
    pub(crate) const fn code(self) -> u32 {
        self.describe().1
    }

    const fn describe(self) -> (&'static str, u32) {
        match self {
            Self::U8 => ("uint8", 0),
            Self::U16 => ("uint16", 1),
            Self::U32 => ("uint32", 2),
            Self::U64 => ("uint64", 3),
            Self::I8 => ("int8", 4),
            Self::I16 => ("int16", 5),
            Self::I32 => ("int32", 6),
            Self::I64 => ("int64", 7),
            Self::F16 => ("float16", 9),
            Self::F32 => ("float32", 10),
            Self::F64 => ("float64", 11),
            Self::Bf16 => ("bfloat16", 13),
            Self::Bool => ("bool", 16),
        }
    }

    /// The greatest integer, or 1 for floats: what stands for full intensity.
    pub(crate) fn full_level(self) -> f64 {
        match self {
            _ if self.is_float() || self == Self::Bool => 1.0,
            _ => self.to_f64(self.bits_of(f64::INFINITY)),
        }
    }

    /// The bits of the element that `bytes` begin with.
    #[inline]
    pub(crate) fn load(self, bytes: &[u8]) -> u64 {
        match self.bytes() {
            1 => bytes[0].into(),
            2 => pod_read_unaligned::<u16>(&bytes[..2]).into(),
            4 => pod_read_unaligned::<u32>(&bytes[..4]).into(),
            _ => pod_read_unaligned(&bytes[..8]),
        }
    }

    /// Writes the low bits that an element has room for.
    #[inline]
    pub(crate) fn store(self, bits: u64, bytes: &mut [u8]) {
        match self.bytes() {
            1 => bytes[0] = bits as u8,
            2 => bytes[..2].copy_from_slice(&(bits as u16).to_ne_bytes()),
            4 => bytes[..4].copy_from_slice(&(bits as u32).to_ne_bytes()),
            _ => bytes[..8].copy_from_slice(&bits.to_ne_bytes()),
        }
    }

    /// An integer with its sign extended.
    #[inline]
    fn widen(self, bits: u64) -> u64 {
        let unused = if self.is_signed_integer() { 64 - 8 * self.bytes() } else { 0 };
        ((bits << unused).cast_signed() >> unused).cast_unsigned()
    }

    #[inline]
    pub(crate) fn to_f64(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).into(),
            Self::Bf16 => bf16::from_bits(bits as u16).into(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
            _ if self.is_signed_integer() => self.widen(bits).cast_signed() as f64,
            _ => bits as f64,
        }
    }

    /// The nearest element, with ties to even. Integers saturate, and take NaN as zero.
    #[inline]
    pub(crate) fn bits_of(self, value: f64) -> u64 {
        let unused = 64 - 8 * self.bytes();
        match self {
            Self::Bool => (value != 0.0).into(),
            Self::F16 => f16::from_f32(value as f32).to_bits().into(),
            Self::Bf16 => bf16::from_f32(value as f32).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits(),
            _ if self.is_signed_integer() => (value.round_ties_even() as i64)
                .clamp(i64::MIN >> unused, i64::MAX >> unused)
                .cast_unsigned(),
            _ => (value.round_ties_even() as u64).min(u64::MAX >> unused),
        }
    }

    #[inline]
    pub(super) fn convert(self, bits: u64, to: Self) -> u64 {
        match to {
            _ if self == to => bits,
            _ if self.is_float() || to.is_float() => to.bits_of(self.to_f64(bits)),
            Self::Bool => (bits != 0).into(),
            _ => self.widen(bits),
        }
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A number of any [`Dtype`], or an array of them. Booleans count as `u8`.
pub trait Element: Typed {}

/// Not exported, which keeps [`Element`] closed.
pub trait Typed: Pod + Send + Sync {
    const DTYPE: Dtype;
    const IS_ARRAY: bool = false;
    /// How many numbers it is.
    const LANES: usize = size_of::<Self>() / Self::DTYPE.bytes();
}

macro_rules! elements {
    ($($element:ty: $dtype:ident),+) => {$(
        impl Typed for $element {
            const DTYPE: Dtype = Dtype::$dtype;
        }
        impl Element for $element {}
    )+};
}
elements!(u8: U8, i8: I8, u16: U16, i16: I16, u32: U32, i32: I32, u64: U64, i64: I64);
elements!(f16: F16, bf16: Bf16, f32: F32, f64: F64);

impl<T: Element, const N: usize> Typed for [T; N]
where
    Self: Pod,
{
    const DTYPE: Dtype = T::DTYPE;
    const IS_ARRAY: bool = true;
}

impl<T: Element, const N: usize> Element for [T; N] where Self: Pod {}

#[test]
fn codes_match_the_shaders() {
    let constants = crate::device::shader_checks::constants("tensor/copy");
    for dtype in [Dtype::Bool, Dtype::U8, Dtype::F16, Dtype::Bf16, Dtype::F32] {
        assert_eq!(constants[&format!("{dtype:?}").to_uppercase()], f64::from(dtype.code()));
    }
}
