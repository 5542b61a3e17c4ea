//! Answering usvg's requests for fonts.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use usvg::{FontFamily, FontKey};

use crate::text::{Face, FaceAttributes, Fonts, TextStyle};

/// It always selects a face. usvg itself logs a warning for a character that no face has.
pub struct Resolver<'a> {
    fonts: &'a Fonts,
    /// A key is an index into these.
    faces: Mutex<Vec<&'a Face>>,
    has_fallen_back: AtomicBool,
}

impl<'a> Resolver<'a> {
    pub fn new(fonts: &'a Fonts) -> Self {
        Self { fonts, faces: Mutex::default(), has_fallen_back: AtomicBool::new(false) }
    }

    /// Whether some text has needed more than one face.
    pub fn has_fallen_back(&self) -> bool {
        self.has_fallen_back.load(Relaxed)
    }

    fn key(&self, face: &'a Face) -> FontKey {
        let mut faces = self.faces.lock();
        let index = faces.iter().position(|&known| known == face);
        FontKey(index.unwrap_or_else(|| {
            faces.push(face);
            faces.len() - 1
        }) as u64)
    }

    fn face(&self, key: FontKey) -> &'a Face {
        self.faces.lock()[key.0 as usize]
    }
}

impl usvg::FontResolver for Resolver<'_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(self.key(self.fonts.select(&families(font), attributes(font))))
    }

    fn select_fallback(&self, c: char, font: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        self.has_fallen_back.store(true, Relaxed);
        let fits = |face: &Face| face.has(c) && used.iter().all(|&key| self.face(key) != face);
        Some(self.key(self.fonts.fall_back(&families(font), attributes(font), fits)?))
    }

    fn load(&self, key: FontKey) -> Option<usvg::FontData> {
        let (font, _) = self.face(key).load()?;
        Some(usvg::FontData::new(font.data.clone(), font.index))
    }
}

pub fn text_style(font: &usvg::Font, size: f64) -> TextStyle {
    TextStyle::of_families(families(font), attributes(font), size)
}

fn families(font: &usvg::Font) -> Vec<String> {
    let name = |family: &FontFamily| match family {
        FontFamily::Named(name) => name.clone(),
        generic => generic.to_string(),
    };
    font.families().iter().map(name).collect()
}

fn attributes(font: &usvg::Font) -> FaceAttributes {
    FaceAttributes {
        weight: font.weight(),
        stretch: font.stretch().into(),
        style: font.style().into(),
    }
}
