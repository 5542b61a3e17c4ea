//! Draws whose geometry comes from device buffers.

use kurbo::{Affine, Rect, Vec2};

use super::anchor::{GUARD, MAX_REACH};
use super::contour::control_box;
use super::segments::SegmentWriter;
use super::stroke::StrokeStyle;
use super::{Encoder, Failure, MAX_COUNT, check_finite, pack_bounds};
use crate::raster::records::{self, NONE, series_kind, split_affine};
use crate::scene::{Draw, Geometry};
use crate::{Error, SceneFault, Series};

impl Encoder<'_> {
    pub(super) fn series(
        &mut self,
        draw: &Draw,
        source: &Series,
        record: records::Draw,
        transform: Affine,
        stroke: Option<&StrokeStyle<'_>>,
    ) -> Result<(), Failure> {
        let points = source.positions.len() as u64;
        let kind = match draw.geometry {
            Geometry::Polyline(_) if source.sizes.is_none() && source.colors.is_none() => {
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

        let first_segment = self.out.shapes.len();
        let shape_bounds =
            if kind == series_kind::SHAPES { self.shape(draw, stroke)? } else { Rect::ZERO };
        let segments = (self.out.shapes.len() - first_segment) as u64;
        let links =
            if stroke.is_some_and(StrokeStyle::has_width) { points.saturating_sub(1) } else { 0 };
        let (items, heads) = match kind {
            series_kind::SHAPES => (points, points.saturating_mul(segments)),
            series_kind::POLYLINE => (1, links),
            _ => (links, links),
        };
        let out = &mut *self.out;
        if heads == 0 {
            // With no edges it is a plain empty path, which still shows if it is inverted.
            let bounds =
                if draw.region.invert { record.bounds } else { pack_bounds(super::NO_BOUNDS) };
            out.push_draw(records::Draw { bounds, ..record }, 1);
            return Ok(());
        }
        Error::check_limit("paths in a scene", u64::from(out.items) + items, MAX_COUNT)?;
        Error::check_limit(
            "segments in a scene",
            heads.saturating_add(out.series_heads.into()),
            MAX_COUNT,
        )?;
        Error::check_limit(
            "values in a scene's series",
            u64::from(out.column_words) + 6 * points,
            MAX_COUNT,
        )?;

        let mut column = |words_each: u32| {
            let start = out.column_words;
            out.column_words += words_each * points as u32;
            start
        };
        let positions = column(2);
        let sizes = source.sizes.as_ref().map_or(NONE, |_| column(1));
        let colors = source.colors.as_ref().map_or(NONE, |_| column(1));
        let axes = source.axes.as_ref().map_or(NONE, |_| column(2));
        out.series.push(records::Series {
            matrix,
            shape_bounds: pack_bounds(shape_bounds),
            offset,
            reach: reach as f32,
            kind,
            draw: out.draws.len() as u32,
            first_item: out.items,
            items: items as u32,
            first_head: out.series_heads,
            first_segment: first_segment as u32,
            segments: segments as u32,
            points: points as u32,
            positions,
            sizes,
            colors,
            axes,
            padding: 0,
        });
        out.sources.push(source.clone());
        out.series_heads += heads as u32;
        out.push_draw(record, items as u32);
        Ok(())
    }

    /// Writes the shape that a series places, and returns the box around its control points.
    fn shape(&mut self, draw: &Draw, stroke: Option<&StrokeStyle<'_>>) -> Result<Rect, Failure> {
        let (elements, transform) =
            (self.scene.elements(&draw.region), self.anchor.with_translation(Vec2::ZERO));
        let bounds = control_box(elements, transform)?;
        let extent = [-bounds.x0, -bounds.y0, bounds.x1, bounds.y1].into_iter().fold(0.0, f64::max);
        Error::check_limit("the extent of a series' shape", extent.ceil() as u64, GUARD.x1 as u64)?;
        SegmentWriter::new(&mut self.out.shapes, &mut self.out.points, 0)
            .contours(elements, transform, stroke, false);
        Ok(bounds)
    }
}
