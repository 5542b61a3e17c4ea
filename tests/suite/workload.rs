//! Which jobs repay a GPU. These are estimates from sizes: nothing is timed.

use windrule::Workload;
use windrule::bitmap::{Channels, Depth, Format, Op, ResizeOptions};
use windrule::chart::{Chart, Figure, Plot};
use windrule::svg::Drawing;

const BLURRED: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
    <filter id="f"><feGaussianBlur stdDeviation="1"/></filter>
    <rect width="100" height="100" filter="url(#f)"/></svg>"#;

fn drawn(text: &str, width: u32) -> Workload {
    let drawing = Drawing::parse(text.as_bytes()).unwrap();
    drawing.workload(&drawing.fit(Some(width), None).unwrap())
}

#[test]
fn only_a_large_job_repays_a_gpu() {
    let plain = BLURRED.replace(r#"filter="url(#f)""#, "");
    let off_the_page = BLURRED.replace("<rect", r#"<rect x="500""#);
    let rgba = Format::new(Channels::Rgba, Depth::U8);
    let scatter = |rows, size| {
        let plot = Plot::scatter(vec![0.0; rows], vec![0.0; rows]).with_size(size);
        Figure::new(960, 600).with_chart(Chart::new().with_plot(plot)).workload()
    };
    for (name, workload, repays) in [
        ("a small blur", drawn(BLURRED, 512), false),
        ("a large blur", drawn(BLURRED, 32_768), true),
        ("many small blurs", drawn(BLURRED, 512).times(10_000), true),
        ("a large blur off the page", drawn(&off_the_page, 32_768), false),
        ("pixels that only need reading back", drawn(&plain, 60_000), false),
        ("a photo", Workload::resize(1 << 24, 1 << 22, rgba, &ResizeOptions::new()), false),
        ("curves", Workload::pixel_ops(1 << 28, &[Op::ToLinear, Op::ToSrgb]), true),
        ("a small mesh", Workload::catmull_clark(10_000, 2), false),
        ("a large mesh", Workload::catmull_clark(10_000, 7), true),
        ("a small chart", scatter(10_000, 3.0), false),
    ] {
        assert_eq!(workload.repays_gpu_beside(16), repays, "{name}");
    }
    let blur = drawn(BLURRED, 4096);
    assert!(blur.repays_gpu_beside(2) && !blur.repays_gpu_beside(64));
    assert!(scatter(2_000_000, 12.0).repays_gpu_beside(2));
    assert!(!scatter(2_000_000, 2.0).repays_gpu_beside(2), "small markers are splatted");
}

#[test]
#[cfg(target_os = "linux")]
fn auto_loads_no_driver_for_a_small_job() {
    let desk = crate::cli::Desk::new();
    desk.write("t.csv", "x,y\n1,2\n2,3\n");
    desk.write("blur.svg", BLURRED);
    let looks_for_a_gpu = |arguments: &str| {
        // The dynamic linker names each library that it looks for.
        let mut command = desk.command(arguments);
        command.env("LD_DEBUG", "libs").env("RAYON_NUM_THREADS", "1");
        String::from_utf8_lossy(&command.output().unwrap().stderr).contains("libvulkan")
    };
    for job in [
        "render good.svg -o a.png",
        "render good.svg blur.svg --out-dir png",
        "image a.png --scale 0.5 -o b.png",
        "mesh --grid 9x9 --catmull-clark 1 --info",
        "plot t.csv -o t.png --width 200 --height 200",
    ] {
        assert!(!looks_for_a_gpu(job), "{job}");
    }
    // These fail after the choice, so that they take no time.
    for job in ["render blur.svg --width 8192 -o no/a.png", "mesh --grid 20000x20000 --info"] {
        assert!(looks_for_a_gpu(job) || cfg!(not(target_env = "gnu")), "{job}");
    }
}
