//! Point transforms and mesh topology, on the best device and on the CPU twin.
//!
//! Each figure is the median wall time from the call until the device is idle again, with the data
//! already on it. An argument keeps only the cases whose names begin with it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use windrule::mesh::points::{self, Matrix};
use windrule::mesh::{Grid, Mesh, MeshData, Workspace};
use windrule::{Backend, Buffer, Device, Result};

/// A turn about z, which keeps the points in range however often it runs.
const TURN: Matrix =
    [[0.6, -0.8, 0.0, 0.0], [0.8, 0.6, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

struct Bench<'a> {
    device: Device,
    filter: &'a str,
    runs: usize,
    /// How long each case runs before it is timed. A GPU that was idle takes a while to speed up.
    warm_up: Duration,
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let filter = arguments.iter().find(|word| !word.starts_with('-')).map_or("", String::as_str);
    // `cargo test --benches` only shows that each case runs.
    let is_full = arguments.iter().any(|word| word == "--bench");
    let side = if is_full { 2048 } else { 16 };
    let grid = Mesh::grid(&Device::cpu(), &Grid::new(side, side))?.read()?;
    let meshes = [
        ("shuffled points and faces", shuffled(&grid, 4)),
        ("shuffled points and half-edges", shuffled(&grid, 1)),
        ("cone", cone(side * side / 40)?),
    ];

    let gpu = Some(Device::auto()?).filter(|device| device.info().backend != Backend::Cpu);
    for (device, runs) in gpu.map(|gpu| (gpu, 15)).into_iter().chain([(Device::cpu(), 3)]) {
        println!("{} ({}), {runs} runs", device.info().name, device.info().driver);
        let is_warmed = is_full && device.info().is_hardware_gpu;
        let bench = Bench { device, filter, runs, warm_up: Duration::from_secs(is_warmed.into()) };
        bench.transform(16 * (side * side) as usize)?;
        bench.transform_from_host(4 * (side * side) as usize)?;
        bench.topology("grid", &grid)?;
        meshes.iter().try_for_each(|(name, mesh)| bench.topology(name, mesh))?;
    }
    Ok(())
}

impl Bench<'_> {
    /// Prints and returns the median time of `work`, and the result of that run.
    fn time<T>(&self, name: &str, mut work: impl FnMut() -> Result<T>) -> Result<(Duration, T)> {
        let warming = Instant::now();
        while warming.elapsed() < self.warm_up {
            work()?;
            self.device.synchronize()?;
        }
        let mut run = || {
            self.device.synchronize()?;
            let (start, result) = (Instant::now(), work()?);
            self.device.synchronize().map(|()| (start.elapsed(), result))
        };
        let mut runs = (0..self.runs).map(|_| run()).collect::<Result<Vec<_>>>()?;
        runs.sort_by_key(|&(time, _)| time);
        let median = runs.swap_remove(self.runs / 2);
        println!("  {name:<56} {:>9.3} ms", median.0.as_secs_f64() * 1e3);
        Ok(median)
    }

    fn transform(&self, count: usize) -> Result<()> {
        if !"points".starts_with(self.filter) {
            return Ok(());
        }
        let point = |index: usize| [1, 2, 3, 4].map(|axis| unit(4 * index + axis));
        let values: Vec<_> = (0..count).into_par_iter().map(point).collect();
        let buffer = Buffer::from_slice(&self.device, &values)?;
        let other = Buffer::zeroed(&self.device, count)?;
        let (copy, ()) =
            self.time(&format!("points: copy {count}"), || other.copy_from(0, &buffer, 0..count))?;
        let (transform, ()) =
            self.time(&format!("points: transform {count}"), || points::transform(&buffer, &TURN))?;
        let rate = 2.0 * size_of_val(&values[..]) as f64 / transform.as_secs_f64() / 1e9;
        let share = 100.0 * copy.div_duration_f64(transform);
        println!("    {rate:.0} GB/s, {share:.0}% of the copy's");
        Ok(())
    }

    fn transform_from_host(&self, count: usize) -> Result<()> {
        if !"host".starts_with(self.filter) {
            return Ok(());
        }
        let position = |index: usize| [1, 2, 3].map(|axis| unit(3 * index + axis).into());
        let mut positions: Vec<_> = (0..count).into_par_iter().map(position).collect();
        let weights = vec![1.0; count];
        let forms = [points::transform_host, points::transform_host_chunked];
        for (name, transform) in ["blocking", "chunked"].into_iter().zip(forms) {
            let run = || transform(&self.device, &mut positions, &weights, &TURN);
            let (_, times) = self.time(&format!("host: {name} {count}"), run)?;
            println!("    {times:.2?}");
        }
        Ok(())
    }

    fn topology(&self, name: &str, data: &MeshData) -> Result<()> {
        if !name.starts_with(self.filter) {
            return Ok(());
        }
        let mesh = Mesh::from_data(&self.device, data)?;
        mesh.edge_selection().fill(1)?;
        let mut workspace = Workspace::new(&self.device);
        self.time(&format!("{name}: adjacency"), || workspace.adjacency(&mesh).map(drop))?;
        self.time(&format!("{name}: subdivide edges"), || {
            workspace.subdivide_edges(&mesh, 1).map(drop)
        })?;
        if !name.starts_with("shuffled") {
            self.time(&format!("{name}: Catmull-Clark"), || {
                workspace.catmull_clark(&mesh, 1).map(drop)
            })?;
        }
        if name == "grid" && self.device.info().backend != Backend::Cpu {
            drop(workspace);
            self.time("grid: adjacency, no workspace", || mesh.adjacency().map(drop))?;
            self.time("grid: subdivide edges, no workspace", || mesh.subdivide_edges(1).map(drop))?;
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
