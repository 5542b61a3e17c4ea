//! A laid-out figure, ready for the rasteriser or for SVG.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Stroke, Vec2};
use peniko::Color;

use super::geometry::{CellTexels, Polyline};
use super::typeset::Label;
use crate::{Antialias, RenderOptions, Scene, Series};

pub struct Drawing {
    /// In pixels, as all the items are.
    pub size: [u32; 2],
    /// The pixels to an inch, if it has a size on paper.
    pub resolution: Option<f64>,
    pub background: Color,
    pub items: Vec<Item>,
}

pub enum Item {
    Fill(BezPath, Color),
    Stroke(BezPath, Stroke, Color),
    Label(Arc<Label>, Affine, Color),
    /// Marks that are clipped to a chart's area, and placed from its top left.
    Area(Rect, Vec<Mark>),
}

/// What a plot draws from device buffers.
pub enum Mark {
    Instances(BezPath, Series, Color),
    /// A line through positions, where NaN is a gap.
    Polyline(Polyline, Stroke, Color),
    /// What lies between two lines with the same gaps, and a polygon around that.
    Band {
        sides: [Polyline; 2],
        outline: Polyline,
        color: Color,
    },
    /// A texel for each pixel of the area, and an opacity.
    Picture(CellTexels, f32),
    /// Marks that show only within a path.
    Clipped(BezPath, Vec<Self>),
    /// Something that the host has worked out.
    Item(Item),
}

impl Drawing {
    pub fn options(&self) -> RenderOptions {
        // A line's links overlap at every turn, where adding up areas would darken its edge.
        RenderOptions::new().with_background(self.background).with_antialias(Antialias::Auto)
    }

    pub fn record(&self, scene: &mut Scene) {
        scene.clear();
        self.items.iter().for_each(|item| item.record(Affine::IDENTITY, scene));
    }
}

impl Item {
    fn record(&self, shift: Affine, scene: &mut Scene) {
        match self {
            Self::Fill(path, color) => _ = scene.fill(path, *color).transform(shift),
            Self::Stroke(path, stroke, color) => {
                _ = scene.stroke(path, stroke, *color).transform(shift)
            }
            Self::Label(label, transform, color) => {
                for run in &label.runs {
                    scene
                        .fill_text(&run.text, Point::ZERO, *color)
                        .transform(shift * *transform * run.transform());
                }
            }
            Self::Area(area, marks) => {
                scene.push_clip(area);
                marks.iter().for_each(|mark| mark.record(*area, scene));
                scene.pop_layer();
            }
        }
    }
}

impl Mark {
    fn record(&self, area: Rect, scene: &mut Scene) {
        let shift = Affine::translate(Vec2::new(area.x0, area.y0));
        let draw = match self {
            Self::Instances(shape, series, color) => scene.fill_instances(shape, series, *color),
            Self::Polyline(polyline, stroke, color) => {
                scene.stroke_polyline(&Series::new(polyline), stroke, *color)
            }
            Self::Band { outline, color, .. } => scene.fill_polygon(outline, *color),
            Self::Picture(picture, opacity) => {
                scene.fill(&area.size().to_rect(), &picture.picture()).opacity(*opacity)
            }
            Self::Clipped(path, marks) => {
                scene.push_clip(&(shift * path));
                marks.iter().for_each(|mark| mark.record(area, scene));
                scene.pop_layer();
                return;
            }
            Self::Item(item) => return item.record(shift, scene),
        };
        draw.transform(shift);
    }
}
