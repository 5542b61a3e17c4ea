//! `windrule image`.

mod steps;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use windrule::bitmap::{Depth, Edit, FileFormat, Format, Image, Op, Processor, ResizeOptions};
use windrule::{Device, Workload};

use self::steps::Steps;
use crate::backend::BackendChoice;
use crate::batch::{Batch, Destination, Item};
use crate::encoding::Encoding;
use crate::{files, usage_error};

const MAX_FILE_BYTES: u64 = 4 << 30;
/// Less than this beyond black or white is rounding or noise.
const CLIP_MARGIN: f32 = 0.01;
const WRITABLE: &str = "png, jpg, webp, tiff, tga or exr";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  windrule image photo.jpg -o small.webp --resize 800x
  windrule image scans/*.tif --out-dir thumbs --format jpg --resize x200 --linear-light
  windrule image photos/*.jpg --out-dir avatars --cover 256x256 --strip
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

    /// Keep GPS coordinates and place names, which are otherwise left out
    #[arg(long, conflicts_with = "strip")]
    keep_location: bool,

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
    let chosen =
        backend.named().map(|_| backend.open().map(|it| Processor::new(&it))).transpose()?;
    let mut job = Job { args, backend, cpu: Processor::new(&Device::cpu()), chosen };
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

    /// For a resize of an `input` that has been through `ops`.
    fn resize_options(&self, input: Format, ops: &[Op]) -> ResizeOptions {
        let transfer = ops.iter().rfind(|op| matches!(op, Op::ToLinear | Op::ToSrgb));
        let is_linear = transfer.map_or(input.depth().is_float(), |&op| op == Op::ToLinear);
        ResizeOptions::new()
            .with_alpha_weighting(!self.independent_channels)
            .with_linear_light(self.linear_light && !is_linear)
    }

    /// Of how `result` fares in a `file` of `saved` pixels.
    fn warnings(
        &self,
        result: &Image,
        source: Option<FileFormat>,
        file: FileFormat,
        [input, saved]: [Format; 2],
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
        let is_clipped = input.depth().is_float() && !saved.depth().is_float();
        let range = is_clipped.then(|| result.color_range().into_inner());
        let clipped = range.filter(|&(low, high)| low < -CLIP_MARGIN || high > 1.0 + CLIP_MARGIN);
        [
            clipped.map(|(low, high)| {
                format!(
                    "its values run from {low:.3} to {high:.3}, and are clipped to between 0 and 1"
                )
            }),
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

    /// The input at the depth to compute in, and the one to save.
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
        Ok([Format::new(input.channels(), working).with_alpha(input.alpha()), saved])
    }
}

fn workload(image: &Image, edits: &[Edit]) -> windrule::Result<Workload> {
    let pixels = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
    let transfer =
        |size| Workload::transfer(image.format().pixel_bytes() as u64).times(pixels(size));
    let mut size = [image.width(), image.height()];
    let mut total = transfer(size);
    for edit in edits {
        let from = pixels(size);
        size = edit.size_after(size)?;
        total = match edit {
            Edit::Apply(ops) => total + Workload::pixel_ops(from, ops),
            Edit::Resize(_, options) => {
                total + Workload::resize(from, pixels(size), image.format(), options)
            }
            _ => total,
        };
    }
    Ok(total + transfer(size))
}

struct Job<'a> {
    args: &'a Args,
    backend: BackendChoice,
    cpu: Processor,
    /// On the device of `--backend`, once a file has needed it.
    chosen: Option<Processor>,
}

impl Job<'_> {
    fn convert(&mut self, item: &Item<'_>) -> anyhow::Result<()> {
        let (args, bytes) = (self.args, files::read(item.input, MAX_FILE_BYTES)?);
        let source = FileFormat::detect(&bytes);
        let file = args.format.or(format_of(item.output));
        let file = file.or(source.filter(|format| format.is_writable())).unwrap_or(FileFormat::Png);
        // By the headers alone. If those are damaged, decoding says so.
        if let Ok(size) = Image::decode_size(&bytes) {
            let (_, [width, height]) = args.steps.edits(size, |_| ResizeOptions::new())?;
            file.check_size(width, height)?;
        }
        let image = Image::decode(&bytes)?;
        drop(bytes);
        let (input, size) = (image.format(), [image.width(), image.height()]);
        let [working, saved] = args.pixel_formats(input, file)?;
        let (edits, _) = args.steps.edits(size, |ops| args.resize_options(input, ops))?;

        let image = if args.strip { image.stripped() } else { image };
        let image = image.with_location_kept(args.keep_location);
        let image = if input == working { image } else { image.convert(working)? };
        let image = image.prepared_for(&args.steps.ops().collect::<Vec<_>>(), file)?;
        let result = self.processor(workload(&image, &edits)?)?.edit(&image, &edits)?;
        drop(image);

        let omissions = result.omissions_in(file);
        let left_out =
            (!omissions.is_empty()).then(|| format!("left out {}", omissions.join("; ")));
        let others = args.warnings(&result, source, file, [input, saved]);
        let warnings: Vec<_> = left_out.into_iter().chain(others).collect();
        warnings.iter().for_each(|warning| item.warn(warning));
        ensure!(!args.strict || warnings.is_empty(), "--strict allows no warnings");
        if result.has_location() && !args.keep_location {
            item.note("its location is left out; --keep-location keeps it");
        }

        let result = if saved == result.format() { result } else { result.convert(saved)? };
        let bytes = result.encode_with(file, &args.encoding.options())?;
        item.write(|out| Ok(out.write_all(&bytes)?))
    }

    /// The other files are taken to be like this one.
    fn processor(&mut self, workload: Workload) -> anyhow::Result<&mut Processor> {
        let workload = workload.times(self.args.inputs.len() as u64);
        Ok(match &mut self.chosen {
            _ if self.backend.skips_gpu(workload) => &mut self.cpu,
            Some(chosen) => chosen,
            unopened => unopened.insert(Processor::new(&self.backend.open()?)),
        })
    }
}
