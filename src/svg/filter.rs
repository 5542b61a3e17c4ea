//! usvg's filters as ours.

use kurbo::{Rect, Vec2};
use peniko::{BlendMode, Color, Compose, Mix};
use usvg::filtra_types::{self as fe, ColorMatrix, CompositeOperator, Primitive, TransferFunction};

use super::Warning;
use super::warning::Warnings;
use crate::filter::{Effect, Filter, Input, Transfer};

/// The weights of red, green and blue in luminance, as the filter specification rounds them.
const LUMINANCE: [f32; 3] = [0.2126, 0.7152, 0.0722];

pub fn filter(source: &usvg::filter::Filter, warnings: &mut Warnings) -> Filter {
    let mut filter = Filter::new(rect(source.region));
    let mut results: Vec<Input> = Vec::new();
    for (node, subregion) in source.nodes().iter().zip(source.subregions()) {
        let input = |input: &fe::Input| match *input {
            fe::Input::SourceGraphic => Input::SOURCE,
            fe::Input::SourceAlpha => Input::SOURCE_ALPHA,
            fe::Input::Result(index) => results[index],
        };
        let inputs: Vec<_> = node.inputs.iter().map(input).collect();
        filter.set_subregion(Some(rect(subregion)));
        filter.set_linear_light(node.color_interpolation == fe::ColorInterpolation::LinearRgb);
        results.push(add_primitive(&mut filter, &node.primitive, &inputs, warnings));
    }
    if results.is_empty() {
        filter.add(Effect::Flood(Color::TRANSPARENT));
    }
    filter
}

fn add_primitive(
    filter: &mut Filter,
    primitive: &Primitive<usvg::Group>,
    inputs: &[Input],
    warnings: &mut Warnings,
) -> Input {
    let [input, second] = [0, 1].map(|index| inputs.get(index).copied().unwrap_or(Input::SOURCE));
    let blend = |mode: BlendMode| Effect::Blend { above: input, below: second, mode };
    // An effect that is not drawn hands on what it was given, so that the rest still shows.
    let mut skip = |name: &str| {
        warnings.insert(Warning::unsupported(name));
        if inputs.is_empty() {
            Effect::Flood(Color::TRANSPARENT)
        } else {
            Effect::Offset { input, by: Vec2::ZERO }
        }
    };
    let effect = match primitive {
        Primitive::GaussianBlur(blur) => {
            if blur.edge_mode != fe::EdgeMode::None {
                skip("the edgeMode of <feGaussianBlur>");
            }
            Effect::Blur { input, deviation: deviation(blur.std_dev_x, blur.std_dev_y) }
        }
        Primitive::DropShadow(shadow) => {
            let (offset, blur) = (
                Vec2::new(shadow.dx.into(), shadow.dy.into()),
                deviation(shadow.std_dev_x, shadow.std_dev_y),
            );
            return filter.add_drop_shadow(
                input,
                offset,
                blur,
                color(shadow.color.with_opacity(shadow.opacity)),
            );
        }
        Primitive::Merge(_) => {
            let nothing = filter.add(Effect::Flood(Color::TRANSPARENT));
            return inputs.iter().fold(nothing, |below, &above| {
                filter.add(Effect::Blend { above, below, mode: BlendMode::default() })
            });
        }
        Primitive::Offset(offset) => {
            Effect::Offset { input, by: Vec2::new(offset.dx.into(), offset.dy.into()) }
        }
        Primitive::Flood(flood) => Effect::Flood(color(flood.color.with_opacity(flood.opacity))),
        Primitive::ColorMatrix(matrix) => Effect::ColorMatrix { input, rows: matrix_rows(matrix) },
        Primitive::ComponentTransfer(curves) => Effect::Transfer {
            input,
            channels: [&curves.red, &curves.green, &curves.blue, &curves.alpha].map(transfer),
        },
        Primitive::Blend(mode) => blend(BlendMode::new(
            mix(mode.mode),
            if mode.no_composite { Compose::Copy } else { Compose::SrcOver },
        )),
        Primitive::Composite(composite) => match composite.operator {
            CompositeOperator::Over => blend(Compose::SrcOver.into()),
            CompositeOperator::In => blend(Compose::SrcIn.into()),
            CompositeOperator::Out => blend(Compose::SrcOut.into()),
            CompositeOperator::Atop => blend(Compose::SrcAtop.into()),
            CompositeOperator::Xor => blend(Compose::Xor.into()),
            CompositeOperator::Lighter => blend(Compose::Plus.into()),
            CompositeOperator::Arithmetic { k1, k2, k3, k4 } => {
                Effect::Arithmetic { inputs: [input, second], k: [k1, k2, k3, k4] }
            }
        },
        Primitive::ConvolveMatrix(_) => skip("<feConvolveMatrix>"),
        Primitive::DiffuseLighting(_) => skip("<feDiffuseLighting>"),
        Primitive::DisplacementMap(_) => skip("<feDisplacementMap>"),
        Primitive::Image(_) => skip("<feImage>"),
        Primitive::Morphology(_) => skip("<feMorphology>"),
        Primitive::SpecularLighting(_) => skip("<feSpecularLighting>"),
        Primitive::Tile(_) => skip("<feTile>"),
        Primitive::Turbulence(_) => skip("<feTurbulence>"),
    };
    filter.add(effect)
}

fn matrix_rows(matrix: &ColorMatrix) -> [[f32; 5]; 4] {
    // Keeps luminance, and scales and turns what is left of the colour.
    let about_grey = |scale: f32, turn: f32| {
        const QUARTER_TURN: [[f32; 3]; 3] =
            [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];
        let mut rows = [[0.0; 5]; 4];
        for (row, column) in (0..3).flat_map(|row| (0..3).map(move |column| (row, column))) {
            let chroma = f32::from(row == column) - LUMINANCE[column];
            rows[row][column] =
                LUMINANCE[column] + scale * chroma + turn * QUARTER_TURN[row][column];
        }
        rows[3][3] = 1.0;
        rows
    };
    match *matrix {
        ColorMatrix::Matrix(values) => bytemuck::cast(values),
        ColorMatrix::Saturate(amount) => about_grey(amount, 0.0),
        ColorMatrix::HueRotate(degrees) => {
            about_grey(degrees.to_radians().cos(), degrees.to_radians().sin())
        }
        ColorMatrix::LuminanceToAlpha => {
            [[0.0; 5], [0.0; 5], [0.0; 5], [LUMINANCE[0], LUMINANCE[1], LUMINANCE[2], 0.0, 0.0]]
        }
    }
}

fn transfer(function: &TransferFunction) -> Transfer {
    match *function {
        TransferFunction::Identity => Transfer::Identity,
        TransferFunction::Table(ref table) => Transfer::Table(table.clone()),
        TransferFunction::Discrete(ref table) => Transfer::Discrete(table.clone()),
        TransferFunction::Linear { slope, intercept } => {
            Transfer::Gamma { amplitude: slope, exponent: 1.0, offset: intercept }
        }
        TransferFunction::Gamma { amplitude, exponent, offset } => {
            Transfer::Gamma { amplitude, exponent, offset }
        }
    }
}

fn mix(mode: fe::BlendMode) -> Mix {
    super::paint::same_mix!(mode, fe::BlendMode)
}

/// A negative deviation turns the blur off.
fn deviation(x: f32, y: f32) -> Vec2 {
    if x.min(y) < 0.0 { Vec2::ZERO } else { Vec2::new(x.into(), y.into()) }
}

fn color(color: fe::Color) -> Color {
    Color::new([color.r, color.g, color.b, color.a])
}

fn rect(rect: fe::Rect) -> Rect {
    let [x, y, width, height] =
        [rect.x, rect.y, rect.width.max(0.0), rect.height.max(0.0)].map(f64::from);
    Rect::new(x, y, x + width, y + height)
}
