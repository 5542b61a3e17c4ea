//! Labelled boxes, placed by the device from corners that the host never sees.

use bytemuck::Zeroable;
use peniko::Color;

use super::composite::{Item, LABEL, OUTLINE, Pass, luma};
use super::{Canvas, Compositor};
use crate::tensor::{Dtype, Tensor, TensorError};
use crate::text::Fonts;
use crate::{Error, Result};

/// Each workgroup looks at every box.
const MAX_BOXES: u64 = 1 << 16;

/// Bright colours that stay apart on a photograph.
const PALETTE: [[u8; 3]; 10] = [
    [255, 69, 58],
    [48, 209, 88],
    [10, 110, 255],
    [255, 214, 10],
    [175, 62, 232],
    [80, 220, 255],
    [255, 149, 0],
    [255, 110, 190],
    [0, 140, 130],
    [190, 240, 70],
];

/// Rectangles with labels, as a detector gives them. [`Compositor::draw_boxes`] draws them.
///
/// Each line lies just inside its box. Labels go over all lines, above their boxes where there is
/// room. A box with a NaN or an infinity is left out, so a batch of fixed size can be padded.
#[derive(Clone, Debug)]
pub struct Boxes {
    corners: Tensor,
    labels: Vec<String>,
    colors: Vec<Color>,
    line_width: f32,
    text_size: f64,
}

impl Boxes {
    /// `corners` has the shape `[boxes, 4]`: left, top, right and bottom in pixels, of any type.
    /// It is on the host or on the canvas's device, and is read when the boxes are drawn.
    pub fn new(corners: &Tensor) -> Self {
        let (labels, colors) = Default::default();
        Self { corners: corners.clone(), labels, colors, line_width: 2.0, text_size: 14.0 }
    }

    /// One label for each box. An empty one is not drawn.
    #[must_use]
    pub fn with_labels(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { labels: labels.into_iter().map(Into::into).collect(), ..self }
    }

    /// One colour for all boxes, or one for each. By default a label's first word chooses the
    /// colour, so that it is the same in every frame, and boxes without labels take turns.
    #[must_use]
    pub fn with_colors(self, colors: impl IntoIterator<Item = Color>) -> Self {
        Self { colors: colors.into_iter().collect(), ..self }
    }

    /// In pixels, and 2 at first. Infinity fills the boxes.
    #[must_use]
    pub fn with_line_width(self, line_width: f32) -> Self {
        Self { line_width, ..self }
    }

    /// The size of the labels' font in pixels, which is 14 at first.
    #[must_use]
    pub fn with_text_size(self, text_size: f64) -> Self {
        Self { text_size, ..self }
    }

    /// How many there are, if all settings are sound.
    fn check(&self) -> Result<usize> {
        let &[count, 4] = self.corners.shape() else {
            return Err(TensorError::wrong_shape("[boxes, 4]", self.corners.shape()));
        };
        Error::check_limit("boxes in one call", count as u64, MAX_BOXES)?;
        let mismatch = |what, found| Err(Error::LengthMismatch { what, expected: count, found });
        match (self.labels.len(), self.colors.len()) {
            (found @ 1.., _) if found != count => mismatch("the list of labels", found),
            (_, found @ 2..) if found != count => mismatch("the list of colours", found),
            _ if self.line_width.is_nan() => Err(Error::NotFinite("width of a box's line")),
            _ if !self.colors.iter().flat_map(|it| it.components).all(f32::is_finite) => {
                Err(Error::NotFinite("colour of a box"))
            }
            _ => Ok(count),
        }
    }

    fn color(&self, index: usize) -> Color {
        self.colors.get(index).or(self.colors.first()).copied().unwrap_or_else(|| {
            let word = self.labels.get(index).and_then(|label| label.split_whitespace().next());
            let hash = |word: &str| {
                word.bytes()
                    .fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
            };
            let [red, green, blue] =
                PALETTE[word.map_or(index, |word| hash(word) as usize) % PALETTE.len()];
            Color::from_rgb8(red, green, blue)
        })
    }
}

impl Compositor {
    /// Sets labels in `fonts` alone. By default they are in the embedded DejaVu Sans, and what
    /// that lacks in the system's fonts.
    #[must_use]
    pub fn with_fonts(self, fonts: Fonts) -> Self {
        Self { labels: super::labels::Labels::new(fonts, None), ..self }
    }

    /// Draws `boxes` onto `canvas`. It returns the characters of the labels that no font has, which
    /// are drawn as boxes.
    pub fn draw_boxes(&mut self, boxes: &Boxes, canvas: &Canvas) -> Result<Vec<char>> {
        canvas.check(&self.device)?;
        let count = boxes.check()?;
        if count == 0 {
            return Ok(Vec::new());
        }
        let corners = boxes.corners.converted(Dtype::F32)?.to_device(&self.device)?.to_buffer()?;
        let atlas =
            self.labels.atlas(&boxes.labels, boxes.text_size, &self.device, &mut self.renderer)?;

        let mut items = Vec::from_iter((0..count).map(|index| Item {
            kind: OUTLINE,
            place: [index as u32, 0],
            color: boxes.color(index).premultiply().components,
            ..Item::zeroed()
        }));
        let mut missing = Vec::new();
        for (index, label) in boxes.labels.iter().enumerate() {
            let Some(slot) = atlas.slots.get(label) else { continue };
            let ink = if luma(boxes.color(index).components) > 0.55 { 0.0 } else { 1.0 };
            items.push(Item {
                kind: LABEL,
                source: slot.corner,
                size: slot.size,
                ink,
                ..items[index]
            });
            missing.extend(&slot.missing);
        }
        // A line this wide fills any box, and leaves room for sums.
        let line_width = boxes.line_width.clamp(0.0, 1e30);
        for [origin, size] in canvas.tiles() {
            let (items, texels, corners) = (&items, &atlas.texels, Some(&corners));
            Pass { canvas, origin, size, items, texels, corners, line_width }.run()?;
        }
        missing.sort_unstable();
        missing.dedup();
        Ok(missing)
    }
}
