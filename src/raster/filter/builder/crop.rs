//! Rectangles of texels. All empty ones are the same.

use std::array::from_fn;

use crate::raster::filter::step::Crop;

pub const EMPTY: Crop = [0; 4];

pub fn intersect(a: Crop, b: Crop) -> Crop {
    let crop = [a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])];
    if crop[0] < crop[2] && crop[1] < crop[3] { crop } else { EMPTY }
}

pub fn union(a: Crop, b: Crop) -> Crop {
    match (a, b) {
        (EMPTY, other) | (other, EMPTY) => other,
        _ => [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])],
    }
}

pub fn moved(crop: Crop, [x, y]: [i32; 2]) -> Crop {
    grown(crop, [-x, -y], [x, y])
}

/// Larger by `before` on the left and at the top, and by `after` on the other sides.
pub fn grown(crop: Crop, before: [i32; 2], after: [i32; 2]) -> Crop {
    let by = [-before[0], -before[1], after[0], after[1]];
    if crop == EMPTY { EMPTY } else { from_fn(|side| crop[side].saturating_add(by[side])) }
}
