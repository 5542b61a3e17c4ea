//! Dividing a scene's calls into runs that can each be encoded as a block.
//!
//! A run closes every layer that it opens, and has no append, filter, pattern, backdrop or series.
//! Where runs begin depends on the calls alone, and adding calls moves only the last of them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::raster::encode::{Block, OwnAnchor};
use crate::scene::{Call, Contents, Draw, DrawPaint, Geometry, Region, Varying};

/// The work in one run, counted in elements of a filled path. A thread does it in some 30 µs.
const RUN_WORK: u32 = 4096;
/// Less work than this, among other calls, is done again sooner than a block is looked up and sent.
const LEAST_WORK: u32 = 128;
const WORK_PER_CALL: u32 = 6;
/// Finding where dashes fall on curves takes about this many times as long as writing the curves.
const DASHING_WORK: u32 = 64;

#[derive(Default)]
pub struct Plan {
    /// How many calls the scene had.
    pub calls: usize,
    /// In order.
    pub runs: Vec<Run>,
    /// Pops of clips, each followed by pushes of the same clips, which are all left out. In order.
    merged: Vec<Range<usize>>,
}

#[derive(Clone)]
pub struct Run {
    pub calls: Range<usize>,
    pub needs: Needs,
    /// How many filters are open around it.
    pub filters: u32,
    pub own_anchor: OnceLock<Option<OwnAnchor>>,
    /// In its own space.
    pub block: OnceLock<Arc<Block>>,
}

#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// It has dashes, images or non-scaling strokes, so one encoding cannot serve every view.
    pub view: bool,
    pub images: bool,
}

impl Plan {
    /// `earlier` is the plan that the scene had with fewer calls, whose blocks are kept.
    pub fn new(scene: &Contents, earlier: Option<&Self>) -> Self {
        let plan = Self { calls: scene.calls.len(), ..Self::default() };
        // Such a scene fails, and one encoder finds where.
        if !scene.is_balanced() {
            return plan;
        }
        let (layers, filters, pending, candidate) = Default::default();
        let mut plan = Planner { scene, plan, layers, filters, pending, candidate }.finish();
        for (run, earlier) in plan.runs.iter_mut().zip(earlier.iter().flat_map(|plan| &plan.runs)) {
            if run.calls == earlier.calls {
                run.clone_from(earlier);
            }
        }
        plan
    }

    /// `index`, or the call after the merged clips that begin there.
    #[inline]
    pub fn skip_merged(&self, scene: &Contents, index: usize) -> usize {
        if self.merged.is_empty() || !matches!(scene.calls.get(index), Some(Call::Pop)) {
            return index;
        }
        let found = self.merged.binary_search_by_key(&index, |merged| merged.start);
        found.map_or(index, |at| self.merged[at].end)
    }
}

/// Calls that could be a run, or part of one.
#[derive(Clone, Copy, Default)]
struct Candidate {
    start: usize,
    work: u32,
    needs: Needs,
}

impl Candidate {
    fn at(start: usize) -> Self {
        Self { start, ..Self::default() }
    }

    #[inline]
    fn add(&mut self, work: u32, Needs { view, images }: Needs) {
        self.work += work;
        self.needs = Needs { view: self.needs.view | view, images: self.needs.images | images };
    }
}

struct Planner<'a> {
    scene: &'a Contents,
    plan: Plan,
    /// The calls that opened the open layers.
    layers: Vec<usize>,
    filters: u32,
    /// The innermost layers and masks, for as long as they may yet close within a run: the
    /// candidate before each, and the call that opened it.
    pending: Vec<(Candidate, usize)>,
    candidate: Candidate,
}

impl Planner<'_> {
    fn finish(mut self) -> Plan {
        let (calls, mut index) = (&self.scene.calls, 0);
        while let Some(call) = calls.get(index) {
            if self.candidate.work >= RUN_WORK {
                self.cut(index, index);
            }
            index = self.call(index, call);
        }
        // A scene that is one run is a block however small, since it may be placed many times.
        if self.candidate.start == 0 && self.candidate.work > 0 {
            self.candidate.work = LEAST_WORK;
        }
        self.cut(index, index);
        self.plan
    }

    /// Returns the next call to look at.
    #[inline]
    fn call(&mut self, index: usize, call: &Call) -> usize {
        match call {
            Call::Draw(_) => return self.draws(index),
            Call::PushClip(_) | Call::PushGroup { .. } => {
                self.layers.push(index);
                self.open(index);
            }
            Call::BeginMask(_) if !self.pending.is_empty() => self.open(index),
            Call::PushFilter(_) => {
                self.cut(index, index + 1);
                self.layers.push(index);
                self.filters += 1;
            }
            Call::Append(..) | Call::BeginMask(_) => self.cut(index, index + 1),
            Call::Pop => return self.pops(index),
            Call::Skip => {}
        }
        index + 1
    }

    /// Takes draws from `first` on until the candidate is full, and returns the next call.
    #[inline]
    fn draws(&mut self, first: usize) -> usize {
        // A copy stays in registers.
        let (scene, mut candidate, mut index) = (self.scene, self.candidate, first);
        while candidate.work < RUN_WORK
            && let Some(Call::Draw(draw)) = scene.calls.get(index)
            && let Some((work, needs)) = cost(scene, draw)
        {
            candidate.add(work, needs);
            index += 1;
        }
        self.candidate = candidate;
        if index == first {
            index += 1;
            self.cut(first, index);
        }
        index
    }

    fn open(&mut self, index: usize) {
        self.pending.push((self.candidate, index));
        self.candidate = Candidate::at(index + 1);
    }

    /// Takes all the pops from `first` on, and the pushes that undo the last of them.
    fn pops(&mut self, first: usize) -> usize {
        let calls = &self.scene.calls;
        let end =
            first + calls[first..].iter().take_while(|call| matches!(call, Call::Pop)).count();
        let popped = &self.layers[self.layers.len() - (end - first)..];
        let is_same = |&(&earlier, later): &(&usize, &Call)| match (&calls[earlier], later) {
            (Call::PushClip(earlier), Call::PushClip(later)) => {
                is_same_clip(self.scene, earlier, later)
            }
            _ => false,
        };
        let merged = popped.iter().zip(&calls[end..]).take_while(is_same).count();
        (first..end - merged).for_each(|index| self.pop(index));
        if merged > 0 {
            self.plan.merged.push(end - merged..end + merged);
        }
        end + merged
    }

    fn pop(&mut self, index: usize) {
        let calls = &self.scene.calls;
        let push = self.layers.pop().expect("the scene is balanced");
        if self.pending.is_empty() {
            self.cut(index, index + 1);
            self.filters -= u32::from(matches!(calls[push], Call::PushFilter(_)));
        }
        while let Some((mut outer, opener)) = self.pending.pop_if(|(_, opener)| *opener >= push) {
            let elements = calls[opener].region().map_or(0, |clip| clip.path.len.min(RUN_WORK));
            outer.add(self.candidate.work + 2 * WORK_PER_CALL + elements, self.candidate.needs);
            self.candidate = outer;
        }
    }

    /// Ends every candidate, the last of them at `end`, and begins another at `next`.
    fn cut(&mut self, end: usize, next: usize) {
        let last = std::mem::replace(&mut self.candidate, Candidate::at(next));
        for (Candidate { start, work, needs }, end) in self.pending.drain(..).chain([(last, end)]) {
            if work >= LEAST_WORK {
                let (filters, own_anchor, block) = (self.filters, OnceLock::new(), OnceLock::new());
                self.plan.runs.push(Run { calls: start..end, needs, filters, own_anchor, block });
            }
        }
    }
}

/// `None` if it cannot be in a run.
#[inline(always)]
fn cost(scene: &Contents, draw: &Draw) -> Option<(u32, Needs)> {
    let images = match draw.ink {
        DrawPaint::Solid(_) => false,
        DrawPaint::Varying(_) if !scene.uses.images && !scene.uses.surfaces => false,
        DrawPaint::Varying(id) => match scene.brushes[id].varying {
            Varying::Gradient(_) | Varying::BlurredBox(_) => false,
            Varying::Image(_) | Varying::Device(..) => true,
            Varying::Pattern(_) | Varying::Backdrop(_) => return None,
        },
    };
    let elements = match draw.geometry {
        Geometry::Path if !scene.is_stroked_in_pixels(draw) => draw.region.path.len as usize,
        Geometry::Glyphs(id) => scene.glyphs[id].len() / 2,
        _ => return None,
    };
    let is_dashed = draw.stroke.is_some_and(|id| scene.has_dashes(id));
    let work = elements.min(RUN_WORK as usize) as u32 * if is_dashed { DASHING_WORK } else { 1 };
    let view = images | is_dashed | (draw.is_non_scaling & draw.stroke.is_some());
    Some((WORK_PER_CALL + work, Needs { view, images }))
}

fn is_same_clip(scene: &Contents, a: &Region, b: &Region) -> bool {
    let rules = |clip: &Region| (clip.fill_rule, clip.antialias, clip.invert);
    rules(a) == rules(b)
        && scene.transform(a.transform) == scene.transform(b.transform)
        && scene.path(a) == scene.path(b)
}

#[cfg(test)]
mod tests {
    use kurbo::{Affine, Circle, Rect};
    use peniko::Color;

    use super::*;
    use crate::{MaskKind, Scene};

    fn discs(scene: &mut Scene, count: u32) {
        (0..count)
            .for_each(|n| _ = scene.fill(&Circle::new((f64::from(n), 0.0), 3.0), Color::BLACK));
    }

    fn runs(scene: &Scene) -> Vec<Range<usize>> {
        Plan::new(scene.contents(), None).runs.into_iter().map(|run| run.calls).collect()
    }

    #[test]
    fn runs_hold_small_layers_and_lie_within_large_ones() {
        let mut scene = Scene::new();
        scene.push_group(0.5);
        discs(&mut scene, 10);
        scene.push_clip(&Rect::new(0.0, 0.0, 9.0, 9.0));
        discs(&mut scene, 2);
        scene.pop_layer();
        scene.begin_mask(MaskKind::Alpha);
        discs(&mut scene, 300);
        scene.append(&Scene::new(), Affine::IDENTITY);
        discs(&mut scene, 2);
        scene.pop_layer();
        assert_eq!(runs(&scene), [1..15, 16..272, 272..316]);
    }

    #[test]
    fn equal_clips_merge_across_runs() {
        let mut scene = Scene::new();
        for _ in 0..600 {
            scene.push_clip(&Rect::new(0.0, 0.0, 9.0, 9.0));
            scene.push_clip(&Rect::new(1.0, 1.0, 8.0, 8.0));
            discs(&mut scene, 1);
            (0..2).for_each(|_| scene.pop_layer());
        }
        let plan = Plan::new(scene.contents(), None);
        assert_eq!((plan.merged.len(), plan.skip_merged(scene.contents(), 3)), (599, 7));
        assert_eq!(runs(&scene), [2..1278, 1278..2558, 2558..2998]);
    }

    #[test]
    fn more_calls_move_only_the_last_run() {
        let mut scene = Scene::new();
        discs(&mut scene, 600);
        assert_eq!(runs(&scene), [0..256, 256..512, 512..600]);
        discs(&mut scene, 1);
        assert_eq!(runs(&scene), [0..256, 256..512, 512..601]);
    }
}
