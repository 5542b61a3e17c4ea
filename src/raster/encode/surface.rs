//! Patterns and filtered layers, which are drawn apart and then painted like images.
//!
//! A scene with either is encoded in pixels, for one view, so each surface has exactly the
//! resolution that it shows at and only the part that can show.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Point, Rect, Shape, Vec2};
use peniko::{Color, ImageSampler};

use super::paint::{extend_mode, solid};
use super::texels::{Contents, Surface};
use super::{Encoder, Failure, check_finite, intersect, pack_bounds};
use crate::raster::filter::{self, Program};
use crate::raster::records::{self, Brush, brush, style};
use crate::scene::filter::Filter;
use crate::scene::{DeviceImage, Paths};
use crate::{Pattern, Scene, SceneFault};

/// A tile up to this many pixels long is drawn whole, and serves every path that shows it.
const WHOLE_TILE: f64 = 1024.0;
/// A filter that reaches over more pixels than this runs at a lower resolution.
const MAX_FILTER_REACH: f64 = 1024.0;

/// The first word of each whole tile, by its scene and size.
pub type TileCache = HashMap<(*const Scene, [u32; 2]), u32>;

/// What is drawn of a pattern along one axis.
struct Stretch {
    /// In the pattern's units.
    span: Range<f64>,
    texels: u32,
    repeats: bool,
}

impl Stretch {
    fn new(tile: f64, seen: Range<f64>, scale: f64) -> Self {
        // Two texels more keep the sampling at the ends true.
        let seen = seen.start - 2.0 / scale..seen.end + 2.0 / scale;
        let repeats = tile * scale <= WHOLE_TILE || seen.end - seen.start >= tile;
        let span = if repeats { 0.0..tile } else { seen };
        Self {
            texels: ((span.end - span.start) * scale - 0.01).ceil().max(1.0) as u32,
            span,
            repeats,
        }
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
        let (visible, to_pattern) = (intersect(bounds, self.frame), transform.inverse());
        if !visible.is_finite() || tile.min_side() <= 0.0 || !to_pattern.is_finite() {
            return Ok(solid(Color::TRANSPARENT, 0.0)?);
        }
        let (seen, scale) = (to_pattern.transform_rect_bbox(visible), axis_scales(transform));
        let (x, y) = (
            Stretch::new(tile.width, seen.x0..seen.x1, scale.x),
            Stretch::new(tile.height, seen.y0..seen.y1, scale.y),
        );
        let size = [x.texels, y.texels];
        let view = Affine::translate((-x.span.start, -y.span.start))
            .then_scale_non_uniform(x.scale(), y.scale());
        let mut add = |scene| {
            self.out.texels.add_surface(Surface {
                contents: Contents::Scene(scene),
                view,
                program: Program::plain(size),
            })
        };

        let first = if x.repeats && y.repeats {
            *self.tiles.entry((Arc::as_ptr(scene), size)).or_insert_with(|| add(scene.clone()))
        } else {
            let mut tiles = Scene::new();
            for origin in x
                .tiles(tile.width)
                .flat_map(|left| y.tiles(tile.height).map(move |top| Point::new(left, top)))
            {
                tiles.push_clip(&Rect::from_origin_size(origin, *tile)).antialias(false);
                tiles.append(scene, Affine::translate(origin.to_vec2()));
                tiles.pop_layer();
            }
            add(Arc::new(tiles))
        };
        let [x_extend, y_extend] =
            [x.repeats, y.repeats].map(|repeats| if repeats { brush::REPEAT } else { brush::PAD });
        let record = Brush { extend: x_extend | y_extend << 2, ..surface_brush(first, size) };
        Ok(self.out.add_brush(record, view * to_pattern, opacity))
    }

    /// `transform` leads from the picture's texels to our space.
    pub(super) fn picture(
        &mut self,
        image: &DeviceImage,
        sampler: ImageSampler,
        opacity: f32,
        transform: Affine,
    ) -> records::Draw {
        let record = Brush {
            mode: [brush::NEAREST, brush::SMOOTH, brush::CUBIC_SAMPLING][sampler.quality as usize],
            extend: extend_mode(sampler.x_extend) | extend_mode(sampler.y_extend) << 2,
            ..surface_brush(self.out.texels.add_picture(image), image.size())
        };
        self.out.add_brush(record, transform.inverse(), opacity)
    }

    /// Paints the filtered result of `calls`. `placement` leads from the filter's space to the scene's.
    pub(super) fn filtered_layer(
        &mut self,
        filter: &Filter,
        placement: Affine,
        calls: Range<usize>,
    ) -> Result<(), Failure> {
        self.close_popped_layers();
        filter.check()?;
        let transform = self.anchor * placement;
        check_finite(transform.is_finite(), "transform")?;
        let shown = intersect(transform.transform_rect_bbox(filter.region), self.frame);
        let visible = intersect(shown, self.layers.limit());
        if !visible.is_finite() || filter.region.is_zero_area() || !transform.inverse().is_finite()
        {
            return Ok(());
        }

        // Texels are pixels where they can be. Otherwise they follow the filter's own axes.
        let blur_reach = filter::reach(filter, true);
        let room = filter.region.abs().inflate(blur_reach.x, blur_reach.y);
        let (reach, scale) = (filter::reach(filter, false), axis_scales(transform));
        let reach = Vec2::new(reach.x.min(room.width()), reach.y.min(room.height()));
        let texel_scale = Vec2::new(
            scale.x.min(MAX_FILTER_REACH / reach.x),
            scale.y.min(MAX_FILTER_REACH / reach.y),
        );
        // A shadow loses little at a lower resolution, but what casts it must stay sharp.
        if texel_scale != scale
            && let Some(parts) = filter.split_off_source()
        {
            return parts
                .iter()
                .try_for_each(|part| self.filtered_layer(part, placement, calls.clone()));
        }
        let is_aligned = matches!(transform.as_coeffs(), [_, 0.0, 0.0, ..]) && texel_scale == scale;
        let to_texels = if is_aligned {
            transform
        } else {
            Affine::scale_non_uniform(texel_scale.x, texel_scale.y)
        };

        let seen = (to_texels * transform.inverse()).transform_rect_bbox(visible);
        let needed = seen.inflate(reach.x * texel_scale.x + 2.0, reach.y * texel_scale.y + 2.0);
        let window =
            needed.intersect(to_texels.transform_rect_bbox(room).inflate(2.0, 2.0)).expand();
        if window.is_zero_area() {
            return Ok(());
        }
        let to_texels = to_texels.then_translate(-window.origin().to_vec2());
        let size = [window.width() as u32, window.height() as u32];
        let program = Program::new(filter, size, to_texels);
        let first = self.out.texels.add_surface(Surface {
            contents: Contents::Calls(calls),
            view: to_texels * placement.inverse(),
            program,
        });

        let mut record =
            self.out.add_brush(surface_brush(first, size), to_texels * transform.inverse(), 1.0);
        let cover = visible.inflate(1.0, 1.0).expand();
        let outline = Paths::of(cover.path_elements(0.0));
        self.out.segment_writer().path(outline.newest(), Affine::IDENTITY, None)?;
        record.style |= style::ALIASED | self.layers.depth_style();
        record.bounds = pack_bounds(self.layers.include(cover));
        self.out.push_draw(record, 1);
        Ok(())
    }

    /// The call that pops the layer which call `push` opens.
    pub(super) fn matching_pop(&self, push: usize, end: usize) -> Result<usize, SceneFault> {
        let mut depth = 0;
        let closes = |&index: &usize| {
            depth += self.scene.calls()[index].depth_change();
            depth == 0
        };
        (push..end).find(closes).ok_or(SceneFault::UnclosedLayer)
    }
}

/// How long a unit along each axis becomes.
fn axis_scales(transform: Affine) -> Vec2 {
    let [a, b, c, d, ..] = transform.as_coeffs();
    Vec2::new(a.hypot(b), c.hypot(d))
}

fn surface_brush(first: u32, [width, height]: [u32; 2]) -> Brush {
    Brush {
        kind: brush::SURFACE,
        shape: [width as f32, height as f32, 0.0, 0.0],
        first,
        mode: brush::SMOOTH,
        ..Brush::default()
    }
}
