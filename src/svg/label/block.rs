//! Sizing and stacking boxes.

use std::fmt::Write;
use std::rc::Rc;

use kurbo::{Insets, Point, Rect, Size};

use super::inline::Lines;
use crate::svg::css::{Length, Property, Style};

/// How a box arranges its children.
#[derive(Clone, Copy, PartialEq)]
pub enum Display {
    Block,
    /// One row.
    Flex,
    /// Of one cell.
    Table,
    Cell,
}

pub enum Content<'a> {
    Blocks(Vec<Block<'a>>),
    Lines(Lines<'a>),
}

pub struct Block<'a> {
    style: Rc<Style>,
    pub display: Display,
    content: Content<'a>,
    /// Of its contents, with every break taken and with none.
    content_widths: [f64; 2],
}

/// What a box's parent offers it.
#[derive(Clone, Copy)]
pub struct Space {
    /// What percentages are of. The height is unknown if it follows from the contents.
    pub width: f64,
    pub height: Option<f64>,
    pub fit: Fit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// As wide as the space, and its margins merge with those of its first and last child.
    Flow,
    /// As wide as its contents need, up to this.
    Shrink(f64),
    /// As wide and as high as the space.
    Stretch,
}

/// A box that has been laid out, from the top left of its border.
#[derive(Default)]
pub struct Frame {
    pub size: Size,
    pub margins: Insets,
    /// Of its last line.
    pub baseline: Option<f64>,
    pub xml: String,
}

impl Frame {
    pub fn outer_size(&self) -> Size {
        self.size + self.margins.size()
    }

    /// Draws `child` with its border's corner at the point.
    pub fn add(&mut self, child: &Self, Point { x, y }: Point) {
        self.baseline = child.baseline.map(|baseline| baseline + y).or(self.baseline);
        if (x, y) == (0.0, 0.0) || child.xml.is_empty() {
            self.xml += &child.xml;
        } else {
            _ = write!(self.xml, r#"<g transform="translate({x} {y})">{}</g>"#, child.xml);
        }
    }
}

impl<'a> Block<'a> {
    pub fn new(style: Rc<Style>, display: Display, content: Content<'a>) -> Self {
        let content_widths = match &content {
            Content::Lines(lines) => lines.widths(),
            Content::Blocks(blocks) => {
                let join = if display == Display::Flex { |a, b| a + b } else { f64::max };
                let widths = blocks.iter().map(Self::widths);
                widths.fold([0.0; 2], |[a, b], [least, most]| [join(a, least), join(b, most)])
            }
        };
        Self { style, display, content, content_widths }
    }

    /// The least and the most room that it can use, with its margins.
    pub fn widths(&self) -> [f64; 2] {
        let (margins, insets) = (self.margins(0.0), self.insets(0.0));
        let side = |property| self.side(property, None, insets.x_value());
        let [set, least, most] =
            [Property::Width, Property::MinWidth, Property::MaxWidth].map(side);
        let outside = margins.x_value() + insets.x_value();
        self.content_widths.map(|width| clamp(set.unwrap_or(width), least, most) + outside)
    }

    pub fn lay_out_root(&self, size: Size) -> Frame {
        self.lay_out(Space { width: size.width, height: Some(size.height), fit: Fit::Stretch })
    }

    pub fn lay_out(&self, space: Space) -> Frame {
        let (mut margins, insets) = (self.margins(space.width), self.insets(space.width));
        let width = self.content_width(space, margins, insets);
        let side = |property| self.side(property, space.height, insets.y_value());
        let limit = |height| clamp(height, side(Property::MinHeight), side(Property::MaxHeight));
        let stretched =
            space.height.filter(|_| space.fit == Fit::Stretch).map(|it| it - insets.y_value());
        let height = side(Property::Height).or(stretched).map(limit);

        let is_clipped = self.is_clipped();
        let flows = space.fit == Fit::Flow && self.display == Display::Block && !is_clipped;
        let merges = [flows && insets.y0 == 0.0, flows && insets.y1 == 0.0 && height.is_none()];
        let inner = match &self.content {
            Content::Lines(lines) => lines.lay_out(width),
            Content::Blocks(blocks) if self.display == Display::Flex => {
                self.row(blocks, width, height)
            }
            Content::Blocks(blocks) => self.stack(blocks, width, height, merges),
        };
        margins.y0 = merge(margins.y0, inner.margins.y0);
        margins.y1 = merge(margins.y1, inner.margins.y1);
        let mut height = height.unwrap_or_else(|| limit(inner.size.height));
        let mut top = insets.y0;
        if matches!(self.display, Display::Table | Display::Cell) {
            height = height.max(inner.size.height);
            let share = match self.style.get(Property::VerticalAlign) {
                Some("middle") if self.display == Display::Cell => 0.5,
                Some("bottom") if self.display == Display::Cell => 1.0,
                _ => 0.0,
            };
            top += share * (height - inner.size.height);
        }

        let size = Size::new(width, height) + insets.size();
        if space.fit == Fit::Flow && self.style.get(Property::MarginLeft) == Some("auto") {
            let share =
                if self.style.get(Property::MarginRight) == Some("auto") { 0.5 } else { 1.0 };
            margins.x0 = share * (space.width - size.width - margins.x1).max(0.0);
        }
        let mut frame = Frame { size, margins, ..Frame::default() };
        frame.add(&inner, Point::new(insets.x0, top));
        if is_clipped {
            frame.xml = clipped(&frame.xml, size.to_rect().inset(-border(&self.style)));
            frame.baseline = None;
        }
        self.decorate(frame)
    }

    fn content_width(&self, space: Space, margins: Insets, insets: Insets) -> f64 {
        let side = |property| self.side(property, Some(space.width), insets.x_value());
        let room = |width: f64| (width - margins.x_value() - insets.x_value()).max(0.0);
        let [least, most] = self.content_widths;
        let is_table = matches!(self.display, Display::Table | Display::Cell);
        let width = side(Property::Width).unwrap_or(match space.fit {
            Fit::Shrink(width) if self.is_clipped() => room(width).min(most),
            Fit::Shrink(width) => room(width).max(least).min(most),
            Fit::Flow if is_table => room(space.width).max(least).min(most),
            Fit::Flow | Fit::Stretch => room(space.width),
        });
        let width = clamp(width, side(Property::MinWidth), side(Property::MaxWidth));
        if self.display == Display::Table { width.max(least) } else { width }
    }

    /// Where `merges` says so, the first or the last margin is left outside.
    fn stack(&self, blocks: &[Self], width: f64, height: Option<f64>, merges: [bool; 2]) -> Frame {
        let (mut frame, mut gap) = (Frame::default(), 0.0);
        let mut is_at_top = merges[0];
        for block in blocks {
            let is_cell = self.display == Display::Table && block.display == Display::Cell;
            let child = block.lay_out(Space {
                width,
                height,
                fit: if is_cell { Fit::Stretch } else { Fit::Flow },
            });
            gap = merge(gap, child.margins.y0);
            // The margins of an empty block merge with each other too.
            if child.size.height == 0.0 && child.xml.is_empty() {
                gap = merge(gap, child.margins.y1);
                continue;
            }
            if std::mem::take(&mut is_at_top) {
                frame.margins.y0 = gap;
            } else {
                frame.size.height += gap;
            }
            frame.add(&child, Point::new(child.margins.x0, frame.size.height));
            frame.size.height += child.size.height;
            gap = child.margins.y1;
        }
        if merges[1] {
            frame.margins.y1 = gap;
        } else {
            frame.size.height += gap;
        }
        frame
    }

    fn row(&self, blocks: &[Self], width: f64, height: Option<f64>) -> Frame {
        let [_, wanted] = self.content_widths;
        let children = Vec::from_iter(blocks.iter().map(|block| {
            let share = if wanted > width { block.widths()[1] / wanted } else { 1.0 };
            block.lay_out(Space { width, height, fit: Fit::Shrink(share * width) })
        }));
        let sizes = children.iter().map(Frame::outer_size);
        let height =
            height.unwrap_or_else(|| sizes.clone().fold(0.0, |most, it| it.height.max(most)));
        let mut x =
            self.offset(Property::JustifyContent, width - sizes.map(|it| it.width).sum::<f64>());
        let mut frame = Frame { size: Size::new(width, height), ..Frame::default() };
        for child in &children {
            let y = self.offset(Property::AlignItems, height - child.outer_size().height);
            frame.add(child, Point::new(x + child.margins.x0, y + child.margins.y0));
            x += child.outer_size().width;
        }
        frame
    }

    /// How much of the `free` room of a flex row goes before its children.
    fn offset(&self, alignment: Property, free: f64) -> f64 {
        let value = self.style.get(alignment).unwrap_or_default();
        let free = if value.starts_with("safe") { free.max(0.0) } else { free };
        match value.rsplit(' ').next() {
            Some("center" | "space-around" | "space-evenly") => free / 2.0,
            Some("end" | "flex-end" | "right") => free,
            _ => 0.0,
        }
    }

    /// Adds its background, border and opacity.
    fn decorate(&self, mut frame: Frame) -> Frame {
        let (area, width) = (frame.size.to_rect(), border(&self.style));
        let mut under = String::new();
        if self.style.get(Property::Visibility).is_none_or(|it| it == "visible") {
            if let Some(color) = self.style.color(Property::BackgroundColor) {
                under += &rectangle(area, &format!(r#"fill="{color}""#));
            }
            let color = self
                .style
                .own(Property::BorderColor)
                .map_or(Property::Color, |_| Property::BorderColor);
            if let Some(color) = self.style.color(color).filter(|_| width > 0.0) {
                let plain = r#"stroke-opacity="1" stroke-dasharray="none" stroke-linejoin="miter""#;
                let paint =
                    format!(r#"fill="none" stroke="{color}" stroke-width="{width}" {plain}"#);
                under += &rectangle(area.inset(-width / 2.0), &paint);
            }
        }
        frame.xml.insert_str(0, &under);
        if let Some(opacity) = self.style.own(Property::Opacity) {
            frame.xml = format!(r#"<g opacity="{opacity}">{}</g>"#, frame.xml);
        }
        frame
    }

    fn is_clipped(&self) -> bool {
        self.style.get(Property::Overflow).is_some_and(|it| it != "visible")
    }

    fn margins(&self, width: f64) -> Insets {
        use Property::*;
        self.edges([MarginLeft, MarginTop, MarginRight, MarginBottom], width, 0.0)
    }

    /// Its padding and border.
    fn insets(&self, width: f64) -> Insets {
        use Property::*;
        self.edges(
            [PaddingLeft, PaddingTop, PaddingRight, PaddingBottom],
            width,
            border(&self.style),
        )
    }

    fn edges(&self, properties: [Property; 4], width: f64, extra: f64) -> Insets {
        let [x0, y0, x1, y1] =
            properties.map(|it| extra + self.style.length(it).map_or(0.0, |it| it.of(width)));
        Insets { x0, y0, x1, y1 }
    }

    /// A size of its contents. `None` if it is automatic, or a percentage of what is unknown.
    fn side(&self, property: Property, whole: Option<f64>, insets: f64) -> Option<f64> {
        let side = match self.style.length(property)? {
            Length::Pixels(pixels) => pixels,
            percent => percent.of(whole?),
        };
        let has_insets = self.style.get(Property::BoxSizing) == Some("border-box");
        Some(if has_insets { (side - insets).max(0.0) } else { side })
    }
}

/// Its width.
pub fn border(style: &Style) -> f64 {
    match (style.get(Property::BorderStyle), style.get(Property::BorderWidth)) {
        (None | Some("none" | "hidden"), _) => 0.0,
        (_, Some("thin")) => 1.0,
        (_, Some("thick")) => 5.0,
        _ => style.length(Property::BorderWidth).map_or(3.0, |it| it.of(0.0)),
    }
}

fn clamp(value: f64, least: Option<f64>, most: Option<f64>) -> f64 {
    value.min(most.unwrap_or(f64::INFINITY)).max(least.unwrap_or(0.0))
}

/// Two margins that touch.
fn merge(a: f64, b: f64) -> f64 {
    a.max(b).max(0.0) + a.min(b).min(0.0)
}

fn placed(area: Rect) -> Option<String> {
    let (Rect { x0, y0, .. }, Size { width, height }) = (area, area.size());
    (width > 0.0 && height > 0.0)
        .then(|| format!(r#"x="{x0}" y="{y0}" width="{width}" height="{height}""#))
}

pub fn rectangle(area: Rect, paint: &str) -> String {
    placed(area).map_or_else(String::new, |place| format!("<rect {place} {paint}/>"))
}

pub fn clipped(xml: &str, area: Rect) -> String {
    let view = format!("{} {} {} {}", area.x0, area.y0, area.width(), area.height());
    placed(area)
        .map_or_else(String::new, |place| format!(r#"<svg {place} viewBox="{view}">{xml}</svg>"#))
}
