//! Drawing onto a caller's image, on every back end.

use windrule::canvas::{Canvas, Compositor};
use windrule::kurbo::Rect;
use windrule::peniko::Color;
use windrule::tensor::{Dtype, ImageLayout, Tensor};
use windrule::{Error, Scene};

use crate::support::{cpu, devices};

/// An opaque pixel, a half-covered one and an untouched one.
fn orange() -> Scene {
    let mut scene = Scene::new();
    scene.fill(&Rect::new(0.0, 0.0, 1.5, 1.0), Color::new([1.0, 0.5, 0.0, 1.0]));
    scene
}

#[test]
fn a_scene_goes_over_any_layout_and_leaves_other_bytes_alone() {
    for device in devices() {
        let mut compositor = Compositor::new(device);
        let planes = Tensor::from_slice(device, &[100_u8; 15], &[3, 1, 5]).unwrap();
        let inner = planes.slice(2, 1..4).unwrap().flipped(0).unwrap();
        compositor.draw(&orange(), &Canvas::new(&inner, ImageLayout::Chw).unwrap()).unwrap();
        let expected =
            [[100, 0, 50, 100, 100], [100, 128, 114, 100, 100], [100, 255, 178, 100, 100]];
        assert_eq!(planes.read::<[u8; 5]>().unwrap(), expected);

        let odd = f32::from_bits(0xffc1_2345);
        let pixels = [[odd; 4], [0.0, 0.0, 1.0, 0.5], [odd; 4]];
        let pixels = Tensor::from_slice(device, &pixels, &[1, 3, 4]).unwrap();
        compositor.draw(&orange(), &Canvas::new(&pixels, ImageLayout::Hwc).unwrap()).unwrap();
        let found = pixels.read::<f32>().unwrap();
        let expected = [1.0, 0.5, 0.0, 1.0, 2.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.75];
        // The rasteriser's colours and coverage have at least eight bits.
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.004), "{found:?}");
        assert!(found[8..].iter().all(|it| it.to_bits() == odd.to_bits()));

        let grey = Tensor::from_slice(device, &[-5, 0, i64::MAX], &[1, 3]).unwrap();
        let canvas = Canvas::new(&grey, ImageLayout::Hwc).unwrap().with_white(10.0);
        compositor.draw(&orange(), &canvas).unwrap();
        assert_eq!(grey.read::<i64>().unwrap(), [6, 3, i64::MAX]);
    }
}

#[test]
fn images_that_cannot_be_written_are_refused_and_a_bad_scene_changes_nothing() {
    let image = Tensor::zeroed(cpu(), Dtype::U8, &[2, 5]).unwrap();
    let refusal = |image: &Tensor| Canvas::new(image, ImageLayout::Hwc).unwrap_err().to_string();
    assert!(refusal(&image.clone().read_only()).contains("read-only"));
    assert!(refusal(&image.select(0, 0).unwrap().broadcast(&[2, 5]).unwrap()).contains("overlap"));
    assert!(refusal(&image.reshaped(&[1, 2, 5]).unwrap()).contains("1 to 4 channels"));

    let (mut scene, canvas) = (orange(), Canvas::new(&image, ImageLayout::Hwc).unwrap());
    scene.pop_layer();
    assert!(matches!(
        Compositor::new(cpu()).draw(&scene, &canvas),
        Err(Error::InvalidScene { .. })
    ));
    assert_eq!(image.read::<u8>().unwrap(), [0; 10]);
}

#[cfg(feature = "text")]
mod boxes {
    use windrule::Device;
    use windrule::canvas::Boxes;

    use super::*;
    use crate::support::gpus;

    fn drawn(device: &Device, [width, height]: [usize; 2], boxes: &Boxes) -> Vec<u8> {
        let image = Tensor::zeroed(device, Dtype::U8, &[height, width]).unwrap();
        let canvas = Canvas::new(&image, ImageLayout::Hwc).unwrap();
        assert!(Compositor::new(device).draw_boxes(boxes, &canvas).unwrap().is_empty());
        image.read().unwrap()
    }

    #[test]
    fn a_line_lies_inside_its_box_and_boxes_that_cannot_show_are_left_out() {
        for device in devices() {
            let corners = [[4.5, 4.0, 1.0, 1.0], [0.0, 0.0, f32::NAN, 5.0], [-9.0, -9.0, 0.0, 0.0]];
            let corners = Tensor::from_slice(device, &corners, &[3, 4]).unwrap();
            let boxes = Boxes::new(&corners).with_colors([Color::WHITE]);
            let found = drawn(device, [6, 4], &boxes.with_line_width(1.0));
            let (edge, middle) = ([0, 255, 255, 255, 128, 0], [0, 255, 0, 128, 128, 0]);
            let expected = [[0; 6], edge, middle, edge].concat();
            assert!(
                found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= u8::from(b == 128)),
                "{found:?}"
            );
        }
    }

    #[test]
    fn labels_sit_above_their_boxes_or_inside_them_alike_on_every_back_end() {
        let corners = [[2_i64, 30, 60, 45], [4200, 3, 4300, 40], [4080, 25, 4120, 47]];
        let corners = Tensor::from_slice(cpu(), &corners, &[3, 4]).unwrap();
        // More items than a workgroup looks at in one go, on a canvas of two tiles.
        let many = corners.broadcast(&[50, 3, 4]).unwrap().reshaped(&[150, 4]).unwrap();
        let labels = ["cat 0.9", "a long label", "Ünï"].repeat(50);
        let boxes = Boxes::new(&many).with_labels(labels).with_colors([Color::WHITE]);
        let on_cpu = drawn(cpu(), [4220, 48], &boxes);
        let at = |x: usize, y: usize| on_cpu[y * 4220 + x];
        assert_eq!(
            [at(2, 5), at(2, 20), at(30, 38), at(4219, 10), at(4150, 2)],
            [0, 255, 0, 255, 0]
        );
        assert!((5..50).any(|x| at(x, 22) < 60), "the letters are dark");
        for device in gpus() {
            let found = drawn(device, [4220, 48], &boxes);
            assert!(
                found
                    .iter()
                    .zip(&on_cpu)
                    .all(|(a, b)| a.abs_diff(*b) <= crate::support::BLEND_LEVELS)
            );
        }
    }
}
