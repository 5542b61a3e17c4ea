//! A mesh on a device.

use super::limits::Size;
use super::{
    Adjacency, Boundary, EdgeCounts, Grid, Indices, MeshData, MeshError, Point, Subdivision,
    Workspace,
};
use crate::device::gpu::block_on;
use crate::{Buffer, Device, Result, loops};

/// A valid polygon mesh on a [`Device`], in the layout of [`MeshData`]. Clones share its memory.
///
/// Its points, edge selection and texture coordinates may be changed in place. Its five index
/// arrays are checked once, and can only be read.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(super) points: Buffer<Point>,
    pub(super) face_first_loops: Buffer<u32>,
    pub(super) face_loop_counts: Buffer<u32>,
    pub(super) loop_first_edges: Buffer<u32>,
    pub(super) edge_points: Buffer<u32>,
    pub(super) clockwise_edges: Buffer<u32>,
    pub(super) edge_selection: Buffer<u32>,
    pub(super) texcoords: Option<Buffer<[f32; 2]>>,
    /// Three more numbers for each point, such as a colour, which subdivide as positions do.
    pub(super) attributes: Vec<Buffer<Point>>,
    /// Each half-edge's place in traversal order. `None` where that is its number, as it is in
    /// every mesh that an operation makes.
    pub(super) positions: Option<Buffer<u32>>,
}

impl Mesh {
    /// [Validates](MeshData::validate) `data` and copies it to `device`.
    pub fn from_data(device: &Device, data: &MeshData) -> Result<Self> {
        let (half_edges, has_texcoords) = (data.edge_points.len(), !data.texcoords.is_empty());
        let points = data.points.len() as u64;
        Size { points, half_edges: half_edges as u64, has_texcoords }.check(device)?;
        let positions = data.traverse()?;
        let is_shuffled =
            loops::position(positions.len(), |edge| edge != positions[edge] as usize).is_some();
        let upload = |indices| Buffer::from_slice(device, indices);
        let edge_selection = Buffer::zeroed(device, half_edges)?;
        edge_selection.write(0, &data.edge_selection)?;
        Ok(Self {
            points: Buffer::from_slice(device, &data.points)?,
            face_first_loops: upload(&data.face_first_loops)?,
            face_loop_counts: upload(&data.face_loop_counts)?,
            loop_first_edges: upload(&data.loop_first_edges)?,
            edge_points: upload(&data.edge_points)?,
            clockwise_edges: upload(&data.clockwise_edges)?,
            edge_selection,
            texcoords: has_texcoords
                .then(|| Buffer::from_slice(device, &data.texcoords))
                .transpose()?,
            attributes: Vec::new(),
            positions: is_shuffled.then(|| upload(&positions)).transpose()?,
        })
    }

    /// Makes a flat grid of quads on `device`. Its points have weight 0.
    pub fn grid(device: &Device, grid: &Grid) -> Result<Self> {
        Workspace::plain(device).grid(grid)
    }

    /// Waits for earlier work and copies the mesh to the host.
    pub fn read(&self) -> Result<MeshData> {
        block_on(self.read_async())
    }

    /// The awaited form of [`read`](Self::read).
    pub async fn read_async(&self) -> Result<MeshData> {
        Ok(MeshData {
            points: self.points.read_async().await?,
            face_first_loops: self.face_first_loops.read_async().await?,
            face_loop_counts: self.face_loop_counts.read_async().await?,
            loop_first_edges: self.loop_first_edges.read_async().await?,
            edge_points: self.edge_points.read_async().await?,
            clockwise_edges: self.clockwise_edges.read_async().await?,
            edge_selection: self.edge_selection.read_async().await?,
            texcoords: match &self.texcoords {
                Some(texcoords) => texcoords.read_async().await?,
                None => Vec::new(),
            },
        })
    }

    /// Finds each point's half-edges, and each half-edge's companion and face.
    pub fn adjacency(&self) -> Result<Adjacency> {
        block_on(self.adjacency_async())
    }

    /// The awaited form of [`adjacency`](Self::adjacency).
    pub async fn adjacency_async(&self) -> Result<Adjacency> {
        Workspace::plain(self.device()).adjacency_async(self).await
    }

    /// Counts the undirected edges.
    pub fn edge_counts(&self) -> Result<EdgeCounts> {
        block_on(self.edge_counts_async())
    }

    /// The awaited form of [`edge_counts`](Self::edge_counts).
    pub async fn edge_counts_async(&self) -> Result<EdgeCounts> {
        Workspace::plain(self.device()).edge_counts_async(self).await
    }

    /// Inserts `inserts` evenly spaced points of weight 1 into each edge that has a selected
    /// half-edge. All half-edges between two points share them, so no crack opens.
    ///
    /// An edge's *owner* is its first selected half-edge in traversal order. The new points follow
    /// the old ones, by owner in that order, and ascend along the owner. The new half-edges are
    /// numbered in traversal order. Faces and loops keep their numbers, and texture coordinates
    /// are interpolated.
    pub fn subdivide_edges(&self, inserts: u32) -> Result<Subdivision> {
        block_on(self.subdivide_edges_async(inserts))
    }

    /// The awaited form of [`subdivide_edges`](Self::subdivide_edges).
    pub async fn subdivide_edges_async(&self, inserts: u32) -> Result<Subdivision> {
        Workspace::plain(self.device()).subdivide_edges_async(self, inserts).await
    }

    /// Smooths the mesh by `levels` steps of Catmull-Clark subdivision. Each step makes a quad of
    /// each corner, in traversal order. With no step, the result is a clone.
    ///
    /// The old points come first and keep their weights. A point for each edge follows, in
    /// traversal order, and then one for each face, all of weight 1. Boundaries become cubic
    /// B-splines, and a point where several meet stays put. Texture coordinates are interpolated
    /// linearly. A face with a hole, or an edge with more than two half-edges, is an error.
    pub fn catmull_clark(&self, levels: u32) -> Result<Self> {
        block_on(self.catmull_clark_async(levels))
    }

    /// The awaited form of [`catmull_clark`](Self::catmull_clark).
    pub async fn catmull_clark_async(&self, levels: u32) -> Result<Self> {
        self.catmull_clark_with_async(levels, Boundary::Smooth).await
    }

    /// As [`catmull_clark`](Self::catmull_clark), with a choice of what becomes of boundaries.
    pub fn catmull_clark_with(&self, levels: u32, boundary: Boundary) -> Result<Self> {
        block_on(self.catmull_clark_with_async(levels, boundary))
    }

    /// The awaited form of [`catmull_clark_with`](Self::catmull_clark_with).
    pub async fn catmull_clark_with_async(&self, levels: u32, boundary: Boundary) -> Result<Self> {
        Workspace::plain(self.device()).catmull_clark_async(self, levels, boundary).await
    }

    /// Turns every face over. Each loop keeps its first corner and runs the other way from there.
    ///
    /// The result shares this mesh's points. Faces and loops keep their numbers, and half-edges are
    /// numbered in traversal order. Texture coordinates stay at their corners, and the selection on
    /// its edges.
    pub fn reverse_faces(&self) -> Result<Self> {
        Workspace::plain(self.device()).reverse_faces(self)
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.points.device()
    }

    /// The number of faces.
    pub fn face_count(&self) -> usize {
        self.face_first_loops.len()
    }

    /// The points, for the calls in [`points`](super::points).
    pub fn points(&self) -> &Buffer<Point> {
        &self.points
    }

    /// See [`MeshData::face_first_loops`].
    pub fn face_first_loops(&self) -> Indices<'_> {
        Indices(&self.face_first_loops)
    }

    /// See [`MeshData::face_loop_counts`].
    pub fn face_loop_counts(&self) -> Indices<'_> {
        Indices(&self.face_loop_counts)
    }

    /// See [`MeshData::loop_first_edges`].
    pub fn loop_first_edges(&self) -> Indices<'_> {
        Indices(&self.loop_first_edges)
    }

    /// See [`MeshData::edge_points`].
    pub fn edge_points(&self) -> Indices<'_> {
        Indices(&self.edge_points)
    }

    /// See [`MeshData::clockwise_edges`].
    pub fn clockwise_edges(&self) -> Indices<'_> {
        Indices(&self.clockwise_edges)
    }

    /// Nonzero for each half-edge that is selected. `fill(1)` selects them all.
    pub fn edge_selection(&self) -> &Buffer<u32> {
        &self.edge_selection
    }

    /// The texture coordinates at each half-edge's start, if it has any.
    pub fn texcoords(&self) -> Option<&Buffer<[f32; 2]>> {
        self.texcoords.as_ref()
    }

    /// The size that splitting `splits` half-edges on `owners` edges gives, if the device has room.
    pub(super) fn subdivided_size(&self, inserts: u32, splits: u32, owners: u32) -> Result<Size> {
        let size = Size {
            points: self.points.len() as u64 + u64::from(owners) * u64::from(inserts),
            half_edges: self.edge_points.len() as u64 + u64::from(splits) * u64::from(inserts),
            has_texcoords: self.texcoords.is_some(),
        };
        size.check(self.device()).map(|()| size)
    }

    /// Passes if the device has room for `levels` Catmull-Clark steps on this mesh of `edges` edges.
    pub(super) fn check_smoothed_size(&self, edges: usize, levels: u32) -> Result<()> {
        let [mut points, mut edges, mut faces, mut half_edges] =
            [self.points.len(), edges, self.face_count(), self.edge_points.len()].map(|n| n as u64);
        // After 32 steps the counts have saturated.
        for _ in 0..levels.min(32) {
            points = points.saturating_add(edges).saturating_add(faces);
            edges = edges.saturating_mul(2).saturating_add(half_edges);
            faces = half_edges;
            half_edges = half_edges.saturating_mul(4);
        }
        Size { points, half_edges, has_texcoords: self.texcoords.is_some() }.check(self.device())
    }

    /// The error for the non-manifold edge of `half_edge`.
    pub(super) async fn non_manifold_edge(
        &self,
        half_edge: usize,
        faces: u32,
    ) -> Result<MeshError> {
        let next = self.clockwise_edges.element(half_edge).await? as usize;
        let starts = &self.edge_points;
        let points = [starts.element(half_edge).await?, starts.element(next).await?];
        Ok(MeshError::NonManifoldEdge { points, faces })
    }
}
