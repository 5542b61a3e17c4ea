//! From values to places along an axis.

use super::column::Meaning;

/// Two limits must differ by this share of their size, or `f64` has too few steps between them.
const LEAST_SHARE: f64 = 1e-14;
const LEAST_SPAN: f64 = 1e-290;
/// The Unix seconds that dates can be written for, from the year -9998 to 9999.
const DATES: std::ops::Range<f64> = -377_673_580_800.0..253_402_128_000.0;
/// No position is farther than this many pixels, which leaves `f32` room for their differences.
pub const FARTHEST: f64 = 1e30;

/// An axis whose limits are known.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    pub(super) meaning: Meaning,
    pub(super) is_log: bool,
    /// The value at the left or the bottom.
    pub(super) start: f64,
    pub(super) end: f64,
}

impl Scale {
    pub(super) fn min(&self) -> f64 {
        self.start.min(self.end)
    }

    pub(super) fn max(&self) -> f64 {
        self.start.max(self.end)
    }

    /// What to add to its values to get a caller's.
    pub(super) fn epoch(&self) -> f64 {
        if let Meaning::Times { epoch } = self.meaning { epoch as f64 } else { 0.0 }
    }

    /// From its start at 0 to its end at `length`.
    pub(super) fn map(&self, length: f64) -> Map {
        Map::between(self.start, self.end, self.is_log, length)
    }

    /// From its end at 0 to its start at `length`, as y runs down the page.
    pub(super) fn map_down(&self, length: f64) -> Map {
        Map::between(self.end, self.start, self.is_log, length)
    }

    /// Why values cannot be placed between its limits, if they cannot.
    pub(super) fn fault(&self) -> Option<&'static str> {
        let (min, max) = (self.min(), self.max());
        let is_time = matches!(self.meaning, Meaning::Times { .. });
        let least_span = if is_time { 2e-9 } else { LEAST_SPAN };
        if !(self.end - self.start).is_finite() {
            Some("its limits and their distance must be finite")
        } else if self.is_log && min <= 0.0 {
            Some("a log axis lies above zero")
        } else if max - min < least_span.max(LEAST_SHARE * min.abs().max(max.abs())) {
            Some("its limits are too close")
        } else if is_time && ![min, max].iter().all(|at| DATES.contains(&(at + self.epoch()))) {
            Some("times are Unix seconds, up to the year 9999")
        } else {
            None
        }
    }

    /// The part between two shares of its length, if that can be shown.
    #[cfg(feature = "window")]
    pub(crate) fn part(&self, [start, end]: [f64; 2]) -> Option<Self> {
        let map = self.map(1.0);
        let part = Self { start: map.invert(start), end: map.invert(end), ..self.clone() };
        part.fault().is_none().then_some(part)
    }

    /// Takes the limits of `other`, if that is a scale of the same kind.
    pub(super) fn follow(&mut self, other: &Self) {
        use std::mem::discriminant;
        if (self.is_log, discriminant(&self.meaning))
            == (other.is_log, discriminant(&other.meaning))
        {
            let shift = other.epoch() - self.epoch();
            (self.start, self.end) = (other.start + shift, other.end + shift);
        }
    }
}

/// A chart's x and y, and its second y if it has one.
pub type View = Vec<Scale>;

/// A linear function of a value, or of its logarithm, that is 0 at `origin` and `length` a `span` on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Map {
    pub is_log: bool,
    /// After [`warp`].
    pub origin: f64,
    pub span: f64,
    pub length: f64,
}

impl Map {
    pub const IDENTITY: Self = Self::ratio(1.0, 1.0);

    /// Takes 0 to 0 and `span` to `length`.
    pub const fn ratio(span: f64, length: f64) -> Self {
        Self { is_log: false, origin: 0.0, span, length }
    }

    pub fn between(start: f64, end: f64, is_log: bool, length: f64) -> Self {
        let origin = warp(start, is_log);
        Self { is_log, origin, span: warp(end, is_log) - origin, length }
    }

    /// With all places moved on by a warped `offset`.
    pub fn shifted(self, offset: f64) -> Self {
        Self { origin: self.origin - offset, ..self }
    }

    /// Whether `value` is one that can be shown.
    #[inline]
    pub fn accepts(&self, value: f64) -> bool {
        value.is_finite() && (!self.is_log || value > 0.0)
    }

    /// NaN for a value that it does not accept.
    #[inline]
    pub fn apply(&self, value: f64) -> f64 {
        if !self.accepts(value) {
            return f64::NAN;
        }
        let place = (warp(value, self.is_log) - self.origin) / self.span * self.length;
        place.clamp(-FARTHEST, FARTHEST)
    }

    pub fn invert(&self, place: f64) -> f64 {
        unwarp(self.origin + place / self.length * self.span, self.is_log)
    }
}

/// Where equal steps look equal.
#[inline]
pub(super) fn warp(value: f64, is_log: bool) -> f64 {
    if is_log { value.log2() } else { value }
}

pub(super) fn unwarp(warped: f64, is_log: bool) -> f64 {
    if is_log { warped.exp2() } else { warped }
}
