//! usvg's filters as ours.

mod color;
mod edge_modes;
mod functions;
mod lighting;

use kurbo::{Affine, Rect, Vec2};
use peniko::{BlendMode, Color, Compose, Extend, Mix};
use usvg::Group;
use usvg::filtra_types::{self as fe, CompositeOperator, Primitive};

use self::color::{matrix_rows, transfer};
use super::Warning;
use super::warning::Warnings;
use crate::Scene;
use crate::filter::{Channel, Effect, Filter, Input, Kernel, Noise};

pub use edge_modes::announce_edge_modes;
pub use functions::{function_region, is_function, mentions_functions};

/// What translating a filter needs of the rest of the drawing.
pub trait Context {
    fn warnings(&mut self) -> &mut Warnings;

    fn scene_of(&mut self, image: &Group, transform: Affine) -> Scene;
}

/// A `region` replaces the filter's own, and its subregions.
pub fn filter(
    source: &usvg::filter::Filter,
    region: Option<Rect>,
    context: &mut impl Context,
) -> Filter {
    let mut filter = Filter::new(region.unwrap_or(rect(source.region)));
    let (mut results, mut edges) = (Vec::<Input>::new(), fe::EdgeMode::None);
    for (node, subregion) in source.nodes().iter().zip(source.subregions()) {
        let input = |input: &fe::Input| match *input {
            fe::Input::SourceGraphic => Input::SOURCE,
            fe::Input::SourceAlpha => Input::SOURCE_ALPHA,
            fe::Input::Result(index) => results[index],
        };
        let mut inputs: Vec<_> = node.inputs.iter().map(input).collect();
        let announced = std::mem::replace(&mut edges, fe::EdgeMode::None);
        match &node.primitive {
            // This is how `edge_modes` passes a blur's mode through usvg.
            Primitive::ConvolveMatrix(it) if it.kernel == [1.0] => edges = it.edge_mode,
            Primitive::ConvolveMatrix(it) => {
                inputs[0] = extended(&mut filter, inputs[0], it.edge_mode)
            }
            Primitive::GaussianBlur(_) => inputs[0] = extended(&mut filter, inputs[0], announced),
            _ => {}
        }
        let subregion = region.unwrap_or(rect(subregion));
        filter.set_subregion(Some(subregion));
        filter.set_linear_light(node.color_interpolation == fe::ColorInterpolation::LinearRgb);
        results.push(add_primitive(&mut filter, &node.primitive, &inputs, subregion, context));
    }
    if results.is_empty() {
        filter.add(Effect::Flood(Color::TRANSPARENT));
    }
    filter
}

fn extended(filter: &mut Filter, input: Input, edges: fe::EdgeMode) -> Input {
    let extend = match edges {
        fe::EdgeMode::None => return input,
        fe::EdgeMode::Duplicate => Extend::Pad,
        fe::EdgeMode::Wrap => Extend::Repeat,
        fe::EdgeMode::Mirror => Extend::Reflect,
    };
    filter.set_subregion(None);
    filter.add(Effect::Extend { input, extend })
}

fn add_primitive(
    filter: &mut Filter,
    primitive: &Primitive<Group>,
    inputs: &[Input],
    subregion: Rect,
    context: &mut impl Context,
) -> Input {
    let [input, second] = [0, 1].map(|index| inputs.get(index).copied().unwrap_or(Input::SOURCE));
    let blend = |mode: BlendMode| Effect::Blend { above: input, below: second, mode };
    let effect = match primitive {
        Primitive::GaussianBlur(blur) => {
            Effect::Blur { input, deviation: unless_negative(blur.std_dev_x, blur.std_dev_y) }
        }
        Primitive::DropShadow(shadow) => {
            let (offset, blur) = (
                Vec2::new(shadow.dx.into(), shadow.dy.into()),
                unless_negative(shadow.std_dev_x, shadow.std_dev_y),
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
        Primitive::ConvolveMatrix(matrix) => match kernel(matrix) {
            Some(kernel) if matrix.kernel.len() <= Kernel::MAX_WEIGHTS => {
                Effect::Convolve { input, kernel }
            }
            kernel => {
                let fault = match kernel {
                    Some(_) => format!("over {} weights", Kernel::MAX_WEIGHTS),
                    None => "weights or a target that do not fit its order".into(),
                };
                context
                    .warnings()
                    .insert(Warning::unsupported(format!("<feConvolveMatrix> with {fault}")));
                Effect::Offset { input, by: Vec2::ZERO }
            }
        },
        Primitive::DiffuseLighting(it) => {
            Effect::Lighting { input, lighting: lighting::diffuse(it) }
        }
        Primitive::SpecularLighting(it) => {
            Effect::Lighting { input, lighting: lighting::specular(it) }
        }
        Primitive::DisplacementMap(map) => {
            let channels = [map.x_channel, map.y_channel].map(channel);
            Effect::Displace { input, map: second, scale: map.scale.into(), channels }
        }
        Primitive::Image(image) => {
            Effect::Image(context.scene_of(image, Affine::translate(subregion.origin().to_vec2())))
        }
        Primitive::Morphology(fe::Morphology { operator, radius_x, radius_y }) => {
            let radius = Vec2::new(radius_x.max(0.0).into(), radius_y.max(0.0).into());
            match operator {
                fe::MorphologyOperator::Erode => Effect::Erode { input, radius },
                fe::MorphologyOperator::Dilate => Effect::Dilate { input, radius },
            }
        }
        Primitive::Tile(_) => Effect::Extend { input, extend: Extend::Repeat },
        Primitive::Turbulence(turbulence) => Effect::Noise(noise(turbulence)),
    };
    filter.add(effect)
}

/// `None` if it contradicts itself.
fn kernel(matrix: &fe::ConvolveMatrix) -> Option<Kernel> {
    let [columns, rows] = [matrix.order_x, matrix.order_y].map(|order| order as usize);
    let anchor = |target: Option<i32>, order: usize| {
        target.map_or(Some(order / 2), |it| it.try_into().ok()).filter(|&it| it < order)
    };
    let (column, row) = (anchor(matrix.target_x, columns)?, anchor(matrix.target_y, rows)?);
    // Weights that are meant to cancel seldom do so exactly.
    let sum = Some(matrix.kernel.iter().sum::<f32>()).filter(|sum| sum.abs() > 1e-6);
    let divisor = matrix.divisor.filter(|&it| it != 0.0).or(sum).unwrap_or(1.0);
    let weights: Vec<_> = matrix.kernel.iter().map(|weight| weight / divisor).collect();
    (columns.checked_mul(rows)? == weights.len()).then(|| {
        let kernel = Kernel::new(columns, weights).with_anchor(column, row);
        kernel.with_bias(matrix.bias).with_alpha_kept(matrix.preserve_alpha)
    })
}

fn noise(source: &fe::Turbulence) -> Noise {
    let frequency = unless_negative(source.base_frequency_x, source.base_frequency_y);
    let noise = match source.kind {
        fe::TurbulenceType::FractalNoise => Noise::fractal(frequency),
        fe::TurbulenceType::Turbulence => Noise::turbulence(frequency),
    };
    let noise = noise.with_octaves(source.num_octaves.try_into().unwrap_or(1));
    noise.with_seed(source.seed as i32).with_stitching(source.stitch_tiles)
}

fn channel(channel: fe::ColorChannel) -> Channel {
    match channel {
        fe::ColorChannel::R => Channel::Red,
        fe::ColorChannel::G => Channel::Green,
        fe::ColorChannel::B => Channel::Blue,
        fe::ColorChannel::A => Channel::Alpha,
    }
}

fn mix(mode: fe::BlendMode) -> Mix {
    super::paint::same_mix!(mode, fe::BlendMode)
}

/// If either is negative, both count as zero.
fn unless_negative(x: f32, y: f32) -> Vec2 {
    if x.min(y) < 0.0 { Vec2::ZERO } else { Vec2::new(x.into(), y.into()) }
}

fn color(color: fe::Color) -> Color {
    Color::new([color.r, color.g, color.b, color.a])
}

pub fn rect(rect: fe::Rect) -> Rect {
    let [x, y, width, height] =
        [rect.x, rect.y, rect.width.max(0.0), rect.height.max(0.0)].map(f64::from);
    Rect::new(x, y, x + width, y + height)
}
