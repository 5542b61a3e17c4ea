//! Surfaces, which are drawn apart and then painted like images: filtered layers, backdrops and
//! the tiles of patterns.
//!
//! A scene with any is composed in pixels, for one view, so each surface has exactly the
//! resolution that it shows at and only the part that can show.

use std::iter::once;
use std::ops::Range;

use kurbo::{Affine, Rect, Shape, Vec2};
use peniko::ImageSampler;

use super::anchor::scales;
use super::image::picture_brush;
use super::{Encoder, Failure, Picture, Source, UNBOUNDED, check_finite, pack_bounds};
use crate::raster::filter::{Program, Reach};
use crate::raster::query::ink_bounds;
use crate::raster::records::{self, brush, style};
use crate::scene::Paths;
use crate::scene::bounds::{intersect, is_empty};
use crate::scene::filter::Filter;
use crate::{Scene, SceneFault};

/// A filter that reaches over more pixels than this runs at a lower resolution.
pub const MAX_FILTER_REACH: f64 = 1024.0;
/// So does one that tiles a region with a longer side than this, since it draws all of that.
const MAX_TILED_SIDE: f64 = 4096.0;
/// A backdrop is drawn from the frame's own instances, which fixed point holds up to this scale.
const MAX_BACKDROP_SCALE: f64 = 4.0;

/// Pixels that must be drawn and filtered before a block can be.
pub struct Surface {
    pub source: SurfaceSource,
    pub program: Program,
}

pub enum SurfaceSource {
    /// The layer, and then each of its filter's images.
    Calls(Vec<SurfaceCalls>),
    /// Items before it, with the transform from the frame's space to its texels.
    Backdrop { items: Range<u32>, view: Affine },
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
    fn of_scene(scene: Scene, view: Affine) -> Self {
        let calls = 0..scene.contents().calls.len();
        Self { scene, calls, transform: view, root: view, first_number: 0 }
    }

    /// For a surface whose top left lies at `origin`.
    pub fn source(&self, origin: Vec2) -> Source<'_> {
        let [transform, root] = [self.transform, self.root].map(|it| it.then_translate(origin));
        Source { scene: &self.scene, transform, root, first_number: self.first_number }
    }
}

impl Surface {
    pub(super) fn of_tile(scene: Scene, view: Affine, size: [u32; 2]) -> Self {
        let calls = vec![SurfaceCalls::of_scene(scene, view)];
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
        let Reach { total, spread, texels, is_tiled } = Reach::of(filter);
        let (room, scale) =
            (filter.region.abs().inflate(spread.x, spread.y), axis_scales(transform));
        let reach = Vec2::new(total.x.min(room.width()), total.y.min(room.height()));
        let finest = |reach: f64, side: f64| {
            (MAX_FILTER_REACH / reach).min(if is_tiled {
                MAX_TILED_SIDE / side
            } else {
                f64::INFINITY
            })
        };
        let texel_scale = Vec2::new(
            scale.x.min(finest(reach.x, room.width())),
            scale.y.min(finest(reach.y, room.height())),
        );
        let is_coarse = texel_scale != scale;
        let to_texels = match transform.as_coeffs() {
            [_, 0.0, 0.0, ..] if !is_coarse => transform,
            _ => Affine::scale_non_uniform(texel_scale.x, texel_scale.y),
        };

        let seen = (to_texels * transform.inverse()).transform_rect_bbox(visible);
        let margin = 2.0 + texels.min(MAX_FILTER_REACH);
        let needed =
            seen.inflate(reach.x * texel_scale.x + margin, reach.y * texel_scale.y + margin);
        let room = to_texels.transform_rect_bbox(room).inflate(margin, margin);
        let overlap = if is_tiled { room } else { needed.intersect(room) };
        let window = overlap.expand();
        (!overlap.is_zero_area()).then(|| Self {
            to_texels: to_texels.then_translate(-window.origin().to_vec2()),
            size: [window.width() as u32, window.height() as u32],
            is_coarse,
        })
    }

    /// Makes the filter's program, and shrinks to the part that it keeps. `ink` is the source's.
    fn program(&mut self, filter: &Filter, ink: Rect) -> Program {
        let program = Program::new(filter, self.size, self.to_texels, ink);
        let [left, top] = program.origin.map(f64::from);
        (self.to_texels, self.size) =
            (self.to_texels.then_translate(Vec2::new(-left, -top)), program.size);
        program
    }
}

impl Encoder<'_> {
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
        let Some(mut window) = Window::new(filter, transform, visible) else { return Ok(()) };
        // A shadow loses little at a lower resolution, but what casts it must stay sharp.
        if window.is_coarse
            && let Some(parts) = filter.split_off_source()
        {
            return parts
                .iter()
                .try_for_each(|part| self.filtered_layer(source, part, placement, calls.clone()));
        }

        let ink = ink_bounds(source.scene, calls.clone(), window.to_texels * placement.inverse());
        let program = window.program(filter, ink);
        let view = window.to_texels * transform.inverse();
        let layer = SurfaceCalls {
            scene: source.scene.clone(),
            calls,
            transform: window.to_texels * placement.inverse(),
            root: view * source.root,
            first_number: source.first_number,
        };
        let images = filter.images().map(|it| SurfaceCalls::of_scene(it.clone(), window.to_texels));
        let contents = SurfaceSource::Calls(once(layer).chain(images).collect());
        let inked = view.inverse().transform_rect_bbox(program.ink().inflate(1.0, 1.0));
        let cover = visible.intersect(inked).inflate(1.0, 1.0).expand();
        let mut record = self.filtered(Surface { source: contents, program }, view, 1.0);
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
        if filter.images().next().is_some() {
            return Err(SceneFault::Unsupported("a backdrop filter with an image").into());
        }
        let shown = intersect(transform.transform_rect_bbox(filter.region), self.space.visible);
        let Some(mut window) = Window::new(filter, transform, intersect(shown, bounds)) else {
            return Ok(records::Draw::default());
        };
        let program = window.program(filter, UNBOUNDED);
        let view = window.to_texels * transform.inverse();
        if scales(view).0 > MAX_BACKDROP_SCALE {
            return Err(SceneFault::Unsupported("a backdrop filter under so strong a skew").into());
        }
        let source = SurfaceSource::Backdrop { items: self.first_item..self.items, view };
        Ok(self.filtered(Surface { source, program }, view, opacity))
    }

    /// A draw that paints with a filter's result. `view` leads from pixels to the window's texels.
    fn filtered(&mut self, surface: Surface, view: Affine, opacity: f32) -> records::Draw {
        let (size, slot) = (surface.program.size, self.add_surface(surface));
        let brush = picture_brush(brush::SURFACE, slot, size, ImageSampler::default());
        self.out.add_brush(brush, view, opacity)
    }

    pub(super) fn add_surface(&mut self, surface: Surface) -> u32 {
        self.surfaces.push(surface);
        self.add_picture(Picture::Surface(self.surfaces.len() - 1))
    }
}

/// How long a unit along each axis becomes.
pub(super) fn axis_scales(transform: Affine) -> Vec2 {
    let [a, b, c, d, ..] = transform.as_coeffs();
    Vec2::new(a.hypot(b), c.hypot(d))
}
