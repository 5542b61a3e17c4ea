//! A scene's paths. Building and encoding a large scene are bound by memory, so each element is a
//! byte and just the points that it has, where a `PathEl` takes 56 bytes.

use kurbo::{PathEl, Point, Rect};

use super::bounds::{NO_BOUNDS, larger, smaller};
use super::prefetch::prefetch_spare;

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
    /// Where each path ends, and so where the next begins.
    ends: Vec<Offsets>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Offsets {
    verb: usize,
    point: usize,
}

/// One of some [`Paths`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathId {
    index: u32,
    /// Its number of elements, up to `u32::MAX`.
    pub len: u32,
}

/// The elements of one path.
#[derive(Clone, Copy, PartialEq)]
pub struct Elements<'a> {
    pub points: &'a [Point],
    pub verbs: &'a [Verb],
}

impl Paths {
    /// Just one path, the [`first`](Self::first).
    pub fn of(elements: &[PathEl]) -> Self {
        let mut paths = Self::default();
        paths.extend(elements);
        paths.finish();
        paths.points.shrink_to_fit();
        paths
    }

    pub fn clear(&mut self) {
        self.verbs.clear();
        self.points.clear();
        self.ends.clear();
    }

    /// Adds to the path in hand. `points` are all that `verbs` take.
    #[inline(always)]
    pub fn push(&mut self, verbs: &[Verb], points: &[Point]) {
        prefetch_spare(&self.points, points.len());
        self.verbs.extend_from_slice(verbs);
        self.points.extend_from_slice(points);
    }

    /// The same for any elements.
    pub fn extend(&mut self, elements: &[PathEl]) {
        self.points.reserve(3 * elements.len());
        let (slots, mut count) = (self.points.spare_capacity_mut(), 0);
        let mut write = |points: &[Point], verb| {
            prefetch_spare(&slots[..count], 1);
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
        unsafe { self.points.set_len(self.points.len() + count) };
    }

    /// Ends the path in hand. One that repeats the last, as a stroke does after its fill, is kept once.
    #[inline]
    pub fn finish(&mut self) -> PathId {
        let (count, end) =
            (self.ends.len(), Offsets { verb: self.verbs.len(), point: self.points.len() });
        let start = self.start_of(count);
        let (new, len) = (self.between(start, end), end.verb - start.verb);
        if count > 0 && self.between(self.start_of(count - 1), start) == new {
            self.verbs.truncate(start.verb);
            self.points.truncate(start.point);
        } else {
            prefetch_spare(&self.verbs, 1);
            prefetch_spare(&self.ends, 1);
            self.ends.push(end);
        }
        PathId { index: self.ends.len() as u32 - 1, len: len.try_into().unwrap_or(u32::MAX) }
    }

    #[inline]
    pub fn get(&self, path: PathId) -> Elements<'_> {
        self.between(self.start_of(path.index as usize), self.ends[path.index as usize])
    }

    #[inline]
    pub fn first(&self) -> Elements<'_> {
        self.get(PathId { index: 0, len: 0 })
    }

    #[inline]
    fn start_of(&self, index: usize) -> Offsets {
        index.checked_sub(1).map(|before| self.ends[before]).unwrap_or_default()
    }

    #[inline]
    fn between(&self, start: Offsets, end: Offsets) -> Elements<'_> {
        Elements {
            points: &self.points[start.point..end.point],
            verbs: &self.verbs[start.verb..end.verb],
        }
    }
}

impl Elements<'_> {
    /// Around its control points. Not finite if it has none, or if any of them is not.
    ///
    /// Scenes do not keep these: one thread builds, and all encode.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let Rect { x0, y0, x1, y1 } = NO_BOUNDS;
        let (mut low, mut high, mut has_nan) = ([x0, y0], [x1, y1], false);
        for &Point { x, y } in self.points {
            low = [smaller(low[0], x), smaller(low[1], y)];
            high = [larger(high[0], x), larger(high[1], y)];
            has_nan |= x.is_nan() | y.is_nan();
        }
        let [[x0, y0], [x1, y1]] = if has_nan { [[f64::NAN; 2]; 2] } else { [low, high] };
        Rect::new(x0, y0, x1, y1)
    }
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
