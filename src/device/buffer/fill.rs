//! Setting every element of a buffer.

use bytemuck::{Pod, Zeroable, bytes_of};

use super::{Buffer, THREADS, WINDOW, WORD, binding_around};
use crate::Result;
use crate::device::seam::{Batch, Kernel, Resource, Step};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Params {
    words: u32,
    phase: u32,
    period: u32,
}

impl<T: Pod> Buffer<T> {
    /// Sets every element to `value`.
    pub fn fill(&self, value: T) -> Result<()> {
        let Some((gpu, memory)) = self.on_gpu() else {
            self.on_host().write().fill(value);
            return Ok(());
        };
        if bytes_of(&value).iter().all(|&byte| byte == 0) {
            let steps = vec![Step::Clear(memory)];
            return gpu.submit(&Batch { steps, ..Batch::default() }).map(drop);
        }
        // Four elements are whole words, as many as one element has bytes.
        let period = size_of::<T>();
        let pattern = gpu.allocate("a fill pattern", (period * WORD) as u64)?;
        gpu.write(&pattern, 0, &bytes_of(&value).repeat(WORD))?;

        let bytes = self.len * size_of::<T>();
        for start in (0..bytes).step_by(WINDOW) {
            let window = binding_around(start..bytes.min(start + WINDOW));
            let params = Params {
                words: (window.end - window.start) as u32 / WORD as u32,
                phase: (start / WORD % period) as u32,
                period: period as u32,
            };
            let resources =
                [("pattern", pattern.whole()), ("words", Resource::Memory(memory, window))];
            let kernel = gpu.bind(&Kernel::new("device/repeat"), &resources)?;
            let steps = vec![Step::launch(&kernel, &params, params.words.div_ceil(THREADS))];
            gpu.submit(&Batch { steps, ..Batch::default() })?;
        }
        Ok(())
    }
}

#[test]
fn params_match_the_shader() {
    crate::device::shader_checks::assert_layout!("device/repeat", Params { words, phase, period });
}
