//! `windrule plot`.

mod appearance;
mod columns;
mod marks;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde_json::json;
use windrule::Workload;
use windrule::chart::{AxisReport, ChartReport, OutputFormat};
use windrule::table::{ChartOptions, MAX_TABLE_BYTES, Plots, Series, Table, TableError};

use self::appearance::Appearance;
use self::columns::{Reading, Roles};
use crate::backend::BackendChoice;
use crate::originals::Originals;
use crate::{files, report, usage_error};

/// The most characters without a font that a warning lists.
const LISTED_CHARACTERS: usize = 40;
const WRITABLE: &str = "png, svg, pdf, jpg, webp, tiff, tga or exr";

#[derive(clap::Args)]
#[command(after_help = "With neither -o nor --describe, the chart opens in a window.

Examples:
  windrule plot weather.csv --x date --y high --y low -o weather.png
  windrule plot towns.csv --x income --y health --size people --color region --log-x -o towns.svg
  windrule plot wind.csv --kind field --x lon --y lat --u east --v north
  windrule plot times.csv --kind histogram --x seconds --bins 40 --describe")]
pub struct Args {
    /// A CSV, TSV or other text table or a .npy array, which may be gzipped, or - for standard input
    #[arg(value_name = "DATA")]
    input: PathBuf,

    /// The file to write, or - for standard output. Its extension picks the format
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Where an output replaces an input, keep no copy of that as NAME.orig
    #[arg(long)]
    in_place: bool,

    /// png, svg, pdf, jpg, webp, tiff, tga or exr, for standard output [default: png]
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
    appearance: Appearance,

    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: &Args, backend: BackendChoice) -> anyhow::Result<()> {
    let output = args.output().unwrap_or_else(|message| usage_error(message));
    let options = args.appearance.apply(args.roles.options());
    options.validate().unwrap_or_else(|error| usage_error(error.message(as_flag)));
    let plots = args.plots(&options).with_context(|| args.input.display().to_string())?;
    let figure = args.appearance.figure(&plots);
    let is_shown = output.is_none() && !args.describe;
    let device = match output {
        Some((_, OutputFormat::Image(_) | OutputFormat::Pdf)) => {
            backend.open_for(figure.workload())
        }
        // A window draws many frames.
        None if is_shown => backend.open(),
        _ => backend.open_for(Workload::default()),
    };
    let mut plotter = args.appearance.plotter(&device?)?;
    if is_shown {
        #[cfg(feature = "window")]
        return plotter.show(&figure).map_err(suggest_a_file);
        #[cfg(not(feature = "window"))]
        usage_error("this build has no windows; give -o or --describe".into());
    }
    let (bytes, drawn) = match output {
        Some((_, format)) => plotter.encode(&figure, format)?,
        None => (Vec::new(), plotter.describe(&figure)?),
    };
    let warnings = drawn.warnings.iter().map(ToString::to_string);
    args.warn(warnings.chain(missing_glyphs(&drawn.missing_characters)))?;
    if let Some((path, _)) = output {
        let kept = if args.in_place { &[] } else { std::slice::from_ref(&args.input) };
        if let Some(note) = Originals::of(kept).keep_through(path, || files::write(path, &bytes))? {
            report(format_args!("{note}"));
        }
    }
    if args.describe {
        let line = format!("{}\n", describe(&drawn.charts, plots.series()));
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

    fn plots(&self, options: &ChartOptions) -> anyhow::Result<Plots> {
        let with_flags = |error: TableError| anyhow!(error.message(as_flag));
        let reading = self.reading.options().map_err(with_flags)?.with_chart(options);
        let table = Table::parse_with(&files::read(&self.input, MAX_TABLE_BYTES)?, &reading);
        let table = table.map_err(with_flags)?;
        let plots = table.plots(options).map_err(with_flags);
        for note in table.take_notes() {
            report(format_args!("note: {}: {}", self.input.display(), note.message(as_flag)));
        }
        // The warnings often explain an error.
        let strictness = self.warn(table.take_warnings().iter().map(|it| it.message(as_flag)));
        plots.and_then(|plots| strictness.map(|()| plots))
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

fn as_flag(option: &str) -> String {
    format!("--{option}")
}

fn missing_glyphs(characters: &[char]) -> Option<String> {
    let listed: String =
        characters.iter().take(LISTED_CHARACTERS).filter(|it| !it.is_control()).collect();
    let more = if characters.len() > LISTED_CHARACTERS { "…" } else { "" };
    (!characters.is_empty()).then(|| format!("no font has `{listed}{more}`; give --fonts"))
}

fn output_format(extension: &str) -> Result<OutputFormat, String> {
    let name = format!("chart.{extension}");
    OutputFormat::from_path(name).ok_or_else(|| format!("expected {WRITABLE}"))
}

/// Panels share their axes, so those of the first stand for all.
fn describe(charts: &[ChartReport], series: &[Series]) -> serde_json::Value {
    let axis = |axis: &AxisReport| json!({ "min": axis.min, "max": axis.max, "ticks": axis.ticks });
    let series = series.iter().zip(charts.iter().flat_map(|chart| &chart.plots));
    let series = series.map(|(series, plot)| {
        let (points, skipped) = (series.points(plot), series.skipped(plot));
        let mut described = json!({ "name": series.name(), "points": points, "skipped": skipped });
        series.facet().into_iter().for_each(|facet| described["facet"] = facet.into());
        described
    });
    let (x, y) = (axis(&charts[0].x), axis(&charts[0].y));
    let mut described = json!({ "x": x, "y": y, "series": series.collect::<Vec<_>>() });
    charts[0].y2.iter().for_each(|y2| described["y2"] = axis(y2));
    charts[0].z.iter().for_each(|z| described["z"] = axis(z));
    described
}

#[cfg(feature = "window")]
fn suggest_a_file(error: windrule::Error) -> anyhow::Error {
    match error {
        windrule::Error::Window(_) => anyhow!("{error}; give -o to draw into a file"),
        error => error.into(),
    }
}
