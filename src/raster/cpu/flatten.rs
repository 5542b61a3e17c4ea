//! An item's segments to closed contours.

use kurbo::{Affine, Point, Vec2};

use super::cut::Cutter;
use super::place::Located;
use super::{Fixed, Job, apply, displaced, to_point};
use crate::raster::encode::Block;
use crate::raster::outline::{self, Curve, Pen, Side};
use crate::raster::records::{PIXEL, Segment, flags, join_affine, series_kind, style};

const IDENTITY: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

impl Job<'_> {
    /// Hands the outline of `item` to `cutter`.
    pub fn flatten(&self, item: Located<'_>, cutter: &mut Cutter) {
        let pen = |scale| (item.draw.style & style::STROKED != 0).then(|| pen_of(item, scale));
        let Some((series, index)) = item.series() else {
            return self.flatten_shapes(item, pen(1.0).as_ref(), cutter);
        };
        let run = &self.list.series[series];
        match run.kind {
            series_kind::POLYLINE => {
                (0..run.points as usize - 1).for_each(|link| self.link(item, series, link, cutter))
            }
            series_kind::LINKS => self.link(item, series, index, cutter),
            _ => {
                let Some(sample) = self.sample(series, index) else { return };
                let centre = displaced([0; 2], sample.position.to_vec2());
                let view = self.view.with_translation(Vec2::ZERO)
                    * self.point_matrix(series, index, sample.size);
                let place = |point| displaced(centre, (view * to_point(point)).to_vec2());
                let tracer = Tracer { block: &item.block.block, view, place };
                tracer.shape(run.first_segment, run.shape_heads, pen(1.0).as_ref(), cutter);
            }
        }
    }

    fn flatten_shapes(&self, item: Located<'_>, pen: Option<&Pen>, cutter: &mut Cutter) {
        let (instance, block) = (item.instance, &*item.block.block);
        let own = instance.first_shape as usize..(instance.first_shape + instance.shapes) as usize;
        let (shapes, heads) = (&block.shapes[own.clone()], &block.shape_heads[own]);
        let matrix =
            if item.draw.style & style::TRANSFORMED != 0 { item.draw.matrix } else { IDENTITY };
        let view = item.view.with_translation(Vec2::ZERO) * join_affine(matrix, [0.0; 2]);

        let first = shapes.partition_point(|shape| shape.draw < item.index);
        for (index, shape) in
            (first..).zip(shapes[first..].iter().take_while(|it| it.draw == item.index))
        {
            let end = heads.get(index + 1).copied().unwrap_or(instance.heads);
            let place = |point| {
                self.to_fixed(apply(
                    instance.matrix,
                    instance.offset,
                    apply(matrix, shape.offset, point),
                ))
            };
            Tracer { block, view, place }.shape(
                shape.first_segment,
                end - heads[index],
                pen,
                cutter,
            );
        }
    }
}

/// The pen of a stroke whose width is multiplied by `scale`.
pub fn pen_of(Located { draw, view, .. }: Located<'_>, scale: f64) -> Pen {
    let view = if draw.style & style::NON_SCALING != 0 { Affine::IDENTITY } else { view };
    Pen::new(
        view * join_affine(draw.matrix, [0.0; 2]).pre_scale(scale),
        draw.miter_limit.into(),
        draw.style,
    )
}

/// Segments of a block on their way to pixels.
struct Tracer<'a, P> {
    block: &'a Block,
    /// For their legs.
    view: Affine,
    /// For their starts.
    place: P,
}

impl<P: Fn([f32; 2]) -> Fixed> Tracer<'_, P> {
    fn shape(&self, first_segment: u32, heads: u32, pen: Option<&Pen>, cutter: &mut Cutter) {
        let count = heads >> u32::from(pen.is_some());
        let mut rest = &self.block.segments[first_segment as usize..][..count as usize];
        while let Some(contour) =
            rest.first().and_then(|first| rest.split_off(..=first.span as usize))
        {
            match pen {
                Some(pen) => self.stroke(contour, pen, cutter),
                None => self.fill(contour, cutter),
            }
            cutter.close();
        }
    }

    fn fill(&self, contour: &[Segment], cutter: &mut Cutter) {
        for &segment in contour {
            let origin = self.origin(segment);
            cutter.line_to(origin);
            let cubic = (segment.point_and_flags & flags::CUBIC != 0).then(|| self.curve(segment));
            if let Some(curve) = cubic.filter(|curve| can_touch(origin, curve, 1.0, cutter)) {
                outline::flatten(&curve, |offset| cutter.line_to(displaced(origin, offset)));
            }
        }
    }

    fn stroke(&self, contour: &[Segment], pen: &Pen, cutter: &mut Cutter) {
        let (is_loop, last) = (contour[0].point_and_flags & flags::OPEN == 0, contour.len() - 1);
        for is_reversed in [false, true] {
            let at = |step: usize| contour[if is_reversed { last - step } else { step }];
            let mut curve = self.curve(at(0));
            for step in 0..=last {
                let next = if step < last { Some(step + 1) } else { is_loop.then_some(0) };
                let (origin, following) =
                    (self.origin(at(step)), next.map(|next| self.curve(at(next))));
                let is_visible = can_touch(origin, &curve, pen.reach(), cutter);
                let mut emit = |offset| cutter.line_to(displaced(origin, offset));
                Side { curve, is_reversed, following }.outline(pen, is_visible, &mut emit);
                curve = following.unwrap_or(curve);
            }
            if is_loop {
                cutter.close();
            }
        }
    }

    #[inline]
    fn point(&self, segment: Segment, index: usize) -> [f32; 2] {
        self.block.points[(segment.point_and_flags >> flags::FLAG_BITS) as usize + index]
    }

    #[inline]
    fn origin(&self, segment: Segment) -> Fixed {
        (self.place)(self.point(segment, 0))
    }

    #[inline]
    fn curve(&self, segment: Segment) -> Curve {
        let leg = |index| (self.view * to_point(self.point(segment, index))).to_vec2();
        if segment.point_and_flags & flags::CUBIC != 0 {
            Curve::cubic([leg(1), leg(2), leg(3)])
        } else {
            Curve::line(leg(1))
        }
    }
}

/// Whether anything within `reach` pixels of the curve can lie in the cutter's tiles.
#[inline]
fn can_touch(origin: Fixed, curve: &Curve, reach: f64, cutter: &Cutter) -> bool {
    let start = Point::new(origin[0].into(), origin[1].into()).to_vec2() / f64::from(PIXEL);
    curve.control_box(start.to_point()).inflate(reach, reach).overlaps(cutter.tiles().in_pixels())
}
