//! Patterns, whose tiles are surfaces.

use std::ops::Range;

use kurbo::{Affine, Point, Rect};
use peniko::{Extend, ImageSampler};

use super::image::picture_brush;
use super::surface::axis_scales;
use super::{Encoder, Failure, Surface, check_finite};
use crate::raster::records::{self, brush};
use crate::scene::bounds::{intersect, is_empty};
use crate::{Pattern, Scene};

/// A tile up to this many pixels long can be drawn whole, to serve every path that shows it.
const WHOLE_TILE: f64 = 1024.0;
/// What a surface costs besides its texels, in texels.
const SURFACE_COST: u64 = 4096;

/// How a pattern has been drawn so far at one size.
#[derive(Clone, Copy)]
pub enum TileUse {
    /// In parts, at this cost.
    Parts(u64),
    /// Whole, as this picture.
    Whole(u32),
}

/// What is drawn of a pattern along one axis. A part has the same texels as the whole tile.
struct AxisRange {
    /// In the pattern's units.
    span: Range<f64>,
    texels: u32,
    repeats: bool,
}

impl AxisRange {
    fn whole(tile: f64, scale: f64) -> Self {
        Self { span: 0.0..tile, texels: tile_texels(tile, scale) as u32, repeats: true }
    }

    fn seen(tile: f64, seen: Range<f64>, scale: f64) -> Self {
        let texel = tile / tile_texels(tile, scale);
        // Two texels more keep the sampling at the ends true.
        let (start, end) = ((seen.start / texel).floor() - 2.0, (seen.end / texel).ceil() + 2.0);
        if end - start >= tile_texels(tile, scale) || end <= start {
            return Self::whole(tile, scale);
        }
        Self { span: start * texel..end * texel, texels: (end - start) as u32, repeats: false }
    }

    fn scale(&self) -> f64 {
        f64::from(self.texels) / (self.span.end - self.span.start)
    }

    /// Where the one or two tiles under it begin.
    fn tiles(&self, tile: f64) -> impl Iterator<Item = f64> + Clone + use<> {
        let (first, end) = ((self.span.start / tile).floor() * tile, self.span.end);
        [first, first + tile].into_iter().filter(move |&start| start < end)
    }
}

fn tile_texels(tile: f64, scale: f64) -> f64 {
    (tile * scale - 0.01).ceil().max(1.0)
}

impl Encoder<'_> {
    /// `transform` leads from the pattern to pixels, and `bounds` hold all that shows it.
    pub(super) fn pattern(
        &mut self,
        pattern: &Pattern,
        opacity: f32,
        transform: Affine,
        bounds: Rect,
    ) -> Result<records::Draw, Failure> {
        let Pattern { scene, size: tile } = pattern;
        check_finite(tile.is_finite(), "pattern")?;
        let (visible, to_pattern) = (intersect(bounds, self.space.visible), transform.inverse());
        if is_empty(visible) || tile.min_side() <= 0.0 || !to_pattern.is_finite() {
            return Ok(records::Draw::default());
        }
        let (seen, scale) = (to_pattern.transform_rect_bbox(visible), axis_scales(transform));
        let whole = [AxisRange::whole(tile.width, scale.x), AxisRange::whole(tile.height, scale.y)];
        let part = [
            AxisRange::seen(tile.width, seen.x0..seen.x1, scale.x),
            AxisRange::seen(tile.height, seen.y0..seen.y1, scale.y),
        ];
        let whole_size = whole.each_ref().map(|axis| axis.texels);
        let key = (
            scene.contents().identity.key(),
            whole_size,
            [tile.width, tile.height].map(f64::to_bits),
        );
        let used = self.slots.tiles.get(&key).copied().unwrap_or(TileUse::Parts(0));

        // Paths get the parts that they show until those have cost as much as the whole would.
        let cost =
            |[x, y]: &[AxisRange; 2]| u64::from(x.texels) * u64::from(y.texels) + SURFACE_COST;
        let is_small = whole_size.iter().all(|&side| f64::from(side) <= WHOLE_TILE);
        let spent = match used {
            TileUse::Parts(spent) => spent.saturating_add(cost(&part)),
            TileUse::Whole(_) => u64::MAX,
        };
        let [x, y] = if is_small && spent >= cost(&whole) { whole } else { part };
        let size = [x.texels, y.texels];
        let view = Affine::translate((-x.span.start, -y.span.start))
            .then_scale_non_uniform(x.scale(), y.scale());

        let slot = if x.repeats && y.repeats {
            let slot = match used {
                TileUse::Whole(slot) => slot,
                TileUse::Parts(_) => self.add_surface(Surface::of_tile(scene.clone(), view, size)),
            };
            self.slots.tiles.insert(key, TileUse::Whole(slot));
            slot
        } else {
            if let TileUse::Parts(_) = used {
                self.slots.tiles.insert(key, TileUse::Parts(spent));
            }
            let mut tiles = Scene::new();
            for origin in x
                .tiles(tile.width)
                .flat_map(|left| y.tiles(tile.height).map(move |top| Point::new(left, top)))
            {
                tiles.push_clip(&Rect::from_origin_size(origin, *tile)).antialias(false);
                tiles.append(scene, Affine::translate(origin.to_vec2()));
                tiles.pop_layer();
            }
            self.add_surface(Surface::of_tile(tiles, view, size))
        };
        let [x_extend, y_extend] = [x.repeats, y.repeats]
            .map(|repeats| if repeats { Extend::Repeat } else { Extend::Pad });
        let sampler = ImageSampler { x_extend, y_extend, ..ImageSampler::default() };
        Ok(self.out.add_brush(
            picture_brush(brush::SURFACE, slot, size, sampler),
            view * to_pattern,
            opacity,
        ))
    }
}
