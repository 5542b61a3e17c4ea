//! The colours that stand for numbers.

/// A run of colours whose steps look even.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorMap {
    /// Dark blue through green to yellow.
    #[default]
    Viridis,
    /// Black through purple to cream.
    Magma,
    /// Black through red to yellow.
    Inferno,
    /// Blue through pink to yellow.
    Plasma,
    /// Blue to yellow, which looks nearly the same with red-green colour blindness.
    Cividis,
    /// White to blue.
    Blues,
    /// White to black.
    Greys,
    /// Blue through white to red. Automatic limits on both sides of zero put white at zero.
    BlueRed,
}

impl ColorMap {
    /// Every colour map.
    pub const ALL: &[Self] = &[
        Self::Viridis,
        Self::Magma,
        Self::Inferno,
        Self::Plasma,
        Self::Cividis,
        Self::Blues,
        Self::Greys,
        Self::BlueRed,
    ];

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Viridis => "viridis",
            Self::Magma => "magma",
            Self::Inferno => "inferno",
            Self::Plasma => "plasma",
            Self::Cividis => "cividis",
            Self::Blues => "blues",
            Self::Greys => "greys",
            Self::BlueRed => "blue-red",
        }
    }

    /// The opaque colour at `share` of the way along, from 0 to 1.
    pub(super) fn at(self, share: f64) -> [u8; 4] {
        let (gradient, share) = match self {
            Self::Viridis => (colorous::VIRIDIS, share),
            Self::Magma => (colorous::MAGMA, share),
            Self::Inferno => (colorous::INFERNO, share),
            Self::Plasma => (colorous::PLASMA, share),
            Self::Cividis => (colorous::CIVIDIS, share),
            Self::Blues => (colorous::BLUES, share),
            Self::Greys => (colorous::GREYS, share),
            Self::BlueRed => (colorous::RED_BLUE, 1.0 - share),
        };
        let [red, green, blue] = gradient.eval_continuous(share).into_array();
        [red, green, blue, u8::MAX]
    }
}
