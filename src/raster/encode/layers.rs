//! Clips, groups and masks. Each becomes two draws: a push, which carries the shape, and a pop.

use kurbo::Rect;
use peniko::BlendMode;

use super::anchor::UNBOUNDED;
use super::{Encoder, Failure, Source, checked_opacity, coverage_style, pack_bounds};
use crate::raster::mix::pack_mode;
use crate::raster::records::{self, mode, style};
use crate::scene::Region;
use crate::scene::bounds::{NO_BOUNDS, intersect, union};
use crate::{Error, MaskKind, Result, SceneFault};

/// How deep clips and groups may nest. A group's mask counts as one more level.
pub const MAX_LAYER_DEPTH: u32 = 1024;

pub struct Layers {
    /// Nothing outside this can show.
    outer_limit: Rect,
    /// Around all that has been added outside any layer.
    pub contents: Rect,
    open: Vec<Layer>,
}

struct Layer {
    kind: Kind,
    call: usize,
    push_draw: usize,
    push_item: u32,
    limit: Rect,
    contents: Rect,
}

#[derive(Clone, Copy)]
enum Kind {
    /// With its style bits.
    Clip(u32),
    Group(BlendMode),
    Mask(MaskKind),
}

impl Layers {
    pub fn within(outer_limit: Rect) -> Self {
        Self { outer_limit, contents: NO_BOUNDS, open: Vec::new() }
    }

    #[inline]
    pub fn depth(&self) -> u32 {
        self.open.len() as u32
    }

    #[inline]
    pub fn depth_style(&self) -> u32 {
        self.depth() << style::DEPTH_SHIFT
    }

    /// The call that opened the innermost layer.
    pub fn unclosed(&self) -> Option<usize> {
        self.open.iter().rfind(|layer| !matches!(layer.kind, Kind::Mask(_))).map(|layer| layer.call)
    }

    /// Adds `bounds` to the innermost layer, and returns the part of them that can show.
    #[inline]
    pub fn include(&mut self, bounds: Rect) -> Rect {
        let visible = intersect(bounds, self.limit());
        let contents = self.open.last_mut().map_or(&mut self.contents, |layer| &mut layer.contents);
        *contents = union(*contents, visible);
        visible
    }

    #[inline]
    pub fn limit(&self) -> Rect {
        self.open.last().map_or(self.outer_limit, |layer| layer.limit)
    }
}

/// Passes if layers may nest this deep.
#[inline]
pub fn check_depth(depth: u32) -> Result<()> {
    Error::check_limit("nested layers", depth.into(), MAX_LAYER_DEPTH.into())
}

impl Encoder<'_> {
    pub(super) fn push_clip(
        &mut self,
        source: &Source<'_>,
        call: usize,
        region: &Region,
    ) -> Result<(), Failure> {
        let bounds =
            self.path(source.scene.contents().path(region), source.transform_of(region)?, None)?;
        let bounds = if region.invert { UNBOUNDED } else { bounds };
        self.open_layer(call, Kind::Clip(coverage_style(region)), bounds, 1.0)
    }

    pub(super) fn push_group(
        &mut self,
        call: usize,
        opacity: f32,
        mode: BlendMode,
    ) -> Result<(), Failure> {
        self.open_layer(call, Kind::Group(mode), UNBOUNDED, checked_opacity(opacity)?)
    }

    pub(super) fn begin_mask(&mut self, call: usize, kind: MaskKind) -> Result<(), Failure> {
        match self.layers.open.last() {
            Some(&Layer { kind: Kind::Group(_), contents, .. }) => {
                self.open_layer(call, Kind::Mask(kind), contents, 1.0)
            }
            _ => Err(SceneFault::MisplacedMask.into()),
        }
    }

    pub(super) fn pop_layer(&mut self) -> Result<(), Failure> {
        let depth_style = self.layers.depth_style();
        let layer = self.layers.open.pop().ok_or(SceneFault::NoOpenLayer)?;
        // These change what lies beneath also where they have nothing to show.
        let bounds = match layer.kind {
            Kind::Mask(_) => layer.limit,
            Kind::Group(mode) if mode.is_destructive() => layer.limit,
            _ => layer.contents,
        };
        self.layers.include(bounds);

        let push = &mut self.out.draws[layer.push_draw];
        (push.bounds, push.link) = (pack_bounds(bounds), self.items - layer.push_item);
        let shared_style = push.style & ((1 << style::DEPTH_SHIFT) - 1) & !style::PUSH;
        let style = shared_style | style::POP | depth_style;
        let pop = records::Draw { style, bounds: pack_bounds(NO_BOUNDS), ..*push };
        self.push_draw(pop, 1);
        // A mask ends with its group.
        if let Kind::Mask(_) = layer.kind { self.pop_layer() } else { Ok(()) }
    }

    fn open_layer(
        &mut self,
        call: usize,
        kind: Kind,
        bounds: Rect,
        opacity: f32,
    ) -> Result<(), Failure> {
        let depth = self.layers.depth() + 1;
        check_depth(depth)?;
        self.out.summary.depth = self.out.summary.depth.max(depth);
        // A layer with no shape covers everything, as the inverse of nothing.
        let (kind_style, mode) = match kind {
            Kind::Clip(coverage) => (style::CLIP | coverage, mode::SOURCE_OVER),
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
        self.out.summary.paints.modes |=
            mode != mode::SOURCE_OVER && !matches!(kind, Kind::Mask(MaskKind::Alpha));
        let style = style::PUSH | kind_style | self.layers.depth_style();
        let (limit, push_draw) = (intersect(bounds, self.layers.limit()), self.out.draws.len());
        self.layers.open.push(Layer {
            kind,
            call,
            push_draw,
            push_item: self.items,
            limit,
            contents: NO_BOUNDS,
        });
        self.push_draw(records::Draw { color: [opacity; 4], style, mode, ..Default::default() }, 1);
        Ok(())
    }
}
