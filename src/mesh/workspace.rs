//! Running a mesh's operations on its back end.

use std::fmt;

use super::gpu::{self, Operation};
use super::{Adjacency, Boundary, EdgeCounts, Grid, Mesh, MeshError, Subdivision, cpu};
use crate::device::gpu::block_on;
use crate::{Device, Result};

/// Runs the operations of [`Mesh`], with results whose memory is always reused.
///
/// The device recycles the memory of any result once its last clone is dropped, unless you have
/// asked for its wgpu buffer. That of a workspace's results is recycled even then, so hold on to a
/// [`Buffer`](crate::Buffer) for as long as you use its wgpu handle.
pub struct Workspace {
    device: Device,
    lends_results: bool,
}

impl Workspace {
    /// A workspace for meshes on `device`.
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), lends_results: true }
    }

    /// The workspace behind the methods of [`Mesh`].
    pub(super) fn plain(device: &Device) -> Self {
        Self { device: device.clone(), lends_results: false }
    }

    /// See [`Mesh::grid`].
    pub fn grid(&mut self, grid: &Grid) -> Result<Mesh> {
        let offsets = grid.offsets(&self.device)?;
        match self.begin()? {
            Some(operation) => gpu::grid(operation, &offsets),
            None => Ok(cpu::grid(&self.device, &offsets)),
        }
    }

    /// See [`Mesh::adjacency`].
    pub fn adjacency(&mut self, mesh: &Mesh) -> Result<Adjacency> {
        block_on(self.adjacency_async(mesh))
    }

    /// See [`Mesh::edge_counts`].
    pub fn edge_counts(&mut self, mesh: &Mesh) -> Result<EdgeCounts> {
        block_on(self.edge_counts_async(mesh))
    }

    /// See [`Mesh::subdivide_edges`].
    pub fn subdivide_edges(&mut self, mesh: &Mesh, inserts: u32) -> Result<Subdivision> {
        block_on(self.subdivide_edges_async(mesh, inserts))
    }

    /// See [`Mesh::catmull_clark`].
    pub fn catmull_clark(&mut self, mesh: &Mesh, levels: u32) -> Result<Mesh> {
        self.catmull_clark_with(mesh, levels, Boundary::Smooth)
    }

    /// See [`Mesh::catmull_clark_with`].
    pub fn catmull_clark_with(
        &mut self,
        mesh: &Mesh,
        levels: u32,
        boundary: Boundary,
    ) -> Result<Mesh> {
        block_on(self.catmull_clark_async(mesh, levels, boundary))
    }

    /// See [`Mesh::reverse_faces`].
    pub fn reverse_faces(&mut self, mesh: &Mesh) -> Result<Mesh> {
        match self.begin_on(mesh)? {
            Some(operation) => gpu::reverse_faces(operation, mesh),
            None => Ok(cpu::reverse_faces(mesh)),
        }
    }

    pub(super) async fn adjacency_async(&self, mesh: &Mesh) -> Result<Adjacency> {
        match self.begin_on(mesh)? {
            Some(operation) => gpu::adjacency(operation, mesh).await,
            None => Ok(cpu::adjacency(mesh)),
        }
    }

    pub(super) async fn edge_counts_async(&self, mesh: &Mesh) -> Result<EdgeCounts> {
        match self.begin_on(mesh)? {
            Some(operation) => gpu::edge_counts(operation).await,
            None => Ok(cpu::edge_counts(mesh)),
        }
    }

    pub(super) async fn subdivide_edges_async(
        &self,
        mesh: &Mesh,
        inserts: u32,
    ) -> Result<Subdivision> {
        if inserts == 0 {
            return Err(MeshError::ZeroCount("points to insert into an edge").into());
        }
        match self.begin_on(mesh)? {
            Some(operation) => gpu::subdivide_edges(operation, mesh, inserts).await,
            None => cpu::subdivide_edges(mesh, inserts),
        }
    }

    pub(super) async fn catmull_clark_async(
        &self,
        mesh: &Mesh,
        levels: u32,
        boundary: Boundary,
    ) -> Result<Mesh> {
        self.device.check_owns("mesh", mesh.device())?;
        if levels == 0 || mesh.face_count() == 0 {
            return Ok(mesh.clone());
        }
        if mesh.loop_first_edges.len() > mesh.face_count() {
            let counts = mesh.face_loop_counts.read_async().await?;
            let face = counts.iter().take_while(|&&count| count == 1).count();
            return Err(MeshError::Hole { face, what: "Catmull-Clark" }.into());
        }
        // The edges are not counted yet. The first step checks again once they are.
        mesh.check_smoothed_size(0, levels)?;
        let mut mesh = mesh.clone();
        for levels in (1..=levels).rev() {
            let smoother = match self.begin_on(&mesh)? {
                Some(operation) => gpu::catmull_clark(operation, &mesh, levels, boundary).await?,
                None => cpu::catmull_clark(&mesh, levels, boundary)?,
            };
            mesh = smoother;
        }
        Ok(mesh)
    }

    /// `None` on the CPU back end.
    fn begin(&self) -> Result<Option<Operation<'_>>> {
        let begin = |gpu| Operation::new(&self.device, gpu, self.lends_results);
        self.device.gpu().map(begin).transpose()
    }

    fn begin_on<'a>(&'a self, mesh: &'a Mesh) -> Result<Option<Operation<'a>>> {
        self.device.check_owns("mesh", mesh.device())?;
        Ok(self.begin()?.map(|operation| operation.reading(mesh)))
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").field("device", &self.device).finish_non_exhaustive()
    }
}
