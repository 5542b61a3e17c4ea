//! Where each item lies in the frame.

use std::ops::Range;

use kurbo::{Affine, Point, Rect, Vec2};
use parking_lot::RwLockReadGuard;

use super::{Job, to_point};
use crate::raster::compose::UsedBlock;
use crate::raster::mix::{Rgba, premultiply};
use crate::raster::records::{
    self, Draw, Instance, NONE, SPAN, TILE, brush, join_affine, series_kind, style,
};
use crate::raster::{INSTANCE_REACH, instance_too_large};
use crate::scene::bounds::{intersect, is_empty, transformed};
use crate::{Result, Series};

/// Boxes are widened by this many pixels, to hold their edges whatever the rounding.
const MARGIN: f64 = 0.125;

/// The contents of a series' buffers.
pub struct Columns<'a> {
    positions: RwLockReadGuard<'a, Vec<[f32; 2]>>,
    sizes: Option<RwLockReadGuard<'a, Vec<f32>>>,
    colors: Option<RwLockReadGuard<'a, Vec<[u8; 4]>>>,
    axes: Option<RwLockReadGuard<'a, Vec<[f32; 2]>>>,
}

impl<'a> Columns<'a> {
    /// Series may share a buffer, so the locks are recursive.
    pub fn lock(series: &'a Series) -> Self {
        Self {
            positions: series.positions.on_host().read_recursive(),
            sizes: series.sizes.as_ref().map(|sizes| sizes.on_host().read_recursive()),
            colors: series.colors.as_ref().map(|colors| colors.on_host().read_recursive()),
            axes: series.axes.as_ref().map(|axes| axes.on_host().read_recursive()),
        }
    }
}

/// One valid point of a series.
#[derive(Clone, Copy)]
pub struct Sample {
    /// In pixels.
    pub position: Point,
    pub size: f64,
}

/// What one place in the paint order stands for.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub instance: &'a Instance,
    pub block: &'a UsedBlock,
    pub draw: &'a Draw,
    /// Among its instance's items: which draw, or which shape or link of a series.
    pub index: u32,
    /// From its block's space to pixels.
    pub view: Affine,
}

impl Located<'_> {
    pub fn series(&self) -> Option<(usize, usize)> {
        (self.instance.series != NONE)
            .then_some((self.instance.series as usize, self.index as usize))
    }
}

/// A box of tiles, without its right and bottom edges.
#[derive(Clone, Copy)]
pub struct TileBox {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl TileBox {
    pub fn in_fixed_point(self) -> [i32; 4] {
        [self.left, self.top, self.right, self.bottom].map(|tile| tile * SPAN)
    }

    pub fn in_pixels(self) -> Rect {
        Rect::new(self.left.into(), self.top.into(), self.right.into(), self.bottom.into())
            .scale_from_origin(TILE.into())
    }
}

impl<'a> Job<'a> {
    pub fn locate(&self, item: u32) -> Located<'a> {
        let instances = &self.list.instances;
        let instance = &instances[instances.partition_point(|it| it.first_item <= item) - 1];
        let (block, index) =
            (&self.composition.blocks[instance.block as usize], item - instance.first_item);
        let view = self.view * join_affine(instance.matrix, instance.offset);
        Located { instance, block, draw: draw_of(instance, block, index), index, view }
    }

    /// The same for consecutive items, of which most share their instance with the one before.
    pub fn locate_all(&self, items: Range<u32>) -> impl Iterator<Item = Located<'a>> {
        let (mut known, mut end) = (None::<Located<'a>>, 0);
        items.map(move |item| match known.filter(|_| item < end) {
            Some(known @ Located { instance, block, .. }) => {
                let index = item - instance.first_item;
                Located { draw: draw_of(instance, block, index), index, ..known }
            }
            None => {
                let instances = &self.list.instances;
                let next = instances.get(instances.partition_point(|it| it.first_item <= item));
                end = next.map_or(u32::MAX, |next| next.first_item);
                *known.insert(self.locate(item))
            }
        })
    }

    pub fn item_of_head(&self, head: u32) -> u32 {
        let instances = &self.list.instances;
        let instance = &instances[instances.partition_point(|it| it.first_head <= head) - 1];
        let (block, first) = (
            &self.composition.blocks[instance.block as usize].block,
            instance.first_shape as usize,
        );
        let heads = &block.shape_heads[first..][..instance.shapes as usize];
        let shape = heads.partition_point(|&own| own <= head - instance.first_head) - 1;
        instance.first_item + block.shapes[first + shape].draw
    }

    pub fn sample(&self, series: usize, index: usize) -> Option<Sample> {
        let (run, columns) = (&self.list.series[series], &self.columns[series]);
        let position = to_point(*columns.positions.get(index)?);
        let size = columns.sizes.as_ref().map_or(1.0, |sizes| sizes[index].into());
        let is_valid = position.is_finite() && f64::is_finite(size) && size > 0.0;
        is_valid.then(|| Sample {
            position: self.view * (join_affine(run.matrix, run.offset) * position),
            size,
        })
    }

    /// What a point does to its shape.
    pub fn point_matrix(&self, series: usize, index: usize, size: f64) -> Affine {
        self.columns[series].axes.as_ref().map_or(Affine::scale(size), |axes| {
            let axis = to_point(axes[index]).to_vec2();
            let across = axis.turn_90() * (size / axis.length());
            Affine::new([axis.x, axis.y, across.x, across.y, 0.0, 0.0])
        })
    }

    /// An item's colour and style in this frame.
    pub fn paint(&self, item: Located<'_>) -> (Rgba, u32) {
        let tint = item
            .series()
            .and_then(|(series, index)| Some(self.columns[series].colors.as_ref()?[index]));
        let color = tint.map_or(item.draw.color, |tint| {
            let tint = premultiply(tint.map(|level| f32::from(level) / 255.0));
            std::array::from_fn(|channel| item.draw.color[channel] * tint[channel])
        });
        let style = (item.draw.style | self.params.options & style::ALIASED)
            + (item.instance.depth << style::DEPTH_SHIFT);
        let lets_through = style >> style::DEPTH_SHIFT != 0 || color[3] < 1.0;
        let opaque = if self.shows_opaque_image(item) { style::OCCLUDES } else { 0 };
        (color, if lets_through { style & !style::OCCLUDES } else { style | opaque })
    }

    fn shows_opaque_image(&self, Located { block, draw, .. }: Located<'_>) -> bool {
        let own =
            (draw.style & style::BRUSH != 0).then(|| &block.block.brushes[draw.link as usize]);
        own.filter(|own| own.kind == brush::IMAGE).is_some_and(|own| {
            self.composition.texels[self.composition.texels_of(block, own)].is_opaque()
        })
    }

    /// The tiles in which an item can show, if any.
    pub fn place(&self, item: Located<'_>) -> Result<Option<TileBox>> {
        let own = transformed(to_rect(item.draw.bounds), item.view).inflate(MARGIN, MARGIN);
        let limit = transformed(to_rect(item.instance.limit), self.view);
        let frame = Rect::new(0.0, 0.0, self.params.size[0].into(), self.params.size[1].into());
        let mut visible = intersect(intersect(own, limit), frame);
        if is_empty(visible) {
            return Ok(None);
        }
        if let Some((series, index)) = item.series()
            && self.list.series[series].kind != series_kind::POLYLINE
        {
            let Some((positions, around)) = self.point_box(series, index) else {
                return Ok(None);
            };
            let Rect { x0, y0, x1, y1 } = positions;
            visible = visible.intersect(Rect::new(
                x0 + around.x0,
                y0 + around.y0,
                x1 + around.x1,
                y1 + around.y1,
            ));
            let reach = [around.x0, around.y0, around.x1, around.y1]
                .map(f64::abs)
                .into_iter()
                .fold(0.0, f64::max);
            if !visible.is_zero_area() && reach > INSTANCE_REACH {
                return Err(instance_too_large());
            }
        }
        if visible.is_zero_area() {
            return Ok(None);
        }
        // Nothing in the frame is negative, and `Rect::expand` would call the maths library.
        let Rect { x0, y0, x1, y1 } = visible.scale_from_origin(1.0 / f64::from(TILE));
        let ceiling = |side: f64| side as i32 + i32::from(f64::from(side as i32) < side);
        let (left, top, right, bottom) = (x0 as i32, y0 as i32, ceiling(x1), ceiling(y1));
        Ok(Some(TileBox { left, top, right, bottom }))
    }

    /// The box around a shape's or a link's positions, and how far it reaches beyond them.
    fn point_box(&self, series: usize, index: usize) -> Option<(Rect, Rect)> {
        let records::Series { kind, shape_bounds, reach, .. } = self.list.series[series];
        let is_link = kind == series_kind::LINKS;
        let (sample, other) =
            (self.sample(series, index)?, self.sample(series, index + usize::from(is_link))?);
        let pen = f64::from(reach) * if is_link { sample.size } else { 1.0 };
        let matrix = self.point_matrix(series, index, sample.size);
        let shape = matrix.transform_rect_bbox(to_rect(shape_bounds)).inflate(pen, pen);
        let around = self
            .view
            .with_translation(Vec2::ZERO)
            .transform_rect_bbox(shape)
            .inflate(MARGIN, MARGIN);
        Some((Rect::from_points(sample.position, other.position), around))
    }
}

#[inline]
fn draw_of<'a>(instance: &Instance, block: &'a UsedBlock, index: u32) -> &'a Draw {
    let index = if instance.series == NONE { index } else { 0 };
    &block.block.draws[(instance.first_draw + index) as usize]
}

fn to_rect(bounds: [f32; 4]) -> Rect {
    let [x0, y0, x1, y1] = bounds.map(f64::from);
    Rect::new(x0, y0, x1, y1)
}
