//! `windrule render`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::thread;

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish};
use parking_lot::{Mutex, MutexGuard};
use windrule::bitmap::FileFormat;
use windrule::file::FrameEncoder;
use windrule::pdf::Page;
use windrule::peniko::Color;
use windrule::peniko::color::{ParseError, parse_color};
use windrule::svg::{Drawing, Fit, FitOptions, Part, Placement};
use windrule::{Antialias, Backend, Device, RenderOptions, Renderer, Workload};

use crate::backend::BackendChoice;
use crate::batch::{Batch, Destination, join};
use crate::encoding::Encoding;
use crate::load::{FrameSize, Resources, positive};
use crate::{files, query, usage_error};

/// Each has work buffers of its own, and a few keep a GPU busy, so threads share them.
const GPU_RENDERERS: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  windrule render map.svg -o map.png --width 2048 --background white
  windrule render logo.svg -o logo.exr --fonts brand/fonts
  windrule render poster.svg -o poster.pdf
  windrule render icons/*.svg --out-dir png --height 64
  windrule render sheet.svg -o star.png --export-id star --zoom 4")]
pub struct Args {
    /// SVG or SVGZ files, or - for standard input
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    destination: Destination,

    /// Draw nothing, but print id,x,y,width,height for each element that has an id
    #[arg(long, group = "Destination")]
    query_all: bool,

    /// Where an output replaces an input, keep no copy of that as NAME.orig
    #[arg(long)]
    in_place: bool,

    #[command(flatten)]
    size: FrameSize,

    /// Scale the drawing's own size by this
    #[arg(short, long, value_name = "FACTOR", value_parser = positive, conflicts_with_all = ["width", "height"])]
    zoom: Option<f64>,

    /// Where the drawing lies within --width and --height [default: top-left]
    #[arg(long, value_enum, requires_all = ["width", "height"])]
    placement: Option<Place>,

    /// Draw only the element with this id, in its own box
    #[arg(long, value_name = "ID")]
    export_id: Option<String>,

    /// With --export-id, keep the page around the element
    #[arg(long, requires = "export_id")]
    export_area_page: bool,

    /// Show the box around all that is drawn, and not the page
    #[arg(long, conflicts_with = "export_id")]
    export_area_drawing: bool,

    /// A CSS colour to draw over
    #[arg(long, value_name = "COLOR", default_value = "transparent", value_parser = css_color)]
    background: Color,

    /// How edges are smoothed
    #[arg(long, value_enum, default_value_t)]
    antialias: Smoothing,

    /// Bits a channel. PNG and TIFF can hold 16, and EXR always does
    #[arg(long, value_parser = PossibleValuesParser::new(["8", "16"]).try_map(|bits| bits.parse::<u8>()))]
    depth: Option<u8>,

    #[command(flatten)]
    encoding: Encoding,

    #[command(flatten)]
    resources: Resources,

    /// Fail on any warning, such as a feature that is not drawn
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Smoothing {
    /// By exact area, and by samples where a path overlaps itself
    #[default]
    Auto,
    /// By exact area alone, which is a little faster
    Area,
    /// By 16 samples a pixel
    Sampled,
    /// Not at all
    None,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Place {
    /// At the top left, with padding to the right or below
    TopLeft,
    /// In the middle of the padding
    Center,
    /// With no padding, so that one side may be shorter
    Tight,
}

pub fn css_color(text: &str) -> Result<Color, ParseError> {
    parse_color(text).map(|color| color.to_alpha_color())
}

pub fn run(args: &Args, backend: BackendChoice) -> anyhow::Result<()> {
    if args.query_all {
        let [input] = &args.inputs[..] else { usage_error("--query-all takes one file".into()) };
        return query::run(&args.resources.loader()?, input, args.strict);
    }
    let file = args.file_format();
    let encoder = file.map(|file| args.encoder(file));
    let batch = Batch::plan(&args.inputs, &args.destination, args.in_place, |_| {
        Some(FileFormat::Png.extension())
    });
    let mut loader = args.resources.loader()?;
    loader.part = args.part();
    let load = |index, input: &Path| match index {
        0 => loader.load(input),
        _ => loader.load_another(input),
    };
    // A named back end opens meanwhile, which takes as long as parsing a large drawing.
    let chosen = LazyLock::new(|| backend.open().map(|device| Renderers::new(&device)));
    let sample = thread::scope(|scope| {
        let opening = backend.named().map(|_| scope.spawn(|| LazyLock::force(&chosen)));
        let sample = batch.sample(load);
        opening.map(join);
        sample
    })?;
    let drawings = sample.iter().filter_map(|(_, loaded)| Some(&loaded.as_ref().ok()?.0));
    let sampled: Workload = drawings.filter_map(|it| Some(it.workload(&args.fit(it).ok()?))).sum();
    let skips_gpu = backend.skips_gpu(sampled.times(batch.len().div_ceil(sample.len()) as u64));
    if !skips_gpu {
        chosen.as_ref().map_err(Clone::clone)?;
    }
    let (sample, cpu) = (Mutex::new(sample), Renderers::new(&Device::cpu()));
    batch.run_on_all_cores(|item, worker| {
        let loaded = sample.lock().extract_if(.., |(index, _)| *index == item.index).next();
        let (drawing, mut warnings) =
            loaded.map_or_else(|| load(item.index, item.input), |it| it.1)?;
        warnings.extend(args.unused_flags(file).into_iter().filter(|_| item.index == 0));
        warnings.iter().for_each(|warning| item.warn(warning));
        ensure!(!args.strict || warnings.is_empty(), "--strict allows no warnings");

        let fit = args.fit(&drawing)?;
        // A file outside the sample may repay a GPU by itself.
        let renderers = match skips_gpu && backend.skips_gpu(drawing.workload(&fit)) {
            true => &cpu,
            false => chosen.as_ref().map_err(Clone::clone)?,
        };
        let Some(encoder) = encoder else {
            let pdf =
                args.page(&drawing, &fit)?.encode(&mut renderers.lock(worker), drawing.scene())?;
            return item.write(|out| Ok(out.write_all(&pdf)?));
        };
        let (size, options) = ([fit.width, fit.height], args.options().with_view(fit.view));
        // Several files have a bar of their own.
        let rows = if args.inputs.len() == 1 {
            ProgressBar::new(fit.height.into())
        } else {
            ProgressBar::hidden()
        };
        let rows = rows.with_finish(ProgressFinish::AndClear);
        item.write(|out| {
            let mut progress = |done: u32| {
                if done < fit.height {
                    rows.set_position(done.into());
                }
            };
            let (renderer, scene) = (&mut renderers.lock(worker), drawing.scene());
            encoder.encode_with_progress(renderer, scene, size, &options, out, &mut progress)
        })
    })
}

/// One for each thread, or on a GPU a few that the threads share.
struct Renderers(Vec<Mutex<Renderer>>);

impl Renderers {
    fn new(device: &Device) -> Self {
        let count = match device.info().backend {
            Backend::Cpu => rayon::current_num_threads(),
            _ => GPU_RENDERERS,
        };
        Self((0..count).map(|_| Mutex::new(Renderer::new(device))).collect())
    }

    fn lock(&self, worker: usize) -> MutexGuard<'_, Renderer> {
        self.0[worker % self.0.len()].lock()
    }
}

impl Args {
    fn fit(&self, drawing: &Drawing) -> windrule::Result<Fit> {
        let options = FitOptions::new().with_size(self.size.width, self.size.height);
        drawing.fit_with(&options.with_zoom(self.zoom.unwrap_or(1.0)).with_placement(
            match self.placement {
                Some(Place::TopLeft) | None => Placement::TopLeft,
                Some(Place::Center) => Placement::Center,
                Some(Place::Tight) => Placement::Tight,
            },
        ))
    }

    fn part(&self) -> Part<'_> {
        match &self.export_id {
            Some(id) if self.export_area_page => Part::ObjectOnPage(id),
            Some(id) => Part::Object(id),
            None if self.export_area_drawing => Part::Drawing,
            None => Part::Page,
        }
    }

    /// What kind of image to write, or else a usage error. `None` for a PDF.
    fn file_format(&self) -> Option<FileFormat> {
        let path = self.destination.output.as_deref().filter(|path| !files::is_stream(path));
        if path.and_then(Path::extension).is_some_and(|it| it.eq_ignore_ascii_case("pdf")) {
            return None;
        }
        Some(path.map_or(FileFormat::Png, |path| {
            FileFormat::from_path(path).filter(|file| file.is_writable()).unwrap_or_else(|| {
                usage_error(format!(
                    "cannot write {}: it must end in .png, .pdf, .jpg, .webp, .tif, .tga or .exr",
                    path.display()
                ))
            })
        }))
    }

    fn unused_flags(&self, file: Option<FileFormat>) -> Vec<String> {
        match file {
            Some(file) => self.encoding.warnings(file).collect(),
            None if self.encoding.is_given() || self.depth.is_some() => {
                vec!["--quality, --compression and --depth have no effect on PDF".into()]
            }
            None => Vec::new(),
        }
    }

    /// The frame on paper, without what rounds it up to whole pixels.
    fn page(&self, drawing: &Drawing, fit: &Fit) -> windrule::Result<Page> {
        let drawn = fit.view.transform_rect_bbox(drawing.size().to_rect());
        let [width, height] =
            [(fit.width, drawn.x1), (fit.height, drawn.y1)].map(|(frame, drawn)| {
                if f64::from(frame) - drawn < 1.0 { drawn } else { frame.into() }
            });
        let dpi = self.resources.dpi.unwrap_or(96.0);
        let page = Page::in_inches(width / dpi, height / dpi)?.with_resolution(dpi.max(300.0));
        Ok(page.with_view(fit.view.then_scale(96.0 / dpi)).with_background(self.background))
    }

    fn encoder(&self, file: FileFormat) -> FrameEncoder {
        let encoder = FrameEncoder::new(file).map(|encoder| {
            let encoder = encoder.with_options(&self.encoding.options());
            self.resources.dpi.into_iter().fold(encoder, FrameEncoder::with_resolution)
        });
        encoder
            .and_then(|it| self.depth.into_iter().try_fold(it, FrameEncoder::with_bits))
            .unwrap_or_else(|_| {
                usage_error(format!("a .{} file cannot have that --depth", file.extension()))
            })
    }

    fn options(&self) -> RenderOptions {
        let antialias = match self.antialias {
            Smoothing::Auto => Antialias::Auto,
            Smoothing::Area => Antialias::Area,
            Smoothing::Sampled => Antialias::Sampled,
            Smoothing::None => Antialias::None,
        };
        RenderOptions::new().with_background(self.background).with_antialias(antialias)
    }
}
