//! Charts from plain values, and their reports.

use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;
use windrule::chart::{
    Axis, AxisReport, Camera, Chart, ColorMap, Column, Figure, Marker, Plot, Report, Theme,
};

use crate::device::{Buffer, Content, Job};
use crate::error::Result;
use crate::fonts;
use crate::table::TablePlots;
use crate::value::{Fields, Value, object, strings};

#[wasm_bindgen(js_name = chartJob)]
pub fn chart_job(chart: JsValue, width: u32, height: u32) -> Result<Job> {
    let figure =
        Value::new("chart", chart).fields(|fields| figure(fields, Figure::new(width, height)))?;
    Ok(Content::Figure(Box::new(figure)).into())
}

fn figure(fields: &Fields, figure: Figure) -> Result<Figure> {
    let figure = (fields.refine(figure.with_theme(theme(fields)?)))
        .with("scale", Value::number, Figure::with_scale)
        .finish()?;
    let (plots, title) = (fields.required("plots")?, fields.optional("title", Value::string)?);
    let (title, style) = (title.unwrap_or_default(), style(fields)?);
    if let Some(table) = plots.handle::<TablePlots>() {
        let has_panels = table.plots().series().iter().any(|series| series.facet().is_some());
        let figure = if has_panels { figure.with_title(&title) } else { figure };
        return Ok(table.plots().fill(
            figure,
            |chart| style(chart.with_title(&title)),
            |_, plot| plot,
        ));
    }
    let mut chart = (fields.refine(style(Chart::new().with_title(title))))
        .with("x", axis, Chart::with_x)
        .with("y", axis, Chart::with_y)
        .with("z", axis, Chart::with_z)
        .with("color", axis, Chart::with_color_axis)
        .finish()?;
    for value in plots.items()? {
        chart = chart.with_plot(value.fields(plot)?);
    }
    Ok(figure.with_chart(chart))
}

fn theme(fields: &Fields) -> Result<Theme> {
    let themes = [("light", Theme::light as fn() -> Theme), ("dark", Theme::dark)];
    let theme = fields.optional("theme", |it| it.one_of(&themes))?.unwrap_or(Theme::light);
    (fields.refine(theme()))
        .with("background", Value::color, Theme::with_background)
        .with("font", Value::string, Theme::with_font)
        .with("fontSize", Value::number, Theme::with_font_size)
        .finish()
}

/// What each panel of a figure gets.
fn style(fields: &Fields) -> Result<impl Fn(Chart) -> Chart + use<>> {
    let color_map = fields.optional("colorMap", |it| it.named(ColorMap::ALL, ColorMap::name))?;
    let camera = fields.optional("camera", camera)?;
    let legend = fields.optional("legend", Value::boolean)?;
    let equal_scales = fields.optional("equalScales", Value::boolean)?;
    Ok(move |chart| {
        let chart = color_map.into_iter().fold(chart, Chart::with_color_map);
        let chart = camera.into_iter().fold(chart, Chart::with_camera);
        let chart = legend.into_iter().fold(chart, Chart::with_legend);
        equal_scales.into_iter().fold(chart, Chart::with_equal_scales)
    })
}

fn camera(value: &Value) -> Result<Camera> {
    value.fields(|fields| {
        (fields.refine(Camera::new()))
            .with("azimuth", Value::number, Camera::with_azimuth)
            .with("elevation", Value::number, Camera::with_elevation)
            .with("zoom", Value::number, Camera::with_zoom)
            .finish()
    })
}

fn axis(value: &Value) -> Result<Axis> {
    let scales =
        [("linear", Axis::linear as fn() -> Axis), ("log", Axis::log), ("time", Axis::time)];
    value.fields(|fields| {
        let axis = fields.optional("scale", |it| it.one_of(&scales))?.unwrap_or(Axis::new);
        (fields.refine(axis()))
            .with("title", Value::string, Axis::with_title)
            .with("range", Value::tuple, |axis, [start, end]| axis.with_range(start, end))
            .with("grid", Value::boolean, Axis::with_grid)
            .finish()
    })
}

type Kind = fn(&Fields) -> Result<Plot>;

const KINDS: &[(&str, Kind)] = &[
    ("line", |it| columns(it, ["x", "y"]).map(|[x, y]| Plot::line(x, y))),
    ("scatter", |it| columns(it, ["x", "y"]).map(|[x, y]| Plot::scatter(x, y))),
    ("bar", |it| columns(it, ["x", "y"]).map(|[x, y]| Plot::bars(x, y))),
    ("area", |it| columns(it, ["x", "y"]).map(|[x, y]| Plot::area(x, y))),
    ("box", |it| columns(it, ["x", "y"]).map(|[x, y]| Plot::boxes(x, y))),
    ("pie", |it| columns(it, ["x", "y"]).map(|[x, y]| Plot::pie(x, y))),
    ("density", |it| columns(it, ["x", "y"]).map(|[x, y]| Plot::density(x, y))),
    ("histogram", |it| columns(it, ["x"]).map(|[x]| Plot::histogram(x))),
    ("band", |it| columns(it, ["x", "low", "high"]).map(|[x, low, high]| Plot::band(x, low, high))),
    ("field", |it| columns(it, ["x", "y", "u", "v"]).map(|[x, y, u, v]| Plot::field(x, y, u, v))),
    ("line3d", |it| columns(it, ["x", "y", "z"]).map(|[x, y, z]| Plot::line_3d(x, y, z))),
    ("scatter3d", |it| columns(it, ["x", "y", "z"]).map(|[x, y, z]| Plot::scatter_3d(x, y, z))),
    ("heatmap", |it| grid(it, Plot::heatmap)),
    ("contour", |it| grid(it, Plot::contours)),
    ("filled-contour", |it| grid(it, Plot::filled_contours)),
    ("surface", |it| grid(it, Plot::surface)),
];

fn plot(fields: &Fields) -> Result<Plot> {
    (fields.refine(fields.required("kind")?.one_of(KINDS)?(fields)?))
        .with("name", Value::string, Plot::with_name)
        .with("color", Value::color, Plot::with_color)
        .with("colorValues", column, Plot::with_color_values)
        .with("opacity", Value::number, |plot, opacity| plot.with_opacity(opacity as f32))
        .with("width", Value::number, Plot::with_width)
        .with("dashes", Value::numbers, Plot::with_dashes)
        .with("marker", |it| it.named(Marker::ALL, Marker::name), Plot::with_marker)
        .with("size", Value::number, Plot::with_size)
        .with("diameters", column, Plot::with_diameters)
        .with("bins", Value::count, |plot, bins| plot.with_bins(bins as usize))
        .with("stacked", Value::boolean, Plot::with_stacked)
        .finish()
}

fn grid(fields: &Fields, make: fn(Column, usize, usize) -> Plot) -> Result<Plot> {
    let [values] = columns(fields, ["values"])?;
    let side = |key| fields.required(key)?.count().map(|count| count as usize);
    (fields.refine(make(values, side("columns")?, side("rows")?)))
        .with("x", Value::numbers, Plot::with_x_centres)
        .with("y", Value::numbers, Plot::with_y_centres)
        .finish()
}

fn columns<const N: usize>(fields: &Fields, keys: [&'static str; N]) -> Result<[Column; N]> {
    let all: Vec<_> =
        keys.iter().map(|key| column(&fields.required(key)?)).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|index| all[index].clone()))
}

fn column(value: &Value) -> Result<Column> {
    if let Some(buffer) = value.handle::<Buffer>() {
        return Ok(buffer.column());
    }
    if Reflect::get_u32(value.js(), 0).is_ok_and(|first| first.is_string()) {
        let names = value.items()?.iter().map(Value::string).collect::<Result<Vec<_>>>()?;
        return Ok(Column::categories(names));
    }
    let numbers = value.numbers().map(Column::from);
    numbers.map_err(|_| value.must_be("an array of numbers or of strings, or a DeviceBuffer"))
}

/// Panels share their axes, so those of the first stand for all.
pub fn report(report: &Report) -> JsValue {
    let axis = |axis: &AxisReport| {
        object([
            ("min", axis.min.into()),
            ("max", axis.max.into()),
            ("ticks", strings(&axis.ticks)),
        ])
    };
    let plots = report.charts.iter().flat_map(|chart| &chart.plots).map(|plot| {
        let [points, skipped] = [plot.points, plot.skipped].map(|count| (count as f64).into());
        object([("name", plot.name.as_str().into()), ("points", points), ("skipped", skipped)])
    });
    let warnings = report.warnings.iter().map(ToString::to_string);
    object([
        ("x", axis(&report.charts[0].x)),
        ("y", axis(&report.charts[0].y)),
        ("plots", Array::from_iter(plots).into()),
        ("warnings", strings(warnings.chain(fonts::missing_warning(&report.missing_characters)))),
    ])
}
