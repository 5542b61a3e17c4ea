//! Answering usvg's requests for fonts.

use parking_lot::Mutex;
use usvg::{FontFamily, FontKey};

use crate::text::{Face, FaceAttributes, Fonts};

/// It always selects a face. usvg itself logs a warning for a character that no face has.
pub(super) fn resolver(fonts: &Fonts) -> impl usvg::FontResolver {
    Resolver { fonts, faces: Mutex::default() }
}

struct Resolver<'a> {
    fonts: &'a Fonts,
    /// A key is an index into these.
    faces: Mutex<Vec<&'a Face>>,
}

impl<'a> Resolver<'a> {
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
        let fits = |face: &Face| face.has(c) && used.iter().all(|&key| self.face(key) != face);
        Some(self.key(self.fonts.fall_back(&families(font), attributes(font), fits)?))
    }

    fn load(&self, key: FontKey) -> Option<usvg::FontData> {
        let (font, _) = self.face(key).load()?;
        Some(usvg::FontData::new(font.data.clone(), font.index))
    }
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
