//! What a legend explains: named plots, the areas of bubbles, and categories of colour.

use kurbo::{Affine, BezPath, Cap, Line, Point, Rect, Shape, Size, Stroke};
use peniko::Color;

use super::canvas::Canvas;
use crate::chart::column::Meaning;
use crate::chart::drawing::Item;
use crate::chart::geometry::ArrowStyle;
use crate::chart::marks::line_stroke;
use crate::chart::measure::{Measured, MeasuredPlot};
use crate::chart::plot::{Colors, PlotKind};
use crate::chart::ticks::Step;
use crate::chart::{Marker, Plot};

/// In ems.
const LINE_LENGTH: f64 = 2.2;
const SWATCH: f64 = 0.85;
/// The most of an entry's value that the next smaller bubble stands for.
const BUBBLE_RATIO: f64 = 0.3;

pub struct Key {
    pub title: String,
    pub entries: Vec<(Sample, String)>,
    /// Of all its entries, those that were left out included.
    pub count: usize,
}

/// About the origin.
pub struct Sample {
    line: Option<(Line, Stroke)>,
    shape: BezPath,
    color: Color,
}

/// None is empty, and none has over `most` entries.
pub fn keys(measured: &Measured<'_>, canvas: &Canvas<'_>, most: usize) -> Vec<Key> {
    let named = || measured.plots.iter().filter(|plot| !plot.plot.name.trim().is_empty());
    let name =
        |plot: &Plot| format!("{}{}", plot.name, if plot.is_on_y2 { " (right)" } else { "" });
    let entries = named().take(most).map(|plot| (Sample::of(plot, canvas), name(&plot.plot)));
    let mut keys =
        vec![Key { title: String::new(), entries: entries.collect(), count: named().count() }];
    keys.extend(measured.plots.iter().filter_map(|plot| bubbles(plot, canvas)));

    let has_values = |plot: &&MeasuredPlot| matches!(plot.plot.colors, Some(Colors::Values(_)));
    if let Some(Meaning::Categories(names)) = measured.colors.as_ref().map(|scale| &scale.meaning)
        && let Some(plot) = measured.plots.iter().find(has_values)
    {
        let entry = |(index, name): (usize, &String)| {
            let color =
                canvas.theme.color(measured.first_category + index).multiply_alpha(plot.opacity);
            (Sample { line: None, color, ..Sample::of(plot, canvas) }, name.clone())
        };
        let (title, entries) =
            (measured.chart.color.title.clone(), names.iter().enumerate().take(most).map(entry));
        // A long list goes last, so that it crowds out nothing else.
        let place = if names.len() > 12 { keys.len() } else { 1 };
        keys.insert(place, Key { title, entries: entries.collect(), count: names.len() });
    }
    keys.retain(|key| key.count > 0);
    keys
}

/// Up to three round values, from near the largest down.
fn bubbles(measured: &MeasuredPlot, canvas: &Canvas<'_>) -> Option<Key> {
    let title = measured.plot.area_title().filter(|_| measured.summary.points > 0)?.into();
    let [least, largest] = measured.size_extent();
    let smaller = |step: &Step| {
        Some(Step::at_most(BUBBLE_RATIO * step.times(1))).filter(|_| step.times(1) > least)
    };
    let entry = |step: Step| {
        let size = canvas.unit * measured.marker_size() * (step.times(1) / largest).sqrt();
        let shape = Affine::scale(size) * measured.plot.marker.unwrap_or_default().outline();
        (
            Sample { line: None, shape, color: canvas.theme.missing },
            step.label_nearest(step.times(1)),
        )
    };
    let entries: Vec<_> =
        std::iter::successors(Some(Step::at_most(largest)), smaller).take(3).map(entry).collect();
    Some(Key { title, count: entries.len(), entries })
}

impl Sample {
    fn of(measured: &MeasuredPlot, canvas: &Canvas<'_>) -> Self {
        let (plot, em) = (&measured.plot, canvas.em);
        let length = LINE_LENGTH * em;
        let shape = match (&plot.kind, plot.shown_marker()) {
            (_, Some(marker)) => {
                let size = if plot.sizes.is_some() {
                    SWATCH * em
                } else {
                    canvas.unit * measured.marker_size()
                };
                Affine::scale(size.clamp(0.65 * em, 1.1 * em)) * marker.outline()
            }
            (
                PlotKind::Line
                | PlotKind::Line3d
                | PlotKind::Contours(_)
                | PlotKind::Streamlines(_),
                None,
            ) => BezPath::new(),
            (PlotKind::Field | PlotKind::Field3d, _) => {
                let style = ArrowStyle { length, shaft: 0.15 * em, dot: 0.0, is_normalized: true };
                Affine::translate((-length / 2.0, 0.0)) * style.outline()
            }
            _ => Affine::scale(SWATCH * em) * Marker::Square.outline(),
        };
        let line = matches!(
            plot.kind,
            PlotKind::Line | PlotKind::Line3d | PlotKind::Contours(_) | PlotKind::Streamlines(_)
        )
        .then(|| {
            let mut stroke = line_stroke(plot, canvas.unit).with_caps(Cap::Butt);
            stroke.width = stroke.width.min(0.6 * em);
            stroke.dash_pattern.iter_mut().for_each(|dash| *dash = dash.max(0.5));
            (Line::new((-length / 2.0, 0.0), (length / 2.0, 0.0)), stroke)
        });
        Self { line, shape, color: measured.color.multiply_alpha(measured.opacity) }
    }

    pub fn size(&self) -> Size {
        let line = self
            .line
            .as_ref()
            .map_or(Size::ZERO, |(line, stroke)| Size::new(line.length(), stroke.width));
        let Rect { x0, y0, x1, y1 } = self.shape.bounding_box();
        line.max(2.0 * Size::new(x1.max(-x0), y1.max(-y0)))
    }

    pub fn add(&self, middle: Point, canvas: &mut Canvas<'_>) {
        let (shift, bounds) =
            (Affine::translate(middle.to_vec2()), Rect::from_center_size(middle, self.size()));
        if let Some((line, stroke)) = &self.line {
            canvas.add(Item::Stroke(shift * line.to_path(0.0), stroke.clone(), self.color), bounds);
        }
        if !self.shape.is_empty() {
            canvas.add(Item::Fill(shift * &self.shape, self.color), bounds);
        }
    }
}
