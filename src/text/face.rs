//! One face of a font file, read no further than text needs.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use fontdb::{Database, FaceInfo, Source, Stretch, Style};
use kurbo::Point;
use parking_lot::Mutex;
use peniko::{Blob, FontData};
use skrifa::raw::collections::IntSet;
use skrifa::{Font, FontRef, MetadataProvider};

use super::{Glyph, GlyphRun, color, glyphs};

/// What tells the faces of one family apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceAttributes {
    pub weight: u16,
    pub stretch: Stretch,
    pub style: Style,
}

/// How a glyph can be drawn.
#[derive(Clone, Copy)]
pub enum GlyphKind {
    /// As an outline, and perhaps in colour too.
    Outlined,
    OnlyColor,
    Unreadable,
}

pub struct Face {
    database: Arc<Database>,
    info: FaceInfo,
    /// More than one if it was declared for a range.
    weights: RangeInclusive<u16>,
    characters: OnceLock<IntSet<u32>>,
    loaded: OnceLock<Option<(FontData, Font)>>,
    glyph_kinds: Mutex<HashMap<u32, GlyphKind>>,
}

impl Face {
    pub(super) fn new(
        database: Arc<Database>,
        info: FaceInfo,
        weights: RangeInclusive<u16>,
    ) -> Self {
        let (characters, loaded, glyph_kinds) = Default::default();
        Self { database, info, weights, characters, loaded, glyph_kinds }
    }

    /// The faces that `load` finds, in an order that does not depend on the file system.
    pub(super) fn find(load: impl FnOnce(&mut Database)) -> Vec<Self> {
        let mut database = Database::new();
        load(&mut database);
        let database = Arc::new(database);
        let face = |info: &FaceInfo| {
            Self::new(database.clone(), info.clone(), info.weight.0..=info.weight.0)
        };
        let mut faces = Vec::from_iter(database.faces().map(face));
        faces.sort_by_cached_key(|face| match &face.info.source {
            Source::File(path) => Some(path.clone()),
            _ => None,
        });
        faces
    }

    /// Illustrator names fonts by their PostScript names, so those count too.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.info.families.iter().any(|(family, _)| family.eq_ignore_ascii_case(name))
            || self.info.post_script_name.eq_ignore_ascii_case(name)
    }

    /// The name that selects this face alone.
    #[cfg(feature = "svg")]
    pub fn name(&self) -> &str {
        &self.info.post_script_name
    }

    pub(super) fn family(&self) -> Option<&str> {
        Some(&self.info.families.first()?.0)
    }

    #[cfg(feature = "svg")]
    pub(super) fn is_upright(&self) -> bool {
        self.info.style == Style::Normal
    }

    pub(super) fn is_monospaced(&self) -> bool {
        self.info.monospaced
    }

    /// Least for the face that CSS would choose: width counts most, then slant, then weight.
    pub(super) fn distance(&self, attributes: FaceAttributes) -> impl Ord + use<> {
        let (wanted, width) = (attributes.stretch.to_number(), self.info.stretch.to_number());
        let prefers_narrow = attributes.stretch <= Stretch::Normal;
        let wrong_side = if prefers_narrow { width > wanted } else { width < wanted };
        let by_width = (wrong_side, width.abs_diff(wanted));

        let style = self.info.style;
        let by_slant = (style != attributes.style, style == Style::Normal);

        let wanted = attributes.weight;
        let weight = wanted.clamp(*self.weights.start(), *self.weights.end());
        let side = match wanted {
            ..400 => u8::from(weight > wanted),
            400..=500 if weight > 500 => 2,
            400.. => u8::from(weight < wanted),
        };
        (by_width, by_slant, side, weight.abs_diff(wanted))
    }

    /// A search for a rare character asks every face, so this keeps the answers and not the file.
    pub fn has(&self, character: char) -> bool {
        let read = |bytes: &[u8], index| {
            let mappings = FontRef::from_index(bytes, index).ok()?.charmap().mappings();
            Some(mappings.filter(|(_, glyph)| glyph.to_u32() != 0).map(|(code, _)| code).collect())
        };
        self.characters
            .get_or_init(|| {
                self.database.with_face_data(self.info.id, read).flatten().unwrap_or_default()
            })
            .contains(character.into())
    }

    pub(super) fn is_color(&self) -> bool {
        self.load().is_some_and(|(_, font)| color::is_color_font(font))
    }

    pub(super) fn glyph_kind(&self, id: u32) -> GlyphKind {
        *self.glyph_kinds.lock().entry(id).or_insert_with(|| {
            let read =
                |(data, _): &(_, _)| GlyphRun::new(data, 1.0, [Glyph::new(id, Point::ZERO)]).ok();
            match self.load().and_then(read) {
                Some(run) if run.colored().is_none_or(|it| it.has_plain_outlines()) => {
                    GlyphKind::Outlined
                }
                Some(_) => GlyphKind::OnlyColor,
                None => GlyphKind::Unreadable,
            }
        })
    }

    /// The file and its parsed tables, or `None` if it is gone or damaged.
    pub fn load(&self) -> Option<&(FontData, Font)> {
        let read = || {
            let bytes = match &self.info.source {
                Source::Binary(bytes) | Source::SharedFile(_, bytes) => Blob::new(bytes.clone()),
                Source::File(path) => std::fs::read(path).ok()?.into(),
            };
            let data = FontData::new(bytes, self.info.index);
            glyphs::open(&data).map(|font| (data, font))
        };
        self.loaded.get_or_init(read).as_ref()
    }
}

impl PartialEq for Face {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
