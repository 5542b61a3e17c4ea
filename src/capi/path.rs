//! Paths, and the geometry that places them.

use std::mem::MaybeUninit;

use kurbo::{Affine, BezPath, Circle, PathEl, Rect, Shape};
use parking_lot::RwLock;

use super::handle::{Mut, change, create, free, handle, write};
use super::status::{WrStatus, call};

/// An ellipse's cubics are true to this share of its radii.
const ELLIPSE_ACCURACY: f64 = 1e-5;

/// Lines and curves, in subpaths. Y points down. A NaN or an infinity in it fails `wr_render`.
pub struct WrPath(RwLock<BezPath>);
handle!(WrPath(BezPath), "path");

/// Takes (x, y) to (a x + c y + e, b x + d y + f), as SVG's `matrix` does. A null pointer to one
/// is the identity.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrTransform {
    pub a: f64,
    pub b: f64,
    pub c: f64,
    pub d: f64,
    pub e: f64,
    pub f: f64,
}

pub fn affine(transform: Option<&WrTransform>) -> Affine {
    let convert = |&WrTransform { a, b, c, d, e, f }| Affine::new([a, b, c, d, e, f]);
    transform.map_or(Affine::IDENTITY, convert)
}

fn continue_with(path: Option<&WrPath>, element: PathEl) -> WrStatus {
    call(|| {
        let mut path = write(path)?;
        if path.elements().is_empty() {
            return Err(WrStatus::BadArgument.because("a path must begin with wr_path_move_to"));
        }
        path.push(element);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_path_new(out: Option<&mut MaybeUninit<*mut WrPath>>) -> WrStatus {
    create(out, || Ok(BezPath::new()))
}

/// Empties the path and keeps its memory.
#[unsafe(no_mangle)]
pub extern "C" fn wr_path_clear(path: Mut<'_, WrPath>) -> WrStatus {
    change(path, |path| path.truncate(0))
}

/// Begins a subpath.
#[unsafe(no_mangle)]
pub extern "C" fn wr_path_move_to(path: Mut<'_, WrPath>, x: f64, y: f64) -> WrStatus {
    change(path, |path| path.move_to((x, y)))
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_path_line_to(path: Mut<'_, WrPath>, x: f64, y: f64) -> WrStatus {
    continue_with(path, PathEl::LineTo((x, y).into()))
}

/// A quadratic Bézier curve with the control point (x1, y1).
#[unsafe(no_mangle)]
pub extern "C" fn wr_path_quad_to(
    path: Mut<'_, WrPath>,
    x1: f64,
    y1: f64,
    x: f64,
    y: f64,
) -> WrStatus {
    continue_with(path, PathEl::QuadTo((x1, y1).into(), (x, y).into()))
}

/// A cubic Bézier curve with the control points (x1, y1) and (x2, y2).
#[unsafe(no_mangle)]
pub extern "C" fn wr_path_cubic_to(
    path: Mut<'_, WrPath>,
    x1: f64,
    y1: f64,
    x2: f64,
    y2: f64,
    x: f64,
    y: f64,
) -> WrStatus {
    continue_with(path, PathEl::CurveTo((x1, y1).into(), (x2, y2).into(), (x, y).into()))
}

/// Joins the subpath's end to its start.
#[unsafe(no_mangle)]
pub extern "C" fn wr_path_close(path: Mut<'_, WrPath>) -> WrStatus {
    continue_with(path, PathEl::ClosePath)
}

/// Adds a closed subpath.
#[unsafe(no_mangle)]
pub extern "C" fn wr_path_add_rect(
    path: Mut<'_, WrPath>,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
) -> WrStatus {
    change(path, |path| path.extend(Rect::new(x, y, x + width, y + height).path_elements(0.0)))
}

/// Adds a closed subpath around (x, y).
#[unsafe(no_mangle)]
pub extern "C" fn wr_path_add_ellipse(
    path: Mut<'_, WrPath>,
    x: f64,
    y: f64,
    radius_x: f64,
    radius_y: f64,
) -> WrStatus {
    let place = Affine::new([radius_x, 0.0, 0.0, radius_y, x, y]);
    let unit = Circle::new((0.0, 0.0), 1.0).path_elements(ELLIPSE_ACCURACY);
    change(path, |path| path.extend(unit.map(|element| place * element)))
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_path_free(path: Option<Box<WrPath>>) {
    free(path);
}
