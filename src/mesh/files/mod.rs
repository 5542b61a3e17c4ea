//! Mesh files.

mod obj;
mod ply;
mod stl;
mod triangulate;

use std::fmt;
use std::path::Path;

use super::{MeshData, MeshError};
use crate::{Error, Result};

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

/// Something that was left out in reading or writing a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(String);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dropped {}", self.0)
    }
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

impl MeshData {
    /// Reads a valid mesh from the bytes of a file, and lists what it could not keep.
    ///
    /// Points and faces keep the file's order, and points get weight 1. STL has no indices, so
    /// there corners with equal coordinates become one point.
    pub fn decode(bytes: &[u8], format: FileFormat) -> Result<(Self, Vec<Warning>)> {
        let mut losses = Losses::default();
        let mesh = match format {
            FileFormat::Obj => obj::decode(bytes, &mut losses),
            FileFormat::Ply => ply::decode(bytes, &mut losses),
            FileFormat::Stl => stl::decode(bytes, &mut losses),
        }?;
        mesh.validate().map(|()| (mesh, losses.0))
    }

    /// Validates the mesh and writes it as a file, listing what the format has no room for.
    /// Selections are never written.
    ///
    /// OBJ and PLY keep polygons whole and refuse holes. STL gets triangles that cover each face.
    pub fn encode(&self, format: FileFormat) -> Result<(Vec<u8>, Vec<Warning>)> {
        self.validate()?;
        for face in 0..self.face_count() {
            if self.face_loop_counts[face] > 1 && format != FileFormat::Stl {
                return Err(MeshError::Hole { face, what: format.name() }.into());
            }
            if self.loops(face).any(|mut edges| edges.nth(2).is_none()) {
                return Err(MeshError::TooFewCorners { face, format: format.name() }.into());
            }
        }
        let (mut bytes, mut losses) = (Vec::new(), Losses::default());
        match format {
            FileFormat::Obj => obj::encode(self, &mut bytes).expect(IN_MEMORY),
            FileFormat::Ply => ply::encode(self, &mut bytes).expect(IN_MEMORY),
            FileFormat::Stl => stl::encode(self, &mut bytes, &mut losses)?,
        }
        Ok((bytes, losses.0))
    }
}

/// What was dropped so far, each kind once.
#[derive(Default)]
struct Losses(Vec<Warning>);

impl Losses {
    fn note(&mut self, what: &str) {
        if !self.0.iter().any(|known| known.0 == what) {
            self.0.push(Warning(what.into()));
        }
    }
}

/// Points of equal coordinates, numbered as they first appear. Zero and minus zero are equal.
struct Distinct<const N: usize> {
    numbers: std::collections::HashMap<[u32; N], u32>,
    values: Vec<[f32; N]>,
}

impl<const N: usize> Distinct<N> {
    fn new() -> Self {
        Self { numbers: Default::default(), values: Vec::new() }
    }

    fn number(&mut self, value: [f32; N]) -> u32 {
        *self.numbers.entry(value.map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
