//! Which rows a plot gets, and where its line breaks.

use std::collections::HashMap;

use crate::table::Table;
use crate::table::cell::quoted;
use crate::table::data::{ColumnData, GAP};
use crate::table::date::DAY_SECONDS;
use crate::table::positions::across_midnights;

/// Up to this many bars are all drawn, so that translucent ones show how they pile up.
const FEW_BARS: usize = 1000;
/// A bar must be this many times as tall as those over it to show by half a pixel.
const TALLER: f64 = 1.0005;

/// The rising `rows`, with a gap wherever a blank line lies between two, as in gnuplot.
pub fn with_gaps(table: &Table, rows: &[u32]) -> Vec<u32> {
    let block = |row: u32| table.block_starts.partition_point(|&start| start <= row);
    let blocks: Vec<_> = rows.chunk_by(|&a, &b| block(a) == block(b)).collect();
    // A file may be double-spaced, or have a block for each step of time.
    if 2 * blocks.len() > rows.len() { rows.into() } else { blocks.join(&GAP) }
}

/// Moves the times of day in `x` to the next day where one of the `runs` of rows passes midnight.
/// With `within_a_day`, it does so only if no run then lasts longer.
pub fn unwrap_clock(table: &Table, x: &mut ColumnData, runs: &[Vec<u32>], within_a_day: bool) {
    let runs = runs.iter().flat_map(|rows| rows.split(|&row| row == GAP));
    let unwrap = |rows| {
        let times = across_midnights(x.at(rows))?;
        let [first, last] =
            [f64::min, f64::max].map(|pick| times.iter().copied().fold(f64::NAN, pick));
        let is_too_long = within_a_day && last - first >= DAY_SECONDS;
        (!is_too_long).then_some((rows, times))
    };
    let Some(runs) = runs.map(unwrap).collect::<Option<Vec<_>>>() else { return };
    let mut first_moved = None;
    for (&row, time) in runs.iter().flat_map(|(rows, times)| rows.iter().zip(times)) {
        if *time > std::mem::replace(&mut x.values[row as usize], *time) {
            first_moved.get_or_insert(row);
        }
    }
    if let Some(row) = first_moved {
        x.passes_midnight = true;
        let (name, line) = (quoted(&x.name), table.line(row as usize));
        table.note(format!("{name} passes midnight, so line {line} is taken to be on a later day"));
    }
}

/// `rows` without those whose bar lies wholly under another. Each bar covers a good part of the
/// chart, so drawing them all would cost the rows times the pixels.
pub fn uncovered_bars(
    x: &ColumnData,
    y: &ColumnData,
    color: Option<&ColumnData>,
    rows: &[u32],
) -> Vec<u32> {
    if rows.len() <= FEW_BARS {
        return rows.into();
    }
    let [place, height] = [x, y].map(|column| move |row: u32| column.values[row as usize]);
    // Bars of one colour cover each other in any order. Otherwise the later is on top.
    let mut top_first: Vec<_> = rows.iter().rev().copied().collect();
    if color.is_none() {
        top_first.sort_by(|&a, &b| height(b).abs().total_cmp(&height(a).abs()));
    }
    let mut tallest = HashMap::new();
    top_first.retain(|&row| {
        let (place, height) = (place(row), height(row));
        // The plot counts the rows that it skips.
        if !place.is_finite() || !height.is_finite() {
            return true;
        }
        let tallest = tallest.entry((place.to_bits(), height > 0.0)).or_insert(-1.0);
        let shows = height.abs() > *tallest * TALLER;
        if shows {
            *tallest = height.abs();
        }
        shows
    });
    top_first.sort_unstable();
    top_first
}
