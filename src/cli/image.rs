//! `windrule image`.

mod steps;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use windrule::bitmap::{Bitmap, Depth, FileFormat, Format, Image, Op, Processor, ResizeOptions};
use windrule::{Device, Workload};

use self::steps::{Step, Steps};
use crate::backend::BackendChoice;
use crate::batch::{Batch, Destination, Item};
use crate::encoding::Encoding;
use crate::{files, usage_error};

const MAX_FILE_BYTES: u64 = 4 << 30;
const WRITABLE: &str = "png, jpg, webp, tiff, tga or exr";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  windrule image photo.jpg -o small.webp --resize 800x
  windrule image scans/*.tif --out-dir thumbs --format jpg --resize x200 --linear-light
  windrule image plate.exr -o keyed.exr --multiply 2 --matte-color-diff 0.1
  windrule image plate.exr -o preview.png --scale 0.25 --to-srgb")]
pub struct Args {
    /// PNG, JPEG, WebP, TIFF, TGA, GIF or EXR files, or - for standard input
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    destination: Destination,

    /// Where --out-dir replaces an input, keep no copy of that as NAME.orig
    #[arg(long)]
    in_place: bool,

    /// png, jpg, webp, tiff, tga or exr, for --out-dir and standard output [default: the input's]
    #[arg(long, value_parser = writable_format)]
    format: Option<FileFormat>,

    /// The depth of the output [default: the input's, or the nearest that the format has]
    #[arg(long, value_enum)]
    depth: Option<DepthChoice>,

    #[command(flatten)]
    encoding: Encoding,

    /// Resize in linear light, taking 8- and 16-bit files as sRGB and float files as linear
    #[arg(long)]
    linear_light: bool,

    /// Resize each channel by itself, where straight colour is otherwise weighted by alpha
    #[arg(long)]
    independent_channels: bool,

    /// Leave out the metadata that does not change how the picture looks, with no warning
    #[arg(long)]
    strip: bool,

    /// Fail on any warning, such as a page or a channel that is left out
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    steps: Steps,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DepthChoice {
    #[value(name = "8")]
    U8,
    #[value(name = "16")]
    U16,
    Half,
    Float,
}

fn writable_format(extension: &str) -> Result<FileFormat, String> {
    let format = FileFormat::from_extension(extension).filter(|format| format.is_writable());
    format.ok_or_else(|| format!("expected {WRITABLE}"))
}

fn format_of(path: &Path) -> Option<FileFormat> {
    FileFormat::from_path(path).filter(|format| format.is_writable())
}

pub fn run(args: &Args, backend: BackendChoice) -> anyhow::Result<()> {
    args.check_output().unwrap_or_else(|message| usage_error(message));
    // To name an input with -o is to ask for that.
    let in_place = args.in_place || args.destination.output.is_some();
    let batch = Batch::plan(&args.inputs, &args.destination, in_place, |input| {
        let fallback = format_of(input).is_none().then_some(FileFormat::Png);
        args.format.or(fallback).map(FileFormat::extension)
    });
    // A named back end that is missing fails the job, and not each file.
    let chosen = backend.named().map(|_| backend.open().map(Worker::new)).transpose()?;
    let mut job = Job { args, backend, cpu: Worker::new(Device::cpu()), chosen };
    batch.run(|item| job.convert(item))
}

impl Args {
    fn check_output(&self) -> Result<(), String> {
        let output = self.destination.output.as_ref();
        let Some(output) = output.filter(|output| !files::is_standard_stream(output)) else {
            return Ok(());
        };
        let name = output.display();
        match (format_of(output), self.format) {
            (None, None) => Err(format!("cannot write {name}: its extension must be {WRITABLE}")),
            (Some(named), Some(asked)) if named != asked => {
                Err(format!("{name} names a {named} file, but --format asks for {asked}"))
            }
            _ => Ok(()),
        }
    }

    fn resize_options(&self, is_linear: bool) -> ResizeOptions {
        ResizeOptions::new()
            .with_alpha_weighting(!self.independent_channels)
            .with_linear_light(self.linear_light && !is_linear)
    }

    fn workload(&self, image: &Image, format: Format) -> Workload {
        let options = self.resize_options(image.format().depth().is_float());
        let pixels = |(width, height): (u32, u32)| u64::from(width) * u64::from(height);
        let transfer = |size| Workload::transfer(format.pixel_bytes() as u64).times(pixels(size));
        let mut size = (image.width(), image.height());
        let upload = transfer(size);
        let steps = self.steps.iter().map(|step| match step {
            Step::Chain(ops) => Workload::pixel_ops(pixels(size), ops),
            Step::Resize(to) => {
                let from = pixels(size);
                size = to.of(size.0, size.1);
                Workload::resize(from, pixels(size), format, &options)
            }
        });
        upload + steps.sum() + transfer(size)
    }

    /// Of how `result` fares in a `file` of `saved` pixels.
    fn warnings(
        &self,
        result: &Image,
        source: Option<FileFormat>,
        file: FileFormat,
        saved: Format,
    ) -> impl Iterator<Item = String> {
        // EXR shows colour that has no alpha, and other formats hide it.
        let alpha = (result.format().channels().has_alpha() && file != FileFormat::Exr)
            .then(|| result.alpha_range());
        let is_from_exr = source == Some(FileFormat::Exr);
        let is_invisible = is_from_exr && alpha == Some(0.0..=0.0);
        let is_flattened =
            !saved.channels().has_alpha() && alpha.is_some_and(|it| *it.start() < 1.0);
        let is_encoded = self.steps.ops().any(|op| matches!(op, Op::ToSrgb | Op::Gamma(_)));
        let is_dark = is_from_exr && !saved.depth().is_float() && !is_encoded;
        [
            is_invisible
                .then(|| "its alpha is zero everywhere; --matte-invert makes it opaque".into()),
            is_flattened.then(|| format!("{file} has no alpha, so the picture is laid over white")),
            is_dark.then(|| {
                "its linear values are written as they are and will look dark; see --to-srgb".into()
            }),
        ]
        .into_iter()
        .flatten()
        .chain(self.encoding.warnings(file))
    }

    /// The format to compute in, and the one to save.
    fn pixel_formats(&self, input: Format, file: FileFormat) -> anyhow::Result<[Format; 2]> {
        let channels =
            self.steps.ops().fold(input.channels(), |found, op| op.channels_needed(found));
        let of_depth = |depth| Format::new(channels, depth).with_alpha(input.alpha());
        let asked = self.depth.map(|choice| match choice {
            DepthChoice::U8 => Depth::U8,
            DepthChoice::U16 => Depth::U16,
            DepthChoice::Half => Depth::F16,
            DepthChoice::Float => Depth::F32,
        });
        let saved = file.stored_format(of_depth(asked.unwrap_or(input.depth())));
        if asked.is_some_and(|asked| asked != saved.depth()) {
            anyhow::bail!("{file} cannot be written at that --depth");
        }
        // Neither the input's precision nor the output's is lost on the way.
        let working = match (input.depth(), saved.depth()) {
            (from, to) if from == to => from,
            (Depth::U8 | Depth::U16, Depth::U8 | Depth::U16) => Depth::U16,
            _ => Depth::F32,
        };
        Ok([of_depth(working), saved])
    }
}

struct Job<'a> {
    args: &'a Args,
    backend: BackendChoice,
    cpu: Worker,
    /// On the device of `--backend`, once a file has needed it.
    chosen: Option<Worker>,
}

struct Worker {
    device: Device,
    processor: Processor,
}

impl Worker {
    fn new(device: Device) -> Self {
        Self { processor: Processor::new(&device), device }
    }
}

impl Job<'_> {
    fn convert(&mut self, item: &Item<'_>) -> anyhow::Result<()> {
        let bytes = files::read(item.input, MAX_FILE_BYTES)?;
        let (mut image, source) = (Image::decode(&bytes)?, FileFormat::detect(&bytes));
        drop(bytes);
        let file = self.args.format.or(format_of(item.output));
        let file = file.or(source.filter(|format| format.is_writable())).unwrap_or(FileFormat::Png);
        let [working, saved] = self.args.pixel_formats(image.format(), file)?;
        let (width, height) = self.args.steps.final_size(image.width(), image.height());
        file.check_size(width, height)?;
        let mut warnings = Vec::new();
        if !image.color_space_fits(file) {
            match image.to_srgb() {
                Ok(converted) => image = converted,
                Err(error) => {
                    warnings.push(error.to_string());
                    image = image.with_icc_profile(None);
                }
            }
        }
        let result = self.process(&image, working)?;
        let result = if self.args.strip { result.stripped() } else { result };

        let omissions = [image.omissions(), &result.omissions_in(file)].concat();
        warnings
            .extend((!omissions.is_empty()).then(|| format!("left out {}", omissions.join("; "))));
        warnings.extend(self.args.warnings(&result, source, file, saved));
        warnings.iter().for_each(|warning| item.warn(warning));
        ensure!(!self.args.strict || warnings.is_empty(), "--strict allows no warnings");

        let result = if saved == working { result } else { result.convert(saved)? };
        let bytes = result.encode_with(file, &self.args.encoding.options())?;
        item.write(|out| Ok(out.write_all(&bytes)?))
    }

    fn process(&mut self, image: &Image, format: Format) -> anyhow::Result<Image> {
        // The other files are taken to be like this one.
        let workload = self.args.workload(image, format).times(self.args.inputs.len() as u64);
        let Worker { device, processor } = match &mut self.chosen {
            _ if self.backend.skips_gpu(workload) => &mut self.cpu,
            Some(chosen) => chosen,
            unopened => unopened.insert(Worker::new(self.backend.open()?)),
        };
        let mut bitmap = match image.format() == format {
            true => Bitmap::from_image(device, image),
            false => Bitmap::from_image(device, &image.convert(format)?),
        }?;
        let mut is_linear = image.format().depth().is_float();
        for step in self.args.steps.iter() {
            match step {
                Step::Chain(ops) => {
                    processor.apply(&mut bitmap, ops)?;
                    let transfer = ops.iter().rfind(|op| matches!(op, Op::ToLinear | Op::ToSrgb));
                    is_linear = transfer.map_or(is_linear, |&op| op == Op::ToLinear);
                }
                Step::Resize(size) => {
                    let (width, height) = size.of(bitmap.width(), bitmap.height());
                    let options = self.args.resize_options(is_linear);
                    let mut target =
                        Bitmap::new(device, width, height, format).context("cannot resize it")?;
                    processor.resize(&bitmap, &mut target, &options)?;
                    bitmap = target;
                }
            }
        }
        let result = bitmap.read()?.with_metadata_of(image);
        // A PNG's own gamma no longer describes samples that were given another.
        let is_curve = |op| matches!(op, Op::ToLinear | Op::ToSrgb | Op::Gamma(_));
        Ok(match self.args.steps.ops().any(is_curve) {
            true => result.with_icc_profile(image.icc_profile().map(<[u8]>::to_vec)),
            false => result,
        })
    }
}
