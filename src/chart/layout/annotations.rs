//! Reference lines, spans and text, within a chart's area.

use std::sync::Arc;

use kurbo::{Affine, Cap, Line, Point, Rect, Shape, Stroke, Vec2};
use peniko::Color;

use super::canvas::Canvas;
use crate::Result;
use crate::chart::Annotation;
use crate::chart::annotation::AnnotationKind;
use crate::chart::axis::{X, Y};
use crate::chart::drawing::Item;
use crate::chart::marker::polygon;
use crate::chart::measure::Measured;
use crate::chart::typeset::Label;
use crate::raster::clip::clip_line;
use crate::text::Align;

/// In ems, between text and what it stands beside.
const PAD: f64 = 0.3;

/// Adds the spans.
pub fn add_beneath(measured: &Measured<'_>, area: Rect, canvas: &mut Canvas<'_>) {
    for annotation in &measured.chart.annotations {
        if let AnnotationKind::Span(axis, ends) = annotation.kind {
            let color = annotation.color.unwrap_or(canvas.theme.axis.with_alpha(0.18));
            canvas.fill(span(measured, area, axis, ends), color);
        }
    }
}

/// Adds the lines, and all text.
pub fn add_above(measured: &Measured<'_>, area: Rect, canvas: &mut Canvas<'_>) -> Result<()> {
    let (pad, inside) = (PAD * canvas.em, area.inflate(0.5, 0.5));
    for annotation in &measured.chart.annotations {
        let width = (canvas.unit * annotation.width.unwrap_or(1.0)).round().max(1.0);
        let mut color = annotation.color.unwrap_or(canvas.theme.muted);
        let (anchor, align) = match annotation.kind {
            AnnotationKind::Line(axis, value) => {
                let at = pixel(measured, area, axis, value);
                let sharp = (at - width / 2.0).round() + width / 2.0;
                let (line, on_it, anchor, align) = match axis {
                    X => (
                        Line::new((sharp, area.y0), (sharp, area.y1)),
                        (at, area.y0),
                        (at + width + pad, area.y0),
                        Align::Left,
                    ),
                    _ => (
                        Line::new((area.x0, sharp), (area.x1, sharp)),
                        (area.x0, at),
                        (area.x1, at - width - 0.6 * canvas.em),
                        Align::Right,
                    ),
                };
                if !inside.contains(on_it) {
                    continue;
                }
                let dashes = annotation.dashes.iter().map(|dash| (canvas.unit * dash).max(0.5));
                let stroke = Stroke::new(width).with_caps(Cap::Butt).with_dashes(0.0, dashes);
                canvas.add(Item::Stroke(line.to_path(0.0), stroke, color), area);
                (anchor.into(), align)
            }
            AnnotationKind::Span(axis, ends) => {
                let span = span(measured, area, axis, ends);
                color = canvas.theme.muted;
                match axis {
                    _ if span.is_zero_area() => continue,
                    X => (Point::new(span.center().x, span.y0), Align::Center),
                    _ => (Point::new(span.x1, span.center().y), Align::Right),
                }
            }
            AnnotationKind::Text(at) => {
                color = annotation.color.unwrap_or(canvas.theme.text);
                (point(measured, area, at), annotation.align.unwrap_or(Align::Center))
            }
        };

        let mut start = Rect::from_points(anchor, anchor);
        if !annotation.text.trim().is_empty() && (inside.contains(anchor) || !is_text(annotation)) {
            let label = canvas.typesetter.wrap(
                &annotation.text,
                canvas.style(align),
                area.width() - 2.0 * pad,
                8,
            )?;
            start = place_within(&label, anchor, area.inset(-pad), color, canvas)
                .inflate(pad, pad / 2.0);
        }
        if let Some(target) = annotation.target {
            arrow(start, point(measured, area, target), inside, width, color, canvas);
        }
    }
    Ok(())
}

fn is_text(annotation: &Annotation) -> bool {
    matches!(annotation.kind, AnnotationKind::Text(_))
}

fn place_within(
    label: &Arc<Label>,
    anchor: Point,
    room: Rect,
    color: Color,
    canvas: &mut Canvas<'_>,
) -> Rect {
    let own = label.bounds;
    let x = anchor.x.min(room.x1 - own.x1).max(room.x0 - own.x0);
    canvas.place(label, (x, anchor.y.min(room.y1 - own.y1).max(room.y0 - own.y0)), color)
}

/// From the edge of `text` to `target`, as far as that lies `inside`.
fn arrow(
    text: Rect,
    target: Point,
    inside: Rect,
    width: f64,
    color: Color,
    canvas: &mut Canvas<'_>,
) {
    let start = clip_line([text.center(), target], text).map_or(text.center(), |[_, edge]| edge);
    let Some([start, end]) =
        clip_line([start, target], inside).filter(|[a, b]| a.distance(*b) > 1.0)
    else {
        return;
    };
    let way: Vec2 = end - start;
    let head = if end == target { (0.5 * canvas.em + 2.0 * width).min(way.length()) } else { 0.0 };
    let shaft = Line::new(start, end - 0.8 * head * way.normalize()).to_path(0.0);
    let tip = Affine::rotate(way.angle()).then_translate(end.to_vec2())
        * polygon([(0.0, 0.0), (-head, 0.35 * head), (-head, -0.35 * head)]);
    let bounds = inside.inset(-0.5);
    canvas.add(Item::Stroke(shaft, Stroke::new(width), color), bounds);
    canvas.add(Item::Fill(tip, color), bounds);
}

/// The part of `area` between two values on x or y, on whole pixels.
fn span(measured: &Measured<'_>, area: Rect, axis: usize, ends: [f64; 2]) -> Rect {
    let [start, end] = ends.map(|end| pixel(measured, area, axis, end).round());
    let span = if axis == X {
        Rect { x0: start, x1: end, ..area }
    } else {
        Rect { y0: start, y1: end, ..area }
    };
    let span = span.abs();
    // However narrow it is, it shows.
    let span = span.with_size((span.width().max(1.0), span.height().max(1.0)));
    if span.overlaps(area) { span.intersect(area) } else { area.with_size((0.0, 0.0)) }
}

fn point(measured: &Measured<'_>, area: Rect, [x, y]: [f64; 2]) -> Point {
    Point::new(pixel(measured, area, X, x), pixel(measured, area, Y, y))
}

/// Where a caller's value lies. One that the axis cannot show lies far beyond an end of it.
fn pixel(measured: &Measured<'_>, area: Rect, axis: usize, value: f64) -> f64 {
    let scale = &measured.view[axis];
    let value = (value - scale.epoch())
        .clamp(if scale.is_log { f64::MIN_POSITIVE } else { f64::MIN }, f64::MAX);
    match axis {
        X => area.x0 + scale.map(area.width()).apply(value).clamp(-1e9, 1e9),
        _ => area.y0 + scale.map_down(area.height()).apply(value).clamp(-1e9, 1e9),
    }
}
