//! CUDA and OpenCL draw nothing from device buffers.

use windrule::kurbo::{Rect, Stroke};
use windrule::peniko::Color;
use windrule::{Backend, Buffer, Device, Error, RenderOptions, Scene, Series};

use super::{devices, try_draw};

/// The devices that draw a [`Series`]. Each of the others is seen to say that it cannot.
pub fn devices_with_series() -> impl Iterator<Item = &'static Device> {
    devices().filter(|device| {
        let is_native = matches!(device.info().backend, Backend::Cuda | Backend::OpenCl);
        if is_native {
            assert_refuses_series(device);
        }
        !is_native
    })
}

fn assert_refuses_series(device: &Device) {
    let series = Series::new(&Buffer::from_slice(device, &[[1.0, 1.0], [5.0, 5.0]]).unwrap());
    let (mut instances, mut polyline) = (Scene::new(), Scene::new());
    instances.fill_instances(&Rect::new(0.0, 0.0, 1.0, 1.0), &series, Color::BLACK);
    polyline.stroke_polyline(&series, &Stroke::new(1.0), Color::BLACK);
    for (scene, feature) in
        [(instances, "instances from device buffers"), (polyline, "polylines from device buffers")]
    {
        assert_eq!(
            try_draw(device, &scene, (8, 8), RenderOptions::new()).err(),
            Some(Error::Unsupported { feature, backend: device.info().backend })
        );
    }
}
