//! Targets, bitmaps, images and textures as paint.

use windrule::bitmap::{Bitmap, Channels, Depth, Format, Image, f16};
use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, Rect, Size, Vec2};
use windrule::peniko::color::palette::css;
use windrule::peniko::{Color, Extend, ImageQuality};
use windrule::wgpu::{self, TextureFormat, TextureUsages};
use windrule::{
    Alpha, Device, Error, Paint, Pattern, Picture, RenderOptions, Renderer, Scene, Target,
    TargetFormat,
};

use crate::support::{self, BLEND_LEVELS, BLUE, CLEAR, RED, cpu, devices, draw, gpus, try_draw};

const EVERYWHERE: Rect = Rect::new(-1e3, -1e3, 1e3, 1e3);

fn painted(paint: impl Into<Paint>, transform: Affine) -> Scene {
    let mut scene = Scene::new();
    scene.fill(&EVERYWHERE, paint).brush_transform(transform);
    scene
}

fn clear_to(target: &mut Target, color: Color, alpha: Alpha) {
    let options = RenderOptions::new().with_background(color).with_alpha(alpha);
    Renderer::new(target.device()).render(&Scene::new(), target, &options).unwrap();
}

fn noise(width: u32, height: u32) -> Image {
    let level = |index: u32| (index.wrapping_mul(2_654_435_761) >> 24) as u8;
    let samples: Vec<_> = (0..4 * width * height).map(level).collect();
    Image::from_samples(width, height, Channels::Rgba, &samples).unwrap()
}

/// A texture of one row.
fn texture(
    device: &Device,
    format: TextureFormat,
    usage: TextureUsages,
    row: &[u8],
) -> wgpu::Texture {
    let (device, queue) = device.as_wgpu().unwrap();
    let width = row.len() as u32 / format.block_copy_size(None).unwrap();
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height: 1, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    queue.write_texture(texture.as_image_copy(), row, Default::default(), texture.size());
    texture
}

fn wgpu_devices() -> impl Iterator<Item = &'static Device> {
    gpus().filter(|device| device.as_wgpu().is_some())
}

#[test]
fn bitmaps_and_images_of_every_format_show_their_pixels() {
    let shown = Format::new(Channels::Rgba, Depth::U8).with_alpha(Alpha::Premultiplied);
    let channels = [Channels::Gray, Channels::GrayAlpha, Channels::Rgb, Channels::Rgba];
    let depths = [Depth::U8, Depth::U16, Depth::F16, Depth::F32];
    let formats = channels.into_iter().flat_map(|it| depths.map(|depth| Format::new(it, depth)));
    for format in formats.flat_map(|it| [it, it.with_alpha(Alpha::Premultiplied)]) {
        let image = noise(7, 5).convert(format).unwrap();
        let pixels = image.convert(shown).unwrap().bytes().as_chunks().0.to_vec();
        let expected = support::Picture { width: 7, height: 5, pixels };
        draw(cpu(), &painted(&image, Affine::IDENTITY), (7, 5))
            .assert_like(&expected, BLEND_LEVELS);
        for device in devices() {
            let scene = painted(&Bitmap::from_image(device, &image).unwrap(), Affine::IDENTITY);
            draw(device, &scene, (7, 5)).assert_like(&expected, BLEND_LEVELS);
        }
    }
}

#[test]
fn floats_out_of_range_are_clamped_and_nan_is_zero() {
    let samples = [f32::NAN, 7.0, -1.0, f32::INFINITY, 1.0, 1.0, 1.0, f32::NAN];
    let image = Image::from_samples(2, 1, Channels::Rgba, &samples).unwrap();
    for device in devices() {
        let scene = painted(&Bitmap::from_image(device, &image).unwrap(), Affine::IDENTITY);
        assert_eq!(draw(device, &scene, (2, 1)).pixels, [[0, 255, 0, 255], CLEAR]);
    }
}

#[test]
fn a_device_picture_is_sampled_like_an_image() {
    let image = noise(6, 5);
    let transform = Affine::rotate(0.3).then_scale(3.0).then_translate(Vec2::new(9.3, 4.1));
    for (quality, extend) in
        [(ImageQuality::Medium, Extend::Repeat), (ImageQuality::High, Extend::Reflect)]
    {
        let scene = |picture: Picture| {
            painted(&picture.with_quality(quality).with_x_extend(extend), transform)
        };
        for device in devices() {
            let bitmap = Bitmap::from_image(device, &image).unwrap();
            // The image is premultiplied in 8 bits, and the bitmap in 16.
            draw(device, &scene((&bitmap).into()), (40, 30))
                .assert_like(&draw(device, &scene((&image).into()), (40, 30)), 1);
        }
    }
}

#[test]
fn a_target_shows_its_last_frame_in_any_format_and_with_either_alpha() {
    for format in [TargetFormat::Rgba8, TargetFormat::Rgba16Float, TargetFormat::Rgba32Float] {
        for device in devices() {
            let mut layer = Target::with_format(device, 3, 2, format).unwrap();
            let (scene, mut renderer) = (painted(&layer, Affine::IDENTITY), Renderer::new(device));
            let mut target = Target::new(device, 3, 2).unwrap();
            for (alpha, red) in [(Alpha::Straight, 0.8), (Alpha::Premultiplied, 0.4)] {
                clear_to(&mut layer, Color::new([red, 0.0, 1.0, 0.5]), alpha);
                renderer.render(&scene, &mut target, &RenderOptions::new()).unwrap();
                let expected = [(127.5 * red) as u8, 0, 128, 128];
                support::Picture::of(&target).assert_at(2, 1, expected, BLEND_LEVELS);
            }
        }
    }
}

#[test]
fn a_picture_is_live_within_filters_and_patterns() {
    for device in devices() {
        let mut bitmap = Bitmap::new(device, 1, 1, Format::new(Channels::Rgba, Depth::U8)).unwrap();
        let (mut scene, mut moved) = (Scene::new(), Filter::new(Rect::new(0.0, 0.0, 3.0, 1.0)));
        moved.add(Effect::Offset { input: Input::SOURCE, by: Vec2::new(1.0, 0.0) });
        scene.fill(&Rect::new(0.0, 0.0, 1.0, 1.0), &bitmap);
        scene.push_filter(&moved, Affine::IDENTITY);
        scene.fill(&Rect::new(0.0, 0.0, 1.0, 1.0), &bitmap);
        scene.pop_layer();
        let pattern = Pattern::new(painted(&bitmap, Affine::IDENTITY), Size::new(4.0, 4.0));
        scene.fill(&Rect::new(2.0, 0.0, 3.0, 1.0), &pattern);

        let (mut renderer, mut target) =
            (Renderer::new(device), Target::new(device, 3, 1).unwrap());
        for color in [RED, BLUE] {
            bitmap.write(&color).unwrap();
            renderer.render(&scene, &mut target, &RenderOptions::new()).unwrap();
            assert_eq!(support::Picture::of(&target).pixels, [color; 3]);
        }
    }
}

#[test]
fn a_target_drawn_into_itself_shows_what_it_held_before() {
    for device in devices() {
        let (mut renderer, mut target) =
            (Renderer::new(device), Target::new(device, 40, 1).unwrap());
        let mut dot = Scene::new();
        dot.fill(&Rect::new(1.0, 0.0, 2.0, 1.0), Color::new([0.5, 0.0, 0.0, 0.5]));
        renderer
            .render(&dot, &mut target, &RenderOptions::new().with_alpha(Alpha::Straight))
            .unwrap();
        let scene = painted(&target, Affine::translate((17.0, 0.0)));
        for place in [18, 35] {
            renderer.render(&scene, &mut target, &RenderOptions::new()).unwrap();
            let shown = support::Picture::of(&target);
            for x in 0..40 {
                shown.assert_at(
                    x,
                    0,
                    if x == place { [64, 0, 0, 128] } else { CLEAR },
                    BLEND_LEVELS,
                );
            }
        }
    }
}

#[test]
fn a_shrunk_picture_is_averaged_and_outlives_its_source() {
    let samples: Vec<u8> =
        (0..512 * 512).map(|index| if index % 4 == 0 { 240 } else { 0 }).collect();
    let image = Image::from_samples(512, 512, Channels::Gray, &samples).unwrap();
    for device in devices() {
        let scene =
            painted(&Bitmap::from_image(device, &image).unwrap(), Affine::scale(1.0 / 64.0));
        draw(device, &scene, (8, 8)).assert_at(4, 4, [60, 60, 60, 255], BLEND_LEVELS);
    }
}

#[test]
fn textures_of_every_kind_show_what_they_store() {
    let levels: Vec<u8> = (0..=255).flat_map(|level| [level, 255 - level, 51, 255]).collect();
    let pixels = levels.as_chunks::<4>().0;
    let values = || levels.iter().map(|&level| f32::from(level) / 255.0);
    let bgra: Vec<u8> = pixels.iter().flat_map(|&[r, g, b, a]| [b, g, r, a]).collect();
    let ten_bits = |pixel: &[u8; 4]| {
        let [red, green, blue, _] = pixel.map(|level| (u32::from(level) * 1023 + 127) / 255);
        (red | green << 10 | blue << 20 | 3 << 30).to_ne_bytes()
    };
    let rows = [
        (TextureFormat::Rgba8Unorm, levels.clone()),
        (TextureFormat::Rgba8UnormSrgb, levels.clone()),
        (TextureFormat::Bgra8Unorm, bgra.clone()),
        (TextureFormat::Bgra8UnormSrgb, bgra),
        (TextureFormat::Rgb10a2Unorm, pixels.iter().flat_map(ten_bits).collect()),
        (
            TextureFormat::Rgba16Float,
            values().flat_map(|it| f16::from_f32(it).to_ne_bytes()).collect(),
        ),
        (TextureFormat::Rgba32Float, values().flat_map(f32::to_ne_bytes).collect()),
    ];
    let expected = support::Picture { width: 256, height: 1, pixels: pixels.to_vec() };
    for device in wgpu_devices() {
        for (format, row) in &rows {
            for usage in [TextureUsages::TEXTURE_BINDING, TextureUsages::COPY_SRC] {
                println!("{format:?} of {usage:?}");
                let picture =
                    Picture::from_wgpu(device, &texture(device, *format, usage, row)).unwrap();
                assert_eq!((picture.width(), picture.height()), (256, 1));
                // Hardware may decode sRGB to within half a level only.
                let levels = format.has_srgb_suffix().into();
                draw(device, &painted(&picture, Affine::IDENTITY), (256, 1))
                    .assert_like(&expected, levels);
            }
        }
    }
}

#[test]
fn a_texture_is_live_and_its_alpha_is_as_it_is_said_to_be() {
    for device in wgpu_devices() {
        for usage in [TextureUsages::TEXTURE_BINDING, TextureUsages::COPY_SRC] {
            let texture = texture(device, TextureFormat::Rgba8Unorm, usage, &RED);
            let picture = Picture::from_wgpu(device, &texture).unwrap();
            let mut scene = Scene::new();
            scene.fill(&Rect::new(0.0, 0.0, 1.0, 1.0), &picture);
            scene.fill(&Rect::new(1.0, 0.0, 2.0, 1.0), &picture.with_alpha(Alpha::Straight));
            let (mut renderer, mut target) =
                (Renderer::new(device), Target::new(device, 2, 1).unwrap());
            let mut frame = || {
                renderer.render(&scene, &mut target, &RenderOptions::new()).unwrap();
                support::Picture::of(&target).pixels
            };
            assert_eq!(frame(), [RED; 2]);
            let (queue, whole) = (device.as_wgpu().unwrap().1, texture.as_image_copy());
            queue.write_texture(whole, &[0, 50, 0, 51], Default::default(), texture.size());
            assert_eq!(frame(), [[0, 50, 0, 51], [0, 10, 0, 51]]);
        }
    }
}

#[test]
fn unsuitable_textures_are_refused_with_the_reason() {
    for device in wgpu_devices() {
        let new = |format, usage| texture(device, format, usage, &[0; 4]);
        for (texture, reason) in [
            (new(TextureFormat::Rgba8Uint, TextureUsages::TEXTURE_BINDING), "Rgba8Uint"),
            (new(TextureFormat::R8Unorm, TextureUsages::TEXTURE_BINDING), "R8Unorm"),
            (new(TextureFormat::Rgba8Unorm, TextureUsages::empty()), "TEXTURE_BINDING"),
        ] {
            let error = Picture::from_wgpu(device, &texture).unwrap_err();
            assert!(error.to_string().contains(reason), "{error}");
            assert!(matches!(Picture::from_wgpu(cpu(), &texture), Err(Error::WrongDevice(_))));
        }
        let drawn_only = new(TextureFormat::Bgra8Unorm, TextureUsages::RENDER_ATTACHMENT);
        let scene = painted(&Target::from_wgpu(device, &drawn_only).unwrap(), Affine::IDENTITY);
        let outcome = try_draw(device, &scene, (1, 1), RenderOptions::new());
        assert!(matches!(outcome, Err(Error::UnsupportedTarget(_))));
    }
}

#[test]
fn a_picture_of_another_device_is_refused() {
    let other = Device::cpu();
    for device in devices() {
        for (owner, drawer) in [(device, &other), (&other, device)] {
            let mut layer = Target::new(owner, 1, 1).unwrap();
            clear_to(&mut layer, css::RED, Alpha::Premultiplied);
            let outcome =
                try_draw(drawer, &painted(&layer, Affine::IDENTITY), (1, 1), RenderOptions::new());
            assert!(matches!(outcome, Err(Error::WrongDevice(_))));
        }
    }
}
