//! From a scene to pixels.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use parking_lot::RwLock;

use super::args::{Extensible, StructOut, check_bytes, known, mirror, output, read_struct};
use super::bitmap::{WrAlpha, WrBitmap};
use super::device::{WrDevice, device_of};
use super::handle::{Mut, create, free, handle, read, write};
use super::paint::WrColor;
use super::path::{WrTransform, affine};
use super::scene::WrScene;
use super::status::{Result, WrStatus, c_string, call};
use crate::{Antialias, RenderOptions, Renderer, StageTime, Target, TargetFormat};

/// An image of sRGB-encoded red, green, blue and alpha on a device, to be drawn into.
pub struct WrTarget(RwLock<Target>);
handle!(WrTarget(Target), "target");

/// Draws scenes on one device. It keeps the last scene there, so a new view of it is cheap.
pub struct WrRenderer(RwLock<RendererState>);
handle!(WrRenderer(RendererState), "renderer");

pub struct RendererState {
    renderer: Renderer,
    /// Those of the last frame, which the caller borrows.
    stages: Vec<WrStageTime>,
    names: Vec<CString>,
}

/// The precision of a target.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrTargetFormat {
    Rgba8 = 0,
    Rgba16Float = 1,
    Rgba32Float = 2,
}
mirror!(WrTargetFormat => TargetFormat: Rgba8, Rgba16Float, Rgba32Float);

/// How the edges of paths are smoothed.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrAntialias {
    /// By exact area. Where one path overlaps itself within a pixel, the areas add up.
    Area = 0,
    /// By 16 samples a pixel, which is right for overlaps too.
    Sampled = 1,
    None = 2,
    /// By exact area, but by samples where a path overlaps itself.
    Auto = 3,
}
mirror!(WrAntialias => Antialias: Area, Sampled, None, Auto);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrRenderOptions<'a> {
    struct_size: usize,
    /// Maps the scene to the target's pixels, whose origin is at the top left.
    view: Option<&'a WrTransform>,
    /// The colour beneath the scene.
    background: WrColor,
    antialias: MaybeUninit<WrAntialias>,
    /// The convention of the pixels that are written.
    alpha: MaybeUninit<WrAlpha>,
    /// Draws over what the target holds, in place of the background.
    over_target: bool,
    /// Fills in the stages of `WrFrameStats`. It slows the frame a little.
    timing: bool,
}

// SAFETY: Zeros are numbers, `None` and false.
unsafe impl Extensible for WrRenderOptions<'_> {}

impl WrRenderOptions<'_> {
    fn checked(&self) -> Result<RenderOptions> {
        let options = RenderOptions::new()
            .with_view(affine(self.view))
            .with_background(self.background.into())
            .with_antialias(known(self.antialias)?.into())
            .with_alpha(known(self.alpha)?.into())
            .with_stage_times(self.timing);
        Ok(if self.over_target { options.over_target() } else { options })
    }
}

/// How long one stage of a frame took: by the GPU's timestamps, or by the clock on the CPU back
/// end.
#[repr(C)]
pub struct WrStageTime {
    stage: *const c_char,
    seconds: f64,
}

// SAFETY: Rust never follows the pointer, and the `RendererState` that holds it owns the string.
unsafe impl Send for WrStageTime {}
// SAFETY: As above.
unsafe impl Sync for WrStageTime {}

/// Facts about a frame that was drawn.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrFrameStats {
    struct_size: usize,
    /// The stages in order, if the options asked and the device can tell. They last until the next
    /// call with the renderer.
    stages: *const WrStageTime,
    stage_count: usize,
    /// The device memory that held the scene and the work. Zero on the CPU back end.
    device_bytes: u64,
}

// SAFETY: It holds numbers and a raw pointer.
unsafe impl Extensible for WrFrameStats {}

impl RendererState {
    fn keep(&mut self, stages: &[StageTime]) -> &[WrStageTime] {
        self.names = stages.iter().map(|time| c_string(time.stage)).collect();
        let convert = |(time, name): (&StageTime, &CString)| WrStageTime {
            stage: name.as_ptr(),
            seconds: time.duration.as_secs_f64(),
        };
        self.stages = stages.iter().zip(&self.names).map(convert).collect();
        &self.stages
    }
}

/// Allocates transparent pixels.
#[unsafe(no_mangle)]
pub extern "C" fn wr_target_new(
    device: Option<&WrDevice>,
    width: u32,
    height: u32,
    format: MaybeUninit<WrTargetFormat>,
    out: Option<&mut MaybeUninit<*mut WrTarget>>,
) -> WrStatus {
    create(out, || {
        Ok(Target::with_format(&device_of(device)?, width, height, known(format)?.into())?)
    })
}

/// Copies all the pixels to the host: tightly packed, top row first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_target_read(
    target: Option<&WrTarget>,
    data: *mut c_void,
    bytes: usize,
) -> WrStatus {
    call(|| {
        let pixels = read(target)?.read()?;
        check_bytes(bytes, pixels.len())?;
        // SAFETY: The caller lends room for `bytes` at `data`.
        unsafe { output(data.cast(), bytes) }?.copy_from_slice(&pixels);
        Ok(())
    })
}

/// Copies the pixels to a bitmap without leaving the device, to be resized, adjusted or saved.
#[unsafe(no_mangle)]
pub extern "C" fn wr_target_to_bitmap(
    target: Option<&WrTarget>,
    out: Option<&mut MaybeUninit<*mut WrBitmap>>,
) -> WrStatus {
    create(out, || Ok(read(target)?.to_bitmap()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_target_free(target: Option<Box<WrTarget>>) {
    free(target);
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_renderer_new(
    device: Option<&WrDevice>,
    out: Option<&mut MaybeUninit<*mut WrRenderer>>,
) -> WrStatus {
    create(out, || {
        let renderer = Renderer::new(&device_of(device)?);
        Ok(RendererState { renderer, stages: Vec::new(), names: Vec::new() })
    })
}

/// Draws the scene into the target, whole or not at all, and waits. `stats` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_render(
    renderer: Mut<'_, WrRenderer>,
    scene: Option<&WrScene>,
    target: Mut<'_, WrTarget>,
    options: *const WrRenderOptions<'_>,
    stats: *mut WrFrameStats,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends structs of the sizes that they state.
        let (options, out) = unsafe { (read_struct(options)?, StructOut::optional(stats)?) };
        let (mut drawer, scene, mut target) = (write(renderer)?, read(scene)?, write(target)?);
        let stats = drawer.renderer.render(&scene, &mut target, &options.checked()?)?;
        if let Some(out) = out {
            let stages = drawer.keep(&stats.stages);
            out.write(WrFrameStats {
                struct_size: 0,
                stages: stages.as_ptr(),
                stage_count: stages.len(),
                device_bytes: stats.device_bytes,
            });
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_renderer_free(renderer: Option<Box<WrRenderer>>) {
    free(renderer);
}
