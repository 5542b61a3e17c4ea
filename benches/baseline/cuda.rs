//! The method's launches on CUDA.

use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DeviceRepr, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::{CompileOptions, compile_ptx_with_opts};

use crate::paths::{Path, Polygons};
use crate::{Baseline, THREADS, source};

// SAFETY: It is plain data, laid out as the kernels declare it.
unsafe impl DeviceRepr for Path {}

pub struct Cuda {
    stream: Arc<CudaStream>,
    kernels: [CudaFunction; 3],
    edges: CudaSlice<i32>,
    marks: CudaSlice<u64>,
    pixels: CudaSlice<f32>,
}

impl Cuda {
    pub fn new(ordinal: usize, polygons: &Polygons) -> Result<Self> {
        let context = CudaContext::new(ordinal)?;
        // SAFETY: One stream does all the work, so it needs no events, which would slow each launch.
        unsafe { context.disable_event_tracking() };
        let options = ["-std=c++17", "-default-device"].map(String::from).to_vec();
        let module = context.load_module(compile_ptx_with_opts(
            source(include_str!("../../kernels/prelude/cuda.h")),
            CompileOptions { options, ..CompileOptions::default() },
        )?)?;
        let (stream, count) = (context.new_stream()?, polygons.side.pow(2) as usize);
        let kernel = |name| module.load_function(name);
        Ok(Self {
            kernels: [kernel("whiten")?, kernel("mark")?, kernel("fill")?],
            edges: stream.clone_htod(polygons.edges.as_flattened())?,
            marks: stream.alloc_zeros(count)?,
            pixels: stream.alloc_zeros(4 * count)?,
            stream,
        })
    }
}

impl Baseline for Cuda {
    fn draw(&mut self, paths: &[Path]) -> Result<()> {
        let Self { stream, kernels: [whiten, mark, fill], edges, marks, pixels } = self;
        let threads = |count: u32| LaunchConfig {
            grid_dim: (count.div_ceil(THREADS), 1, 1),
            block_dim: (THREADS, 1, 1),
            shared_mem_bytes: 0,
        };
        // SAFETY: The arguments are those that the kernels declare. The frame is a whole number of
        // workgroups, and each path's bounds and edges lie within their buffers.
        unsafe {
            stream.launch_builder(whiten).arg(&mut *pixels).launch(threads(marks.len() as u32))?;
            for path in paths {
                let mut marking = stream.launch_builder(mark);
                marking.arg(path).arg(&*edges).arg(&mut *marks).launch(threads(path.edges))?;
                let mut filling = stream.launch_builder(fill);
                filling
                    .arg(path)
                    .arg(&mut *marks)
                    .arg(&mut *pixels)
                    .launch(threads(path.columns()))?;
            }
        }
        Ok(stream.synchronize()?)
    }

    fn read(&self) -> Result<Vec<f32>> {
        let pixels = self.stream.clone_dtoh(&self.pixels)?;
        self.stream.synchronize()?;
        Ok(pixels)
    }
}
