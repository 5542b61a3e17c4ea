//! Glyphs as text that can be searched and copied.

use std::collections::HashMap;

use krilla::paint::{Fill, FillRule};
use krilla::text::{Font, GlyphId, KrillaGlyph};
use kurbo::Affine;
use peniko::FontData;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};

use super::geometry;
use super::item::{Item, TextRun};
use super::layers::Converter;
use super::paint::Ink;
use crate::scene::{Glyphs, PlacedGlyphs};

/// By their data's number and their index in it. `None` for one that cannot be embedded.
pub type Fonts = HashMap<(u64, u32), Option<Embedded>>;

pub struct Embedded {
    font: Font,
    /// A scene keeps no strings, so each glyph stands for the first character that maps to it.
    characters: HashMap<u32, char>,
}

impl Embedded {
    fn new(data: &FontData) -> Option<Self> {
        /// The `fsType` of a font whose licence forbids embedding it.
        const RESTRICTED: u16 = 2;

        let tables = FontRef::from_index(data.data.data(), data.index).ok()?;
        if tables.os2().is_ok_and(|os2| os2.fs_type() & 0xf == RESTRICTED) {
            return None;
        }
        let mut characters = HashMap::new();
        for (code, glyph) in tables.charmap().mappings() {
            characters
                .entry(glyph.to_u32())
                .or_insert(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        Some(Self {
            font: Font::new(data.data.clone().into_raw_parts().0.into(), data.index)?,
            characters,
        })
    }
}

impl Converter<'_> {
    /// They are outlines unless all of them can be text.
    pub fn glyphs(
        &mut self,
        glyphs: &PlacedGlyphs,
        transform: Affine,
        rule: peniko::Fill,
        ink: Ink<'_>,
    ) -> Option<Vec<Item>> {
        let runs = glyphs.runs.iter().filter(|run| !run.placed.is_empty());
        let text = runs.map(|run| self.text(run, transform.pre_translate(glyphs.offset), ink));
        text.collect::<Option<_>>().filter(|_| rule == peniko::Fill::NonZero).or_else(|| {
            let elements = glyphs.paths().flat_map(|(path, place)| path.map(move |it| place * it));
            self.shape(&geometry::placed(elements, transform), rule, None, ink)
        })
    }

    fn text(&mut self, run: &Glyphs, transform: Affine, ink: Ink<'_>) -> Option<Item> {
        let data = run.outlines.font.as_ref().filter(|_| matches!(ink, Ink::Solid(_)))?;
        let known = self.fonts.as_mut()?.entry((data.data.id(), data.index));
        let Embedded { font, characters } =
            known.or_insert_with(|| Embedded::new(data)).as_ref()?;
        let (em, start) = (run.scale * f64::from(font.units_per_em()), run.placed[0].1);
        let (scale, shape) = geometry::split(transform)?;
        let place = shape.with_translation((transform * start).to_vec2());
        let is_in_range = |&(_, origin): &(_, kurbo::Point)| {
            geometry::is_in_range(
                Affine::scale(em * scale).with_translation((transform * origin).to_vec2()),
            )
        };
        if em * scale < 1e-3 || !run.placed.iter().all(is_in_range) {
            return None;
        }

        let (mut text, mut glyphs) = (String::new(), Vec::new());
        for (index, &(id, origin)) in run.placed.iter().enumerate() {
            let next = run.placed.get(index + 1).map_or(origin, |&(_, next)| next);
            let [advance, rise] =
                [next.x - origin.x, start.y - origin.y].map(|it| (it / em) as f32);
            let first = text.len();
            match characters.get(&id).copied().unwrap_or(char::REPLACEMENT_CHARACTER) {
                ligature @ 'ﬀ'..='ﬄ' => {
                    text += ["ff", "fi", "fl", "ffi", "ffl"][ligature as usize - 'ﬀ' as usize]
                }
                character => text.push(character),
            }
            glyphs.push(KrillaGlyph::new(
                GlyphId::new(id),
                advance,
                0.0,
                rise,
                0.0,
                first..text.len(),
                None,
            ));
        }
        let (paint, opacity) = ink.paint(Affine::IDENTITY)?;
        let (font, size, fill) =
            (font.clone(), (em * scale) as f32, Fill { paint, opacity, rule: FillRule::NonZero });
        let run = Item::Text(TextRun { font, size, glyphs, text, fill }.into());
        Some(Item::Transformed(geometry::transform(place), vec![run]))
    }
}
