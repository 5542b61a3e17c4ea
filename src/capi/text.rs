//! Fonts, and strings as paths.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use kurbo::Affine;
use parking_lot::RwLock;

use super::args::{Extensible, elements, known, mirror, optional_string, read_struct, string};
use super::files;
use super::handle::{Mut, change, copy, create, free, handle, write};
use super::path::WrPath;
use super::status::{Result, WrStatus, call, warn};
use crate::text::{Align, Baseline, Fonts, Text, TextStyle};

/// The fonts that text may use. DejaVu Sans is embedded as the last resort, and is all that a
/// string or an SVG gets by default.
pub struct WrFonts(RwLock<Fonts>);
handle!(WrFonts(Fonts), "set of fonts");

pub fn missing_character(character: &char) -> String {
    format!("no font has {character:?}")
}

/// Which end of each line is at the anchor.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrAlign {
    Left = 0,
    Center = 1,
    Right = 2,
}
mirror!(WrAlign => Align: Left, Center, Right);

/// Which height of the text is at the anchor.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrBaseline {
    Alphabetic = 0,
    Top = 1,
    /// Halfway up the capitals.
    Middle = 2,
    Bottom = 3,
}
mirror!(WrBaseline => Baseline: Alphabetic, Top, Middle, Bottom);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrTextOptions<'a> {
    struct_size: usize,
    fonts: Option<&'a WrFonts>,
    /// The families to try, as in "Inter, sans-serif".
    family: *const c_char,
    /// The distance between baselines, in ems. With zero the font decides.
    line_height: f64,
    align: MaybeUninit<WrAlign>,
    baseline: MaybeUninit<WrBaseline>,
    /// As in CSS. Zero means 400.
    weight: u16,
    italic: bool,
    /// The width to wrap lines to. With zero they end only at line breaks.
    max_width: f64,
}

// SAFETY: Zeros are numbers, a null pointer, `None` and false.
unsafe impl Extensible for WrTextOptions<'_> {}

#[unsafe(no_mangle)]
pub extern "C" fn wr_fonts_new(out: Option<&mut MaybeUninit<*mut WrFonts>>) -> WrStatus {
    create(out, || Ok(Fonts::new()))
}

/// Adds the installed fonts. They are not looked for until some text needs them.
#[unsafe(no_mangle)]
pub extern "C" fn wr_fonts_add_system(fonts: Mut<'_, WrFonts>) -> WrStatus {
    change(fonts, |fonts| *fonts = fonts.clone().with_system_fonts())
}

/// Adds the font files in and below a folder, and warns of those that are damaged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_fonts_add_folder(
    fonts: Mut<'_, WrFonts>,
    folder: *const c_char,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a string.
        let (folder, mut fonts) = (unsafe { files::path(folder) }?, write(fonts)?);
        let (added, warnings) = crate::svg::capture_log(|| fonts.clone().with_folder(folder));
        warn(warnings);
        *fonts = added.map_err(|error| WrStatus::FileFailed.because(error))?;
        Ok(())
    })
}

/// Adds the contents of a TrueType or OpenType file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_fonts_add_data(
    fonts: Mut<'_, WrFonts>,
    data: *const c_void,
    bytes: usize,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends `bytes` at `data`.
        let (data, mut fonts) = (unsafe { elements::<u8>(data, bytes) }?, write(fonts)?);
        *fonts = fonts.clone().with_bytes(data.to_vec())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_fonts_free(fonts: Option<Box<WrFonts>>) {
    free(fonts);
}

/// Shapes a string with an em of `size`, and adds its outlines with their anchor at (x, y). It warns
/// of characters that no font has an outline for. Colour glyphs need `wr_scene_fill_text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_path_add_text(
    path: Mut<'_, WrPath>,
    text: *const c_char,
    x: f64,
    y: f64,
    size: f64,
    options: *const WrTextOptions<'_>,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states, and both strings.
        let text = unsafe { shape(text, size, options, true) }?;
        write(path)?.extend(Affine::translate((x, y)) * text.outline());
        Ok(())
    })
}

/// Warns of what is missing.
///
/// # Safety
///
/// `options` must be as [`read_struct`] requires, and its family and `text` as [`string`] does.
pub unsafe fn shape(
    text: *const c_char,
    size: f64,
    options: *const WrTextOptions<'_>,
    requires_outlines: bool,
) -> Result<Text> {
    // SAFETY: The caller's promise is the same.
    let (options, text, family) = unsafe {
        let options = read_struct(options)?;
        (options, string(text, "text")?, optional_string(options.family, "family")?)
    };
    let mut style = TextStyle::new(size)
        .with_family(family.unwrap_or("sans-serif"))
        .with_weight(if options.weight == 0 { 400 } else { options.weight })
        .with_italic(options.italic)
        .with_outlines_required(requires_outlines)
        .with_align(known(options.align)?.into())
        .with_baseline(known(options.baseline)?.into());
    if options.line_height != 0.0 {
        style = style.with_line_height(options.line_height);
    }
    if options.max_width != 0.0 {
        style = style.with_max_width(options.max_width);
    }
    let text = copy(options.fonts)?.unwrap_or_default().shape(text, &style)?;
    warn(text.missing().iter().map(missing_character));
    Ok(text)
}
