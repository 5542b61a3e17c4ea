//! What a file says about its pixels, carried from one file to the next.

mod density;
pub mod exif;
pub mod ifd;
mod xmp;

use std::sync::Arc;

pub use self::density::Density;
use self::exif::Exif;
use self::xmp::Xmp;
use super::color::PngColor;
use super::{FileFormat, exr, jpeg};
use crate::Result;
use crate::bitmap::{Edit, Image, Processor};

/// The keyword of what other formats than PNG call a comment.
pub const COMMENT: &str = "Comment";
/// A file may have any number of texts and unknown parts, and a message names them all.
const MAX_NAMES: usize = 256;

#[derive(Clone, Default)]
pub struct Metadata {
    pub(super) density: Option<Density>,
    pub(in crate::bitmap) png_color: PngColor,
    pub(super) exr: Option<Arc<exr::Attributes>>,
    /// It belongs to these very pixels, and so does not pass to others with the rest.
    pub(super) exr_extras: Option<Arc<exr::Extras>>,
    exif: Exif,
    xmp: Option<Arc<Xmp>>,
    /// Keywords and their texts.
    texts: Vec<(String, Arc<str>)>,
    keeps_location: bool,
    /// What the file has that no writer here passes on, such as IPTC data.
    uncarried: Vec<String>,
}

/// What a file of some format is written with.
pub struct Carried<'a> {
    pub density: Option<Density>,
    pub exif: Exif,
    pub xmp: Option<&'a str>,
    pub texts: Vec<(&'a str, &'a str)>,
    left_out: Vec<String>,
}

impl Metadata {
    pub(super) fn cannot_carry(&mut self, what: impl Into<String>) {
        let what = what.into();
        if self.uncarried.len() < MAX_NAMES && !self.uncarried.contains(&what) {
            self.uncarried.push(what);
        }
    }

    pub(super) fn add_text(&mut self, keyword: &str, text: &str) {
        if self.texts.len() == MAX_NAMES {
            self.cannot_carry(format!("its texts after the first {MAX_NAMES}"));
        } else if !text.is_empty() {
            self.texts.push((keyword.into(), text.into()));
        }
    }

    /// For formats that state no encoding.
    pub(super) fn add_comment(&mut self, comment: &[u8]) {
        match str::from_utf8(comment) {
            Ok(text) => self.add_text(COMMENT, text.trim_end_matches('\0')),
            Err(_) => self.cannot_carry("a comment that is not UTF-8"),
        }
    }

    /// Of the image that `edits` make.
    pub fn edited(&self, edits: &[Edit], processor: &mut Processor) -> Result<Self> {
        let mut edited = self.clone();
        if let Some(extras) = &mut edited.exr_extras {
            edits.iter().try_for_each(|edit| Arc::make_mut(extras).edit(edit, processor))?;
        }
        Ok(edited)
    }

    pub(super) fn keeps_location(&self) -> bool {
        self.keeps_location
    }

    pub(super) fn carried(&self, file: FileFormat, size: [u32; 2]) -> Carried<'_> {
        use FileFormat::{Exr, Jpeg, Png, Tiff, WebP};

        let holds_exif = matches!(file, Png | Jpeg | WebP | Tiff);
        let fits = |bytes: usize| holds_exif && (file != Jpeg || bytes <= jpeg::MAX_SEGMENT_BYTES);
        let (mut exif, mut left_out) = (self.exif.clone(), Vec::new());
        exif.set_size(size);
        if !self.keeps_location {
            exif.remove_location();
        }

        let (mut texts, mut lost_keywords) = (Vec::new(), Vec::new());
        for (keyword, text) in &self.texts {
            // Of the program that saved the file, and so not true of the next one.
            let is_routine = keyword == "Software" || keyword.starts_with("date:");
            if xmp::is_location(keyword) && !self.keeps_location {
                continue;
            } else if file == Png || (file == Jpeg && keyword == COMMENT && fits(text.len())) {
                texts.push((&**keyword, &**text));
            } else if !(is_routine || (fits(text.len()) && exif.take_text(keyword, text))) {
                lost_keywords.push(keyword.escape_debug().to_string());
            }
        }
        if !lost_keywords.is_empty() {
            left_out.push(format!("its text ({})", lost_keywords.join(", ")));
        }

        if !fits(exif::PREFIX.len() + exif.to_bytes(self.density).len()) {
            left_out.extend(exif.is_informative().then(|| "its EXIF data".into()));
            exif = Exif::default();
        }
        let xmp = self.xmp.as_ref().map(|xmp| match self.keeps_location {
            true => &*xmp.whole,
            false => &*xmp.without_location,
        });
        let carried_xmp = xmp.filter(|xmp| fits(jpeg::XMP_PREFIX.len() + xmp.len()));
        left_out.extend((xmp != carried_xmp).then(|| "its XMP data".into()));
        // A WebP's is among its EXIF data, where programs look for no shape of pixels.
        let is_square = self.density.is_none_or(|density| density.aspect() == 1.0);
        let holds_density = matches!(file, Png | Jpeg | Tiff | Exr)
            || (file == WebP && is_square && !exif.root.is_empty());
        left_out.extend(
            self.density.and_then(Density::loss).filter(|_| !holds_density).map(Into::into),
        );
        Carried { density: self.density, exif, xmp: carried_xmp, texts, left_out }
    }
}

impl Image {
    /// Takes over all that `source` knows besides its pixels, such as its colour space, its
    /// resolution and its EXIF data. A [`Bitmap`](crate::bitmap::Bitmap) holds none of these.
    ///
    /// An EXR's further channels and data window are pixels, and need
    /// [`Processor::edit`].
    #[must_use]
    pub fn with_metadata_of(self, source: &Self) -> Self {
        let metadata = Metadata { exr_extras: None, ..source.metadata.clone() };
        Self { icc_profile: source.icc_profile.clone(), metadata, ..self }
    }

    /// Pixels to an inch, across and down, if it has a physical size.
    pub fn resolution(&self) -> Option<[f64; 2]> {
        self.metadata.density?.resolution()
    }

    /// Sets the pixels to an inch, across and down. Outside of 1 to 65,535 it has no resolution.
    #[must_use]
    pub fn with_resolution(mut self, pixels_per_inch: [f64; 2]) -> Self {
        self.metadata.density = Density::per_inch(pixels_per_inch);
        self
    }

    /// Whether its metadata says where it was taken. Files are written without that, unless it is
    /// [asked for](Self::with_location_kept).
    pub fn has_location(&self) -> bool {
        let Metadata { exif, xmp, texts, exr, .. } = &self.metadata;
        exif.has_location()
            || xmp.as_deref().is_some_and(Xmp::has_location)
            || texts.iter().any(|(keyword, _)| xmp::is_location(keyword))
            || exr.as_deref().is_some_and(exr::Attributes::has_location)
    }

    /// Whether files are written with its coordinates and place names.
    #[must_use]
    pub fn with_location_kept(mut self, keeps_location: bool) -> Self {
        self.metadata.keeps_location = keeps_location;
        self
    }

    /// Keeps only the metadata that changes how it looks: the colour space and the shape of pixels.
    #[must_use]
    pub fn stripped(mut self) -> Self {
        let Metadata { density, png_color, exr, exr_extras, .. } = self.metadata;
        self.metadata = Metadata {
            density: density.and_then(|density| Density::of_aspect(density.aspect())),
            png_color,
            exr: exr.map(|all| Arc::new(all.stripped())),
            exr_extras,
            ..Metadata::default()
        };
        self
    }

    /// All that its own file held and a `file` of it would not: its [`omissions`](Self::omissions),
    /// less those that an EXR passes on, and metadata. Its [location](Self::has_location) is named
    /// only if that was to be kept.
    pub fn omissions_in(&self, file: FileFormat) -> Vec<String> {
        let Metadata { exr, exr_extras, uncarried, png_color, .. } = &self.metadata;
        let is_exr = file == FileFormat::Exr;
        let is_passed_on =
            |omission: &&String| is_exr && exr_extras.as_ref().is_some_and(|it| it.holds(omission));
        let mut all: Vec<_> =
            self.omissions.iter().filter(|it| !is_passed_on(it)).cloned().collect();
        all.extend(self.color_space_loss(file));
        all.extend(png_color.loss().filter(|_| file != FileFormat::Png).map(Into::into));
        all.extend(
            exr.as_ref().filter(|_| !is_exr).and_then(|it| it.loss(self.metadata.keeps_location)),
        );
        all.extend(self.carried(file).left_out);
        all.extend_from_slice(uncarried);
        all
    }

    pub(super) fn carried(&self, file: FileFormat) -> Carried<'_> {
        self.metadata.carried(file, [self.width(), self.height()])
    }
}
