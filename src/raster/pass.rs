//! One run of the stages: a list of instances into an image.

use std::ops::Range;

use kurbo::Affine;
use peniko::Color;

use super::compose::{Composition, List, SurfacePass};
use super::encode::premultiplied;
use super::records::{PIXEL, Params, STRAIGHT_ALPHA, TILE, split_affine, style};
use super::{Antialias, RenderOptions};
use crate::Alpha;

pub struct Pass {
    /// Among its composition's.
    pub list: usize,
    /// All but what depends on the back end.
    pub params: Params,
}

impl Pass {
    /// `view` leads from the frame's space to the target's pixels.
    pub fn of_frame(
        composition: &Composition,
        view: Affine,
        size: [u32; 2],
        options: &RenderOptions,
    ) -> Self {
        let (index, first_item) = composition.frame;
        let list = &composition.lists[index];
        let mut params =
            params(list, first_item..list.items, view, size, options.background, options);
        params.options |= if options.alpha == Alpha::Straight { STRAIGHT_ALPHA } else { 0 };
        Self { list: index, params }
    }

    pub fn of_surfaces(
        composition: &Composition,
        pass: &SurfacePass,
        options: &RenderOptions,
    ) -> Self {
        let (list, background) =
            (&composition.lists[pass.list], options.background.filter(|_| pass.has_background));
        Self {
            list: pass.list,
            params: params(list, pass.items.clone(), pass.view, pass.size, background, options),
        }
    }
}

fn params(
    list: &List,
    items: Range<u32>,
    view: Affine,
    size: [u32; 2],
    background: Option<Color>,
    options: &RenderOptions,
) -> Params {
    let shift = (view.translation() * f64::from(PIXEL)).round();
    Params {
        view: split_affine(view).0,
        inverse_view: split_affine(view.inverse()).0,
        background: background.map_or([0.0; 4], premultiplied),
        shift: [shift.x as i32, shift.y as i32],
        size,
        tiles: size.map(|side| side.div_ceil(TILE)),
        range: [items.start, items.end],
        items: list.items,
        segments: list.heads,
        heads: list.heads + list.series_heads,
        instances: list.instances.len() as u32,
        series: list.series.len() as u32,
        options: if options.antialias == Antialias::None { style::ALIASED } else { 0 },
        ..Params::default()
    }
}
