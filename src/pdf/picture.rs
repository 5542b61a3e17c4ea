//! Pixels on a page: a scene's own images, and pictures of what PDF cannot express.

use std::sync::Arc;

use krilla::image::{BitsPerComponent, CustomImage, Image, ImageColorspace};
use kurbo::{Affine, Rect, Size};
use peniko::{ImageBrush, ImageQuality, ImageSampler};

use super::geometry;
use super::item::Item;
use super::layers::Converter;
use crate::scene::Varying;
use crate::{Alpha, Antialias, Band, Error, Paint, RenderOptions, Result, Scene, TargetFormat};

/// An image of more texels goes in at the resolution of pictures.
const MAX_TEXELS: f64 = (1 << 26) as f64;

#[derive(PartialEq, Eq, Hash)]
pub struct ImageKey {
    /// A host image's number, or a device image's.
    source: (Option<u64>, Option<usize>),
    size: [u32; 2],
    is_smooth: bool,
}

/// A paint that is an image.
pub struct ImagePaint {
    key: ImageKey,
    /// It shows the texels as they are.
    plain: Varying,
    pub opacity: f32,
}

impl ImagePaint {
    pub fn of(varying: &Varying) -> Option<Self> {
        let unfiltered = ImageSampler::default().with_quality(ImageQuality::Low);
        let (source, size, sampler, plain) = match varying {
            Varying::Image(ImageBrush { image, sampler }) => {
                let plain =
                    Varying::Image(ImageBrush { image: image.clone(), sampler: unfiltered });
                ((Some(image.data.id()), None), [image.width, image.height], sampler, plain)
            }
            Varying::Device(image, sampler) => (
                (None, Some(image.key())),
                image.size(),
                sampler,
                Varying::Device(image.clone(), unfiltered),
            ),
            _ => return None,
        };
        let key = ImageKey { source, size, is_smooth: sampler.quality != ImageQuality::Low };
        Some(Self { key, plain, opacity: sampler.alpha })
            .filter(|it| it.size().area() <= MAX_TEXELS)
    }

    pub fn size(&self) -> Size {
        Size::new(self.key.size[0].into(), self.key.size[1].into())
    }
}

#[derive(Clone, Hash)]
struct Pixels {
    size: [u32; 2],
    colors: Arc<Vec<u8>>,
    /// Unless it is opaque.
    alphas: Option<Arc<Vec<u8>>>,
}

impl CustomImage for Pixels {
    fn color_channel(&self) -> &[u8] {
        &self.colors
    }

    fn alpha_channel(&self) -> Option<&[u8]> {
        self.alphas.as_deref().map(Vec::as_slice)
    }

    fn bits_per_component(&self) -> BitsPerComponent {
        BitsPerComponent::Eight
    }

    fn size(&self) -> (u32, u32) {
        self.size.into()
    }

    fn icc_profile(&self) -> Option<&[u8]> {
        None
    }

    fn color_space(&self) -> ImageColorspace {
        ImageColorspace::Rgb
    }
}

impl Converter<'_> {
    /// `None` if all of it is transparent. Drawing it reads any format, on the host or a device.
    pub fn image(&mut self, paint: ImagePaint) -> Result<Option<Image>> {
        if let Some(image) = self.images.get(&paint.key) {
            return Ok(image.clone());
        }
        let mut scene = Scene::new();
        scene.fill(&paint.size().to_rect(), Paint::varying(paint.plain));
        let image = self.render(&scene, Affine::IDENTITY, paint.key.size, paint.key.is_smooth)?;
        self.images.insert(paint.key, image.clone());
        Ok(image)
    }

    /// What `scene` shows in an `area` of the page. All pictures share one grid of pixels.
    pub fn picture_of_scene(&mut self, scene: &Scene, area: Rect) -> Result<Vec<Item>> {
        let pixels = area.scale_from_origin(self.density).expand();
        self.pixels_left -= pixels.area();
        if area.is_zero_area() || self.pixels_left < 0.0 {
            return Ok(Vec::new());
        }
        let view = self.view.then_scale(self.density).then_translate(-pixels.origin().to_vec2());
        let size = [pixels.width(), pixels.height()];
        let image = self.render(scene, view, size.map(|side| side as u32), true)?;
        let place =
            Affine::scale_non_uniform(size[0], size[1]).then_translate(pixels.origin().to_vec2());
        let place = geometry::transform(place.then_scale(self.density.recip()));
        Ok(Vec::from_iter(image.map(|image| Item::Transformed(place, vec![Item::Image(image)]))))
    }

    fn render(
        &mut self,
        scene: &Scene,
        view: Affine,
        size: [u32; 2],
        is_smooth: bool,
    ) -> Result<Option<Image>> {
        let options = RenderOptions::new().with_view(view).with_alpha(Alpha::Straight);
        let (mut colors, mut alphas) = (Vec::new(), Vec::new());
        let take = |band: Band<'_>| {
            let pixels = band.pixels.as_chunks().0;
            colors.extend(pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]));
            alphas.extend(pixels.iter().map(|&[.., alpha]| alpha));
            Ok::<_, Error>(())
        };
        let options = options.with_antialias(Antialias::Auto);
        self.renderer.render_bands(scene, size, TargetFormat::Rgba8, &options, take)?;
        if alphas.iter().all(|&alpha| alpha == 0) {
            return Ok(None);
        }
        extend_edges(&mut colors, &alphas, size[0] as usize);
        let alphas = alphas.iter().any(|&alpha| alpha < u8::MAX).then(|| alphas.into());
        let pixels = Pixels { size, colors: colors.into_flattened().into(), alphas };
        Image::from_custom(pixels, is_smooth).map(Some).map_err(Error::Pdf)
    }
}

/// Gives each transparent pixel the colour of a visible one beside it. Viewers resample colour and
/// alpha apart, and would mix black into every edge.
fn extend_edges(colors: &mut [[u8; 3]], alphas: &[u8], width: usize) {
    for at in (0..alphas.len()).filter(|&at| alphas[at] == 0) {
        let mut beside =
            [at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width].into_iter();
        if let Some(visible) = beside.find(|&it| alphas.get(it).is_some_and(|&alpha| alpha > 0)) {
            colors[at] = colors[visible];
        }
    }
}
