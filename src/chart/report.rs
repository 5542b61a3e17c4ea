//! What a drawn figure has to tell.

use kurbo::{Point, Rect};

use super::ChartWarning;
use super::scale::{Map, Scale, View};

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
    /// The pixels between the axes' limits.
    pub area: Rect,
    /// One for each plot, in order.
    pub plots: Vec<PlotReport>,
    pub(crate) view: View,
}

/// How one axis came out. Times are Unix seconds, and names are numbered from zero.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AxisReport {
    /// The lower limit.
    pub min: f64,
    /// The upper limit.
    pub max: f64,
    /// The labels, from the lowest value to the highest.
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

impl ChartReport {
    /// Where values lie in the picture, for drawing notes of your own.
    pub fn to_pixel(&self, x: f64, y: f64) -> Point {
        let ([across, down], [x_scale, y_scale]) = (self.maps(), &self.view);
        self.area.origin() + (across.apply(x - x_scale.epoch()), down.apply(y - y_scale.epoch()))
    }

    /// The x and y that a point of the picture stands for.
    pub fn to_values(&self, pixel: impl Into<Point>) -> (f64, f64) {
        let ([x, y], [x_scale, y_scale]) = (self.values_at(pixel.into()), &self.view);
        (x + x_scale.epoch(), y + y_scale.epoch())
    }

    /// The x and y at `pixel`, with as many digits as a pixel tells apart.
    #[cfg(feature = "window")]
    pub(crate) fn read_out(&self, pixel: Point) -> [String; 2] {
        let (here, next) = (self.values_at(pixel), self.values_at(pixel + (1.0, 1.0)));
        [0, 1].map(|axis| {
            super::ticks::read_out(&self.view[axis], here[axis], (next[axis] - here[axis]).abs())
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
    pub(super) fn new(scale: &Scale, ticks: Vec<String>) -> Self {
        Self { min: scale.min() + scale.epoch(), max: scale.max() + scale.epoch(), ticks }
    }
}
