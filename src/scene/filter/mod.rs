//! Filters: effects on the finished pixels of a layer, as in SVG.
//!
//! ```
//! use windrule::Scene;
//! use windrule::filter::{Filter, Input};
//! use windrule::kurbo::{Affine, Circle, Rect, Vec2};
//! use windrule::peniko::color::palette::css;
//!
//! let mut shadow = Filter::new(Rect::new(0.0, 0.0, 200.0, 200.0));
//! shadow.add_drop_shadow(Input::SOURCE, Vec2::new(4.0, 6.0), Vec2::new(5.0, 5.0), css::BLACK);
//!
//! let mut scene = Scene::new();
//! scene.push_filter(&shadow, Affine::IDENTITY);
//! scene.fill(&Circle::new((100.0, 100.0), 60.0), css::GOLD);
//! scene.pop_layer();
//! ```

mod effect;
mod kernel;
mod lighting;
mod noise;

use kurbo::{Rect, Vec2};
use peniko::{BlendMode, Color, Compose};

use crate::{Scene, SceneFault};

pub use effect::{Channel, Effect, Transfer};
pub use kernel::Kernel;
pub use lighting::{Light, Lighting};
pub use noise::Noise;

/// A list of effects, each of which reads the layer or earlier effects. The last one is shown.
#[derive(Clone, Debug)]
pub struct Filter {
    pub(crate) region: Rect,
    pub(crate) nodes: Vec<Node>,
    next_region: Option<Rect>,
    next_in_linear_light: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub effect: Effect,
    pub region: Option<Rect>,
    pub in_linear_light: bool,
}

/// What an effect reads: the layer, or what [`Filter::add`] returned for an earlier effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input(pub(crate) Source);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Graphic,
    Alpha,
    Node(usize),
}

impl Input {
    /// The layer as it was drawn.
    pub const SOURCE: Self = Self(Source::Graphic);
    /// The layer's alpha, in black.
    pub const SOURCE_ALPHA: Self = Self(Source::Alpha);
}

impl Filter {
    /// A filter with no effects yet. It neither sees nor shows anything outside `region`.
    pub fn new(region: Rect) -> Self {
        Self { region, nodes: Vec::new(), next_region: None, next_in_linear_light: false }
    }

    /// Limits the effects added from now on to a part of the filter's region.
    pub fn set_subregion(&mut self, subregion: Option<Rect>) {
        self.next_region = subregion;
    }

    /// Whether the effects added from now on work in linear light. At first they work on sRGB.
    pub fn set_linear_light(&mut self, in_linear_light: bool) {
        self.next_in_linear_light = in_linear_light;
    }

    /// Adds an effect, and returns its result for later ones to read.
    pub fn add(&mut self, effect: Effect) -> Input {
        self.nodes.push(Node {
            effect,
            region: self.next_region,
            in_linear_light: self.next_in_linear_light,
        });
        Input(Source::Node(self.nodes.len() - 1))
    }

    /// Adds the effects that lay `input` over its own shadow.
    pub fn add_drop_shadow(
        &mut self,
        input: Input,
        offset: Vec2,
        deviation: Vec2,
        color: Color,
    ) -> Input {
        let subregion = self.next_region.take();
        let blurred = self.add(Effect::Blur { input, deviation });
        let moved = self.add(Effect::Offset { input: blurred, by: offset });
        let flood = self.add(Effect::Flood(color));
        let shadow =
            self.add(Effect::Blend { above: flood, below: moved, mode: Compose::SrcIn.into() });
        self.next_region = subregion;
        self.add(Effect::Blend { above: input, below: shadow, mode: BlendMode::default() })
    }

    /// If the last effect only lays the source over something else, as a shadow's does: a filter
    /// for what lies beneath, and one for the source.
    pub(crate) fn split_off_source(&self) -> Option<[Self; 2]> {
        let (last, earlier) = self.nodes.split_last()?;
        let Effect::Blend { above: Input::SOURCE, below, mode } = last.effect else { return None };
        let showing = |nodes: &[Node], input| {
            let shown = Node { effect: Effect::Offset { input, by: Vec2::ZERO }, ..last.clone() };
            Self { nodes: [nodes, &[shown]].concat(), ..Self::new(self.region) }
        };
        (mode == BlendMode::default())
            .then(|| [showing(earlier, below), showing(&[], Input::SOURCE)])
    }

    /// Whether an input has less room than the filter's region.
    pub(crate) fn is_cropped(&self, input: Input) -> bool {
        let Source::Node(index) = input.0 else { return false };
        self.nodes[index].region.is_some_and(|own| !own.contains_rect(self.region))
    }

    /// The scenes of its [`Effect::Image`]s, in order.
    pub(crate) fn images(&self) -> impl Iterator<Item = &Scene> {
        self.nodes.iter().filter_map(|node| match &node.effect {
            Effect::Image(scene) => Some(scene),
            _ => None,
        })
    }

    pub(crate) fn check(&self) -> Result<(), SceneFault> {
        let is_finite = |node: &Node| {
            node.region.is_none_or(|region| region.is_finite()) && node.effect.is_finite()
        };
        if !self.region.is_finite() || !self.nodes.iter().all(is_finite) {
            return Err(SceneFault::NotFinite("filter"));
        }
        for (index, node) in self.nodes.iter().enumerate() {
            if node
                .effect
                .inputs()
                .any(|input| matches!(input.0, Source::Node(read) if read >= index))
            {
                return Err(SceneFault::Unsupported("an effect that reads from another filter"));
            }
            node.effect.check_range()?;
        }
        Ok(())
    }
}
