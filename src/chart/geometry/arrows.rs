//! A vector field as instances of its longest arrow.

use bytemuck::{Pod, Zeroable};
use kurbo::{BezPath, Vec2};

use super::channel::position;
use super::launch::{Columns, Threads};
use super::{Channel, GeometryBuilder};
use crate::chart::marker::polygon;
use crate::device::gpu::resources;
use crate::{Result, Series, loops};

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
    /// The size of the longest vector.
    pub longest: f32,
    /// Under this share of it, a vector is a dot.
    pub least_share: f32,
    pub dot: f32,
    pub is_normalized: u32,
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
    /// The arrows and the dots. The last two channels map a vector's parts to at most 1.
    pub async fn arrows(
        &mut self,
        channels: [Channel<'_>; 4],
        style: &ArrowStyle,
    ) -> Result<[Series; 2]> {
        let rows = channels[0].column.len();
        let (least_share, dot) = ((style.dot / style.length).min(0.5) as f32, style.dot as f32);
        let (positions, sizes, axes, dots);
        if self.is_cpu() {
            let [x, y, u, v] = channels.map(Channel::read);
            let xy = [x, y];
            let vector = |row| {
                let vector = Vec2::new(u.place(row), v.place(row));
                (vector.is_finite() && !position(&xy, row)[0].is_nan()).then_some(vector)
            };
            let size_of = |vector: Vec2| vector.x.hypot(vector.y);
            let in_blocks = loops::map_blocks(rows, &|block| {
                block.filter_map(vector).map(size_of).fold(0.0, f64::max)
            });
            let longest = in_blocks.into_iter().fold(0.0, f64::max);
            let axis = |row| {
                let vector = vector(row)?;
                let axis = vector / if style.is_normalized { size_of(vector) } else { longest };
                (axis.length() >= least_share.into()).then_some(axis)
            };
            positions = self
                .tabulate(rows, |row| vector(row).map_or([f32::NAN; 2], |_| position(&xy, row)));
            sizes = self
                .tabulate(rows, |row| axis(row).map_or(0.0, |axis| axis.length().sqrt() as f32));
            axes = self.tabulate(rows, |row| {
                axis(row).map_or([0.0; 2], |axis| [axis.x as f32, axis.y as f32])
            });
            dots = self.tabulate(rows, |row| if axis(row).is_some() { 0.0 } else { dot });
        } else {
            let longest = self.zeros::<f32>(1)?;
            let each = Threads::PerRows(1);
            self.run_over("chart/longest", each, &resources![longest], channels, |columns| {
                columns
            })?;
            let longest = self.fetch_last(&longest).await?.max(f32::MIN_POSITIVE);

            (positions, sizes) = (self.buffer(rows)?, self.buffer(rows)?);
            (axes, dots) = (self.buffer(rows)?, self.buffer(rows)?);
            let is_normalized = style.is_normalized.into();
            let params = |columns| Params { columns, longest, least_share, dot, is_normalized };
            self.run_over(
                "chart/arrows",
                each,
                &resources![positions, sizes, axes, dots],
                channels,
                params,
            )?;
        }
        let dots = Series::new(&positions).with_sizes(&dots)?;
        Ok([Series { positions, sizes: Some(sizes), axes: Some(axes), colors: None }, dots])
    }
}
