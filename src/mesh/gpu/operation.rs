//! What the kernels of all operations share: their parameters, their totals and the input mesh.

use bytemuck::{Pod, Zeroable};

use super::Numbers;
use crate::device::gpu::{Array, Gpu, Kernel, MAX_GROUPS, Recorder, Resource, resources};
use crate::mesh::Mesh;
use crate::scan::Kind;
use crate::scan::gpu::{Sum, TileStatus};
use crate::{Buffer, Device, Result};

const THREADS: u32 = 256;
/// A kernel over this many elements runs for longer than it takes to submit it.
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
    pub keeps_corners: u32,
}

/// See `shaders/mesh/common/totals.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Totals {
    pub max_valence: u32,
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
    recorder: &mut Recorder<'_>,
    (kernel, resources): (&Kernel, &[(&str, Resource<'_>)]),
    count: u32,
    params: impl Fn(u32, u32) -> P,
) -> Result<()> {
    let most = MAX_GROUPS * THREADS;
    (0..count).step_by(most as usize).try_for_each(|first| {
        let threads = most.min(count - first);
        let params = params(first, first + threads);
        recorder.run(kernel, resources, &params, threads.div_ceil(THREADS))
    })
}

/// One operation on a GPU.
pub struct Operation<'a> {
    device: &'a Device,
    pub recorder: Recorder<'a>,
    /// What the next kernel gets as its `params`.
    pub params: Params,
    /// Every kernel may read the arrays of the input mesh.
    input: Vec<(&'static str, Resource<'a>)>,
    totals: Array<Totals>,
    tile_status: TileStatus,
    /// Whether results are recycled even if a caller has seen their wgpu buffers.
    lends_results: bool,
    /// Whether the device has been given nothing since the operation began or last waited.
    is_idle: bool,
}

impl<'a> Operation<'a> {
    pub fn new(device: &'a Device, gpu: &'a Gpu, lends_results: bool) -> Result<Self> {
        let mut operation = Self {
            device,
            recorder: gpu.record(),
            params: Params::zeroed(),
            input: Vec::new(),
            totals: gpu.array("a mesh's totals", 1)?,
            tile_status: TileStatus::default(),
            lends_results,
            is_idle: true,
        };
        operation.clear(&operation.totals.clone()).map(|()| operation)
    }

    /// Makes `mesh` the input.
    pub fn reading(mut self, mesh: &'a Mesh) -> Self {
        self.params.points = mesh.points.len() as u32;
        self.params.faces = mesh.face_count() as u32;
        self.params.half_edges = mesh.edge_points.len() as u32;
        self.params.is_shuffled = mesh.positions.is_some().into();
        let Mesh { points, face_first_loops, loop_first_edges, edge_points, .. } = mesh;
        let Mesh { clockwise_edges, edge_selection, texcoords, positions, .. } = mesh;
        // Something must be bound even where kernels do not read it.
        let positions = positions.as_ref().unwrap_or(edge_points);
        self.input.extend(resources![points, face_first_loops, loop_first_edges, edge_points]);
        self.input.extend(resources![clockwise_edges, edge_selection, positions]);
        self.input.extend(texcoords.iter().flat_map(|texcoords| resources![texcoords]));
        self
    }

    /// A new array, for a kernel that writes all of it.
    pub fn array<T>(&self, len: u32) -> Result<Array<T>> {
        self.recorder.gpu().array("a mesh", len.into())
    }

    /// The same, with a number for each half-edge of the input.
    pub fn per_half_edge(&self) -> Result<Numbers> {
        self.array(self.params.half_edges)
    }

    pub fn zeros(&mut self, len: u32) -> Result<Numbers> {
        let array = self.array(len)?;
        self.clear(&array).map(|()| array)
    }

    /// A kernel does it, since the recorder's own clear would end the compute pass.
    fn clear<T>(&mut self, cleared: &Array<T>) -> Result<()> {
        let quads = (cleared.bytes / size_of::<[u32; 4]>() as u64) as u32;
        self.launch(&Kernel::new("mesh/clear"), quads, &resources![cleared])
    }

    /// An array as a part of the result.
    pub fn result<T>(&self, array: &Array<T>) -> Buffer<T> {
        if self.lends_results {
            array.lend();
        }
        Buffer::from_array(self.device, array)
    }

    /// Runs a kernel with a thread for each of `count` elements.
    pub fn run(
        &mut self,
        kernel: impl Into<Kernel>,
        count: u32,
        arrays: &[(&str, Resource<'_>)],
    ) -> Result<()> {
        self.launch(&kernel.into(), count, arrays)?;
        // The device then works while the rest is recorded.
        if self.is_idle && count >= LONG_KERNEL {
            self.is_idle = false;
            self.recorder.flush()?;
        }
        Ok(())
    }

    fn launch(
        &mut self,
        kernel: &Kernel,
        count: u32,
        arrays: &[(&str, Resource<'_>)],
    ) -> Result<()> {
        let resources = [arrays, &self.input, &resources![totals: self.totals]].concat();
        let params = |first, end| Params { first, end, ..self.params };
        launch_over(&mut self.recorder, (kernel, &resources), count, params)
    }

    /// The exclusive prefix sums of `values`.
    pub fn scan(&mut self, values: &Numbers) -> Result<Numbers> {
        let sums = self.array(values.len() as u32)?;
        if values.len() > 0 {
            let sum = Sum { input: values, output: &sums, len: values.len() };
            sum.scan_integers(&mut self.recorder, &mut self.tile_status, Kind::Exclusive)?;
        }
        Ok(sums)
    }

    /// The entry of `table` at each of `indices`.
    pub fn gather(&mut self, table: &Numbers, indices: &Buffer<u32>) -> Result<Numbers> {
        let (len, gathered) = (indices.len() as u32, self.array(indices.len() as u32)?);
        self.run("mesh/gather", len, &resources![table, indices, gathered]).map(|()| gathered)
    }

    /// Runs what was recorded, and fetches the totals.
    pub async fn totals(&mut self) -> Result<Totals> {
        let totals = self.recorder.read_back(&self.totals);
        let report = self.recorder.submit()?.await?;
        self.is_idle = true;
        Ok(report.get(&totals)?[0])
    }

    /// Submits what was recorded, and passes `result` on.
    pub fn finish<T>(mut self, result: T) -> Result<T> {
        self.recorder.flush().map(|()| result)
    }
}

#[test]
fn host_and_shaders_agree() {
    use crate::device::shader_checks::{assert_layout, constants};

    const KERNEL: &str = "mesh/adjacency/max_valence";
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
            run,
            keeps_corners
        }
    );
    assert_layout!(
        KERNEL,
        Totals {
            max_valence,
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
}
