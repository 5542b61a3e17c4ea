//! Draws whose geometry comes from device buffers.

use std::ops::Range;

use kurbo::{Affine, Rect, Vec2};

use super::anchor::{GUARD, MAX_REACH, UNBOUNDED};
use super::contour::control_box;
use super::stroke::StrokeStyle;
use super::{Encoder, Failure, MAX_COUNT, Source, check_finite, pack_bounds};
use crate::raster::records::{self, series_kind, split_affine};
use crate::scene::bounds::NO_BOUNDS;
use crate::scene::{Draw, Elements, Geometry};
use crate::{Error, SceneFault, Series};

impl Encoder<'_> {
    /// Adds the draw. If it has any edges, returns how many heads, and its record with neither its
    /// block, its heads nor its columns placed.
    pub fn series(
        &mut self,
        source: &Source<'_>,
        draw: &Draw,
        series: &Series,
    ) -> Result<Option<(records::Series, u64)>, Failure> {
        let (transform, to_shape) =
            (source.transform_of(&draw.region)?, source.root.with_translation(Vec2::ZERO));
        let stroke = self.stroke_style(source, draw, to_shape)?;
        let stroke = stroke.as_ref();
        let record = self.record(source, draw, transform, UNBOUNDED, stroke)?;
        let points = series.positions.len() as u64;
        let kind = match draw.geometry {
            Geometry::Polyline(_) if series.sizes.is_none() && series.colors.is_none() => {
                series_kind::POLYLINE
            }
            Geometry::Polyline(_) => series_kind::LINKS,
            _ => series_kind::SHAPES,
        };
        if kind != series_kind::SHAPES && stroke.is_some_and(StrokeStyle::is_dashed) {
            return Err(SceneFault::Unsupported("a dashed polyline from a device buffer").into());
        }
        if kind != series_kind::POLYLINE && draw.region.invert {
            return Err(SceneFault::Unsupported("an inverted series of several paths").into());
        }
        let reach = stroke.map_or(0.0, StrokeStyle::reach);
        Error::check_limit("the reach of a series' stroke", reach.ceil() as u64, MAX_REACH as u64)?;
        let (matrix, offset) = split_affine(transform);
        check_finite(matrix.iter().chain(&offset).all(|value| value.is_finite()), "transform")?;

        let path = source.scene.contents().path(&draw.region);
        let (shape_bounds, segments) = match kind {
            series_kind::SHAPES => self.series_shape(path, to_shape, stroke)?,
            _ => (Rect::ZERO, 0..0),
        };
        let shape_heads = (segments.len() as u64) << u32::from(stroke.is_some());
        // A polyline with no stroke is filled.
        let links =
            if stroke.is_none_or(StrokeStyle::has_width) { points.saturating_sub(1) } else { 0 };
        let (items, heads) = match kind {
            series_kind::SHAPES => (points, points.saturating_mul(shape_heads)),
            series_kind::POLYLINE => (1, links),
            _ => (links, links),
        };
        if heads == 0 {
            // With no edges it is a plain empty path, which still shows if it is inverted.
            let bounds = if draw.region.invert { record.bounds } else { pack_bounds(NO_BOUNDS) };
            self.push_draw(records::Draw { bounds, ..record }, 1);
            return Ok(None);
        }
        Error::check_limit("paths in a scene", u64::from(self.items) + items, MAX_COUNT)?;
        let series = records::Series {
            matrix,
            shape_bounds: pack_bounds(shape_bounds),
            offset,
            reach: reach as f32,
            kind,
            draw: self.out.draws.len() as u32,
            first_item: self.items,
            first_segment: segments.start,
            shape_heads: shape_heads as u32,
            points: points as u32,
            ..Default::default()
        };
        self.push_draw(record, items as u32);
        Ok(Some((series, heads)))
    }

    /// Writes the shape that a series places, and returns the box around its control points.
    fn series_shape(
        &mut self,
        path: Elements<'_>,
        transform: Affine,
        stroke: Option<&StrokeStyle<'_>>,
    ) -> Result<(Rect, Range<u32>), Failure> {
        let bounds = control_box(path, transform)?;
        let extent = [-bounds.x0, -bounds.y0, bounds.x1, bounds.y1].into_iter().fold(0.0, f64::max);
        Error::check_limit("the extent of a series' shape", extent.ceil() as u64, GUARD.x1 as u64)?;
        if let Some(stroke) = stroke.filter(|stroke| stroke.is_dashed()) {
            self.count_dashes(stroke.count_dashes(path, transform, UNBOUNDED))?;
        }
        let segments = self.write(|out| match stroke {
            Some(stroke) if !stroke.has_width() => {}
            Some(stroke) => out.stroke(path, transform, stroke, UNBOUNDED, false),
            None => out.fill(path, transform, false),
        });
        Ok((bounds, segments))
    }
}
