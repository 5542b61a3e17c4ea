//! The flags for a chart's size and axes.

use std::path::PathBuf;

use clap::value_parser;
use windrule::Device;
use windrule::chart::{Camera, Chart, Figure, Plotter, Theme};
use windrule::peniko::Color;
use windrule::table::{AxisOptions, ChartKind, ChartOptions, Plots};
use windrule::text::Fonts;

use super::marks::Marks;
use crate::render::css_color;

#[derive(clap::Args)]
pub struct Appearance {
    #[command(flatten)]
    axes: Axes,

    #[command(flatten)]
    marks: Marks,

    #[command(flatten)]
    page: Page,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Axes")]
struct Axes {
    /// The limits of x, as numbers or dates. One may be left out, as in `0,`
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = range)]
    x_range: Option<Range>,

    /// The limits of y. What lies beyond is clipped
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = range)]
    y_range: Option<Range>,

    /// The limits of z
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = range)]
    z_range: Option<Range>,

    /// The limits of the second y
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = range, requires = "y2")]
    y2_range: Option<Range>,

    /// The limits of the colour bar
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = range)]
    color_range: Option<Range>,

    /// A logarithmic x
    #[arg(long)]
    log_x: bool,

    /// A logarithmic y
    #[arg(long)]
    log_y: bool,

    /// A logarithmic z
    #[arg(long)]
    log_z: bool,

    /// A logarithmic second y
    #[arg(long, requires = "y2")]
    log_y2: bool,

    /// A logarithmic colour bar
    #[arg(long)]
    log_color: bool,

    /// Let x run the other way
    #[arg(long)]
    reverse_x: bool,

    /// Let y run the other way
    #[arg(long)]
    reverse_y: bool,

    /// Make a unit as long on x as on y, as on a map
    #[arg(long)]
    equal_scales: bool,

    /// [default: the column's name]
    #[arg(long, value_name = "TEXT")]
    x_title: Option<String>,

    /// [default: the column's name]
    #[arg(long, value_name = "TEXT")]
    y_title: Option<String>,

    /// [default: the column's name]
    #[arg(long, value_name = "TEXT")]
    z_title: Option<String>,

    /// [default: the column's name]
    #[arg(long, value_name = "TEXT", requires = "y2")]
    y2_title: Option<String>,

    /// [default: the column's name]
    #[arg(long, value_name = "TEXT")]
    color_title: Option<String>,

    /// Where a 3D chart is seen from, in degrees about z and above x and y [default: -60,30]
    #[arg(long, value_name = "AZIMUTH,ELEVATION", allow_hyphen_values = true, value_parser = camera)]
    view: Option<Camera>,

    /// A line across the chart at this y. Repeat it for more
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    hline: Vec<String>,

    /// A line up the chart at this number, date or name. Repeat it for more
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    vline: Vec<String>,

    /// Draw no grid lines
    #[arg(long)]
    no_grid: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Page")]
struct Page {
    /// A title above the chart
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// In pixels
    #[arg(long, default_value_t = 960, value_parser = value_parser!(u32).range(1..))]
    width: u32,

    /// In pixels
    #[arg(long, default_value_t = 600, value_parser = value_parser!(u32).range(1..))]
    height: u32,

    /// Enlarge everything, such as by 2 for print
    #[arg(long, value_name = "F", default_value_t = 1.0, value_parser = length)]
    scale: f64,

    /// The colours of the page, the text and the series
    #[arg(long, value_enum, default_value_t)]
    theme: ThemeChoice,

    /// A CSS colour for the page, such as `transparent`
    #[arg(long, value_name = "COLOR", value_parser = css_color)]
    background: Option<Color>,

    /// Draw no legend
    #[arg(long)]
    no_legend: bool,

    /// Font families, as in CSS [default: the embedded DejaVu Sans]
    #[arg(long, value_name = "FAMILIES")]
    font: Option<String>,

    /// The size of the labels, which titles follow [default: 13]
    #[arg(long, value_name = "PX", value_parser = length)]
    font_size: Option<f64>,

    /// Use the fonts in this folder, besides those that are installed
    #[arg(long, value_name = "DIR")]
    fonts: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ThemeChoice {
    #[default]
    Light,
    Dark,
}

/// Two limits as they were typed, since only the column tells whether 2020 is a year.
#[derive(Clone)]
struct Range([Option<String>; 2]);

impl Appearance {
    /// Adds the axes, and the kind of chart that the marks imply.
    pub fn apply(&self, options: ChartOptions) -> ChartOptions {
        let Self { axes, marks, .. } = self;
        let axis = |is_log, range: &Option<Range>, title: &Option<String>| {
            let axis =
                title.iter().fold(AxisOptions::new().with_log(is_log), AxisOptions::with_title);
            let axis = if axes.no_grid { axis.with_grid(false) } else { axis };
            let Some(Range([start, end])) = range else { return axis };
            axis.with_range(start.as_deref(), end.as_deref())
        };
        let options = options
            .with_x_axis(
                axis(axes.log_x, &axes.x_range, &axes.x_title).with_reversed(axes.reverse_x),
            )
            .with_y_axis(
                axis(axes.log_y, &axes.y_range, &axes.y_title).with_reversed(axes.reverse_y),
            )
            .with_z_axis(axis(axes.log_z, &axes.z_range, &axes.z_title))
            .with_y2_axis(axis(axes.log_y2, &axes.y2_range, &axes.y2_title))
            .with_color_axis(axis(axes.log_color, &axes.color_range, &axes.color_title))
            .with_stacked(marks.stack)
            .with_normalized(marks.normalize)
            .with_series_by_name(marks.marker.len() > 1);
        let options = axes.hline.iter().fold(options, ChartOptions::with_horizontal_line);
        let options = axes.vline.iter().fold(options, ChartOptions::with_vertical_line);
        if marks.bins.is_some() {
            options.with_default_kind(ChartKind::Histogram)
        } else if !marks.dashes.is_empty() {
            options.with_default_kind(ChartKind::Line)
        } else {
            options
        }
    }

    pub fn plotter(&self, device: &Device) -> windrule::Result<Plotter> {
        let plotter = Plotter::new(device);
        if self.page.font.is_none() && self.page.fonts.is_empty() {
            return Ok(plotter);
        }
        let fonts = self.page.fonts.iter().try_fold(Fonts::new(), Fonts::with_folder)?;
        Ok(plotter.with_fonts(fonts.with_system_fonts()))
    }

    pub fn figure(&self, plots: &Plots) -> Figure {
        let Self { axes, marks, page } = self;
        let title = page.title.clone().unwrap_or_default();
        let has_panels = plots.series().iter().any(|series| series.facet().is_some());
        let figure = Figure::new(page.width, page.height).with_scale(page.scale);
        let figure = if has_panels { figure.with_title(&title) } else { figure };
        let style = |chart: Chart| {
            let chart = axes.view.into_iter().fold(chart, Chart::with_camera);
            (chart.with_title(&title).with_color_map(marks.color_map))
                .with_equal_scales(axes.equal_scales)
                .with_legend(!page.no_legend)
        };
        plots.fill(figure.with_theme(self.theme()), style, |series, plot| marks.style(series, plot))
    }

    fn theme(&self) -> Theme {
        let (page, palette) = (&self.page, &self.marks.palette);
        let theme = match page.theme {
            ThemeChoice::Light => Theme::light(),
            ThemeChoice::Dark => Theme::dark(),
        };
        let theme = page.background.into_iter().fold(theme, Theme::with_background);
        let theme = page.font.iter().fold(theme, Theme::with_font);
        let theme = page.font_size.into_iter().fold(theme, Theme::with_font_size);
        if palette.is_empty() { theme } else { theme.with_palette(palette.iter().copied()) }
    }
}

fn range(text: &str) -> Result<Range, &'static str> {
    let limit = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let has_digit = |text: &String| text.contains(|c: char| c.is_ascii_digit());
    match text.split(',').map(limit).collect::<Vec<_>>().try_into().map(Range) {
        Ok(range) if range.0.iter().flatten().all(has_digit) => Ok(range),
        _ => Err("expected two limits with a comma between, such as 0,10"),
    }
}

pub fn length(text: &str) -> Result<f64, &'static str> {
    let length =
        text.trim().parse().ok().filter(|&length: &f64| length > 0.0 && length.is_finite());
    length.ok_or("expected a number above 0")
}

fn camera(text: &str) -> Result<Camera, &'static str> {
    let angles = text.split_once(',').map(|(a, b)| [a, b].map(|it| it.trim().parse::<f64>()));
    match angles {
        Some([Ok(azimuth), Ok(elevation @ -90.0..=90.0)]) if azimuth.is_finite() => {
            Ok(Camera::new().with_azimuth(azimuth).with_elevation(elevation))
        }
        _ => Err("expected an azimuth and an elevation from -90 to 90, such as -60,30"),
    }
}
