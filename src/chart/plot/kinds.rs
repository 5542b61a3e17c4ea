//! The kinds of plot.

use super::{Plot, PlotKind};
use crate::chart::Column;

impl Plot {
    /// A line through the rows in order. A missing row leaves a gap, and a row between two gaps
    /// is a dot.
    pub fn line(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Line, [x.into(), y.into()])
    }

    /// A marker for each row. Later rows lie over earlier ones.
    pub fn scatter(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Scatter, [x.into(), y.into()])
    }

    /// An arrow from each (x, y) along (u, v), whose parts count alike on the page. Lengths are in
    /// proportion, and a vector too short to see is a dot. Vectors over about twice the size that
    /// nine in ten stay under get the longest arrow, with a [warning](crate::chart::ChartWarning).
    pub fn field(
        x: impl Into<Column>,
        y: impl Into<Column>,
        u: impl Into<Column>,
        v: impl Into<Column>,
    ) -> Self {
        Self::of(PlotKind::Field, [x.into(), y.into(), u.into(), v.into()])
    }

    /// A bar at each x from zero, or from the floor of a log axis. A chart's plots of bars stand
    /// side by side.
    pub fn bars(x: impl Into<Column>, heights: impl Into<Column>) -> Self {
        Self::of(PlotKind::Bars, [x.into(), heights.into()])
    }

    /// What lies between `low` and `high` along x, such as the uncertainty of a line. A missing row
    /// leaves a gap.
    ///
    /// Unless it has a name or a colour, it takes the colour of the line that was added just before it.
    pub fn band(x: impl Into<Column>, low: impl Into<Column>, high: impl Into<Column>) -> Self {
        Self::of(PlotKind::Band, [x.into(), low.into(), high.into()])
    }

    /// What lies between a line and zero, or the [stack](Self::with_stacked) below it.
    pub fn area(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Area, [x.into(), y.into()])
    }

    /// A box plot of the `values` at each distinct place, of which there may be 1024. `places` is on
    /// the host, and has a row for each value or one for all.
    ///
    /// A box spans the quartiles, which are interpolated as in NumPy, and is cut at the median.
    /// Whiskers reach the last values within one and a half times its length, and the rest are dots.
    pub fn boxes(places: impl Into<Column>, values: impl Into<Column>) -> Self {
        Self::of(PlotKind::Boxes, [places.into(), values.into()])
    }

    /// A slice for each of up to 1024 rows, clockwise from the top, with its name in the legend. No
    /// value may be negative. A pie has its chart to itself.
    pub fn pie(names: impl Into<Column>, values: impl Into<Column>) -> Self {
        Self::of(PlotKind::Pie, [values.into()]).with_color_values(names)
    }

    /// How many values fall in each bin along x. A bin holds its lower edge, and the last both.
    pub fn histogram(values: impl Into<Column>) -> Self {
        Self::of(PlotKind::Histogram, [values.into()])
    }

    /// How many rows fall in each pixel, as colour. With fewer rows than pixels, the cells grow.
    ///
    /// With [colour values](Self::with_color_values) it shows their [mean](Self::with_aggregate)
    /// instead. If they are names it mixes their colours, more faintly where there are few rows.
    pub fn density(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Density, [x.into(), y.into()])
    }

    /// A grid of `values`, row after row, as colour. Cell (i, j) is centred on x = i and y = j
    /// unless [`with_x_edges`](Self::with_x_edges) moves it. A missing value leaves a hole.
    pub fn heatmap(values: impl Into<Column>, columns: usize, rows: usize) -> Self {
        Self::of(PlotKind::Cells([columns, rows]), []).with_color_values(values)
    }

    /// A picture of red, green and blue, as for [`with_rgb`](Self::with_rgb), top row first.
    pub fn image(rgb: [Column; 3], width: usize, height: usize) -> Self {
        Self::of(PlotKind::Cells([width, height]), []).with_rgb(rgb)
    }

    /// Lines along which a grid of `values`, row after row, is at each [level](Self::with_levels).
    /// Its nodes lie where a [heat map](Self::heatmap) has the centres of its cells.
    ///
    /// The lines take the colours of their levels, unless they are given one or lie over a heat map
    /// or filled contours. No line passes beside a missing value.
    pub fn contours(values: impl Into<Column>, columns: usize, rows: usize) -> Self {
        Self::of(PlotKind::Contours([columns, rows]), [values.into()])
    }

    /// The bands between those lines, each in the colour of its middle.
    pub fn filled_contours(values: impl Into<Column>, columns: usize, rows: usize) -> Self {
        Self::of(PlotKind::FilledContours([columns, rows]), [values.into()])
    }

    /// Evenly spaced lines that follow a grid of vectors (u, v), which are in the units of x and y.
    /// Its nodes lie as for [contours](Self::contours).
    pub fn streamlines(
        u: impl Into<Column>,
        v: impl Into<Column>,
        columns: usize,
        rows: usize,
    ) -> Self {
        Self::of(PlotKind::Streamlines([columns, rows]), [u.into(), v.into()])
    }

    /// A lit surface through a grid of `heights` along z, whose nodes lie as for [contours](Self::contours).
    /// It is coloured by its height, unless it is given a colour or colours. A missing height leaves a hole.
    ///
    /// This and the other 3D plots are opaque and hide each other, and share a chart with no other kind.
    pub fn surface(heights: impl Into<Column>, columns: usize, rows: usize) -> Self {
        Self::of(PlotKind::Surface([columns, rows]), [heights.into()])
    }

    /// A line through points in space. A missing row leaves a gap.
    pub fn line_3d(x: impl Into<Column>, y: impl Into<Column>, z: impl Into<Column>) -> Self {
        Self::of(PlotKind::Line3d, [x.into(), y.into(), z.into()])
    }

    /// A marker at each point in space.
    pub fn scatter_3d(x: impl Into<Column>, y: impl Into<Column>, z: impl Into<Column>) -> Self {
        Self::of(PlotKind::Scatter3d, [x.into(), y.into(), z.into()])
    }

    /// An arrow from each (x, y, z) along (u, v, w), whose parts count alike in the box. Lengths
    /// are in proportion.
    pub fn field_3d([x, y, z]: [Column; 3], [u, v, w]: [Column; 3]) -> Self {
        Self::of(PlotKind::Field3d, [x, y, z, u, v, w])
    }
}
