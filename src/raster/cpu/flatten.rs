//! An item's segments to closed contours.

use std::ops::Range;

use kurbo::{Affine, Point, Vec2};

use super::cut::Cutter;
use super::place::Item;
use super::{Fixed, Job, displaced, to_point};
use crate::raster::outline::{self, Curve, Pen, Side};
use crate::raster::records::{PIXEL, Segment, flags, join_affine, series_kind};

impl Job<'_> {
    /// Hands the outline of `item` to `cutter`.
    pub fn flatten(&self, item: Item, cutter: &mut Cutter) {
        let Some((series, index)) = item.instance else {
            let range = self.encoding.draw_segments[item.draw].clone();
            return self.trace(
                item,
                &self.encoding.segments,
                range,
                self.view.with_translation(Vec2::ZERO),
                |point| self.to_fixed(point),
                cutter,
            );
        };
        let run = &self.encoding.series[series];
        match run.kind {
            series_kind::POLYLINE => {
                (0..run.points as usize - 1).for_each(|link| self.link(series, link, cutter))
            }
            series_kind::LINKS => self.link(series, index, cutter),
            _ => {
                let Some(sample) = self.sample(series, index) else { return };
                let centre = displaced([0; 2], sample.position.to_vec2());
                let view = self.view.with_translation(Vec2::ZERO)
                    * self.instance_matrix(series, index, sample.size);
                let place = |point| displaced(centre, (view * to_point(point)).to_vec2());
                let range = run.first_segment..run.first_segment + run.segments;
                self.trace(item, &self.encoding.shapes, range, view, place, cutter);
            }
        }
    }

    pub fn pen(&self, draw: usize, scale: f64) -> Pen {
        let draw = &self.encoding.draws[draw];
        Pen::new(
            self.view * join_affine(draw.pen, [0.0; 2]).pre_scale(scale),
            draw.miter_limit.into(),
            draw.style,
        )
    }

    fn trace(
        &self,
        item: Item,
        segments: &[Segment],
        range: Range<u32>,
        view: Affine,
        place: impl Fn([f32; 2]) -> Fixed,
        cutter: &mut Cutter,
    ) {
        let visible = cutter.tiles().in_pixels();
        let mut pen = None;
        for index in range {
            let segment = segments[index as usize];
            let origin = place(self.encoding.points[segment.point as usize]);
            let can_touch = |curve: &Curve, reach: f64| {
                let start =
                    Point::new(origin[0].into(), origin[1].into()).to_vec2() / f64::from(PIXEL);
                curve.control_box(start.to_point()).inflate(reach, reach).overlaps(visible)
            };
            let mut emit = |offset| cutter.line_to(displaced(origin, offset));
            if segment.flags & flags::STROKED != 0 {
                let pen = pen.get_or_insert_with(|| self.pen(item.draw, 1.0));
                let is_joined = segment.flags & flags::CAPPED == 0;
                let side = Side {
                    curve: self.curve(segment, view),
                    is_reversed: segment.flags & flags::REVERSED != 0,
                    following: is_joined.then(|| self.curve(segments[segment.next as usize], view)),
                };
                side.outline(pen, can_touch(&side.curve, pen.reach()), &mut emit);
            } else {
                emit(Vec2::ZERO);
                let cubic = (segment.flags & flags::CUBIC != 0).then(|| self.curve(segment, view));
                if let Some(curve) = cubic.filter(|curve| can_touch(curve, 1.0)) {
                    outline::flatten(&curve, emit);
                }
            }
            if segment.next <= index {
                cutter.close();
            }
        }
    }

    fn curve(&self, segment: Segment, view: Affine) -> Curve {
        let leg = |index: u32| {
            (view * to_point(self.encoding.points[(segment.point + index) as usize])).to_vec2()
        };
        if segment.flags & flags::CUBIC != 0 {
            Curve::cubic([leg(1), leg(2), leg(3)])
        } else {
            Curve::line(leg(1))
        }
    }
}
