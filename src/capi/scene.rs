//! Scenes.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use kurbo::{Cap, Join, Rect, Stroke, Vec2};
use parking_lot::RwLock;
use peniko::{BlendMode, Compose, Fill, Mix};

use super::args::{Extensible, array, known, mirror, read_struct};
use super::handle::{Mut, change, create, free, handle, read, write};
use super::paint::{WrColor, WrPaint};
use super::path::{WrPath, WrTransform, affine};
use super::status::{Result, WrStatus, call};
use crate::filter::{Effect, Filter, Input};
use crate::{DrawOptions, MaskKind, Scene};

/// A list of drawing calls, in paint order. It belongs to no device. A call that cannot be drawn,
/// such as a layer that is never popped, is reported by `wr_render`.
pub struct WrScene(RwLock<Scene>);
handle!(WrScene(Scene), "scene");

/// How a path is placed and covered.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrDrawOptions<'a> {
    struct_size: usize,
    /// Maps the path, its stroke and its paint into the scene.
    transform: Option<&'a WrTransform>,
    /// Maps the paint into the path's space. Clips ignore it.
    paint_transform: Option<&'a WrTransform>,
    /// Fills by the even-odd rule and not by non-zero. Strokes ignore it.
    even_odd: bool,
    /// Covers a pixel whole if its centre is covered.
    aliased: bool,
    /// Covers everything outside the path instead.
    invert: bool,
    /// A number of your own, which hit tests report. Zero is none. Clips ignore it.
    id: u64,
    /// Measures a stroke's width and dashes in the target's pixels, whatever the transforms.
    non_scaling: bool,
}

// SAFETY: Zeros are `None` and false.
unsafe impl Extensible for WrDrawOptions<'_> {}

impl WrDrawOptions<'_> {
    fn fill_rule(&self) -> Fill {
        if self.even_odd { Fill::EvenOdd } else { Fill::NonZero }
    }

    pub(super) fn refine(&self, draw: DrawOptions<'_>) {
        let draw = if self.id == 0 { draw } else { draw.id(self.id) };
        (draw.transform(affine(self.transform)).brush_transform(affine(self.paint_transform)))
            .fill_rule(self.fill_rule())
            .antialias(!self.aliased)
            .non_scaling(self.non_scaling)
            .invert(self.invert);
    }
}

#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrCap {
    Butt = 0,
    Round = 1,
    Square = 2,
}
mirror!(WrCap => Cap: Butt, Round, Square);

#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrJoin {
    Miter = 0,
    Round = 1,
    Bevel = 2,
}
mirror!(WrJoin => Join: Miter, Round, Bevel);

/// The ends, corners and dashes of a stroke.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrStrokeOptions {
    struct_size: usize,
    cap: MaybeUninit<WrCap>,
    join: MaybeUninit<WrJoin>,
    /// The longest mitre, in stroke widths. Zero means 4.
    miter_limit: f64,
    /// The lengths of dashes and gaps in turn.
    dashes: *const f64,
    dash_count: usize,
    /// How far into the dashes a subpath begins.
    dash_offset: f64,
}

// SAFETY: It holds numbers and a raw pointer.
unsafe impl Extensible for WrStrokeOptions {}

impl WrStrokeOptions {
    /// # Safety
    ///
    /// `dashes` must be as [`array()`] requires.
    pub(super) unsafe fn to_stroke(self, width: f64) -> Result<Stroke> {
        // SAFETY: The caller's promise is the same.
        let dashes = unsafe { array(self.dashes, self.dash_count, "dashes") }?;
        Ok(Stroke::new(width)
            .with_caps(known(self.cap)?.into())
            .with_join(known(self.join)?.into())
            .with_miter_limit(if self.miter_limit == 0.0 { 4.0 } else { self.miter_limit })
            .with_dashes(self.dash_offset, dashes))
    }
}

/// The blend modes of CSS.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrBlend {
    Normal = 0,
    Multiply = 1,
    Screen = 2,
    Overlay = 3,
    Darken = 4,
    Lighten = 5,
    ColorDodge = 6,
    ColorBurn = 7,
    HardLight = 8,
    SoftLight = 9,
    Difference = 10,
    Exclusion = 11,
    Hue = 12,
    Saturation = 13,
    Color = 14,
    Luminosity = 15,
}
mirror!(WrBlend => Mix: Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn,
    HardLight, SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity);

/// The Porter-Duff operators.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrCompose {
    SrcOver = 0,
    Clear = 1,
    Copy = 2,
    Dest = 3,
    DestOver = 4,
    SrcIn = 5,
    DestIn = 6,
    SrcOut = 7,
    DestOut = 8,
    SrcAtop = 9,
    DestAtop = 10,
    Xor = 11,
    Plus = 12,
    PlusLighter = 13,
}
mirror!(WrCompose => Compose: SrcOver, Clear, Copy, Dest, DestOver, SrcIn, DestIn, SrcOut, DestOut,
    SrcAtop, DestAtop, Xor, Plus, PlusLighter);

/// How a group combines with what lies beneath it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrGroupOptions {
    struct_size: usize,
    blend: MaybeUninit<WrBlend>,
    compose: MaybeUninit<WrCompose>,
}

// SAFETY: It holds only numbers.
unsafe impl Extensible for WrGroupOptions {}

/// What of a mask lets its group show.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrMask {
    Alpha = 0,
    Luminance = 1,
    LinearLuminance = 2,
}
mirror!(WrMask => MaskKind: Alpha, Luminance, LinearLuminance);

#[unsafe(no_mangle)]
pub extern "C" fn wr_scene_new(out: Option<&mut MaybeUninit<*mut WrScene>>) -> WrStatus {
    create(out, || Ok(Scene::new()))
}

/// Empties the scene and keeps its memory.
#[unsafe(no_mangle)]
pub extern "C" fn wr_scene_clear(scene: Mut<'_, WrScene>) -> WrStatus {
    change(scene, Scene::clear)
}

/// Fills the path, closing any open subpath.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_scene_fill(
    scene: Mut<'_, WrScene>,
    path: Option<&WrPath>,
    paint: Option<&WrPaint>,
    options: *const WrDrawOptions<'_>,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let options = unsafe { read_struct(options) }?;
        options.refine(write(scene)?.fill(&*read(path)?, read(paint)?.clone()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_scene_stroke(
    scene: Mut<'_, WrScene>,
    path: Option<&WrPath>,
    paint: Option<&WrPaint>,
    width: f64,
    stroke: *const WrStrokeOptions,
    options: *const WrDrawOptions<'_>,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends structs of the sizes that they state, and the dashes.
        let (stroke, options) =
            unsafe { (read_struct(stroke)?.to_stroke(width)?, read_struct(options)?) };
        options.refine(write(scene)?.stroke(&*read(path)?, &stroke, read(paint)?.clone()));
        Ok(())
    })
}

/// Fills a rectangle with round corners as a Gaussian blur of that standard deviation would show
/// it. This is the usual shadow of a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_scene_fill_blurred_rect(
    scene: Mut<'_, WrScene>,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    radius: f64,
    deviation: f64,
    color: WrColor,
    options: *const WrDrawOptions<'_>,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let options = unsafe { read_struct(options) }?;
        let rect = Rect::new(x, y, x + width, y + height);
        options.refine(write(scene)?.fill_blurred_rect(rect, radius, deviation, color.into()));
        Ok(())
    })
}

/// Fills the path with what lies beneath it, under a Gaussian blur of that standard deviation, as
/// frosted glass does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_scene_fill_blurred_backdrop(
    scene: Mut<'_, WrScene>,
    path: Option<&WrPath>,
    deviation: f64,
    options: *const WrDrawOptions<'_>,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let (options, path) = (unsafe { read_struct(options) }?, read(path)?);
        let mut blur = Filter::new(path.control_box().inflate(3.0 * deviation, 3.0 * deviation));
        blur.add(Effect::Blur { input: Input::SOURCE, deviation: Vec2::splat(deviation) });
        options.refine(write(scene)?.fill_backdrop(&*path, &blur));
        Ok(())
    })
}

/// Opens a layer that shows only within the path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_scene_push_clip(
    scene: Mut<'_, WrScene>,
    path: Option<&WrPath>,
    options: *const WrDrawOptions<'_>,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let options = unsafe { read_struct(options) }?;
        (write(scene)?.push_clip(&*read(path)?).transform(affine(options.transform)))
            .fill_rule(options.fill_rule())
            .antialias(!options.aliased)
            .invert(options.invert);
        Ok(())
    })
}

/// Opens a layer that is drawn by itself and then blended with an opacity from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_scene_push_group(
    scene: Mut<'_, WrScene>,
    opacity: f32,
    options: *const WrGroupOptions,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let WrGroupOptions { blend, compose, .. } = unsafe { read_struct(options) }?;
        let mode = BlendMode::new(known(blend)?.into(), known(compose)?.into());
        write(scene)?.push_group(opacity).blend(mode);
        Ok(())
    })
}

/// Makes the rest of the open group its mask.
#[unsafe(no_mangle)]
pub extern "C" fn wr_scene_begin_mask(
    scene: Mut<'_, WrScene>,
    kind: MaybeUninit<WrMask>,
) -> WrStatus {
    call(|| {
        write(scene)?.begin_mask(known(kind)?.into());
        Ok(())
    })
}

/// Closes the newest open clip or group.
#[unsafe(no_mangle)]
pub extern "C" fn wr_scene_pop_layer(scene: Mut<'_, WrScene>) -> WrStatus {
    change(scene, Scene::pop_layer)
}

/// Repeats the calls of another scene, in the same time whatever its size.
#[unsafe(no_mangle)]
pub extern "C" fn wr_scene_append(
    scene: Mut<'_, WrScene>,
    other: Option<&WrScene>,
    transform: Option<&WrTransform>,
) -> WrStatus {
    call(|| {
        let other = read(other)?;
        write(scene)?.append(&other, affine(transform));
        Ok(())
    })
}

/// The same, with a number of your own that hit tests report for all of `other`. Zero is none.
#[unsafe(no_mangle)]
pub extern "C" fn wr_scene_append_with_id(
    scene: Mut<'_, WrScene>,
    other: Option<&WrScene>,
    transform: Option<&WrTransform>,
    id: u64,
) -> WrStatus {
    if id == 0 {
        return wr_scene_append(scene, other, transform);
    }
    call(|| {
        let other = read(other)?;
        write(scene)?.append_with_id(&other, affine(transform), id);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_scene_free(scene: Option<Box<WrScene>>) {
    free(scene);
}
