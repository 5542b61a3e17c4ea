//! Running operations with memory that is kept between them.

use std::fmt;

use super::gpu::{self, Job, Supplies};
use super::{Adjacency, EdgeCounts, Grid, Mesh, MeshError, Subdivision, cpu};
use crate::{Device, Result};

/// Runs the operations of [`Mesh`] without allocating GPU memory anew each time.
///
/// It keeps its working memory, and takes back that of each result once the last clone of it is
/// dropped. So hold on to a [`Buffer`](crate::Buffer) for as long as you use its wgpu handle.
/// Memory that eight operations in a row had no use for is freed.
pub struct Workspace {
    device: Device,
    supplies: Supplies,
}

impl Workspace {
    /// A workspace for meshes on `device`.
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), supplies: Supplies::default() }
    }

    /// See [`Mesh::grid`].
    pub fn grid(&mut self, grid: &Grid) -> Result<Mesh> {
        let offsets = grid.offsets(&self.device)?;
        match self.device.gpu() {
            Some(gpu) => gpu::grid(Job::new(&self.device, gpu, &mut self.supplies)?, &offsets),
            None => Ok(cpu::grid(&self.device, &offsets)),
        }
    }

    /// See [`Mesh::adjacency`].
    pub fn adjacency(&mut self, mesh: &Mesh) -> Result<Adjacency> {
        self.job_on(mesh)?.map_or_else(|| Ok(cpu::adjacency(mesh)), gpu::adjacency)
    }

    /// See [`Mesh::edge_counts`].
    pub fn edge_counts(&mut self, mesh: &Mesh) -> Result<EdgeCounts> {
        self.job_on(mesh)?.map_or_else(|| Ok(cpu::edge_counts(mesh)), gpu::edge_counts)
    }

    /// See [`Mesh::subdivide_edges`].
    pub fn subdivide_edges(&mut self, mesh: &Mesh, inserts: u32) -> Result<Subdivision> {
        if inserts == 0 {
            return Err(MeshError::ZeroCount("points to insert into an edge").into());
        }
        match self.job_on(mesh)? {
            Some(job) => gpu::subdivide_edges(job, mesh, inserts),
            None => cpu::subdivide_edges(mesh, inserts),
        }
    }

    /// See [`Mesh::catmull_clark`].
    pub fn catmull_clark(&mut self, mesh: &Mesh, levels: u32) -> Result<Mesh> {
        self.device.check_owns("mesh", mesh.device())?;
        if levels == 0 || mesh.face_count() == 0 {
            return Ok(mesh.clone());
        }
        if mesh.loop_first_edges.len() > mesh.face_count() {
            let counts = mesh.face_loop_counts.read()?;
            let face = counts.iter().take_while(|&&count| count == 1).count();
            return Err(MeshError::Hole { face, what: "Catmull-Clark" }.into());
        }
        // The edges are not counted yet. The first step checks again once they are.
        mesh.check_smoothed_size(0, levels)?;
        (1..=levels).rev().try_fold(mesh.clone(), |mesh, levels| match self.job_on(&mesh)? {
            Some(job) => gpu::catmull_clark(job, &mesh, levels),
            None => cpu::catmull_clark(&mesh, levels),
        })
    }

    /// `None` on the CPU twin.
    fn job_on(&mut self, mesh: &Mesh) -> Result<Option<Job<'_>>> {
        self.device.check_owns("mesh", mesh.device())?;
        let Some(gpu) = self.device.gpu() else { return Ok(None) };
        Ok(Some(Job::new(&self.device, gpu, &mut self.supplies)?.reading(mesh)))
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").field("device", &self.device).finish_non_exhaustive()
    }
}
