//! A pie, with its shares written on the slices that have room.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{Circle, Line, Rect, Shape, Stroke, Vec2};
use peniko::Color;

use super::canvas::Canvas;
use crate::Result;
use crate::chart::drawing::Item;
use crate::chart::measure::{Derived, Measured};
use crate::text::Align;

/// How far out a share is written, in radii.
const LABEL_REACH: f64 = 0.68;

pub fn add(measured: &Measured<'_>, area: Rect, canvas: &mut Canvas<'_>) -> Result<()> {
    let Some((pie, Derived::Slices(slices))) = measured.plots.first().map(|it| (it, &it.derived))
    else {
        return Ok(());
    };
    let (disc, theme) = (Circle::new(area.center(), area.size().min_side() / 2.0), canvas.theme);
    let toward = |angle, reach: f64| disc.center + reach * disc.radius * Vec2::from_angle(angle);
    let mut turned = -FRAC_PI_2;
    let with_start = |&[share, value]: &[f64; 2]| {
        turned += TAU * share;
        (turned - TAU * share, share, measured.color_of(value, theme))
    };
    let slices: Vec<_> = slices.iter().map(with_start).collect();
    if slices.is_empty() {
        canvas.add(Item::Stroke(disc.to_path(0.01), Stroke::new(canvas.rule), theme.grid), area);
    }
    for &(start, share, color) in &slices {
        let slice = disc.segment(0.0, start, TAU * share).to_path(0.01);
        canvas.add(Item::Fill(slice, color.multiply_alpha(pie.opacity)), area);
    }

    for (index, &(start, share, color)) in slices.iter().enumerate() {
        // A gap would swallow a thin slice.
        let thinner = share.min(slices[(index + slices.len() - 1) % slices.len()].1);
        if slices.len() > 1 && TAU * thinner * disc.radius > 6.0 * canvas.unit {
            let gap = Line::new(disc.center, toward(start, 1.0)).to_path(0.0);
            canvas.add(Item::Stroke(gap, Stroke::new(1.5 * canvas.unit), theme.background), area);
        }
        let label = canvas
            .typesetter
            .set(&format!("{:.0}%", 100.0 * share), canvas.style(Align::Center))?;
        if TAU * share * LABEL_REACH * disc.radius > label.bounds.width() + 0.3 * canvas.em
            && disc.radius > 1.5 * label.bounds.width()
        {
            let at =
                toward(start + TAU * share / 2.0, if slices.len() > 1 { LABEL_REACH } else { 0.0 });
            let is_dark = color.discard_alpha().relative_luminance() < 0.3;
            canvas.place(&label, at, if is_dark { Color::WHITE } else { Color::BLACK });
        }
    }
    Ok(())
}
