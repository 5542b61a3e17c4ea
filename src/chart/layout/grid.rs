//! Which cells of a figure's grid each chart takes.

use std::collections::HashSet;
use std::ops::Range;

use crate::chart::axis::{X, Y};
use crate::chart::{Chart, Figure, Sharing};

#[derive(Clone, PartialEq)]
pub struct Grid {
    /// Of columns and of rows.
    pub counts: [usize; 2],
    /// The columns and the rows of each chart.
    pub slots: Vec<[Range<usize>; 2]>,
}

impl Grid {
    /// For a figure that has been checked.
    pub fn of(figure: &Figure) -> Self {
        let span = |chart: &Chart| chart.span.unwrap_or([1, 1]);
        let columns = figure.columns.min(figure.charts.iter().map(|it| span(it)[X]).sum()).max(1);
        let cells = |[across, down]: &[Range<usize>; 2]| {
            Vec::from_iter(
                down.clone()
                    .flat_map(|row| across.clone().map(move |column| row * columns + column)),
            )
        };
        let (mut taken, mut next, mut slots) = (HashSet::new(), 0, Vec::new());
        for [width, height] in figure.charts.iter().map(span) {
            let slot = loop {
                let (column, row) = (next % columns, next / columns);
                let slot = [column..column + width, row..row + height];
                next += 1;
                if slot[X].end <= columns && cells(&slot).iter().all(|cell| !taken.contains(cell)) {
                    break slot;
                }
            };
            taken.extend(cells(&slot));
            slots.push(slot);
        }
        Self { counts: [columns, slots.iter().map(|slot| slot[Y].end).max().unwrap_or(1)], slots }
    }

    /// For each chart, the first one that it shares an axis with.
    pub fn groups(&self, sharing: Sharing) -> Vec<usize> {
        let first_in_line = |own: usize, axis: usize| {
            self.slots.iter().position(|other| other[axis].start == self.slots[own][axis].start)
        };
        let first = |own| match sharing {
            Sharing::None => own,
            Sharing::All => 0,
            Sharing::Columns => first_in_line(own, X).unwrap_or(own),
            Sharing::Rows => first_in_line(own, Y).unwrap_or(own),
        };
        (0..self.slots.len()).map(first).collect()
    }

    /// The chart whose labels on `axis` could serve this one too: right below it, or to its left.
    pub fn labelled_by(&self, chart: usize, axis: usize) -> Option<usize> {
        let own = &self.slots[chart];
        self.slots.iter().position(|other| {
            let touches =
                if axis == X { other[Y].start == own[Y].end } else { other[X].end == own[X].start };
            touches && other[axis] == own[axis]
        })
    }
}
