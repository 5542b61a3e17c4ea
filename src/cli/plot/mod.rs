//! `windrule plot`.

mod data;
mod heatmap;
mod look;
mod roles;
mod series;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::json;
use windrule::chart::{AxisReport, ChartReport, Figure, OutputFormat};

use self::look::Look;
use self::roles::Roles;
use self::series::Series;
use self::table::{MAX_TABLE_BYTES, ReadOptions, Table};
use crate::backend::BackendChoice;
use crate::{files, report, usage_error};

const WRITABLE: &str = "png, svg, jpg, webp, tiff, tga or exr";

#[derive(clap::Args)]
#[command(after_help = "With neither -o nor --describe, the chart opens in a window.

Examples:
  windrule plot weather.csv --x date --y high --y low -o weather.png
  windrule plot towns.csv --x income --y health --size people --color region --log-x -o towns.svg
  windrule plot wind.csv --kind field --x lon --y lat --u east --v north
  windrule plot times.csv --kind histogram --x seconds --bins 40 --describe")]
pub struct Args {
    /// A CSV or TSV file, or - for standard input
    #[arg(value_name = "DATA")]
    input: PathBuf,

    /// The file to write, or - for standard output. Its extension picks the format
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// png, svg, jpg, webp, tiff, tga or exr, for standard output [default: png]
    #[arg(long, requires = "output", value_parser = output_format)]
    format: Option<OutputFormat>,

    /// Print the axes' limits and labels, and each series' count of points, as JSON
    #[arg(long)]
    describe: bool,

    /// Fail on any warning, such as a row that is skipped
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    roles: Roles,

    #[command(flatten)]
    look: Look,

    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(args: &Args, backend: BackendChoice) -> anyhow::Result<()> {
    let output = args.output().unwrap_or_else(|message| usage_error(message));
    args.roles.check().unwrap_or_else(|message| usage_error(message));
    let (figure, series) = args.figure().with_context(|| args.input.display().to_string())?;
    let mut plotter = args.look.plotter(&backend.open()?)?;
    if output.is_none() && !args.describe {
        #[cfg(feature = "window")]
        return plotter.show(&figure).map_err(suggest_a_file);
        #[cfg(not(feature = "window"))]
        usage_error("this build has no windows; give -o or --describe".into());
    }
    let (bytes, drawn) = match output {
        Some((_, format)) => plotter.encode(&figure, format)?,
        None => (Vec::new(), plotter.describe(&figure)?),
    };
    let missing = String::from_iter(&drawn.missing_characters);
    let warning = format!("no font has {}; give --fonts", table::quoted(&missing));
    args.warn((!missing.is_empty()).then_some(warning))?;
    if let Some((path, _)) = output {
        files::write(path, &bytes)?;
    }
    if args.describe {
        let line = format!("{}\n", describe(&drawn.charts[0], &series));
        files::write(Path::new("-"), line.as_bytes())?;
    }
    Ok(())
}

impl Args {
    fn output(&self) -> Result<Option<(&Path, OutputFormat)>, String> {
        let Some(path) = self.output.as_deref() else { return Ok(None) };
        let is_stream = files::is_standard_stream(path);
        if is_stream && self.describe {
            return Err("--describe and -o - cannot share standard output".into());
        }
        let (name, extension) = (path.display(), path.extension().unwrap_or_default());
        let format = match (output_format(&extension.to_string_lossy()), self.format) {
            (Ok(named), Some(asked)) if named != asked => {
                Err(format!("{name} names another format than --format does"))
            }
            (_, Some(format)) | (Ok(format), None) => Ok(format),
            _ if is_stream => output_format("png"),
            _ => Err(format!("cannot write {name}: its extension must be {WRITABLE}")),
        };
        Ok(Some((path, format?)))
    }

    fn figure(&self) -> anyhow::Result<(Figure, Vec<Series>)> {
        let table = Table::parse(&files::read(&self.input, MAX_TABLE_BYTES)?, &self.reading)?;
        if table.len() == 0 {
            table.warn("it has no rows of data".into());
        }
        let figure = series::arrange(&table, &self.roles, &self.look)
            .and_then(|content| Ok((self.look.figure(&content, &table)?, content.series)));
        // What was made of the table often explains an error.
        let strictness = self.warn(table.take_warnings());
        figure.and_then(|figure| strictness.map(|()| figure))
    }

    fn warn(&self, warnings: impl IntoIterator<Item = String>) -> anyhow::Result<()> {
        let mut is_clean = true;
        for warning in warnings {
            report(format_args!("warning: {}: {warning}", self.input.display()));
            is_clean = false;
        }
        ensure!(is_clean || !self.strict, "--strict allows no warnings");
        Ok(())
    }
}

fn output_format(extension: &str) -> Result<OutputFormat, String> {
    let name = format!("chart.{extension}");
    OutputFormat::from_path(name).ok_or_else(|| format!("expected {WRITABLE}"))
}

fn describe(chart: &ChartReport, series: &[Series]) -> serde_json::Value {
    let axis = |axis: &AxisReport| json!({ "min": axis.min, "max": axis.max, "ticks": axis.ticks });
    let series = series.iter().zip(&chart.plots).map(|(series, plot)| {
        let skipped = plot.skipped + series.left_out;
        json!({ "name": series.name, "points": plot.points, "skipped": skipped })
    });
    json!({ "x": axis(&chart.x), "y": axis(&chart.y), "series": series.collect::<Vec<_>>() })
}

#[cfg(feature = "window")]
fn suggest_a_file(error: windrule::Error) -> anyhow::Error {
    match error {
        windrule::Error::Window(_) => anyhow::anyhow!("{error}; give -o to draw into a file"),
        error => error.into(),
    }
}
