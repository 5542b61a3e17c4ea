//! Faces whose family and style are declared from outside the font, as by `@font-face`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fontdb::{Database, FaceInfo, ID, Language, Source, Stretch, Style, Weight};
use peniko::Blob;
use skrifa::raw::collections::IntSet;
use skrifa::{FontRef, MetadataProvider, Tag};

use super::Face;

const TABLE_DIRECTORY_START: usize = 12;
const TABLE_RECORD_BYTES: usize = 16;

pub struct Descriptors {
    pub family: String,
    pub weights: RangeInclusive<u16>,
    pub style: Style,
    pub stretch: Stretch,
    /// Those that the face is to be used for, if not all.
    pub characters: Option<Vec<RangeInclusive<u32>>>,
}

impl Default for Descriptors {
    fn default() -> Self {
        let (style, stretch) = (Style::Normal, Stretch::Normal);
        Self { family: String::new(), weights: 400..=400, style, stretch, characters: None }
    }
}

impl Face {
    /// `None` if the font cannot be read. It needs no `name` table, which subsets often lack.
    pub(crate) fn declared(file: Blob<u8>, index: u32, descriptors: &Descriptors) -> Option<Self> {
        let ranges = descriptors.characters.as_deref();
        let file = ranges.and_then(|it| restrict(file.data(), index, it)).map_or(file, Blob::from);
        let info = FaceInfo {
            id: ID::dummy(),
            // It lets one face of a family be asked for, as a PostScript name does.
            post_script_name: format!("@font-face {}", file.id()),
            source: Source::Binary(Arc::new(file)),
            index,
            families: vec![(descriptors.family.clone(), Language::Unknown)],
            style: descriptors.style,
            weight: Weight(*descriptors.weights.start()),
            stretch: descriptors.stretch,
            monospaced: false,
        };
        let mut database = Database::new();
        let id = database.push_face_info(info.clone());
        let face =
            Self::new(Arc::new(database), FaceInfo { id, ..info }, descriptors.weights.clone());
        face.load().is_some().then_some(face)
    }

    pub(crate) fn file_bytes(&self) -> u64 {
        self.load().map_or(0, |(font, _)| font.data.len() as u64)
    }
}

/// The font with a character map of only the characters in `ranges`, if it has any others.
fn restrict(file: &[u8], index: u32, ranges: &[RangeInclusive<u32>]) -> Option<Vec<u8>> {
    let font = FontRef::from_index(file, index).ok()?;
    let mut allowed = IntSet::empty();
    ranges.iter().for_each(|range| allowed.insert_range(range.clone()));
    let mappings = font.charmap().mappings().take(char::MAX as usize);
    let (mut kept, others): (Vec<_>, Vec<_>) =
        mappings.partition(|&(code, _)| allowed.contains(code));
    others.first()?;
    kept.sort_unstable();

    // One subtable, of format 12, for Windows and all of Unicode. Each group is one character.
    let count = kept.len() as u32;
    let header = [1, 3 << 16 | 10, 12, 12 << 16, 16 + 12 * count, 0, count];
    let groups = kept.iter().flat_map(|&(code, glyph)| [code, code, glyph.to_u32()]);
    let mut restricted = file.to_vec();
    restricted.resize(file.len().next_multiple_of(4), 0);
    let start = restricted.len();
    restricted.extend(header.into_iter().chain(groups).flat_map(u32::to_be_bytes));

    let directory = font.table_directory();
    let position = directory.table_records().iter().position(|it| it.tag() == Tag::new(b"cmap"))?;
    let record = directory.offset_data().as_bytes().as_ptr().addr() - file.as_ptr().addr()
        + TABLE_DIRECTORY_START
        + TABLE_RECORD_BYTES * position;
    // A record is a tag, a checksum that nobody reads, an offset and a length.
    let place = [start, restricted.len() - start].map(|it| (it as u32).to_be_bytes());
    restricted[record + 8..][..8].copy_from_slice(place.as_flattened());
    Some(restricted)
}
