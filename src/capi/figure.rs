//! Charts, and figures of them.

use std::ffi::c_char;
use std::mem::{MaybeUninit, take};

use bytemuck::CheckedBitPattern;
use parking_lot::RwLock;

use super::args::{
    Extensible, array, known, mirror, optional_string, read_struct, required, strings,
};
use super::handle::{Mut, create, free, handle, read, write};
use super::paint::WrColor;
use super::plot::{Refine, WrPlot};
use super::status::{Result, WrStatus, call};
use crate::chart::{Axis, Chart, ColorMap, Figure, Theme};

/// Plots that share their axes.
pub struct WrChart(RwLock<Chart>);
handle!(WrChart(Chart), "chart");

/// A picture that holds a grid of charts. A setting that is out of range fails when it is drawn.
pub struct WrFigure(RwLock<Figure>);
handle!(WrFigure(Figure), "figure");

/// A setting whose default depends on the chart.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrToggle {
    Auto = 0,
    On = 1,
    Off = 2,
}

fn toggled(toggle: MaybeUninit<WrToggle>) -> Result<Option<bool>> {
    Ok(match known(toggle)? {
        WrToggle::Auto => None,
        WrToggle::On => Some(true),
        WrToggle::Off => Some(false),
    })
}

#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrAxisKind {
    /// Numbers, times or names, as its columns are.
    Auto = 0,
    Linear = 1,
    /// Values that are not above zero count as missing.
    Log = 2,
    /// Dates and times in UTC. Numbers on it, and its limits, are Unix seconds.
    Time = 3,
    /// 0, 1, 2 and so on stand for its `names`.
    Names = 4,
}

/// The x, y or colour axis of a chart.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrAxis<'a> {
    struct_size: usize,
    title: *const c_char,
    /// Each limit that is null follows the data.
    min: Option<&'a f64>,
    max: Option<&'a f64>,
    names: *const *const c_char,
    name_count: usize,
    kind: MaybeUninit<WrAxisKind>,
    /// Whether values grow leftwards or downwards.
    reversed: MaybeUninit<WrToggle>,
    grid: MaybeUninit<WrToggle>,
}

// SAFETY: Zeros are numbers, null pointers and `None`.
unsafe impl Extensible for WrAxis<'_> {}

/// # Safety
///
/// `axis` must be as [`read_struct`] requires, with strings that are valid or null.
unsafe fn read_axis(axis: *const WrAxis<'_>) -> Result<Axis> {
    // SAFETY: The caller vouches for the struct and its strings.
    let (axis, title, names) = unsafe {
        let axis = read_struct(axis)?;
        (axis, optional_string(axis.title, "title")?, strings(axis.names, axis.name_count)?)
    };
    let plain = match known(axis.kind)? {
        WrAxisKind::Names => Axis::categories(names),
        _ if !names.is_empty() => {
            return Err(WrStatus::BadArgument.because("only WR_AXIS_KIND_NAMES takes names"));
        }
        WrAxisKind::Auto => Axis::new(),
        WrAxisKind::Linear => Axis::linear(),
        WrAxisKind::Log => Axis::log(),
        WrAxisKind::Time => Axis::time(),
    };
    Ok(plain
        .with_some(title, Axis::with_title)
        .with_some(axis.min.copied(), Axis::with_min)
        .with_some(axis.max.copied(), Axis::with_max)
        .with_some(toggled(axis.reversed)?, Axis::with_reversed)
        .with_some(toggled(axis.grid)?, Axis::with_grid))
}

/// A run of colours whose steps look even.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrColorMap {
    Viridis = 0,
    Magma = 1,
    Inferno = 2,
    Plasma = 3,
    Cividis = 4,
    Blues = 5,
    Greys = 6,
    BlueRed = 7,
}
mirror!(WrColorMap => ColorMap: Viridis, Magma, Inferno, Plasma, Cividis, Blues, Greys, BlueRed);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrChartOptions<'a> {
    struct_size: usize,
    title: *const c_char,
    x_axis: *const WrAxis<'a>,
    y_axis: *const WrAxis<'a>,
    /// That of the values that colours stand for. It shows as a colour bar or a legend.
    color_axis: *const WrAxis<'a>,
    color_map: MaybeUninit<WrColorMap>,
    legend: MaybeUninit<WrToggle>,
    /// Whether a unit is as long on x as on y.
    equal_scales: MaybeUninit<WrToggle>,
}

// SAFETY: It holds numbers and raw pointers.
unsafe impl Extensible for WrChartOptions<'_> {}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrFigureOptions<'a> {
    struct_size: usize,
    title: *const c_char,
    /// How many charts stand side by side. Zero means 1.
    columns: usize,
    /// The pixels to a logical pixel in a file, such as 2 for print. Zero means 1.
    scale: f64,
    /// In place of the theme's.
    background: Option<&'a WrColor>,
    /// The colours that plots and categories take in turn, in place of the theme's.
    palette: *const WrColor,
    palette_count: usize,
    /// The families to try among the plotter's fonts, as in "Inter, sans-serif".
    family: *const c_char,
    /// The size of tick labels, which titles and spacing follow.
    font_size: f64,
    /// Light on near black.
    dark: bool,
}

// SAFETY: Zeros are numbers, null pointers, `None` and false.
unsafe impl Extensible for WrFigureOptions<'_> {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_chart_new(
    options: *const WrChartOptions<'_>,
    out: Option<&mut MaybeUninit<*mut WrChart>>,
) -> WrStatus {
    create(out, || {
        // SAFETY: The caller lends the options with all that they point to.
        let (options, title, [x, y, color]) = unsafe {
            let options = read_struct(options)?;
            let axes = [options.x_axis, options.y_axis, options.color_axis];
            (options, optional_string(options.title, "title")?, axes.map(|axis| read_axis(axis)))
        };
        Ok(Chart::new()
            .with_some(title, Chart::with_title)
            .with_x(x?)
            .with_y(y?)
            .with_color_axis(color?)
            .with_color_map(known(options.color_map)?.into())
            .with_some(toggled(options.legend)?, Chart::with_legend)
            .with_some(toggled(options.equal_scales)?, Chart::with_equal_scales))
    })
}

/// Adds a plot, over the earlier ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_chart_add_plot(
    chart: Mut<'_, WrChart>,
    plot: *const WrPlot<'_>,
) -> WrStatus {
    call(|| {
        required((!plot.is_null()).then_some(()), "plot")?;
        // SAFETY: The caller lends the plot with all that it points to.
        let (plot, mut chart) = (unsafe { read_struct(plot)?.checked() }?, write(chart)?);
        *chart = take(&mut *chart).with_plot(plot);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_chart_free(chart: Option<Box<WrChart>>) {
    free(chart);
}

/// An empty figure, of this many logical pixels in files and new windows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_figure_new(
    width: u32,
    height: u32,
    options: *const WrFigureOptions<'_>,
    out: Option<&mut MaybeUninit<*mut WrFigure>>,
) -> WrStatus {
    create(out, || {
        // SAFETY: The caller lends the options with all that they point to.
        let (options, title, family, palette) = unsafe {
            let options = read_struct(options)?;
            (
                options,
                optional_string(options.title, "title")?,
                optional_string(options.family, "family")?,
                array(options.palette, options.palette_count, "palette")?,
            )
        };
        let palette = Vec::from_iter(palette.iter().map(|&color| color.into()));
        let theme = if options.dark { Theme::dark() } else { Theme::light() }
            .with_some(options.background, |theme, &color| theme.with_background(color.into()))
            .with_nonzero(palette, Theme::with_palette)
            .with_some(family, Theme::with_font)
            .with_nonzero(options.font_size, Theme::with_font_size);
        Ok(Figure::new(width, height)
            .with_theme(theme)
            .with_some(title, Figure::with_title)
            .with_nonzero(options.columns, Figure::with_columns)
            .with_nonzero(options.scale, Figure::with_scale))
    })
}

/// Adds the chart as it is now. Charts fill the grid row by row.
#[unsafe(no_mangle)]
pub extern "C" fn wr_figure_add_chart(
    figure: Mut<'_, WrFigure>,
    chart: Option<&WrChart>,
) -> WrStatus {
    call(|| {
        let mut figure = write(figure)?;
        *figure = figure.clone().with_chart(read(chart)?.clone());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_figure_free(figure: Option<Box<WrFigure>>) {
    free(figure);
}
