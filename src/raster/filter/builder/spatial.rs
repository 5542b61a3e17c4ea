//! The effects that move texels, or mix each with its neighbours.

use std::array::from_fn;
use std::f64::consts::TAU;

use kurbo::{Rect, Vec2};
use peniko::Extend;

use super::crop::{EMPTY, grown, intersect, moved, union};
use super::{Builder, SLACK};
use crate::raster::encode::extend_mode;
use crate::raster::filter::step::{FLOOD, Op, Operand, TEXEL_PARTS};
use crate::scene::filter::{Channel, Kernel};

/// From this deviation on, three boxes stand in for a Gaussian, as the SVG specification allows.
const BOX_DEVIATION: f64 = 2.0;
/// A blur this narrow, in texels, changes no level.
const LEAST_DEVIATION: f64 = 0.2;
/// Nor does a move by this part of a texel.
const LEAST_FRACTION: f64 = 1.0 / 512.0;
/// A box over more texels than this is cheaper as a difference of prefix sums.
const MAX_NARROW_BOX: f64 = 64.0;

impl Builder {
    /// Whole texels take no step. A fraction mixes two such moves.
    pub(super) fn offset(&mut self, input: Operand, by: Vec2) -> Operand {
        let by = self.to_vector(by);
        let whole = by.map(|length| (length + LEAST_FRACTION).floor());
        let mut last = shifted(input, whole.map(|length| length as i32));
        for axis in 0..2 {
            let fraction = by[axis] - whole[axis];
            if fraction > LEAST_FRACTION {
                let k = [0.0, 1.0 - fraction, fraction, 0.0].map(|weight| weight as f32);
                last = self.arithmetic([last, shifted(last, along(axis, 1))], k);
            }
        }
        last
    }

    pub(super) fn blur(&mut self, mut last: Operand, deviation: Vec2) -> Operand {
        for (axis, deviation) in self.to_vector(deviation).map(f64::abs).into_iter().enumerate() {
            if deviation >= BOX_DEVIATION {
                // A box of even width is off centre, so one leans each way and the third is wider.
                let width = (0.75 * TAU.sqrt() * deviation).round();
                let (long, short) = ((0.5 * width).floor(), (0.5 * (width - 1.0)).floor());
                for reach in [[long, short], [short, long], [long, long]] {
                    last = self.box_blur(last, axis, reach);
                }
            } else if deviation >= LEAST_DEVIATION {
                let (radius, terms) = ((3.0 * deviation).ceil(), [deviation as f32, 0.0, 0.0, 0.0]);
                let ink = grown(last.crop, along(axis, radius as i32), along(axis, radius as i32));
                last = self.push(Op::Gaussian, &[last], axis as u32, terms, ink);
            }
        }
        last
    }

    fn box_blur(&mut self, mut input: Operand, axis: usize, [back, ahead]: [f64; 2]) -> Operand {
        if input.plane == FLOOD {
            input = self.copy(input);
        }
        let texels = (back + ahead + 1.0).min(self.size[axis].into());
        let op = if texels > MAX_NARROW_BOX { Op::WideBox } else { Op::NarrowBox };
        let ink = grown(input.crop, along(axis, ahead as i32), along(axis, back as i32));
        self.push(op, &[input], axis as u32, [back as f32, ahead as f32, 0.0, 0.0], ink)
    }

    /// The least or the greatest of two moved copies doubles the width that has been searched, so
    /// the steps go with the logarithm of the radius.
    pub(super) fn morphology(
        &mut self,
        op: Op,
        mut last: Operand,
        radius: Vec2,
        region: Rect,
    ) -> Operand {
        let longest = region.abs().size();
        let radius = Vec2::new(radius.x.min(longest.width), radius.y.min(longest.height));
        for (axis, radius) in self.to_vector(radius).into_iter().enumerate() {
            let radius = radius.abs().round() as i32;
            let (mut back, mut ahead) = (0, 0);
            while back < radius || ahead < radius {
                let width = back + ahead + 1;
                let more_ahead = (width / 2).min(radius - ahead);
                let more_back = (width - more_ahead).min(radius - back);
                let copies = [more_back, -more_ahead].map(|by| shifted(last, along(axis, by)));
                let join = if op == Op::Least { intersect } else { union };
                last = self.push(op, &copies, 0, [0.0; 4], join(copies[0].crop, copies[1].crop));
                (back, ahead) = (back + more_back, ahead + more_ahead);
            }
        }
        last
    }

    pub(super) fn convolve(&mut self, input: Operand, kernel: &Kernel) -> Operand {
        let first = self.tabulate(&[kernel.bias, kernel.keeps_alpha.into()]);
        self.tables.extend(kernel.weights.iter().rev());
        let [size, anchor] = [kernel.size(), kernel.anchor].map(|it| it.map(|it| it as i32));
        let ink = match kernel {
            Kernel { keeps_alpha: true, .. } => input.crop,
            Kernel { bias, .. } if *bias > 0.0 => self.whole(),
            _ => grown(input.crop, from_fn(|axis| size[axis] - 1 - anchor[axis]), anchor),
        };
        let terms = [size[0], size[1], anchor[0], anchor[1]].map(|term| term as f32);
        self.push(Op::Convolve, &[input], first, terms, ink)
    }

    pub(super) fn displace(
        &mut self,
        inputs: [Operand; 2],
        scale: f64,
        channels: [Channel; 2],
    ) -> Operand {
        let scale @ [x, y] = self.to_vector(Vec2::splat(scale));
        let reach = scale.map(|scale| (0.5 * scale.abs()).ceil() as i32);
        let terms = [x as f32, y as f32, (channels[0] as u8).into(), (channels[1] as u8).into()];
        self.push(Op::Displace, &inputs, 0, terms, grown(inputs[0].crop, reach, reach))
    }

    /// A tile need not be whole texels long, or its copies would drift from their places.
    pub(super) fn extend(&mut self, input: Operand, tile: Rect, extend: Extend) -> Operand {
        let [width, height] = self.size.map(f64::from);
        let tile =
            self.to_texels.transform_rect_bbox(tile).intersect(Rect::new(0.0, 0.0, width, height));
        let sides @ [left, top, right, bottom] = [tile.x0, tile.y0, tile.x1, tile.y1].map(|side| {
            let parts = if (side - side.round()).abs() < SLACK { 1.0 } else { TEXEL_PARTS.into() };
            ((side * parts).round() / parts) as f32
        });
        let is_blank = input.crop == EMPTY || left == right || top == bottom;
        let ink = if is_blank { EMPTY } else { self.whole() };
        self.push(Op::Extend, &[input], extend_mode(extend), sides, ink)
    }
}

fn along(axis: usize, length: i32) -> [i32; 2] {
    if axis == 0 { [length, 0] } else { [0, length] }
}

fn shifted(input: Operand, by: [i32; 2]) -> Operand {
    // This wraps only for a plane that has left its crop, and is never read.
    let shift = from_fn(|axis| input.shift[axis].wrapping_add(by[axis]));
    Operand { crop: moved(input.crop, by), shift, ..input }
}
