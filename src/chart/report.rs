//! What a drawn figure has to tell.

use std::collections::BTreeSet;

use kurbo::{Point, Rect};

use super::axis::{X, Y, Y2, Z};
use super::camera::Projection;
use super::drawing::Item;
use super::layout::Layout;
use super::measure::{Derived, Measured, MeasuredPlot};
use super::scale::{Map, Scale, View};
use super::ticks::{self, Tick};
use super::typeset::Typesetter;
use super::{Camera, ChartWarning};

/// What was drawn, and what was not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One for each chart, in order.
    pub charts: Vec<ChartReport>,
    /// The characters that no font has. They were drawn as boxes.
    pub missing_characters: Vec<char>,
    /// What else a reader should be told.
    pub warnings: Vec<ChartWarning>,
}

/// How one chart came out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChartReport {
    /// The horizontal axis.
    pub x: AxisReport,
    /// The vertical axis.
    pub y: AxisReport,
    /// The second vertical axis, if a plot is on it.
    pub y2: Option<AxisReport>,
    /// The upright axis of a 3D chart.
    pub z: Option<AxisReport>,
    /// Where a 3D chart is seen from.
    pub camera: Option<Camera>,
    /// The pixels between the axes' limits, or those that a 3D chart's box lies in.
    pub area: Rect,
    /// One for each plot, in order.
    pub plots: Vec<PlotReport>,
    pub(crate) view: View,
    projection: Option<Projection>,
    /// For x and y, the first chart that it is shared with.
    #[cfg(feature = "window")]
    pub(crate) groups: [usize; 2],
}

/// How one axis came out. Times are Unix seconds, and names are numbered from zero.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AxisReport {
    /// The lower limit.
    pub min: f64,
    /// The upper limit.
    pub max: f64,
    /// The labels, from the lowest value to the highest. They are in full, where the picture counts
    /// them from an offset.
    pub ticks: Vec<String>,
}

/// What became of one plot's rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlotReport {
    /// Its name, which may be empty.
    pub name: String,
    /// The rows that were drawn, those that fixed limits clip included.
    pub points: u64,
    /// The rows with a missing position, size or vector.
    pub skipped: u64,
}

impl Report {
    pub(super) fn new(charts: &[Measured<'_>], layout: &Layout, typesetter: &Typesetter) -> Self {
        let fonts = typesetter.missing_families().iter().cloned();
        let (mut warnings, mut reports) =
            (Vec::from_iter(fonts.map(ChartWarning::MissingFont)), Vec::new());
        for (chart, (measured, frame)) in charts.iter().zip(&layout.frames).enumerate() {
            for axis in [X, Y, Y2].into_iter().filter(|&axis| measured.chart.shows(axis)) {
                let all = ticks::count_names(measured.chart.axis(axis), &measured.view[axis]);
                let (shown, axis) = (frame.ticks[axis].len(), measured.chart.axis_name(axis));
                warnings.extend((shown < all).then_some(ChartWarning::NamesLeftOut {
                    chart,
                    axis,
                    shown,
                    all,
                }));
            }
            let plots = measured.plots.iter().enumerate();
            warnings.extend(plots.filter_map(|(plot, measured)| match measured.derived {
                Derived::Arrows(_, true) => Some(ChartWarning::ArrowsShortened { chart, plot }),
                _ => measured.has_no_lines().then_some(ChartWarning::NoLines { chart, plot }),
            }));

            let axis = |axis: usize| AxisReport::new(&measured.view[axis], &frame.ticks[axis]);
            reports.push(ChartReport {
                x: axis(X),
                y: axis(Y),
                y2: measured.chart.has_y2().then(|| axis(Y2)),
                z: frame.projection.map(|_| axis(Z)),
                camera: frame.projection.map(|_| measured.camera),
                projection: frame.projection,
                area: frame.area,
                plots: measured.plots.iter().map(MeasuredPlot::report).collect(),
                view: measured.view.clone(),
                #[cfg(feature = "window")]
                groups: [measured.groups[X], measured.groups[Y]],
            });
        }

        let items = layout.frames.iter().flat_map(|frame| &frame.above).chain(&layout.title);
        let runs = items
            .flat_map(|item| if let Item::Label(label, ..) = item { &label.runs[..] } else { &[] });
        let missing = BTreeSet::from_iter(runs.flat_map(|run| run.text.missing()).copied());
        Self { charts: reports, missing_characters: missing.into_iter().collect(), warnings }
    }
}

impl ChartReport {
    /// Where values lie in the picture, for drawing notes of your own.
    pub fn to_pixel(&self, x: f64, y: f64) -> Point {
        let ([across, down], x_scale, y_scale) = (self.maps(), &self.view[X], &self.view[Y]);
        self.area.origin() + (across.apply(x - x_scale.epoch()), down.apply(y - y_scale.epoch()))
    }

    /// The same for a 3D chart, or `None` for another.
    pub fn to_pixel_3d(&self, values: [f64; 3]) -> Option<Point> {
        let along = |axis: usize| {
            self.view[axis].map(1.0).apply(values[axis] - self.view[axis].epoch()) - 0.5
        };
        Some(self.projection?.place([X, Y, Z].map(along)))
    }

    /// The x and y that a point of the picture stands for.
    pub fn to_values(&self, pixel: impl Into<Point>) -> (f64, f64) {
        let ([x, y], x_scale, y_scale) =
            (self.values_at(pixel.into()), &self.view[X], &self.view[Y]);
        (x + x_scale.epoch(), y + y_scale.epoch())
    }

    /// The x and y at `pixel`, with as many digits as a pixel tells apart.
    #[cfg(feature = "window")]
    pub(crate) fn read_out(&self, pixel: Point) -> [String; 2] {
        let (here, next) = (self.values_at(pixel), self.values_at(pixel + (1.0, 1.0)));
        [0, 1].map(|axis| {
            ticks::read_out(&self.view[axis], here[axis], (next[axis] - here[axis]).abs())
        })
    }

    fn values_at(&self, pixel: Point) -> [f64; 2] {
        let ([across, down], offset) = (self.maps(), pixel - self.area.origin());
        [across.invert(offset.x), down.invert(offset.y)]
    }

    fn maps(&self) -> [Map; 2] {
        [self.view[0].map(self.area.width()), self.view[1].map_down(self.area.height())]
    }
}

impl AxisReport {
    fn new(scale: &Scale, ticks: &[Tick]) -> Self {
        let ticks = ticks.iter().map(|tick| tick.label.trim().replace('\n', " ")).collect();
        Self { min: scale.min() + scale.epoch(), max: scale.max() + scale.epoch(), ticks }
    }
}
