//! `windrule render`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;
use windrule::peniko::Color;
use windrule::peniko::color::{ParseError, parse_color};
use windrule::{Alpha, Device, RenderOptions, Renderer, Target};

use crate::backend::BackendChoice;
use crate::load::{FrameSize, load};
use crate::{files, report, report_error, usage_error};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  windrule render map.svg -o map.png --width 2048 --background white
  windrule render icons/*.svg --out-dir png --height 64")]
#[command(group = clap::ArgGroup::new("destination").required(true))]
pub struct Args {
    /// SVG or SVGZ files, or - for standard input
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,

    /// The PNG file to write, or - for standard output
    #[arg(short, long, value_name = "OUT", group = "destination")]
    output: Option<PathBuf>,

    /// Write a PNG for each input into this folder
    #[arg(long, value_name = "DIR", group = "destination")]
    out_dir: Option<PathBuf>,

    #[command(flatten)]
    size: FrameSize,

    /// A CSS colour to draw over
    #[arg(long, value_name = "COLOR", default_value = "transparent", value_parser = css_color)]
    background: Color,

    /// Fail on any warning, such as a feature that is not drawn
    #[arg(long)]
    strict: bool,
}

fn css_color(text: &str) -> Result<Color, ParseError> {
    parse_color(text).map(|color| color.to_alpha_color())
}

pub fn run(args: &Args, backend: BackendChoice) -> anyhow::Result<()> {
    let outputs = args.outputs().unwrap_or_else(|message| usage_error(message));
    let device = backend.open()?;
    if let Some(folder) = &args.out_dir {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
    }
    let count = args.inputs.len();
    let progress = if count > 1 { ProgressBar::new(count as u64) } else { ProgressBar::hidden() };
    let mut job = Job { args, renderer: Renderer::new(&device), device, progress };

    let mut failures = 0;
    for (input, output) in args.inputs.iter().zip(&outputs) {
        match job.convert(input, output).with_context(|| input.display().to_string()) {
            Err(error) if count == 1 => return Err(error),
            Err(error) => {
                job.progress.suspend(|| report_error(&error));
                failures += 1;
            }
            Ok(()) => {}
        }
        job.progress.inc(1);
    }
    job.progress.finish_and_clear();
    ensure!(failures == 0, "{failures} of {count} files failed");
    Ok(())
}

impl Args {
    /// Where each input's picture goes.
    fn outputs(&self) -> Result<Vec<PathBuf>, String> {
        if let Some(output) = &self.output {
            if self.inputs.len() > 1 {
                return Err("-o takes one input; use --out-dir for several".into());
            }
            if !files::is_standard_stream(output)
                && !output.extension().is_some_and(|name| name.eq_ignore_ascii_case("png"))
            {
                return Err(format!(
                    "cannot write {}: the output must end in .png",
                    output.display()
                ));
            }
            return Ok(vec![output.clone()]);
        }
        let mut sources = HashMap::new();
        let folder = self.out_dir.as_deref().unwrap_or(Path::new(""));
        let output_of = |input| {
            let input: &PathBuf = input;
            let name = input.file_name().filter(|_| !files::is_standard_stream(input));
            let output = folder.join(name.unwrap_or("stdin".as_ref())).with_extension("png");
            match sources.insert(output.clone(), input) {
                Some(other) if other != input => Err(format!(
                    "{} and {} would both be written to {}",
                    other.display(),
                    input.display(),
                    output.display()
                )),
                _ => Ok(output),
            }
        };
        self.inputs.iter().map(output_of).collect()
    }
}

struct Job<'a> {
    args: &'a Args,
    device: Device,
    renderer: Renderer,
    progress: ProgressBar,
}

impl Job<'_> {
    fn convert(&mut self, input: &Path, output: &Path) -> anyhow::Result<()> {
        let (drawing, warnings) = load(input)?;
        for warning in &warnings {
            self.progress
                .suspend(|| report(format_args!("warning: {}: {warning}", input.display())));
        }
        if self.args.strict && !warnings.is_empty() {
            bail!("--strict allows no warnings");
        }
        let fit = drawing.fit(self.args.size.width, self.args.size.height)?;
        let mut target = Target::new(&self.device, fit.width, fit.height)?;
        let options = RenderOptions::new()
            .with_view(fit.view)
            .with_background(self.args.background)
            .with_alpha(Alpha::Straight);
        self.renderer.render(drawing.scene(), &mut target, &options)?;
        files::write(output, &encode_png(&target)?)
    }
}

fn encode_png(target: &Target) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, target.width(), target.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&target.read()?)?;
    writer.finish()?;
    Ok(bytes)
}
