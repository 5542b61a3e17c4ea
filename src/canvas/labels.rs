//! An atlas of labels in white, which serves for as long as it has all that are asked for.

use std::collections::HashMap;

use peniko::Color;

use crate::tensor::Tensor;
use crate::text::{Baseline, Fonts, Text, TextStyle};
use crate::{Device, RenderOptions, Renderer, Result, Scene, Target};

/// The width of an atlas, unless a label is wider.
const SHELF_WIDTH: u32 = 2048;
/// Shaping is most of a new atlas's cost, so this many labels are kept shaped.
const MAX_SHAPED: usize = 1 << 13;

pub struct Labels {
    fonts: Fonts,
    /// For labels with characters that `fonts` lack.
    fallback: Option<Fonts>,
    /// That of all below.
    text_size: f64,
    shaped: HashMap<String, Text>,
    atlas: Option<Atlas>,
}

pub struct Atlas {
    pub texels: Tensor,
    /// For each label that is not empty.
    pub slots: HashMap<String, Slot>,
}

pub struct Slot {
    pub corner: [u32; 2],
    pub size: [u32; 2],
    pub missing: Vec<char>,
}

impl Default for Labels {
    fn default() -> Self {
        Self::new(Fonts::new(), Some(Fonts::new().with_system_fonts()))
    }
}

impl Labels {
    pub fn new(fonts: Fonts, fallback: Option<Fonts>) -> Self {
        Self { fonts, fallback, text_size: 0.0, shaped: HashMap::new(), atlas: None }
    }

    fn shape(&self, label: &str) -> Result<Text> {
        let style = TextStyle::new(self.text_size).with_baseline(Baseline::Top);
        let text = self.fonts.shape(label, &style)?;
        match self.fallback.as_ref().filter(|_| !text.missing().is_empty()) {
            Some(fallback) => fallback.shape(label, &style),
            None => Ok(text),
        }
    }

    pub fn atlas(
        &mut self,
        labels: &[String],
        text_size: f64,
        device: &Device,
        renderer: &mut Renderer,
    ) -> Result<&Atlas> {
        if text_size != self.text_size || self.shaped.len() > MAX_SHAPED {
            (self.text_size, self.shaped, self.atlas) = (text_size, HashMap::new(), None);
        }
        let labels = || labels.iter().filter(|label| !label.is_empty());
        let has_all = |atlas: &Atlas| labels().all(|label| atlas.slots.contains_key(label));
        if let Some(atlas) = self.atlas.take().filter(has_all) {
            return Ok(self.atlas.insert(atlas));
        }

        let (mut scene, mut slots) = (Scene::new(), HashMap::new());
        let (margin, mut next, mut extent) = ((text_size / 5.0).ceil(), [0_u32; 2], [1_u32; 2]);
        for label in labels() {
            if slots.contains_key(label) {
                continue;
            }
            if !self.shaped.contains_key(label) {
                self.shaped.insert(label.clone(), self.shape(label)?);
            }
            let text = &self.shaped[label];
            let size = [text.bounds().width() + 2.0 * margin, text.bounds().height() + 1.0]
                .map(|side| side.ceil() as u32);
            if next[0] > 0 && next[0].saturating_add(size[0]) > SHELF_WIDTH {
                next = [0, extent[1]];
            }
            let (corner, [x, y]) = (next, next.map(f64::from));
            // A tall letter must not reach into a neighbour.
            scene.push_clip(&kurbo::Rect::new(
                x,
                y,
                x + f64::from(size[0]),
                y + f64::from(size[1]),
            ));
            scene.fill_text(
                text,
                (x + margin, y + text.baseline().ceil() - text.baseline()),
                Color::WHITE,
            );
            scene.pop_layer();
            extent = [0, 1].map(|axis| extent[axis].max(corner[axis].saturating_add(size[axis])));
            next[0] = next[0].saturating_add(size[0]);
            slots.insert(label.clone(), Slot { corner, size, missing: text.missing().into() });
        }
        let mut target = Target::new(device, extent[0], extent[1])?;
        if !slots.is_empty() {
            renderer.render(&scene, &mut target, &RenderOptions::new())?;
        }
        Ok(self.atlas.insert(Atlas { texels: Tensor::try_from(&target)?, slots }))
    }
}
