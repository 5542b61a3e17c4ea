//! One series of a chart.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::args::{Extensible, array, known, optional_string, required};
use super::column::WrColumn;
use super::handle::copy;
use super::paint::WrColor;
use super::plot_kind::{WrAggregate, WrMarker, WrPlotKind, WrSteps};
use super::status::{Result, WrStatus};
use crate::chart::{Column, Plot};

/// One series of a chart. Its columns must be equally long, and its sizes are in logical pixels. A
/// field that its kind has no use for must stay zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrPlot<'a> {
    struct_size: usize,
    kind: MaybeUninit<WrPlotKind>,
    marker: MaybeUninit<WrMarker>,
    x: Option<&'a WrColumn>,
    y: Option<&'a WrColumn>,
    u: Option<&'a WrColumn>,
    v: Option<&'a WrColumn>,
    /// Its name in the legend.
    name: *const c_char,
    /// By default it takes the theme's next.
    color: Option<&'a WrColor>,
    /// Colours each row by its value on the chart's colour axis.
    color_values: Option<&'a WrColumn>,
    /// Each row's own sRGB colour. Floats run to 1, and integers to their type's greatest.
    red: Option<&'a WrColumn>,
    green: Option<&'a WrColumn>,
    blue: Option<&'a WrColumn>,
    /// Each row's own alpha, scaled in the same way.
    alphas: Option<&'a WrColumn>,
    /// Each marker's own width.
    diameters: Option<&'a WrColumn>,
    /// Makes markers into bubbles with areas in proportion, explained under `area_title`.
    areas: Option<&'a WrColumn>,
    area_title: *const c_char,
    /// The width of a line, or of the longest arrow's shaft.
    width: f64,
    /// The width of each marker, of the largest bubble or of a density's cells, or the length of the
    /// longest arrow.
    size: f64,
    /// The lengths of a line's dashes and gaps in turn.
    dashes: *const f64,
    dash_count: usize,
    /// The number of a histogram's bins.
    bins: usize,
    /// The width along x that the bars at one place share.
    bar_width: f64,
    cells_across: usize,
    cells_up: usize,
    /// Where cells begin and end: all their edges, or for equal cells just the outer two.
    x_edges: *const f64,
    x_edge_count: usize,
    y_edges: *const f64,
    y_edge_count: usize,
    /// Up to 1. Zero is the default, which lets a little through bubbles.
    opacity: f32,
    /// Makes all arrows equally long, or a histogram a probability density.
    normalized: bool,
    /// In place of the edges: one for each column or row of cells, or one for each cell.
    x_centres: *const f64,
    x_centre_count: usize,
    y_centres: *const f64,
    y_centre_count: usize,
    z: Option<&'a WrColumn>,
    w: Option<&'a WrColumn>,
    high: Option<&'a WrColumn>,
    /// How far each row's error bars reach either way, or below if the next two are set.
    x_errors: Option<&'a WrColumn>,
    y_errors: Option<&'a WrColumn>,
    x_errors_above: Option<&'a WrColumn>,
    y_errors_above: Option<&'a WrColumn>,
    /// The values of contours, rising. With none, `level_count` is about how many round ones to take.
    levels: *const f64,
    level_count: usize,
    /// The size of a vector that gets the longest arrow.
    full_size: f64,
    steps: MaybeUninit<WrSteps>,
    aggregate: MaybeUninit<WrAggregate>,
    /// Puts the places of bars, a histogram or boxes along y. They are still given as `x`.
    horizontal: bool,
    /// Stands bars, a histogram or an area on the earlier stacked plots of that kind.
    stacked: bool,
    /// Puts it on the chart's second y axis.
    on_y2: bool,
    no_markers: bool,
    /// Writes their levels in contour lines.
    labels: bool,
}

// SAFETY: Zeros are numbers, null pointers, `None` and false.
unsafe impl Extensible for WrPlot<'_> {}

/// A builder, and the settings that C left at zero.
pub trait Refine: Sized {
    fn with_some<T>(self, setting: Option<T>, with: impl FnOnce(Self, T) -> Self) -> Self {
        match setting {
            Some(setting) => with(self, setting),
            None => self,
        }
    }

    fn with_nonzero<T: Default + PartialEq>(
        self,
        setting: T,
        with: impl FnOnce(Self, T) -> Self,
    ) -> Self {
        self.with_some((setting != T::default()).then_some(setting), with)
    }
}

impl<Builder> Refine for Builder {}

fn column(handle: Option<&WrColumn>, name: &str) -> Result<Column> {
    required(copy(handle)?, &format!("column `{name}`"))
}

fn errors(
    below: Option<&WrColumn>,
    above: Option<&WrColumn>,
    name: &str,
) -> Result<Option<[Column; 2]>> {
    above.or(below).map(|above| Ok([column(below, name)?, column(Some(above), name)?])).transpose()
}

impl WrPlot<'_> {
    /// # Safety
    ///
    /// Its strings and arrays must be valid or null.
    pub unsafe fn checked(&self) -> Result<Plot> {
        // SAFETY: The caller vouches for them.
        let (name, area_title, dashes, x_edges, y_edges) = unsafe {
            (
                optional_string(self.name, "name")?,
                optional_string(self.area_title, "area_title")?.unwrap_or_default(),
                array(self.dashes, self.dash_count, "dashes")?,
                array(self.x_edges, self.x_edge_count, "x_edges")?,
                array(self.y_edges, self.y_edge_count, "y_edges")?,
            )
        };
        // SAFETY: As above.
        let (x_centres, y_centres) = unsafe {
            (
                array(self.x_centres, self.x_centre_count, "x_centres")?,
                array(self.y_centres, self.y_centre_count, "y_centres")?,
            )
        };
        // SAFETY: As above.
        let levels = (!self.levels.is_null())
            .then(|| unsafe { array(self.levels, self.level_count, "levels") })
            .transpose()?;
        let rgb = self.red.or(self.green).or(self.blue).map(|_| self.rgb()).transpose()?;
        let conflicts = [
            (rgb.is_some() && self.color_values.is_some(), "color_values and red, green and blue"),
            (self.diameters.is_some() && self.areas.is_some(), "diameters and areas"),
        ];
        if let Some((_, fields)) = conflicts.iter().find(|(are_both_set, _)| *are_both_set) {
            return Err(WrStatus::BadArgument.because(format!("a plot cannot have both {fields}")));
        }
        Ok(self
            .of_its_kind()?
            .with_some(name, Plot::with_name)
            .with_some(self.color, |plot, &color| plot.with_color(color.into()))
            .with_some(copy(self.color_values)?, Plot::with_color_values)
            .with_some(rgb, Plot::with_rgb)
            .with_some(copy(self.alphas)?, Plot::with_alphas)
            .with_some(copy(self.diameters)?, Plot::with_diameters)
            .with_some(copy(self.areas)?, |plot, areas| plot.with_areas(areas, area_title))
            .with_some(known(self.marker)?.chosen(), Plot::with_marker)
            .with_nonzero(self.width, Plot::with_width)
            .with_nonzero(self.size, Plot::with_size)
            .with_nonzero(dashes.to_vec(), Plot::with_dashes)
            .with_nonzero(self.bins, Plot::with_bins)
            .with_nonzero(self.bar_width, Plot::with_bar_width)
            .with_nonzero(x_edges.to_vec(), Plot::with_x_edges)
            .with_nonzero(y_edges.to_vec(), Plot::with_y_edges)
            .with_nonzero(x_centres.to_vec(), Plot::with_x_centres)
            .with_nonzero(y_centres.to_vec(), Plot::with_y_centres)
            .with_nonzero(self.opacity, Plot::with_opacity)
            .with_some(
                errors(self.x_errors, self.x_errors_above, "x_errors")?,
                |plot, [below, above]| plot.with_uneven_x_errors(below, above),
            )
            .with_some(
                errors(self.y_errors, self.y_errors_above, "y_errors")?,
                |plot, [below, above]| plot.with_uneven_y_errors(below, above),
            )
            .with_some(levels.map(<[_]>::to_vec), Plot::with_levels)
            .with_nonzero(levels.map_or(self.level_count, |_| 0), Plot::with_level_count)
            .with_nonzero(self.full_size, Plot::with_full_size)
            .with_some(known(self.steps)?.chosen(), Plot::with_steps)
            .with_some(known(self.aggregate)?.chosen(), Plot::with_aggregate)
            .with_nonzero(self.no_markers, |plot, _| plot.without_markers())
            .with_horizontal(self.horizontal)
            .with_stacked(self.stacked)
            .with_y2(self.on_y2)
            .with_labels(self.labels)
            .with_normalized(self.normalized))
    }

    fn of_its_kind(&self) -> Result<Plot> {
        let (kind, across, up) = (known(self.kind)?, self.cells_across, self.cells_up);
        let mut columns = [
            (self.x, "x"),
            (self.y, "y"),
            (self.z, "z"),
            (self.u, "u"),
            (self.v, "v"),
            (self.w, "w"),
            (self.high, "high"),
        ];
        let mut take = |name: &str| {
            column(columns.iter_mut().find(|it| it.1 == name).and_then(|it| it.0.take()), name)
        };
        let (colors, mut has_cells) = (|| column(self.color_values, "color_values"), false);
        let mut on_grid = |plot| {
            has_cells = true;
            plot
        };
        let plot = match kind {
            WrPlotKind::Line => Plot::line(take("x")?, take("y")?),
            WrPlotKind::Scatter => Plot::scatter(take("x")?, take("y")?),
            WrPlotKind::Field => Plot::field(take("x")?, take("y")?, take("u")?, take("v")?),
            WrPlotKind::Bars => Plot::bars(take("x")?, take("y")?),
            WrPlotKind::Histogram => Plot::histogram(take("x")?),
            WrPlotKind::Density => Plot::density(take("x")?, take("y")?),
            WrPlotKind::Band => Plot::band(take("x")?, take("y")?, take("high")?),
            WrPlotKind::Area => Plot::area(take("x")?, take("y")?),
            WrPlotKind::Boxes => Plot::boxes(take("x")?, take("y")?),
            WrPlotKind::Pie => Plot::pie(colors()?, take("y")?),
            WrPlotKind::Heatmap => on_grid(Plot::heatmap(colors()?, across, up)),
            WrPlotKind::Image => on_grid(Plot::image(self.rgb()?, across, up)),
            WrPlotKind::Contours => on_grid(Plot::contours(take("z")?, across, up)),
            WrPlotKind::FilledContours => on_grid(Plot::filled_contours(take("z")?, across, up)),
            WrPlotKind::Streamlines => {
                on_grid(Plot::streamlines(take("u")?, take("v")?, across, up))
            }
            WrPlotKind::Surface => on_grid(Plot::surface(take("z")?, across, up)),
            WrPlotKind::Line3d => Plot::line_3d(take("x")?, take("y")?, take("z")?),
            WrPlotKind::Scatter3d => Plot::scatter_3d(take("x")?, take("y")?, take("z")?),
            WrPlotKind::Field3d => Plot::field_3d(
                [take("x")?, take("y")?, take("z")?],
                [take("u")?, take("v")?, take("w")?],
            ),
        };
        let spare = columns.into_iter().find_map(|(column, name)| column.map(|_| name));
        match spare.or((!has_cells && (across, up) != (0, 0)).then_some("cells")) {
            Some(name) => {
                Err(WrStatus::BadArgument.because(format!("this kind of plot takes no {name}")))
            }
            None => Ok(plot),
        }
    }

    fn rgb(&self) -> Result<[Column; 3]> {
        Ok([column(self.red, "red")?, column(self.green, "green")?, column(self.blue, "blue")?])
    }
}
