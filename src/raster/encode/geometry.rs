//! The shapes of a draw: a path, or glyphs. What repeats is written once.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};

use super::anchor::{GUARD, OwnAnchor};
use super::contour::control_box;
use super::segments::SegmentWriter;
use super::stroke::StrokeStyle;
use super::{Encoder, Failure, check_finite};
use crate::Scene;
use crate::raster::HashMap;
use crate::raster::records::{Shape, split_affine};
use crate::scene::bounds::{NO_BOUNDS, intersect, is_empty, larger, transformed, union};
use crate::scene::{Call, Elements, Geometry, Glyphs, PlacedGlyphs};

/// Segments that another shape can use.
#[derive(Default)]
pub struct SharedSegments {
    /// Those of the last filled path and of the last stroked one, as a plot's markers repeat them.
    paths: [Option<Written>; 2],
    /// A number for each font, by its address and its size relative to its draw's first.
    fonts: HashMap<(usize, u64), u64>,
    /// By that number and the glyph's.
    glyphs: HashMap<u64, Range<u32>>,
}

struct Written {
    /// The address of the path's points, which outlive the encoder.
    points: usize,
    transform: Affine,
    segments: Range<u32>,
}

impl Encoder<'_> {
    /// Adds what can show of a path to the next draw, and returns its bounds.
    #[inline]
    pub(super) fn path(
        &mut self,
        path: Elements<'_>,
        transform: Affine,
        stroke: Option<&StrokeStyle<'_>>,
    ) -> Result<Rect, Failure> {
        let reach = stroke.map_or(0.0, StrokeStyle::reach);
        let controls = control_box(path, transform)?;
        let bounds = controls.inflate(reach, reach);
        if !self.space.visible.overlaps(bounds) || stroke.is_some_and(|it| !it.has_width()) {
            return Ok(NO_BOUNDS);
        }
        let is_stroked = stroke.is_some_and(|stroke| !stroke.is_wide());
        let is_trimmed = !GUARD.contains_rect(controls);
        let is_plain = !is_trimmed && stroke.is_none_or(|it| is_stroked && !it.is_dashed());

        let (points, slot) = (path.points.as_ptr().addr(), usize::from(is_stroked));
        if let Some(last) = &self.shared.paths[slot]
            && (is_plain && last.points == points)
            && last.transform.as_coeffs()[..4] == transform.as_coeffs()[..4]
        {
            let offset = transform.translation() - last.transform.translation();
            self.push_shape(last.segments.clone(), offset, is_stroked);
        } else {
            let seen = self.space.visible.inflate(reach, reach);
            if let Some(stroke) = stroke.filter(|stroke| stroke.is_dashed()) {
                self.count_dashes(stroke.count_dashes(path, transform, seen))?;
            }
            let segments = self.write(|out| match stroke {
                Some(stroke) => out.stroke(path, transform, stroke, seen, is_trimmed),
                None => out.fill(path, transform, is_trimmed),
            });
            if is_plain {
                self.shared.paths[slot] =
                    Some(Written { points, transform, segments: segments.clone() });
            }
            self.push_shape(segments, Vec2::ZERO, is_stroked);
        }
        Ok(intersect(bounds, GUARD))
    }

    /// The same for glyphs. Their outlines stay in the font's units, and `matrix` is set for them.
    pub(super) fn glyphs(
        &mut self,
        glyphs: &PlacedGlyphs,
        transform: Affine,
        matrix: &mut Option<[f32; 4]>,
    ) -> Result<Rect, Failure> {
        check_finite(glyphs.is_finite(), "path")?;
        let Some(first) = glyphs.runs.iter().find(|run| !run.placed.is_empty() && run.scale > 0.0)
        else {
            return Ok(NO_BOUNDS);
        };
        let bounds = transformed(glyphs.bounds(), transform);
        if !GUARD.contains_rect(bounds) {
            return glyphs.paths().try_fold(NO_BOUNDS, |bounds, (path, place)| {
                Ok(union(bounds, self.path(path, transform * place, None)?))
            });
        }
        if !self.space.visible.overlaps(bounds) {
            return Ok(NO_BOUNDS);
        }
        *matrix = Some(split_affine(transform.pre_scale(first.scale)).0);
        for run in &glyphs.runs {
            self.glyph_run(run, run.scale / first.scale, transform.pre_translate(glyphs.offset));
        }
        Ok(bounds)
    }

    fn glyph_run(&mut self, run: &Glyphs, scale: f64, transform: Affine) {
        let (key, fonts) =
            ((Arc::as_ptr(&run.outlines).addr(), scale.to_bits()), self.shared.fonts.len());
        let font = *self.shared.fonts.entry(key).or_insert((fonts as u64) << 32);
        for &(id, origin) in &run.placed {
            let key = font | u64::from(id);
            let segments = self.shared.glyphs.get(&key).cloned().unwrap_or_else(|| {
                let elements = run.outline(id);
                let segments = self.write(|out| out.fill(elements, Affine::scale(scale), false));
                self.shared.glyphs.insert(key, segments.clone());
                segments
            });
            self.push_shape(segments, (transform * origin).to_vec2(), false);
        }
    }

    /// Returns the segments that `contours` writes.
    #[inline]
    pub(super) fn write(&mut self, contours: impl FnOnce(SegmentWriter<'_>)) -> Range<u32> {
        let first = self.out.segments.len() as u32;
        contours(SegmentWriter::new(&mut self.out.segments, &mut self.out.points));
        first..self.out.segments.len() as u32
    }

    #[inline]
    pub(super) fn push_shape(&mut self, segments: Range<u32>, offset: Vec2, is_stroked: bool) {
        let (offset, draw) = ([offset.x as f32, offset.y as f32], self.slice.draws.len() as u32);
        self.out.shapes.push(Shape { offset, draw, first_segment: segments.start });
        self.out.shape_heads.push(self.slice.heads as u32);
        self.slice.shapes.end += 1;
        self.slice.heads += (segments.len() as u64) << u32::from(is_stroked);
    }
}

/// The anchor of the space that holds all of some calls, if there is one. They have nothing whose
/// encoding depends on the view.
pub fn extent(scene: &Scene, calls: Range<usize>) -> Option<OwnAnchor> {
    let (scene, mut bounds, mut most_reach) = (scene.contents(), NO_BOUNDS, 0.0);
    for call in &scene.calls[calls] {
        let Some(region) = call.region() else { continue };
        let (transform, mut own, mut reach) =
            (scene.transform(region.transform), scene.path(region).bounds(), 0.0);
        if let Call::Draw(draw) = call {
            if let Geometry::Glyphs(id) = draw.geometry {
                own = scene.glyphs[id].bounds();
            }
            reach =
                draw.stroke.map_or(0.0, |id| StrokeStyle::most_reach(scene.stroke(id), transform));
        }
        if !is_empty(own) {
            let placed = if region.transform.is_some() { transformed(own, transform) } else { own };
            (bounds, most_reach) =
                (union(bounds, placed.inflate(reach, reach)), larger(reach, most_reach));
        }
    }
    OwnAnchor::new(bounds, most_reach)
}
