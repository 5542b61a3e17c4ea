//! A frame in flight, and what became of it.

use std::fmt;
use std::sync::Arc;

use super::gpu::GpuFrame;
use crate::StageTime;

/// A frame that has been submitted. Give it to [`Renderer::finish`](crate::Renderer::finish).
#[must_use = "only `Renderer::finish` tells whether the frame was drawn"]
pub struct Frame {
    pub(super) state: State,
    /// The identity of the renderer that submitted it.
    pub(super) renderer: Arc<()>,
}

pub(super) enum State {
    Drawn(FrameStats),
    InFlight(GpuFrame),
}

impl Frame {
    /// Whether finishing it would return at once.
    pub fn is_finished(&self) -> bool {
        match &self.state {
            State::Drawn(_) => true,
            State::InFlight(frame) => frame.is_finished(),
        }
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").finish_non_exhaustive()
    }
}

/// What became of a frame.
#[derive(Clone, Debug)]
#[must_use = "the frame may need to be submitted again"]
#[non_exhaustive]
pub enum Outcome {
    /// The target holds the picture.
    Drawn(FrameStats),
    /// A work buffer was too small, and the target is as it was. The renderer will use larger
    /// ones from now on, so submit the frame again. That is needed at most twice.
    Resubmit,
}

/// Facts about a frame that was drawn.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FrameStats {
    /// The device memory that held the scene and the work, without the target. Zero on the CPU back end.
    pub device_bytes: u64,
    /// The time of each stage, in order and summed over its launches, if the options asked for it and the device can tell.
    pub stages: Vec<StageTime>,
}
