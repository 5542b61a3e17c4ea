//! EXIF: which of its fields outlast a change of the pixels.

use image::metadata::Orientation;

use super::ifd::{self, ByteOrder, Directory, EXIF, Field, GPS, MAKER_NOTE, Parsed};
use super::{Density, Metadata};

pub const DESCRIPTION: u16 = 270;
const ORIENTATION: u16 = 274;
const RESOLUTION: [u16; 2] = [282, 283];
const RESOLUTION_UNIT: u16 = 296;
const PIXEL_DIMENSIONS: [u16; 2] = [40_962, 40_963];
/// The subject's area and location, in pixels.
const SUBJECT: [u16; 2] = [37_396, 41_492];
/// Programs write these into any file: the orientation, their own name, the time of saving, the
/// versions, the order of components, the colour space and the size.
const ROUTINE: [u16; 9] = [ORIENTATION, 305, 306, 36_864, 37_121, 40_960, 40_961, 40_962, 40_963];

/// What precedes the data in a JPEG, and by mistake in some other files.
pub const PREFIX: &[u8] = b"Exif\0\0";

/// Whether a tag of the first directory says how one file stores its pixels, colours or metadata.
pub fn is_structural(tag: u16) -> bool {
    let is_descriptive = matches!(tag, 269..=272 | ORIENTATION | 285 | 305 | 306 | 315 | 316);
    !is_descriptive && matches!(tag, 0..=700 | 33_723 | 34_377 | 34_675)
}

pub fn parse(data: &[u8]) -> Option<Parsed> {
    ifd::parse(data.strip_prefix(PREFIX).unwrap_or(data))
}

pub fn orientation(root: &Directory) -> Option<Orientation> {
    Orientation::from_exif(root.integer(ORIENTATION)?.try_into().ok()?)
}

fn density(root: &Directory) -> Option<Density> {
    let per_unit = [root.number(RESOLUTION[0])?, root.number(RESOLUTION[1])?];
    match root.integer(RESOLUTION_UNIT) {
        None | Some(2) => Density::per_inch(per_unit),
        Some(3) => Density::per_centimetre(per_unit),
        _ => Density::relative(per_unit),
    }
}

pub fn set_density(root: &mut Directory, density: Option<Density>) {
    let (unit, per_unit) = match density {
        Some(Density::PerInch(per_inch)) => (2, per_inch),
        Some(Density::Relative(relative)) => (1, relative),
        None => (1, [1.0; 2]),
    };
    root.fields.extend(RESOLUTION.into_iter().zip(per_unit.map(Field::rational)));
    root.fields.insert(RESOLUTION_UNIT, Field::shorts(&[unit]));
}

#[derive(Clone, Default)]
pub struct Exif {
    pub root: Directory,
    /// A maker note may rely on it.
    order: ByteOrder,
}

impl Exif {
    /// Some cameras write a GPS directory with only its version or its status when they have no fix.
    pub fn has_location(&self) -> bool {
        let has_place = |gps: &Directory| gps.fields.keys().any(|tag| ![0, 9].contains(tag));
        self.root.children.get(&GPS).is_some_and(has_place)
    }

    pub fn remove_location(&mut self) {
        // A camera that knows where it is may name the place in its maker note too.
        if self.has_location() {
            self.root.children.get_mut(&EXIF).map(|exif| exif.fields.remove(&MAKER_NOTE));
        }
        self.root.children.remove(&GPS);
    }

    /// Whether anyone would miss it.
    pub fn is_informative(&self) -> bool {
        let directories = [&self.root].into_iter().chain(self.root.children.get(&EXIF));
        let mut tags = directories.flat_map(|directory| directory.fields.keys());
        tags.any(|tag| !ROUTINE.contains(tag)) || self.has_location()
    }

    pub fn set_size(&mut self, size: [u32; 2]) {
        let Some(exif) = self.root.children.get_mut(&EXIF) else { return };
        for (tag, side) in PIXEL_DIMENSIONS.into_iter().zip(size) {
            exif.fields.entry(tag).and_modify(|field| *field = Field::longs(&[side]));
        }
    }

    /// Stores a PNG's text under the tag that means the same, unless there is none or it is taken.
    pub fn take_text(&mut self, keyword: &str, text: &str) -> bool {
        let tag = match keyword {
            "Title" => 269,
            "Description" | "Comment" => DESCRIPTION,
            "Author" => 315,
            "Copyright" => 33_432,
            _ => return false,
        };
        let field = Field::text(text);
        self.root.fields.entry(tag).or_insert_with(|| field.clone()).bytes == field.bytes
    }

    /// Empty if it has no fields.
    pub fn to_bytes(&self, density: Option<Density>) -> Vec<u8> {
        if self.root.is_empty() {
            return Vec::new();
        }
        let mut root = self.root.clone();
        if density.is_some() {
            set_density(&mut root, density);
        }
        ifd::Writer::new(&root, self.order).finish(&root)
    }
}

impl Metadata {
    /// Takes the EXIF data that is embedded in a file.
    pub fn read_exif(&mut self, data: &[u8]) {
        match parse(data) {
            Some(parsed) => self.read_directory(parsed),
            None => self.cannot_carry("its EXIF data, which is damaged"),
        }
    }

    /// The thumbnail is in a second directory, and stays behind: it would show the old pixels.
    pub fn read_directory(&mut self, Parsed { mut root, order, is_damaged, .. }: Parsed) {
        if is_damaged {
            self.cannot_carry("a damaged part of its EXIF data");
        }
        self.density = self.density.or(density(&root));
        root.fields.retain(|&tag, field| !is_structural(tag) && field.is_portable());
        root.fields.entry(ORIENTATION).and_modify(|field| *field = Field::shorts(&[1]));
        for child in root.children.values_mut() {
            child.fields.retain(|tag, field| !SUBJECT.contains(tag) && field.is_portable());
        }
        self.exif = Exif { root, order };
    }
}
