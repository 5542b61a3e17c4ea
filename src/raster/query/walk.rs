//! Visiting the draws of a scene and of those appended to it, in paint order.

use std::ops::Range;

use kurbo::{Affine, Rect};

use super::footprint::Footprint;
use crate::Scene;
use crate::scene::{Appended, Call, Contents};

pub trait Visitor {
    /// What it knows of the open layers. Within `None`, nothing is visited.
    type Layer: Copy;

    fn clip(&mut self, outer: Self::Layer, clip: &Footprint<'_>) -> Option<Self::Layer>;

    fn filter(
        &mut self,
        outer: Self::Layer,
        region: Rect,
        transform: Affine,
    ) -> Option<Self::Layer>;

    fn draw(&mut self, layer: Self::Layer, draw: &Visit<'_>);
}

/// A draw, and where it stands.
pub struct Visit<'a> {
    pub footprint: Footprint<'a>,
    call: usize,
    first_number: u64,
    outer_ids: &'a [u64],
}

impl Visit<'_> {
    pub fn index(&self) -> usize {
        (self.first_number + self.footprint.scene.number_of(self.call)) as usize
    }

    pub fn ids(&self) -> impl Iterator<Item = u64> {
        self.outer_ids.iter().copied().chain(self.footprint.scene.ids_of(self.call))
    }
}

pub fn walk<V: Visitor>(scene: &Scene, transform: Affine, layer: V::Layer, visitor: &mut V) {
    walk_calls(scene, 0..scene.contents().calls.len(), transform, layer, visitor);
}

pub fn walk_calls<V: Visitor>(
    scene: &Scene,
    calls: Range<usize>,
    transform: Affine,
    layer: V::Layer,
    visitor: &mut V,
) {
    let mut walker = Walker { visitor, outer: Vec::new(), ids: Vec::new() };
    walker.walk(scene.contents(), calls, transform, 0, Some(layer));
}

struct Walker<'v, V: Visitor> {
    visitor: &'v mut V,
    /// What lies around each open layer.
    outer: Vec<Option<V::Layer>>,
    /// Those of the open appends.
    ids: Vec<u64>,
}

impl<V: Visitor> Walker<'_, V> {
    fn walk(
        &mut self,
        scene: &Contents,
        calls: Range<usize>,
        transform: Affine,
        first_number: u64,
        mut layer: Option<V::Layer>,
    ) {
        for (index, call) in calls.clone().zip(&scene.calls[calls]) {
            if let Call::PushClip(_) | Call::PushGroup { .. } | Call::PushFilter(_) = call {
                self.outer.push(layer);
            }
            match (call, layer) {
                (Call::Pop, _) => layer = self.outer.pop().unwrap_or(layer),
                (Call::BeginMask(_), _) => layer = None,
                (Call::PushClip(region), Some(outer)) => {
                    layer = self.visitor.clip(outer, &Footprint::of_clip(scene, region, transform));
                }
                (&Call::PushFilter(id), Some(outer)) => {
                    let filtered = &scene.filters[id];
                    layer = self.visitor.filter(
                        outer,
                        filtered.filter.region,
                        transform * filtered.transform,
                    );
                }
                (Call::Draw(draw), Some(layer)) => {
                    let footprint = Footprint::of_draw(scene, draw, transform);
                    self.visitor.draw(
                        layer,
                        &Visit { footprint, call: index, first_number, outer_ids: &self.ids },
                    );
                }
                (&Call::Append(id, outer), Some(_)) => {
                    let Appended { scene: inner, transform: own, first_number: number, .. } =
                        &scene.appended[id];
                    let outer_ids = self.ids.len();
                    self.ids.extend(scene.ids_of(index));
                    self.walk(
                        inner.contents(),
                        0..inner.contents().calls.len(),
                        scene.concatenate(transform, outer) * *own,
                        first_number + number,
                        layer,
                    );
                    self.ids.truncate(outer_ids);
                }
                _ => {}
            }
        }
    }
}
