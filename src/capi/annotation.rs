//! Reference lines, spans and text in a chart.

use std::ffi::c_char;
use std::mem::{MaybeUninit, take};

use bytemuck::CheckedBitPattern;

use super::args::{Extensible, array, known, optional_string, read_struct, required};
use super::figure::WrChart;
use super::handle::{Mut, write};
use super::paint::WrColor;
use super::plot::Refine;
use super::status::{WrStatus, call};
use super::text::WrAlign;
use crate::chart::Annotation;

#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrAnnotationKind {
    /// `text` at `x` and `y`.
    Text = 0,
    /// The same with an arrow to `end_x` and `end_y`.
    Arrow = 1,
    /// At `y`.
    HorizontalLine = 2,
    /// At `x`.
    VerticalLine = 3,
    /// A tint from `y` to `end_y`.
    HorizontalSpan = 4,
    /// A tint from `x` to `end_x`.
    VerticalSpan = 5,
}

/// Something drawn at given values of a chart's axes. Times are Unix seconds, and names are
/// numbered from zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrAnnotation<'a> {
    struct_size: usize,
    x: f64,
    y: f64,
    end_x: f64,
    end_y: f64,
    /// A line or a span has it at its top or right end.
    text: *const c_char,
    color: Option<&'a WrColor>,
    /// Of a line, or of an arrow's shaft.
    width: f64,
    /// The lengths of a line's dashes and gaps in turn.
    dashes: *const f64,
    dash_count: usize,
    kind: MaybeUninit<WrAnnotationKind>,
    /// Which side of text is at its point.
    align: MaybeUninit<WrAlign>,
}

// SAFETY: Zeros are numbers, null pointers and `None`.
unsafe impl Extensible for WrAnnotation<'_> {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_chart_add_annotation(
    chart: Mut<'_, WrChart>,
    annotation: *const WrAnnotation<'_>,
) -> WrStatus {
    call(|| {
        required((!annotation.is_null()).then_some(()), "annotation")?;
        // SAFETY: The caller lends the annotation with all that it points to.
        let (given, text, dashes) = unsafe {
            let given = read_struct(annotation)?;
            (
                given,
                optional_string(given.text, "text")?,
                array(given.dashes, given.dash_count, "dashes")?,
            )
        };
        let WrAnnotation { x, y, end_x, end_y, .. } = given;
        let plain_text = Annotation::text("", x, y).with_align(known(given.align)?.into());
        let annotation = match known(given.kind)? {
            WrAnnotationKind::Text => plain_text,
            WrAnnotationKind::Arrow => plain_text.with_arrow_to(end_x, end_y),
            WrAnnotationKind::HorizontalLine => Annotation::horizontal_line(y),
            WrAnnotationKind::VerticalLine => Annotation::vertical_line(x),
            WrAnnotationKind::HorizontalSpan => Annotation::horizontal_span(y, end_y),
            WrAnnotationKind::VerticalSpan => Annotation::vertical_span(x, end_x),
        };
        let annotation = annotation
            .with_some(text, Annotation::with_text)
            .with_some(given.color, |it, &color| it.with_color(color.into()))
            .with_nonzero(given.width, Annotation::with_width)
            .with_dashes(dashes.iter().copied());
        let mut chart = write(chart)?;
        *chart = take(&mut *chart).with_annotation(annotation);
        Ok(())
    })
}
