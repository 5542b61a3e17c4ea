//! What a [`Scene`] holds, and how calls are added to it.

use std::sync::{Arc, Weak};

use kurbo::{Affine, Dashes, PathEl, Rect, Shape};

use super::call::{Appended, CompactStroke, FilterLayer, Id, Table};
use super::filter::Filter;
use super::glyphs::PlacedGlyphs;
use super::paint::PaintKind;
use super::paths::{Elements, PathId, Paths};
use super::prefetch::prefetch_spare;
use super::{
    Brush, Call, Draw, DrawOptions, DrawPaint, Geometry, Paint, Region, Scene, Series, StrokeRef,
    Varying, shapes,
};

/// A scene with appended scenes this deep within it is copied and not shared, so that walking and
/// dropping one never recurses far.
const MAX_NESTING: u32 = 32;

/// Calls are only ever added, until it is cleared.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub identity: Identity,
    pub calls: Vec<Call>,
    paths: Paths,
    transforms: Table<Affine>,
    strokes: Table<CompactStroke>,
    dashes: Table<(f64, Dashes)>,
    pub brushes: Table<Brush>,
    pub glyphs: Table<PlacedGlyphs>,
    pub series: Table<Series>,
    pub appended: Table<Appended>,
    pub filters: Table<FilterLayer>,
    /// The callers' own numbers for calls, in the order of the calls. A call's outermost comes first.
    pub ids: Vec<(usize, u64)>,
    pub uses: Uses,
    layers: OpenLayers,
    /// The shape in hand, kept for its memory.
    scratch: Vec<PathEl>,
    /// The shape of the last fill, if it came first in a filter's layer and is a rounded box.
    pub(super) filtered_box: Option<(Rect, f64)>,
}

/// Tells one list of calls from every other, for as long as it only grows.
#[derive(Debug, Default)]
pub struct Identity(Arc<()>);

/// A copy may grow differently.
impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Identity {
    /// No other has it while this one or a [`watch`](Self::watch) on it exists.
    #[inline]
    pub fn key(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// It has no strong references once the calls are cleared or dropped.
    pub fn watch(&self) -> Weak<()> {
        Arc::downgrade(&self.0)
    }
}

/// What is in a scene or in any that it holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    pub images: bool,
    /// Filters or patterns.
    pub surfaces: bool,
    /// Something that can only be worked out in pixels, as surfaces are.
    pub pixels: bool,
    pub backdrops: bool,
    /// How many calls the appended scenes stand for, beyond the one that each takes.
    pub more_calls: i64,
    /// How many times a scene is appended.
    pub appends: u64,
    nesting: u32,
}

#[derive(Clone, Debug, Default)]
struct OpenLayers {
    depth: usize,
    /// Each with the depth within it.
    filters: Vec<(Id<FilterLayer>, usize)>,
    /// Whether it has popped or masked a layer that it did not open.
    reaches_out: bool,
}

impl Contents {
    pub(super) fn clear(&mut self) {
        (self.identity, self.uses, self.layers) = Default::default();
        self.calls.clear();
        self.paths.clear();
        self.transforms.clear();
        self.strokes.clear();
        self.dashes.clear();
        self.brushes.clear();
        self.glyphs.clear();
        self.series.clear();
        self.appended.clear();
        self.filters.clear();
        self.ids.clear();
    }

    #[inline]
    pub fn path(&self, region: &Region) -> Elements<'_> {
        self.paths.get(region.path)
    }

    #[inline]
    pub fn transform(&self, id: Option<Id<Affine>>) -> Affine {
        id.map_or(Affine::IDENTITY, |id| self.transforms[id])
    }

    /// `outer` after a call's own transform.
    #[inline]
    pub fn concatenate(&self, outer: Affine, id: Option<Id<Affine>>) -> Affine {
        id.map_or(outer, |id| outer * self.transforms[id])
    }

    #[inline]
    pub fn stroke(&self, id: Id<CompactStroke>) -> StrokeRef<'_> {
        let CompactStroke { width, miter_limit, join, start_cap, end_cap, dashes } =
            self.strokes[id];
        let (dash_offset, dash_pattern) =
            dashes.map_or((0.0, &[][..]), |id| (self.dashes[id].0, &self.dashes[id].1));
        StrokeRef { width, miter_limit, join, start_cap, end_cap, dash_offset, dash_pattern }
    }

    #[inline]
    pub fn has_dashes(&self, id: Id<CompactStroke>) -> bool {
        !self.dashes.is_empty() && self.strokes[id].dashes.is_some()
    }

    pub fn ids_of(&self, call: usize) -> impl Iterator<Item = u64> {
        let later = &self.ids[self.ids.partition_point(|&(other, _)| other < call)..];
        later.iter().take_while(move |&&(other, _)| other == call).map(|&(_, id)| id)
    }

    /// Whether it closes every layer that it opens, and no other.
    pub fn is_balanced(&self) -> bool {
        self.layers.depth == 0 && !self.layers.reaches_out
    }

    /// How many calls it has, when every appended scene counts as all its calls.
    pub fn numbered_calls(&self) -> u64 {
        (self.calls.len() as u64).saturating_add_signed(self.uses.more_calls)
    }

    /// The number of a call when they are counted so, as errors do.
    pub fn number_of(&self, call: usize) -> u64 {
        match self.appended.iter().rfind(|appended| appended.call < call) {
            Some(Appended { scene, call: append, first_number, .. }) => {
                first_number + scene.contents().numbered_calls() + (call - append - 1) as u64
            }
            None => call as u64,
        }
    }

    #[inline]
    pub(super) fn add_region(&mut self, shape: &impl Shape) -> Region {
        Region::new(self.add_path(shape))
    }

    #[inline]
    pub(super) fn add_path(&mut self, shape: &impl Shape) -> PathId {
        shapes::add(shape, &mut self.paths, &mut self.scratch)
    }

    #[inline]
    pub(super) fn add_transform(&mut self, transform: Affine) -> Option<Id<Affine>> {
        (transform != Affine::IDENTITY).then(|| self.transforms.add(transform))
    }

    #[inline]
    fn add_stroke(&mut self, stroke: StrokeRef<'_>) -> Id<CompactStroke> {
        if let Some(last) = self.strokes.last_id().filter(|&last| self.stroke(last) == stroke) {
            return last;
        }
        let StrokeRef { width, miter_limit, join, start_cap, end_cap, .. } = stroke;
        let dashes = (!stroke.dash_pattern.is_empty() || !stroke.dash_offset.is_finite())
            .then(|| self.dashes.add((stroke.dash_offset, stroke.dash_pattern.into())));
        self.strokes.add(CompactStroke { width, miter_limit, join, start_cap, end_cap, dashes })
    }

    #[inline]
    pub(super) fn add_brush(&mut self, brush: Brush) -> DrawPaint {
        let uses = &mut self.uses;
        match brush.varying {
            Varying::Image(_) | Varying::Device(..) => uses.images = true,
            Varying::Pattern(_) => (uses.surfaces, uses.pixels) = (true, true),
            Varying::Backdrop(_) => {
                (uses.surfaces, uses.pixels, uses.backdrops) = (true, true, true)
            }
            Varying::Gradient(_) | Varying::BlurredBox(_) => {}
        }
        DrawPaint::Varying(self.brushes.add(brush))
    }

    #[inline(always)]
    pub(super) fn add_draw(
        &mut self,
        region: Region,
        geometry: Geometry,
        stroke: Option<StrokeRef<'_>>,
        paint: Paint,
    ) -> DrawOptions<'_> {
        let ink = match paint.0 {
            PaintKind::Solid(color) => DrawPaint::Solid(color),
            PaintKind::Varying(varying) => self.add_brush(Brush::new(varying)),
        };
        let (stroke, call) = (stroke.map(|stroke| self.add_stroke(stroke)), self.calls.len());
        let (clips_miters, is_non_scaling, opacity) = (false, false, 1.0);
        let draw = Draw { region, geometry, stroke, clips_miters, is_non_scaling, ink, opacity };
        self.push_call(Call::Draw(draw));
        DrawOptions { contents: self, call }
    }

    #[inline(always)]
    fn push_call(&mut self, call: Call) {
        prefetch_spare(&self.calls, 1);
        self.calls.push(call);
    }

    #[inline]
    pub(super) fn push_layer(&mut self, call: Call) {
        self.layers.depth += 1;
        self.push_call(call);
    }

    pub(super) fn push_filter(&mut self, filter: &Filter, transform: Affine) {
        let id = self.filters.add(FilterLayer { filter: filter.clone(), transform, pop: None });
        self.push_layer(Call::PushFilter(id));
        self.layers.filters.push((id, self.layers.depth));
    }

    pub(super) fn begin_mask(&mut self, call: Call) {
        self.layers.reaches_out |= self.layers.depth == 0;
        self.push_call(call);
    }

    #[inline]
    pub(super) fn pop_layer(&mut self) {
        let OpenLayers { depth, filters, reaches_out } = &mut self.layers;
        let filter = filters.pop_if(|(_, within)| within == depth);
        *reaches_out |= *depth == 0;
        *depth = depth.saturating_sub(1);
        self.push_call(Call::Pop);
        if let Some((id, _)) = filter
            && self.fold_blurred_box().is_none()
        {
            self.filters[id].pop = Some(self.calls.len() - 1);
            (self.uses.surfaces, self.uses.pixels) = (true, true);
        }
    }

    /// `ids` are the caller's own numbers for all of `other`.
    #[inline]
    pub(super) fn append(&mut self, other: &Scene, transform: Affine, ids: &[u64]) {
        let (inner, call) = (other.contents(), self.calls.len());
        if !inner.is_balanced() || inner.uses.nesting >= MAX_NESTING {
            self.repeat(inner, transform, ids, |out, region| {
                let Elements { verbs, points } = inner.path(region);
                out.paths.push(verbs, points);
                out.paths.finish()
            });
            return;
        }
        let first_number = self.numbered_calls();
        let (uses, more) = (&mut self.uses, inner.uses);
        *uses = Uses {
            images: uses.images | more.images,
            surfaces: uses.surfaces | more.surfaces,
            pixels: uses.pixels | more.pixels,
            backdrops: uses.backdrops | more.backdrops,
            more_calls: uses.more_calls.saturating_add_unsigned(inner.numbered_calls()) - 1,
            appends: uses.appends.saturating_add(more.appends).saturating_add(1),
            nesting: uses.nesting.max(more.nesting + 1),
        };
        let scene = other.clone();
        let appended = self.appended.add(Appended { scene, transform, call, first_number });
        self.push_call(Call::Append(appended, None));
        self.ids.extend(ids.iter().map(|&id| (call, id)));
    }

    /// Makes the calls of `other` again, with the path that `add_path` adds for each region. Each
    /// gets `outer_ids` before its own.
    pub(super) fn repeat(
        &mut self,
        other: &Self,
        transform: Affine,
        outer_ids: &[u64],
        mut add_path: impl FnMut(&mut Self, &Region) -> PathId,
    ) {
        let mut copy = |out: &mut Self, region: &Region| Region {
            path: add_path(out, region),
            transform: out.add_transform(other.concatenate(transform, region.transform)),
            ..*region
        };
        let mut ids = outer_ids.to_vec();
        for (index, call) in other.calls.iter().enumerate() {
            if !other.ids.is_empty() {
                ids.truncate(outer_ids.len());
                ids.extend(other.ids_of(index));
            }
            match *call {
                Call::Draw(ref draw) => {
                    let region = copy(self, &draw.region);
                    self.ids.extend(ids.iter().map(|&id| (self.calls.len(), id)));
                    self.repeat_draw(other, draw, region);
                }
                Call::Append(appended, outer) => {
                    let Appended { scene, transform: own, .. } = &other.appended[appended];
                    self.append(scene, other.concatenate(transform, outer) * *own, &ids);
                }
                Call::PushClip(ref region) => {
                    let region = copy(self, region);
                    self.push_layer(Call::PushClip(region));
                }
                Call::PushGroup { .. } => self.push_layer(*call),
                Call::PushFilter(layer) => {
                    let layer = &other.filters[layer];
                    self.push_filter(&layer.filter, transform * layer.transform);
                    self.filtered_box = None;
                }
                Call::BeginMask(_) => self.begin_mask(*call),
                Call::Pop => self.pop_layer(),
                Call::Skip => self.push_call(*call),
            }
        }
    }

    #[inline]
    fn repeat_draw(&mut self, other: &Self, draw: &Draw, region: Region) {
        let geometry = match draw.geometry {
            Geometry::Path => Geometry::Path,
            Geometry::Glyphs(id) => Geometry::Glyphs(self.glyphs.add(other.glyphs[id].clone())),
            Geometry::Instances(id) => {
                Geometry::Instances(self.series.add(other.series[id].clone()))
            }
            Geometry::Polyline(id) => Geometry::Polyline(self.series.add(other.series[id].clone())),
        };
        let ink = match draw.ink {
            DrawPaint::Solid(_) => draw.ink,
            DrawPaint::Varying(id) => self.add_brush(other.brushes[id].clone()),
        };
        let stroke = draw.stroke.map(|id| self.add_stroke(other.stroke(id)));
        let draw = Draw { region, geometry, stroke, ink, ..*draw };
        self.uses.pixels |= self.is_stroked_in_pixels(&draw);
        self.push_call(Call::Draw(draw));
    }

    /// Whether it is a non-scaling stroke that is dashed or reaches far. The host works those out,
    /// and so must know the view.
    #[inline]
    pub fn is_stroked_in_pixels(&self, draw: &Draw) -> bool {
        const MAX_REACH: f64 = 256.0;
        draw.is_non_scaling
            && draw.stroke.is_some_and(|id| {
                let pen = &self.strokes[id];
                pen.dashes.is_some() || pen.width * pen.miter_limit.max(1.0) > MAX_REACH
            })
    }
}
