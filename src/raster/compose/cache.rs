//! What a renderer keeps of earlier frames on the host: plans, blocks and shrunk images.
//!
//! An entry goes when its scene or image does, when [`MAX_AGE`] compositions have not used it, or
//! when the unused ones together pass [`MAX_IDLE_BYTES`]. Each is a function of its key alone, so
//! what is here changes no pixel.

use std::borrow::Cow;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Weak};

use kurbo::Affine;
use parking_lot::Mutex;
use peniko::{ImageData, WeakBlob};

use super::plan::{Plan, Run};
use crate::raster::HashMap;
use crate::raster::encode::{
    Block, Encoder, ImageKey, ImageTexels, Source, Space, SplitView, extent,
};
use crate::{Result, Scene};

const MAX_AGE: u64 = 64;
const MAX_IDLE_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct Cache {
    /// Counts compositions.
    now: u64,
    /// By their scenes' identities.
    plans: HashMap<usize, SceneEntry<Option<Box<Plan>>>>,
    anchored: Mutex<HashMap<AnchoredKey, SceneEntry<Arc<Block>>>>,
    images: HashMap<ImageKey, Entry<WeakBlob<u8>, Arc<ImageTexels>>>,
    /// The blocks that have just gone, for their memory.
    spares: Mutex<Vec<Block>>,
}

struct Entry<Owner, T> {
    owner: Owner,
    value: T,
    last_used: u64,
}

type SceneEntry<T> = Entry<Weak<()>, T>;

#[derive(PartialEq, Eq, Hash)]
struct AnchoredKey {
    scene: usize,
    calls: Range<usize>,
    /// The bits of the anchor and its space.
    anchor: [u64; 6],
    space: [u64; 5],
}

/// A run, and how it is to be encoded for one transform.
pub struct Request<'a> {
    scene: &'a Scene,
    plan: &'a Plan,
    run: &'a Run,
    split: SplitView,
    /// Whether the space is the run's own.
    is_own: bool,
}

impl<'a> Request<'a> {
    /// `transform` leads from the scene to `frame`.
    #[inline]
    pub fn new(
        scene: &'a Scene,
        plan: &'a Plan,
        run: &'a Run,
        transform: Affine,
        frame: Space,
    ) -> Self {
        let measure = || extent(scene, run.calls.clone());
        let own = if run.needs.view { &None } else { run.own_anchor.get_or_init(measure) };
        let own = own.as_ref().and_then(|own| {
            Some(SplitView { anchor: own.anchor, rest: own.rest(transform)?, space: Space::OWN })
        });
        let split = own.unwrap_or_else(|| SplitView::of_block(transform, frame, run.needs.images));
        Self { scene, plan, run, split, is_own: own.is_some() }
    }

    /// From the block to the frame's space.
    pub fn placement(&self) -> Affine {
        self.split.rest
    }

    fn key(&self) -> AnchoredKey {
        let SplitView { anchor, space: Space { visible, pixel }, .. } = self.split;
        AnchoredKey {
            scene: self.scene.contents().identity.key(),
            calls: self.run.calls.clone(),
            anchor: anchor.as_coeffs().map(f64::to_bits),
            space: [visible.x0, visible.y0, visible.x1, visible.y1, pixel].map(f64::to_bits),
        }
    }
}

impl Cache {
    /// Lends a scene's plan until [`keep_plan`](Self::keep_plan). Counting references to it would
    /// take a quarter of an append's time.
    #[inline]
    pub fn take_plan(&mut self, scene: &Scene) -> Box<Plan> {
        let scene = scene.contents();
        match self.plans.get_mut(&scene.identity.key()).and_then(|entry| entry.value.take()) {
            Some(plan) if plan.calls == scene.calls.len() => plan,
            earlier => Box::new(Plan::new(scene, earlier.as_deref())),
        }
    }

    #[inline]
    pub fn keep_plan(&mut self, scene: &Scene, plan: Box<Plan>) {
        let identity = &scene.contents().identity;
        let new = || Entry { owner: identity.watch(), value: None, last_used: 0 };
        let entry = self.plans.entry(identity.key()).or_insert_with(new);
        (entry.value, entry.last_used) = (Some(plan), self.now);
    }

    /// The block, if it has been encoded.
    #[inline]
    pub fn find<'a>(&self, request: &Request<'a>) -> Option<Cow<'a, Arc<Block>>> {
        if request.is_own {
            return request.run.block.get().map(Cow::Borrowed);
        }
        let mut anchored = self.anchored.lock();
        let entry = anchored.get_mut(&request.key())?;
        entry.last_used = self.now;
        Some(Cow::Owned(Arc::clone(&entry.value)))
    }

    /// Encodes a block and keeps it. `first_number` is that of the scene's first call, for errors.
    pub fn encode(
        &self,
        request: &Request<'_>,
        first_number: u64,
        dashes: &AtomicU64,
    ) -> Result<Arc<Block>> {
        let &Request { scene, plan, run, split, is_own } = request;
        let source = Source { first_number, ..Source::new(scene, split.anchor) };
        let mut encoder = Encoder::new(self.spare(), split.space, dashes);
        let mut index = plan.skip_merged(scene.contents(), run.calls.start);
        while index < run.calls.end {
            encoder.call(&source, index)?;
            index = plan.skip_merged(scene.contents(), index + 1);
        }
        let block = Arc::new(encoder.finish()?);
        if is_own {
            return Ok(Arc::clone(run.block.get_or_init(|| block)));
        }
        let (owner, value) = (scene.contents().identity.watch(), Arc::clone(&block));
        self.anchored.lock().insert(request.key(), Entry { owner, value, last_used: self.now });
        Ok(block)
    }

    /// An empty block.
    pub fn spare(&self) -> Block {
        self.spares.lock().pop().unwrap_or_default()
    }

    pub fn image(&mut self, image: &ImageData, size: [u32; 2]) -> Result<Arc<ImageTexels>> {
        let entry = match self.images.entry(ImageKey::new(image, size)) {
            Occupied(known) => known.into_mut(),
            Vacant(new) => {
                let value = Arc::new(ImageTexels::new(image, size)?);
                new.insert(Entry { owner: image.data.downgrade(), value, last_used: 0 })
            }
        };
        entry.last_used = self.now;
        Ok(Arc::clone(&entry.value))
    }

    /// Begins a composition. `used` are the blocks of the last, some of which are in no entry.
    pub fn sweep(&mut self, used: impl Iterator<Item = Arc<Block>>) {
        let (now, anchored, spares) = (self.now, self.anchored.get_mut(), self.spares.get_mut());
        let plan_bytes = |plan: &Option<Box<Plan>>| {
            let runs = plan.iter().flat_map(|plan| &plan.runs);
            runs.filter_map(|run| Some(run.block.get()?.bytes())).sum()
        };
        let idle = idle_bytes(self.plans.values(), now, plan_bytes)
            + idle_bytes(anchored.values(), now, |block| block.bytes())
            + idle_bytes(self.images.values(), now, |image| size_of_val(&image.words[..]));
        let oldest = if idle > MAX_IDLE_BYTES { now } else { now.saturating_sub(MAX_AGE) };

        spares.clear();
        let mut recycle = |block: Arc<Block>| {
            if let Some(mut block) = Arc::into_inner(block) {
                block.clear();
                spares.push(block);
            }
        };
        used.for_each(&mut recycle);
        let is_stale =
            |owner: &Weak<()>, last_used| last_used < oldest || owner.strong_count() == 0;
        for (_, entry) in self.plans.extract_if(|_, it| is_stale(&it.owner, it.last_used)) {
            let runs = entry.value.into_iter().flat_map(|plan| plan.runs);
            runs.filter_map(|run| run.block.into_inner()).for_each(&mut recycle);
        }
        let stale = anchored.extract_if(|_, it| is_stale(&it.owner, it.last_used));
        stale.for_each(|(_, entry)| recycle(entry.value));
        self.images.retain(|_, it| it.last_used >= oldest && it.owner.upgrade().is_some());
        self.now += 1;
    }
}

fn idle_bytes<'a, Owner: 'a, T: 'a>(
    entries: impl Iterator<Item = &'a Entry<Owner, T>>,
    now: u64,
    bytes: impl Fn(&T) -> usize,
) -> usize {
    entries.filter(|entry| entry.last_used < now).map(|entry| bytes(&entry.value)).sum()
}
