//! Reference lines, spans and text.

use peniko::Color;

use super::plot::MAX_PATTERN;
use super::{ChartError, theme};
use crate::text::Align;

/// Something drawn at given values of a [`Chart`](super::Chart)'s x and y, which make room for it.
///
/// Times are Unix seconds, and names are numbered from zero.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub(super) kind: AnnotationKind,
    pub(super) text: String,
    pub(super) target: Option<[f64; 2]>,
    pub(super) color: Option<Color>,
    pub(super) width: Option<f64>,
    pub(super) dashes: Vec<f64>,
    pub(super) align: Option<Align>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum AnnotationKind {
    /// At a value on x or on y.
    Line(usize, f64),
    Span(usize, [f64; 2]),
    Text([f64; 2]),
}

impl Annotation {
    /// A line across the chart, over its plots.
    pub fn horizontal_line(y: f64) -> Self {
        Self::of(AnnotationKind::Line(1, y))
    }

    /// A line up the chart.
    pub fn vertical_line(x: f64) -> Self {
        Self::of(AnnotationKind::Line(0, x))
    }

    /// A tint across the chart between two values of y, beneath its plots. Either may be infinite.
    pub fn horizontal_span(start: f64, end: f64) -> Self {
        Self::of(AnnotationKind::Span(1, [start, end]))
    }

    /// A tint up the chart between two values of x.
    pub fn vertical_span(start: f64, end: f64) -> Self {
        Self::of(AnnotationKind::Span(0, [start, end]))
    }

    /// Text that is centred on a point, and moved if that keeps it within the axes.
    pub fn text(text: impl Into<String>, x: f64, y: f64) -> Self {
        Self::of(AnnotationKind::Text([x, y])).with_text(text)
    }

    /// Its text, which for a line or a span stands at its top or right end.
    #[must_use]
    pub fn with_text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    /// Gives text an arrow to a point.
    #[must_use]
    pub fn with_arrow_to(self, x: f64, y: f64) -> Self {
        Self { target: Some([x, y]), ..self }
    }

    /// Which side of text is at its point.
    #[must_use]
    pub fn with_align(self, align: Align) -> Self {
        Self { align: Some(align), ..self }
    }

    /// Its colour. That of a span should let the grid through.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// The width of a line or of an arrow's shaft.
    #[must_use]
    pub fn with_width(self, width: f64) -> Self {
        Self { width: Some(width), ..self }
    }

    /// The lengths of a line's dashes and gaps in turn, up to 32 of them.
    #[must_use]
    pub fn with_dashes(self, dashes: impl IntoIterator<Item = f64>) -> Self {
        Self { dashes: dashes.into_iter().take(MAX_PATTERN + 1).collect(), ..self }
    }

    fn of(kind: AnnotationKind) -> Self {
        Self {
            kind,
            text: String::new(),
            target: None,
            color: None,
            width: None,
            dashes: Vec::new(),
            align: None,
        }
    }

    /// Its values on x or on y.
    pub(super) fn values_on(&self, axis: usize) -> Vec<f64> {
        match self.kind {
            AnnotationKind::Line(own, value) if own == axis => vec![value],
            AnnotationKind::Span(own, ends) if own == axis => ends.into(),
            AnnotationKind::Text(at) => {
                [at].iter().chain(&self.target).map(|at| at[axis]).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn check(&self) -> Result<(), ChartError> {
        let (kind, is_line, is_text) = match self.kind {
            AnnotationKind::Line(..) => ("a reference line", true, false),
            AnnotationKind::Span(..) => ("a span", false, false),
            AnnotationKind::Text(_) => ("text", false, true),
        };
        let uses = [
            ("arrow", self.target.is_some(), is_text),
            ("alignment", self.align.is_some(), is_text),
            ("width", self.width.is_some(), is_line || is_text),
            ("dashes", !self.dashes.is_empty(), is_line),
        ];
        if let Some((setting, ..)) =
            uses.into_iter().find(|&(_, is_set, is_used)| is_set && !is_used)
        {
            return Err(ChartError::UselessSetting { kind, setting });
        }
        self.width.iter().try_for_each(|&width| ChartError::check_length(width, "width"))?;
        self.dashes
            .iter()
            .try_for_each(|&dash| ChartError::check_length(dash, "length of a dash or gap"))?;
        ChartError::check(
            self.dashes.len() <= MAX_PATTERN,
            "lengths of dashes and gaps",
            "at most 32",
        )?;
        ChartError::check(self.color.is_none_or(theme::is_finite), "colour", "finite")?;
        let is_sound =
            |value: f64| if is_line || is_text { value.is_finite() } else { !value.is_nan() };
        let mut values = [0, 1].into_iter().flat_map(|axis| self.values_on(axis));
        ChartError::check(values.all(is_sound), "place of an annotation", "finite")
    }
}
