//! One link of a polyline to a closed contour, with the wedge of the join at its end, or
//! to one side of a polygon.

use kurbo::{Point, Vec2};

use super::cut::Cutter;
use super::flatten::pen_of;
use super::place::{Located, Sample};
use super::{Job, fixed};
use crate::raster::clip::{clamp_line, clip_line};
use crate::raster::outline::turns_away;
use crate::raster::records::series_kind;
use crate::raster::records::style::{BEVEL, ROUND, STROKED};

impl Job<'_> {
    pub fn link(&self, item: Located<'_>, series: usize, index: usize, cutter: &mut Cutter<'_>) {
        let run = &self.list.series[series];
        let (Some(first), Some(second)) =
            (self.sample(series, index), self.sample(series, index + 1))
        else {
            return;
        };
        if item.draw.style & STROKED == 0 {
            let corners = clamp_line(
                [first.position, second.position],
                cutter.tiles().in_pixels().inflate(1.0, 1.0),
            );
            corners.into_iter().for_each(|at| cutter.line_to(fixed(at.to_vec2())));
            if index + 2 == run.points as usize {
                cutter.close();
            }
            return;
        }
        let pen = pen_of(item, first.size);
        let visible = cutter.tiles().in_pixels().inflate(pen.reach(), pen.reach());
        let clipped = clip_line([first.position, second.position], visible);
        let Some(ends) = clipped.filter(|_| first.position != second.position) else { return };
        let [start, end] = ends.map(Point::to_vec2);

        let direction_of = |from: Sample, to: Sample| {
            pen.direction(to.position - from.position, Vec2::new(1.0, 0.0))
        };
        let can_join =
            |a: Sample, b: Sample| run.kind == series_kind::POLYLINE && a.position != b.position;
        let direction = direction_of(first, second);
        // Where no join can be made, as at a repeated point, a round end stands in for one.
        let start_cap =
            match index.checked_sub(1).and_then(|previous| self.sample(series, previous)) {
                Some(previous) if can_join(previous, first) => BEVEL,
                Some(_) => ROUND,
                None => pen.start_cap(),
            };
        let (after, shape) = match self.sample(series, index + 2) {
            Some(next) if can_join(second, next) => (direction_of(second, next), pen.join()),
            Some(_) => (-direction, ROUND),
            None => (-direction, pen.end_cap()),
        };

        let mut emit = |point| cutter.line_to(fixed(point));
        let side = pen.offset(direction);
        [start + side, end + side].into_iter().for_each(&mut emit);
        if turns_away(direction, after) {
            pen.corner(end, direction, after, shape, &mut emit);
            [end + pen.offset(after), end].into_iter().for_each(&mut emit);
        } else {
            [end, end + pen.offset(-after)].into_iter().for_each(&mut emit);
            pen.corner(end, -after, -direction, shape, &mut emit);
        }
        [end - side, start - side].into_iter().for_each(&mut emit);
        pen.corner(start, -direction, direction, start_cap, &mut emit);
        cutter.close();
    }
}
