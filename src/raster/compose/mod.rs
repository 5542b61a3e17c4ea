//! From a [`Scene`] and a view to a [`Composition`]. The work is in proportion to what has changed
//! since earlier frames, and to the number of blocks.

mod atlas;
mod cache;
mod composition;
mod list;
mod plan;

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Weak};

use kurbo::{Affine, Point, Rect, Size};

use self::cache::Cache;
use self::list::ListBuilder;
use super::HashMap;
use super::encode::{
    Block, DASHES, MAX_COUNT, MAX_FILTER_REACH, Picture, Source, Space, SplitView, Surface,
    SurfaceSource, UNBOUNDED, scales,
};
use super::filter::Reach;
use super::target::check_size;
use crate::scene::{Call, DeviceImage, Draw, DrawPaint, Varying};
use crate::{Error, Result, Scene};

pub use composition::{Composition, FilterJob, List, SurfacePass, Texels, UsedBlock};

/// How deep filters and patterns may lie within one another.
pub const MAX_SURFACE_DEPTH: u32 = 32;
/// How many times a scene may place others, with those that they place in turn.
const MAX_APPENDS: u64 = 1 << 25;

#[derive(Default)]
pub struct Composer {
    cache: Cache,
    composition: Composition,
    /// `None` if the composition is unfinished or serves no other frame.
    key: Option<Key>,
}

/// All that a composition depends on.
struct Key {
    scene: Weak<()>,
    calls: usize,
    anchor: Affine,
    space: Space,
}

/// The frame that is to be composed.
pub struct Viewport {
    pub view: Affine,
    pub size: [u32; 2],
    /// The longest side that a surface may have.
    pub longest_side: u32,
    /// That of a page of several.
    pub page_side: u32,
    /// What the target holds, if backdrops are to see it.
    pub underlay: Option<DeviceImage>,
}

impl Composer {
    /// Returns the composition, and the transform from its frame's space to pixels.
    pub fn compose(
        &mut self,
        scene: &Scene,
        viewport: &Viewport,
    ) -> Result<(&Composition, Affine)> {
        Error::check_limit("paths in a scene", scene.contents().numbered_calls(), MAX_COUNT)?;
        Error::check_limit("appended scenes", scene.contents().uses.appends, MAX_APPENDS)?;
        let frame = Size::new(viewport.size[0].into(), viewport.size[1].into());
        let mut split = SplitView::of_frame(viewport.view, frame, scene);
        let margin = backdrop_reach(scene, viewport.view).min(MAX_FILTER_REACH);
        split.space.visible = split.space.visible.inflate(margin, margin);
        match self.compose_in(scene, split, viewport) {
            // Fewer are in the frame itself than in all that nearby views can see.
            Err(Error::LimitExceeded { what: DASHES, .. }) if split.space.pixel != 1.0 => {
                split = SplitView::exact(viewport.view, Space::of_pixels(frame.to_rect()));
                self.compose_in(scene, split, viewport)?;
            }
            outcome => outcome?,
        }
        Ok((&self.composition, split.rest))
    }

    fn compose_in(&mut self, scene: &Scene, split: SplitView, viewport: &Viewport) -> Result<()> {
        let (contents, SplitView { anchor, space, .. }) = (scene.contents(), split);
        let (identity, calls) = (contents.identity.watch(), contents.calls.len());
        if let Some(key) = self.key.as_ref().filter(|_| viewport.underlay.is_none())
            && key.scene.ptr_eq(&identity)
            && (key.calls, key.anchor, key.space) == (calls, anchor, space)
        {
            return Ok(());
        }

        self.key = None;
        let next = Composition { serial: self.composition.serial + 1, ..Composition::default() };
        let last = std::mem::replace(&mut self.composition, next);
        self.cache.sweep(last.blocks.into_iter().map(|used| used.block));
        let emptied = |List { mut instances, .. }| {
            instances.clear();
            List { instances, ..List::default() }
        };
        let mut context = Context {
            cache: &mut self.cache,
            out: &mut self.composition,
            spare_lists: last.lists.into_iter().rev().map(emptied).collect(),
            blocks: HashMap::default(),
            pictures: HashMap::default(),
            dashes_made: &AtomicU64::new(0),
            dashes_prefetched: AtomicU64::new(0),
            dashes_placed: 0,
            longest_side: viewport.longest_side,
            page_side: viewport.page_side,
        };

        let mut builder = ListBuilder::new(&mut context, space);
        viewport.underlay.iter().for_each(|image| builder.encoder.underlay(image));
        builder.add(&Source::new(scene, anchor), 0..calls, space, UNBOUNDED)?;
        let (list, surfaces) = builder.finish()?;
        context.draw_surfaces(list, surfaces, 1)?;

        self.composition.frame = (list, viewport.underlay.is_some().into());
        let words = self.composition.texels.iter().map(Texels::words).sum::<u64>();
        if words > MAX_COUNT {
            let (requested, limit) = (4 * words, 4 * MAX_COUNT);
            return Err(Error::FrameTooComplex { buffer: "texels", requested, limit });
        }
        self.key =
            viewport.underlay.is_none().then_some(Key { scene: identity, calls, anchor, space });
        Ok(())
    }
}

/// What the lists of one composition share while they are built.
struct Context<'a> {
    cache: &'a mut Cache,
    out: &'a mut Composition,
    spare_lists: Vec<List>,
    /// The number of each block in `out`, by its address.
    blocks: HashMap<usize, u32>,
    /// That of each picture's texels, by their source and size.
    pictures: HashMap<(usize, [u32; 2]), u32>,
    dashes_made: &'a AtomicU64,
    /// Counted apart, since a block that fails there is encoded again.
    dashes_prefetched: AtomicU64,
    dashes_placed: u64,
    longest_side: u32,
    page_side: u32,
}

impl Context<'_> {
    /// Returns the block's number.
    #[inline]
    fn use_block(&mut self, block: &Arc<Block>) -> Result<u32> {
        let number = self.out.blocks.len() as u32;
        match self.blocks.entry(Arc::as_ptr(block).addr()) {
            Occupied(known) => return Ok(*known.get()),
            Vacant(new) => _ = new.insert(number),
        }
        let first_picture = self.use_pictures(block, 0)?;
        self.out.blocks.push(UsedBlock { block: Arc::clone(block), first_picture });
        Ok(number)
    }

    /// The number for a block that is not finished yet.
    fn reserve_block(&mut self) -> u32 {
        self.out.blocks.push(UsedBlock { block: Arc::default(), first_picture: 0 });
        self.out.blocks.len() as u32 - 1
    }

    /// Returns each of the block's surfaces with the number of its texels.
    fn fill_in_block(
        &mut self,
        number: u32,
        block: Block,
        surfaces: Vec<Surface>,
    ) -> Result<Vec<(Surface, usize)>> {
        let first_surface = self.out.texels.len();
        self.out.texels.extend(surfaces.iter().map(|it| Texels::Surface(it.program.texels())));
        let first_picture = self.use_pictures(&block, first_surface)?;
        self.out.blocks[number as usize] = UsedBlock { block: Arc::new(block), first_picture };
        Ok(surfaces.into_iter().zip(first_surface..).collect())
    }

    fn use_pictures(&mut self, block: &Block, first_surface: usize) -> Result<u32> {
        let first = self.out.pictures.len() as u32;
        for picture in &block.pictures {
            let (key, texels) = match *picture {
                Picture::Image(ref image, size) => {
                    let texels = self.cache.image(image, size)?;
                    ((Arc::as_ptr(&texels).addr(), size), Texels::Image(texels))
                }
                Picture::Device(ref image, size) => {
                    ((image.key(), size), Texels::Device(image.clone(), size))
                }
                Picture::Surface(index) => {
                    self.out.pictures.push((first_surface + index) as u32);
                    continue;
                }
            };
            let number = *self.pictures.entry(key).or_insert_with(|| {
                self.out.texels.push(texels);
                self.out.texels.len() as u32 - 1
            });
            self.out.pictures.push(number);
        }
        Ok(first)
    }

    /// Adds the passes that make the surfaces of `list`, which lie `depth` deep.
    fn draw_surfaces(
        &mut self,
        list: usize,
        surfaces: Vec<(Surface, usize)>,
        depth: u32,
    ) -> Result<()> {
        let (mut packed, mut backdrops) = (Vec::new(), Vec::new());
        for (Surface { source, program }, texels) in surfaces {
            Error::check_limit(
                "nested filters and patterns",
                depth.into(),
                MAX_SURFACE_DEPTH.into(),
            )?;
            program.check_memory()?;
            check_size(program.source_size(), self.longest_side)?;
            let (size, job) = (program.size, FilterJob { program, origin: [0, 0], texels });
            match source {
                SurfaceSource::Backdrop { items, view } => {
                    let (has_background, filters) = (depth == 1, vec![job]);
                    backdrops.push(SurfacePass {
                        list,
                        items,
                        view,
                        size,
                        has_background,
                        filters,
                    });
                }
                SurfaceSource::Calls(calls) => packed.push(Some((calls, job))),
            }
        }

        let sizes = packed.iter().flatten().map(|(_, job)| job.program.source_size());
        for page in atlas::pack(sizes.enumerate(), self.page_side) {
            // The scenes must outlive the builder, which knows their paths by address.
            let take = |&(index, origin): &(usize, _)| {
                packed[index].take().map(|(calls, job)| (calls, FilterJob { origin, ..job }))
            };
            let (contents, filters): (Vec<_>, Vec<_>) =
                page.surfaces.iter().filter_map(take).unzip();
            let mut builder = ListBuilder::new(self, Space::of_pixels(Rect::ZERO));
            for (contents, FilterJob { program, origin, .. }) in contents.iter().zip(&filters) {
                let size = Size::new(program.size[0].into(), program.size[1].into());
                for (index, calls) in (0..).zip(contents) {
                    let top = origin[1] + program.source_row(index);
                    let cell =
                        Rect::from_origin_size(Point::new(origin[0].into(), top.into()), size);
                    let source = calls.source(cell.origin().to_vec2());
                    builder.add(&source, calls.calls.clone(), Space::of_pixels(cell), cell)?;
                }
            }
            let (list, inner) = builder.finish()?;
            self.draw_surfaces(list, inner, depth + 1)?;
            let (items, view, size) = (0..self.out.lists[list].items, Affine::IDENTITY, page.size);
            self.out.surface_passes.push(SurfacePass {
                list,
                items,
                view,
                size,
                has_background: false,
                filters,
            });
        }
        // Each may show those before it, and any other surface.
        self.out.surface_passes.extend(backdrops);
        Ok(())
    }
}

/// How far beyond the frame, in pixels, a scene's backdrops can see through one another.
fn backdrop_reach(scene: &Scene, transform: Affine) -> f64 {
    let scene = scene.contents();
    if !scene.uses.backdrops {
        return 0.0;
    }
    let reach = |call: &Call| match *call {
        Call::Append(id, outer) => {
            let appended = &scene.appended[id];
            backdrop_reach(
                &appended.scene,
                scene.concatenate(transform, outer) * appended.transform,
            )
        }
        Call::Draw(Draw { region, ink: DrawPaint::Varying(id), .. }) => {
            match &scene.brushes[id].varying {
                Varying::Backdrop(effects) if effects.check().is_ok() => {
                    let transform = scene.concatenate(transform, region.transform)
                        * scene.brushes[id].transform;
                    let reach = Reach::of(effects);
                    scales(transform).0 * reach.total.length() + reach.texels + 4.0
                }
                _ => 0.0,
            }
        }
        _ => 0.0,
    };
    scene.calls.iter().map(reach).sum()
}
