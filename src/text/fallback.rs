//! The font of last resort, DejaVu Sans. It is embedded, except in a browser, where it would add a
//! third to what every visitor downloads.

use std::sync::{Arc, OnceLock};

use fontdb::Source;

use super::Face;
use crate::{Error, Result};

static FACES: OnceLock<Vec<Face>> = OnceLock::new();

/// Empty in a browser until the font is set.
pub fn faces() -> &'static [Face] {
    #[cfg(not(target_arch = "wasm32"))]
    FACES.get_or_init(|| load([dejavu::sans::regular(), dejavu::sans::bold()]));
    FACES.get().map_or(&[], Vec::as_slice)
}

/// Passes if text can be set. All that sets text calls this first.
pub fn check() -> Result<()> {
    if cfg!(target_arch = "wasm32") && faces().is_empty() { Err(Error::NoFont) } else { Ok(()) }
}

/// Gives a browser the font that other builds embed: `DejaVuSans.ttf` and `DejaVuSans-Bold.ttf`.
/// Until then all text is [`Error::NoFont`]. The first call that succeeds holds for good.
#[cfg(target_arch = "wasm32")]
pub fn set_fallback_font(regular: Vec<u8>, bold: Vec<u8>) -> Result<()> {
    let faces = load([regular, bold]);
    if faces.iter().filter_map(Face::load).count() < 2 {
        return Err(Error::InvalidFont("the fallback is not TrueType or OpenType".into()));
    }
    FACES.get_or_init(|| faces);
    Ok(())
}

fn load(files: [impl AsRef<[u8]> + Send + Sync + 'static; 2]) -> Vec<Face> {
    Face::find(|database| {
        for bytes in files {
            database.load_font_source(Source::Binary(Arc::new(bytes)));
        }
    })
}
