//! Walking a scene and those appended to it, to make a list of instances.
//!
//! A run becomes an instance of its block. The calls between runs are encoded as they come into
//! one more block, in the frame's space, whose slices lie between the other instances.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Rect};

use super::cache::Request;
use super::plan::{Plan, Run};
use super::{Context, List};
use crate::raster::encode::{
    Block, DASHES, Encoder, Layers, MAX_COUNT, MAX_DASHES, MAX_LAYER_DEPTH, Slice, Source, Space,
    Surface, check_depth, check_finite, pack_bounds,
};
use crate::raster::records::{Instance, NONE, split_affine};
use crate::scene::bounds::transformed;
use crate::scene::{Appended, Call, Draw, FilterLayer, Geometry};
use crate::{Error, Result, SceneFault, Series, parallel};

pub struct ListBuilder<'a, 'c> {
    context: &'a mut Context<'c>,
    pub encoder: Encoder<'c>,
    list: List,
    /// The number that the encoder's block will have.
    own_block: u32,
    /// Where the open slice may show.
    limit: Rect,
}

impl<'a, 'c> ListBuilder<'a, 'c> {
    pub fn new(context: &'a mut Context<'c>, space: Space) -> Self {
        let encoder = Encoder::new(context.cache.spare(), space, context.dashes_made);
        let (list, own_block) =
            (context.spare_lists.pop().unwrap_or_default(), context.reserve_block());
        Self { context, encoder, list, own_block, limit: space.visible }
    }

    /// Adds calls that close every layer they open. They show in `space`, and only within `limit`.
    pub fn add(
        &mut self,
        source: &Source<'_>,
        calls: Range<usize>,
        space: Space,
        limit: Rect,
    ) -> Result<()> {
        let encoder = &mut self.encoder;
        (encoder.space, encoder.layers, self.limit) = (space, Layers::within(limit), limit);
        self.walk(source, calls)?;
        if let Some(call) = self.encoder.layers.unclosed() {
            return Err(source.error(call, SceneFault::UnclosedLayer));
        }
        self.end_slice(NONE)?;
        self.encoder.first_item = self.encoder.items;
        Ok(())
    }

    /// Returns the list's number, and the surfaces that it paints with, each with its texels' number.
    pub fn finish(mut self) -> Result<(usize, Vec<(Surface, usize)>)> {
        let (surfaces, mut list) = (std::mem::take(&mut self.encoder.surfaces), self.list);
        let block = self.encoder.finish()?;
        if !block.brushes.is_empty() {
            let own = list.instances.iter_mut().filter(|instance| instance.block == self.own_block);
            own.for_each(|instance| instance.first_brush = list.brushes);
            list.brushes += block.brushes.len() as u32;
        }
        list.depth = list.depth.max(block.summary.depth);
        list.paints |= block.summary.paints;
        self.context.count_dashes(&block)?;
        let surfaces = self.context.fill_in_block(self.own_block, block, surfaces)?;
        let lists = &mut self.context.out.lists;
        lists.push(list);
        Ok((lists.len() - 1, surfaces))
    }

    fn walk(&mut self, source: &Source<'_>, calls: Range<usize>) -> Result<()> {
        let plan = self.context.cache.take_plan(source.scene);
        let outcome = self.follow(&plan, source, calls);
        self.context.cache.keep_plan(source.scene, plan);
        outcome
    }

    #[inline]
    fn follow(&mut self, plan: &Plan, source: &Source<'_>, calls: Range<usize>) -> Result<()> {
        let scene = source.scene.contents();
        let runs = &plan.runs[..plan.runs.partition_point(|run| run.calls.start < calls.end)];
        let (mut runs, mut index, mut has_prefetched) = (runs, calls.start, false);
        while index < calls.end {
            if runs.first().is_some_and(|run| run.calls.start < index) {
                runs = &runs[runs.partition_point(|run| run.calls.start < index)..];
            }
            index = match runs.first().filter(|run| run.calls.start == index) {
                Some(run) => {
                    let request =
                        Request::new(source.scene, plan, run, source.transform, self.encoder.space);
                    let mut block = self.context.cache.find(&request);
                    if block.is_none() && !std::mem::replace(&mut has_prefetched, true) {
                        self.prefetch(source, plan, runs);
                        block = self.context.cache.find(&request);
                    }
                    let Context { cache, dashes_made, .. } = &self.context;
                    let encode = || cache.encode(&request, source.first_number, dashes_made);
                    let block = block.map_or_else(|| encode().map(Cow::Owned), Ok)?;
                    self.place(&block, request.placement())?;
                    runs = &runs[1..];
                    run.calls.end
                }
                None => match plan.skip_merged(scene, index) {
                    next if next > index => next,
                    _ => self.call(source, index)?,
                },
            };
        }
        Ok(())
    }

    /// Encodes on threads those of `runs` that are missing. One that fails is left out, and fails
    /// again in its turn, so that the first fault is the one reported.
    fn prefetch(&self, source: &Source<'_>, plan: &Plan, runs: &[Run]) {
        let (cache, dashes) = (&*self.context.cache, &self.context.dashes_prefetched);
        let request =
            |run| Request::new(source.scene, plan, run, source.transform, self.encoder.space);
        let is_missing = |&run: &_| {
            let run: &Run = run;
            let is_measured = run.needs.view || run.own_anchor.get().is_some();
            run.filters == runs[0].filters && !(is_measured && cache.find(&request(run)).is_some())
        };
        let missing: Vec<_> = runs.iter().filter(is_missing).collect();
        parallel::for_each(missing.into_iter(), |run| _ = cache.encode(&request(run), 0, dashes));
    }

    /// Returns the next call.
    fn call(&mut self, source: &Source<'_>, index: usize) -> Result<usize> {
        let scene = source.scene.contents();
        match scene.calls[index] {
            Call::Append(id, outer) => {
                let Appended { scene: inner, transform, first_number, .. } = &scene.appended[id];
                let transform = scene.concatenate(source.transform, outer) * *transform;
                let calls = 0..inner.contents().calls.len();
                check_finite(transform.is_finite() || calls.is_empty(), "transform")
                    .map_err(|fault| source.error(index, fault))?;
                let first_number = source.first_number + first_number;
                self.walk(&Source { scene: inner, transform, first_number, ..*source }, calls)?;
            }
            Call::PushFilter(id) => {
                let FilterLayer { filter, transform, pop } = &scene.filters[id];
                let pop = pop.ok_or_else(|| source.error(index, SceneFault::UnclosedLayer))?;
                (self.encoder.filtered_layer(source, filter, *transform, index + 1..pop))
                    .map_err(|fault| source.error(index, fault))?;
                return Ok(pop + 1);
            }
            Call::Draw(
                ref draw @ Draw {
                    geometry: Geometry::Instances(id) | Geometry::Polyline(id), ..
                },
            ) => {
                self.series(source, index, draw, &scene.series[id])?;
            }
            _ => self.encoder.call(source, index)?,
        }
        Ok(index + 1)
    }

    /// `transform` leads from the block to the frame's space.
    #[inline]
    fn place(&mut self, block: &Arc<Block>, transform: Affine) -> Result<()> {
        let (summary, layers) = (block.summary, &mut self.encoder.layers);
        let (depth, limit) = (layers.depth(), layers.limit());
        check_depth((depth + summary.depth).min(MAX_LAYER_DEPTH + 1))?;
        let bounds = layers.include(transformed(summary.bounds, transform));
        self.context.count_dashes(block)?;
        if !self.encoder.space.visible.overlaps(bounds) {
            return Ok(());
        }
        self.end_slice(NONE)?;

        let (draws, shapes) = (0..block.draws.len() as u32, 0..block.shapes.len() as u32);
        let ((matrix, offset), list) = (split_affine(transform), &mut self.list);
        let first_brush = list.brushes;
        list.brushes += block.brushes.len() as u32;
        list.depth = list.depth.max(depth + summary.depth);
        list.paints |= summary.paints;
        self.encoder.items += draws.end;
        let (block, limit) = (self.context.use_block(block)?, pack_bounds(limit));
        let instance = Instance {
            matrix,
            offset,
            limit,
            block,
            first_brush,
            depth,
            series: NONE,
            ..Default::default()
        };
        self.push(instance, Slice { draws, shapes, heads: summary.heads })
    }

    /// Makes an instance of the draws that the encoder has been given since the last.
    #[inline]
    fn end_slice(&mut self, series: u32) -> Result<()> {
        let slice = self.encoder.take_slice();
        if slice.draws.is_empty() {
            return Ok(());
        }
        let (matrix, limit) = ([1.0, 0.0, 0.0, 1.0], pack_bounds(self.limit));
        self.push(
            Instance { matrix, limit, block: self.own_block, series, ..Default::default() },
            slice,
        )
    }

    /// The encoder has counted its items already.
    #[inline]
    fn push(&mut self, instance: Instance, Slice { draws, shapes, heads }: Slice) -> Result<()> {
        let list = &mut self.list;
        Error::check_limit("paths in a scene", self.encoder.items.into(), MAX_COUNT)?;
        check_heads(list, heads)?;
        list.instances.push(Instance {
            first_item: list.items,
            first_head: list.heads,
            first_draw: draws.start,
            first_shape: shapes.start,
            shapes: shapes.end - shapes.start,
            heads: heads as u32,
            ..instance
        });
        (list.items, list.heads) = (self.encoder.items, list.heads + heads as u32);
        Ok(())
    }

    fn series(
        &mut self,
        source: &Source<'_>,
        index: usize,
        draw: &Draw,
        series: &Series,
    ) -> Result<()> {
        self.end_slice(NONE)?;
        let encoded = self.encoder.series(source, draw, series);
        let Some((mut record, heads)) = encoded.map_err(|failure| source.error(index, failure))?
        else {
            return Ok(());
        };
        let (list, words) = (&mut self.list, &mut self.context.out.column_words);
        check_heads(list, heads)?;
        let most_words = u64::from(*words) + 6 * series.positions.len() as u64;
        Error::check_limit("values in a scene's series", most_words, MAX_COUNT)?;

        let points = record.points;
        let mut column = |words_each: u32| std::mem::replace(words, *words + words_each * points);
        record.positions = column(2);
        record.sizes = series.sizes.as_ref().map_or(NONE, |_| column(1));
        record.colors = series.colors.as_ref().map_or(NONE, |_| column(1));
        record.axes = series.axes.as_ref().map_or(NONE, |_| column(2));
        (record.block, record.first_head) = (self.own_block, list.series_heads);
        list.series_heads += heads as u32;
        list.series.push(record);
        list.buffers.push(series.clone());
        self.end_slice(self.list.series.len() as u32 - 1)
    }
}

#[inline]
fn check_heads(list: &List, more: u64) -> Result<()> {
    let heads = more.saturating_add(u64::from(list.heads) + u64::from(list.series_heads));
    Error::check_limit("segments in a scene", heads, MAX_COUNT)
}

impl Context<'_> {
    /// Counts a block's dashes each time that it is placed, whether or not it had to be encoded.
    #[inline]
    fn count_dashes(&mut self, block: &Block) -> Result<()> {
        self.dashes_placed += block.summary.dashes;
        Error::check_limit(DASHES, self.dashes_placed, MAX_DASHES)
    }
}
