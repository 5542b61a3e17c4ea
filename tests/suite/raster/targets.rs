//! Formats, existing contents, a caller's own textures, and bands.

use windrule::bitmap::{Op, ResizeOptions, f16};
use windrule::filter::{Filter, Input};
use windrule::kurbo::{Affine, Circle, Rect, Stroke, Vec2};
use windrule::peniko::color::palette::css;
use windrule::peniko::{Color, Mix};
use windrule::wgpu::{self, TextureFormat, TextureUsages};
use windrule::{Alpha, Device, Error, RenderOptions, Renderer, Scene, Target, TargetFormat};

use crate::support::*;

const FORMATS: [TargetFormat; 3] =
    [TargetFormat::Rgba8, TargetFormat::Rgba16Float, TargetFormat::Rgba32Float];

fn floats(target: &Target) -> Vec<f32> {
    let bytes = target.read().unwrap();
    match target.format() {
        TargetFormat::Rgba8 => bytes.iter().map(|&level| f32::from(level) / 255.0).collect(),
        TargetFormat::Rgba16Float => {
            bytes.as_chunks().0.iter().map(|&half| f16::from_ne_bytes(half).to_f32()).collect()
        }
        _ => bytes.as_chunks().0.iter().map(|&float| f32::from_ne_bytes(float)).collect(),
    }
}

fn first_pixel(color: Color) -> Scene {
    let mut scene = Scene::new();
    scene.fill(&Rect::new(0.0, 0.0, 1.0, 1.0), color);
    scene
}

#[test]
fn every_format_draws_over_a_colour_and_over_its_contents() {
    let (below, above) = (Color::new([0.3001, 0.0, 0.0, 0.5]), Color::new([0.0, 0.0, 1.0, 0.25]));
    let premultiplied = [0.3001 * 0.375, 0.0, 0.25, 0.625, 0.3001 * 0.5, 0.0, 0.0, 0.5];
    let straight = [0.3001 * 0.6, 0.0, 0.4, 0.625, 0.3001, 0.0, 0.0, 0.5];
    // Two roundings in each format's last place.
    for (format, tolerance) in FORMATS.into_iter().zip([1.0 / 255.0, 1e-3, 1e-6]) {
        for (alpha, expected) in
            [(Alpha::Premultiplied, premultiplied), (Alpha::Straight, straight)]
        {
            for device in devices() {
                let (mut renderer, mut target) =
                    (Renderer::new(device), Target::with_format(device, 2, 1, format).unwrap());
                let options = RenderOptions::new().with_alpha(alpha);
                renderer
                    .render(&Scene::new(), &mut target, &options.with_background(below))
                    .unwrap();
                renderer.render(&first_pixel(above), &mut target, &options.over_target()).unwrap();
                let found = floats(&target);
                assert!(
                    found
                        .iter()
                        .zip(expected)
                        .all(|(found, expected)| (found - expected).abs() <= tolerance),
                    "{format:?}: {found:?}"
                );
            }
        }
    }
}

#[test]
fn blend_modes_see_the_contents_and_an_overflow_blends_nothing_twice() {
    let mut scene = Scene::new();
    scene.push_group(0.5).blend(Mix::Multiply);
    scene.fill(&Circle::new((50.0, 50.0), 45.0), css::CYAN);
    scene.pop_layer();
    for device in devices() {
        let (mut renderer, mut target) =
            (Renderer::new(device), Target::new(device, 100, 100).unwrap());
        renderer
            .render(&Scene::new(), &mut Target::new(device, 1, 1).unwrap(), &RenderOptions::new())
            .unwrap();
        renderer
            .render(&Scene::new(), &mut target, &RenderOptions::new().with_background(css::YELLOW))
            .unwrap();
        renderer.render(&scene, &mut target, &RenderOptions::new().over_target()).unwrap();
        Picture::of(&target).assert_at(50, 50, [128, 255, 0, 255], BLEND_LEVELS);
    }
}

fn texture(device: &wgpu::Device, format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 64, height: 1, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn texture_bytes(device: &Device, texture: &wgpu::Texture) -> Picture {
    let (handle, queue) = device.as_wgpu().unwrap();
    let buffer = windrule::Buffer::<[u8; 4]>::zeroed(device, 64).unwrap();
    let mut encoder = handle.create_command_encoder(&Default::default());
    let to =
        wgpu::TexelCopyBufferInfo { buffer: buffer.as_wgpu().unwrap(), layout: Default::default() };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
    queue.submit([encoder.finish()]);
    Picture { width: 64, height: 1, pixels: buffer.read().unwrap() }
}

#[test]
fn a_callers_device_and_textures_are_drawn_into() {
    let Some((handle, queue)) = wgpus().last().and_then(Device::as_wgpu) else { return };
    let device = Device::from_wgpu(handle.clone(), queue.clone()).unwrap();
    // Half white over (40, 100, 200). An sRGB texture blends in linear light.
    for (format, usage, background, blended) in [
        (
            TextureFormat::Rgba8Unorm,
            TextureUsages::STORAGE_BINDING,
            [40, 100, 200, 255],
            [148, 178, 228, 255],
        ),
        (
            TextureFormat::Rgba8Unorm,
            TextureUsages::RENDER_ATTACHMENT,
            [40, 100, 200, 255],
            [148, 178, 228, 255],
        ),
        (
            TextureFormat::Bgra8Unorm,
            TextureUsages::RENDER_ATTACHMENT,
            [200, 100, 40, 255],
            [228, 178, 148, 255],
        ),
        (
            TextureFormat::Bgra8UnormSrgb,
            TextureUsages::RENDER_ATTACHMENT,
            [200, 100, 40, 255],
            [230, 198, 189, 255],
        ),
    ] {
        let texture = texture(handle, format, usage | TextureUsages::COPY_SRC);
        let (mut renderer, mut target) =
            (Renderer::new(&device), Target::from_wgpu(&device, &texture).unwrap());
        renderer
            .render(
                &Scene::new(),
                &mut target,
                &RenderOptions::new().with_background(Color::from_rgb8(40, 100, 200)),
            )
            .unwrap();
        // Enough paths to overflow the buffers of the empty frame.
        let mut scene = first_pixel(Color::WHITE.with_alpha(0.5));
        (0..200).for_each(|_| _ = scene.fill(&Rect::new(30.0, 0.0, 31.0, 1.0), css::RED));
        renderer.render(&scene, &mut target, &RenderOptions::new().over_target()).unwrap();
        let picture = texture_bytes(&device, &texture);
        picture.assert_at(0, 0, blended, BLEND_LEVELS);
        picture.assert_at(1, 0, background, 0);
    }
    for (format, usage) in [
        (TextureFormat::R8Unorm, TextureUsages::RENDER_ATTACHMENT),
        (TextureFormat::Bgra8Unorm, TextureUsages::COPY_DST),
    ] {
        assert!(matches!(
            Target::from_wgpu(&device, &texture(handle, format, usage)),
            Err(Error::UnsupportedTarget(_))
        ));
    }
}

#[test]
fn a_frame_is_resized_and_adjusted_on_its_device() {
    for (format, width) in FORMATS.into_iter().flat_map(|format| [(format, 6), (format, 64)]) {
        let mut scene = Scene::new();
        scene.fill(&Rect::new(0.0, 0.0, f64::from(width / 2), 1.0), Color::BLACK);
        for device in devices() {
            let mut target = Target::with_format(device, width, 5, format).unwrap();
            Renderer::new(device)
                .render(&scene, &mut target, &RenderOptions::new().with_background(Color::WHITE))
                .unwrap();
            let mut small =
                target.to_bitmap().unwrap().resized(2, 1, &ResizeOptions::new()).unwrap();
            small.apply(&[Op::Invert]).unwrap();
            assert_eq!(small.read().unwrap().to_rgba8().unwrap(), [51, 51, 51, 255, 0, 0, 0, 255]);
        }
    }
}

fn in_bands(device: &Device, scene: &Scene, [width, height]: [u32; 2]) -> (Picture, usize) {
    let (mut pixels, mut bands) = (Vec::new(), 0);
    let gather = |band: windrule::Band<'_>| {
        assert_eq!(
            (band.top * width, band.rows * width),
            (pixels.len() as u32, band.pixels.len() as u32 / 4)
        );
        pixels.extend_from_slice(band.pixels.as_chunks().0);
        bands += 1;
        Ok::<_, Error>(())
    };
    Renderer::new(device)
        .render_bands(scene, [width, height], TargetFormat::Rgba8, &RenderOptions::new(), gather)
        .unwrap();
    (Picture { width, height, pixels }, bands)
}

#[test]
fn parts_of_a_frame_past_the_longest_side_meet_without_seams() {
    // A ring lies across each place where a part can end.
    let ring = |scene: &mut Scene, centre: (f64, f64)| {
        let mut filter = Filter::new(Rect::from_center_size(centre, (80.0, 80.0)));
        filter.add_drop_shadow(Input::SOURCE, Vec2::new(3.0, 3.0), Vec2::new(2.5, 2.5), css::BLUE);
        let mut ring = Scene::new();
        ring.stroke(&Circle::new((0.25, 0.25), 12.0), &Stroke::new(3.0), css::RED);
        scene.push_filter(&filter, Affine::IDENTITY);
        scene.append(&ring, Affine::translate(centre));
        scene.pop_layer();
    };
    let [mut alone, mut wide, mut tall] = [(); 3].map(|()| Scene::new());
    ring(&mut alone, (20.0, 20.0));
    ring(&mut wide, (16_384.0, 20.0));
    ring(&mut tall, (20.0, 16_384.0));
    for device in devices() {
        let expected = draw(device, &alone, (40, 40));
        let ((wide, _), (tall, bands)) =
            (in_bands(device, &wide, [16_500, 40]), in_bands(device, &tall, [40, 16_500]));
        assert!(bands > 1);
        for (x, y) in expected.positions() {
            wide.assert_at(16_364 + x, y, expected.at(x, y), BLEND_LEVELS);
            tall.assert_at(x, 16_364 + y, expected.at(x, y), BLEND_LEVELS);
        }
    }
}
