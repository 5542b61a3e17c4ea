//! Setting every element of a buffer.

use bytemuck::{Pod, Zeroable, bytes_of};

use super::{Buffer, THREADS, WINDOW, WORD, binding_around};
use crate::Result;
use crate::device::gpu::{Kernel, Resource};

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
        let mut recorder = gpu.record();
        if bytes_of(&value).iter().all(|&byte| byte == 0) {
            recorder.clear(memory);
            return recorder.flush();
        }
        // Four elements are whole words, as many as one element has bytes.
        let period = size_of::<T>();
        let pattern = recorder.array_of("a fill pattern", &[value; WORD])?;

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
            let groups = params.words.div_ceil(THREADS);
            recorder.run(&Kernel::new("device/repeat"), &resources, &params, groups)?;
            recorder.flush()?;
        }
        Ok(())
    }
}

#[test]
fn params_match_the_shader() {
    crate::device::shader_checks::assert_layout!("device/repeat", Params { words, phase, period });
}
