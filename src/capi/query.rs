//! What a scene covers.

use std::mem::MaybeUninit;

use kurbo::Rect;

use super::args::{Extensible, StructOut, required};
use super::handle::read;
use super::layout::WrRect;
use super::path::{WrTransform, affine};
use super::scene::WrScene;
use super::status::{WrStatus, call};
use crate::HitOptions;

/// The topmost draw at a point.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrHit {
    struct_size: usize,
    /// If no draw is there, this and all the rest are zero.
    found: bool,
    /// Which call drew it, from zero. An appended scene counts as all its calls.
    index: usize,
    /// Its own id, or else that of the innermost append around it that has one.
    id: u64,
    /// The id of the outermost append around it that has one, or else its own.
    outer_id: u64,
}

// SAFETY: It holds numbers and a flag.
unsafe impl Extensible for WrHit {}

/// Finds the topmost draw within `tolerance` of (x, y) whose clips hold that point. `view` maps the
/// scene to the point's space. Only geometry counts, and not opacity or masks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_scene_hit_test(
    scene: Option<&WrScene>,
    x: f64,
    y: f64,
    view: Option<&WrTransform>,
    tolerance: f64,
    out: *mut WrHit,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let out = unsafe { StructOut::new(out) }?;
        let options = HitOptions::new().with_view(affine(view)).with_tolerance(tolerance);
        if let Some(hit) = read(scene)?.hits((x, y), &options).first() {
            let [id, outer_id] =
                [hit.ids.last(), hit.ids.first()].map(|id| id.copied().unwrap_or(0));
            out.write(WrHit { struct_size: 0, found: true, index: hit.index, id, outer_id });
        }
        Ok(())
    })
}

/// A box around the draws and appended scenes with this id, or with zero around the whole scene.
/// Around nothing, it is all zeros.
#[unsafe(no_mangle)]
pub extern "C" fn wr_scene_bounds(
    scene: Option<&WrScene>,
    id: u64,
    out: Option<&mut MaybeUninit<WrRect>>,
) -> WrStatus {
    call(|| {
        let out = required(out, "place for the result")?.write(Rect::ZERO.into());
        let scene = read(scene)?;
        *out =
            if id == 0 { scene.bounds() } else { scene.bounds_of(id) }.unwrap_or_default().into();
        Ok(())
    })
}
