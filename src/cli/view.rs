//! `windrule view`.

use std::path::PathBuf;

use anyhow::Context;
use windrule::Scene;
use windrule::kurbo::Affine;
use windrule::peniko::Color;
use windrule::window::Viewer;

use crate::backend::BackendChoice;
use crate::load::{FrameSize, Resources};
use crate::render::css_color;
use crate::report;

/// The colour around the page.
const SURROUND: Color = Color::from_rgb8(64, 64, 64);

#[derive(clap::Args)]
#[command(after_help = "Controls:
  drag, arrow keys     pan
  wheel, pinch, + -    zoom
  0, Home              fit the drawing
  Q, Escape            quit

Examples:
  windrule view map.svg
  windrule view logo.svg --width 800 --background black")]
pub struct Args {
    /// An SVG or SVGZ file, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,

    #[command(flatten)]
    size: FrameSize,

    /// A CSS colour for the page
    #[arg(long, value_name = "COLOR", default_value = "white", value_parser = css_color)]
    background: Color,

    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: &Args, backend: BackendChoice) -> anyhow::Result<()> {
    let name = args.input.display();
    let (drawing, warnings) =
        args.resources.loader()?.load(&args.input).with_context(|| name.to_string())?;
    warnings.iter().for_each(|warning| report(format_args!("warning: {name}: {warning}")));

    let (page, mut scene) = (drawing.size().to_rect(), Scene::new());
    scene.fill(&page, args.background);
    scene.append(drawing.scene(), Affine::IDENTITY);

    let title = args.input.file_name().unwrap_or_default().to_string_lossy();
    let mut viewer = Viewer::new(page).with_title(title).with_background(SURROUND);
    viewer = match (backend.named(), backend.adapter()) {
        (Some(backend), Some(index)) => viewer.with_adapter(backend, index),
        (Some(backend), None) => viewer.with_backend(backend),
        (None, _) => viewer,
    };
    if args.size.width.or(args.size.height).is_some() {
        let fit = drawing.fit(args.size.width, args.size.height)?;
        viewer = viewer.with_size(fit.width, fit.height);
    }
    drop(drawing);
    Ok(viewer.show(&scene)?)
}
