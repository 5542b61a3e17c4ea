//! Encoding a large scene on several threads.
//!
//! A part is a run of calls that closes every layer it opens and needs no image, surface or
//! series. Each is encoded as if it came first, and then joined to what precedes it. The result is
//! the same, to the byte, as if one thread had done it all.

use std::ops::Range;

use super::surface::TileCache;
use super::{Encoder, Encoding, MAX_DASHES};
use crate::scene::{Call, Draw, Geometry, Ink, Varying};
use crate::{Result, Scene, parallel};

/// The work in one part, counted in elements of a filled path.
const PART_WORK: u32 = 2048;
/// Fewer parts than this gain less than it costs to join them.
const MIN_PARTS: usize = 4;
const WORK_PER_CALL: u32 = 6;
/// Finding where dashes fall on curves takes about this many times as long as writing the curves.
const DASHING_WORK: u32 = 64;
const NOTES_PER_JOB: usize = 1024;

impl Encoder<'_> {
    pub(super) fn calls_in_parts(&mut self, calls: Range<usize>) -> Result<()> {
        let (scene, mut notes) = (self.scene, vec![Note::default(); calls.len()]);
        let runs = scene.calls()[calls.clone()].chunks(NOTES_PER_JOB);
        parallel::for_each(runs.zip(notes.chunks_mut(NOTES_PER_JOB)), |(calls, notes)| {
            notes.iter_mut().zip(calls).for_each(|(note, call)| *note = Note::of(call, scene));
        });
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
        let encode = |calls: &Range<usize>, out: &mut Encoding| {
            out.clear();
            let (layers, tiles) = (layers.within(), TileCache::new());
            let mut encoder = Encoder { scene, anchor, frame, out, layers, tiles, dashes };
            encoder.calls(&mut calls.clone(), calls.end).ok()?;
            encoder.finish_layers().ok()?;
            Some((encoder.layers.contents, encoder.dashes - dashes))
        };

        let mut spares = std::mem::take(&mut self.out.parts);
        spares.resize_with(spares.len().max(parts.len()), Encoding::default);
        let mut outcomes = vec![None; parts.len()];
        parallel::for_each(
            parts.iter().zip(&mut spares).zip(&mut outcomes),
            |((calls, out), outcome)| {
                *outcome = encode(calls, out);
            },
        );
        for (contents, dashes) in outcomes.into_iter().collect::<Option<Vec<_>>>()? {
            self.layers.include(contents);
            self.dashes += dashes;
        }
        self.out.join(&spares[..parts.len()]);
        self.out.parts = spares;
        Some(())
    }
}

/// What of a call decides where parts can begin and end.
#[derive(Clone, Default)]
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
    let (mut depth, mut work, mut work_since_seam) = (0_i32, 0, 0);
    for (index, note) in (first..).zip(notes) {
        let is_seam = depth == 0 && note.can_begin;
        if is_seam && work >= PART_WORK {
            parts.push(start..index);
            (start, work) = (index, 0);
        }
        // A layer that is larger than a part is opened by one thread, and then divided.
        let can_go_on = is_seam || index > start && work_since_seam < PART_WORK;
        let Some(more) = note.work.filter(|_| can_go_on && depth >= note.least_depth.into()) else {
            return (parts, index + 1);
        };
        work += more;
        work_since_seam = if is_seam { 0 } else { work_since_seam + more };
        depth += i32::from(note.depth_change);
    }
    (parts, first + notes.len())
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
