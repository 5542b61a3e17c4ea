//! The limits on what a drawing and its images may grow to.

use std::collections::HashSet;
use std::sync::Arc;

use crate::bitmap::Reader;
use crate::{Error, Result};

/// How deep elements and their references may nest. usvg takes stack for each level, and a
/// browser's stack is small and cannot be enlarged.
pub const MAX_DEPTH: u32 = if cfg!(target_arch = "wasm32") { 128 } else { 1024 };
/// What an SVG within an SVG counts as, at least.
const DOCUMENT_DEPTH: u32 = 64;
const MAX_DRAWN_ELEMENTS: u64 = 4_000_000;
const MAX_DRAWN_BYTES: u64 = 512 << 20;
/// SVG images are found one by one as usvg parses, so a refusal wastes the work on all earlier ones.
const MAX_INNER_ELEMENTS: u64 = 400_000;
const MAX_INNER_BYTES: u64 = 64 << 20;
const MAX_IMAGE_PIXELS: u64 = 1 << 29;

/// What part of a drawing comes to, with each reference replaced by what it refers to.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// A character of text counts as one.
    pub elements: u64,
    /// Of path data and files.
    pub bytes: u64,
    pub depth: u32,
}

impl Cost {
    pub fn add(&mut self, other: Self, times: u64) {
        self.elements = self.elements.saturating_add(other.elements.saturating_mul(times));
        self.bytes = self.bytes.saturating_add(other.bytes.saturating_mul(times));
        self.depth = self.depth.max(other.depth);
    }
}

#[derive(Default)]
pub struct Budget {
    /// Of the SVG images so far.
    inner: Cost,
    images: HashSet<Arc<Vec<u8>>>,
    pixels: u64,
    /// The first limit that was passed. usvg cannot be stopped, so this ends all later work.
    refusal: Option<Error>,
}

impl Budget {
    pub fn check(&self) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)
    }

    /// Passes `outcome` on, and keeps it if it is a refusal.
    pub fn keep_refusal<T>(&mut self, outcome: Result<T>) -> Result<T> {
        if let Err(refusal @ (Error::LimitExceeded { .. } | Error::NoFont)) = &outcome {
            self.refusal.get_or_insert_with(|| refusal.clone());
        }
        outcome
    }

    /// Charges for a document that is shown `outer` levels deep. Returns the depth of its own images.
    pub fn charge(&mut self, cost: Cost, outer: u32) -> Result<u32> {
        check_depth(outer + cost.depth)?;
        if outer == 0 {
            let what = "elements and characters of an SVG, with references followed";
            Error::check_limit(what, cost.elements, MAX_DRAWN_ELEMENTS)?;
            let what = "bytes of paths and files in an SVG, with references followed";
            Error::check_limit(what, cost.bytes, MAX_DRAWN_BYTES)?;
        } else {
            self.inner.add(cost, 1);
            let what = "elements and characters of the SVG images in an SVG";
            Error::check_limit(what, self.inner.elements, MAX_INNER_ELEMENTS)?;
            let what = "bytes of the SVG images in an SVG";
            Error::check_limit(what, self.inner.bytes, MAX_INNER_BYTES)?;
        }
        Ok(outer + cost.depth.max(DOCUMENT_DEPTH))
    }

    /// Charges for an image file by its header. Equal files are one, and are charged for once.
    pub fn admit_image(&mut self, file: Arc<Vec<u8>>) -> Result<Arc<Vec<u8>>> {
        if let Some(known) = self.images.get(&file) {
            return Ok(known.clone());
        }
        // A damaged file is reported when it is decoded.
        let size = Reader::for_svg(&file).and_then(|reader| reader.stored_size());
        let [width, height] = size.unwrap_or_default();
        self.pixels = self.pixels.saturating_add(u64::from(width) * u64::from(height));
        Error::check_limit("pixels of images in an SVG", self.pixels, MAX_IMAGE_PIXELS)?;
        self.images.insert(file.clone());
        Ok(file)
    }
}

pub fn check_depth(depth: u32) -> Result<()> {
    Error::check_limit("nested elements and references in an SVG", depth.into(), MAX_DEPTH.into())
}
