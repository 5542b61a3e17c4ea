//! Drawing figures: to an array, a file's bytes or a window.

mod column;
mod gif;
mod partitions;
mod reader;

use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use windrule::chart::{AxisReport, Figure, OutputFormat, Plotter, Report};
use windrule::tensor::Tensor;
use windrule::{Alpha, Device, Target};

use self::reader::Reader;
use crate::array::Array;
use crate::device::{self, Placement};
use crate::error::{Error, Result, warn};
use crate::runtime::{is_forked, work};

/// A new figure finds its device's labels shaped and its memory allocated.
static SHARED: Plotters = Plotters { idle: Mutex::new(Vec::new()), is_steady: false };

/// The plotters that are not drawing. Each call takes one out, so that no lock is held while it runs.
#[pyclass(frozen, module = "windrule._native")]
struct Plotters {
    idle: Mutex<Vec<Worker>>,
    is_steady: bool,
}

struct Worker {
    plotter: Plotter,
    /// That of its last frame.
    target: Option<Target>,
}

#[pymethods]
impl Plotters {
    /// For the frames of one movie, between which the charts hold still.
    #[new]
    fn steady() -> Self {
        Self { idle: Mutex::default(), is_steady: true }
    }
}

impl Plotters {
    /// Has `job` draw a description on its device, and passes on the warnings.
    fn run<T: Send>(
        &self,
        description: &Bound<'_, PyAny>,
        device: Option<&Bound<'_, PyAny>>,
        job: impl FnOnce(&mut Worker, &Figure, &Placement) -> windrule::Result<(T, Report)> + Send,
    ) -> Result<(T, Report)> {
        let (py, mut reader) = (description.py(), Reader::default());
        let figure = reader.figure(description)?;
        let placement = device::choose(device, &reader.arrays(), figure.workload())?;
        let outcome = work(py, || {
            let mut worker = self.take(&placement.device);
            let outcome = job(&mut worker, &figure, &placement);
            self.idle.lock().push(worker);
            Ok(outcome?)
        });
        reader.raised.check()?;
        let (result, report) = outcome?;
        warn_of(py, &report).map(|()| (result, report))
    }

    fn take(&self, device: &Device) -> Worker {
        let is_there = |worker: &mut Worker| worker.plotter.device().is_same(device);
        let idle = self.idle.lock().extract_if(.., is_there).next();
        idle.unwrap_or_else(|| {
            let plotter = Plotter::new(device).with_steady_layout(self.is_steady);
            Worker { plotter: plotter.with_alpha(Alpha::Straight), target: None }
        })
    }
}

fn warn_of(py: Python<'_>, report: &Report) -> Result<()> {
    report.warnings.iter().try_for_each(|warning| warn(py, warning))?;
    if !report.missing_characters.is_empty() {
        let characters = String::from_iter(&report.missing_characters);
        warn(py, format_args!("no font has the characters {characters:?}, so they are boxes"))?;
    }
    let plots = report.charts.iter().flat_map(|chart| &chart.plots);
    plots.filter(|plot| plot.points == 0 && plot.skipped > 0).try_for_each(|plot| {
        let (rows, why) = (plot.skipped, "missing, or not above zero on a log axis");
        warn(
            py,
            format_args!("a plot shows none of its {rows} rows: each has a value that is {why}"),
        )
    })
}

#[pyfunction]
fn render_figure(
    description: &Bound<'_, PyAny>,
    device: Option<&Bound<'_, PyAny>>,
    plotters: Option<&Bound<'_, Plotters>>,
) -> Result<Array> {
    let plotters = plotters.map_or(&SHARED, Bound::get);
    let (pixels, _) = plotters.run(description, device, |worker, figure, placement| {
        let [width, height] = figure.pixels()?;
        let fits = |target: &Target| [target.width(), target.height()] == [width, height];
        let kept = worker.target.take().filter(fits);
        let target = kept.map_or_else(|| Target::new(&placement.device, width, height), Ok)?;
        let target = worker.target.insert(target);
        let report = worker.plotter.render(figure, target)?;
        Ok((placement.finish(Tensor::try_from(&*target)?)?, report))
    })?;
    Ok(pixels)
}

#[pyfunction]
fn encode_figure<'py>(
    description: &Bound<'py, PyAny>,
    device: Option<&Bound<'py, PyAny>>,
    extension: &str,
) -> Result<Bound<'py, PyBytes>> {
    let format = OutputFormat::from_path(format!("figure.{extension}")).ok_or_else(|| {
        let formats = "pdf, svg, png, jpg, webp, tiff, tga or exr";
        Error::value(format_args!("a figure's `format` must be {formats}, not {extension:?}"))
    })?;
    let (bytes, _) = SHARED
        .run(description, device, |worker, figure, _| worker.plotter.encode(figure, format))?;
    Ok(PyBytes::new(description.py(), &bytes))
}

/// For each chart: its area, the limits and labels of x, y, y2 and z, and each plot's rows that are
/// drawn and skipped.
type Layout = ([f64; 4], [Option<(f64, f64, Vec<String>)>; 4], Vec<(u64, u64)>);

#[pyfunction]
fn describe_figure(
    description: &Bound<'_, PyAny>,
    device: Option<&Bound<'_, PyAny>>,
) -> Result<Vec<Layout>> {
    let ((), report) = SHARED
        .run(description, device, |worker, figure, _| Ok(((), worker.plotter.describe(figure)?)))?;
    let layouts = report.charts.into_iter().map(|chart| {
        let (area, axes) = (chart.area, [Some(chart.x), Some(chart.y), chart.y2, chart.z]);
        (
            [area.x0, area.y0, area.x1, area.y1],
            axes.map(|axis| axis.map(|AxisReport { min, max, ticks, .. }| (min, max, ticks))),
            chart.plots.iter().map(|plot| (plot.points, plot.skipped)).collect(),
        )
    });
    Ok(layouts.collect())
}

/// `changed` gives a new description or `None`. What it raises closes the window, as a signal does.
#[pyfunction]
fn show_figure(
    description: &Bound<'_, PyAny>,
    device: Option<&Bound<'_, PyAny>>,
    changed: Py<PyAny>,
) -> Result<()> {
    if is_forked() {
        return Err(Error::runtime("no window can open after fork; use the spawn start method"));
    }
    let (py, mut reader) = (description.py(), Reader::default());
    let figure = reader.figure(description)?;
    let (device, raised) = (device::for_window(device, &reader.arrays())?, &reader.raised);
    let mut plotter = Plotter::new(&device);
    let report = work(py, || Ok(plotter.describe(&figure)?));
    raised.check()?;
    warn_of(py, &report?)?;

    let next = |py: Python<'_>| {
        py.check_signals()?;
        let description = Some(changed.bind(py).call0()?).filter(|it| !it.is_none());
        description.map(|it| Reader::sharing(raised).figure(&it)).transpose()
    };
    let outcome = work(py, || Ok(plotter.follow(&figure, || raised.catch(next))?));
    raised.check()?;
    outcome
}

#[pyfunction]
fn palette_color(theme: &Bound<'_, PyAny>, index: usize) -> PyResult<(f32, f32, f32, f32)> {
    Ok(reader::theme(theme)?.color(index).components.into())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<column::PyColumn>()?;
    module.add_class::<gif::Gif>()?;
    module.add_class::<Plotters>()?;
    module.add_function(wrap_pyfunction!(column::inspect_array, module)?)?;
    module.add_function(wrap_pyfunction!(column::read_values, module)?)?;
    module.add_function(wrap_pyfunction!(column::repeat_beside, module)?)?;
    module.add_function(wrap_pyfunction!(partitions::tally, module)?)?;
    module.add_function(wrap_pyfunction!(partitions::merge_tallies, module)?)?;
    module.add_function(wrap_pyfunction!(render_figure, module)?)?;
    module.add_function(wrap_pyfunction!(encode_figure, module)?)?;
    module.add_function(wrap_pyfunction!(describe_figure, module)?)?;
    module.add_function(wrap_pyfunction!(show_figure, module)?)?;
    module.add_function(wrap_pyfunction!(palette_color, module)?)
}
