//! The colours and type of a figure.

use peniko::Color;
use peniko::color::{AlphaColor, Oklch};

use super::ChartError;

/// Okabe and Ito's colours, which stay apart with every common kind of colour blindness.
const BLUE: Color = rgb(0x0072b2);
const VERMILION: Color = rgb(0xd55e00);
const GREEN: Color = rgb(0x009e73);
const ORANGE: Color = rgb(0xe69f00);
const PURPLE: Color = rgb(0xcc79a7);
const SKY: Color = rgb(0x56b4e9);
const YELLOW: Color = rgb(0xf0e442);

/// The colours and type of a [`Figure`](super::Figure).
#[derive(Clone, Debug)]
pub struct Theme {
    pub(super) background: Color,
    pub(super) text: Color,
    /// Of tick labels, and of samples in a legend that stand for no one colour.
    pub(super) muted: Color,
    pub(super) axis: Color,
    pub(super) grid: Color,
    /// Of a point whose colour value is missing.
    pub(super) missing: Color,
    palette: Vec<Color>,
    pub(super) font: String,
    pub(super) font_size: f64,
}

impl Theme {
    /// Dark on white.
    pub fn light() -> Self {
        Self {
            background: Color::WHITE,
            text: rgb(0x1f2328),
            muted: rgb(0x4a5058),
            axis: rgb(0x8a9099),
            grid: rgb(0xe6e8eb),
            missing: rgb(0xb4b8be),
            palette: vec![BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, rgb(0x222222), YELLOW],
            font: "DejaVu Sans, sans-serif".into(),
            font_size: 13.0,
        }
    }

    /// Light on near black.
    pub fn dark() -> Self {
        Self {
            background: rgb(0x15181d),
            text: rgb(0xe8eaed),
            muted: rgb(0xb3b9c2),
            axis: rgb(0x6d7480),
            grid: rgb(0x2a2f37),
            missing: rgb(0x5c626c),
            palette: vec![SKY, ORANGE, GREEN, PURPLE, YELLOW, VERMILION, BLUE, rgb(0xeeeeee)],
            ..Self::light()
        }
    }

    /// The colour beneath everything. It may be transparent.
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// The colours that plots and categories take in turn. After the last, further hues are made.
    #[must_use]
    pub fn with_palette(self, palette: impl IntoIterator<Item = Color>) -> Self {
        Self { palette: palette.into_iter().collect(), ..self }
    }

    /// The font families to try, as in CSS, among the plotter's [fonts](super::Plotter::with_fonts).
    /// Each that is passed over is a [warning](super::ChartWarning::MissingFont).
    #[must_use]
    pub fn with_font(self, families: impl Into<String>) -> Self {
        Self { font: families.into(), ..self }
    }

    /// The size of tick labels, 13 by default. Titles and spacing follow it.
    #[must_use]
    pub fn with_font_size(self, font_size: f64) -> Self {
        Self { font_size, ..self }
    }

    /// The colour of the plot or category at `index`. No two are alike.
    pub fn color(&self, index: usize) -> Color {
        const GOLDEN_ANGLE: f32 = 137.508;
        self.palette.get(index).copied().unwrap_or_else(|| {
            let lightness = [0.5, 0.78, 0.64][index % 3];
            AlphaColor::<Oklch>::new([lightness, 0.12, index as f32 * GOLDEN_ANGLE % 360.0, 1.0])
                .to_rgba8()
                .into()
        })
    }

    pub(super) fn check(&self) -> Result<(), ChartError> {
        ChartError::check((1.0..=1e3).contains(&self.font_size), "font size", "from 1 to 1000")?;
        let mut colors = self.palette.iter().chain([&self.background]);
        ChartError::check(colors.all(|&color| is_finite(color)), "colours of a theme", "finite")
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::light()
    }
}

pub(super) fn is_finite(color: Color) -> bool {
    color.components.into_iter().all(f32::is_finite)
}

const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color::from_rgb8(red, green, blue)
}
