//! What a page holds, in krilla's terms.

use krilla::blend::BlendMode;
use krilla::geom::{Path, Point, Size, Transform};
use krilla::image::Image;
use krilla::mask::{Mask, MaskType};
use krilla::num::NormalizedF32;
use krilla::paint::{Fill, FillRule, Stroke};
use krilla::surface::Surface;
use krilla::text::{Font, KrillaGlyph};

pub enum Item {
    Fill(Path, Fill),
    Stroke(Path, Stroke),
    Text(Box<TextRun>),
    /// It covers the unit square.
    Image(Image),
    Transformed(Transform, Vec<Item>),
    Clipped(Path, FillRule, Vec<Item>),
    Group(Group),
}

pub struct TextRun {
    pub font: Font,
    pub size: f32,
    pub glyphs: Vec<KrillaGlyph>,
    pub text: String,
    pub fill: Fill,
}

/// An isolated transparency group.
pub struct Group {
    pub items: Vec<Item>,
    pub opacity: NormalizedF32,
    pub mode: BlendMode,
    /// Its alpha counts.
    pub mask: Option<Vec<Item>>,
}

impl Item {
    pub fn group(items: Vec<Self>, opacity: f32) -> Self {
        Self::Group(Group {
            items,
            opacity: fraction(opacity),
            mode: BlendMode::Normal,
            mask: None,
        })
    }
}

pub fn fraction(value: f32) -> NormalizedF32 {
    NormalizedF32::new(value.clamp(0.0, 1.0)).unwrap_or(NormalizedF32::ZERO)
}

pub fn write(items: &[Item], surface: &mut Surface<'_>) {
    for item in items {
        match item {
            Item::Fill(path, fill) => {
                surface.set_stroke(None);
                surface.set_fill(Some(fill.clone()));
                surface.draw_path(path);
            }
            Item::Stroke(path, stroke) => {
                surface.set_fill(None);
                surface.set_stroke(Some(stroke.clone()));
                surface.draw_path(path);
            }
            Item::Text(run) => {
                let TextRun { font, size, glyphs, text, fill } = &**run;
                surface.set_stroke(None);
                surface.set_fill(Some(fill.clone()));
                surface.draw_glyphs(
                    Point::from_xy(0.0, 0.0),
                    glyphs,
                    font.clone(),
                    text,
                    *size,
                    false,
                );
            }
            Item::Image(image) => {
                surface.draw_image(image.clone(), Size::from_wh(1.0, 1.0).expect("it is positive"));
            }
            Item::Transformed(transform, items) => {
                surface.push_transform(transform);
                write(items, surface);
                surface.pop();
            }
            Item::Clipped(path, rule, items) => {
                surface.push_clip_path(path, rule);
                write(items, surface);
                surface.pop();
            }
            Item::Group(group) => write_group(group, surface),
        }
    }
}

fn write_group(Group { items, opacity, mode, mask }: &Group, surface: &mut Surface<'_>) {
    surface.push_blend_mode(*mode);
    match *opacity == NormalizedF32::ONE {
        true => surface.push_isolated(),
        false => surface.push_opacity(*opacity),
    }
    if let Some(mask) = mask {
        let mut stream = surface.stream_builder();
        write(mask, &mut stream.surface());
        let mask = Mask::new(stream.finish(), MaskType::Alpha);
        surface.push_mask(mask);
    }
    write(items, surface);
    (0..2 + usize::from(mask.is_some())).for_each(|_| surface.pop());
}
