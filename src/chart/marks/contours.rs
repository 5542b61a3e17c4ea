//! Contour lines with their labels, and filled contours.

use kurbo::{Affine, BezPath, Line, Point, Rect, Shape, Stroke};
use peniko::Color;

use super::Painter;
use crate::Result;
use crate::chart::axis::COLOR;
use crate::chart::drawing::{Item, Mark};
use crate::chart::geometry::{Channel, Contour, LevelGrid, SAMPLES_ACROSS};
use crate::chart::scale::Map;
use crate::chart::typeset::Style;
use crate::chart::{grid, ticks};
use crate::text::Align;

/// In logical pixels.
const CONTOUR_WIDTH: f64 = 1.25;
/// In ems: the size of a label, and the least distance between two of one level.
const LABEL_SIZE: f64 = 0.88;
const LABEL_SPACING: f64 = 16.0;

impl<'a> Painter<'a, '_> {
    pub(super) async fn contours(&mut self, nodes: &[Vec<f64>; 2], levels: &[f64]) -> Result<()> {
        let measured = self.measured;
        if levels.is_empty() {
            return Ok(());
        }
        let places =
            self.in_pixels(nodes).map(|places| places.iter().map(|&it| it as f32).collect());
        let contours = self
            .builder
            .contours(&self.level_grid(nodes, levels), &places, measured.plot.has_labels)
            .await?;
        let color = |&level: &f64| match measured.uses_color_axis {
            true => self.chart.color_of(level, self.theme).multiply_alpha(measured.opacity),
            false => self.color(),
        };
        let colors: Vec<_> = levels.iter().map(color).collect();
        let (labels, rest) = self.labels(&contours, levels, &colors)?;

        let stroke = Stroke::new(self.unit * measured.plot.width.unwrap_or(CONTOUR_WIDTH));
        let lines = contours
            .into_iter()
            .zip(colors)
            .map(|(it, color)| Mark::Polyline(it.segments, stroke.clone(), color));
        if labels.is_empty() {
            self.marks.extend(lines);
        } else {
            self.marks.push(Mark::Clipped(rest, lines.collect()));
        }
        self.marks.extend(labels.into_iter().map(Mark::Item));
        Ok(())
    }

    pub(super) fn filled_contours(&mut self, nodes: &[Vec<f64>; 2], levels: &[f64]) -> Result<()> {
        let (in_pixels, pixels) = (self.in_pixels(nodes), self.pixels());
        let places = [0, 1].map(|axis| {
            let samples = 0..SAMPLES_ACROSS * pixels[axis] as usize;
            samples
                .map(|sample| {
                    grid::locate(&in_pixels[axis], (sample as f64 + 0.5) / SAMPLES_ACROSS as f64)
                })
                .collect()
        });
        let bands = levels
            .array_windows()
            .map(|&band| self.chart.color_of_band(band).to_rgba8().to_u8_array());
        let colors = Vec::from_iter([[0; 4]].into_iter().chain(bands).chain([[0; 4]]));
        // The outer levels belong to their bands, however the values were rounded.
        let mut grid = self.level_grid(nodes, levels);
        let [first, last] =
            [0, levels.len() - 1].map(|end| 4.0 * f32::EPSILON * grid.levels[end].abs().max(1.0));
        grid.levels[0] -= first;
        grid.levels[levels.len() - 1] += last;
        self.marks.push(Mark::Picture(
            self.builder.bands(&grid, &places, &colors)?,
            self.measured.opacity,
        ));
        Ok(())
    }

    fn level_grid(&self, nodes: &[Vec<f64>; 2], levels: &[f64]) -> LevelGrid<'a> {
        // A power of two rounds nothing, so a value that is right at a level stays there.
        let [low, high] = self.measured.summary.extents[0];
        let origin = if high - low < 1e-3 * low.abs() { low } else { 0.0 };
        let span = if high > low { (high - low).log2().ceil().exp2() } else { 1.0 };
        let map = Map { origin, span, ..Map::IDENTITY };
        LevelGrid {
            values: Channel::new(&self.measured.plot.coordinates[0], map),
            nodes: nodes.each_ref().map(Vec::len),
            levels: levels.iter().map(|&level| map.apply(level) as f32).collect(),
        }
    }

    /// The labels, and the part of the area that they leave to the lines. Each goes where other
    /// levels are far away and its line is nearly level.
    fn labels(
        &mut self,
        contours: &[Contour],
        levels: &[f64],
        colors: &[Color],
    ) -> Result<(Vec<Item>, BezPath)> {
        let segment = |&[a, b, c, d]: &[f32; 4]| {
            Line::new((f64::from(a), f64::from(b)), (f64::from(c), f64::from(d)))
        };
        let all = contours
            .iter()
            .enumerate()
            .flat_map(|(level, it)| it.samples.iter().map(move |ends| (level, segment(ends))));
        let all: Vec<_> = all.collect();
        let merit = |&(own, line): &(usize, Line)| {
            let others = all.iter().filter(|other| other.0.abs_diff(own) == 1);
            let distances = others.map(|other| other.1.midpoint().distance(line.midpoint()));
            let levelness = (line.p1.x - line.p0.x).abs() / line.length();
            (distances.fold(2.0 * self.em, f64::min) * (0.5 + levelness), own, line)
        };
        let mut candidates: Vec<_> =
            all.iter().filter(|it| it.1.length() > 0.0).map(merit).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (area, style) = (
            self.size.to_rect(),
            Style { size: LABEL_SIZE * self.em, is_bold: false, align: Align::Center },
        );
        let (mut items, mut rest, mut placed) =
            (Vec::new(), area.to_path(0.0), Vec::<(usize, Point, Rect)>::new());
        let format = self.chart.chart.axis(COLOR).format.as_ref();
        for (_, level, line) in candidates {
            let text = format
                .map_or_else(|| ticks::number(levels[level]), |format| (*format.0)(levels[level]));
            let (label, middle, way) =
                (self.typesetter.set(&text, style)?, line.midpoint(), line.p1 - line.p0);
            let transform = Affine::rotate((way.y / way.x).atan()).then_translate(middle.to_vec2());
            let hole = Rect {
                y0: -0.5 * style.size,
                y1: 0.5 * style.size,
                ..label.bounds.inflate(0.2 * style.size, 0.0)
            };
            let bounds = transform.transform_rect_bbox(hole).inflate(0.2 * self.em, 0.2 * self.em);
            let crowds = |&(other, at, others): &(usize, Point, Rect)| {
                others.overlaps(bounds)
                    || other == level && at.distance(middle) < LABEL_SPACING * self.em
            };
            // A label would hide most of a small loop.
            let is_long = all
                .iter()
                .any(|other| other.0 == level && other.1.p0.distance(middle) > hole.width());
            if is_long && area.contains_rect(bounds) && !placed.iter().any(crowds) {
                placed.push((level, middle, bounds));
                rest.extend((transform * hole.to_path(0.0)).reverse_subpaths());
                let color =
                    if self.measured.uses_color_axis { self.theme.text } else { colors[level] };
                items.push(Item::Label(label, transform, color));
            }
        }
        Ok((items, rest))
    }
}
