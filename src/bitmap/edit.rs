//! Resizing, cropping and operations on a whole image, with all that belongs to it.

use std::borrow::Cow;

use super::format::Layout;
use super::{Bitmap, BitmapError, Format, Image, Op, Processor, ResizeOptions};
use crate::Result;

/// One step of [`Processor::edit`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// A chain of operations, which takes one pass.
    Apply(Vec<Op>),
    /// To this width and height.
    Resize([u32; 2], ResizeOptions),
    /// Keeps a rectangle.
    Crop {
        /// The column and the row of its top left pixel.
        origin: [u32; 2],
        /// Its width and height.
        size: [u32; 2],
    },
}

impl Edit {
    /// The size that it gives an image of `size`. It fails for a crop that is not within that.
    pub fn size_after(&self, size: [u32; 2]) -> Result<[u32; 2]> {
        match *self {
            Self::Apply(_) => Ok(size),
            Self::Resize(to, _) => Ok(to),
            Self::Crop { origin, size: crop } => {
                let fits = |axis: usize| origin[axis].saturating_add(crop[axis]) <= size[axis];
                if !(fits(0) && fits(1)) {
                    return Err(BitmapError::CropOutside { origin, crop, size }.into());
                }
                Ok(crop)
            }
        }
    }

    fn ops(&self) -> &[Op] {
        if let Self::Apply(ops) = self { ops } else { &[] }
    }
}

impl Processor {
    /// Runs `edits` in order on this device, and returns the result with the image's metadata. It
    /// gains the [channels that the operations need](Op::channels_needed).
    ///
    /// An EXR's further channels, its data window and its pixels outside the display window are
    /// resized and cropped along. Operations leave the further channels alone.
    pub fn edit(&mut self, image: &Image, edits: &[Edit]) -> Result<Image> {
        let Format { channels, depth, alpha } = image.format();
        let ops = edits.iter().flat_map(Edit::ops);
        let channels = ops.fold(channels, |found, op| op.channels_needed(found));
        let format = Format::new(channels, depth).with_alpha(alpha);
        let mut pixels = image.converted_to(format)?;
        // The host crops, and each run of other edits is one trip to the device.
        let is_crop = |edit: &Edit| matches!(edit, Edit::Crop { .. });
        for run in edits.chunk_by(|edit, next| !is_crop(edit) && !is_crop(next)) {
            pixels = Cow::Owned(match run[0] {
                Edit::Crop { origin, .. } => {
                    let size = run[0].size_after([pixels.width(), pixels.height()])?;
                    pixels.region(origin.map(i64::from), size)?
                }
                _ => self.edit_on_device(&pixels, run)?,
            });
        }
        let mut result = pixels.into_owned();
        result.icc_profile.clone_from(&image.icc_profile);
        result.omissions.clone_from(&image.omissions);
        #[cfg(feature = "image-files")]
        {
            result.metadata = image.metadata.edited(edits, self)?;
        }
        Ok(result)
    }

    fn edit_on_device(&mut self, image: &Image, edits: &[Edit]) -> Result<Image> {
        let mut bitmap = Bitmap::from_image(self.device(), image)?;
        for edit in edits {
            if let Edit::Resize([width, height], options) = edit {
                let mut target = Bitmap::new(self.device(), *width, *height, image.format())?;
                self.resize(&bitmap, &mut target, options)?;
                bitmap = target;
            } else {
                self.apply(&mut bitmap, edit.ops())?;
            }
        }
        bitmap.read()
    }
}

impl Image {
    /// As [`convert`](Self::convert), with no copy if it has that format.
    pub(super) fn converted_to(&self, format: Format) -> Result<Cow<'_, Self>> {
        Ok(if format == self.format() {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(self.convert(format)?)
        })
    }

    /// The pixels of a rectangle, which are zero where that is outside the image.
    pub(super) fn region(&self, [x, y]: [i64; 2], [width, height]: [u32; 2]) -> Result<Self> {
        let mut region = Self::zeroed(Layout::new(width, height, self.format())?)?;
        region.paste(self, [-x, -y]);
        Ok(region)
    }

    /// Copies what fits of an image of the same format, with its top left pixel at a position.
    pub(super) fn paste(&mut self, source: &Self, [x, y]: [i64; 2]) {
        let [from_width, to_width] = [source, self].map(|image| i64::from(image.width()));
        let (left, right) = (x.max(0), (x + from_width).min(to_width));
        let rows = y.max(0)..(y + i64::from(source.height())).min(self.height().into());
        let pixel_bytes = self.format().pixel_bytes();
        let bytes = |pixels: i64| pixels as usize * pixel_bytes;
        for row in rows.filter(|_| left < right) {
            let from = &source.bytes()[bytes((row - y) * from_width + left - x)..];
            let to = &mut self.samples_mut()[bytes(row * to_width + left)..][..bytes(right - left)];
            to.copy_from_slice(&from[..to.len()]);
        }
    }
}
