//! Shaped strings: drawing them, and their lines and carets.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kurbo::Rect;
use parking_lot::RwLock;

use super::args::{Extensible, StructOut, array_mut, read_struct, required};
use super::handle::{Mut, create, free, handle, read, write};
use super::paint::WrPaint;
use super::scene::{WrDrawOptions, WrScene, WrStrokeOptions};
use super::status::{Result, WrStatus, call};
use super::text::{WrTextOptions, shape};
use crate::text::{Text, TextLine};

/// A shaped string, to be kept and drawn many times. Its coordinates are from its anchor, and its
/// offsets are bytes of the string.
pub struct WrText(RwLock<Text>);
handle!(WrText(Text), "text");

/// A box by its left, top, right and bottom.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrRect {
    x0: f64,
    y0: f64,
    x1: f64,
    y1: f64,
}

impl From<Rect> for WrRect {
    fn from(Rect { x0, y0, x1, y1 }: Rect) -> Self {
        Self { x0, y0, x1, y1 }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrTextInfo {
    struct_size: usize,
    /// As wide as the longest line, from the first line's ascent to the last one's descent.
    bounds: WrRect,
    /// Around what is drawn.
    ink_bounds: WrRect,
    /// At least 1.
    line_count: usize,
}

// SAFETY: It holds only numbers.
unsafe impl Extensible for WrTextInfo {}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrTextLine {
    struct_size: usize,
    /// The offset of its first byte.
    start: usize,
    /// The offset past its last byte, after any spaces and before a line break.
    end: usize,
    bounds: WrRect,
    baseline: f64,
    /// The number of its places for the caret, which is one more than its graphemes.
    caret_count: usize,
    /// Whether its paragraph reads from right to left.
    is_rtl: bool,
}

// SAFETY: Zeros are numbers and false.
unsafe impl Extensible for WrTextLine {}

/// A place for the caret on a line.
#[repr(C)]
pub struct WrCaret {
    offset: usize,
    x: f64,
}

/// Shapes a string with an em of `size`. It warns of characters that no font can draw.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_text_new(
    string: *const c_char,
    size: f64,
    options: *const WrTextOptions<'_>,
    out: Option<&mut MaybeUninit<*mut WrText>>,
) -> WrStatus {
    // SAFETY: The caller lends a struct of the size that it states, and both strings.
    create(out, || unsafe { shape(string, size, options, false) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_text_info(text: Option<&WrText>, out: *mut WrTextInfo) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let (out, text) = (unsafe { StructOut::new(out) }?, read(text)?);
        out.write(WrTextInfo {
            struct_size: 0,
            bounds: text.bounds().into(),
            ink_bounds: text.ink_bounds().into(),
            line_count: text.lines().len(),
        });
        Ok(())
    })
}

fn line_of(text: &Text, index: usize) -> Result<&TextLine> {
    let lines = text.lines();
    lines.get(index).ok_or_else(|| {
        WrStatus::BadArgument.because(format!("there is no line {index} among {}", lines.len()))
    })
}

/// Describes a line, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_text_line(
    text: Option<&WrText>,
    line: usize,
    out: *mut WrTextLine,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let (out, text) = (unsafe { StructOut::new(out) }?, read(text)?);
        let line = line_of(&text, line)?;
        out.write(WrTextLine {
            struct_size: 0,
            start: line.range().start,
            end: line.range().end,
            bounds: line.bounds().into(),
            baseline: line.baseline(),
            caret_count: line.carets().len(),
            is_rtl: line.is_rtl(),
        });
        Ok(())
    })
}

/// Writes a line's places for the caret in reading order, or the first `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_text_line_carets(
    text: Option<&WrText>,
    line: usize,
    carets: *mut MaybeUninit<WrCaret>,
    capacity: usize,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends room for `capacity` carets.
        let (room, text) = (unsafe { array_mut(carets, capacity, "carets") }?, read(text)?);
        for (place, (offset, x)) in room.iter_mut().zip(line_of(&text, line)?.carets()) {
            place.write(WrCaret { offset, x });
        }
        Ok(())
    })
}

/// The caret before the byte at `offset`, as a box of no width. An offset within a grapheme counts
/// as its start, one past the string as its end, and one at which a line wraps is on the later line.
#[unsafe(no_mangle)]
pub extern "C" fn wr_text_caret(
    text: Option<&WrText>,
    offset: usize,
    out: Option<&mut MaybeUninit<WrRect>>,
) -> WrStatus {
    call(|| {
        required(out, "place for the result")?.write(read(text)?.caret(offset).into());
        Ok(())
    })
}

/// The offset of the caret that a click at (x, y) should give.
#[unsafe(no_mangle)]
pub extern "C" fn wr_text_offset_at(
    text: Option<&WrText>,
    x: f64,
    y: f64,
    out: Option<&mut MaybeUninit<usize>>,
) -> WrStatus {
    call(|| {
        required(out, "place for the result")?.write(read(text)?.offset_at((x, y)));
        Ok(())
    })
}

/// Counts the boxes that highlight the bytes from `start` up to `end`, and writes the first
/// `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_text_selection(
    text: Option<&WrText>,
    start: usize,
    end: usize,
    boxes: *mut MaybeUninit<WrRect>,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends room for `capacity` boxes.
        let room = unsafe { array_mut(boxes, capacity, "boxes") }?;
        let selection = read(text)?.selection(start..end);
        required(count, "place for the count")?.write(selection.len());
        for (place, rect) in room.iter_mut().zip(selection) {
            place.write(rect.into());
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_text_free(text: Option<Box<WrText>>) {
    free(text);
}

/// Fills the text with its anchor at (x, y). Colour glyphs keep their colours, and of the options
/// follow only the transform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_scene_fill_text(
    scene: Mut<'_, WrScene>,
    text: Option<&WrText>,
    x: f64,
    y: f64,
    paint: Option<&WrPaint>,
    options: *const WrDrawOptions<'_>,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let options = unsafe { read_struct(options) }?;
        options.refine(write(scene)?.fill_text(&*read(text)?, (x, y), read(paint)?.clone()));
        Ok(())
    })
}

/// Strokes the text's outlines. Colour glyphs are filled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_scene_stroke_text(
    scene: Mut<'_, WrScene>,
    text: Option<&WrText>,
    x: f64,
    y: f64,
    paint: Option<&WrPaint>,
    width: f64,
    stroke: *const WrStrokeOptions,
    options: *const WrDrawOptions<'_>,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends structs of the sizes that they state, and the dashes.
        let (stroke, options) =
            unsafe { (read_struct(stroke)?.to_stroke(width)?, read_struct(options)?) };
        let (text, paint) = (read(text)?, read(paint)?.clone());
        options.refine(write(scene)?.stroke_text(&text, (x, y), &stroke, paint));
        Ok(())
    })
}
