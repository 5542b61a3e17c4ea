//! Recording an operation's kernels over arrays that are known by the kernels' names for them.

use std::mem::take;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::device::pool::{Pool, QUAD_BYTES};
use crate::device::seam::{Batch, Gpu, Kernel, MAX_GROUPS, Memory, Resource, Submission};
use crate::mesh::Mesh;
use crate::scan::Kind;
use crate::scan::gpu::Recorder;
use crate::scan::launches::{Launches, Scratch};
use crate::{Buffer, Device, Result};

const THREADS: u32 = 256;
const CLEAR: &str = "mesh/clear";
/// A kernel over this many elements runs for longer than it takes to hand over a batch.
const LONG_KERNEL: u32 = 1 << 22;

/// See `shaders/mesh/common/params.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Params {
    first: u32,
    end: u32,
    pub points: u32,
    pub faces: u32,
    pub half_edges: u32,
    pub is_shuffled: u32,
    pub splits_all: u32,
    pub inserts: u32,
    pub splits: u32,
    pub owners: u32,
    pub run: u32,
}

/// See `shaders/mesh/common/totals.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Totals {
    pub crowd: u32,
    pub used_points: u32,
    pub splits: u32,
    pub owners: u32,
    pub edges: u32,
    pub boundary_edges: u32,
    pub non_manifold_edges: u32,
    pub non_manifold_sample: u32,
}

/// Records the launches that give `kernel` a thread for each of `count` elements.
/// `params` makes a launch's parameters from its first element and its end.
pub fn launch_over<P: Pod>(
    launches: &mut Launches,
    gpu: &dyn Gpu,
    (kernel, resources): (&Kernel, &[(&str, Resource<'_>)]),
    count: u32,
    params: impl Fn(u32, u32) -> P,
) -> Result<()> {
    let most = MAX_GROUPS * THREADS;
    (0..count).step_by(most as usize).try_for_each(|first| {
        let threads = most.min(count - first);
        let params = params(first, first + threads);
        launches.push(gpu, kernel, resources, &params, threads.div_ceil(THREADS))
    })
}

/// The memory that one job leaves to the next.
#[derive(Default)]
pub struct Supplies {
    pool: Pool,
    scans: Scratch,
}

/// One operation on a GPU.
pub struct Job<'a> {
    device: &'a Device,
    gpu: &'a dyn Gpu,
    supplies: &'a mut Supplies,
    /// What the next kernel gets as its `params`.
    pub params: Params,
    /// A later entry hides an earlier one of the same name.
    arrays: Vec<(&'static str, Arc<Memory>)>,
    launches: Launches,
    /// Whether the device has been given nothing since the job began or last waited.
    is_idle: bool,
}

impl<'a> Job<'a> {
    pub fn new(device: &'a Device, gpu: &'a dyn Gpu, supplies: &'a mut Supplies) -> Result<Self> {
        supplies.pool.begin_job();
        let (params, launches) = (Params::zeroed(), Launches::default());
        let mut job =
            Self { device, gpu, supplies, params, arrays: vec![], launches, is_idle: true };
        job.zeros::<Totals>("totals", 1)?;
        Ok(job)
    }

    /// Makes `mesh` the input.
    pub fn reading(mut self, mesh: &Mesh) -> Self {
        self.params.points = mesh.points.len() as u32;
        self.params.faces = mesh.face_count() as u32;
        self.params.half_edges = mesh.edge_points.len() as u32;
        self.params.is_shuffled = mesh.positions.is_some().into();
        self.name("points", &mesh.points);
        self.name("face_first_loops", &mesh.face_first_loops);
        self.name("loop_first_edges", &mesh.loop_first_edges);
        self.name("edge_points", &mesh.edge_points);
        self.name("clockwise_edges", &mesh.clockwise_edges);
        self.name("edge_selection", &mesh.edge_selection);
        // Something must be bound even where kernels do not read it.
        self.name("positions", mesh.positions.as_ref().unwrap_or(&mesh.edge_points));
        if let Some(texcoords) = &mesh.texcoords {
            self.name("texcoords", texcoords);
        }
        self
    }

    pub fn device(&self) -> &'a Device {
        self.device
    }

    pub fn name<T>(&mut self, name: &'static str, buffer: &Buffer<T>) {
        let (_, memory) = buffer.on_gpu().expect("the buffer is on the job's device");
        self.arrays.push((name, Arc::new(memory.clone())));
    }

    /// Lets the kernels that follow know the array `known` as `name` too.
    pub fn alias(&mut self, name: &'static str, known: &str) {
        self.arrays.push((name, Arc::clone(self.memory(known))));
    }

    /// A new array, for a kernel that writes all of it.
    pub fn array<T>(&mut self, name: &'static str, len: u32) -> Result<Buffer<T>> {
        let memory =
            self.supplies.pool.take(self.gpu, name, u64::from(len) * size_of::<T>() as u64)?;
        self.arrays.push((name, memory));
        Ok(self.buffer(name, len))
    }

    /// New arrays of `len` indices each.
    pub fn indices(&mut self, names: &[&'static str], len: u32) -> Result<()> {
        names.iter().try_for_each(|name| self.array::<u32>(name, len).map(drop))
    }

    /// A new array of zeros.
    pub fn zeros<T>(&mut self, name: &'static str, len: u32) -> Result<Buffer<T>> {
        let buffer = self.array(name, len)?;
        self.alias("cleared", name);
        self.run(CLEAR, (self.memory(name).bytes / QUAD_BYTES) as u32).map(|()| buffer)
    }

    /// The first `len` elements of an array that the job made.
    pub fn buffer<T>(&self, name: &str, len: u32) -> Buffer<T> {
        Buffer::from_memory(self.device, Arc::clone(self.memory(name)), len as usize)
    }

    /// Runs the kernel at `path` with a thread for each of `count` elements.
    pub fn run(&mut self, path: &'static str, count: u32) -> Result<()> {
        self.run_kernel(&Kernel::new(path), count)
    }

    pub fn run_kernel(&mut self, kernel: &Kernel, count: u32) -> Result<()> {
        let resources: Vec<_> =
            self.arrays.iter().rev().map(|(name, memory)| (*name, memory.whole())).collect();
        let params = |first, end| Params { first, end, ..self.params };
        launch_over(&mut self.launches, self.gpu, (kernel, &resources), count, params)?;
        // The device then works while the rest is recorded.
        if self.is_idle && count >= LONG_KERNEL && kernel.path != CLEAR {
            self.is_idle = false;
            self.submit(None)?;
        }
        Ok(())
    }

    /// Makes the array `sums`: the exclusive prefix sum of the first `len` of `values`.
    pub fn scan(&mut self, sums: &'static str, values: &str, len: u32) -> Result<()> {
        self.array::<u32>(sums, len)?;
        if len == 0 {
            return Ok(());
        }
        let (sums, values) = (Arc::clone(self.memory(sums)), Arc::clone(self.memory(values)));
        let (scratch, launches) = (&mut self.supplies.scans, &mut self.launches);
        Recorder { gpu: self.gpu, scratch, launches }.scan_integers(
            &values,
            &sums,
            len.into(),
            Kind::Exclusive,
        )
    }

    /// Makes the array `gathered`: the entry of `table` at each of the first `len` of `indices`.
    pub fn gather(&mut self, table: &str, indices: &str, len: u32) -> Result<Buffer<u32>> {
        self.alias("table", table);
        self.alias("indices", indices);
        let gathered = self.array("gathered", len)?;
        self.run("mesh/gather", len).map(|()| gathered)
    }

    /// Runs what was recorded, and waits for the totals.
    pub fn totals(&mut self) -> Result<Totals> {
        let status = Arc::clone(self.memory("totals"));
        let report = self.submit(Some(&status))?.wait()?;
        self.is_idle = true;
        Ok(bytemuck::pod_read_unaligned(&report.status[..size_of::<Totals>()]))
    }

    /// Queues what was recorded.
    pub fn finish(mut self) -> Result<()> {
        self.submit(None).map(drop)
    }

    fn submit(&mut self, status: Option<&Memory>) -> Result<Box<dyn Submission>> {
        let launches = take(&mut self.launches);
        self.gpu.submit(&Batch { steps: launches.steps().collect(), status, timed: false })
    }

    fn memory(&self, name: &str) -> &Arc<Memory> {
        let found = self.arrays.iter().rev().find(|(known, _)| *known == name);
        &found.unwrap_or_else(|| panic!("the job has no array `{name}`")).1
    }
}

impl Drop for Job<'_> {
    /// Scans count on earlier ones having run, which those of a failed job never will.
    fn drop(&mut self) {
        if self.launches.steps().next().is_some() {
            self.supplies.scans = Default::default();
        }
    }
}

#[test]
fn host_and_shaders_agree() {
    use crate::device::shader_checks::{assert_layout, assert_portable, constants};

    const KERNEL: &str = "mesh/adjacency/survey";
    assert_layout!(
        KERNEL,
        Params {
            first,
            end,
            points,
            faces,
            half_edges,
            is_shuffled,
            splits_all,
            inserts,
            splits,
            owners,
            run
        }
    );
    assert_layout!(
        KERNEL,
        Totals {
            crowd,
            used_points,
            splits,
            owners,
            edges,
            boundary_edges,
            non_manifold_edges,
            non_manifold_sample
        }
    );
    let expected = [("THREADS", THREADS), ("RUN", super::RUN), ("NONE", crate::mesh::NO_POINT)];
    for (name, value) in expected {
        assert_eq!(constants(KERNEL)[name], f64::from(value), "{name}");
    }
    assert_portable(&Kernel::new("mesh/adjacency/merge").with("BY_END", 0));
}
