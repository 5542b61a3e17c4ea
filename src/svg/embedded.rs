//! Handing usvg the raster images that a drawing holds or refers to.

use std::sync::Arc;

use usvg::ImageKind;

use super::budget::Budget;
use crate::Result;
use crate::bitmap::FileFormat;

/// `None` if `file` is no raster image, and so may be an SVG.
pub fn raster_image(file: &Arc<Vec<u8>>, budget: &mut Budget) -> Option<Result<ImageKind>> {
    let kind = match FileFormat::detect(file)? {
        FileFormat::Png => ImageKind::PNG,
        FileFormat::Jpeg => ImageKind::JPEG,
        FileFormat::Gif => ImageKind::GIF,
        FileFormat::WebP => ImageKind::WEBP,
        _ => return None,
    };
    Some(budget.admit_image(file.clone()).map(kind))
}
