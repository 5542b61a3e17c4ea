//! A scene's paths. Building and encoding a large scene are bound by memory, so each element is a
//! byte and just the points that it has, where a `PathEl` takes 56 bytes.

use std::ops::Range;

use kurbo::{PathEl, Point, Rect};

use super::bounds::{NO_BOUNDS, union};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Move,
    Line,
    Quad,
    Cubic,
    Close,
}

#[derive(Clone, Debug, Default)]
pub struct Paths {
    verbs: Vec<Verb>,
    points: Vec<Point>,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    verbs: Range<usize>,
    points: Range<usize>,
    bounds: Rect,
}

/// One of some [`Paths`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathId {
    index: u32,
    /// Its number of elements, up to `u32::MAX`.
    pub len: u32,
}

#[derive(Clone, Copy)]
pub struct Path<'a> {
    pub elements: Elements<'a>,
    /// Around its control points. Not finite if it has none, or if any of them is not.
    pub bounds: Rect,
}

/// The elements of one path.
#[derive(Clone, Copy, PartialEq)]
pub struct Elements<'a> {
    pub verbs: &'a [Verb],
    pub points: &'a [Point],
}

impl Paths {
    /// Just one path, the [`first`](Self::first).
    pub fn of(elements: &[PathEl]) -> Self {
        let mut paths = Self::default();
        paths.add(elements);
        paths.points.shrink_to_fit();
        paths
    }

    pub fn clear(&mut self) {
        self.verbs.clear();
        self.points.clear();
        self.entries.clear();
    }

    /// A path that repeats the one before, as a stroke does after its fill, is kept once.
    pub fn add(&mut self, elements: &[PathEl]) -> PathId {
        let (first_verb, first_point) = (self.verbs.len(), self.points.len());
        self.points.reserve(3 * elements.len());
        let (slots, mut count) = (self.points.spare_capacity_mut(), 0);
        let mut write = |points: &[Point], verb| {
            slots[count..][..points.len()].write_copy_of_slice(points);
            count += points.len();
            verb
        };
        self.verbs.extend(elements.iter().map(|element| match *element {
            PathEl::MoveTo(end) => write(&[end], Verb::Move),
            PathEl::LineTo(end) => write(&[end], Verb::Line),
            PathEl::QuadTo(control, end) => write(&[control, end], Verb::Quad),
            PathEl::CurveTo(a, b, end) => write(&[a, b, end], Verb::Cubic),
            PathEl::ClosePath => Verb::Close,
        }));
        // SAFETY: `write` has filled the first `count` spare slots.
        unsafe { self.points.set_len(first_point + count) };

        let new =
            Elements { verbs: &self.verbs[first_verb..], points: &self.points[first_point..] };
        if self.entries.last().is_some_and(|last| self.elements(last) == new) {
            self.verbs.truncate(first_verb);
            self.points.truncate(first_point);
        } else {
            let (verbs, points) = (first_verb..self.verbs.len(), first_point..self.points.len());
            self.entries.push(Entry { verbs, points, bounds: control_box(new.points) });
        }
        let len = elements.len().try_into().unwrap_or(u32::MAX);
        PathId { index: self.entries.len() as u32 - 1, len }
    }

    #[inline]
    pub fn get(&self, path: PathId) -> Path<'_> {
        let entry = &self.entries[path.index as usize];
        Path { elements: self.elements(entry), bounds: entry.bounds }
    }

    #[inline]
    pub fn first(&self) -> Path<'_> {
        self.get(PathId { index: 0, len: 0 })
    }

    #[inline]
    fn elements(&self, entry: &Entry) -> Elements<'_> {
        Elements {
            verbs: &self.verbs[entry.verbs.clone()],
            points: &self.points[entry.points.clone()],
        }
    }
}

#[inline]
fn control_box(points: &[Point]) -> Rect {
    let (mut bounds, mut has_nan) = (NO_BOUNDS, false);
    for &Point { x, y } in points {
        bounds = union(bounds, Rect::new(x, y, x, y));
        has_nan |= x.is_nan() | y.is_nan();
    }
    if has_nan { Rect::new(f64::NAN, f64::NAN, f64::NAN, f64::NAN) } else { bounds }
}

impl Iterator for Elements<'_> {
    type Item = PathEl;

    #[inline(always)]
    fn next(&mut self) -> Option<PathEl> {
        let verb = self.verbs.split_off_first()?;
        let mut point = || self.points.split_off_first().copied();
        Some(match verb {
            Verb::Move => PathEl::MoveTo(point()?),
            Verb::Line => PathEl::LineTo(point()?),
            Verb::Quad => PathEl::QuadTo(point()?, point()?),
            Verb::Cubic => PathEl::CurveTo(point()?, point()?, point()?),
            Verb::Close => PathEl::ClosePath,
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.verbs.len(), Some(self.verbs.len()))
    }
}
