//! From the dictionaries that describe a figure to the library's.
//!
//! A key is a setting as the library names it, and `None` leaves its default. The package has
//! checked the types and the names of choices, and the library checks the ranges.

use std::sync::Arc;

use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};
use windrule::chart::{
    Aggregate, Annotation, Axis, Camera, Chart, ColorMap, Column, Figure, LegendPlace, Marker,
    Plot, Query, Sharing, Steps, Theme,
};
use windrule::peniko::Color;
use windrule::tensor::Tensor;
use windrule::text::Align;

use super::column::PyColumn;
use crate::error::Error;

type Any<'py> = Bound<'py, PyAny>;

/// The first exception from Python code that the library called. It goes before the job's outcome.
#[derive(Clone, Default)]
pub struct Raised(Arc<Mutex<Option<PyErr>>>);

impl Raised {
    /// Runs `call` with the GIL, unless an earlier one has raised.
    pub fn catch<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> windrule::Result<T> {
        if self.0.lock().is_none() {
            match Python::attach(call) {
                Ok(value) => return Ok(value),
                Err(error) => *self.0.lock() = Some(error),
            }
        }
        Err(std::io::Error::other("Python raised an exception").into())
    }

    pub fn check(&self) -> PyResult<()> {
        self.0.lock().take().map_or(Ok(()), Err)
    }
}

#[derive(Default)]
pub struct Reader {
    arrays: Vec<(String, Tensor)>,
    pub raised: Raised,
}

impl Reader {
    pub fn sharing(raised: &Raised) -> Self {
        Self { arrays: Vec::new(), raised: raised.clone() }
    }

    /// Those of all the plots that it has read.
    pub fn arrays(&self) -> Vec<(&str, &Tensor)> {
        self.arrays.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect()
    }

    pub fn figure(&mut self, description: &Any<'_>) -> PyResult<Figure> {
        const SHARINGS: &[(&str, Sharing)] = &[
            ("none", Sharing::None),
            ("all", Sharing::All),
            ("col", Sharing::Columns),
            ("row", Sharing::Rows),
        ];
        let ([width, height], is_in_inches, settings): ([f64; 2], bool, Any<'_>) =
            description.extract()?;
        let figure = match is_in_inches {
            true => Figure::in_inches(width, height),
            false => Figure::new(width as u32, height as u32),
        };
        refine(figure, &settings, |figure, key, value| {
            Ok(match key {
                "resolution" => figure.with_resolution(value.extract()?),
                "scale" => figure.with_scale(value.extract()?),
                "title" => figure.with_title(text(value)?),
                "columns" => figure.with_columns(value.extract()?),
                "math" => figure.with_math(value.extract()?),
                "shared_x" => figure.with_shared_x(choose(value, SHARINGS)?),
                "shared_y" => figure.with_shared_y(choose(value, SHARINGS)?),
                "shared_colors" => figure.with_shared_colors(choose(value, SHARINGS)?),
                "theme" => figure.with_theme(theme(value)?),
                "charts" => {
                    each(value, |it| self.chart(it))?.into_iter().fold(figure, Figure::with_chart)
                }
                _ => return Err(unknown(key)),
            })
        })
    }

    fn chart(&mut self, settings: &Any<'_>) -> PyResult<Chart> {
        const PLACES: &[(&str, LegendPlace)] = &[
            ("outside", LegendPlace::Outside),
            ("upper left", LegendPlace::TopLeft),
            ("upper right", LegendPlace::TopRight),
            ("lower left", LegendPlace::BottomLeft),
            ("lower right", LegendPlace::BottomRight),
        ];
        refine(Chart::new(), settings, |chart, key, value| {
            Ok(match key {
                "title" => chart.with_title(text(value)?),
                "x" => chart.with_x(self.axis(value)?),
                "y" => chart.with_y(self.axis(value)?),
                "y2" => chart.with_y2(self.axis(value)?),
                "z" => chart.with_z(self.axis(value)?),
                "color_axis" => chart.with_color_axis(self.axis(value)?),
                "color_map" => {
                    let all = Vec::from_iter(ColorMap::ALL.iter().map(|&map| (map.name(), map)));
                    chart.with_color_map(choose(value, &all)?)
                }
                "reversed_color_map" => chart.with_reversed_color_map(value.extract()?),
                "equalized_colors" => chart.with_equalized_colors(value.extract()?),
                "legend" => chart.with_legend(value.extract()?),
                "legend_place" => chart.with_legend_place(choose(value, PLACES)?),
                "equal_scales" => chart.with_equal_scales(value.extract()?),
                "axes" => chart.with_axes(value.extract()?),
                "span" => value.extract().map(|(columns, rows)| chart.with_span(columns, rows))?,
                "camera" => {
                    let (azimuth, elevation, zoom) = value.extract()?;
                    let camera = Camera::new().with_azimuth(azimuth).with_elevation(elevation);
                    chart.with_camera(camera.with_zoom(zoom))
                }
                "plots" => {
                    each(value, |it| self.plot(it))?.into_iter().fold(chart, Chart::with_plot)
                }
                "annotations" => {
                    each(value, annotation)?.into_iter().fold(chart, Chart::with_annotation)
                }
                _ => return Err(unknown(key)),
            })
        })
    }

    fn axis(&self, description: &Any<'_>) -> PyResult<Axis> {
        let (kind, settings): (Any<'_>, Any<'_>) = description.extract()?;
        let axis = match kind.extract::<String>().as_deref() {
            Ok("linear") => Axis::linear(),
            Ok("log") => Axis::log(),
            Ok("time") => Axis::time(),
            _ if kind.is_none() => Axis::new(),
            _ => Axis::categories(each(&kind, text)?),
        };
        refine(axis, &settings, |axis, key, value| {
            Ok(match key {
                "title" => axis.with_title(text(value)?),
                "min" => axis.with_min(value.extract()?),
                "max" => axis.with_max(value.extract()?),
                "reversed" => axis.with_reversed(value.extract()?),
                "grid" => axis.with_grid(value.extract()?),
                "visible" => axis.with_visible(value.extract()?),
                "ticks" => axis.with_ticks(numbers(value)?),
                "labelled_ticks" => {
                    axis.with_labelled_ticks(value.extract::<Vec<(f64, String)>>()?)
                }
                "format" => {
                    let (format, raised) = (value.clone().unbind(), self.raised.clone());
                    axis.with_format(move |tick| {
                        raised
                            .catch(|py| text(&format.bind(py).call1((tick,))?))
                            .unwrap_or_default()
                    })
                }
                _ => return Err(unknown(key)),
            })
        })
    }

    pub fn plot(&mut self, description: &Any<'_>) -> PyResult<Plot> {
        let (kind, columns, [rows, across], settings): (String, Any<'_>, [usize; 2], Any<'_>) =
            description.extract()?;
        let plot = match (kind.as_str(), &each(&columns, |it| self.column(it))?[..]) {
            ("line", [x, y]) => Plot::line(x, y),
            ("scatter", [x, y]) => Plot::scatter(x, y),
            ("band", [x, low, high]) => Plot::band(x, low, high),
            ("area", [x, y]) => Plot::area(x, y),
            ("bars", [x, heights]) => Plot::bars(x, heights),
            ("histogram", [values]) => Plot::histogram(values),
            ("boxes", [places, values]) => Plot::boxes(places, values),
            ("pie", [names, values]) => Plot::pie(names, values),
            ("field", [x, y, u, v]) => Plot::field(x, y, u, v),
            ("density", [x, y]) => Plot::density(x, y),
            ("density", [x, y, values]) => Plot::density(x, y).with_color_values(values),
            ("heatmap", [values]) => Plot::heatmap(values, across, rows),
            ("image", [r, g, b]) => Plot::image([r, g, b].map(Column::from), across, rows),
            ("contours", [values]) => Plot::contours(values, across, rows),
            ("filled_contours", [values]) => Plot::filled_contours(values, across, rows),
            ("streamlines", [u, v]) => Plot::streamlines(u, v, across, rows),
            ("surface", [heights]) => Plot::surface(heights, across, rows),
            ("line_3d", [x, y, z]) => Plot::line_3d(x, y, z),
            ("scatter_3d", [x, y, z]) => Plot::scatter_3d(x, y, z),
            ("field_3d", [x, y, z, u, v, w]) => {
                Plot::field_3d([x, y, z].map(Column::from), [u, v, w].map(Column::from))
            }
            _ => return Err(unknown(&kind)),
        };
        refine(plot, &settings, |plot, key, value| self.refine_plot(plot, key, value))
    }

    fn refine_plot(&mut self, plot: Plot, key: &str, value: &Any<'_>) -> PyResult<Plot> {
        const STEPS: &[(&str, Steps)] =
            &[("pre", Steps::Before), ("post", Steps::After), ("mid", Steps::Around)];
        const AGGREGATES: &[(&str, Aggregate)] =
            &[("mean", Aggregate::Mean), ("min", Aggregate::Least), ("max", Aggregate::Greatest)];
        let mut part = |index: usize| self.column(&value.get_item(index)?);
        Ok(match key {
            "rgb" => plot.with_rgb([part(0)?, part(1)?, part(2)?]),
            "x_errors" => plot.with_uneven_x_errors(part(0)?, part(1)?),
            "y_errors" => plot.with_uneven_y_errors(part(0)?, part(1)?),
            "areas" => plot.with_areas(part(0)?, text(&value.get_item(1)?)?),
            "color_values" => plot.with_color_values(self.column(value)?),
            "alphas" => plot.with_alphas(self.column(value)?),
            "diameters" => plot.with_diameters(self.column(value)?),
            "name" => plot.with_name(text(value)?),
            "color" => plot.with_color(Color::new(value.extract()?)),
            "opacity" => plot.with_opacity(value.extract()?),
            "width" => plot.with_width(value.extract()?),
            "dashes" => plot.with_dashes(numbers(value)?),
            "marker" if value.eq("none")? => plot.without_markers(),
            "marker" => {
                let all = Vec::from_iter(Marker::ALL.iter().map(|&it| (it.name(), it)));
                plot.with_marker(choose(value, &all)?)
            }
            "size" => plot.with_size(value.extract()?),
            "normalized" => plot.with_normalized(value.extract()?),
            "full_size" => plot.with_full_size(value.extract()?),
            "bins" => plot.with_bins(value.extract()?),
            "bar_width" => plot.with_bar_width(value.extract()?),
            "x_edges" => plot.with_x_edges(numbers(value)?),
            "y_edges" => plot.with_y_edges(numbers(value)?),
            "x_centres" => plot.with_x_centres(numbers(value)?),
            "y_centres" => plot.with_y_centres(numbers(value)?),
            "steps" => plot.with_steps(choose(value, STEPS)?),
            "horizontal" => plot.with_horizontal(value.extract()?),
            "stacked" => plot.with_stacked(value.extract()?),
            "y2" => plot.with_y2(value.extract()?),
            "aggregate" => plot.with_aggregate(choose(value, AGGREGATES)?),
            "levels" => plot.with_levels(numbers(value)?),
            "level_count" => plot.with_level_count(value.extract()?),
            "labels" => plot.with_labels(value.extract()?),
            "partitions" => {
                let (ask, raised) = (value.clone().unbind(), self.raised.clone());
                plot.with_partitions(move |query: &Query| {
                    raised.catch(|py| {
                        let tally = ask.bind(py).call1((PyBytes::new(py, &query.to_bytes()),))?;
                        Ok(bytemuck::pod_collect_to_vec(tally.cast::<PyBytes>()?.as_bytes()))
                    })
                })
            }
            _ => return Err(unknown(key)),
        })
    }

    fn column(&mut self, object: &Any<'_>) -> PyResult<Column> {
        let PyColumn { column, source } = object.cast::<PyColumn>()?.get();
        self.arrays.extend(source.clone());
        Ok(column.clone())
    }
}

pub fn theme(description: &Any<'_>) -> PyResult<Theme> {
    let (is_dark, settings): (bool, Any<'_>) = description.extract()?;
    refine(if is_dark { Theme::dark() } else { Theme::light() }, &settings, |theme, key, value| {
        Ok(match key {
            "background" => theme.with_background(Color::new(value.extract()?)),
            "palette" => theme.with_palette(each(value, |it| Ok(Color::new(it.extract()?)))?),
            "font" => theme.with_font(text(value)?),
            "font_size" => theme.with_font_size(value.extract()?),
            _ => return Err(unknown(key)),
        })
    })
}

fn annotation(description: &Any<'_>) -> PyResult<Annotation> {
    const ALIGNS: &[(&str, Align)] =
        &[("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];
    let (kind, places, settings): (String, Vec<f64>, Any<'_>) = description.extract()?;
    let annotation = match (kind.as_str(), &places[..]) {
        ("horizontal_line", &[y]) => Annotation::horizontal_line(y),
        ("vertical_line", &[x]) => Annotation::vertical_line(x),
        ("horizontal_span", &[start, end]) => Annotation::horizontal_span(start, end),
        ("vertical_span", &[start, end]) => Annotation::vertical_span(start, end),
        ("text", &[x, y]) => Annotation::text("", x, y),
        ("text", &[x, y, to_x, to_y]) => Annotation::text("", x, y).with_arrow_to(to_x, to_y),
        _ => return Err(unknown(&kind)),
    };
    refine(annotation, &settings, |annotation, key, value| {
        Ok(match key {
            "text" => annotation.with_text(text(value)?),
            "align" => annotation.with_align(choose(value, ALIGNS)?),
            "color" => annotation.with_color(Color::new(value.extract()?)),
            "width" => annotation.with_width(value.extract()?),
            "dashes" => annotation.with_dashes(numbers(value)?),
            _ => return Err(unknown(key)),
        })
    })
}

/// Applies each setting that is not `None`, in order.
fn refine<'py, T>(
    start: T,
    settings: &Any<'py>,
    mut apply: impl FnMut(T, &str, &Any<'py>) -> PyResult<T>,
) -> PyResult<T> {
    let mut given = settings.cast::<PyDict>()?.iter().filter(|(_, value)| !value.is_none());
    given.try_fold(start, |it, (key, value)| apply(it, key.cast::<PyString>()?.to_str()?, &value))
}

fn each<'py, T>(
    items: &Any<'py>,
    mut read: impl FnMut(&Any<'py>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    items.try_iter()?.map(|item| read(&item?)).collect()
}

fn numbers(value: &Any<'_>) -> PyResult<Vec<f64>> {
    value.extract()
}

/// Any object can be a label.
fn text(value: &Any<'_>) -> PyResult<String> {
    Ok(value.str()?.to_string_lossy().into())
}

fn choose<T: Copy>(value: &Any<'_>, choices: &[(&str, T)]) -> PyResult<T> {
    let name = text(value)?;
    choices
        .iter()
        .find(|choice| choice.0 == name)
        .map(|choice| choice.1)
        .ok_or_else(|| unknown(&name))
}

fn unknown(name: &str) -> PyErr {
    Error::value(format_args!("a figure has nothing called {name:?}")).into()
}
