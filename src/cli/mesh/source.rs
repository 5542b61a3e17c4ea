//! Where the mesh comes from: a file or a grid.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Context;
use windrule::Device;
use windrule::mesh::{FileFormat, Grid, Mesh, Model, ModelData, Orientation};

use crate::files;

const MAX_FILE_BYTES: u64 = 2 << 30;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub struct Source {
    /// An OBJ, PLY or STL file, or - for standard input
    #[arg(value_name = "IN", group = "source")]
    input: Option<PathBuf>,

    /// The input's format [default: by its extension, or obj for standard input]
    #[arg(long, value_name = "FORMAT", ignore_case = true, conflicts_with = "grid")]
    from: Option<Input>,

    /// Start from a flat grid of quads with this many rows and columns
    #[arg(long, value_name = "RxC", group = "source", value_parser = rows_and_columns)]
    grid: Option<[u32; 2]>,

    /// The grid's width and height [default: 10x10]
    #[arg(long, value_name = "WxH", conflicts_with = "input", value_parser = width_and_height)]
    grid_size: Option<[f64; 2]>,

    /// The axis that the grid stands across [default: +z]
    #[arg(long, value_name = "AXIS", conflicts_with = "input", allow_hyphen_values = true)]
    orientation: Option<Axis>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Input {
    Obj,
    Ply,
    Stl,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Axis {
    #[value(name = "+x", alias = "x")]
    PositiveX,
    #[value(name = "-x")]
    NegativeX,
    #[value(name = "+y", alias = "y")]
    PositiveY,
    #[value(name = "-y")]
    NegativeY,
    #[value(name = "+z", alias = "z")]
    PositiveZ,
    #[value(name = "-z")]
    NegativeZ,
}

impl Source {
    pub fn name(&self) -> String {
        self.input.as_ref().map_or("the grid".into(), |path| path.display().to_string())
    }

    /// Where the files that it names are. For standard input that is the working folder.
    pub fn folder(&self) -> &Path {
        self.input.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// `open` gets the number of half-edges, and whether they will be uploaded.
    pub fn load(
        &self,
        open: impl FnOnce(u64, bool) -> windrule::Result<Device>,
        strict: bool,
    ) -> anyhow::Result<Model> {
        let Some(path) = &self.input else {
            let faces: u64 = self.grid.into_iter().flatten().map(u64::from).product();
            return Ok(Mesh::grid(&open(faces.saturating_mul(4), false)?, &self.grid())?.into());
        };
        let format =
            self.format(path).context("end its name in .obj, .ply or .stl, or give --from")?;
        let bytes = files::read(path, MAX_FILE_BYTES)?;
        let (data, dropped) = ModelData::decode(&bytes, format)?;
        super::warn(path, &dropped, strict)?;
        if data.mesh().face_count() == 0 {
            super::warn(path, &["it has no faces"], strict)?;
        }
        Ok(Model::from_data(&open(data.mesh().edge_points.len() as u64, true)?, &data)?)
    }

    fn format(&self, path: &Path) -> Option<FileFormat> {
        match self.from {
            Some(Input::Obj) => Some(FileFormat::Obj),
            Some(Input::Ply) => Some(FileFormat::Ply),
            Some(Input::Stl) => Some(FileFormat::Stl),
            None if files::is_standard_stream(path) => Some(FileFormat::Obj),
            None => FileFormat::from_path(path),
        }
    }

    fn grid(&self) -> Grid {
        let grid = self.grid.map_or(Grid::default(), |[rows, columns]| Grid::new(rows, columns));
        let grid = self.grid_size.map_or(grid, |[width, height]| grid.with_size(width, height));
        grid.with_orientation(match self.orientation {
            Some(Axis::PositiveX) => Orientation::PositiveX,
            Some(Axis::NegativeX) => Orientation::NegativeX,
            Some(Axis::PositiveY) => Orientation::PositiveY,
            Some(Axis::NegativeY) => Orientation::NegativeY,
            Some(Axis::PositiveZ) | None => Orientation::PositiveZ,
            Some(Axis::NegativeZ) => Orientation::NegativeZ,
        })
    }
}

fn rows_and_columns(text: &str) -> Result<[u32; 2], &'static str> {
    let counts = pair(text).filter(|counts| !counts.contains(&0));
    counts.ok_or("expected two whole numbers from 1 up, such as 4x8")
}

fn width_and_height(text: &str) -> Result<[f64; 2], &'static str> {
    let sides = pair::<f64>(text).filter(|sides| sides.iter().all(|side| side.is_finite()));
    sides.ok_or("expected two numbers, such as 2x1.5")
}

fn pair<T: FromStr>(text: &str) -> Option<[T; 2]> {
    let (first, second) = text.split_once(['x', 'X', '×'])?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}
