//! The colour glyphs that were used last, shared by all runs.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use peniko::{Color, FontData};
use skrifa::{Font, GlyphId};

use super::{Fault, Picture};

/// Of each of two generations. It holds 200 of Noto Color Emoji's bitmaps.
const GENERATION_BYTES: usize = 16 << 20;
/// What an entry costs beyond its picture's own count.
const ENTRY_BYTES: usize = 1024;

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// An instance of a font. It does not keep the font's file alive.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FontKey {
    file: u64,
    index: u32,
    coordinates: Arc<[i16]>,
}

impl FontKey {
    pub fn new(data: &FontData, font: &Font) -> Self {
        let coordinates = font.normalized_coords().iter().map(|it| it.to_bits()).collect();
        Self { file: data.data.id(), index: data.index, coordinates }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    font: FontKey,
    glyph: GlyphId,
    foreground: [u32; 4],
}

impl Key {
    pub fn new(font: &FontKey, glyph: GlyphId, foreground: Color) -> Self {
        Self { font: font.clone(), glyph, foreground: foreground.components.map(f32::to_bits) }
    }
}

type Entry = Option<Arc<Picture>>;

pub(super) fn get_or_make(
    key: Key,
    make: impl FnOnce() -> Result<Option<Picture>, Fault>,
) -> Result<Entry, Fault> {
    if let Some(entry) = CACHE.lock().get(&key) {
        return Ok(entry);
    }
    let entry = make()?.map(Arc::new);
    CACHE.lock().insert(key, entry.clone());
    Ok(entry)
}

/// When `young` is full it becomes `old`, and what was not used since the last such time is dropped.
#[derive(Default)]
struct Cache {
    young: HashMap<Key, Entry>,
    young_bytes: usize,
    old: HashMap<Key, Entry>,
}

impl Cache {
    fn get(&mut self, key: &Key) -> Option<Entry> {
        if let Some(entry) = self.young.get(key) {
            return Some(entry.clone());
        }
        let (key, entry) = self.old.remove_entry(key)?;
        self.insert(key, entry.clone());
        Some(entry)
    }

    fn insert(&mut self, key: Key, entry: Entry) {
        let bytes = ENTRY_BYTES + entry.as_ref().map_or(0, |picture| picture.bytes);
        if self.young_bytes + bytes > GENERATION_BYTES {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
        self.young_bytes += bytes;
        self.young.insert(key, entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;

    #[test]
    fn it_is_bounded_and_keeps_what_is_in_use() {
        let font = FontKey { file: 0, index: 0, coordinates: Arc::default() };
        let key = |glyph| Key::new(&font, GlyphId::new(glyph), Color::BLACK);
        let picture = Picture::new(Scene::new(), None, Default::default(), GENERATION_BYTES / 10);
        let (mut cache, picture) = (Cache::default(), Arc::new(picture));
        for glyph in 0..1000 {
            cache.insert(key(glyph), Some(picture.clone()));
            assert!(cache.get(&key(0)).is_some());
            assert!(Arc::strong_count(&picture) <= 20);
        }
    }
}
