//! Raster images within a drawing.

use std::collections::HashMap;
use std::sync::Arc;

use kurbo::{Affine, Size};
use peniko::{Blob, ImageAlphaType, ImageBrush, ImageData, ImageFormat, ImageQuality};
use usvg::ImageRendering;

use super::embedded;
use crate::bitmap::Reader;
use crate::{Result, Scene};

/// Decoded files by their contents, since usvg loads one anew for each `<use>` of it.
#[derive(Default)]
pub struct Images(HashMap<Arc<Vec<u8>>, ImageData>);

impl Images {
    pub fn draw(
        &mut self,
        scene: &mut Scene,
        node: &usvg::Image,
        file: &Arc<Vec<u8>>,
        transform: Affine,
    ) -> Result<()> {
        let image = match self.0.get(file) {
            Some(image) => image.clone(),
            None => self.0.entry(file.clone()).insert_entry(decode(file)?).get().clone(),
        };
        let quality = match node.rendering_mode() {
            ImageRendering::OptimizeQuality | ImageRendering::HighQuality => ImageQuality::High,
            ImageRendering::Smooth => ImageQuality::Medium,
            ImageRendering::OptimizeSpeed
            | ImageRendering::CrispEdges
            | ImageRendering::Pixelated => ImageQuality::Low,
        };
        let area = Size::new(image.width.into(), image.height.into()).to_rect();
        scene.fill(&area, &ImageBrush::new(image).with_quality(quality)).transform(transform);
        Ok(())
    }
}

fn decode(file: &[u8]) -> Result<ImageData> {
    let image = Reader::for_svg(embedded::original(file))?.decode()?;
    Ok(ImageData {
        data: Blob::from(image.to_srgb_rgba8()?),
        format: ImageFormat::Rgba8,
        alpha_type: ImageAlphaType::Alpha,
        width: image.width(),
        height: image.height(),
    })
}
