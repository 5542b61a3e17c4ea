use super::gpu::{Params, bands};
use super::*;
use crate::bitmap::{Bitmap, Image};
use crate::device::shader_checks::assert_layout;
use crate::device::test_gpus;
use crate::scene::DeviceImage;
use crate::{Alpha, Buffer, Device};

/// Each of up to three passes rounds to a level, and its weights are floats.
const PASS_LEVELS: f64 = 3.0;

fn imported(importer: &mut Importer, image: &DeviceImage, size: [u32; 2]) -> Vec<u16> {
    let texels = Buffer::zeroed(image.device(), 3 + 2 * (size[0] * size[1]) as usize).unwrap();
    match texels.on_gpu() {
        Some((gpu, memory)) => {
            let mut recorder = gpu.record();
            importer.record(&mut recorder, image, size, memory, 3).unwrap();
            recorder.flush().unwrap();
        }
        None => on_host(image, size, &mut texels.on_host().write()[3..]),
    }
    bytemuck::cast_slice::<u32, _>(&texels.read().unwrap()[3..]).to_vec()
}

/// The premultiplied average by area, straight from its definition.
fn reference(pixels: &[[u8; 4]], from: [u32; 2], to: [u32; 2]) -> Vec<f64> {
    let overlaps = |axis: usize, texel: u32| {
        let ratio = f64::from(from[axis]) / f64::from(to[axis]);
        let (start, end) = (f64::from(texel) * ratio, f64::from(texel + 1) * ratio);
        (start as u32..from[axis].min(end.ceil() as u32)).map(move |pixel| {
            (pixel, (end.min(f64::from(pixel + 1)) - start.max(pixel.into())) / ratio)
        })
    };
    let texel = |index: u32| {
        let mut sum = [0.0; 4];
        for (y, height) in overlaps(1, index / to[0]) {
            for (x, width) in overlaps(0, index % to[0]) {
                let [red, green, blue, alpha] = pixels[(y * from[0] + x) as usize].map(f64::from);
                for (sum, level) in sum.iter_mut().zip([red, green, blue, 255.0]) {
                    *sum += 65535.0 * width * height * level * alpha / (255.0 * 255.0);
                }
            }
        }
        sum
    };
    (0..to[0] * to[1]).flat_map(texel).collect()
}

#[test]
fn a_picture_shrinks_to_its_average_by_area() {
    let from = [301, 70];
    let noise = |index: u32| index.wrapping_mul(2_654_435_761).rotate_left(index % 29);
    let pixels: Vec<_> = (0..from[0] * from[1]).map(|index| noise(index).to_le_bytes()).collect();
    let image =
        Image::from_samples(from[0], from[1], Channels::Rgba, pixels.as_flattened()).unwrap();
    for device in test_gpus().chain([Device::cpu()]) {
        let image = DeviceImage::of_bitmap(&Bitmap::from_image(&device, &image).unwrap());
        let mut importer = Importer::default();
        for factors in [[1, 1], [2, 4], [16, 1], [32, 8], [1, 64], [512, 128]] {
            let to = [0, 1].map(|axis| from[axis].div_ceil(factors[axis]));
            let found = imported(&mut importer, &image, to);
            for (&found, expected) in found.iter().zip(reference(&pixels, from, to)) {
                let error = (f64::from(found) - expected).abs();
                assert!(error <= PASS_LEVELS, "{device:?}, {to:?}: {found} for {expected}");
            }
        }
        assert_eq!(importer.bytes() > 0, device.gpu().is_some());
        importer.end_frame();
        importer.end_frame();
        assert_eq!(importer.bytes(), 0);
    }
}

#[test]
fn a_bitmap_larger_than_a_binding_is_read_in_bands() {
    for device in test_gpus()
        .filter(|device| device.gpu().unwrap().limits().binding_bytes <= 128 << 20)
        .take(1)
    {
        let (from, format) = ([4001, 2816], Format::new(Channels::Rgb, Depth::F32));
        let bitmap = Bitmap::new(&device, from[0], from[1], format).unwrap();
        let last_row = 3 * from[0] as usize * (from[1] as usize - 1);
        bitmap
            .words()
            .write(last_row, &[1.0, 0.0, 0.5_f32].map(f32::to_bits).repeat(4001))
            .unwrap();
        let image = DeviceImage::of_bitmap(&bitmap);
        let found = imported(&mut Importer::default(), &image, [251, 176]);
        let (above, last) = found.as_chunks().0.split_at(251 * 175);
        assert!(above.iter().all(|&texel| texel == [0, 0, 0, 65535]));
        assert!(last.iter().all(|&texel| texel == [4096, 0, 2048, 65535]), "{:?}", last[0]);
    }
}

#[test]
fn bands_cover_every_row_and_fit() {
    for (from, to, most) in [(1000, 63, 18), (1000, 1000, 18), (1001, 501, 100), (7, 1, 7)] {
        let mut next = 0;
        for (texels, pixels) in bands(from, to, most) {
            assert!(texels.start == next && pixels.len() as u64 <= most);
            assert!(
                pixels.start * to <= texels.start * from && pixels.end * to >= texels.end * from
            );
            next = texels.end;
        }
        assert_eq!(next, to);
    }
}

#[test]
fn keys_tell_sources_and_their_alpha_apart() {
    let new = || Bitmap::new(&Device::cpu(), 1, 1, TEXELS).unwrap();
    let (bitmap, other) = (new(), new());
    let key = |bitmap: &Bitmap| DeviceImage::of_bitmap(bitmap).key();
    let first = key(&bitmap);
    assert_eq!(first, key(&bitmap));
    assert_ne!(first, key(&other));
    assert_ne!(first, key(&bitmap.with_alpha(Alpha::Premultiplied)));
}

#[test]
#[rustfmt::skip]
fn the_parameters_match_the_shaders() {
    assert_layout!("raster/import/rows", Params { from_size, to_size, whole, shortfall, from_rows, to_rows, first_sample, first_word, is_straight, is_srgb });
}
