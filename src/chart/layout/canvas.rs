//! Collecting labels and rules, together with the box that holds them all.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use kurbo::{Affine, Point, Rect, Shape};
use peniko::Color;

use crate::Result;
use crate::chart::Theme;
use crate::chart::drawing::Item;
use crate::chart::typeset::{Label, Style, Typesetter};
use crate::text::Align;

/// The lines that a title may take.
const TITLE_LINES: usize = 4;
/// The size of an axis' title, in ems.
const AXIS_TITLE: f64 = 1.08;

pub struct Canvas<'a> {
    pub typesetter: &'a mut Typesetter,
    pub theme: &'a Theme,
    /// The pixels to a logical pixel.
    pub unit: f64,
    /// The size of tick labels, which all spacing follows.
    pub em: f64,
    /// The thickness of axes and grid lines, in whole pixels.
    pub rule: f64,
    items: Vec<Item>,
    bounds: Option<Rect>,
}

impl<'a> Canvas<'a> {
    pub fn new(typesetter: &'a mut Typesetter, theme: &'a Theme, unit: f64, shrink: f64) -> Self {
        let (em, rule) = (theme.font_size * unit * shrink, unit.round().max(1.0));
        Self { typesetter, theme, unit, em, rule, items: Vec::new(), bounds: None }
    }

    /// Takes what has been added, and the box around it.
    pub fn take(&mut self) -> (Vec<Item>, Rect) {
        (std::mem::take(&mut self.items), self.bounds.take().unwrap_or_default())
    }

    pub fn add(&mut self, item: Item, bounds: Rect) -> Rect {
        self.items.push(item);
        self.reserve(bounds);
        bounds
    }

    /// Keeps room that may stay empty.
    pub fn reserve(&mut self, bounds: Rect) {
        self.bounds = Some(self.bounds.map_or(bounds, |others| others.union(bounds)));
    }

    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.add(Item::Fill(rect.to_path(0.0), color), rect);
    }

    /// Where a rule at `place` between `first` and `last` begins, on whole pixels and within them.
    pub fn snap(&self, place: f64, [first, last]: [f64; 2]) -> f64 {
        (place - self.rule / 2.0).round().min(last - self.rule).max(first)
    }

    pub fn style(&self, align: Align) -> Style {
        Style { size: self.em, is_bold: false, align }
    }

    /// A bold title of `size` ems, unless it is empty.
    pub fn heading(&mut self, title: &str, size: f64, width: f64) -> Result<Option<Arc<Label>>> {
        self.title(
            title,
            Style { size: size * self.em, is_bold: true, align: Align::Center },
            width,
        )
    }

    pub fn axis_title(&mut self, title: &str, length: f64) -> Result<Option<Arc<Label>>> {
        self.title(title, Style { size: AXIS_TITLE * self.em, ..self.style(Align::Center) }, length)
    }

    fn title(&mut self, title: &str, style: Style, width: f64) -> Result<Option<Arc<Label>>> {
        let is_empty = title.trim().is_empty();
        (!is_empty).then(|| self.typesetter.wrap(title, style, width, TITLE_LINES)).transpose()
    }

    /// Puts a level label with its anchor at `point`, and returns its box.
    pub fn place(&mut self, label: &Arc<Label>, point: impl Into<Point>, color: Color) -> Rect {
        // A baseline on whole pixels keeps the letters' feet sharp.
        let (Point { x, y }, baseline) = (point.into(), label.baseline);
        self.place_transformed(
            label,
            Affine::translate((x, (y + baseline).round() - baseline)),
            color,
        )
    }

    /// The same, with its top at `point`.
    pub fn place_below(&mut self, label: &Arc<Label>, (x, top): (f64, f64), color: Color) -> Rect {
        self.place(label, (x, top - label.bounds.y0), color)
    }

    /// Puts a label that reads upwards, with its left side at `point`.
    pub fn place_upright(
        &mut self,
        label: &Arc<Label>,
        (left, y): (f64, f64),
        color: Color,
    ) -> Rect {
        let baseline = label.baseline;
        let x = (left - label.bounds.y0 + baseline).round() - baseline;
        self.place_transformed(
            label,
            Affine::rotate(-FRAC_PI_2).then_translate((x, y).into()),
            color,
        )
    }

    pub fn place_transformed(
        &mut self,
        label: &Arc<Label>,
        transform: Affine,
        color: Color,
    ) -> Rect {
        let bounds = transform.transform_rect_bbox(label.bounds);
        self.add(Item::Label(Arc::clone(label), transform, color), bounds)
    }
}
