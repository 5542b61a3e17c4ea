//! How a string is set.

use fontdb::{Stretch, Style};

use super::FaceAttributes;

/// Where each line lies, from left to right, against the text's anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// Its left end is at the anchor, whichever way it reads.
    #[default]
    Left,
    /// Its middle is at the anchor.
    Center,
    /// Its right end is at the anchor.
    Right,
}

/// Which height of the text is at its anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Baseline {
    /// The line that the first line's letters stand on.
    #[default]
    Alphabetic,
    /// The top of [`Text::bounds`](super::Text::bounds).
    Top,
    /// Halfway from the top of the first line's capitals to the last baseline, which centres a
    /// number on its tick.
    Middle,
    /// The bottom of [`Text::bounds`](super::Text::bounds).
    Bottom,
}

/// The font, size and alignment of a string.
#[derive(Clone, Debug, PartialEq)]
pub struct TextStyle {
    pub(super) size: f64,
    pub(super) families: Vec<String>,
    pub(super) attributes: FaceAttributes,
    pub(super) line_height: Option<f64>,
    pub(super) max_width: Option<f64>,
    pub(super) requires_outlines: bool,
    pub(super) align: Align,
    pub(super) baseline: Baseline,
}

impl TextStyle {
    /// Regular sans-serif with an em of `size` scene units, anchored at the left of its baseline.
    pub fn new(size: f64) -> Self {
        Self {
            size,
            families: Vec::new(),
            attributes: FaceAttributes {
                weight: 400,
                stretch: Stretch::Normal,
                style: Style::Normal,
            },
            line_height: None,
            max_width: None,
            requires_outlines: false,
            align: Align::default(),
            baseline: Baseline::default(),
        }
    }

    /// The families to try, with commas between them, as in `"Inter, 'Noto Sans', sans-serif"`.
    #[must_use]
    pub fn with_family(self, families: &str) -> Self {
        let names = families.split(',').map(|name| name.trim().trim_matches(['"', '\'']).into());
        Self { families: names.collect(), ..self }
    }

    /// As in CSS, 400 is regular and 700 bold. The family's nearest weight is used.
    #[must_use]
    pub fn with_weight(mut self, weight: u16) -> Self {
        self.attributes.weight = weight;
        self
    }

    /// Asks for the family's italic or oblique face, if it has one.
    #[must_use]
    pub fn with_italic(mut self, italic: bool) -> Self {
        self.attributes.style = if italic { Style::Italic } else { Style::Normal };
        self
    }

    /// The distance between baselines, as a multiple of the size. By default the font decides.
    #[must_use]
    pub fn with_line_height(self, line_height: f64) -> Self {
        Self { line_height: Some(line_height), ..self }
    }

    /// Wraps lines to `max_width` scene units, between words where it can and else between graphemes.
    ///
    /// Spaces at the end of a line then count neither for its width nor for its alignment. Only a
    /// line of one grapheme can be wider.
    #[must_use]
    pub fn with_max_width(self, max_width: f64) -> Self {
        Self { max_width: Some(max_width), ..self }
    }

    /// For text that will be used as a [path](super::Text::outline): a character that a font has only
    /// as a colour glyph comes from another font, or counts as missing.
    #[must_use]
    pub fn with_outlines_required(self, requires_outlines: bool) -> Self {
        Self { requires_outlines, ..self }
    }

    /// Where each line lies against the anchor.
    #[must_use]
    pub fn with_align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Which height of the text is at the anchor.
    #[must_use]
    pub fn with_baseline(self, baseline: Baseline) -> Self {
        Self { baseline, ..self }
    }
}
