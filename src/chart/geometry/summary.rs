//! How many rows can be shown, and between which limits they lie.

use super::channel::{anchor_of, value_of_key};
use super::launch::Threads;
use super::{Channel, GeometryBuilder};
use crate::Result;
use crate::chart::Column;
use crate::chart::column::{Kind, Source};
use crate::chart::scale::Map;
use crate::device::gpu::resources;
use crate::loops;

#[derive(Clone, Copy, Debug)]
pub struct Summary {
    /// The rows in which no column's value is missing.
    pub points: u64,
    /// Each column's least and greatest value in those rows, if there are any.
    pub extents: [[f64; 2]; 4],
}

impl Summary {
    pub const EMPTY: Self = Self { points: 0, extents: [[f64::INFINITY, f64::NEG_INFINITY]; 4] };

    pub fn merge(self, other: Self) -> Self {
        let extents = std::array::from_fn(|column| {
            let [[low, high], [other_low, other_high]] =
                [self.extents[column], other.extents[column]];
            [low.min(other_low), high.max(other_high)]
        });
        Self { points: self.points + other.points, extents }
    }
}

impl GeometryBuilder<'_> {
    /// Each of up to four columns comes with whether its values must be above zero.
    pub async fn summarize(&mut self, columns: &[(&Column, bool)]) -> Result<Summary> {
        let plain = |&(column, is_log)| Channel::new(column, Map { is_log, ..Map::IDENTITY });
        let mut channels: Vec<_> = columns.iter().map(plain).collect();
        let is_on_host = |channel: &Channel<'_>| channel.column.host_values().is_some();
        if self.is_cpu() || channels.iter().all(is_on_host) {
            return Ok(on_host(&channels));
        }
        if channels[0].column.is_empty() {
            return Ok(Summary::EMPTY);
        }

        // Beside a buffer, a column of 64-bit values is read in terms of its own limits.
        let mut own_limits = [None; 4];
        for (channel, own) in channels.iter_mut().zip(&mut own_limits) {
            let [low, high] = *own.insert(match &channel.column.source {
                Source::Device(_) => continue,
                Source::Host(..) => on_host(&[*channel]).extents[0],
                Source::Tensor { tensor, .. } => {
                    self.wide_extent(tensor, channel.map.is_log).await?
                }
            });
            if !channel.map.is_log && low <= high {
                let span = (high - low).clamp(1e-290, f64::MAX);
                channel.map =
                    Map { origin: low, span: span.max(1e-15 * low.abs()), ..Map::IDENTITY };
            }
        }
        let totals = self.zeros::<[u32; 9]>(1)?;
        let (threads, buffers) = (Threads::PerRows(8), resources![totals]);
        self.run_over("chart/summary", threads, &buffers, channels.iter().copied(), |columns| {
            columns
        })?;
        let totals = self.fetch_last(&totals).await?;

        let mut summary = Summary { points: totals[0].into(), ..Summary::EMPTY };
        for (column, &channel) in channels.iter().enumerate().filter(|_| totals[0] > 0) {
            let keys = [!totals[5 + column], totals[1 + column]];
            summary.extents[column] = [0, 1].map(|end| match &channel.column.source {
                Source::Device(strided) => value_of_key(strided.kind, keys[end]),
                _ => {
                    let (anchor, found) =
                        (anchor_of(channel.map), value_of_key(Kind::F32, keys[end]));
                    // The column's own limit is exact, and is the one unless its row is not shown.
                    let is_it = |&own: &f64| {
                        (anchor.apply(own) - found).abs() <= 1e-6 * found.abs().max(1.0)
                    };
                    own_limits[column]
                        .map(|own| own[end])
                        .filter(is_it)
                        .unwrap_or(anchor.invert(found))
                }
            });
        }
        Ok(summary)
    }
}

fn on_host(channels: &[Channel<'_>]) -> Summary {
    let readers: Vec<_> = channels.iter().map(|channel| channel.read()).collect();
    let add_row = |mut summary: Summary, row| {
        let mut values = [0.0; 4];
        for (value, reader) in values.iter_mut().zip(&readers) {
            *value = reader.value(row);
            if !reader.map.accepts(*value) {
                return summary;
            }
        }
        summary.points += 1;
        for ([low, high], value) in summary.extents.iter_mut().zip(values) {
            (*low, *high) = (low.min(value), high.max(value));
        }
        summary
    };
    let rows = channels[0].column.len();
    let in_blocks = loops::map_blocks(rows, &|block| block.fold(Summary::EMPTY, add_row));
    in_blocks.into_iter().fold(Summary::EMPTY, Summary::merge)
}
