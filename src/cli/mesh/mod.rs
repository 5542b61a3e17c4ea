//! `windrule mesh`.

mod operations;
mod source;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::json;
use windrule::file::FrameEncoder;
use windrule::mesh::{Boundary, FileFormat, MeshData, Model};
use windrule::peniko::Color;
use windrule::{Device, RenderOptions, Renderer, Workload, bitmap, preview};

use self::operations::Operations;
use self::source::Source;
use crate::backend::BackendChoice;
use crate::{files, report, usage_error};

const PICTURE_SIZE: [u32; 2] = [1024; 2];

#[derive(clap::Args)]
#[command(after_help = "Operations run in the order typed, and each may be repeated.

Examples:
  windrule mesh cow.obj --catmull-clark 2 -o smooth.ply
  windrule mesh part.stl --info -o preview.png
  windrule mesh --grid 4x8 --transform 2,0,0,0,0,2,0,0,0,0,2,0,0,0,0,1 -o -")]
#[command(group = clap::ArgGroup::new("result").required(true).multiple(true))]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// An OBJ, PLY or STL file to write, a PNG for a picture, or - for standard output
    #[arg(short, long, value_name = "OUT", group = "result")]
    output: Option<PathBuf>,

    /// The output's format [default: by its extension, or obj for standard output]
    #[arg(long, value_name = "FORMAT", ignore_case = true, requires = "output")]
    to: Option<Output>,

    /// Print the result's counts of points, faces and edges as JSON
    #[arg(long, group = "result")]
    info: bool,

    /// Fail on any warning, such as a property that is dropped
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    operations: Operations,

    /// In --catmull-clark, leave each point that only one face has where it is
    #[arg(long, requires = "catmull-clark", help_heading = "Operations")]
    keep_corners: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Output {
    Obj,
    Ply,
    Stl,
    Png,
}

pub fn run(args: &Args, backend: BackendChoice) -> anyhow::Result<()> {
    let output = args.output().unwrap_or_else(|message| usage_error(message));
    let open = |half_edges, is_uploaded| backend.open_for(args.workload(half_edges, is_uploaded));
    let boundary = if args.keep_corners { Boundary::KeepCorners } else { Boundary::Smooth };
    let model = args.source.load(open, args.strict);
    let model = model.and_then(|model| Ok(args.operations.apply(model, boundary)?));
    let model = model.with_context(|| args.source.name())?;
    if let Some((path, output)) = output {
        let bytes = args.encode(&model, output, path);
        files::write(path, &bytes.with_context(|| format!("cannot write {}", path.display()))?)?;
    }
    if args.info {
        let mesh = model.mesh();
        let counts = mesh.edge_counts()?;
        let info = json!({
            "points": mesh.points().len(),
            "faces": mesh.face_count(),
            "edges": counts.edges,
            "boundary_edges": counts.boundary,
            "non_manifold_edges": counts.non_manifold,
        });
        files::print(format_args!("{info}\n"))?;
    }
    Ok(())
}

impl Args {
    fn workload(&self, half_edges: u64, is_uploaded: bool) -> Workload {
        let (operations, in_result) = self.operations.workload(half_edges);
        let others = [
            is_uploaded.then(|| Workload::mesh_transfer(half_edges)),
            self.output.is_some().then(|| Workload::mesh_transfer(in_result)),
            self.info.then(|| Workload::adjacency(in_result)),
        ];
        operations + others.into_iter().flatten().sum()
    }

    fn output(&self) -> Result<Option<(&Path, Output)>, String> {
        let Some(path) = self.output.as_deref() else { return Ok(None) };
        let mut extension = path.extension().and_then(|name| name.to_str()).unwrap_or_default();
        if files::is_standard_stream(path) {
            if self.info {
                return Err("--info and -o - cannot share standard output".into());
            }
            extension = "obj";
        }
        match self.to.or(clap::ValueEnum::from_str(extension, true).ok()) {
            Some(output) => Ok(Some((path, output))),
            None => Err(format!(
                "cannot write {}: end it in .obj, .ply, .stl or .png, or give --to",
                path.display()
            )),
        }
    }

    fn encode(&self, model: &Model, output: Output, path: &Path) -> anyhow::Result<Vec<u8>> {
        let format = match output {
            Output::Obj => FileFormat::Obj,
            Output::Ply => FileFormat::Ply,
            Output::Stl => FileFormat::Stl,
            Output::Png => return Ok(draw(model.mesh().device(), &model.mesh().read()?)?),
        };
        let mut data = model.read()?;
        // What goes to a stream most likely lands in the working folder.
        let folder = path.parent().filter(|_| !files::is_stream(path)).unwrap_or(Path::new(""));
        let unreachable = data.relocate(self.source.folder(), folder, format);
        let (bytes, dropped) = data.encode(format)?;
        warn(path, &[dropped, unreachable].concat(), self.strict)?;
        Ok(bytes)
    }
}

fn draw(device: &Device, data: &MeshData) -> windrule::Result<Vec<u8>> {
    let (scene, mut png) = (preview::mesh(data, PICTURE_SIZE)?, Vec::new());
    let options = RenderOptions::new().with_background(Color::WHITE);
    let encoder = FrameEncoder::new(bitmap::FileFormat::Png)?;
    encoder.encode(&mut Renderer::new(device), &scene, PICTURE_SIZE, &options, &mut png)?;
    Ok(png)
}

fn warn(path: &Path, warnings: &[impl Display], strict: bool) -> anyhow::Result<()> {
    warnings.iter().for_each(|what| report(format_args!("warning: {}: {what}", path.display())));
    ensure!(!strict || warnings.is_empty(), "--strict allows no warnings");
    Ok(())
}
