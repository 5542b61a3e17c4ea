//! A collection of fonts, and the order in which its faces are tried.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use fontdb::{Database, Source};

use super::families::{GenericFamily, with_substitutes};
use super::{Face, FaceAttributes, fallback};
use crate::{Error, Result};

/// The fonts that text may use. Clones are cheap and share what has been read.
///
/// DejaVu Sans, regular and bold, is always there as the last resort. Of two fonts with one name
/// and style, the one that was added first wins, and system fonts come after all that were added.
///
/// ```
/// let fonts = windrule::text::Fonts::new().with_system_fonts();
/// assert!(fonts.with_folder("no/such/folder").is_err());
/// ```
#[derive(Clone, Default)]
pub struct Fonts {
    /// By `@font-face`, latest first. They serve only the families that they were declared for.
    declared: Arc<[Arc<Face>]>,
    added: Arc<[Arc<Face>]>,
    system: Option<Arc<LazyLock<Vec<Face>>>>,
    /// The families that were chosen for generic ones. The last choice wins.
    generics: Arc<[(GenericFamily, String)]>,
}

impl Fonts {
    /// The embedded font alone, which draws the same on every machine.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the fonts that are installed. They are not looked for until some text needs them.
    #[must_use]
    pub fn with_system_fonts(mut self) -> Self {
        self.system.get_or_insert_with(|| {
            Arc::new(LazyLock::new(|| Face::find(Database::load_system_fonts)))
        });
        self
    }

    /// Adds the `.ttf`, `.otf`, `.ttc` and `.otc` files in `folder` and below it. One that is not
    /// a font is passed over, with a warning through the `log` crate.
    pub fn with_folder(self, folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        folder.read_dir().map_err(|error| {
            Error::InvalidFont(format!("cannot open the folder {}: {error}", folder.display()))
        })?;
        Ok(self.with_faces(Face::find(|database| database.load_fonts_dir(folder))))
    }

    /// Adds the contents of a TrueType or OpenType file, or of a collection of them.
    pub fn with_bytes(self, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        let invalid = |reason: &str| Err(Error::InvalidFont(reason.into()));
        if skrifa::raw::FileRef::new(bytes.as_ref()).is_err() {
            return invalid("the data is not TrueType or OpenType (WOFF must be unpacked first)");
        }
        let faces = Face::find(|database| {
            database.load_font_source(Source::Binary(Arc::new(bytes)));
        });
        if !faces.iter().any(|face| face.load().is_some()) {
            return invalid("its `name` or `head` table is missing or damaged");
        }
        Ok(self.with_faces(faces))
    }

    /// The family of each font that was added, in order, by which a style asks for it.
    pub fn added_families(&self) -> impl Iterator<Item = &str> {
        self.added().filter_map(Face::family)
    }

    #[cfg(feature = "svg")]
    pub(crate) fn with_generic_families(self, choices: &[(GenericFamily, String)]) -> Self {
        Self { generics: choices.into(), ..self }
    }

    #[cfg(feature = "svg")]
    pub(crate) fn with_declared(self, faces: Vec<Face>) -> Self {
        let latest_first =
            faces.into_iter().rev().map(Arc::new).chain(self.declared.iter().cloned());
        Self { declared: latest_first.collect(), ..self }
    }

    /// The face that `local(name)` means, by its full name or its PostScript name.
    #[cfg(feature = "svg")]
    pub(crate) fn local(&self, name: &str, descriptors: &super::Descriptors) -> Option<Face> {
        let letters = |name: &str| name.replace([' ', '-'], "").to_ascii_lowercase();
        let (wanted, mut all) =
            (letters(name), self.added().chain(self.system()).chain(fallback::faces()));
        let regular = || self.named(name, super::TextStyle::new(0.0).attributes);
        let (font, _) = all.find(|face| letters(face.name()) == wanted).or_else(regular)?.load()?;
        // A blob of its own gives the face a name of its own.
        Face::declared(peniko::Blob::new(Arc::new(font.data.clone())), font.index, descriptors)
    }

    fn with_faces(self, faces: Vec<Face>) -> Self {
        let added = self.added.iter().cloned().chain(faces.into_iter().map(Arc::new)).collect();
        Self { added, ..self }
    }

    /// The face for a list of families, as in CSS's `font-family`.
    pub(crate) fn select(&self, families: &[impl AsRef<str>], attributes: FaceAttributes) -> &Face {
        self.preferred(families, attributes)
            .next()
            .or_else(|| nearest(fallback::faces().iter(), attributes))
            .expect("the fallback font has been checked")
    }

    /// The best face that `fits`, for what the selected one lacks.
    pub(crate) fn fall_back(
        &self,
        families: &[impl AsRef<str>],
        attributes: FaceAttributes,
        fits: impl Fn(&Face) -> bool,
    ) -> Option<&Face> {
        let fits = |face: &&Face| fits(face);
        self.preferred(families, attributes)
            .find(fits)
            .or_else(|| nearest(self.added().filter(fits), attributes))
            .or_else(|| nearest(self.system().filter(fits), attributes))
            .or_else(|| nearest(fallback::faces().iter().filter(fits), attributes))
    }

    /// A face of each family in the list, then of families that are like them.
    fn preferred<'a>(
        &'a self,
        families: &[impl AsRef<str>],
        attributes: FaceAttributes,
    ) -> impl Iterator<Item = &'a Face> {
        let names = families.iter().map(AsRef::as_ref);
        let listed = names.clone().flat_map(move |name| {
            // Each face of a declared family may hold other characters, so all are offered.
            let mut faces = Vec::from_iter(
                self.declared.iter().map(Arc::as_ref).filter(|it| it.is_named(name)),
            );
            faces.sort_by_key(|face| face.distance(attributes));
            if faces.is_empty() {
                faces.extend(match GenericFamily::from_keyword(name) {
                    Some(generic) => self.generic(generic, attributes),
                    None => self.named(name, attributes),
                });
            }
            faces
        });
        let kinds = names.filter_map(GenericFamily::guess).chain([GenericFamily::SansSerif]);
        listed.chain(kinds.filter_map(move |generic| self.generic(generic, attributes)))
    }

    fn named(&self, name: &str, attributes: FaceAttributes) -> Option<&Face> {
        let found = with_substitutes(name).find_map(|name| self.family(name, attributes));
        found.or_else(|| {
            nearest(fallback::faces().iter().filter(|face| face.is_named(name)), attributes)
        })
    }

    fn generic(&self, generic: GenericFamily, attributes: FaceAttributes) -> Option<&Face> {
        let chosen = self.generics.iter().rfind(|(it, _)| *it == generic);
        let chosen = chosen.and_then(|(_, name)| self.named(name, attributes));
        let usual = || generic.members().find_map(|name| self.family(name, attributes));
        chosen.or_else(usual).or_else(|| {
            let is_typewriter = |face: &&Face| face.is_monospaced() && face.has('m');
            let faces = self.added().chain(self.system()).filter(is_typewriter);
            (generic == GenericFamily::Monospace).then(|| nearest(faces, attributes))?
        })
    }

    fn family(&self, name: &str, attributes: FaceAttributes) -> Option<&Face> {
        let is_named = |face: &&Face| face.is_named(name);
        nearest(self.added().filter(is_named), attributes)
            .or_else(|| nearest(self.system().filter(is_named), attributes))
    }

    fn added(&self) -> impl Iterator<Item = &Face> {
        self.added.iter().map(Arc::as_ref)
    }

    fn system(&self) -> impl Iterator<Item = &Face> {
        self.system.iter().flat_map(|faces| faces.iter())
    }
}

/// The best match among those that can be read. The worse ones stay unread.
fn nearest<'a>(
    faces: impl Iterator<Item = &'a Face>,
    attributes: FaceAttributes,
) -> Option<&'a Face> {
    nearest_of(faces.collect(), attributes)
}

/// Not generic, so that the sort is compiled once.
fn nearest_of(mut faces: Vec<&Face>, attributes: FaceAttributes) -> Option<&Face> {
    faces.sort_by_key(|face| face.distance(attributes));
    faces.into_iter().find(|face| face.load().is_some())
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fonts")
            .field("added_faces", &self.added.len())
            .field("system", &self.system.is_some())
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::TextStyle;

    #[test]
    fn system_fonts_wait_until_text_needs_them() {
        let fonts = Fonts::new().with_system_fonts().with_bytes(dejavu::serif::regular()).unwrap();
        let are_loaded = || LazyLock::get(fonts.system.as_ref().unwrap()).is_some();
        fonts.shape("Added", &TextStyle::new(10.0).with_family("DejaVu Serif")).unwrap();
        assert!(!are_loaded());
        fonts.clone().shape("Other", &TextStyle::new(10.0).with_family("Other")).unwrap();
        assert!(are_loaded());
    }
}
