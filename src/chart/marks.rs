//! The marks of a chart's plots, once its area is known.

use kurbo::{Cap, Rect, Size, Stroke};
use peniko::Color;

use super::column::Meaning;
use super::drawing::Mark;
use super::geometry::{ArrowStyle, BarStyle, Channel, GeometryBuilder, Shading};
use super::measure::{Derived, Measured, MeasuredPlot};
use super::plot::{Colors, PlotKind, Sizes};
use super::scale::Map;
use super::{Column, Marker, Plot, Theme};
use crate::{Result, Series};

/// In logical pixels.
const LINE_WIDTH: f64 = 1.75;
const LEAST_DOT: f64 = 4.0;
const LEAST_BUBBLE: f64 = 3.0;
const LARGEST_CELL: f64 = 16.0;
/// The colours in the table of a colour map.
const SHADES: usize = 256;

pub struct Painter<'a> {
    pub chart: &'a Measured<'a>,
    pub theme: &'a Theme,
    /// Of the area, in whole pixels.
    pub size: Size,
    /// The pixels to a logical pixel.
    pub unit: f64,
    /// False for vectors, in which what these pixels hide could show once they are enlarged.
    pub is_for_pixels: bool,
}

impl Painter<'_> {
    pub async fn marks(&self, builder: &mut GeometryBuilder<'_>) -> Result<Vec<Mark>> {
        let mut marks = Vec::new();
        for measured in &self.chart.plots {
            if measured.summary.points == 0 {
                continue;
            }
            if let PlotKind::Line(xy) = &measured.plot.kind {
                marks.extend(self.line(measured, xy, builder).await?);
            }
            match (&measured.plot.kind, &measured.derived) {
                (PlotKind::Line(xy) | PlotKind::Scatter(xy), _) => {
                    marks.extend(self.markers(measured, xy, builder)?)
                }
                (PlotKind::Field(xyuv), _) => {
                    marks.extend(self.arrows(measured, xyuv, builder).await?)
                }
                (PlotKind::Bars([x, y]), &Derived::BarOffsets(offsets)) => {
                    marks.push(self.bars(measured, [x, y, x], offsets, builder)?);
                }
                (_, Derived::Bins([low, counts, high])) => {
                    marks.push(self.bars(measured, [low, counts, high], [0.0; 2], builder)?);
                }
                (_, Derived::Edges(edges)) => {
                    let maps = self.maps();
                    let edges = [0, 1].map(|axis| {
                        edges[axis].iter().map(|&edge| maps[axis].apply(edge)).collect()
                    });
                    marks.push(self.cells(measured, &measured.plot, edges, builder)?);
                }
                (_, Derived::Counts(counts, [across, down], _)) => {
                    let even = |cells: u32, length: f64| {
                        (0..=cells)
                            .map(|edge| length * f64::from(edge) / f64::from(cells))
                            .collect()
                    };
                    let edges = [even(*across, self.size.width), even(*down, self.size.height)];
                    let grid = Plot::heatmap(counts, *across as usize, *down as usize);
                    marks.push(self.cells(measured, &grid, edges, builder)?);
                }
                _ => {}
            }
        }
        Ok(marks)
    }

    async fn line(
        &self,
        measured: &MeasuredPlot,
        [x, y]: &[Column; 2],
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<Vec<Mark>> {
        let (plot, summary) = (&measured.plot, &measured.summary);
        let (color, mut stroke) =
            (measured.color.multiply_alpha(measured.opacity), line_stroke(plot, self.unit));
        let dot = (2.0 * stroke.width).max(LEAST_DOT * self.unit);
        let bounds = self.size.to_rect().inflate(dot, dot);
        let mut polyline = builder.polyline(self.channels(x, y), bounds).await?;

        let mut marks = Vec::new();
        let is_one_point = summary.extents[..2].iter().all(|[low, high]| low == high);
        if is_one_point || summary.points < plot.rows() as u64 {
            let sizes = builder.dots(
                &polyline,
                dot as f32,
                if is_one_point { dot } else { stroke.width } as f32,
            )?;
            marks.push(Mark::Instances(
                Marker::Circle.outline(),
                Series::new(&polyline).with_sizes(&sizes)?,
                color,
            ));
        }
        if !stroke.dash_pattern.is_empty() {
            polyline = builder
                .dashes(&polyline, &std::mem::take(&mut stroke.dash_pattern), bounds)
                .await?;
        }
        marks.push(Mark::Polyline(polyline, stroke, color));
        Ok(marks)
    }

    fn markers(
        &self,
        measured: &MeasuredPlot,
        [x, y]: &[Column; 2],
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<Option<Mark>> {
        let Some(marker) = measured.plot.shown_marker() else { return Ok(None) };
        let (mut series, size) = (
            Series::new(&builder.positions(self.channels(x, y))?),
            self.unit * measured.marker_size(),
        );
        series.sizes = Some(match &measured.plot.sizes {
            None => builder.equal_sizes(size, x.len())?,
            Some(Sizes { column, area_title: None }) => {
                builder.sizes(Channel::new(column, Map::ratio(1.0, self.unit)), None)?
            }
            Some(Sizes { column, .. }) => {
                let largest = measured.summary.extents[2][1];
                let least = (self.unit * LEAST_BUBBLE).min(size / 4.0).powi(2).ceil() as u32;
                builder
                    .sizes(Channel::new(column, Map::ratio(largest, size * size)), Some(least))?
            }
        });
        let color = self.tint(measured, &mut series, builder)?;
        if self.is_for_pixels {
            builder.cull(&series, marker, color.components[3], self.pixels())?;
        }
        Ok(Some(Mark::Instances(marker.outline(), series, color)))
    }

    async fn arrows(
        &self,
        measured: &MeasuredPlot,
        [x, y, u, v]: &[Column; 4],
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<[Mark; 2]> {
        let ([x, y], [xs, ys, us, vs]) = (self.channels(x, y), measured.summary.extents);
        let spread =
            |map: Map, [low, high]: [f64; 2]| (map.apply(high) - map.apply(low)).abs() / self.unit;
        let length = measured.arrow_length(Size::new(spread(x.map, xs), spread(y.map, ys)));
        // The margins of a small chart hold no more.
        let room = 0.16 * self.size.min_side() / self.unit;
        let length = if measured.plot.size.is_some() { length } else { length.min(room) };
        let shaft = measured.plot.width.unwrap_or((0.075 * length).clamp(1.4, 2.6));
        let style = ArrowStyle {
            length: self.unit * length,
            shaft: self.unit * shaft,
            dot: self.unit * (1.3 * shaft),
            is_normalized: measured.plot.is_normalized,
        };

        // A vector's parts run the way that their axes do.
        let largest = us.into_iter().chain(vs).map(f64::abs).fold(0.0, f64::max);
        let part = |column, along: Map| {
            Channel::new(
                column,
                Map::ratio(if largest > 0.0 { largest } else { 1.0 }, along.span.signum()),
            )
        };
        let channels = [x, y, part(u, x.map), part(v, y.map)];
        let (longest, _) = builder.full_size(channels).await?;
        let [mut arrows, mut dots] = builder.arrows(channels, longest, &style)?;
        let color = self.tint(measured, &mut arrows, builder)?;
        dots.colors.clone_from(&arrows.colors);
        Ok([
            Mark::Instances(Marker::Circle.outline(), dots, color),
            Mark::Instances(style.outline(), arrows, color),
        ])
    }

    fn bars(
        &self,
        measured: &MeasuredPlot,
        [near, top, far]: [&Column; 3],
        offsets: [f64; 2],
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<Mark> {
        let [x, y] = self.channels(near, top);
        let style = BarStyle {
            size: self.size,
            offsets: offsets.map(|offset| (offset / x.map.span * x.map.length).clamp(-1e9, 1e9)),
            base: y.map.apply(if y.map.is_log { self.chart.view[1].min() } else { 0.0 }),
            gap: self.unit.round().max(1.0),
            is_horizontal: false,
        };
        let mut series = builder.bars([x, y, Channel::new(far, x.map)], None, &style)?;
        let color = self.tint(measured, &mut series, builder)?;
        Ok(Mark::Instances(BarStyle::outline(), series, color))
    }

    fn cells(
        &self,
        measured: &MeasuredPlot,
        grid: &Plot,
        edges: [Vec<f64>; 2],
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<Mark> {
        let shading = self.shading(grid, Color::TRANSPARENT, Color::TRANSPARENT);
        Ok(Mark::Picture(
            builder.cells(&shading, [&edges[0], &edges[1]], self.pixels())?,
            measured.opacity,
        ))
    }

    /// Gives `series` the colours of the plot's rows, if it has any, and returns the brush.
    fn tint(
        &self,
        measured: &MeasuredPlot,
        series: &mut Series,
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<Color> {
        let plot = &measured.plot;
        if plot.colors.is_none() && plot.alphas.is_none() {
            return Ok(measured.color.multiply_alpha(measured.opacity));
        }
        let shading = self.shading(plot, measured.color, self.theme.missing);
        series.colors = Some(builder.colors(&shading, plot.rows())?);
        Ok(Color::WHITE.with_alpha(measured.opacity))
    }

    fn shading<'p>(&self, plot: &'p Plot, plain: Color, missing: Color) -> Shading<'p> {
        let bytes = |color: Color| color.to_rgba8().to_u8_array();
        let level = |column: &'p Column| Channel::new(column, Map::ratio(column.full_level(), 1.0));
        let (mut channels, missing) =
            ([None, None, None, plot.alphas.as_ref().map(level)], bytes(missing));
        let table = match (&plot.colors, &self.chart.colors) {
            (Some(Colors::Rgb(rgb)), _) => {
                channels[..3].copy_from_slice(&rgb.each_ref().map(|column| Some(level(column))));
                Vec::new()
            }
            (Some(Colors::Values(values)), Some(scale)) => {
                let (map, table): (_, Vec<_>) = if let Meaning::Categories(names) = &scale.meaning {
                    // A number that has no name falls in one of the table's ends.
                    let colors = (0..names.len())
                        .map(|index| bytes(self.theme.color(self.chart.first_category + index)));
                    let count = names.len() as f64;
                    let map = Map::between(-1.5, count + 0.5, false, count + 2.0);
                    (map, [missing].into_iter().chain(colors).chain([missing]).collect())
                } else {
                    let shade =
                        |index| self.chart.chart.color_map.at(index as f64 / (SHADES - 1) as f64);
                    (scale.map(SHADES as f64), (0..SHADES).map(shade).collect())
                };
                channels[0] = Some(Channel::new(values, map));
                table
            }
            _ => vec![bytes(plain)],
        };
        Shading { channels, table, missing }
    }

    fn pixels(&self) -> [u32; 2] {
        [self.size.width as u32, self.size.height as u32]
    }

    fn maps(&self) -> [Map; 2] {
        [self.chart.view[0].map(self.size.width), self.chart.view[1].map_down(self.size.height)]
    }

    fn channels<'c>(&self, x: &'c Column, y: &'c Column) -> [Channel<'c>; 2] {
        let [across, down] = self.maps();
        [Channel::new(x, across), Channel::new(y, down)]
    }
}

pub fn line_stroke(plot: &Plot, unit: f64) -> Stroke {
    let stroke = Stroke::new(unit * plot.width.unwrap_or(LINE_WIDTH));
    if plot.dashes.is_empty() {
        return stroke;
    }
    stroke.with_caps(Cap::Butt).with_dashes(0.0, plot.dashes.iter().map(|dash| unit * dash))
}

/// Counts each density of `chart` for an `area`, unless that is done. Returns whether any was new.
pub async fn count_densities(
    chart: &mut Measured<'_>,
    area: Rect,
    unit: f64,
    builder: &mut GeometryBuilder<'_>,
) -> Result<bool> {
    let (mut densest, mut is_new) = (None, false);
    for measured in &mut chart.plots {
        let PlotKind::Density([x, y]) = &measured.plot.kind else { continue };
        // With about a row to a cell on average, the crowded parts have enough to show a shape.
        let roomy = (area.area() / measured.summary.points as f64).sqrt().floor();
        let side =
            measured.plot.size.map_or(roomy.min(LARGEST_CELL * unit), |size| size * unit).max(1.0);
        let cells =
            [area.width(), area.height()].map(|length| (length / side).round().max(1.0) as u32);
        if measured.summary.points > 0
            && !matches!(measured.derived, Derived::Counts(_, counted, _) if counted == cells)
        {
            let maps =
                [chart.view[0].map(cells[0].into()), chart.view[1].map_down(cells[1].into())];
            let counts = Column::from(
                &builder.density([Channel::new(x, maps[0]), Channel::new(y, maps[1])], cells)?,
            );
            let most = builder.summarize(&[(&counts, false)]).await?.extents[0][1];
            (measured.derived, is_new) = (Derived::Counts(counts, cells, most), true);
        }
        let most = if let Derived::Counts(.., most) = measured.derived { most } else { 0.0 };
        densest = Some(most.max(densest.unwrap_or(0.0)));
    }
    if is_new {
        chart.settle_colors(densest)?;
    }
    Ok(is_new)
}
