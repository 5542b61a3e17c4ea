//! A vector field as instances of its longest arrow.

use bytemuck::{Pod, Zeroable};
use kurbo::{BezPath, Vec2};

use super::bins::histogram;
use super::channel::Reader;
use super::launch::{Columns, Threads};
use super::{Channel, GeometryBuilder};
use crate::chart::marker::polygon;
use crate::device::gpu::resources;
use crate::{Result, Series, loops};

/// Sizes are counted by five of their bits at a time.
pub const DIGITS: usize = 32;
/// A vector gets the longest arrow from this many times the size that nine in ten stay under.
const MOST_OVER_TYPICAL: f32 = 2.0;

/// The longest arrow, in pixels. Shorter ones are thinner by the square root of their share.
pub struct ArrowStyle {
    pub length: f64,
    pub shaft: f64,
    /// The width of the dot that stands for an arrow shorter than that.
    pub dot: f64,
    pub is_normalized: bool,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    /// The size from which a vector gets the longest arrow.
    pub longest: f32,
    /// Under this share of it, a vector is a dot.
    pub least_share: f32,
    pub dot: f32,
    pub is_normalized: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SizeParams {
    pub columns: Columns,
    /// A size's digit is its bits shifted right by this, less `first_digit`.
    pub shift: u32,
    pub first_digit: u32,
    pub padding: [u32; 2],
}

impl ArrowStyle {
    /// From the origin along x.
    pub fn outline(&self) -> BezPath {
        let (tip, half) = (self.length, self.shaft / 2.0);
        let head = (5.0 * self.shaft).min(0.45 * tip);
        let (neck, barb) = (tip - 0.85 * head, (0.42 * head).max(1.5 * half));
        let side = [(0.0, half), (neck, half), (tip - head, barb)];
        let mirrored = side.into_iter().rev().map(|(x, y)| (x, -y));
        polygon(side.into_iter().chain([(tip, 0.0)]).chain(mirrored))
    }
}

impl GeometryBuilder<'_> {
    /// The size that should get the longest arrow, and whether any vector exceeds it. The last two
    /// channels map a vector's parts to at most 1.
    pub async fn full_size(&mut self, channels: [Channel<'_>; 4]) -> Result<(f32, bool)> {
        // A radix selection of the ninetieth percentile, to a quarter of an octave.
        let (mut prefix, mut longer, mut longest) = (0, None, 0.0);
        for shift in [26, 21] {
            let totals = self.count_sizes(channels, shift, prefix * DIGITS as u32).await?;
            let longer = longer.get_or_insert(totals[..DIGITS].iter().sum::<u32>() / 10);
            let is_past = |&digit: &usize| {
                longer.checked_sub(totals[digit]).map(|rest| *longer = rest).is_none()
            };
            prefix = prefix * DIGITS as u32 + (0..DIGITS).rfind(is_past).unwrap_or(0) as u32;
            longest = f32::from_bits(totals[DIGITS]);
        }
        let most = MOST_OVER_TYPICAL * f32::from_bits((prefix + 1) << 21);
        Ok((longest.min(most).max(f32::MIN_POSITIVE), longest > most))
    }

    /// How many sizes above zero have each digit, and then the bits of the longest.
    async fn count_sizes(
        &mut self,
        channels: [Channel<'_>; 4],
        shift: u32,
        first_digit: u32,
    ) -> Result<Vec<u32>> {
        if channels.iter().all(|channel| self.is_on_host(channel.column)) {
            let (rows, readers) = (channels[0].column.len(), channels.map(Channel::read));
            let bits =
                |row| vector(&readers, row).map_or(0, |it| (it.x.hypot(it.y) as f32).to_bits());
            let bits = loops::tabulate(rows, bits);
            let mut totals = histogram(rows, DIGITS, |row| {
                let digit = (bits[row] >> shift).wrapping_sub(first_digit) as usize;
                (bits[row] != 0 && digit < DIGITS).then_some(digit)
            });
            totals.push(bits.into_iter().max().unwrap_or(0));
            return Ok(totals);
        }
        let totals = self.zeros::<u32>(DIGITS + 1)?;
        let params = |columns| SizeParams { columns, shift, first_digit, padding: [0; 2] };
        self.run_over("chart/longest", Threads::PerRows(8), &resources![totals], channels, params)?;
        self.fetch(&totals).await
    }

    /// The arrows and the dots. A vector of size `longest` or more gets the longest arrow.
    pub fn arrows(
        &mut self,
        channels: [Channel<'_>; 4],
        longest: f32,
        style: &ArrowStyle,
    ) -> Result<[Series; 2]> {
        let rows = channels[0].column.len();
        let (least_share, dot) = ((style.dot / style.length).min(0.5) as f32, style.dot as f32);
        let (positions, sizes, axes, dots);
        if self.is_cpu() {
            let readers = channels.map(Channel::read);
            let axis = |row| {
                let vector = vector(&readers, row)?;
                let size = vector.x.hypot(vector.y);
                let axis =
                    vector / if style.is_normalized { size } else { size.max(longest.into()) };
                (axis.length() >= least_share.into()).then_some(axis)
            };
            let start = |row| [0, 1].map(|axis| readers[axis].place(row) as f32);
            positions = self
                .tabulate(rows, |row| vector(&readers, row).map_or([f32::NAN; 2], |_| start(row)));
            sizes = self
                .tabulate(rows, |row| axis(row).map_or(0.0, |axis| axis.length().sqrt() as f32));
            axes = self.tabulate(rows, |row| {
                axis(row).map_or([0.0; 2], |axis| [axis.x as f32, axis.y as f32])
            });
            dots = self.tabulate(rows, |row| if axis(row).is_some() { 0.0 } else { dot });
        } else {
            (positions, sizes) = (self.buffer(rows)?, self.buffer(rows)?);
            (axes, dots) = (self.buffer(rows)?, self.buffer(rows)?);
            let is_normalized = style.is_normalized.into();
            let params = |columns| Params { columns, longest, least_share, dot, is_normalized };
            self.run_over(
                "chart/arrows",
                Threads::PerRows(1),
                &resources![positions, sizes, axes, dots],
                channels,
                params,
            )?;
        }
        let dots = Series::new(&positions).with_sizes(&dots)?;
        Ok([Series { positions, sizes: Some(sizes), axes: Some(axes), colors: None }, dots])
    }
}

/// That of a row with nothing missing.
fn vector(readers: &[Reader<'_>; 4], row: usize) -> Option<Vec2> {
    let places = readers.each_ref().map(|reader| reader.place(row));
    places.iter().all(|place| place.is_finite()).then(|| Vec2::new(places[2], places[3]))
}
