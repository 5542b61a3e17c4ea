//! Patterns, filtered layers and backdrops, which are drawn apart and then painted like images.
//!
//! A scene with any is composed in pixels, for one view, so each surface has exactly the
//! resolution that it shows at and only the part that can show.

use std::ops::Range;

use kurbo::{Affine, Point, Rect, Shape, Vec2};
use peniko::{Extend, ImageSampler};

use super::anchor::scales;
use super::image::picture_brush;
use super::{Encoder, Failure, Picture, Source, check_finite, pack_bounds};
use crate::raster::filter::{self, Program};
use crate::raster::records::{self, brush, style};
use crate::scene::Paths;
use crate::scene::bounds::{intersect, is_empty};
use crate::scene::filter::Filter;
use crate::{Pattern, Scene, SceneFault};

/// A tile up to this many pixels long is drawn whole, and serves every path that shows it.
const WHOLE_TILE: f64 = 1024.0;
/// A filter that reaches over more pixels than this runs at a lower resolution.
pub const MAX_FILTER_REACH: f64 = 1024.0;
/// A backdrop is drawn from the frame's own instances, which fixed point holds up to this scale.
const MAX_BACKDROP_SCALE: f64 = 4.0;

/// Pixels that must be drawn and filtered before a block can be.
pub struct Surface {
    pub source: SurfaceSource,
    pub program: Program,
}

pub enum SurfaceSource {
    Calls(SurfaceCalls),
    /// Items before it, with the transform from the frame's space to its texels.
    Backdrop {
        items: Range<u32>,
        view: Affine,
    },
}

/// Some calls of a scene, with what a [`Source`] that leads to their surface's texels has.
pub struct SurfaceCalls {
    scene: Scene,
    pub calls: Range<usize>,
    transform: Affine,
    root: Affine,
    first_number: u64,
}

impl SurfaceCalls {
    /// For a surface whose top left lies at `origin`.
    pub fn source(&self, origin: Vec2) -> Source<'_> {
        let [transform, root] = [self.transform, self.root].map(|it| it.then_translate(origin));
        Source { scene: &self.scene, transform, root, first_number: self.first_number }
    }
}

impl Surface {
    fn of_tile(scene: Scene, view: Affine, size: [u32; 2]) -> Self {
        let calls = 0..scene.contents().calls.len();
        let calls = SurfaceCalls { scene, calls, transform: view, root: view, first_number: 0 };
        Self { source: SurfaceSource::Calls(calls), program: Program::plain(size) }
    }
}

/// The texels that a filter needs in order to show within some box.
struct Window {
    /// From the filter's space.
    to_texels: Affine,
    size: [u32; 2],
    /// Whether there are fewer of them than pixels.
    is_coarse: bool,
}

impl Window {
    /// `transform` leads from the filter's space to pixels, where `visible` is.
    fn new(filter: &Filter, transform: Affine, visible: Rect) -> Option<Self> {
        if is_empty(visible) || filter.region.is_zero_area() || !transform.inverse().is_finite() {
            return None;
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
        let is_coarse = texel_scale != scale;
        let to_texels = match transform.as_coeffs() {
            [_, 0.0, 0.0, ..] if !is_coarse => transform,
            _ => Affine::scale_non_uniform(texel_scale.x, texel_scale.y),
        };

        let seen = (to_texels * transform.inverse()).transform_rect_bbox(visible);
        let needed = seen.inflate(reach.x * texel_scale.x + 2.0, reach.y * texel_scale.y + 2.0);
        let overlap = needed.intersect(to_texels.transform_rect_bbox(room).inflate(2.0, 2.0));
        let window = overlap.expand();
        (!overlap.is_zero_area()).then(|| Self {
            to_texels: to_texels.then_translate(-window.origin().to_vec2()),
            size: [window.width() as u32, window.height() as u32],
            is_coarse,
        })
    }
}

/// What is drawn of a pattern along one axis.
struct AxisRange {
    /// In the pattern's units.
    span: Range<f64>,
    texels: u32,
    repeats: bool,
}

impl AxisRange {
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
        let (visible, to_pattern) = (intersect(bounds, self.space.visible), transform.inverse());
        if is_empty(visible) || tile.min_side() <= 0.0 || !to_pattern.is_finite() {
            return Ok(records::Draw::default());
        }
        let (seen, scale) = (to_pattern.transform_rect_bbox(visible), axis_scales(transform));
        let (x, y) = (
            AxisRange::new(tile.width, seen.x0..seen.x1, scale.x),
            AxisRange::new(tile.height, seen.y0..seen.y1, scale.y),
        );
        let size = [x.texels, y.texels];
        let view = Affine::translate((-x.span.start, -y.span.start))
            .then_scale_non_uniform(x.scale(), y.scale());

        let slot = if x.repeats && y.repeats {
            let key = (
                scene.contents().identity.key(),
                size,
                [tile.width, tile.height].map(f64::to_bits),
            );
            self.slots.tiles.get(&key).copied().unwrap_or_else(|| {
                let slot = self.add_surface(Surface::of_tile(scene.clone(), view, size));
                *self.slots.tiles.entry(key).or_insert(slot)
            })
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

    /// Paints the filtered result of `calls`. `placement` leads from the filter's space to the scene's.
    pub fn filtered_layer(
        &mut self,
        source: &Source<'_>,
        filter: &Filter,
        placement: Affine,
        calls: Range<usize>,
    ) -> Result<(), SceneFault> {
        filter.check()?;
        let transform = source.transform * placement;
        check_finite(transform.is_finite(), "transform")?;
        let shown = intersect(transform.transform_rect_bbox(filter.region), self.space.visible);
        let visible = intersect(shown, self.layers.limit());
        let Some(window) = Window::new(filter, transform, visible) else { return Ok(()) };
        // A shadow loses little at a lower resolution, but what casts it must stay sharp.
        if window.is_coarse
            && let Some(parts) = filter.split_off_source()
        {
            return parts
                .iter()
                .try_for_each(|part| self.filtered_layer(source, part, placement, calls.clone()));
        }

        let view = window.to_texels * transform.inverse();
        let contents = SurfaceSource::Calls(SurfaceCalls {
            scene: source.scene.clone(),
            calls,
            transform: window.to_texels * placement.inverse(),
            root: view * source.root,
            first_number: source.first_number,
        });
        let mut record = self.filtered(filter, &window, contents, view, 1.0);
        let cover = visible.inflate(1.0, 1.0).expand();
        let outline = Paths::of(cover.to_path(0.0).elements());
        let segments = self.write(|out| out.fill(outline.first(), Affine::IDENTITY, false));
        self.push_shape(segments, Vec2::ZERO, false);
        record.style |= style::ALIASED | self.layers.depth_style();
        record.bounds = pack_bounds(self.layers.include(cover));
        self.push_draw(record, 1);
        Ok(())
    }

    /// `transform` leads from the filter's space to pixels, and `bounds` hold all that shows it.
    pub(super) fn backdrop(
        &mut self,
        filter: &Filter,
        opacity: f32,
        transform: Affine,
        bounds: Rect,
    ) -> Result<records::Draw, Failure> {
        filter.check()?;
        let shown = intersect(transform.transform_rect_bbox(filter.region), self.space.visible);
        let Some(window) = Window::new(filter, transform, intersect(shown, bounds)) else {
            return Ok(records::Draw::default());
        };
        let view = window.to_texels * transform.inverse();
        if scales(view).0 > MAX_BACKDROP_SCALE {
            return Err(SceneFault::Unsupported("a backdrop filter under so strong a skew").into());
        }
        let source = SurfaceSource::Backdrop { items: self.first_item..self.items, view };
        Ok(self.filtered(filter, &window, source, view, opacity))
    }

    /// A draw that paints with a filter's result. `view` leads from pixels to the window's texels.
    fn filtered(
        &mut self,
        filter: &Filter,
        window: &Window,
        source: SurfaceSource,
        view: Affine,
        opacity: f32,
    ) -> records::Draw {
        let program = Program::new(filter, window.size, window.to_texels);
        let slot = self.add_surface(Surface { source, program });
        let brush = picture_brush(brush::SURFACE, slot, window.size, ImageSampler::default());
        self.out.add_brush(brush, view, opacity)
    }

    fn add_surface(&mut self, surface: Surface) -> u32 {
        self.surfaces.push(surface);
        self.add_picture(Picture::Surface(self.surfaces.len() - 1))
    }
}

/// How long a unit along each axis becomes.
fn axis_scales(transform: Affine) -> Vec2 {
    let [a, b, c, d, ..] = transform.as_coeffs();
    Vec2::new(a.hypot(b), c.hypot(d))
}
