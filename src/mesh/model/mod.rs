//! A mesh with all else that its file holds, on the host and on a device.

pub(super) mod details;
pub(super) mod normals;
pub(super) mod precision;
mod transform;

use self::details::Details;
use self::precision::Precision;
use super::{Boundary, Mesh, MeshData, Point};
use crate::{Buffer, Device, Error, Result};

/// A mesh in host memory, with what its file holds besides: coordinates to all their digits,
/// colours, normals, materials, groups, objects and smoothing groups.
///
/// ```
/// use windrule::Device;
/// use windrule::mesh::{Boundary, FileFormat, Model, ModelData};
///
/// let obj = "v 5400000.1 0 0\nv 5400000.3 0 0\nv 5400000.1 1 0\nusemtl rock\nf 1 2 3\n";
/// let (data, _) = ModelData::decode(obj.as_bytes(), FileFormat::Obj)?;
/// let model = Model::from_data(&Device::auto()?, &data)?.catmull_clark(1, Boundary::KeepCorners)?;
/// let smooth = String::from_utf8(model.read()?.encode(FileFormat::Obj)?.0).unwrap();
/// assert!(smooth.contains("v 5400000.2 0 0\n") && smooth.contains("usemtl rock\n"));
/// # Ok::<(), windrule::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelData {
    pub(super) mesh: MeshData,
    pub(super) details: Details,
}

impl ModelData {
    /// The faces of `mesh` over `positions`, which replace its points and keep all their digits.
    pub fn from_positions(mesh: MeshData, positions: Vec<[f64; 3]>) -> Self {
        let (precision, points) = Precision::split(positions, false);
        Self {
            mesh: MeshData { points, ..mesh },
            details: Details { precision, ..Details::default() },
        }
    }

    /// Its points and faces. The points are relative to the [`origin`](Self::origin).
    pub fn mesh(&self) -> &MeshData {
        &self.mesh
    }

    /// Zero, unless the mesh lies so far from there that `f32` would blur it.
    pub fn origin(&self) -> [f64; 3] {
        self.details.precision.origin
    }

    /// Where `point` is. A coordinate that no operation has changed has the digits that were read.
    ///
    /// # Panics
    ///
    /// If there is no such point.
    pub fn position(&self, point: usize) -> [f64; 3] {
        self.details.precision.position(&self.mesh.points, point)
    }

    /// Each point's red, green, blue and alpha from 0 to 1, or nothing.
    pub fn colors(&self) -> &[[f32; 4]] {
        &self.details.colors
    }

    /// The normal at each half-edge's start, or nothing. It is zero where the file gives none.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.details.normals.corners
    }
}

impl From<MeshData> for ModelData {
    fn from(mesh: MeshData) -> Self {
        Self { mesh, details: Details::default() }
    }
}

/// A [`ModelData`] on a device. Its operations are those of a [`Mesh`], and carry the rest along.
///
/// Points, texture coordinates and the points' colours are on the device, and the rest stays on
/// the host. So an operation may wait for the device, to learn how faces were renumbered.
#[derive(Clone, Debug)]
pub struct Model {
    /// Its attributes are the colours, and then their alphas unless all are 1.
    mesh: Mesh,
    details: Details,
}

impl Model {
    /// Validates `data` and copies it to `device`.
    pub fn from_data(device: &Device, data: &ModelData) -> Result<Self> {
        let (mut mesh, mut details) = (Mesh::from_data(device, &data.mesh)?, data.details.clone());
        details.precision.assess(&data.mesh);
        let colors = std::mem::take(&mut details.colors);
        if !colors.is_empty() {
            mesh.attributes.push(Buffer::from_slice(device, &colors)?);
        }
        if details::has_alpha(&colors) {
            let alphas: Vec<Point> = colors.iter().map(|color| [color[3]; 4]).collect();
            mesh.attributes.push(Buffer::from_slice(device, &alphas)?);
        }
        Ok(Self { mesh, details })
    }

    /// Waits for earlier work and copies the model to the host.
    pub fn read(&self) -> Result<ModelData> {
        let (mesh, mut details) = (self.mesh.read()?, self.details.clone());
        if let Some(colors) = self.mesh.attributes.first() {
            let alphas = self.mesh.attributes.get(1).map_or(Ok(Vec::new()), Buffer::read)?;
            details.colors = colors.read()?;
            for (point, color) in details.colors.iter_mut().enumerate() {
                color[3] = alphas.get(point).map_or(1.0, |alpha| alpha[0]);
            }
        }
        details.normals.refresh(&mesh, &details.labels);
        Ok(ModelData { mesh, details })
    }

    /// Its points and faces. The points are relative to the [origin](ModelData::origin).
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// See [`ModelData::origin`].
    pub fn origin(&self) -> [f64; 3] {
        self.details.precision.origin
    }

    /// The same faces over as many other `points`, which count from zero and stay on the device.
    /// Normals become those of the new surface.
    pub fn with_points(mut self, points: Buffer<Point>) -> Result<Self> {
        self.mesh.device().check_owns("buffer of points", points.device())?;
        let (expected, found) = (self.mesh.points.len(), points.len());
        if found != expected {
            return Err(Error::LengthMismatch { what: "the buffer of points", expected, found });
        }
        self.details.precision = Precision::default();
        self.details.normals.outdate();
        Ok(Self { mesh: Mesh { points, ..self.mesh }, ..self })
    }

    /// See [`Mesh::subdivide_edges`]. Colours and normals are interpolated along each edge.
    pub fn subdivide_edges(mut self, inserts: u32) -> Result<Self> {
        let finer = self.mesh.subdivide_edges(inserts)?;
        if !self.details.normals.corners.is_empty() {
            let (edge_map, nexts) = (finer.edge_map.read()?, self.mesh.clockwise_edges.read()?);
            self.details.normals.subdivide(&edge_map, &nexts, finer.mesh.edge_points.len());
        }
        self.details.precision.note_computed();
        Ok(Self { mesh: finer.mesh, ..self })
    }

    /// See [`Mesh::catmull_clark_with`]. Colours are smoothed as the points are, and each quad
    /// has the material and groups of its face. Normals become those of the new surface.
    pub fn catmull_clark(mut self, levels: u32, boundary: Boundary) -> Result<Self> {
        let mesh = self.mesh.catmull_clark_with(levels, boundary)?;
        if levels == 0 || mesh.face_count() == 0 {
            return Ok(self);
        }
        if !self.details.labels.is_empty() || !self.details.face_colors.is_empty() {
            let quads = mesh.face_count() / self.mesh.edge_points.len();
            let first_quads: Vec<_> = self.face_starts()?.iter().map(|at| at * quads).collect();
            self.details.split_faces(&first_quads);
        }
        self.details.normals.outdate();
        self.details.precision.note_computed();
        Ok(Self { mesh, ..self })
    }

    /// See [`Mesh::reverse_faces`]. The normals turn too.
    pub fn reverse_faces(mut self) -> Result<Self> {
        let has_normals = !self.details.normals.corners.is_empty();
        let face_starts = if has_normals { self.face_starts()? } else { Vec::new() };
        self.details.normals.reverse(&face_starts);
        Ok(Self { mesh: self.mesh.reverse_faces()?, ..self })
    }

    /// Each face's first half-edge, and then their number. Details come from a file, whose faces
    /// have no holes and whose half-edges are in traversal order, and operations keep that so.
    fn face_starts(&self) -> Result<Vec<usize>> {
        let starts = self.mesh.loop_first_edges.read()?.into_iter().map(|edge| edge as usize);
        Ok(starts.chain([self.mesh.edge_points.len()]).collect())
    }
}

impl From<Mesh> for Model {
    fn from(mesh: Mesh) -> Self {
        Self { mesh: Mesh { attributes: Vec::new(), ..mesh }, details: Details::default() }
    }
}
