//! One series of a chart.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;

use super::args::{Extensible, array, known, optional_string, required};
use super::column::WrColumn;
use super::handle::copy;
use super::paint::WrColor;
use super::status::{Result, WrStatus};
use crate::chart::{Column, Marker, Plot};

/// How a plot shows its rows, and the fields of `WrPlot` that it needs.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrPlotKind {
    /// A line through `x` and `y`. A missing row leaves a gap.
    Line = 0,
    /// A marker at each `x` and `y`.
    Scatter = 1,
    /// An arrow from each `x` and `y` along `u` and `v`.
    Field = 2,
    /// A bar at each `x` up to `y`.
    Bars = 3,
    /// How many of `x` fall in each bin.
    Histogram = 4,
    /// How many of `x` and `y` fall in each pixel, as colour.
    Density = 5,
    /// `cells_across` by `cells_up` of `color_values`, row after row.
    Heatmap = 6,
    /// `cells_across` by `cells_up` of `red`, `green` and `blue`, top row first.
    Image = 7,
}

/// The shape at each point of a plot.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrMarker {
    /// A circle, or on a plain line nothing.
    Auto = 0,
    Point = 1,
    Circle = 2,
    Square = 3,
    Triangle = 4,
    Cross = 5,
    Plus = 6,
    Star = 7,
}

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
    /// Makes all arrows equally long.
    normalized: bool,
    /// In place of the edges: one for each column or row of cells, or one for each cell.
    x_centres: *const f64,
    x_centre_count: usize,
    y_centres: *const f64,
    y_centre_count: usize,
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
            .with_normalized(self.normalized))
    }

    fn of_its_kind(&self) -> Result<Plot> {
        let (kind, across, up) = (known(self.kind)?, self.cells_across, self.cells_up);
        let coordinates = [(self.x, "x"), (self.y, "y"), (self.u, "u"), (self.v, "v")];
        let at = |index: usize| column(coordinates[index].0, coordinates[index].1);
        let (plot, used) = match kind {
            WrPlotKind::Line => (Plot::line(at(0)?, at(1)?), 2),
            WrPlotKind::Scatter => (Plot::scatter(at(0)?, at(1)?), 2),
            WrPlotKind::Field => (Plot::field(at(0)?, at(1)?, at(2)?, at(3)?), 4),
            WrPlotKind::Bars => (Plot::bars(at(0)?, at(1)?), 2),
            WrPlotKind::Histogram => (Plot::histogram(at(0)?), 1),
            WrPlotKind::Density => (Plot::density(at(0)?, at(1)?), 2),
            WrPlotKind::Heatmap => {
                (Plot::heatmap(column(self.color_values, "color_values")?, across, up), 0)
            }
            WrPlotKind::Image => (Plot::image(self.rgb()?, across, up), 0),
        };
        let spare = coordinates[used..].iter().find_map(|&(column, name)| column.map(|_| name));
        match spare.or((used > 0 && (across, up) != (0, 0)).then_some("cells")) {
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

impl WrMarker {
    fn chosen(self) -> Option<Marker> {
        Some(match self {
            Self::Auto => return None,
            Self::Point => Marker::Point,
            Self::Circle => Marker::Circle,
            Self::Square => Marker::Square,
            Self::Triangle => Marker::Triangle,
            Self::Cross => Marker::Cross,
            Self::Plus => Marker::Plus,
            Self::Star => Marker::Star,
        })
    }
}
