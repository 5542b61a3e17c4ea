//! Bars as instances of a square.

use bytemuck::{Pod, Zeroable};
use kurbo::{BezPath, Rect, Shape, Size};

use super::launch::{Columns, Threads};
use super::{Channel, GeometryBuilder};
use crate::device::gpu::resources;
use crate::{Result, Series, loops};

/// A bar keeps its gap if it is this many times as wide.
pub const GAPS_ACROSS: f64 = 5.0;
/// Just over a half, so that back ends round alike what round numbers put midway between pixels.
const ROUNDING: f64 = 0.501953125;
/// A bar of zero may come out this many pixels high.
pub const LEAST_RISE: f64 = 0.03125;

/// In pixels.
pub struct BarStyle {
    /// Of the chart's area, across the bars and along them.
    pub size: Size,
    /// What is added to the places of a bar's two sides.
    pub offsets: [f64; 2],
    /// The height that bars start from.
    pub base: f64,
    /// What a bar leaves free beside it.
    pub gap: f64,
    pub is_horizontal: bool,
    /// Makes a bar that ends at its foot into a rule of this thickness.
    pub thickness: f64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub size: [f32; 2],
    pub offsets: [f32; 2],
    pub base: f32,
    pub gap: f32,
    pub is_horizontal: u32,
    pub thickness: f32,
}

impl BarStyle {
    /// It rises along its x.
    pub fn outline() -> BezPath {
        Rect::new(0.0, -0.5, 1.0, 0.5).to_path(0.0)
    }
}

impl GeometryBuilder<'_> {
    /// The channels are one side, the top and the other side. Bars with `feet` start there, and
    /// have both ends on whole pixels so that a stack shows no seam.
    pub fn bars(
        &mut self,
        channels: [Channel<'_>; 3],
        feet: Option<Channel<'_>>,
        style: &BarStyle,
    ) -> Result<Series> {
        let (rows, &BarStyle { size, offsets, gap, is_horizontal, thickness, .. }) =
            (channels[0].column.len(), style);
        let base = style.base.clamp(-1.0, size.height + 1.0);
        if self.is_cpu() {
            let ([near, top, far], feet) = (channels.map(Channel::read), feet.map(Channel::read));
            let bar = |row| {
                let ends = [near.place(row) + offsets[0], far.place(row) + offsets[1]];
                let sides = ends.map(|end| (end.clamp(-2.0, size.width + 2.0) + ROUNDING).floor());
                let width = (sides[1] - sides[0]).abs();
                let shown_width =
                    if width >= GAPS_ACROSS * gap { width - gap } else { width }.max(1.0);
                let foot = feet.as_ref().map(|feet| feet.place(row)).filter(|foot| !foot.is_nan());
                let [foot, top] =
                    [(foot.unwrap_or(base), -0.5), (top.place(row), 0.5)].map(|(height, side)| {
                        let height = height.clamp(-1.0 - thickness, size.height + 1.0 + thickness)
                            + side * thickness;
                        if feet.is_some() { (height + ROUNDING).floor() } else { height }
                    });
                let is_shown = !width.is_nan() && (top - foot).abs() > LEAST_RISE;
                let middle = sides[0].min(sides[1]) + 0.5 * shown_width;
                [middle, foot, if is_shown { shown_width } else { 0.0 }, top - foot]
                    .map(|length| length as f32)
            };
            let turned =
                |across, along| if is_horizontal { [along, across] } else { [across, along] };
            let bars = loops::tabulate(rows, bar);
            return Ok(Series {
                positions: self.tabulate(rows, |row| turned(bars[row][0], bars[row][1])),
                sizes: Some(self.tabulate(rows, |row| bars[row][2])),
                axes: Some(self.tabulate(rows, |row| turned(0.0, bars[row][3]))),
                colors: None,
            });
        }

        let channels = channels.map(Some).into_iter().chain([feet]);
        let (positions, sizes, axes) = (self.buffer(rows)?, self.buffer(rows)?, self.buffer(rows)?);
        let buffers = resources![positions, sizes, axes];
        self.run_over("chart/bars", Threads::PerRows(1), &buffers, channels, |columns| Params {
            columns,
            size: [size.width as f32, size.height as f32],
            offsets: offsets.map(|offset| offset as f32),
            base: base as f32,
            gap: gap as f32,
            is_horizontal: is_horizontal.into(),
            thickness: thickness as f32,
        })?;
        Ok(Series { positions, sizes: Some(sizes), axes: Some(axes), colors: None })
    }
}
