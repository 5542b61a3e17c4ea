//! From HTML elements to boxes.

use std::rc::Rc;

use kurbo::Size;
use usvg::roxmltree::Node;

use super::block::{Block, Content, Display};
use super::inline::Paragraph;
use super::span::Span;
use super::{Labels, transform_case};
use crate::svg::Warning;
use crate::svg::css::{Declaration, Property, Role, Style, is_neutral};
use crate::svg::xml::{XHTML_NAMESPACE, attribute};
use crate::{Error, Result};

const MAX_DEPTH: u64 = 64;
/// What laying out an element costs, and shaping a byte of text.
const ELEMENT_STEPS: usize = 1024;
const BYTE_STEPS: usize = 128;

/// The elements that are nothing but their styles.
const PLAIN_ELEMENTS: &str = "a abbr article b big blockquote body br center cite code del dfn div \
    em font footer h1 h2 h3 h4 h5 h6 header html i ins kbd label mark nobr p pre s samp section \
    small span strike strong sub sup tt u var wbr";
/// What the `size` of a `font` element means, from 1.
const FONT_SIZES: [&str; 7] =
    ["x-small", "small", "medium", "large", "x-large", "xx-large", "3rem"];

pub struct Builder<'a> {
    labels: &'a Labels<'a>,
    /// The first that we cannot draw as it should be.
    pub rich_element: Option<String>,
    pub text_styles: Vec<Rc<Style>>,
}

/// The children of a block, as they are found.
struct Children<'a> {
    style: Rc<Style>,
    is_flex: bool,
    blocks: Vec<Block<'a>>,
    /// What has come since the last block.
    paragraph: Paragraph<'a>,
}

impl<'a> Builder<'a> {
    pub fn new(labels: &'a Labels<'a>) -> Self {
        Self { labels, rich_element: None, text_styles: Vec::new() }
    }

    pub fn root(&mut self, node: Node<'_, '_>, outer: &Rc<Style>, size: Size) -> Result<Block<'a>> {
        if outer.get(Property::WritingMode).is_some_and(is_vertical) {
            self.warn("writing-mode");
        }
        let mut style = outer.child();
        style.inner_viewport = size;
        self.block(node, Rc::new(style), Display::Block, None, 0)
    }

    fn block(
        &mut self,
        node: Node<'_, '_>,
        style: Rc<Style>,
        display: Display,
        outer: Option<&Span>,
        depth: u64,
    ) -> Result<Block<'a>> {
        let span = Rc::new(Span::of_block(&style, outer, self.labels.fonts));
        let (is_flex, paragraph) = (display == Display::Flex, Paragraph::new(span.clone()));
        let mut children =
            Children { style: style.clone(), is_flex, blocks: Vec::new(), paragraph };
        self.add_children(node, &span, &mut children, depth)?;
        self.end_paragraph(&mut children)?;
        if children.blocks.iter().filter(|block| block.display == Display::Cell).count() > 1 {
            self.warn("row of table cells");
        }
        Ok(Block::new(style, display, Content::Blocks(children.blocks)))
    }

    fn add_children(
        &mut self,
        node: Node<'_, '_>,
        span: &Rc<Span>,
        children: &mut Children<'a>,
        depth: u64,
    ) -> Result<()> {
        Error::check_limit("nested HTML elements in a label", depth, MAX_DEPTH)?;
        let meter = self.labels.resources.meter;
        // Each piece of text is written with its font's families.
        let font_steps = 8 * span.style.get(Property::FontFamily).map_or(0, str::len);
        for child in node.children() {
            if child.is_element() {
                meter.spend(ELEMENT_STEPS + font_steps);
                meter.check()?;
                self.add_element(child, span, children, depth + 1)?;
            } else if let Some(text) = child.text().filter(|_| child.is_text()) {
                meter.spend((BYTE_STEPS + font_steps / 16) * text.len());
                meter.check()?;
                children.paragraph.add_text(&transform_case(text, &span.style), span);
                self.text_styles.push(span.style.clone());
            }
        }
        Ok(())
    }

    fn add_element(
        &mut self,
        node: Node<'_, '_>,
        outer: &Rc<Span>,
        children: &mut Children<'a>,
        depth: u64,
    ) -> Result<()> {
        let Labels { rules, scope, resources, fonts, .. } = *self.labels;
        let style =
            Rc::new(outer.style.cascade(node, &self.hints(node), (rules, scope), resources));
        let name = node.tag_name().name();
        let display = style.get(Property::Display).unwrap_or("inline");
        if display == "none" {
            return Ok(());
        }
        let is_html = node.tag_name().namespace() == Some(XHTML_NAMESPACE);
        if !is_html || !PLAIN_ELEMENTS.split_ascii_whitespace().any(|it| it == name) {
            self.rich_element.get_or_insert_with(|| name.into());
        }
        if !is_html {
            return Ok(());
        }
        style
            .values()
            .filter(|&(it, value)| is_undrawn(it, value))
            .for_each(|(it, _)| self.warn(it.name()));

        let inner = match display.trim_start_matches("inline-") {
            "flex" => Display::Flex,
            "table" => Display::Table,
            "table-cell" => Display::Cell,
            "block" | "flow-root" | "inline" | "contents" => Display::Block,
            _ => {
                self.warn(&format!("display: {display}"));
                Display::Block
            }
        };
        if name == "br" {
            children.paragraph.add_break(outer);
        } else if name == "wbr" {
            children.paragraph.add_text("\u{200b}", outer);
        } else if matches!(display, "inline" | "contents") && !children.is_flex {
            let span = Rc::new(Span::within(&style, outer, fonts));
            if span.has_insets() {
                self.warn("margin, border or padding of a span");
            }
            self.add_children(node, &span, children, depth)?;
        } else if display.starts_with("inline-") && !children.is_flex {
            let block = self.block(node, style, inner, Some(outer), depth)?;
            children.paragraph.add_box(block, outer);
        } else {
            self.end_paragraph(children)?;
            children.blocks.push(self.block(node, style, inner, Some(outer), depth)?);
        }
        Ok(())
    }

    /// Puts the lines so far in a block of their own.
    fn end_paragraph(&mut self, children: &mut Children<'a>) -> Result<()> {
        if let Some(lines) = children.paragraph.finish(self.labels.fonts)? {
            let style = Rc::new(children.style.child());
            children.blocks.push(Block::new(style, Display::Block, Content::Lines(lines)));
        }
        Ok(())
    }

    /// What HTML's old attributes declare.
    fn hints(&self, node: Node<'_, '_>) -> Vec<Declaration> {
        let of_font = |name| attribute(node, name).filter(|_| node.tag_name().name() == "font");
        let size = of_font("size")
            .and_then(|it| FONT_SIZES.get(it.parse::<usize>().ok()?.checked_sub(1)?));
        let hints = [
            (Property::Color, of_font("color")),
            (Property::FontFamily, of_font("face")),
            (Property::FontSize, size.copied()),
            (Property::TextAlign, attribute(node, "align")),
            (Property::Direction, attribute(node, "dir").filter(|&it| it != "auto")),
        ];
        let declare = |(property, value): (_, Option<_>)| {
            Some(Declaration::new(property, value?, self.labels.media))
        };
        hints.into_iter().filter_map(declare).collect()
    }

    fn warn(&self, feature: &str) {
        self.labels
            .resources
            .warn(Warning::unsupported(format!("the CSS {feature} in a <foreignObject>")));
    }
}

fn is_undrawn(property: Property, value: &str) -> bool {
    use Property::*;
    match property {
        WritingMode => is_vertical(value),
        BorderStyle => !matches!(value, "none" | "hidden" | "solid"),
        TextAlign => value == "justify",
        Transform | Translate | Rotate | Scale | Filter | ClipPath | Mask => value != "none",
        _ => {
            matches!(property.role(), Role::Unsupported | Role::UnsupportedInLabel)
                && !is_neutral(value)
        }
    }
}

fn is_vertical(writing_mode: &str) -> bool {
    ["vertical", "sideways", "tb"].iter().any(|it| writing_mode.starts_with(it))
}
