//! The box of a 3D chart: its far walls with their grid, and the ticks and titles of its axes.

use kurbo::{Affine, Cap, Insets, Line, Rect, Shape, Stroke, Vec2};
use peniko::Color;

use super::axes::{choose, offset_of};
use super::canvas::Canvas;
use crate::Result;
use crate::chart::axis::{X, Y, Z};
use crate::chart::camera::Projection;
use crate::chart::column::Meaning;
use crate::chart::drawing::Item;
use crate::chart::measure::Measured;
use crate::chart::ticks::{self, Tick};
use crate::raster::clip::clip_line;
use crate::text::Align;

/// How long z looks beside x and y, and the least that equal scales may make a side.
const HEIGHT: f64 = 0.75;
const LEAST_SIDE: f64 = 0.01;
/// In ems: what the box leaves free for labels, the length of a tick mark, and the least room for a tick.
const LABEL_ROOM: Insets = Insets::new(4.2, 0.3, 1.5, 2.6);
const MARK: f64 = 0.35;
const SPACING: f64 = 2.8;

/// How long the sides of a chart's box look, and the part of its `area` that the box fills.
pub fn fit(measured: &Measured<'_>, area: Rect, em: f64) -> ([f64; 3], Rect) {
    let spans = [X, Y, Z].map(|axis| measured.view[axis].map(1.0).span.abs());
    let longest = spans.into_iter().fold(0.0, f64::max);
    let sides = if measured.has_equal_scales() {
        spans.map(|span| (span / longest).max(LEAST_SIDE))
    } else {
        [1.0, 1.0, HEIGHT]
    };
    let has_labels = [X, Y, Z].iter().any(|&axis| measured.chart.shows(axis));
    (
        sides,
        if has_labels { area - LABEL_ROOM * em.min(area.size().min_side() / 12.0) } else { area },
    )
}

pub struct Space<'a> {
    measured: &'a Measured<'a>,
    area: Rect,
    pub projection: Projection,
    /// The corner of the box that is farthest from the viewer.
    far: [f64; 3],
}

impl<'a> Space<'a> {
    pub fn new(measured: &'a Measured<'a>, area: Rect, em: f64) -> Self {
        let (sides, room) = fit(measured, area, em);
        let projection = Projection::new(measured.camera, sides, room);
        Self {
            measured,
            area,
            projection,
            far: projection.to_viewer.map(|part| -0.5_f64.copysign(part)),
        }
    }

    /// Adds the lines of the far walls.
    pub fn add_walls(&self, ticks: &[Vec<Tick>; 3], canvas: &mut Canvas<'_>) {
        let (chart, theme) = (self.measured.chart, canvas.theme);
        for axis in [X, Y, Z].into_iter().filter(|&axis| chart.shows(axis)) {
            let are_names = matches!(self.measured.view[axis].meaning, Meaning::Categories(_));
            let ticks =
                ticks[axis].iter().filter(|_| chart.axis(axis).has_grid.unwrap_or(!are_names));
            let inner = ticks.map(|tick| (self.along(axis, tick.value), theme.grid));
            for (place, color) in
                inner.chain([-0.5, 0.5].map(|end| (end, theme.axis.with_alpha(0.35))))
            {
                let start = with(self.far, axis, place);
                for other in [(axis + 1) % 3, (axis + 2) % 3] {
                    let [start, end] = [start, with(start, other, -self.far[other])]
                        .map(|at| self.projection.place(at));
                    self.line(Line::new(start, end), color, canvas);
                }
            }
            self.line(self.edge(axis).0, theme.axis, canvas);
        }
    }

    /// Adds the marks, labels and title of one axis. Returns its ticks.
    pub fn add_axis(&self, axis: usize, canvas: &mut Canvas<'_>) -> Result<Vec<Tick>> {
        let (settings, scale, em) =
            (self.measured.chart.axis(axis), &self.measured.view[axis], canvas.em);
        let (edge, outwards) = self.edge(axis);
        // Seen end-on, it has nothing to tell.
        if !self.measured.chart.shows(axis) || edge.length() < 2.0 * em {
            return Ok(Vec::new());
        }
        let (way, style) = ((edge.p1 - edge.p0).normalize(), canvas.style(Align::Center));
        let most = if let Meaning::Categories(_) = scale.meaning {
            100
        } else {
            ((edge.length() / (SPACING * em)) as usize).clamp(7, 10)
        };
        let takes = |bounds: Rect| {
            ((bounds.width() + 0.5 * em) / way.x.abs()).min(bounds.height() / way.y.abs())
        };
        let set = |label: &str| canvas.typesetter.wrap(label, style, 8.0 * em, 2);
        let (ticks, labels) = choose(
            ticks::choices_for(settings, scale, most),
            scale.map(edge.length()),
            set,
            takes,
        )?;

        let reach = |bounds: Rect| {
            (bounds.width() * outwards.x.abs() + bounds.height() * outwards.y.abs()) / 2.0
        };
        let mut deepest = 0.0_f64;
        for (tick, label) in ticks.iter().zip(&labels) {
            let at = edge.p0.lerp(edge.p1, self.along(axis, tick.value) + 0.5);
            self.line(Line::new(at, at + MARK * em * outwards), canvas.theme.axis, canvas);
            let middle = at + (1.6 * MARK * em + reach(label.bounds)) * outwards;
            deepest = deepest.max(2.0 * reach(label.bounds));
            if self.shows(label.bounds + middle.to_vec2()) {
                canvas.place(label, middle, canvas.theme.muted);
            }
        }

        let title = format!("{} {}", settings.title, offset_of(&ticks).unwrap_or_default());
        if let Some(title) = canvas.axis_title(&title, edge.length().max(8.0 * em))? {
            let middle = edge.midpoint()
                + (2.2 * MARK * em + deepest + title.bounds.height() / 2.0) * outwards;
            let angle =
                if axis == Z { -std::f64::consts::FRAC_PI_2 } else { (way.y / way.x).atan() };
            let transform = Affine::rotate(angle).then_translate(middle.to_vec2())
                * Affine::translate(-title.bounds.center().to_vec2());
            if self.shows(transform.transform_rect_bbox(title.bounds)) {
                canvas.place_transformed(&title, transform, canvas.theme.text);
            }
        }
        Ok(ticks)
    }

    /// The edge that has an axis' ticks, from its start to its end, and the way out of the box from it.
    fn edge(&self, axis: usize) -> (Line, Vec2) {
        let flipped = |other: usize| with(self.far, other, -self.far[other]);
        let place = |point| self.projection.place(point);
        let corner = match axis {
            X => flipped(Y),
            Y => flipped(X),
            _ if place(flipped(X)).x < place(flipped(Y)).x => flipped(X),
            _ => flipped(Y),
        };
        let [start, end] = [-0.5, 0.5].map(|end| place(with(corner, axis, end)));
        let across = (end - start).turn_90().normalize();
        (Line::new(start, end), across * across.dot(start - place([0.0; 3])).signum())
    }

    fn along(&self, axis: usize, value: f64) -> f64 {
        self.measured.view[axis].map(1.0).apply(value) - 0.5
    }

    /// A box that is enlarged keeps within its area. Otherwise the margins make room for its labels.
    fn shows(&self, label: Rect) -> bool {
        self.measured.camera.zoom() <= 1.0 || self.area.contains_rect(label)
    }

    fn line(&self, line: Line, color: Color, canvas: &mut Canvas<'_>) {
        if let Some([start, end]) = clip_line([line.p0, line.p1], self.area).filter(|[a, b]| a != b)
        {
            let stroke = Stroke::new(canvas.rule).with_caps(Cap::Butt);
            canvas.add(Item::Stroke(Line::new(start, end).to_path(0.0), stroke, color), self.area);
        }
    }
}

fn with(mut point: [f64; 3], axis: usize, value: f64) -> [f64; 3] {
    point[axis] = value;
    point
}
