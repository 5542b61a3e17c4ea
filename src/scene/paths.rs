//! A scene's paths. Building and encoding a large scene are bound by memory, so each element is a
//! byte and just the points that it has, where a `PathEl` takes 56 bytes.

use std::ops::Range;

use kurbo::{PathEl, Point};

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
    newest: PathId,
}

/// Where a path lies among [`Paths`]. The default is an empty path.
#[derive(Clone, Debug, Default)]
pub struct PathId {
    verbs: Range<usize>,
    points: Range<usize>,
}

/// The elements of one path.
#[derive(Clone, Copy, PartialEq)]
pub struct Elements<'a> {
    pub verbs: &'a [Verb],
    pub points: &'a [Point],
}

impl Paths {
    /// Just one path, the [`newest`](Self::newest).
    pub fn of(elements: impl IntoIterator<Item = PathEl>) -> Self {
        let mut paths = Self::default();
        paths.add(elements);
        paths
    }

    pub fn clear(&mut self) {
        self.verbs.clear();
        self.points.clear();
        self.newest = PathId::default();
    }

    /// A path that repeats the one before, as a stroke does after its fill, is kept once.
    pub fn add(&mut self, elements: impl IntoIterator<Item = PathEl>) -> PathId {
        let (first_verb, first_point) = (self.verbs.len(), self.points.len());
        let points = &mut self.points;
        self.verbs.extend(elements.into_iter().map(|element| {
            match element {
                PathEl::MoveTo(end) | PathEl::LineTo(end) => points.push(end),
                PathEl::QuadTo(control, end) => points.extend_from_slice(&[control, end]),
                PathEl::CurveTo(a, b, end) => points.extend_from_slice(&[a, b, end]),
                PathEl::ClosePath => {}
            }
            Verb::of(element)
        }));
        let path =
            PathId { verbs: first_verb..self.verbs.len(), points: first_point..self.points.len() };
        if self.get(&path) == self.newest() {
            self.verbs.truncate(first_verb);
            self.points.truncate(first_point);
        } else {
            self.newest = path;
        }
        self.newest.clone()
    }

    #[inline]
    pub fn newest(&self) -> Elements<'_> {
        self.get(&self.newest)
    }

    #[inline]
    pub fn get(&self, path: &PathId) -> Elements<'_> {
        Elements {
            verbs: &self.verbs[path.verbs.clone()],
            points: &self.points[path.points.clone()],
        }
    }
}

impl Verb {
    #[inline]
    fn of(element: PathEl) -> Self {
        match element {
            PathEl::MoveTo(_) => Self::Move,
            PathEl::LineTo(_) => Self::Line,
            PathEl::QuadTo(..) => Self::Quad,
            PathEl::CurveTo(..) => Self::Cubic,
            PathEl::ClosePath => Self::Close,
        }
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
