//! An item's segments to closed contours.

use kurbo::{Affine, Point, Vec2};

use super::cut::Cutter;
use super::place::Located;
use super::{Fixed, Job, apply, fixed, to_point};
use crate::raster::encode::Block;
use crate::raster::outline::{self, Curve, Origin, Outliner, Pen};
use crate::raster::records::{PIXEL, Segment, flags, join_affine, series_kind, style};

const IDENTITY: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

/// What a run of items goes through.
pub struct Flattener<'a> {
    pub cutter: Cutter<'a>,
    outliner: Outliner<Fixed>,
    /// Among its instance's, the shape after the last item's. It mostly begins the next item.
    next_shape: usize,
}

impl<'a> Flattener<'a> {
    pub fn new(cutter: Cutter<'a>) -> Self {
        Self { cutter, outliner: Outliner::default(), next_shape: 0 }
    }
}

impl Job<'_> {
    /// Hands the outline of `item` to the cutter.
    pub fn flatten(&self, item: Located<'_>, out: &mut Flattener<'_>) {
        let pen = |scale| (item.draw.style & style::STROKED != 0).then(|| pen_of(item, scale));
        let Some((series, index)) = item.series() else {
            return self.flatten_shapes(item, pen(1.0).as_ref(), out);
        };
        let (run, cutter) = (&self.list.series[series], &mut out.cutter);
        match run.kind {
            series_kind::POLYLINE => {
                (0..run.points as usize - 1).for_each(|link| self.link(item, series, link, cutter))
            }
            series_kind::LINKS => self.link(item, series, index, cutter),
            _ => {
                let Some(sample) = self.sample(series, index) else { return };
                let centre = fixed(sample.position.to_vec2());
                let view = self.view.with_translation(Vec2::ZERO)
                    * self.point_matrix(series, index, sample.size);
                let place = |point| centre.displaced((view * to_point(point)).to_vec2());
                let tracer = Tracer { block: &item.block.block, view, place };
                tracer.shape(run.first_segment, run.shape_heads, pen(1.0).as_ref(), out);
            }
        }
    }

    fn flatten_shapes(&self, item: Located<'_>, pen: Option<&Pen>, out: &mut Flattener<'_>) {
        let (instance, block) = (item.instance, &*item.block.block);
        let own = instance.first_shape as usize..(instance.first_shape + instance.shapes) as usize;
        let (shapes, heads) = (&block.shapes[own.clone()], &block.shape_heads[own]);
        let matrix =
            if item.draw.style & style::TRANSFORMED != 0 { item.draw.matrix } else { IDENTITY };
        let view = item.view.with_translation(Vec2::ZERO) * join_affine(matrix, [0.0; 2]);

        let first = match shapes.get(out.next_shape.wrapping_sub(1)..=out.next_shape) {
            Some([last, next]) if last.draw < item.index && item.index <= next.draw => {
                out.next_shape
            }
            _ => shapes.partition_point(|shape| shape.draw < item.index),
        };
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
            Tracer { block, view, place }.shape(shape.first_segment, end - heads[index], pen, out);
            out.next_shape = index + 1;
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
    fn shape(&self, first_segment: u32, heads: u32, pen: Option<&Pen>, out: &mut Flattener<'_>) {
        let count = heads >> u32::from(pen.is_some());
        let mut rest = &self.block.segments[first_segment as usize..][..count as usize];
        while let Some(contour) =
            rest.first().and_then(|first| rest.split_off(..=first.span as usize))
        {
            match pen {
                Some(pen) => self.stroke(contour, pen, out),
                None => self.fill(contour, &mut out.cutter),
            }
        }
    }

    fn fill(&self, contour: &[Segment], cutter: &mut Cutter<'_>) {
        for &segment in contour {
            let origin = self.origin(segment);
            cutter.line_to(origin);
            let cubic = (segment.point_and_flags & flags::CUBIC != 0).then(|| self.curve(segment));
            if let Some(curve) = cubic.filter(|curve| can_touch(origin, curve, 1.0, cutter)) {
                outline::flatten(&curve, |offset| cutter.line_to(origin.displaced(offset)));
            }
        }
        cutter.close();
    }

    fn stroke(&self, contour: &[Segment], pen: &Pen, out: &mut Flattener<'_>) {
        let (Flattener { cutter, outliner, .. }, reach) = (out, pen.reach());
        for &segment in contour {
            let (origin, curve) = (self.origin(segment), self.curve(segment));
            outliner.add(pen, origin, &curve, can_touch(origin, &curve, reach, cutter));
        }
        let is_loop = contour[0].point_and_flags & flags::OPEN == 0;
        outliner.finish(pen, is_loop, |vertices| cutter.polygon(vertices));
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
#[inline(always)]
fn can_touch(origin: Fixed, curve: &Curve, reach: f64, cutter: &Cutter<'_>) -> bool {
    let [left, top, right, bottom] = cutter.tiles().in_fixed_point();
    if (left..right).contains(&origin[0]) && (top..bottom).contains(&origin[1]) {
        return true;
    }
    let start = Point::new(origin[0].into(), origin[1].into()).to_vec2() / f64::from(PIXEL);
    curve.control_box(start.to_point()).inflate(reach, reach).overlaps(cutter.tiles().in_pixels())
}
