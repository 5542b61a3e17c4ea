//! What paths are painted with.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use parking_lot::RwLock;
use peniko::{Color, ColorStop, Extend, Gradient, ImageQuality};

use super::args::{array, known, mirror};
use super::bitmap::WrBitmap;
use super::handle::{create, free, handle, read};
use super::render::WrTarget;
use super::scene::WrScene;
use super::status::{Result, WrStatus};
use crate::{Paint, Pattern, Picture};

/// A colour, gradient, image or pattern.
pub struct WrPaint(RwLock<Paint>);
handle!(WrPaint(Paint), "paint");

/// An sRGB colour with straight alpha. Each part runs from 0 to 1.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WrColor {
    red: f32,
    green: f32,
    blue: f32,
    alpha: f32,
}

impl From<WrColor> for Color {
    fn from(WrColor { red, green, blue, alpha }: WrColor) -> Self {
        Self::new([red, green, blue, alpha])
    }
}

/// A gradient's colour at an offset from 0 to 1.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrStop {
    offset: f32,
    color: WrColor,
}

/// What lies beyond the ends of a gradient or the edges of an image.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrExtend {
    Pad = 0,
    Repeat = 1,
    Reflect = 2,
}
mirror!(WrExtend => Extend: Pad, Repeat, Reflect);

/// How an image is enlarged. A shrunk one is always averaged.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrSampling {
    Bilinear = 0,
    Nearest = 1,
    Bicubic = 2,
}

/// # Safety
///
/// As for [`array()`].
unsafe fn gradient_paint(
    gradient: Gradient,
    stops: *const WrStop,
    count: usize,
    extend: MaybeUninit<WrExtend>,
) -> Result<Paint> {
    // SAFETY: The caller's promise is the same.
    let stops = unsafe { array(stops, count, "stops") }?;
    let stops = stops.iter().map(|stop| ColorStop::from((stop.offset, Color::from(stop.color))));
    let gradient = gradient.with_stops(Vec::from_iter(stops).as_slice());
    Ok((&gradient.with_extend(known(extend)?.into())).into())
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_paint_solid(
    color: WrColor,
    out: Option<&mut MaybeUninit<*mut WrPaint>>,
) -> WrStatus {
    create(out, || Ok(Color::from(color).into()))
}

/// A gradient from (x0, y0) to (x1, y1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_paint_linear(
    x0: f64,
    y0: f64,
    x1: f64,
    y1: f64,
    stops: *const WrStop,
    count: usize,
    extend: MaybeUninit<WrExtend>,
    out: Option<&mut MaybeUninit<*mut WrPaint>>,
) -> WrStatus {
    let gradient = Gradient::new_linear((x0, y0), (x1, y1));
    // SAFETY: The caller lends `count` stops.
    create(out, || unsafe { gradient_paint(gradient, stops, count, extend) })
}

/// A gradient from one circle to another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_paint_radial(
    x0: f64,
    y0: f64,
    radius0: f64,
    x1: f64,
    y1: f64,
    radius1: f64,
    stops: *const WrStop,
    count: usize,
    extend: MaybeUninit<WrExtend>,
    out: Option<&mut MaybeUninit<*mut WrPaint>>,
) -> WrStatus {
    let gradient =
        Gradient::new_two_point_radial((x0, y0), radius0 as f32, (x1, y1), radius1 as f32);
    // SAFETY: The caller lends `count` stops.
    create(out, || unsafe { gradient_paint(gradient, stops, count, extend) })
}

/// A gradient around (x, y), between two angles in radians, clockwise from the x axis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_paint_sweep(
    x: f64,
    y: f64,
    angle0: f64,
    angle1: f64,
    stops: *const WrStop,
    count: usize,
    extend: MaybeUninit<WrExtend>,
    out: Option<&mut MaybeUninit<*mut WrPaint>>,
) -> WrStatus {
    let gradient = Gradient::new_sweep((x, y), angle0 as f32, angle1 as f32);
    // SAFETY: The caller lends `count` stops.
    create(out, || unsafe { gradient_paint(gradient, stops, count, extend) })
}

fn picture_paint(
    picture: Picture,
    sampling: MaybeUninit<WrSampling>,
    extend: MaybeUninit<WrExtend>,
) -> Result<Paint> {
    let quality = match known(sampling)? {
        WrSampling::Nearest => ImageQuality::Low,
        WrSampling::Bilinear => ImageQuality::Medium,
        WrSampling::Bicubic => ImageQuality::High,
    };
    Ok((&picture.with_quality(quality).with_extend(known(extend)?.into())).into())
}

/// An 8-bit copy of the bitmap, whose pixels are unit squares from the origin.
#[unsafe(no_mangle)]
pub extern "C" fn wr_paint_image(
    bitmap: Option<&WrBitmap>,
    sampling: MaybeUninit<WrSampling>,
    extend: MaybeUninit<WrExtend>,
    out: Option<&mut MaybeUninit<*mut WrPaint>>,
) -> WrStatus {
    create(out, || picture_paint((&read(bitmap)?.read()?).into(), sampling, extend))
}

/// The bitmap itself, with no copy: each frame shows what it holds when that frame is drawn. Only
/// a renderer on the bitmap's device can draw the paint.
#[unsafe(no_mangle)]
pub extern "C" fn wr_paint_bitmap(
    bitmap: Option<&WrBitmap>,
    sampling: MaybeUninit<WrSampling>,
    extend: MaybeUninit<WrExtend>,
    out: Option<&mut MaybeUninit<*mut WrPaint>>,
) -> WrStatus {
    create(out, || picture_paint((&*read(bitmap)?).into(), sampling, extend))
}

/// The same for a target. In a frame that is drawn into that target, it shows what was there before.
#[unsafe(no_mangle)]
pub extern "C" fn wr_paint_target(
    target: Option<&WrTarget>,
    sampling: MaybeUninit<WrSampling>,
    extend: MaybeUninit<WrExtend>,
    out: Option<&mut MaybeUninit<*mut WrPaint>>,
) -> WrStatus {
    create(out, || picture_paint((&*read(target)?).into(), sampling, extend))
}

/// Repeats the part of the scene between its origin and (width, height), sharp at any zoom.
#[unsafe(no_mangle)]
pub extern "C" fn wr_paint_pattern(
    scene: Option<&WrScene>,
    width: f64,
    height: f64,
    out: Option<&mut MaybeUninit<*mut WrPaint>>,
) -> WrStatus {
    create(out, || Ok((&Pattern::new(read(scene)?.clone(), (width, height).into())).into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_paint_free(paint: Option<Box<WrPaint>>) {
    free(paint);
}
