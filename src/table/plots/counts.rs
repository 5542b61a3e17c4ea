//! Plots whose marks sum up many rows: histograms, counted names, boxes and pies.

use std::slice;

use super::roles::Roles;
use super::series::{Builder, shared_axis};
use super::{Content, Series, Tally};
use crate::chart::{Column, Plot};
use crate::table::data::{ColumnData, MAX_NAMES, Meaning, warn_of_gaps};
use crate::table::error::Result;

impl Builder<'_> {
    pub fn histogram(mut self, columns: &[usize]) -> Result<Content> {
        let read = if columns.len() == 1 { ColumnData::positions } else { ColumnData::numeric };
        let mut counted: Vec<_> =
            columns.iter().map(|&at| read(self.table, at)).collect::<Result<_>>()?;
        if counted[0].categories().is_some() {
            return self.count_names(counted.remove(0));
        }
        warn_of_gaps(self.table, &counted, self.options.x_axis.is_log);
        self.split_or_refuse("counts")?;
        let has_panels = self.groups.iter().any(|group| group.panel > 0);
        let bins = has_panels.then(|| self.shared_bins(&counted)).flatten();
        let series = self.series_for(&counted, |number, rows| {
            let plot = Plot::histogram(counted[number].column(rows));
            let plot = bins.iter().fold(plot, |plot, &(_, count)| plot.with_bins(count));
            (plot.with_stacked(self.options.is_stacked), Tally::AS_REPORTED)
        })?;
        let x_limits = bins.map(|(limits, _)| limits);
        Ok(Content { x_limits, ..self.counts(series, shared_axis(counted)?) })
    }

    /// The limits and the number of bins for all panels, whose counts could not be compared if each
    /// chose its own.
    fn shared_bins(&self, counted: &[ColumnData]) -> Option<([f64; 2], usize)> {
        let is_log = self.options.x_axis.is_log;
        let values = counted.iter().flat_map(|column| column.values.iter().copied());
        let shown = values.filter(|&value| value.is_finite() && (value > 0.0 || !is_log));
        let (least, most) = (shown.clone().reduce(f64::min)?, shown.reduce(f64::max)?);
        // The Rice rule, for the largest group.
        let rows = self.groups.iter().map(|group| group.rows.len()).max()?;
        let count = (2.0 * (rows as f64).cbrt()).ceil();
        let rough = Some((most - least) / count).filter(|width| width.is_normal())?;
        if is_log || counted[0].is_time() {
            return Some(([least, most], count as usize));
        }
        let decade = 10_f64.powf(rough.log10().floor());
        let width =
            [1.0, 2.0, 5.0, 10.0].map(|it| it * decade).into_iter().find(|&it| it >= rough)?;
        let (first, last) = ((least / width).floor(), (most / width).floor() + 1.0);
        Some(([first * width, last * width], (last - first) as usize))
    }

    /// A bar for each name, as high as it is common.
    pub fn count_names(mut self, x: ColumnData) -> Result<Content> {
        x.warn_of_gaps(self.table, false);
        self.split_or_refuse("counts")?;
        let places = places_of_names(&x);
        let series = self.series_for(slice::from_ref(&x), |_, rows| {
            let plot = Plot::bars(places.clone(), totals(&x, None, &places, rows).0);
            let nameless = x.at(rows).filter(|name| name.is_nan()).count() as i64;
            (plot.with_stacked(self.options.is_stacked), Tally::Offset([0, nameless]))
        })?;
        Ok(self.counts(series, x))
    }

    fn counts(&self, series: Vec<Series>, x: ColumnData) -> Content {
        let title = if self.options.is_normalized { "density" } else { "count" };
        Content { series, x, y: ColumnData::numbers(title, Vec::new()), ..Content::default() }
    }

    /// A box for each place along x, or with no x for each y.
    pub fn boxes(mut self, roles: &Roles) -> Result<Content> {
        let table = self.table;
        let ys = roles.ys.iter().map(|&at| ColumnData::numeric(table, at));
        let ys: Vec<_> = ys.collect::<Result<_>>()?;
        warn_of_gaps(table, &ys, self.options.y_axis.is_log);
        self.split_or_refuse("boxes")?;
        let (series, x) = if let Some(column) = roles.x {
            let x = ColumnData::positions(table, column)?;
            x.warn_of_gaps(table, self.options.x_axis.is_log);
            let boxes = |y: usize, rows: &[u32]| Plot::boxes(x.column(rows), ys[y].column(rows));
            (self.series_for(&ys, |y, rows| (boxes(y, rows), Tally::AS_REPORTED))?, x)
        } else {
            let names: Vec<String> = ys.iter().map(|y| y.label().into()).collect();
            let all = ColumnData::numbers(&names.join(", "), Vec::new());
            let series = self.series_for(slice::from_ref(&all), |_, rows| {
                let places = (0..ys.len()).flat_map(|y| rows.iter().map(move |_| y as f64));
                let values: Column = ys.iter().flat_map(|y| y.at(rows)).collect();
                (Plot::boxes(places.collect::<Column>(), values), Tally::AS_REPORTED)
            })?;
            (series, ColumnData { meaning: Meaning::Names(names), ..ColumnData::default() })
        };
        Ok(Content { series, x, y: shared_axis(ys)?, ..Content::default() })
    }

    /// A slice for each name, with the sum of its rows' y, or else with their number.
    pub fn pie(self, roles: &Roles) -> Result<Content> {
        let (table, x) = (self.table, roles.x.expect("a pie has been given names"));
        let x = ColumnData::names(table, x, MAX_NAMES)?;
        let y = roles.ys.first().map(|&y| ColumnData::numeric(table, y)).transpose()?;
        [&x].into_iter().chain(&y).for_each(|column| column.warn_of_gaps(table, false));
        let (names, places) = (x.categories().unwrap_or_default(), places_of_names(&x));
        let series = self.series_for(slice::from_ref(y.as_ref().unwrap_or(&x)), |_, rows| {
            let (sums, tally) = totals(&x, y.as_ref(), &places, rows);
            (Plot::pie(Column::categories(names), sums), tally)
        })?;
        Ok(Content { series, ..Content::default() })
    }
}

fn places_of_names(x: &ColumnData) -> Vec<f64> {
    (0..x.categories().unwrap_or_default().len()).map(|name| name as f64).collect()
}

/// At each of the rising `places` of `x`, the sum of `y` in `rows`, or with no `y` their number.
pub fn totals(
    x: &ColumnData,
    y: Option<&ColumnData>,
    places: &[f64],
    rows: &[u32],
) -> (Vec<f64>, Tally) {
    let (mut sums, mut summed) = (vec![0.0; places.len()], 0);
    for (&row, place) in rows.iter().zip(x.at(rows)) {
        let value = y.map_or(1.0, |y| y.values[row as usize]);
        if place.is_finite() && value.is_finite() {
            sums[places.partition_point(|&known| known < place)] += value;
            summed += 1;
        }
    }
    (sums, Tally::Known([summed, rows.len() as u64 - summed]))
}
