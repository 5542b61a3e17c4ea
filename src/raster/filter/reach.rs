//! How far a filter's result at a point can depend on its source.

use kurbo::Vec2;
use peniko::Extend;

use crate::scene::filter::{Effect, Filter, Input, Source};

/// Lengths are in the filter's units.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// By way of any effects.
    pub total: Vec2,
    /// By way of those that work in several steps, and so need room beyond the filter's region.
    pub spread: Vec2,
    /// How much farther it goes by effects that count in texels.
    pub texels: f64,
    /// Whether it repeats a part of its region, which it then needs wherever it shows.
    pub is_tiled: bool,
}

impl Reach {
    pub fn of(filter: &Filter) -> Self {
        let (mut all, mut reaches) = (Self::default(), Vec::with_capacity(filter.nodes.len()));
        let longest = filter.region.abs().size().to_vec2();
        for node in &filter.nodes {
            let of_input = |input: Input| match input.0 {
                Source::Node(index) => reaches[index],
                _ => Self::default(),
            };
            let mut reach = node.effect.inputs().map(of_input).fold(Self::default(), Self::max);
            let (mut moved, mut spread) = (Vec2::ZERO, Vec2::ZERO);
            match node.effect {
                Effect::Blur { deviation, .. } => spread = 3.0 * deviation,
                Effect::Erode { radius, .. } | Effect::Dilate { radius, .. } => {
                    spread = smaller(radius, longest);
                }
                Effect::Offset { by, .. } => (moved, reach.texels) = (by, reach.texels + 1.0),
                Effect::Displace { scale, .. } => {
                    moved = smaller(Vec2::splat(0.5 * scale.abs()), longest);
                    reach.texels += 1.0;
                }
                Effect::Convolve { ref kernel, .. } => {
                    reach.texels += kernel.size().into_iter().fold(0, usize::max) as f64;
                }
                Effect::Lighting { .. } => reach.texels += 1.0,
                Effect::Extend { input, extend } => {
                    // What pads the whole region is read only near the edge that it comes from.
                    reach.is_tiled |= extend != Extend::Pad || filter.is_cropped(input);
                }
                _ => {}
            }
            reach.total += larger(moved, -moved) + spread;
            reach.spread += spread;
            reaches.push(reach);
            all = all.max(reach);
        }
        all
    }

    fn max(self, other: Self) -> Self {
        Self {
            total: larger(self.total, other.total),
            spread: larger(self.spread, other.spread),
            texels: self.texels.max(other.texels),
            is_tiled: self.is_tiled | other.is_tiled,
        }
    }
}

fn larger(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x.max(b.x), a.y.max(b.y))
}

fn smaller(a: Vec2, b: Vec2) -> Vec2 {
    -larger(-a, -b)
}
