//! Drawing figures to a target, a file or a window.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use parking_lot::RwLock;

use super::args::{Extensible, StructOut, read_struct, required};
use super::device::{WrDevice, device_of};
use super::figure::WrFigure;
use super::files;
use super::handle::{Mut, copy, create, free, handle, read, write};
use super::plot::Refine;
use super::render::WrTarget;
use super::status::{Result, WrStatus, call, warn};
use super::text::{WrFonts, missing_character};
use crate::Error;
use crate::chart::{ChartReport, Figure, OutputFormat, Plotter, Report};

/// Draws figures on one device, which must hold their buffers. It warns of rows that it skips.
pub struct WrPlotter(RwLock<PlotterState>);
handle!(WrPlotter(PlotterState), "plotter");

pub struct PlotterState {
    plotter: Plotter,
    /// Those of the last figure that was rendered or saved.
    charts: Vec<ChartReport>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrPlotterOptions<'a> {
    struct_size: usize,
    /// By default it uses the embedded font, and the installed ones for what that lacks.
    fonts: Option<&'a WrFonts>,
    /// Holds the charts' areas still from frame to frame, as for an animation.
    steady_layout: bool,
}

// SAFETY: Zeros are `None` and false.
unsafe impl Extensible for WrPlotterOptions<'_> {}

/// How one chart came out. Times are Unix seconds, and names are numbered from zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrChartReport {
    struct_size: usize,
    /// The limits of its axes.
    x_min: f64,
    x_max: f64,
    y_min: f64,
    y_max: f64,
    /// The pixels between those limits.
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
    /// The rows of all its plots that were drawn, those that fixed limits clip included.
    points: u64,
    /// The rows with a missing position, size or vector.
    skipped: u64,
    /// The limits of its second y axis or of its z axis, or else zeros.
    third_min: f64,
    third_max: f64,
}

// SAFETY: It holds only numbers.
unsafe impl Extensible for WrChartReport {}

/// Gives the figure for the next frame, which is copied at once, or null to close the window. It
/// must return: no exception or `longjmp` may leave it.
pub type WrNextFigure = Option<unsafe extern "C" fn(context: *mut c_void) -> *const WrFigure>;

fn draw(
    plotter: Mut<'_, WrPlotter>,
    figure: Option<&WrFigure>,
    draw: impl FnOnce(&mut Plotter, &Figure) -> Result<Report>,
) -> Result {
    let (mut plotting, figure) = (write(plotter)?, read(figure)?);
    plotting.charts.clear();
    let report = draw(&mut plotting.plotter, &figure)?;
    let skips = report.charts.iter().enumerate().flat_map(|(chart, ChartReport { plots, .. })| {
        let gappy = plots.iter().enumerate().filter(|(_, plot)| plot.skipped > 0);
        gappy.map(move |(index, plot)| {
            format!("rows skipped in plot {index} of chart {chart}: {}", plot.skipped)
        })
    });
    let missing = report.missing_characters.iter().map(missing_character);
    warn(skips.chain(missing).chain(report.warnings.iter().map(ToString::to_string)));
    plotting.charts = report.charts;
    Ok(())
}

#[cfg(not(feature = "window"))]
impl Plotter {
    fn show(&mut self, _: &Figure) -> crate::Result<()> {
        Err(Error::Window("windrule was built without the `window` feature".into()))
    }

    fn animate(&mut self, _: impl FnMut() -> crate::Result<Figure>) -> crate::Result<()> {
        self.show(&Figure::new(0, 0))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_plotter_new(
    device: Option<&WrDevice>,
    options: *const WrPlotterOptions<'_>,
    out: Option<&mut MaybeUninit<*mut WrPlotter>>,
) -> WrStatus {
    create(out, || {
        // SAFETY: The caller lends a struct of the size that it states.
        let options = unsafe { read_struct(options) }?;
        let plotter = Plotter::new(&device_of(device)?)
            .with_some(copy(options.fonts)?, Plotter::with_fonts)
            .with_steady_layout(options.steady_layout);
        Ok(PlotterState { plotter, charts: Vec::new() })
    })
}

/// Lays out the figure to fill the target, draws it with premultiplied alpha, and waits.
#[unsafe(no_mangle)]
pub extern "C" fn wr_plotter_render(
    plotter: Mut<'_, WrPlotter>,
    figure: Option<&WrFigure>,
    target: Mut<'_, WrTarget>,
) -> WrStatus {
    call(|| {
        draw(plotter, figure, |plotter, figure| Ok(plotter.render(figure, &mut *write(target)?)?))
    })
}

/// Writes an SVG, PDF, PNG, JPEG, WebP, TIFF, TGA or EXR file, by its extension. A failure leaves an
/// existing file as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_plotter_save(
    plotter: Mut<'_, WrPlotter>,
    figure: Option<&WrFigure>,
    file: *const c_char,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a string.
        let path = unsafe { files::path(file) }?;
        let unknown =
            || files::unknown_extension(path, ".svg, .pdf, .png, .jpg, .webp, .tif, .tga or .exr");
        let format = OutputFormat::from_path(path).ok_or_else(unknown)?;
        draw(plotter, figure, |plotter, figure| {
            let (bytes, report) = plotter.encode(figure, format)?;
            files::write(path, &bytes).map(|()| report)
        })
    })
}

/// How a chart of the last figure that was rendered or saved came out. Charts count from zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_plotter_report(
    plotter: Option<&WrPlotter>,
    chart: usize,
    out: *mut WrChartReport,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let (out, plotting) = (unsafe { StructOut::new(out) }?, read(plotter)?);
        let unknown = || WrStatus::BadSize.because(format!("no chart {chart} has been drawn"));
        let ChartReport { x, y, y2, z, area, plots, .. } =
            plotting.charts.get(chart).ok_or_else(unknown)?;
        let (third_min, third_max) =
            y2.as_ref().or(z.as_ref()).map_or((0.0, 0.0), |axis| (axis.min, axis.max));
        out.write(WrChartReport {
            struct_size: 0,
            x_min: x.min,
            x_max: x.max,
            y_min: y.min,
            y_max: y.max,
            left: area.x0,
            top: area.y0,
            right: area.x1,
            bottom: area.y1,
            points: plots.iter().map(|plot| plot.points).sum(),
            skipped: plots.iter().map(|plot| plot.skipped).sum(),
            third_min,
            third_max,
        });
        Ok(())
    })
}

/// Shows the figure in a window with pan and zoom, and returns when that has been closed. The
/// picture follows what other threads write to its buffers. Call it on the main thread.
#[unsafe(no_mangle)]
pub extern "C" fn wr_plotter_show(
    plotter: Mut<'_, WrPlotter>,
    figure: Option<&WrFigure>,
) -> WrStatus {
    call(|| Ok(write(plotter)?.plotter.show(&*read(figure)?)?))
}

/// Like `wr_plotter_show`, but it calls `next` with `context` before every frame. That is the place
/// to acquire, write and release shared buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_plotter_animate(
    plotter: Mut<'_, WrPlotter>,
    next: WrNextFigure,
    context: *mut c_void,
) -> WrStatus {
    call(|| {
        let (mut plotting, next) = (write(plotter)?, required(next, "callback")?);
        let mut ending = None;
        let shown = plotting.plotter.animate(|| {
            // SAFETY: The caller vouches for the function, its context and the handle that it gives.
            let figure = copy(unsafe { next(context).as_ref() });
            // Only an error closes the window, so one stands in for how the call really ends.
            ending = Some(match figure {
                Ok(Some(figure)) => return Ok(figure),
                other => other.map(drop),
            });
            Err(Error::Window(String::new()))
        });
        ending.unwrap_or(shown.map_err(Into::into))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_plotter_free(plotter: Option<Box<WrPlotter>>) {
    free(plotter);
}
