//! Filters as a list of steps over planes of 16-bit texels, which either back end can run.

pub mod cpu;
pub mod gpu;
mod step;

use std::f64::consts::TAU;

use kurbo::{Affine, Rect, Vec2};

use self::step::{FilterStep, curve, op};
use super::encode::premultiplied;
use super::mix::pack_mode;
use crate::scene::filter::{Effect, Filter, Input, Node, Source, Transfer};
use crate::{Error, Result};

/// From this deviation on, three boxes stand in for a Gaussian, as the SVG specification allows.
const BOX_DEVIATION: f64 = 2.0;
/// A blur this narrow, in texels, changes no level.
const LEAST_DEVIATION: f64 = 0.2;
/// Distances in texels are held to this, which is far beyond any plane.
const FARTHEST: f64 = 1e7;
const TEXEL_BYTES: u64 = 8;
const MAX_PLANE_BYTES: u64 = 1 << 31;

pub struct Program {
    pub size: [u32; 2],
    /// The last one's output is the result.
    steps: Vec<FilterStep>,
    tables: Vec<f32>,
    planes: u32,
}

impl Program {
    /// Passes the source through.
    pub fn plain(size: [u32; 2]) -> Self {
        let mut builder = Builder::new(size, Affine::IDENTITY);
        builder.push(op::LOAD, [], FilterStep::default());
        builder.finish()
    }

    /// `to_texels` only scales and moves the filter's space.
    pub fn new(filter: &Filter, size: [u32; 2], to_texels: Affine) -> Self {
        let mut builder = Builder::new(size, to_texels);
        let region = builder.to_crop(filter.region);
        builder.crop = region;
        let source =
            Value { step: builder.push(op::LOAD, [], FilterStep::default()), is_linear: false };
        let mut results = Vec::new();
        for node in &filter.nodes {
            let crop = builder
                .to_crop(node.region.map_or(filter.region, |own| own.intersect(filter.region)));
            let input = |builder: &mut Builder, input: Input| match input.0 {
                Source::Graphic => source,
                Source::Alpha => builder.alpha_of(source),
                Source::Node(index) => results[index],
            };
            builder.crop = builder.whole();
            let inputs: Vec<_> =
                node.effect.inputs().map(|each| input(&mut builder, each)).collect();
            results.push(builder.node(node, &inputs, crop));
        }
        let result = builder.in_space(results.last().copied().unwrap_or(source), false);
        builder.steps.truncate(result as usize + 1);
        builder.finish()
    }

    pub fn texels(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// Passes if the planes that it keeps at once are no more than any back end will hold.
    pub fn check_memory(&self) -> Result<()> {
        let requested = self.texels().saturating_mul(u64::from(self.planes) * TEXEL_BYTES);
        if requested > MAX_PLANE_BYTES {
            let buffer = "a filter's results";
            return Err(Error::FrameTooComplex { buffer, requested, limit: MAX_PLANE_BYTES });
        }
        Ok(())
    }

    fn result(&self) -> u32 {
        self.steps.last().map_or(0, |step| step.output)
    }
}

/// How far, in the filter's units, its result at a point can depend on its source. With `blurs`
/// alone, how far a blur carries things.
pub fn reach(filter: &Filter, blurs_alone: bool) -> Vec2 {
    let larger = |a: Vec2, b: Vec2| Vec2::new(a.x.max(b.x), a.y.max(b.y));
    let mut reaches: Vec<Vec2> = Vec::new();
    for node in &filter.nodes {
        let of_input = |input: Input| {
            if let Source::Node(index) = input.0 { reaches[index] } else { Vec2::ZERO }
        };
        let own = match node.effect {
            Effect::Blur { deviation, .. } => 3.0 * deviation,
            Effect::Offset { by, .. } if !blurs_alone => larger(by, -by),
            _ => Vec2::ZERO,
        };
        reaches.push(own + node.effect.inputs().map(of_input).fold(Vec2::ZERO, larger));
    }
    reaches.into_iter().fold(Vec2::ZERO, larger)
}

/// The output of a step, and whether its colours are in linear light.
#[derive(Clone, Copy)]
struct Value {
    step: u32,
    is_linear: bool,
}

/// Until [`finish`](Self::finish), inputs name steps and not planes.
struct Builder {
    size: [u32; 2],
    to_texels: Affine,
    /// For the steps to come.
    crop: [i32; 4],
    steps: Vec<FilterStep>,
    tables: Vec<f32>,
}

impl Builder {
    fn new(size: [u32; 2], to_texels: Affine) -> Self {
        Self {
            size,
            to_texels,
            crop: [0, 0, size[0] as i32, size[1] as i32],
            steps: Vec::new(),
            tables: Vec::new(),
        }
    }

    fn whole(&self) -> [i32; 4] {
        [0, 0, self.size[0] as i32, self.size[1] as i32]
    }

    /// The texels that a rectangle covers any real part of.
    fn to_crop(&self, region: Rect) -> [i32; 4] {
        if region.is_zero_area() {
            return [0; 4];
        }
        let Rect { x0, y0, x1, y1 } = self.to_texels.transform_rect_bbox(region);
        [(x0 + 0.01).floor(), (y0 + 0.01).floor(), (x1 - 0.01).ceil(), (y1 - 0.01).ceil()]
            .map(|side| side as i32)
    }

    fn to_vector(&self, vector: Vec2) -> [f64; 2] {
        let [x_scale, _, _, y_scale, ..] = self.to_texels.as_coeffs();
        [vector.x * x_scale, vector.y * y_scale].map(|length| length.clamp(-FARTHEST, FARTHEST))
    }

    fn push<const N: usize>(&mut self, op: u32, inputs: [u32; N], step: FilterStep) -> u32 {
        let inputs =
            [0, 1].map(|slot: usize| inputs.get(slot).or(inputs.first()).copied().unwrap_or(0));
        self.steps.push(FilterStep {
            op,
            inputs,
            crop: self.crop,
            size: self.size.map(|side| side as i32),
            ..step
        });
        self.steps.len() as u32 - 1
    }

    fn alpha_of(&mut self, source: Value) -> Value {
        let values = [[0.0; 4], [0.0; 4], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        Value {
            step: self.push(op::MATRIX, [source.step], FilterStep { values, ..Default::default() }),
            ..source
        }
    }

    fn in_space(&mut self, value: Value, is_linear: bool) -> u32 {
        if value.is_linear == is_linear {
            return value.step;
        }
        self.push(
            op::CONVERT,
            [value.step],
            FilterStep { mode: is_linear.into(), ..Default::default() },
        )
    }

    fn node(&mut self, node: &Node, inputs: &[Value], crop: [i32; 4]) -> Value {
        let is_linear = match node.effect {
            Effect::Flood(_) => false,
            Effect::Offset { .. } => inputs[0].is_linear,
            _ => node.in_linear_light,
        };
        let inputs: Vec<_> = inputs.iter().map(|&input| self.in_space(input, is_linear)).collect();
        let with_terms = |terms| FilterStep { terms, ..Default::default() };
        let step = match &node.effect {
            Effect::Blur { deviation, .. } => self.blur(inputs[0], *deviation),
            Effect::Offset { by, .. } => {
                let [x, y] = self.to_vector(*by).map(|length| length.round() as f32);
                self.push(op::OFFSET, [inputs[0]], with_terms([x, y, 0.0, 0.0]))
            }
            Effect::Flood(color) => self.push(op::FLOOD, [], with_terms(premultiplied(*color))),
            Effect::ColorMatrix { rows, .. } => {
                let (values, terms) =
                    (rows.map(|[weights @ .., _]| weights), rows.map(|row| row[4]));
                self.push(op::MATRIX, [inputs[0]], FilterStep { values, ..with_terms(terms) })
            }
            Effect::Transfer { channels, .. } => {
                let values = channels.each_ref().map(|transfer| self.curve(transfer));
                self.push(op::TRANSFER, [inputs[0]], FilterStep { values, ..Default::default() })
            }
            Effect::Blend { mode, .. } => self.push(
                op::BLEND,
                [inputs[0], inputs[1]],
                FilterStep { mode: pack_mode(*mode), ..Default::default() },
            ),
            Effect::Arithmetic { k, .. } => {
                self.push(op::ARITHMETIC, [inputs[0], inputs[1]], with_terms(*k))
            }
        };
        self.steps[step as usize].crop = crop;
        Value { step, is_linear }
    }

    fn blur(&mut self, input: u32, deviation: Vec2) -> u32 {
        let mut last = input;
        for (mode, deviation) in (0..).zip(self.to_vector(deviation).map(f64::abs)) {
            let mut along_axis = |op, first: f64, second: f64| {
                let terms = [first as f32, second as f32, 0.0, 0.0];
                last = self.push(op, [last], FilterStep { mode, terms, ..Default::default() });
            };
            if deviation >= BOX_DEVIATION {
                // A box of even width is off centre, so one leans each way and the third is wider.
                let width = (0.75 * TAU.sqrt() * deviation).round();
                let (long, short) = ((0.5 * width).floor(), (0.5 * (width - 1.0)).floor());
                [(long, short), (short, long), (long, long)]
                    .into_iter()
                    .for_each(|(back, ahead)| along_axis(op::BOX, back, ahead));
            } else if deviation >= LEAST_DEVIATION {
                along_axis(op::GAUSSIAN, deviation, 0.0);
            }
        }
        if last == input { self.push(op::OFFSET, [input], FilterStep::default()) } else { last }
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
        self.tables.extend(table);
        [kind as f32, (self.tables.len() - table.len()) as f32, table.len() as f32, 0.0]
    }

    /// Gives each step a plane, reusing those whose contents have been read for the last time.
    fn finish(mut self) -> Program {
        let reads = |step: &FilterStep| if matches!(step.op, op::LOAD | op::FLOOD) { 0 } else { 2 };
        let mut last_use: Vec<_> = (0..self.steps.len()).collect();
        for (index, step) in self.steps.iter().enumerate() {
            step.inputs[..reads(step)].iter().for_each(|&input| last_use[input as usize] = index);
        }
        // The last step that reads each plane.
        let mut busy_until: Vec<usize> = Vec::new();
        for (index, &last_use) in last_use.iter().enumerate() {
            let plane =
                busy_until.iter().position(|&until| until < index).unwrap_or(busy_until.len());
            busy_until.resize(busy_until.len().max(plane + 1), 0);
            busy_until[plane] = last_use;
            self.steps[index].inputs =
                self.steps[index].inputs.map(|input| self.steps[input as usize].output);
            self.steps[index].output = plane as u32;
        }
        Program {
            size: self.size,
            steps: self.steps,
            tables: self.tables,
            planes: busy_until.len() as u32,
        }
    }
}
