//! Point transforms and mesh topology, on data that is already on the device.
//!
//! Each figure is the wall time from the call until the device is idle again.

mod support;

use rayon::prelude::*;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::LazyLock;
use windrule::mesh::points::{self, Matrix};
use windrule::mesh::{Grid, Mesh, MeshData, Workspace};
use windrule::{Buffer, Device, Result};

use self::support::Bench;

/// A turn about z, which keeps the points in range however often it runs.
const TURN: Matrix =
    [[0.6, -0.8, 0.0, 0.0], [0.8, 0.6, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

fn main() -> Result<()> {
    support::compare(|bench| {
        let side = if bench.is_full { 2048 } else { 16 };
        bench.transform(16 * (side * side) as usize)?;
        bench.transform_from_host(4 * (side * side) as usize)?;
        let grid = LazyLock::new(|| Mesh::grid(&Device::cpu(), &Grid::new(side, side))?.read());
        bench.topology("grid", || grid.clone())?;
        bench.topology("shuffled faces", || Ok(shuffled(&grid.clone()?, 4)))?;
        bench.topology("shuffled half-edges", || Ok(shuffled(&grid.clone()?, 1)))?;
        bench.topology("cone", || cone(side * side / 40))
    })
}

impl Bench {
    fn transform(&mut self, count: usize) -> Result<()> {
        if !self.wants("points") {
            return Ok(());
        }
        let point = |index: usize| [1, 2, 3, 4].map(|axis| unit(4 * index + axis));
        let values: Vec<_> = (0..count).into_par_iter().map(point).collect();
        let buffer = Buffer::from_slice(&self.device, &values)?;
        let other = Buffer::zeroed(&self.device, count)?;
        self.time(&format!("points: copy {count}"), || other.copy_from(0, &buffer, 0..count))?;
        self.time(&format!("points: transform {count}"), || points::transform(&buffer, &TURN))
    }

    fn transform_from_host(&mut self, count: usize) -> Result<()> {
        if !self.wants("host") {
            return Ok(());
        }
        let position = |index: usize| [1, 2, 3].map(|axis| unit(3 * index + axis).into());
        let mut positions: Vec<_> = (0..count).into_par_iter().map(position).collect();
        let (device, weights) = (self.device.clone(), vec![1.0; count]);
        let forms = [points::transform_host, points::transform_host_chunked];
        for (name, transform) in ["blocking", "chunked"].into_iter().zip(forms) {
            let mut run = || transform(&device, &mut positions, &weights, &TURN);
            self.time(&format!("host: {name} {count}"), &mut run)?;
            println!("  one {name} run: {:.2?}", run()?);
        }
        Ok(())
    }

    fn topology(&mut self, name: &str, data: impl FnOnce() -> Result<MeshData>) -> Result<()> {
        if !self.wants(name) {
            return Ok(());
        }
        let mesh = Mesh::from_data(&self.device, &data()?)?;
        mesh.edge_selection().fill(1)?;
        let mut workspace = Workspace::new(&self.device);
        self.time(&format!("{name}: adjacency"), || workspace.adjacency(&mesh))?;
        self.time(&format!("{name}: reverse faces"), || workspace.reverse_faces(&mesh))?;
        self.time(&format!("{name}: subdivide edges"), || workspace.subdivide_edges(&mesh, 1))?;
        if !name.starts_with("shuffled") {
            self.time(&format!("{name}: Catmull-Clark"), || workspace.catmull_clark(&mesh, 1))?;
        }
        if name == "grid" {
            drop(workspace);
            self.time("grid: adjacency, no workspace", || mesh.adjacency())?;
            self.time("grid: subdivide edges, no workspace", || mesh.subdivide_edges(1))?;
        }
        Ok(())
    }
}

fn hash(value: usize) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

fn unit(index: usize) -> f32 {
    hash(index) as f32 / u64::MAX as f32
}

fn permutation(len: usize) -> Vec<u32> {
    let mut numbers: Vec<_> = (0..len as u32).collect();
    numbers.par_sort_by_cached_key(|&number| hash(number as usize));
    numbers
}

/// The grid with its points renumbered at random, and its half-edges too, in runs of `run`.
fn shuffled(grid: &MeshData, run: usize) -> MeshData {
    let (points, runs) =
        (permutation(grid.points.len()), permutation(grid.edge_points.len() / run));
    let renumber = |edge: usize| runs[edge / run] as usize * run + edge % run;
    let mut mesh = grid.clone();
    grid.points.iter().zip(&points).for_each(|(&point, &at)| mesh.points[at as usize] = point);
    for (edge, &point) in grid.edge_points.iter().enumerate() {
        mesh.edge_points[renumber(edge)] = points[point as usize];
        mesh.clockwise_edges[renumber(edge)] = renumber(grid.clockwise_edges[edge] as usize) as u32;
    }
    mesh.loop_first_edges.iter_mut().for_each(|edge| *edge = renumber(*edge as usize) as u32);
    // Faces follow their first half-edges, as they do in a file.
    mesh.loop_first_edges.par_sort_unstable();
    mesh
}

/// A closed cone whose tip has a valence of `sides`, and whose base has as many sides.
fn cone(sides: u32) -> Result<MeshData> {
    let mut mesh = MeshData::from_positions((0..=sides as usize).map(|point| [unit(point); 3]));
    (1..=sides).try_for_each(|side| mesh.push_face(&[0, side, side % sides + 1]))?;
    mesh.push_face(&(1..=sides).rev().collect::<Vec<_>>()).map(|()| mesh)
}
