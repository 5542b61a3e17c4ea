//! From a filter's effects to the steps that compute them.
//!
//! Every step is cropped to where it can have ink, and the planes to where any step has.

mod color;
mod crop;
mod lighting;
mod noise;
mod planes;
mod spatial;

use kurbo::{Affine, Rect, Vec2};

use self::crop::{EMPTY, intersect};
use super::Program;
use super::cpu::convert;
use super::step::{Crop, FLOOD, FilterStep, Op, Operand};
use crate::raster::mix::{premultiply, to_texel};
use crate::scene::filter::{Effect, Filter, Input, Node, Source};

/// Distances in texels are held to this, which is far beyond any plane.
const FARTHEST: f64 = 1e7;
/// A rectangle that passes the edge of a texel by less than this is taken to end there.
const SLACK: f64 = 0.01;
/// Enough for a drop shadow in linear light.
const USUAL_STEPS: usize = 13;

/// The layer, its alpha, or the result of an effect.
#[derive(Clone, Copy, Default)]
struct Value {
    /// In sRGB and in linear light. At least one is there, and the other is made when it is read.
    operands: [Option<Operand>; 2],
    /// In the filter's units.
    subregion: Rect,
}

impl Value {
    fn new(operand: Operand, is_linear: bool, subregion: Rect) -> Self {
        Self { operands: [false, true].map(|it| (it == is_linear).then_some(operand)), subregion }
    }
}

/// Until [`finish`](Self::finish), an operand's plane is the index of the step that makes it.
pub struct Builder {
    size: [u32; 2],
    to_texels: Affine,
    steps: Vec<FilterStep>,
    tables: Vec<f32>,
    /// The layer, its alpha, and then each effect's result.
    values: Vec<Value>,
    sources: u32,
}

impl Builder {
    pub fn new(size: [u32; 2], to_texels: Affine) -> Self {
        let steps = Vec::with_capacity(USUAL_STEPS);
        Self { size, to_texels, steps, tables: Vec::new(), values: Vec::new(), sources: 0 }
    }

    pub fn plain(mut self) -> Program {
        let source = self.load(self.whole());
        self.finish(source)
    }

    pub fn build(mut self, filter: &Filter, ink: Rect) -> Program {
        let region = self.to_crop(filter.region);
        let Rect { x0, y0, x1, y1 } = ink.inflate(2.0, 2.0);
        let source = self.load(intersect([x0, y0, x1, y1].map(|side| side as i32), region));
        let alpha = self.alpha_of(source);
        self.values.reserve(2 + filter.nodes.len());
        self.values.push(Value::new(source, false, filter.region));
        self.values.push(Value { operands: [Some(alpha); 2], subregion: filter.region });
        for node in &filter.nodes {
            let value = self.node(node, filter.region);
            self.values.push(value);
        }
        let last = filter.nodes.len().checked_sub(1).map_or(Source::Graphic, Source::Node);
        let result = self.read(Input(last), false);
        self.finish(Operand { crop: intersect(result.crop, region), ..result })
    }

    fn node(&mut self, node: &Node, region: Rect) -> Value {
        let bounds = node.region.map_or(region, |own| own.intersect(region));
        let subregion = self.to_crop(bounds);
        let is_linear = match node.effect {
            Effect::Flood(_) | Effect::Image(_) => false,
            // These only move texels.
            Effect::Offset { input, .. }
            | Effect::Extend { input, .. }
            | Effect::Displace { input, .. } => self.value(input).operands[0].is_none(),
            _ => node.in_linear_light,
        };
        let mut inputs = [Operand::default(); 2];
        let spaces = [is_linear, node.in_linear_light];
        for ((operand, input), space) in inputs.iter_mut().zip(node.effect.inputs()).zip(spaces) {
            *operand = self.read(input, space);
        }

        let (earlier_steps, [first, _]) = (self.steps.len(), inputs);
        let output = match node.effect {
            Effect::Blur { deviation, .. } => self.blur(first, deviation),
            Effect::Offset { by, .. } => self.offset(first, by),
            Effect::Flood(color) => {
                let color = to_texel(premultiply(color.components.map(|it| it.clamp(0.0, 1.0))));
                let crop = if color[3] == 0 { EMPTY } else { self.whole() };
                Operand { crop, color, plane: FLOOD, ..Operand::default() }
            }
            Effect::ColorMatrix { ref rows, .. } => self.matrix(first, rows),
            Effect::Transfer { ref channels, .. } => self.transfer(first, channels),
            Effect::Blend { mode, .. } => self.blend(inputs, mode),
            Effect::Arithmetic { k, .. } => self.arithmetic(inputs, k),
            Effect::Erode { radius, .. } => self.morphology(Op::Least, first, radius, region),
            Effect::Dilate { radius, .. } => self.morphology(Op::Greatest, first, radius, region),
            Effect::Convolve { ref kernel, .. } => self.convolve(first, kernel),
            Effect::Displace { scale, channels, .. } => self.displace(inputs, scale, channels),
            Effect::Extend { input, extend } => {
                let tile = self.value(input).subregion;
                self.extend(first, tile, extend)
            }
            Effect::Lighting { ref lighting, .. } => {
                self.lighting(first, lighting, subregion, is_linear)
            }
            Effect::Noise(ref noise) => self.noise(noise, bounds),
            Effect::Image(_) => self.load(self.whole()),
        };
        let is_uncut = matches!(node.effect, Effect::Extend { .. }) && node.region.is_none();
        let crop = if is_uncut { output.crop } else { intersect(output.crop, subregion) };
        // Nothing else reads a new step, which can therefore skip the rest.
        if self.steps.len() > earlier_steps && output.shift == [0; 2] {
            self.steps[output.plane as usize].crop = crop;
        }
        Value::new(Operand { crop, ..output }, is_linear, bounds)
    }

    fn value(&mut self, Input(source): Input) -> &mut Value {
        &mut self.values[match source {
            Source::Graphic => 0,
            Source::Alpha => 1,
            Source::Node(index) => 2 + index,
        }]
    }

    fn read(&mut self, input: Input, is_linear: bool) -> Operand {
        let operands = self.value(input).operands;
        let [wanted, other] = [is_linear, !is_linear].map(|space| operands[usize::from(space)]);
        let operand = match (wanted, other.unwrap_or_default()) {
            (Some(wanted), _) => wanted,
            (_, flood @ Operand { plane: FLOOD, color, .. }) => {
                Operand { color: convert(color, is_linear), ..flood }
            }
            (_, other) => self.push(Op::Convert, &[other], is_linear.into(), [0.0; 4], other.crop),
        };
        *self.value(input).operands[usize::from(is_linear)].insert(operand)
    }

    fn whole(&self) -> Crop {
        let [width, height] = self.size.map(|side| side.min(i32::MAX as u32) as i32);
        [0, 0, width, height]
    }

    /// The texels that a rectangle covers any real part of.
    fn to_crop(&self, region: Rect) -> Crop {
        if region.is_zero_area() {
            return EMPTY;
        }
        let Rect { x0, y0, x1, y1 } = self.to_texels.transform_rect_bbox(region);
        let sides =
            [(x0 + SLACK).floor(), (y0 + SLACK).floor(), (x1 - SLACK).ceil(), (y1 - SLACK).ceil()];
        let crop = sides.map(|side| side.clamp(-FARTHEST, FARTHEST) as i32);
        intersect(crop, crop)
    }

    fn to_vector(&self, vector: Vec2) -> [f64; 2] {
        let [x_scale, _, _, y_scale, ..] = self.to_texels.as_coeffs();
        [vector.x * x_scale, vector.y * y_scale].map(|length| length.clamp(-FARTHEST, FARTHEST))
    }

    /// Adds a step that leaves all but `ink` transparent, and gives its output.
    fn push(
        &mut self,
        op: Op,
        inputs: &[Operand],
        mode: u32,
        terms: [f32; 4],
        ink: Crop,
    ) -> Operand {
        let unused = Operand { plane: FLOOD, ..Operand::default() };
        let operands = [0, 1].map(|slot| inputs.get(slot).copied().unwrap_or(unused));
        let (crop, plane) = (intersect(ink, self.whole()), self.steps.len() as u32);
        self.steps.push(FilterStep { operands, terms, crop, op, mode, ..FilterStep::default() });
        Operand { crop, plane, ..Operand::default() }
    }

    /// Reads the next of the pictures that are drawn for it.
    fn load(&mut self, ink: Crop) -> Operand {
        self.sources += 1;
        self.push(Op::Load, &[], self.sources - 1, [0.0; 4], ink)
    }

    fn copy(&mut self, input: Operand) -> Operand {
        self.push(Op::Copy, &[input], 0, [0.0; 4], input.crop)
    }

    /// Appends to the tables, and gives the index of the first value.
    fn tabulate(&mut self, values: &[f32]) -> u32 {
        self.tables.extend_from_slice(values);
        (self.tables.len() - values.len()) as u32
    }

    /// Ends on the step that makes `result`, and drops the steps that it does not depend on.
    fn finish(mut self, result: Operand) -> Program {
        if result.plane == FLOOD || result.shift != [0; 2] {
            self.copy(result);
        } else {
            self.steps.truncate(result.plane as usize + 1);
            self.steps[result.plane as usize].crop = result.crop;
        }
        let planes = planes::assign(&mut self.steps);
        let [left, top, right, bottom] =
            planes::trim(self.whole(), &mut self.steps).map(|it| it as u32);
        let (size, origin, sources) = ([right - left, bottom - top], [left, top], self.sources);
        let mut program =
            Program { size, origin, sources, steps: Vec::new(), tables: self.tables, planes };
        for step in self.steps.iter_mut().filter(|step| step.op == Op::Load) {
            step.mode = program.source_row(step.mode);
        }
        program.steps = self.steps;
        program
    }
}
