//! SVG files as scenes.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::path::Path;

use super::args::{Extensible, array, elements, read_struct};
use super::files;
use super::handle::{copy, create};
use super::scene::WrScene;
use super::status::{Result, WrStatus, warn};
use super::text::WrFonts;
use crate::Scene;
use crate::svg::{Drawing, MAX_SVG_BYTES, ParseOptions};

/// What an SVG may use besides itself. It never reads the network.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrSvgOptions<'a> {
    struct_size: usize,
    fonts: Option<&'a WrFonts>,
    /// It may read images in and below these folders.
    folders: *const *const c_char,
    folder_count: usize,
}

// SAFETY: Zeros are numbers, a null pointer and `None`.
unsafe impl Extensible for WrSvgOptions<'_> {}

/// The size that a drawing asks for, in CSS pixels.
#[repr(C)]
pub struct WrSize {
    width: f64,
    height: f64,
}

/// # Safety
///
/// `options` must be as [`read_struct`] requires, with folders that are strings.
unsafe fn parse(
    bytes: &[u8],
    own_folder: Option<&Path>,
    options: *const WrSvgOptions<'_>,
    size: Option<&mut MaybeUninit<WrSize>>,
) -> Result<Scene> {
    // SAFETY: The caller vouches for the struct, its array and the strings in that.
    let (fonts, folders) = unsafe {
        let WrSvgOptions { fonts, folders, folder_count, .. } = read_struct(options)?;
        let folders = array(folders, folder_count, "folders")?.iter();
        (fonts, folders.map(|&folder| files::path(folder)).collect::<Result<Vec<_>>>()?)
    };
    let options = ParseOptions::new().with_fonts(copy(fonts)?.unwrap_or_default());
    let options = own_folder.into_iter().chain(folders).fold(options, ParseOptions::with_folder);
    let drawing = Drawing::parse_with(bytes, &options)?;
    warn(drawing.warnings());
    if let Some(size) = size {
        size.write(WrSize { width: drawing.size().width, height: drawing.size().height });
    }
    Ok(drawing.scene().clone())
}

/// Makes a scene of an SVG or SVGZ in memory, and warns of what is not drawn. Relative references
/// start from the first folder. `size` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_svg_parse(
    data: *const c_void,
    bytes: usize,
    options: *const WrSvgOptions<'_>,
    size: Option<&mut MaybeUninit<WrSize>>,
    out: Option<&mut MaybeUninit<*mut WrScene>>,
) -> WrStatus {
    // SAFETY: The caller lends `bytes` at `data`, and the options with all that they point to.
    create(out, || unsafe { parse(elements(data, bytes)?, None, options, size) })
}

/// Like `wr_svg_parse` for a file, whose own folder comes first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_svg_load(
    file: *const c_char,
    options: *const WrSvgOptions<'_>,
    size: Option<&mut MaybeUninit<WrSize>>,
    out: Option<&mut MaybeUninit<*mut WrScene>>,
) -> WrStatus {
    create(out, || {
        // SAFETY: The caller lends a string.
        let path = unsafe { files::path(file) }?;
        let (bytes, path) = (files::read(path, MAX_SVG_BYTES)?, Path::new(".").join(path));
        // SAFETY: The caller lends the options with all that they point to.
        unsafe { parse(&bytes, path.parent(), options, size) }
    })
}
