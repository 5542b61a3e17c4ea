//! Encoding a large scene on several threads.
//!
//! A part is a run of calls that closes every layer it opens and needs no image, surface or
//! series. Each is encoded as if it came first, and then joined to what precedes it. The result is
//! the same, to the byte, as if one thread had done it all.

use std::mem::MaybeUninit;
use std::ops::Range;

use rayon::prelude::*;

use super::surface::TileCache;
use super::{Encoder, Encoding, MAX_DASHES, NO_BOUNDS, union};
use crate::raster::records::{self, Brush, Segment, style};
use crate::scene::{Call, Draw, Geometry, Ink, Varying};
use crate::{Result, Scene};

/// The work in one part, counted in elements of a filled path.
const PART_WORK: u32 = 2048;
/// Waking the threads takes longer than encoding fewer parts than this.
const MIN_PARTS: usize = 8;
const WORK_PER_CALL: u32 = 6;
/// Finding where dashes fall on curves takes about this many times as long as writing the curves.
const DASHING_WORK: u32 = 64;
const NOTES_PER_TASK: usize = 2048;

impl Encoder<'_> {
    pub(super) fn calls_in_parts(&mut self, calls: Range<usize>) -> Result<()> {
        let scene = self.scene;
        let notes = scene.calls()[calls.clone()].par_iter().with_min_len(NOTES_PER_TASK);
        let notes: Vec<_> = notes.map(|call| Note::of(call, scene)).collect();
        let mut rest = calls.clone();
        while !rest.is_empty() {
            let (parts, looked_at) = find_parts(rest.start, &notes[rest.start - calls.start..]);
            // If a part fails, one thread goes over them all again, and so finds the first fault.
            if parts.len() >= MIN_PARTS && self.side_by_side(&parts).is_some() {
                rest.start = parts[parts.len() - 1].end;
            }
            self.calls(&mut rest, looked_at)?;
        }
        Ok(())
    }

    fn side_by_side(&mut self, parts: &[Range<usize>]) -> Option<()> {
        self.close_popped_layers();
        let Self { scene, anchor, frame, ref layers, .. } = *self;
        // Each part may make its share of the dashes that are left.
        let dashes = MAX_DASHES - (MAX_DASHES - self.dashes) / parts.len() as u64;
        let encode = |(calls, out): (&Range<usize>, &mut Encoding)| {
            out.clear();
            let (layers, tiles) = (layers.within(), TileCache::new());
            let mut encoder = Encoder { scene, anchor, frame, out, layers, tiles, dashes };
            encoder.calls(&mut calls.clone(), calls.end).ok()?;
            encoder.finish_layers().ok()?;
            Some((encoder.layers.contents, encoder.dashes - dashes))
        };

        let mut spares = std::mem::take(&mut self.out.parts);
        spares.resize_with(spares.len().max(parts.len()), Encoding::default);
        let (out, encodings) = (&mut *self.out, &mut spares[..parts.len()]);
        // One scope around both steps wakes the threads once.
        let (contents, dashes) = rayon::scope(|_| {
            let totals = parts.par_iter().zip(&mut *encodings).map(encode);
            let totals =
                totals.try_reduce(|| (NO_BOUNDS, 0), |a, b| Some((union(a.0, b.0), a.1 + b.1)))?;
            out.join(encodings);
            Some(totals)
        })?;
        self.out.parts = spares;
        self.layers.include(contents);
        self.dashes += dashes;
        Some(())
    }
}

/// What of a call decides where parts can begin and end.
struct Note {
    /// `None` if it cannot be in a part.
    work: Option<u32>,
    /// How many open layers it needs.
    least_depth: i8,
    depth_change: i8,
    /// Beginning a part at any other call could keep two equal clips from merging.
    can_begin: bool,
}

impl Note {
    fn of(call: &Call, scene: &Scene) -> Self {
        let cost = match call {
            Call::Draw(draw) if !is_self_contained(draw) => None,
            Call::Draw(draw) => Some(match scene.stroke_of(draw) {
                None => 1,
                Some(stroke) if stroke.dash_pattern.is_empty() => 2,
                Some(_) => DASHING_WORK,
            }),
            Call::PushFilter(_) => None,
            _ => Some(1),
        };
        let elements = call.region().map_or(0, |region| scene.elements(region).verbs.len());
        Self {
            work: cost.map(|cost| WORK_PER_CALL + cost * elements.min(PART_WORK as usize) as u32),
            least_depth: matches!(call, Call::BeginMask(_) | Call::Pop).into(),
            depth_change: call.depth_change() as i8,
            can_begin: matches!(call, Call::Draw(_) | Call::PushGroup { .. }),
        }
    }
}

fn is_self_contained(draw: &Draw) -> bool {
    let has_plain_paint = match &draw.paint {
        Ink::Solid(_) => true,
        Ink::Varying(varying) => matches!(varying.0, Varying::Gradient(_)),
    };
    has_plain_paint && matches!(draw.geometry, Geometry::Path)
}

/// Consecutive parts from call `first` on, and the end of the calls that were looked at.
fn find_parts(first: usize, notes: &[Note]) -> (Vec<Range<usize>>, usize) {
    let (mut parts, mut start) = (Vec::new(), first);
    let (mut depth, mut work, mut work_at_seam) = (0_i32, 0, 0);
    for (index, note) in (first..).zip(notes) {
        let is_seam = depth == 0 && note.can_begin;
        if is_seam {
            if work >= PART_WORK {
                parts.push(start..index);
                (start, work) = (index, 0);
            }
            work_at_seam = work;
        }
        // A layer that is larger than a part is opened by one thread, and then divided.
        let can_go_on = is_seam || index > start && work - work_at_seam < PART_WORK;
        match note.work.filter(|_| can_go_on && depth >= note.least_depth.into()) {
            Some(more) => work += more,
            None => return (parts, index + 1),
        }
        depth += i32::from(note.depth_change);
    }
    (parts, first + notes.len())
}

/// How many of each record precede a part.
#[derive(Clone, Copy)]
struct Offsets {
    draws: u32,
    items: u32,
    segments: u32,
    points: u32,
    brushes: u32,
}

impl Encoding {
    fn join(&mut self, parts: &[Self]) {
        let (mut draws, mut segments, mut points) =
            (self.draws.len() as u32, self.segments.len() as u32, self.points.len() as u32);
        let mut placed = Vec::with_capacity(parts.len());
        for part in parts {
            let (items, brushes) = (self.items, self.brushes.len() as u32);
            placed.push((part, Offsets { draws, items, segments, points, brushes }));
            draws += part.draws.len() as u32;
            segments += part.segments.len() as u32;
            points += part.points.len() as u32;

            let stops = self.texels.next_stop();
            let moved = |brush: &Brush| Brush { first: stops + brush.first, ..*brush };
            self.brushes.extend(part.brushes.iter().map(moved));
            self.texels.stops.extend_from_slice(&part.texels.stops);
            self.items += part.items;
            self.depth = self.depth.max(part.depth);
            self.has_modes |= part.has_modes;
        }

        let Self { draws, draw_segments, segments, points, .. } = self;
        rayon::scope(|scope| {
            scope.spawn(|_| extend(points, &placed, |part| &part.points, |&point, _| point));
            scope.spawn(|_| extend(segments, &placed, |part| &part.segments, moved_segment));
            scope.spawn(|_| extend(draws, &placed, |part| &part.draws, moved_draw));
            extend(draw_segments, &placed, |part| &part.draw_segments, moved_range);
        });
    }
}

fn moved_segment(&Segment { point, next, item, flags }: &Segment, by: Offsets) -> Segment {
    Segment { point: point + by.points, next: next + by.segments, item: item + by.items, flags }
}

fn moved_range(segments: &Range<u32>, by: Offsets) -> Range<u32> {
    segments.start + by.segments..segments.end + by.segments
}

fn moved_draw(draw: &records::Draw, by: Offsets) -> records::Draw {
    let offset = match draw.style & (style::BRUSH | style::PUSH | style::POP) {
        style::BRUSH => by.brushes,
        style::PUSH => by.items,
        style::POP => by.draws,
        _ => 0,
    };
    records::Draw { link: draw.link + offset, ..*draw }
}

/// Adds one kind of record of every part to `out`. One thread would take longer over this copy
/// than all of them take to encode.
fn extend<T: Send + Sync>(
    out: &mut Vec<T>,
    parts: &[(&Encoding, Offsets)],
    records: fn(&Encoding) -> &Vec<T>,
    moved: impl Fn(&T, Offsets) -> T + Sync,
) {
    let sources = || parts.iter().map(|&(part, offsets)| (records(part), offsets));
    let added: usize = sources().map(|(source, _)| source.len()).sum();
    // Without room to spare, the next record would have all of these copied again.
    out.reserve(added + added / 4);
    let mut room = out.spare_capacity_mut();
    let copies: Vec<_> = sources()
        .map(|source| (room.split_off_mut(..source.0.len()).expect("it was reserved"), source))
        .collect();
    copies.into_par_iter().for_each(|(slots, (source, offsets))| {
        for (slot, record) in slots.iter_mut().zip(source) {
            *slot = MaybeUninit::new(moved(record, offsets));
        }
    });
    // SAFETY: The copies' slots are the first `added` of the spare ones, and each was written.
    unsafe { out.set_len(out.len() + added) };
}

#[cfg(test)]
mod tests {
    use kurbo::{Affine, Circle, Rect, Size, Stroke};
    use peniko::color::palette::css;
    use peniko::{Gradient, Mix};

    use super::*;
    use crate::raster::encode::layers::Layers;
    use crate::{Error, MaskKind, Pattern, SceneFault};

    const FRAME: Size = Size::new(500.0, 500.0);

    /// Every kind of call, in a clip that is larger than a part.
    fn medley(count: u32) -> Scene {
        let (mut scene, pattern) = (Scene::new(), Pattern::new(Scene::new(), (4.0, 4.0).into()));
        let gradient =
            Gradient::new_linear((0.0, 0.0), (9.0, 9.0)).with_stops([css::RED, css::TAN]);
        let dashed = Stroke::new(1.0).with_dashes(0.0, [2.0, 1.0]);
        scene.push_clip(&Rect::new(10.0, 10.0, 480.0, 490.0));
        for n in 0..count {
            let disc = Circle::new((f64::from(n % 499), f64::from(n % 251)), 5.0);
            match n % 11 {
                _ if n == count / 2 => _ = scene.fill(&disc, &pattern),
                0 => _ = scene.fill(&disc, &gradient),
                1 => _ = scene.stroke(&disc, &dashed, css::NAVY),
                2..5 => {
                    scene.push_clip(&Rect::new(0.0, 0.0, 300.5, 200.0));
                    scene.stroke(&disc, &Stroke::new(2.0), css::TEAL);
                    scene.pop_layer();
                }
                5 => {
                    scene.push_group(0.5).blend(Mix::Multiply);
                    scene.fill(&disc, &gradient);
                    scene.begin_mask(MaskKind::Luminance);
                    scene.fill(&disc, css::GRAY);
                    scene.pop_layer();
                }
                _ => _ = scene.fill(&disc, css::GOLD),
            }
        }
        scene.pop_layer();
        scene
    }

    fn contents(out: &Encoding) -> impl PartialEq {
        let records: [&[u8]; 5] = [
            bytemuck::cast_slice(&out.draws),
            bytemuck::cast_slice(&out.segments),
            bytemuck::cast_slice(&out.points),
            bytemuck::cast_slice(&out.brushes),
            bytemuck::cast_slice(&out.texels.stops),
        ];
        (records, &out.draw_segments, out.items, out.depth, out.has_modes)
    }

    #[test]
    fn threads_encode_the_same_bytes_as_one() {
        let (scene, anchor) = (&medley(1500), Affine::IDENTITY);
        let (mut calls, end) = (0..scene.calls().len(), scene.calls().len());
        let (mut divided, mut whole) = (Encoding::default(), Encoding::default());
        divided.encode(scene, calls.clone(), anchor, FRAME).unwrap();
        assert!(divided.parts.len() >= MIN_PARTS);

        let (out, layers, tiles) = (&mut whole, Layers::new(), TileCache::new());
        let frame = FRAME.to_rect();
        let mut encoder = Encoder { scene, anchor, frame, out, layers, tiles, dashes: 0 };
        encoder.calls(&mut calls, end).unwrap();
        encoder.finish_layers().unwrap();
        whole.texels.place(&mut whole.brushes);
        assert!(contents(&divided) == contents(&whole));
    }

    #[test]
    fn the_first_of_several_faults_is_reported() {
        let mut scene = Scene::new();
        for n in 0..5000 {
            let right = if n % 1000 == 999 { f64::NAN } else { n.into() };
            scene.fill(&Rect::new(0.0, 0.0, right, 1.0), css::GOLD);
        }
        let error = Encoding::default().encode(&scene, 0..5000, Affine::IDENTITY, FRAME);
        let fault = SceneFault::NotFinite("path");
        assert!(matches!(error, Err(Error::InvalidScene { index: 999, fault: f }) if f == fault));
    }
}
