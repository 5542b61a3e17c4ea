//! Charts, and figures of them.

use std::ffi::c_char;
use std::mem::{MaybeUninit, take};

use bytemuck::CheckedBitPattern;
use parking_lot::RwLock;

use super::args::{Extensible, array, known, mirror, optional_string, read_struct, required};
use super::axis::{WrAxis, WrToggle, read_axis, toggled};
use super::handle::{Mut, create, free, handle, read, write};
use super::paint::WrColor;
use super::plot::{Refine, WrPlot};
use super::status::{WrStatus, call};
use crate::chart::{Camera, Chart, ColorMap, Figure, LegendPlace, Sharing, Theme};

/// Plots that share their axes.
pub struct WrChart(RwLock<Chart>);
handle!(WrChart(Chart), "chart");

/// A picture that holds a grid of charts. A setting that is out of range fails when it is drawn.
pub struct WrFigure(RwLock<Figure>);
handle!(WrFigure(Figure), "figure");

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

/// Where a legend stands: where it hides no data, or in a corner of the area.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrLegendPlace {
    Outside = 0,
    TopLeft = 1,
    TopRight = 2,
    BottomLeft = 3,
    BottomRight = 4,
}
mirror!(WrLegendPlace => LegendPlace: Outside, TopLeft, TopRight, BottomLeft, BottomRight);

/// Which of a figure's charts have one scale along an axis.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrSharing {
    None = 0,
    All = 1,
    Columns = 2,
    Rows = 3,
}
mirror!(WrSharing => Sharing: None, All, Columns, Rows);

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
    /// The second vertical axis, for the plots that are `on_y2`.
    y2_axis: *const WrAxis<'a>,
    /// The upright axis of 3D plots.
    z_axis: *const WrAxis<'a>,
    /// The degrees that 3D plots are seen from: about z from the x axis, and above the plane of x
    /// and y. Null means -60 and 30.
    azimuth: Option<&'a f64>,
    elevation: Option<&'a f64>,
    /// Of that view. Zero means 1.
    zoom: f64,
    /// How many columns and rows of its figure it takes. Zero means 1.
    column_span: usize,
    row_span: usize,
    legend_place: MaybeUninit<WrLegendPlace>,
    /// In a figure with no axes, titles or legends, an image fills its chart pixel for pixel.
    no_axes: bool,
    /// Spreads the colours so that about as many cells or rows take each.
    equalized_colors: bool,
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
    /// Its size on paper, in place of the width and height in logical pixels.
    width_mm: f64,
    height_mm: f64,
    /// The pixels to an inch, in place of `scale`. With a size on paper, zero means 300.
    resolution: f64,
    shared_x: MaybeUninit<WrSharing>,
    shared_y: MaybeUninit<WrSharing>,
    shared_colors: MaybeUninit<WrSharing>,
    /// Sets what stands between dollar signs in any label as a formula, such as $u_h^2$.
    math: bool,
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
        let (options, title, [x, y, y2, z, color]) = unsafe {
            let options = read_struct(options)?;
            let axes = [
                options.x_axis,
                options.y_axis,
                options.y2_axis,
                options.z_axis,
                options.color_axis,
            ];
            (options, optional_string(options.title, "title")?, axes.map(|axis| read_axis(axis)))
        };
        let camera = Camera::new()
            .with_some(options.azimuth.copied(), Camera::with_azimuth)
            .with_some(options.elevation.copied(), Camera::with_elevation)
            .with_nonzero(options.zoom, Camera::with_zoom);
        Ok(Chart::new()
            .with_some(title, Chart::with_title)
            .with_x(x?)
            .with_y(y?)
            .with_y2(y2?)
            .with_z(z?)
            .with_camera(camera)
            .with_span(options.column_span.max(1), options.row_span.max(1))
            .with_legend_place(known(options.legend_place)?.into())
            .with_axes(!options.no_axes)
            .with_equalized_colors(options.equalized_colors)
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
        let is_on_paper = options.width_mm != 0.0 || options.height_mm != 0.0;
        let blank = if is_on_paper {
            Figure::in_mm(options.width_mm, options.height_mm)
        } else {
            Figure::new(width, height)
        };
        Ok(blank
            .with_shared_x(known(options.shared_x)?.into())
            .with_shared_y(known(options.shared_y)?.into())
            .with_shared_colors(known(options.shared_colors)?.into())
            .with_math(options.math)
            .with_theme(theme)
            .with_some(title, Figure::with_title)
            .with_nonzero(options.columns, Figure::with_columns)
            .with_nonzero(options.scale, Figure::with_scale)
            .with_nonzero(options.resolution, Figure::with_resolution))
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
