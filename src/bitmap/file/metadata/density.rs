//! The size and the shape of pixels.

/// How many pixels go into a length, across and down.
#[derive(Clone, Copy)]
pub enum Density {
    PerInch([f64; 2]),
    /// The length is unknown, so this says only that pixels are not square. The smaller is 1.
    Relative([f64; 2]),
}

impl Density {
    /// Unless it is no real one.
    pub fn per_inch(pixels: [f64; 2]) -> Option<Self> {
        pixels.iter().all(|it| (0.5..65_535.5).contains(it)).then_some(Self::PerInch(pixels))
    }

    pub fn per_centimetre(pixels: [f64; 2]) -> Option<Self> {
        Self::per_inch(pixels.map(|pixels| pixels * 2.54))
    }

    /// Unless pixels are square, or of no real shape.
    pub fn relative([across, down]: [f64; 2]) -> Option<Self> {
        let relative = [across, down].map(|pixels| pixels / across.min(down));
        let is_real = relative.iter().all(|it| (1.0..=64.0).contains(it));
        (is_real && (across / down - 1.0).abs() > 1e-4).then_some(Self::Relative(relative))
    }

    /// Of pixels that are this many times as wide as they are high.
    pub fn of_aspect(aspect: f64) -> Option<Self> {
        Self::relative([1.0, aspect])
    }

    pub fn aspect(self) -> f64 {
        let (Self::PerInch([across, down]) | Self::Relative([across, down])) = self;
        down / across
    }

    pub fn resolution(self) -> Option<[f64; 2]> {
        match self {
            Self::PerInch(pixels) => Some(pixels),
            Self::Relative(_) => None,
        }
    }

    pub fn transpose(&mut self) {
        let (Self::PerInch(pixels) | Self::Relative(pixels)) = self;
        pixels.reverse();
    }

    /// As whole numbers of up to 16 bits, where only their ratio counts.
    pub fn ratio(self) -> [u16; 2] {
        let (Self::PerInch(pixels) | Self::Relative(pixels)) = self;
        let least = pixels[0].min(pixels[1]);
        pixels.map(|pixels| (1000.0 * pixels / least).round() as u16)
    }

    /// What a file without it would lack.
    pub fn loss(self) -> Option<&'static str> {
        // Programs write these where they know of none.
        let is_placeholder = |dpi: f64| [72.0, 96.0].contains(&dpi.round());
        match self {
            Self::PerInch([across, down]) if across == down && is_placeholder(across) => None,
            Self::PerInch(_) => Some("its resolution"),
            Self::Relative(_) => Some("its pixel aspect ratio"),
        }
    }
}
