//! Handing usvg the raster images that a drawing holds or refers to.

use std::sync::Arc;

use usvg::ImageKind;

use super::budget::Budget;
use crate::Result;
use crate::bitmap::{FileFormat, Reader};

/// What precedes the width and the height in a PNG, but for the chunk's length.
const SIZE_HEADER: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\0IHDR";

/// `None` if `file` is no raster image, and so may be an SVG.
pub fn raster_image(file: &Arc<Vec<u8>>, budget: &mut Budget) -> Option<Result<ImageKind>> {
    let kind = match FileFormat::detect(file)? {
        FileFormat::Png => ImageKind::PNG,
        FileFormat::Jpeg => ImageKind::JPEG,
        FileFormat::Gif => ImageKind::GIF,
        FileFormat::WebP => ImageKind::WEBP,
        _ => return None,
    };
    let admitted = budget.admit_image(file.clone());
    Some(admitted.and_then(|file| upright(file, budget)).map(kind))
}

/// The file that [`raster_image`] was given.
pub fn original(handed: &[u8]) -> &[u8] {
    handed.strip_prefix(SIZE_HEADER).and_then(|rest| rest.get(8..)).unwrap_or(handed)
}

/// usvg lays an image out by the size in its header. One that EXIF turns on its side therefore
/// gets the start of a PNG in front, with the size that it shows at.
fn upright(file: Arc<Vec<u8>>, budget: &mut Budget) -> Result<Arc<Vec<u8>>> {
    match Reader::for_svg(&file).and_then(|reader| Ok((reader.size()?, reader.stored_size()?))) {
        Ok((size, stored)) if size != stored => {
            let size = size.map(u32::to_be_bytes);
            budget.admit_image(Arc::new([SIZE_HEADER, size.as_flattened(), &file].concat()))
        }
        // A damaged file is reported when it is decoded.
        _ => Ok(file),
    }
}
