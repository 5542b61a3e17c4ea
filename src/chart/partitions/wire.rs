//! A query as bytes.

use super::{Query, Question};
use crate::chart::column::Meaning;
use crate::chart::geometry::{Cells, Count, Quantity};
use crate::chart::scale::Map;
use crate::chart::{Aggregate, ChartError, MAX_BINS};
use crate::{MAX_FRAME_SIDE, Result};

const HEADER: &[u8] = concat!("windrule query ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();
/// A density of names has its rows, and their red, green and blue.
const MAX_COUNTS: usize = 4;

impl Query {
    /// For sending to another process, which must have the same version of windrule.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = HEADER.to_vec();
        self.meanings.write(&mut bytes);
        self.question.write(&mut bytes);
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let query = bytes.strip_prefix(HEADER).and_then(|mut rest| {
            let (meanings, question) = (Wire::read(&mut rest)?, Wire::read(&mut rest)?);
            Some(Self { meanings, question }).filter(|query| rest.is_empty() && query.is_sound())
        });
        let (setting, rule) = ("bytes of a query", "whole, and from this version of windrule");
        Ok(query.ok_or(ChartError::InvalidSetting { setting, rule })?)
    }

    fn is_sound(&self) -> bool {
        let has_area =
            |cells: &Cells| cells.counts.iter().all(|n| (1..=MAX_FRAME_SIDE).contains(n));
        let is_sound = |count: &Count| match count {
            _ if count.columns() > self.meanings.len() => false,
            Count::Bins(edges) => (2..=MAX_BINS + 1).contains(&edges.len()) && edges.is_sorted(),
            Count::Rows(cells) => has_area(cells),
            Count::Totals(cells, quantity) => has_area(cells) && quantity.level < 4,
        };
        match &self.question {
            Question::Summary(are_logs) => are_logs.len() == self.meanings.len(),
            Question::Counts(counts) => counts.len() <= MAX_COUNTS && counts.iter().all(is_sound),
        }
    }
}

/// Numbers are little-endian, a list starts with its length, and an enum with a byte for its variant.
trait Wire: Sized {
    fn write(&self, bytes: &mut Vec<u8>);
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Wire for $number {
            fn write(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self::from_le_bytes(bytes.split_off(..size_of::<Self>())?.try_into().ok()?))
            }
        }
    )+};
}
numbers!(u8, u32, i64, f64);

macro_rules! structs {
    ($($name:ident { $($field:ident),+ })+) => {$(
        impl Wire for $name {
            fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$field.write(bytes);)+
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Wire::read(bytes)?),+ })
            }
        }
    )+};
}
structs! {
    Map { is_log, origin, span, length }
    Cells { maps, counts }
    Quantity { aggregate, map, table, level }
}

macro_rules! enums {
    ($($name:ident { $($tag:literal: $variant:ident { $($key:tt: $field:ident),* }),+ })+) => {$(
        impl Wire for $name {
            fn write(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant { $($key: $field),* } => {
                        bytes.push($tag);
                        $($field.write(bytes);)*
                    })+
                }
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                match u8::read(bytes)? {
                    $($tag => {
                        $(let $field = Wire::read(bytes)?;)*
                        Some(Self::$variant { $($key: $field),* })
                    })+
                    _ => None,
                }
            }
        }
    )+};
}
enums! {
    Aggregate { 0: Mean {}, 1: Least {}, 2: Greatest {} }
    Meaning { 0: Numbers {}, 1: Times { epoch: seconds }, 2: Categories { 0: names } }
    Count { 0: Bins { 0: edges }, 1: Rows { 0: cells }, 2: Totals { 0: cells, 1: quantity } }
    Question { 0: Summary { 0: are_logs }, 1: Counts { 0: counts } }
}

impl Wire for bool {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push((*self).into());
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(u8::read(bytes)? != 0)
    }
}

impl Wire for usize {
    fn write(&self, bytes: &mut Vec<u8>) {
        (*self as i64).write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        i64::read(bytes)?.try_into().ok()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        write_list(self, bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::read(bytes)?).map(|_| T::read(bytes)).collect()
    }
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.write(bytes));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        (0..N).map(|_| T::read(bytes)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

impl Wire for String {
    fn write(&self, bytes: &mut Vec<u8>) {
        write_list(self.as_bytes(), bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Wire::read(bytes)?).ok()
    }
}

impl Wire for std::sync::Arc<[String]> {
    fn write(&self, bytes: &mut Vec<u8>) {
        write_list(self, bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Vec::read(bytes).map(Into::into)
    }
}

fn write_list(items: &[impl Wire], bytes: &mut Vec<u8>) {
    items.len().write(bytes);
    items.iter().for_each(|item| item.write(bytes));
}
