//! From a filter's effects to the steps that compute them.

use std::f64::consts::TAU;

use kurbo::{Affine, Rect, Vec2};

use super::Program;
use super::step::{Crop, FLOOD, FilterStep, Op, Operand, RESULT, curve};
use crate::raster::mix::{pack_mode, premultiply, to_texel};
use crate::scene::filter::{Effect, Filter, Input, Node, Source, Transfer};

/// From this deviation on, three boxes stand in for a Gaussian, as the SVG specification allows.
const BOX_DEVIATION: f64 = 2.0;
/// A blur this narrow, in texels, changes no level.
const LEAST_DEVIATION: f64 = 0.2;
/// A box over more texels than this is cheaper as a difference of prefix sums.
const MAX_NARROW_BOX: f64 = 64.0;
/// Distances in texels are held to this, which is far beyond any plane.
const FARTHEST: f64 = 1e7;
/// Enough for a drop shadow in linear light.
const USUAL_STEPS: usize = 13;

/// The result of an effect, and whether its colours are in linear light.
#[derive(Clone, Copy)]
struct Value {
    operand: Operand,
    is_linear: bool,
}

/// Until [`finish`](Self::finish), an operand's plane is the index of the step that makes it.
pub struct Builder {
    size: [u32; 2],
    to_texels: Affine,
    steps: Vec<FilterStep>,
    tables: Vec<f32>,
}

impl Builder {
    pub fn new(size: [u32; 2], to_texels: Affine) -> Self {
        Self { size, to_texels, steps: Vec::with_capacity(USUAL_STEPS), tables: Vec::new() }
    }

    pub fn plain(mut self) -> Program {
        let source = self.push(Op::Load, &[], 0, [0.0; 4]);
        self.finish(source)
    }

    pub fn build(mut self, filter: &Filter) -> Program {
        let loaded = self.push(Op::Load, &[], 0, [0.0; 4]);
        let operand = self.crop_output(loaded, self.to_crop(filter.region));
        let source = Value { operand, is_linear: false };
        let mut results: Vec<Value> = Vec::with_capacity(filter.nodes.len());
        for node in &filter.nodes {
            let mut inputs = [source; 2];
            for (value, Input(input)) in inputs.iter_mut().zip(node.effect.inputs()) {
                *value = match input {
                    Source::Graphic => source,
                    Source::Alpha => self.alpha_of(source),
                    Source::Node(index) => results[index],
                };
            }
            let region = node.region.map_or(filter.region, |own| own.intersect(filter.region));
            results.push(self.node(node, inputs, self.to_crop(region)));
        }
        let result = self.in_space(results.last().copied().unwrap_or(source), false);
        self.finish(result)
    }

    fn whole(&self) -> Crop {
        let [width, height] = self.size.map(|side| side.min(i32::MAX as u32) as i32);
        [0, 0, width, height]
    }

    /// The texels that a rectangle covers any real part of.
    fn to_crop(&self, region: Rect) -> Crop {
        if region.is_zero_area() {
            return Crop::default();
        }
        let Rect { x0, y0, x1, y1 } = self.to_texels.transform_rect_bbox(region);
        let sides =
            [(x0 + 0.01).floor(), (y0 + 0.01).floor(), (x1 - 0.01).ceil(), (y1 - 0.01).ceil()];
        intersect(sides.map(|side| side as i32), self.whole())
    }

    fn to_vector(&self, vector: Vec2) -> [f64; 2] {
        let [x_scale, _, _, y_scale, ..] = self.to_texels.as_coeffs();
        [vector.x * x_scale, vector.y * y_scale].map(|length| length.clamp(-FARTHEST, FARTHEST))
    }

    /// Adds a step over the whole plane, and gives its output.
    fn push(&mut self, op: Op, inputs: &[Operand], mode: u32, terms: [f32; 4]) -> Operand {
        let unused = Operand { plane: FLOOD, ..Operand::default() };
        let operands = [0, 1].map(|slot| inputs.get(slot).copied().unwrap_or(unused));
        let (crop, plane) = (self.whole(), self.steps.len() as u32);
        self.steps.push(FilterStep { operands, terms, crop, op, mode, ..FilterStep::default() });
        Operand { crop, plane, ..Operand::default() }
    }

    /// Crops the unmoved output of a step that nothing else reads, which saves it the rest.
    fn crop_output(&mut self, output: Operand, crop: Crop) -> Operand {
        self.steps[output.plane as usize].crop = crop;
        Operand { crop, ..output }
    }

    /// Appends to the tables, and gives the index of the first value.
    fn tabulate(&mut self, values: &[f32]) -> u32 {
        self.tables.extend_from_slice(values);
        (self.tables.len() - values.len()) as u32
    }

    fn matrix(&mut self, input: Operand, rows: &[[f32; 5]; 4]) -> Operand {
        let first = self.tabulate(rows.map(|[weights @ .., _]| weights).as_flattened());
        self.push(Op::Matrix, &[input], first, rows.map(|row| row[4]))
    }

    fn alpha_of(&mut self, source: Value) -> Value {
        let rows = [[0.0; 5], [0.0; 5], [0.0; 5], [0.0, 0.0, 0.0, 1.0, 0.0]];
        Value { operand: self.matrix(source.operand, &rows), ..source }
    }

    fn in_space(&mut self, value: Value, is_linear: bool) -> Operand {
        if value.is_linear == is_linear {
            return value.operand;
        }
        self.push(Op::Convert, &[value.operand], is_linear.into(), [0.0; 4])
    }

    fn node(&mut self, node: &Node, values: [Value; 2], crop: Crop) -> Value {
        let is_linear = match node.effect {
            Effect::Flood(_) => false,
            Effect::Offset { .. } => values[0].is_linear,
            _ => node.in_linear_light,
        };
        let mut inputs = [Operand::default(); 2];
        for (input, value) in inputs.iter_mut().zip(values).take(node.effect.inputs().count()) {
            *input = self.in_space(value, is_linear);
        }
        let earlier_steps = self.steps.len();
        let output = match &node.effect {
            Effect::Blur { deviation, .. } => self.blur(inputs[0], *deviation),
            Effect::Offset { by, .. } => self.offset(inputs[0], *by),
            Effect::Flood(color) => {
                let color = premultiply(color.components.map(|part| part.clamp(0.0, 1.0)));
                Operand { crop, color: to_texel(color), plane: FLOOD, shift: 0 }
            }
            Effect::ColorMatrix { rows, .. } => self.matrix(inputs[0], rows),
            Effect::Transfer { channels, .. } => {
                let curves = channels.each_ref().map(|transfer| self.curve(transfer));
                let first = self.tabulate(curves.as_flattened());
                self.push(Op::Transfer, &inputs[..1], first, [0.0; 4])
            }
            Effect::Blend { mode, .. } => self.push(Op::Blend, &inputs, pack_mode(*mode), [0.0; 4]),
            Effect::Arithmetic { k, .. } => self.push(Op::Arithmetic, &inputs, 0, *k),
        };
        let operand = if self.steps.len() > earlier_steps {
            self.crop_output(output, crop)
        } else {
            Operand { crop: intersect(output.crop, crop), ..output }
        };
        Value { operand, is_linear }
    }

    fn offset(&self, input: Operand, by: Vec2) -> Operand {
        let by @ [x, y] = self.to_vector(by).map(|length| length.round() as i32);
        let crop = std::array::from_fn(|side| input.crop[side].saturating_add(by[side % 2]));
        // This wraps only for a plane that has left its crop, and is never read.
        let shift = y.wrapping_mul(self.size[0] as i32).wrapping_add(x).wrapping_add(input.shift);
        Operand { crop, shift, ..input }
    }

    fn blur(&mut self, mut last: Operand, deviation: Vec2) -> Operand {
        for (axis, deviation) in (0..).zip(self.to_vector(deviation).map(f64::abs)) {
            if deviation >= BOX_DEVIATION {
                // A box of even width is off centre, so one leans each way and the third is wider.
                let width = (0.75 * TAU.sqrt() * deviation).round();
                let (long, short) = ((0.5 * width).floor(), (0.5 * (width - 1.0)).floor());
                for reach in [[long, short], [short, long], [long, long]] {
                    last = self.box_blur(last, axis, reach);
                }
            } else if deviation >= LEAST_DEVIATION {
                last = self.push(Op::Gaussian, &[last], axis, [deviation as f32, 0.0, 0.0, 0.0]);
            }
        }
        last
    }

    fn box_blur(&mut self, mut input: Operand, axis: u32, [back, ahead]: [f64; 2]) -> Operand {
        if input.plane == FLOOD {
            input = self.push(Op::Copy, &[input], 0, [0.0; 4]);
        }
        let texels = (back + ahead + 1.0).min(self.size[axis as usize].into());
        let op = if texels > MAX_NARROW_BOX { Op::WideBox } else { Op::NarrowBox };
        self.push(op, &[input], axis, [back as f32, ahead as f32, 0.0, 0.0])
    }

    fn curve(&mut self, transfer: &Transfer) -> [f32; 4] {
        let (kind, table) = match transfer {
            Transfer::Table(table) if !table.is_empty() => (curve::TABLE, table),
            Transfer::Discrete(table) if !table.is_empty() => (curve::DISCRETE, table),
            &Transfer::Gamma { amplitude, exponent, offset } => {
                return [curve::GAMMA as f32, amplitude, exponent, offset];
            }
            _ => return [curve::GAMMA as f32, 1.0, 1.0, 0.0],
        };
        [kind as f32, self.tabulate(table) as f32, table.len() as f32, 0.0]
    }

    /// Ends on the step that makes `result`, and drops the steps that it does not depend on.
    fn finish(mut self, result: Operand) -> Program {
        if result.plane == FLOOD || result.shift != 0 {
            self.push(Op::Copy, &[result], 0, [0.0; 4]);
        } else {
            self.crop_output(result, result.crop);
            self.steps.truncate(result.plane as usize + 1);
        }
        let planes = assign_planes(&mut self.steps);
        Program { size: self.size, steps: self.steps, tables: self.tables, planes }
    }
}

/// Keeps the steps that the last one depends on, and gives each a plane, reusing those that have
/// been read for the last time. Returns how many planes there are.
fn assign_planes(steps: &mut Vec<FilterStep>) -> u32 {
    const UNREAD: u32 = RESULT - 1;
    steps.iter_mut().for_each(|step| step.output = UNREAD);
    steps.last_mut().expect("a program has a step").output = RESULT;
    // Going backwards, a plane is taken at its last reader and released at its writer.
    let (mut planes, mut free) = (0, Vec::new());
    for index in (0..steps.len()).rev() {
        let (earlier, [step, ..]) = steps.split_at_mut(index) else { unreachable!() };
        if step.output == UNREAD {
            continue;
        }
        for operand in step.operands.iter_mut().filter(|operand| operand.plane != FLOOD) {
            let writer = &mut earlier[operand.plane as usize];
            if writer.output == UNREAD {
                writer.output = free.pop().unwrap_or(planes);
                planes = planes.max(writer.output + 1);
            }
            operand.plane = writer.output;
        }
        if step.output != RESULT {
            free.push(step.output);
        }
    }
    steps.retain(|step| step.output != UNREAD);
    planes
}

/// All empty crops are the same one.
fn intersect(a: Crop, b: Crop) -> Crop {
    let crop = [a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])];
    if crop[0] < crop[2] && crop[1] < crop[3] { crop } else { Crop::default() }
}
