//! The examples' kernels, feeding the examples' charts.

#[cfg(feature = "cuda")]
#[path = "../../../examples/bubble_chart_cuda/feed.rs"]
mod bubble_feed;
#[cfg(feature = "cuda")]
#[path = "../../../examples/bubble_chart/figure.rs"]
mod bubble_figure;
#[cfg(feature = "opencl")]
#[path = "../../../examples/vector_field_opencl/feed.rs"]
mod field_feed;
#[cfg(feature = "opencl")]
#[path = "../../../examples/vector_field/figure.rs"]
mod figure;

use windrule::chart::{Figure, Plotter};
use windrule::interop::Producer;
use windrule::{Backend, Buffer, Device, Target};

use super::pairs;
use crate::support::Picture;

/// The devices that draw charts, each with a producer of `backend`.
fn fed_by(backend: Backend) -> impl Iterator<Item = (&'static Device, Producer)> {
    let draws = |device: &Device| matches!(device.info().backend, Backend::Cpu | Backend::Wgpu);
    pairs()
        .filter(move |(device, producer, _)| draws(device) && producer.info().backend == backend)
        .map(|(device, producer, _)| (device, producer))
}

fn ordinary_copy<T: bytemuck::Pod>(buffer: &Buffer<T>) -> Buffer<T> {
    Buffer::from_slice(buffer.device(), &buffer.read().unwrap()).unwrap()
}

fn assert_drawn_alike(device: &Device, figures: [Figure; 2]) {
    let [shared, ordinary] = figures.map(|figure| {
        let mut target = Target::new(device, 320, 240).unwrap();
        Plotter::new(device).render(&figure, &mut target).unwrap();
        Picture::of(&target)
    });
    assert!(shared == ordinary);
}

#[cfg(feature = "cuda")]
#[test]
fn a_cuda_kernel_feeds_the_bubble_chart() {
    for (device, producer) in fed_by(Backend::Cuda) {
        let samples = bubble_feed::samples(&producer, bubble_figure::SAMPLES).unwrap();
        let figures = [&samples, &ordinary_copy(&samples)].map(bubble_figure::figure);
        assert_drawn_alike(device, figures);
        for (index, [x, cosine, _, diameter, ..]) in samples.read().unwrap().into_iter().enumerate()
        {
            assert_eq!(x, 0.1 * index as f32);
            assert!((cosine - x.cos()).abs() < 1e-6 && (20.0..=80.0).contains(&diameter));
        }
    }
}

#[cfg(feature = "opencl")]
#[test]
fn an_opencl_kernel_feeds_the_vector_field() {
    for (device, producer) in fed_by(Backend::OpenCl) {
        let (arrows, points) = field_feed::field(&producer).unwrap();
        let ordinary = figure::figure(&ordinary_copy(&arrows), &ordinary_copy(&points));
        assert_drawn_alike(device, [figure::figure(&arrows, &points), ordinary]);
        assert_eq!(points.read().unwrap(), [[5, 5], [5, 15], [15, 5], [15, 15]]);
        for (index, [x, y, u, _]) in arrows.read().unwrap().into_iter().enumerate() {
            assert_eq!([x, y], [index % 10, index / 10].map(|step| (2 * step + 1) as f32));
            assert!((u - (std::f32::consts::TAU * x / 10.0).sin()).abs() < 1e-5);
        }
    }
}
