//! Mesh files.

mod colors;
mod losses;
mod obj;
mod ply;
mod references;
mod stl;
mod triangulate;

use std::fmt;
use std::path::Path;

use self::losses::{Detail, Losses};
use super::model::details::Details;
use super::{MeshData, MeshError, ModelData};
use crate::{Error, Result, loops};

pub use losses::Warning;

const IN_MEMORY: &str = "a valid mesh can be written to memory";

/// A kind of mesh file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileFormat {
    /// Wavefront OBJ.
    Obj,
    /// Stanford PLY. Text and binary are read, and binary is written.
    Ply,
    /// STL, which holds only triangles. Text and binary are read, and binary is written.
    Stl,
}

impl FileFormat {
    /// The format that the extension of `path` names, in any case.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        let all = [Self::Obj, Self::Ply, Self::Stl];
        all.into_iter().find(|format| extension.eq_ignore_ascii_case(format.name()))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Obj => "OBJ",
            Self::Ply => "PLY",
            Self::Stl => "STL",
        }
    }

    fn invalid(self, reason: impl ToString) -> Error {
        MeshError::InvalidFile { format: self.name(), reason: reason.to_string() }.into()
    }
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl ModelData {
    /// Reads a valid model from the bytes of a file, and lists what it could not keep.
    ///
    /// Points and faces keep the file's order, and points get weight 1. STL has no indices, so
    /// there corners with equal coordinates become one point.
    pub fn decode(bytes: &[u8], format: FileFormat) -> Result<(Self, Vec<Warning>)> {
        let mut losses = Losses::default();
        let model = match format {
            FileFormat::Obj => obj::decode(bytes, &mut losses),
            FileFormat::Ply => ply::decode(bytes, &mut losses),
            FileFormat::Stl => stl::decode(bytes, &mut losses),
        }?;
        model.mesh.validate().map(|()| (model, losses.0))
    }

    /// Validates the model and writes it as a file, listing what the format has no room for.
    /// For a file in another folder than it was read in, [`relocate`](Self::relocate) it first.
    ///
    /// OBJ and PLY keep polygons whole and refuse holes. STL gets triangles that cover each face.
    pub fn encode(&self, format: FileFormat) -> Result<(Vec<u8>, Vec<Warning>)> {
        encode(&self.mesh, &self.details, format)
    }
}

impl MeshData {
    /// Reads as [`ModelData::decode`] does, but keeps only the faces, their texture coordinates and
    /// the points as `f32`. It lists all that it could not keep.
    pub fn decode(bytes: &[u8], format: FileFormat) -> Result<(Self, Vec<Warning>)> {
        let (ModelData { mut mesh, details }, warnings) = ModelData::decode(bytes, format)?;
        let mut losses = Losses(warnings);
        losses.note_all_but(&details, &[Detail::Alphas], "");
        if details.precision.rounding_shows(&mesh, [0.0; 3]) {
            losses.note("precision that the shape needs, as a mesh's coordinates have 7 digits");
        }
        mesh.points = loops::tabulate(mesh.points.len(), |point| {
            let [x, y, z] = details.precision.position(&mesh.points, point).map(|x| x as f32);
            [x, y, z, 1.0]
        });
        Ok((mesh, losses.0))
    }

    /// Validates the mesh and writes it as a file, listing what the format has no room for.
    /// Selections are never written.
    ///
    /// OBJ and PLY keep polygons whole and refuse holes. STL gets triangles that cover each face.
    pub fn encode(&self, format: FileFormat) -> Result<(Vec<u8>, Vec<Warning>)> {
        encode(self, &Details::default(), format)
    }

    /// Whether one of `count` points is in no face.
    pub(super) fn has_loose_points(&self, count: usize) -> bool {
        let mut is_used = vec![false; count];
        self.edge_points.iter().for_each(|&point| is_used[point as usize] = true);
        is_used.contains(&false)
    }
}

fn encode(
    mesh: &MeshData,
    details: &Details,
    format: FileFormat,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    mesh.validate()?;
    for face in 0..mesh.face_count() {
        if mesh.face_loop_counts[face] > 1 && format != FileFormat::Stl {
            return Err(MeshError::Hole { face, what: format.name() }.into());
        }
        if mesh.loops(face).any(|mut edges| edges.nth(2).is_none()) {
            return Err(MeshError::TooFewCorners { face, format: format.name() }.into());
        }
    }
    let (mut bytes, mut losses) = (Vec::new(), Losses::default());
    if details.precision.is_blurred {
        losses.note(
            "precision that the shape needs: new points have 7 digits, and the mesh is too wide for its small faces",
        );
    }
    match format {
        FileFormat::Obj => obj::encode(mesh, details, &mut bytes, &mut losses).expect(IN_MEMORY),
        FileFormat::Ply => ply::encode(mesh, details, &mut bytes, &mut losses).expect(IN_MEMORY),
        FileFormat::Stl => stl::encode(mesh, details, &mut bytes, &mut losses)?,
    }
    Ok((bytes, losses.0))
}

/// Vectors of equal parts, numbered as they first appear. Zero and minus zero are equal.
struct Distinct<T, const N: usize> {
    numbers: std::collections::HashMap<[u64; N], u32>,
    values: Vec<[T; N]>,
}

impl<T: Copy + Into<f64>, const N: usize> Distinct<T, N> {
    fn new() -> Self {
        Self { numbers: Default::default(), values: Vec::new() }
    }

    fn number(&mut self, value: [T; N]) -> u32 {
        *self.numbers.entry(value.map(|x| (x.into() + 0.0).to_bits())).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}

/// `text` as one line that no format takes for more than a comment, unless that is empty.
fn comment(text: &str) -> Option<String> {
    let line = text.replace(char::is_control, " ");
    Some(line.trim_start().trim_end_matches([' ', '\\']).to_owned()).filter(|line| !line.is_empty())
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
