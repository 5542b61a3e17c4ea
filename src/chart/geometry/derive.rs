//! New columns from old ones, row by row.

use bytemuck::{Pod, Zeroable};

use super::launch::{Columns, Threads};
use super::{Channel, GeometryBuilder};
use crate::chart::Column;
use crate::chart::scale::Map;
use crate::device::gpu::{Kernel, resources};
use crate::{Buffer, Result, loops};

/// What a row's values `a`, `b` and `c` become. An absent column holds zeros.
#[derive(Clone, Copy)]
pub enum Formula {
    /// The ends of an error bar that reaches `b` below `a` and `c` above it.
    Errors,
    /// The foot and the top of a height `a` that stands on the total `b`, and then both totals
    /// anew. If the stack `diverges`, a negative height hangs from the total `c`.
    Stack { diverges: bool },
    /// `a` and `b`, raised to `floor`. Both are missing if any of the three is.
    Pair { floor: f64 },
    /// For the rows whose `b` is `place` or absent: `a` if it lies within `limits`, and then `a` if
    /// it does not. Other rows keep `c` as the second. The third is `place`.
    Group { place: f64, limits: [f64; 2] },
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub terms: [f32; 4],
}

impl Formula {
    fn apply(self, [a, b, c]: [Option<f64>; 3]) -> [f64; 4] {
        const MISSING: f64 = f64::NAN;
        let (given, [a, b, c]) = ([b, c], [a, b, c].map(|value| value.unwrap_or(0.0)));
        match self {
            Self::Errors | Self::Pair { .. } if [a, b, c].iter().any(|it| it.is_nan()) => {
                [MISSING; 4]
            }
            Self::Errors => [a - b.abs(), a + c.abs(), 0.0, 0.0],
            Self::Pair { floor } => [a.max(floor), b.max(floor), 0.0, 0.0],
            Self::Stack { .. } if a.is_nan() => [MISSING, MISSING, b, c],
            Self::Stack { diverges: true } if a < 0.0 => [c, c + a, b, c + a],
            Self::Stack { .. } => [b, b + a, b + a, c],
            Self::Group { place, limits: [low, high] } => match given[0].is_none_or(|b| b == place)
            {
                true if (low..=high).contains(&a) => [a, MISSING, place, 0.0],
                true => [MISSING, a, place, 0.0],
                false => [MISSING, given[1].unwrap_or(MISSING), place, 0.0],
            },
        }
    }

    /// Its number and its terms in the kernels.
    fn encode(self) -> (u32, [f64; 4]) {
        match self {
            Self::Errors => (0, [0.0; 4]),
            Self::Stack { diverges } => (1, [f64::from(u8::from(diverges)), 0.0, 0.0, 0.0]),
            Self::Pair { floor } => (2, [floor, 0.0, 0.0, 0.0]),
            Self::Group { place, limits: [low, high] } => (3, [place, low, high, 0.0]),
        }
    }
}

impl GeometryBuilder<'_> {
    /// The first `N` results, from equally long columns of which the first is there. They are
    /// `f64`s on the host if all the columns are, and else `f32`s in a buffer.
    pub fn derive<const N: usize>(
        &mut self,
        formula: Formula,
        columns: [Option<&Column>; 3],
    ) -> Result<[Column; N]> {
        if columns
            .iter()
            .flatten()
            .all(|column| column.is_empty() || column.host_values().is_some())
        {
            let derived = on_host(formula, columns);
            return Ok(std::array::from_fn(|part| derived.iter().map(|row| row[part]).collect()));
        }
        let all = Column::interleaved(&self.derive_buffer(formula, columns)?);
        Ok(std::array::from_fn(|part| all[part].clone()))
    }

    /// The values of a short column, with NaN for those that are missing.
    pub async fn read_column(&mut self, column: &Column) -> Result<Vec<f64>> {
        let (copy, columns) = (Formula::Pair { floor: f64::MIN }, [Some(column), None, None]);
        if column.is_empty() || self.is_on_host(column) {
            return Ok(on_host(copy, columns).iter().map(|row| row[0]).collect());
        }
        let rows = self.derive_buffer(copy, columns)?;
        Ok(self.fetch(&rows).await?.iter().map(|row| row[0].into()).collect())
    }

    fn derive_buffer(
        &mut self,
        formula: Formula,
        columns: [Option<&Column>; 3],
    ) -> Result<Buffer<[f32; 4]>> {
        if self.is_cpu() {
            let derived = on_host(formula, columns);
            return Ok(self.tabulate(derived.len(), |row| derived[row].map(|value| value as f32)));
        }
        let ((number, terms), derived) =
            (formula.encode(), self.buffer(columns[0].map_or(0, Column::len))?);
        let terms = terms.map(|term| (term as f32).clamp(f32::MIN, f32::MAX));
        let kernel = Kernel::new("chart/derive").with("FORMULA", number);
        let channels =
            columns.map(|column| column.map(|column| Channel::new(column, Map::IDENTITY)));
        self.run_over(kernel, Threads::PerRows(1), &resources![derived], channels, |columns| {
            Params { columns, terms }
        })?;
        Ok(derived)
    }
}

fn on_host(formula: Formula, columns: [Option<&Column>; 3]) -> Vec<[f64; 4]> {
    let rows = columns[0].map_or(0, Column::len);
    let readers = columns.map(|column| {
        column.filter(|_| rows > 0).map(|column| Channel::new(column, Map::IDENTITY).read())
    });
    loops::tabulate(rows, |row| {
        let values =
            readers.each_ref().map(|reader| reader.as_ref().map(|reader| reader.value(row)));
        formula
            .apply(values.map(|value| value.map(|it| if it.is_finite() { it } else { f64::NAN })))
    })
}
