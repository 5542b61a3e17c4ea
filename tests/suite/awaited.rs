//! The awaited forms, on an executor that knows nothing of windrule.

use pollster::FutureExt;
use windrule::bitmap::{Bitmap, Channels, Image};
use windrule::mesh::{Grid, Mesh};
use windrule::{Backend, Buffer, Device, Error, Staging, scan};

use crate::support::{devices, if_wanted, never_closed, open_own};

/// Runs a future that could move between threads.
fn run<T>(future: impl Future<Output = windrule::Result<T>> + Send) -> T {
    future.block_on().unwrap()
}

#[test]
fn a_device_opens_as_the_blocking_calls_open_it() {
    assert_eq!(
        never_closed(run(Device::auto_async())).info(),
        never_closed(Device::auto().unwrap()).info()
    );
    let missing = Device::open_adapter_async(Backend::Cpu, 1).block_on();
    assert!(matches!(missing, Err(Error::Unavailable { .. })));

    let open = || open_own(Backend::Wgpu);
    let Some(blocking) = if_wanted(Backend::Wgpu, "awaiting a device", open) else { return };
    let (raw, queue) = blocking.as_wgpu().unwrap();
    for (device, uses_subgroups) in [
        (run(Device::open_async(Backend::Wgpu)), blocking.uses_subgroups()),
        (run(Device::from_wgpu_async(raw.clone(), queue.clone())), blocking.uses_subgroups()),
        (run(Device::open_portable_async()), false),
    ] {
        let device = never_closed(device);
        assert_eq!((device.info(), device.uses_subgroups()), (blocking.info(), uses_subgroups));
        assert_eq!(run(Buffer::from_slice(&device, &[5_u32]).unwrap().read_async()), [5]);
    }
}

#[test]
fn buffers_and_bitmaps_are_read() {
    // Three parts, of which two are in flight at a time.
    let values: Vec<u32> = (0..4_500_000).collect();
    for device in devices() {
        let buffer = Buffer::from_slice(device, &values).unwrap();
        assert!(run(buffer.read_async()) == values);
        let mut part = [0; 3];
        run(buffer.read_into_async(5, &mut part));
        assert_eq!(part, [5, 6, 7]);

        let mut staging = Staging::new(device, 2).unwrap();
        staging.download(&buffer, 8..10).unwrap();
        assert_eq!(run(staging.downloaded_async()), [8, 9]);
        assert_eq!(run(scan::reduce_async(&Buffer::from_slice(device, &part).unwrap())), 18);

        let image = Image::from_samples(1, 1, Channels::Rgb, &[1_u8, 2, 3]).unwrap();
        let bitmap = Bitmap::from_image(device, &image).unwrap();
        assert_eq!(run(bitmap.read_async()).bytes(), [1, 2, 3]);
        run(device.synchronize_async());
    }
}

#[test]
fn a_read_that_is_dropped_midway_harms_nothing() {
    for device in devices() {
        let buffer = Buffer::from_slice(device, &[3_u32; 1000]).unwrap();
        for _ in 0..100 {
            let mut context = std::task::Context::from_waker(std::task::Waker::noop());
            drop(std::pin::pin!(buffer.read_async()).poll(&mut context));
        }
        assert_eq!(buffer.read().unwrap(), [3; 1000]);
    }
}

#[test]
fn mesh_operations_give_what_the_blocking_ones_do() {
    for device in devices() {
        let mesh = Mesh::grid(device, &Grid::new(2, 3)).unwrap();
        mesh.edge_selection().fill(1).unwrap();
        assert_eq!(run(mesh.edge_counts_async()).edges, 17);
        let companions = mesh.adjacency().unwrap().companions.read().unwrap();
        assert_eq!(run(run(mesh.adjacency_async()).companions.read_async()), companions);
        assert_eq!(run(mesh.subdivide_edges_async(1)).mesh.points().len(), 12 + 17);
        let smooth = mesh.catmull_clark(2).unwrap().read().unwrap();
        assert_eq!(run(run(mesh.catmull_clark_async(2)).read_async()), smooth);
    }
}

#[cfg(feature = "chart")]
#[test]
fn a_submitted_figure_is_the_rendered_one() {
    use windrule::Target;
    use windrule::chart::{Chart, Figure, FigureOutcome, Plot, Plotter};

    for device in devices() {
        let [x, y] = [[0.0_f32, 1.0, 2.0], [1.0, 4.0, f32::NAN]]
            .map(|values| Buffer::from_slice(device, &values).unwrap());
        let figure = Figure::new(200, 150).with_chart(Chart::new().with_plot(Plot::line(&x, &y)));
        let [mut rendered, mut first, mut second] =
            [(); 3].map(|()| Target::new(device, 200, 150).unwrap());
        let mut plotter = Plotter::new(device);
        plotter.render(&figure, &mut rendered).unwrap();

        let frames = [
            plotter.submit(&figure, &mut first).unwrap(),
            run(plotter.submit_async(&figure, &mut second)),
        ];
        device.synchronize().unwrap();
        assert!(frames.iter().all(|frame| frame.is_finished()));
        let [one, two] = frames;
        for outcome in [plotter.finish(one).unwrap(), run(plotter.finish_async(two))] {
            let FigureOutcome::Drawn(report) = outcome else { panic!("the buffers had grown") };
            assert_eq!(report.charts[0].plots[0].skipped, 1);
        }
        assert!(first.read().unwrap() == rendered.read().unwrap());
        assert!(run(second.read_async()) == rendered.read().unwrap());
        assert_eq!(run(plotter.describe_async(&figure)).charts[0].plots[0].points, 2);
    }
}
