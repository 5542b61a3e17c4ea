//! The quartiles, whiskers and outliers of a box plot.

use super::{Axes, Derived};
use crate::chart::geometry::{Formula, GeometryBuilder, Summary};
use crate::chart::limits::extent;
use crate::chart::scale::{Map, warp};
use crate::chart::{ChartError, Column, Plot};
use crate::{Error, Result};

const MAX_BOXES: u64 = 1024;
/// A whisker is at most this many times as long as its box.
const WHISKER: f64 = 1.5;

pub struct Boxes {
    /// The place of each, and from the bottom its whisker, its quartiles and its other whisker.
    pub each: Vec<(f64, [f64; 5])>,
    /// The places and values of the rows beyond the whiskers. Other rows may be there as missing.
    pub outliers: [Column; 2],
    /// From each place to the sides of its box, warped.
    pub offsets: [f64; 2],
}

pub async fn measure(
    plot: &Plot,
    axes: &Axes,
    builder: &mut GeometryBuilder<'_>,
) -> Result<(Summary, Derived)> {
    let [along, up] = plot.axes().map(|axis| Map { is_log: axes[axis].is_log, ..Map::IDENTITY });
    let (places, values) = (&plot.coordinates[0], &plot.coordinates[1]);
    let on_host = places.host_values();
    let on_host = on_host
        .ok_or(ChartError::InvalidSetting { setting: "places of boxes", rule: "on the host" })?;
    let mut distinct: Vec<_> =
        on_host.iter().copied().filter(|&place| along.accepts(place)).collect();
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    Error::check_limit("boxes in a plot", distinct.len() as u64, MAX_BOXES)?;
    let box_of = |row: usize| {
        let place = on_host[row % on_host.len()];
        along.accepts(place).then(|| distinct.partition_point(|&other| other < place))
    };

    // A GPU may flush a subnormal value to zero.
    let least = if up.is_log && values.host_values().is_none() {
        f32::MIN_POSITIVE.into()
    } else {
        f64::MIN
    };
    let mut tally = Tally { summary: Summary::EMPTY, each: Vec::new() };
    let outliers = if builder.is_on_host(values) || values.is_empty() || distinct.is_empty() {
        let mut groups = vec![Vec::new(); distinct.len()];
        if !distinct.is_empty() {
            for (row, value) in builder.read_column(values).await?.into_iter().enumerate() {
                box_of(row)
                    .filter(|_| up.accepts(value) && value >= least)
                    .into_iter()
                    .for_each(|at| groups[at].push(value));
            }
        }
        let mut outliers = [Vec::new(), Vec::new()];
        for (&place, mut group) in distinct.iter().zip(groups).filter(|it| !it.1.is_empty()) {
            group.sort_unstable_by(f64::total_cmp);
            let count = group.len() as u64;
            let quartiles = quartiles(count, ranks(count).map(|rank| group[rank as usize]));
            let [low, high] = fences(quartiles);
            let (within, beyond): (Vec<_>, Vec<_>) =
                group.iter().partition(|value| (low..=high).contains(*value));
            tally.add(
                place,
                count,
                [group[0], group[group.len() - 1]],
                quartiles,
                extent(within).unwrap_or([high, low]),
            );
            outliers[0].extend(beyond.iter().map(|_| place));
            outliers[1].extend(beyond);
        }
        outliers.map(Column::from)
    } else {
        // Their numbers are exact as `f32`s, where the places may not be.
        let numbers = (places.len() > 1).then(|| {
            (0..places.len())
                .map(|row| box_of(row).map_or(f64::NAN, |at| at as f64))
                .collect::<Column>()
        });
        let mut outliers = None;
        for (number, &place) in distinct.iter().enumerate() {
            let group = |limits| Formula::Group { place: number as f64, limits };
            let [members] =
                builder.derive(group([least, f64::MAX]), [Some(values), numbers.as_ref(), None])?;
            let Summary { points: count @ 1.., extents } =
                builder.summarize(&[(&members, false)]).await?
            else {
                continue;
            };
            let quartiles = quartiles(count, builder.select(&members, ranks(count)).await?);
            let ([low, high], earlier) =
                (fences(quartiles), outliers.as_ref().map(|[_, values]: &[Column; 2]| values));
            let [within, beyond, zeros] = builder
                .derive(group([low.max(least), high]), [Some(values), numbers.as_ref(), earlier])?;
            tally.add(
                place,
                count,
                extents[0],
                quartiles,
                builder.summarize(&[(&within, false)]).await?.extents[0],
            );
            outliers = Some([if numbers.is_some() { places.clone() } else { zeros }, beyond]);
        }
        outliers.unwrap_or_else(|| [Vec::new().into(), Vec::new().into()])
    };
    Ok((tally.summary, Derived::Boxes(Boxes { each: tally.each, outliers, offsets: [0.0; 2] })))
}

impl Boxes {
    /// Takes the places of the outliers to the middles of their boxes.
    /// Those of a single box in a buffer are zeros.
    pub fn outlier_map(&self, along: Map) -> Map {
        let along = along.shifted(self.offsets[0].midpoint(self.offsets[1]));
        match self.each[..] {
            [(place, _)] if self.outliers[0].host_values().is_none() => {
                Map { is_log: false, ..along.shifted(warp(place, along.is_log)) }
            }
            _ => along,
        }
    }
}

struct Tally {
    summary: Summary,
    each: Vec<(f64, [f64; 5])>,
}

impl Tally {
    /// `all` is the extent of a box's values, and `within` that of those inside its fences.
    fn add(
        &mut self,
        place: f64,
        count: u64,
        all: [f64; 2],
        [low, median, high]: [f64; 3],
        within: [f64; 2],
    ) {
        let mut own = Summary { points: count, ..Summary::EMPTY };
        own.extents[..2].copy_from_slice(&[[place; 2], all]);
        self.summary = self.summary.merge(own);
        self.each.push((place, [within[0].min(low), low, median, high, within[1].max(high)]));
    }
}

/// Those of the values on either side of each quartile.
fn ranks(count: u64) -> [u32; 6] {
    std::array::from_fn(|index| {
        (((index as u64 / 2 + 1) * (count - 1) + 3 * (index as u64 % 2)) / 4) as u32
    })
}

fn quartiles(count: u64, ranked: [f64; 6]) -> [f64; 3] {
    std::array::from_fn(|index| {
        let share = ((index as u64 + 1) * (count - 1) % 4) as f64 / 4.0;
        ranked[2 * index] * (1.0 - share) + ranked[2 * index + 1] * share
    })
}

fn fences([low, _, high]: [f64; 3]) -> [f64; 2] {
    [low - WHISKER * (high - low), high + WHISKER * (high - low)]
}
