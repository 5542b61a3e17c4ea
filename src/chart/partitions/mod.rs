//! Histograms and densities of rows that lie in parts, on other devices or machines.

mod wire;

use std::fmt;
use std::mem::discriminant;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::column::Meaning;
use super::geometry::{Count, GeometryBuilder, Summary, Uploads};
use super::{ChartError, Column, Plot};
use crate::device::gpu::block_on;
use crate::{Buffer, Device, Error, Result};

/// What a figure needs to know of the rows of a plot [in partitions](Plot::with_partitions): first
/// their limits, and then their counts in its bins or cells.
///
/// ```
/// use windrule::Device;
/// use windrule::chart::{Chart, Figure, Plot, Plotter, Query};
///
/// let parts = [Plot::histogram([1.0, 2.0, 2.0]), Plot::histogram([9.0, f64::NAN])];
/// let whole = Plot::histogram([]).with_partitions(move |query| {
///     // A worker would get these bytes, and send its tally back.
///     let sent = Query::from_bytes(&query.to_bytes())?;
///     let mut tally = sent.tally(&Device::cpu(), &parts[0])?;
///     query.merge(&mut tally, &sent.tally(&Device::cpu(), &parts[1])?)?;
///     Ok(tally)
/// });
/// let figure = Figure::new(640, 480).with_chart(Chart::new().with_plot(whole));
/// let report = Plotter::new(&Device::cpu()).describe(&figure)?;
/// assert_eq!((report.charts[0].plots[0].points, report.charts[0].plots[0].skipped), (4, 1));
/// # Ok::<(), windrule::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    /// The terms of each column's axis.
    meanings: Vec<Meaning>,
    question: Question,
}

#[derive(Clone, Debug, PartialEq)]
enum Question {
    /// With whether each column's values must be above zero.
    Summary(Vec<bool>),
    /// Their words follow each other.
    Counts(Vec<Count>),
}

/// The tally of a summary.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Overview {
    pub rows: u64,
    points: u64,
    extents: [[f64; 2]; 4],
    /// 1 if a value of the first column can have a fraction.
    pub has_fractions: u64,
}

type Ask = dyn Fn(&Query) -> Result<Vec<u32>> + Send + Sync;

pub(super) struct Partitions(AssertUnwindSafe<Arc<Ask>>);

impl Plot {
    /// Takes the rows of a histogram or a density from partitions, such as those of a cluster, so
    /// that only limits and counts travel. With one back end throughout, the picture is that of all
    /// the rows in one plot.
    ///
    /// `ask` has each partition [tally](Query::tally) the query, and [merges](Query::merge) the tallies
    /// in any order. The plot's own columns only tell whether the values are numbers, times or names,
    /// and may be empty. One of names must [list them all](Column::coded).
    #[must_use]
    pub fn with_partitions(
        self,
        ask: impl Fn(&Query) -> Result<Vec<u32>> + Send + Sync + 'static,
    ) -> Self {
        Self { partitions: Some(Partitions(AssertUnwindSafe(Arc::new(ask)))), ..self }
    }

    /// The coordinates of a histogram or a density, and then its colour values.
    fn counted_columns(&self) -> Vec<&Column> {
        self.coordinates.iter().chain(self.color_values()).collect()
    }

    /// The words of each count of its rows, wherever those lie.
    pub(super) fn count<const N: usize>(
        &self,
        counts: [Count; N],
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<[Buffer<u32>; N]> {
        let buffers: Result<Vec<_>> = match &self.partitions {
            None => counts.iter().map(|it| it.run(&self.counted_columns(), builder)).collect(),
            Some(partitions) => {
                let tally = partitions.ask(self, Question::Counts(counts.to_vec()))?;
                let mut rest = &tally[..];
                let words = counts.iter().filter_map(|count| rest.split_off(..count.words()));
                words.map(|words| Buffer::from_slice(builder.device(), words)).collect()
            }
        };
        Ok(buffers?.try_into().expect("there is one for each count"))
    }
}

impl Partitions {
    /// The values of each column of `plot` must be above zero where `are_logs` says so.
    pub fn summarize(&self, plot: &Plot, are_logs: Vec<bool>) -> Result<Overview> {
        let overview = Overview::read(&self.ask(plot, Question::Summary(are_logs))?);
        let is_sound = overview.points <= overview.rows;
        ChartError::check(is_sound, "tally of partitions", "that of its query")?;
        Ok(overview)
    }

    fn ask(&self, plot: &Plot, question: Question) -> Result<Vec<u32>> {
        let meanings = plot.counted_columns().iter().map(|it| it.meaning().clone()).collect();
        let query = Query { meanings, question };
        let tally = (self.0.0)(&query)?;
        query.check_tally(&tally).map(|()| tally)
    }
}

impl Query {
    /// Counts one partition on `device`. `part` is a plot of the same kind as the whole, with the
    /// partition's columns. Its settings play no part.
    pub fn tally(&self, device: &Device, part: &Plot) -> Result<Vec<u32>> {
        block_on(self.tally_async(device, part))
    }

    /// The awaited form of [`tally`](Self::tally).
    pub async fn tally_async(&self, device: &Device, part: &Plot) -> Result<Vec<u32>> {
        let (mut part, mut uploads) = (part.clone(), Uploads::default());
        let builder = &mut GeometryBuilder::new(device, &mut uploads);
        part.check()?;
        part.columns().try_for_each(|(_, column)| column.check_device(device))?;
        part.load_tensors(builder)?;
        let columns = self.align(&part)?;
        let (rows, columns) = (columns[0].len() as u64, Vec::from_iter(&columns));
        match &self.question {
            Question::Summary(are_logs) => {
                let has_fractions = (rows > 0 && !columns[0].is_whole()).into();
                let columns = Vec::from_iter(columns.into_iter().zip(are_logs.iter().copied()));
                let Summary { points, extents } = builder.summarize(&columns).await?;
                Ok(Overview { rows, points, extents, has_fractions }.words().into())
            }
            Question::Counts(_) if rows == 0 => Ok(vec![0; self.words()]),
            Question::Counts(counts) => {
                let mut tally = Vec::new();
                for count in counts {
                    let words = count.run(&columns, builder)?;
                    tally.extend(builder.fetch(&words).await?);
                }
                Ok(tally)
            }
        }
    }

    /// Adds to `tally` that of `more` partitions. A bin or a cell may have 2³² − 1 rows in all.
    pub fn merge(&self, mut tally: &mut [u32], mut more: &[u32]) -> Result<()> {
        self.check_tally(tally).and(self.check_tally(more))?;
        let Question::Counts(counts) = &self.question else {
            let [own, more] = [&*tally, more].map(Overview::read);
            let Summary { points, extents } = own.summary().merge(more.summary());
            let (rows, has_fractions) =
                (own.rows + more.rows, own.has_fractions | more.has_fractions);
            tally.copy_from_slice(Overview { rows, points, extents, has_fractions }.words());
            return Ok(());
        };
        counts.iter().try_for_each(|count| {
            let parts = tally.split_off_mut(..count.words()).zip(more.split_off(..count.words()));
            let (words, more) = parts.expect("the lengths are checked");
            count.merge(words, more)
        })
    }

    /// The columns of `part` in the terms of the whole plot's axes.
    fn align(&self, part: &Plot) -> Result<Vec<Column>, ChartError> {
        let mut columns: Vec<Column> = part.counted_columns().into_iter().cloned().collect();
        let fits = |(column, whole): (&Column, &Meaning)| match (column.meaning(), whole) {
            (Meaning::Categories(own), Meaning::Categories(all)) if !all.starts_with(own) => {
                let all: std::collections::HashSet<_> = all.iter().collect();
                own.iter().all(|name| all.contains(name))
            }
            (own, whole) => discriminant(own) == discriminant(whole),
        };
        ChartError::check(
            part.kind.counts_rows()
                && columns.len() == self.meanings.len()
                && columns.iter().zip(&self.meanings).all(fits),
            "columns of a partition",
            "of the kinds that the whole plot has, with no other names",
        )?;
        columns.iter_mut().zip(&self.meanings).for_each(|(column, whole)| column.align(whole));
        Ok(columns)
    }

    fn words(&self) -> usize {
        match &self.question {
            Question::Summary(_) => size_of::<Overview>() / size_of::<u32>(),
            Question::Counts(counts) => counts.iter().map(Count::words).sum(),
        }
    }

    fn check_tally(&self, tally: &[u32]) -> Result<()> {
        let (what, expected, found) = ("the tally of partitions", self.words(), tally.len());
        if found == expected {
            Ok(())
        } else {
            Err(Error::LengthMismatch { what, expected, found })
        }
    }
}

impl Overview {
    pub fn summary(&self) -> Summary {
        Summary { points: self.points, extents: self.extents }
    }

    fn read(words: &[u32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(words))
    }

    fn words(&self) -> &[u32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }
}

impl Clone for Partitions {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)))
    }
}

impl fmt::Debug for Partitions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Partitions").finish_non_exhaustive()
    }
}
