//! Inferring a column's type from a sample of its cells.

use super::cell::Kind;
use super::layout::mode;
use super::number::Numeral;
use super::rows::Cells;

const SAMPLE_CELLS: usize = 1000;

#[derive(Clone)]
pub struct Inferred {
    /// A few cells of another kind do not change it.
    pub kind: Kind,
    /// What stands beside its numbers.
    pub unit: String,
    /// Whether it is text though half its cells or more are numbers or dates.
    pub is_mixed: bool,
}

impl Inferred {
    pub fn of(cells: &Cells) -> Self {
        let cells = cells.iter().filter(|cell| !cell.is_empty());
        let step = cells.clone().count().div_ceil(SAMPLE_CELLS).max(1);
        let found = cells.step_by(step).map(|cell| match Kind::of(cell) {
            Kind::Number => (Kind::Number, Numeral::parse(cell).expect("it is a number").unit),
            kind => (kind, String::new()),
        });
        let found: Vec<_> = found.filter(|(kind, _)| *kind != Kind::Missing).collect();
        let (kind, unit) = match mode(found.iter().cloned()) {
            None => (Kind::Missing, String::new()),
            Some((most, count)) if found.len() - count <= (count / 4).max(1) => most,
            Some(_) => (Kind::Text, String::new()),
        };
        let values = found.iter().filter(|(kind, _)| kind.is_value()).count();
        Self { kind, unit, is_mixed: kind == Kind::Text && 2 * values >= found.len() }
    }
}
