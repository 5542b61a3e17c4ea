//! Clips, groups and masks. Each becomes two draws: a push, which carries the shape, and a pop.

use kurbo::Rect;
use peniko::BlendMode;

use super::anchor::GUARD;
use super::{
    Encoder, Failure, NO_BOUNDS, checked_opacity, coverage_style, intersect, pack_bounds, union,
};
use crate::raster::mix::pack_mode;
use crate::raster::records::{self, mode, style};
use crate::scene::Region;
use crate::{Error, MaskKind, Result, SceneFault};

/// How deep clips and groups may nest. A group's mask counts as one more level.
pub const MAX_LAYER_DEPTH: u32 = 1024;

pub struct Layers<'a> {
    /// How many layers lie around the calls that are being encoded.
    outer_depth: u32,
    outer_limit: Rect,
    /// Around all that the calls add to the innermost of those.
    pub contents: Rect,
    open: Vec<Layer<'a>>,
    /// How many of the innermost have been popped by the scene. They stay open until the next
    /// call shows whether it pushes the same clip again.
    popped: usize,
}

struct Layer<'a> {
    kind: Kind<'a>,
    call: usize,
    push_draw: usize,
    /// Nothing outside this can show.
    limit: Rect,
    contents: Rect,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Clip(&'a Region),
    Group(BlendMode),
    Mask(MaskKind),
}

impl Layers<'_> {
    pub fn new() -> Self {
        Self { outer_depth: 0, outer_limit: GUARD, contents: NO_BOUNDS, open: vec![], popped: 0 }
    }

    /// The layers of calls that are encoded apart, and belong in the innermost of these.
    pub fn within(&self) -> Self {
        Self { outer_depth: self.depth(), outer_limit: self.limit(), ..Self::new() }
    }

    fn depth(&self) -> u32 {
        self.outer_depth + self.open.len() as u32
    }

    pub fn depth_style(&self) -> u32 {
        self.depth() << style::DEPTH_SHIFT
    }

    /// Adds `bounds` to the innermost layer, and returns the part of them that can show.
    #[inline]
    pub fn include(&mut self, bounds: Rect) -> Rect {
        let visible = intersect(bounds, self.limit());
        let contents = self.open.last_mut().map_or(&mut self.contents, |layer| &mut layer.contents);
        *contents = union(*contents, visible);
        visible
    }

    pub fn limit(&self) -> Rect {
        self.open.last().map_or(self.outer_limit, |layer| layer.limit)
    }
}

impl<'a> Encoder<'a> {
    pub(super) fn push_clip(&mut self, call: usize, region: &'a Region) -> Result<(), Failure> {
        let outermost_popped = self.layers.open.len() - self.layers.popped;
        if let Some(Layer { kind: Kind::Clip(previous), .. }) =
            self.layers.open.get(outermost_popped)
            && previous.transform == region.transform
            && coverage_style(previous) == coverage_style(region)
            && self.scene.elements(previous) == self.scene.elements(region)
        {
            self.layers.open[outermost_popped].call = call;
            self.layers.popped -= 1;
            return Ok(());
        }
        self.close_popped_layers();
        let bounds = self.path(region, self.transform_of(region)?, None)?;
        self.open_layer(call, Kind::Clip(region), bounds, 1.0)
    }

    pub(super) fn push_group(
        &mut self,
        call: usize,
        opacity: f32,
        mode: BlendMode,
    ) -> Result<(), Failure> {
        self.close_popped_layers();
        self.open_layer(call, Kind::Group(mode), GUARD, checked_opacity(opacity)?)
    }

    pub(super) fn begin_mask(&mut self, call: usize, kind: MaskKind) -> Result<(), Failure> {
        self.close_popped_layers();
        match self.layers.open.last() {
            Some(&Layer { kind: Kind::Group(_), contents, .. }) => {
                self.open_layer(call, Kind::Mask(kind), contents, 1.0)
            }
            _ => Err(SceneFault::MisplacedMask.into()),
        }
    }

    pub(super) fn pop_layer(&mut self) -> Result<(), Failure> {
        let Layers { open, popped, .. } = &mut self.layers;
        let innermost = open[..open.len() - *popped].last().ok_or(SceneFault::NoOpenLayer)?;
        *popped += if matches!(innermost.kind, Kind::Mask(_)) { 2 } else { 1 };
        Ok(())
    }

    pub(super) fn finish_layers(&mut self) -> Result<()> {
        self.close_popped_layers();
        match self.layers.open.iter().rfind(|layer| !matches!(layer.kind, Kind::Mask(_))) {
            Some(layer) => {
                Err(Error::InvalidScene { index: layer.call, fault: SceneFault::UnclosedLayer })
            }
            None => Ok(()),
        }
    }

    #[inline]
    pub(super) fn close_popped_layers(&mut self) {
        for _ in 0..std::mem::take(&mut self.layers.popped) {
            let depth_style = self.layers.depth_style();
            let Some(layer) = self.layers.open.pop() else { return };
            // These change what lies beneath also where they have nothing to show.
            let bounds = match layer.kind {
                Kind::Mask(_) => layer.limit,
                Kind::Group(mode) if mode.is_destructive() => layer.limit,
                _ => layer.contents,
            };
            self.layers.include(bounds);

            let push = &mut self.out.draws[layer.push_draw];
            (push.bounds, push.link) = (pack_bounds(bounds), self.out.items);
            let shared_style = push.style & ((1 << style::DEPTH_SHIFT) - 1) & !style::PUSH;
            let pop = records::Draw {
                style: shared_style | style::POP | depth_style,
                bounds: pack_bounds(NO_BOUNDS),
                link: layer.push_draw as u32,
                ..*push
            };
            self.out.push_draw(pop, 1);
        }
    }

    fn open_layer(
        &mut self,
        call: usize,
        kind: Kind<'a>,
        bounds: Rect,
        opacity: f32,
    ) -> Result<(), Failure> {
        let depth = self.layers.depth() + 1;
        Error::check_limit("nested layers", depth.into(), MAX_LAYER_DEPTH.into())?;
        self.out.depth = self.out.depth.max(depth);
        // A layer with no shape covers everything, as the inverse of nothing.
        let (kind_style, mode) = match kind {
            Kind::Clip(region) => (style::CLIP | coverage_style(region), mode::SOURCE_OVER),
            Kind::Group(mode) => (style::INVERTED, pack_mode(mode)),
            Kind::Mask(kind) => (
                style::INVERTED | style::MASK,
                match kind {
                    MaskKind::Alpha => mode::ALPHA_MASK,
                    MaskKind::Luminance => mode::LUMINANCE_MASK,
                    MaskKind::LinearLuminance => mode::LINEAR_LUMINANCE_MASK,
                },
            ),
        };
        self.out.has_modes |=
            mode != mode::SOURCE_OVER && !matches!(kind, Kind::Mask(MaskKind::Alpha));
        let style = style::PUSH | kind_style | self.layers.depth_style();
        let (limit, push_draw) = (intersect(bounds, self.layers.limit()), self.out.draws.len());
        self.layers.open.push(Layer { kind, call, push_draw, limit, contents: NO_BOUNDS });
        self.out
            .push_draw(records::Draw { color: [opacity; 4], style, mode, ..Default::default() }, 1);
        Ok(())
    }
}
