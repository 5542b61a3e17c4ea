//! One chart of a figure.

use super::axis::Y2;
use super::plot::PlotKind;
use super::{Annotation, Axis, Camera, ChartError, ColorMap, Plot};
use crate::Result;

/// Where a chart's legend stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LegendPlace {
    /// Above the area or beside it, where it hides no data.
    #[default]
    Outside,
    /// In the top left corner of the area.
    TopLeft,
    /// In the top right corner.
    TopRight,
    /// In the bottom left corner.
    BottomLeft,
    /// In the bottom right corner.
    BottomRight,
}

/// Plots that share their axes.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub(super) title: String,
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) y2: Axis,
    pub(super) z: Axis,
    pub(super) camera: Camera,
    pub(super) hides_axes: bool,
    pub(super) color: Axis,
    pub(super) color_map: ColorMap,
    pub(super) reverses_color_map: bool,
    pub(super) equalizes_colors: bool,
    pub(super) hides_legend: bool,
    pub(super) has_equal_scales: Option<bool>,
    pub(super) legend_place: LegendPlace,
    pub(super) span: Option<[usize; 2]>,
    pub(super) plots: Vec<Plot>,
    pub(super) annotations: Vec<Annotation>,
}

impl Chart {
    /// Empty axes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a plot, over the earlier ones.
    #[must_use]
    pub fn with_plot(mut self, plot: Plot) -> Self {
        self.plots.push(plot);
        self
    }

    /// Its title.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The horizontal axis.
    #[must_use]
    pub fn with_x(self, x: Axis) -> Self {
        Self { x, ..self }
    }

    /// The vertical axis.
    #[must_use]
    pub fn with_y(self, y: Axis) -> Self {
        Self { y, ..self }
    }

    /// The axis of the values that colours stand for. It shows as a colour bar, or for names as a
    /// legend.
    #[must_use]
    pub fn with_color_axis(self, color: Axis) -> Self {
        Self { color, ..self }
    }

    /// The colours along the colour axis.
    #[must_use]
    pub fn with_color_map(self, color_map: ColorMap) -> Self {
        Self { color_map, ..self }
    }

    /// Whether those colours run the other way, as from black to white for [`ColorMap::Greys`].
    #[must_use]
    pub fn with_reversed_color_map(self, reversed: bool) -> Self {
        Self { reverses_color_map: reversed, ..self }
    }

    /// Whether named plots, colours and bubble sizes are explained. By default they are.
    #[must_use]
    pub fn with_legend(self, legend: bool) -> Self {
        Self { hides_legend: !legend, ..self }
    }

    /// Whether a unit is as long on x as on y and z, as on a map. By default it is only for images.
    #[must_use]
    pub fn with_equal_scales(self, equal: bool) -> Self {
        Self { has_equal_scales: Some(equal), ..self }
    }

    /// The second vertical axis, on the right. It shows once a plot is [put on it](Plot::with_y2).
    #[must_use]
    pub fn with_y2(self, y2: Axis) -> Self {
        Self { y2, ..self }
    }

    /// The upright axis of a chart of 3D plots.
    #[must_use]
    pub fn with_z(self, z: Axis) -> Self {
        Self { z, ..self }
    }

    /// Where a chart of 3D plots is seen from.
    #[must_use]
    pub fn with_camera(self, camera: Camera) -> Self {
        Self { camera, ..self }
    }

    /// Whether its axes are drawn. In a figure with no axes, titles or legends the charts
    /// have no margins, so that an image of the figure's size fills it pixel for pixel.
    #[must_use]
    pub fn with_axes(self, axes: bool) -> Self {
        Self { hides_axes: !axes, ..self }
    }

    /// Whether the colours are spread along the colour axis so that about as many cells or rows take
    /// each, which is histogram equalisation. The colour bar shows where they have gone.
    #[must_use]
    pub fn with_equalized_colors(self, equalized: bool) -> Self {
        Self { equalizes_colors: equalized, ..self }
    }

    /// Where its legend stands. One that is too large for the area stays outside.
    #[must_use]
    pub fn with_legend_place(self, legend_place: LegendPlace) -> Self {
        Self { legend_place, ..self }
    }

    /// Adds a reference line, a span or some text.
    #[must_use]
    pub fn with_annotation(mut self, annotation: Annotation) -> Self {
        self.annotations.push(annotation);
        self
    }

    /// How many columns and rows of its figure's grid it takes, one of each by default.
    #[must_use]
    pub fn with_span(self, columns: usize, rows: usize) -> Self {
        Self { span: Some([columns, rows]), ..self }
    }

    pub(super) fn axis(&self, axis: usize) -> &Axis {
        [&self.x, &self.y, if self.is_3d() { &self.z } else { &self.y2 }, &self.color][axis]
    }

    /// What errors and warnings call it.
    pub(super) fn axis_name(&self, axis: usize) -> &'static str {
        ["x", "y", if self.is_3d() { "z" } else { "y2" }, "colour"][axis]
    }

    /// Whether x, y, or the second y or z is drawn.
    pub(super) fn shows(&self, axis: usize) -> bool {
        let is_used = axis != Y2 || self.has_y2() || self.is_3d();
        is_used && !self.hides_axes && !self.axis(axis).is_hidden && !self.is_pie()
    }

    pub(super) fn has_y2(&self) -> bool {
        self.plots.iter().any(|plot| plot.is_on_y2)
    }

    pub(super) fn is_3d(&self) -> bool {
        self.plots.iter().any(|plot| plot.kind.is_3d())
    }

    pub(super) fn is_pie(&self) -> bool {
        self.plots.iter().any(|plot| plot.kind == PlotKind::Pie)
    }

    pub(super) fn check(&self) -> Result<()> {
        self.plots.iter().try_for_each(Plot::check)?;
        self.annotations.iter().try_for_each(Annotation::check)?;
        self.camera.check()?;
        let are_3d = self.annotations.is_empty() && self.plots.iter().all(|plot| plot.kind.is_3d());
        ChartError::check(
            are_3d || !self.is_3d(),
            "plots of a 3D chart",
            "all 3D, with no annotations",
        )?;
        let is_alone = self.plots.len() + self.annotations.len() == 1;
        Ok(ChartError::check(is_alone || !self.is_pie(), "pie", "alone in its chart")?)
    }
}
