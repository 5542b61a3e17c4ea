//! Bitmap glyphs, from the `sbix` and `CBDT` tables.

use std::io::Cursor;

use kurbo::{Affine, Rect, Shape, Vec2};
use peniko::{ImageAlphaType, ImageBrush, ImageData, ImageFormat};
use png::{ColorType, Transformations};
use skrifa::font::glyph::bitmap::{BitmapGlyph, BitmapStrikes, Origin, Pixels};
use skrifa::raw::{ReadError, TableProvider};
use skrifa::{Font, GlyphId, GlyphSource, GlyphSourceOrder};

use super::{Fault, Picture};
use crate::Scene;

/// The longest side of a bitmap. Emoji fonts stop at about 160.
const MAX_SIDE: u32 = 2048;

pub fn color_strikes(font: &Font) -> BitmapStrikes<'_> {
    font.bitmap_strikes_with(GlyphSourceOrder::new(&[GlyphSource::Sbix, GlyphSource::Cbdt]))
}

/// Whether some strike has data for the glyph, be it readable or not.
pub fn has_any(font: &Font, id: GlyphId) -> bool {
    let tables = font.tables();
    let in_sbix = tables.sbix().is_ok_and(|sbix| {
        let mut strikes = sbix.strikes().iter();
        strikes.any(|strike| !matches!(strike.and_then(|it| it.glyph_data(id)), Ok(None)))
    });
    let in_cblc = tables.cblc().is_ok_and(|cblc| {
        let mut strikes = cblc.bitmap_sizes().iter();
        strikes.any(|size| match size.location(cblc.offset_data(), id) {
            Ok(location) => !location.is_empty(),
            Err(ReadError::InvalidCollectionIndex(_)) => false,
            // The other errors mean damage, unless the strike never claimed the glyph.
            Err(_) => size.index_subtable_list(cblc.offset_data()).map_or(true, |list| {
                let mut records = list.index_subtable_records().iter();
                records.any(|it| (it.first_glyph_index()..=it.last_glyph_index()).contains(&id))
            }),
        })
    });
    let is_in_font = id.to_u32() < font.num_glyphs();
    is_in_font && (in_sbix || in_cblc || font.bitmap_strikes().select_bitmap(id, None).is_some())
}

/// Whether a glyph with no bitmap is a space in a font that has nothing but bitmaps.
pub fn is_blank(font: &Font, id: GlyphId) -> bool {
    font.outline_glyphs().source().is_none() && (1..font.num_glyphs()).contains(&id.to_u32())
}

pub(super) fn paint(glyph: &BitmapGlyph<'_>, units_per_em: u16) -> Result<Picture, Fault> {
    let image = match glyph.pixels() {
        Pixels::Png(file) => decode(file)?,
        Pixels::Bgra(pixels) => ImageData {
            data: pixels.data().to_vec().into(),
            format: ImageFormat::Bgra8,
            alpha_type: ImageAlphaType::AlphaPremultiplied,
            width: pixels.width(),
            height: pixels.height(),
        },
        Pixels::Mask(_) => return Err("is a bitmap with no colour, which is not drawn".into()),
    };
    if image.width == 0 || image.height == 0 {
        return Ok(Picture::new(Scene::new(), None, Default::default(), 0));
    }
    let area = Rect::new(0.0, 0.0, image.width.into(), image.height.into());
    let rise = f64::from(glyph.inner_y_bearing())
        + if glyph.origin() == Origin::BottomLeft { area.height() } else { 0.0 };
    let [x_scale, y_scale] =
        [glyph.ppem_x(), glyph.ppem_y()].map(|ppem| f64::from(units_per_em) / f64::from(ppem));
    let transform = Affine::translate((f64::from(glyph.inner_x_bearing()), -rise))
        .then_scale_non_uniform(x_scale, y_scale)
        .then_translate(Vec2::new(glyph.x_bearing().into(), -f64::from(glyph.y_bearing())));

    let (mut scene, bytes) = (Scene::new(), image.data.len());
    scene.fill(&area, &ImageBrush::new(image)).transform(transform);
    let bounds = transform.transform_rect_bbox(area);
    Ok(Picture::new(scene, Some(bounds), bounds.to_path(0.0), bytes))
}

fn decode(file: &[u8]) -> Result<ImageData, Fault> {
    let damaged = |error| format!("has a damaged PNG: {error}");
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > MAX_SIDE {
        return Err(format!("is {width}×{height} pixels, and the limit is {MAX_SIDE} a side"));
    }
    let mut pixels = vec![0; 4 * width as usize * height as usize];
    let frame =
        decoder.read_info().and_then(|mut it| it.next_frame(&mut pixels)).map_err(damaged)?;
    pixels.truncate(frame.buffer_size());
    if frame.color_type == ColorType::GrayscaleAlpha {
        pixels = pixels
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[gray, alpha]| [gray, gray, gray, alpha])
            .collect();
    }
    Ok(ImageData {
        data: pixels.into(),
        format: ImageFormat::Rgba8,
        alpha_type: ImageAlphaType::Alpha,
        width: frame.width,
        height: frame.height,
    })
}
