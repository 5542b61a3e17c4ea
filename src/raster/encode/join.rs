//! Adding parts that were encoded by themselves to the end of an encoding.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::Encoding;
use crate::parallel;
use crate::raster::records::{Brush, Draw, Segment, style};

/// How many of each record precede a part.
#[derive(Clone, Copy)]
struct Offsets {
    draws: u32,
    items: u32,
    segments: u32,
    points: u32,
    brushes: u32,
}

/// The spare capacity of the arrays that are too long for one thread to copy.
struct Room<'a> {
    draws: &'a mut [MaybeUninit<Draw>],
    draw_segments: &'a mut [MaybeUninit<Range<u32>>],
    segments: &'a mut [MaybeUninit<Segment>],
    points: &'a mut [MaybeUninit<[f32; 2]>],
}

impl Encoding {
    pub(super) fn join(&mut self, parts: &[Self]) {
        let (mut draws, mut segments, mut points) =
            (self.draws.len(), self.segments.len(), self.points.len());
        let mut offsets = Vec::with_capacity(parts.len());
        for part in parts {
            offsets.push(Offsets {
                draws: draws as u32,
                items: self.items,
                segments: segments as u32,
                points: points as u32,
                brushes: self.brushes.len() as u32,
            });
            draws += part.draws.len();
            segments += part.segments.len();
            points += part.points.len();

            let stops = self.texels.next_stop();
            let moved = |brush: &Brush| Brush { first: stops + brush.first, ..*brush };
            self.brushes.extend(part.brushes.iter().map(moved));
            self.texels.stops.extend_from_slice(&part.texels.stops);
            self.items += part.items;
            self.depth = self.depth.max(part.depth);
            self.has_modes |= part.has_modes;
        }

        let mut room = Room {
            draws: room_for(draws, &mut self.draws),
            draw_segments: room_for(draws, &mut self.draw_segments),
            segments: room_for(segments, &mut self.segments),
            points: room_for(points, &mut self.points),
        };
        let copies = parts.iter().zip(offsets).map(|(part, by)| (room.take(part), part, by));
        parallel::for_each(copies, |(room, part, by)| room.fill(part, by));
        // SAFETY: The parts took their rooms one after another from the old ends, and filled them.
        // A part has a range of segments for each of its draws.
        unsafe {
            self.draws.set_len(draws);
            self.draw_segments.set_len(draws);
            self.segments.set_len(segments);
            self.points.set_len(points);
        }
    }
}

/// Lets `records` grow to `len` and some more, or the very next one would have them all moved.
fn room_for<T>(len: usize, records: &mut Vec<T>) -> &mut [MaybeUninit<T>] {
    records.reserve(len + len / 4 - records.len());
    records.spare_capacity_mut()
}

impl Room<'_> {
    fn take(&mut self, part: &Encoding) -> Self {
        fn front<'a, T>(slots: &mut &'a mut [T], len: usize) -> &'a mut [T] {
            slots.split_off_mut(..len).expect("there is room for all parts")
        }
        Self {
            draws: front(&mut self.draws, part.draws.len()),
            draw_segments: front(&mut self.draw_segments, part.draws.len()),
            segments: front(&mut self.segments, part.segments.len()),
            points: front(&mut self.points, part.points.len()),
        }
    }

    fn fill(self, part: &Encoding, by: Offsets) {
        write(self.points, &part.points, |&point| point);
        write(self.segments, &part.segments, |&Segment { point, next, item, flags }| Segment {
            point: point + by.points,
            next: next + by.segments,
            item: item + by.items,
            flags,
        });
        write(self.draw_segments, &part.draw_segments, |segments| {
            segments.start + by.segments..segments.end + by.segments
        });
        write(self.draws, &part.draws, |draw| {
            let offset = match draw.style & (style::BRUSH | style::PUSH | style::POP) {
                style::BRUSH => by.brushes,
                style::PUSH => by.items,
                style::POP => by.draws,
                _ => 0,
            };
            Draw { link: draw.link + offset, ..*draw }
        });
    }
}

fn write<T>(slots: &mut [MaybeUninit<T>], records: &[T], moved: impl Fn(&T) -> T) {
    assert_eq!(slots.len(), records.len());
    for (slot, record) in slots.iter_mut().zip(records) {
        slot.write(moved(record));
    }
}
