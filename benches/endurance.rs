//! Memory over 10,000 frames of ever new scenes, glyphs, images and sizes, on every back end that is available.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, Circle, Rect, Stroke, Vec2};
use windrule::peniko::{
    Blob, Color, FontData, Gradient, ImageAlphaType, ImageBrush, ImageData, ImageFormat,
};
use windrule::text::{Glyph, GlyphRun};
use windrule::{Backend, Device, RenderOptions, Renderer, Result, Scene, Target};

const FRAMES: u32 = 10_000;
const FRAMES_A_LINE: u32 = 2000;

static HEAP_BYTES: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: Every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        HEAP_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Up to 200 discs, with a gradient, a clip and, in every seventh frame, a blur.
fn drawing(frame: u32) -> Scene {
    let (mut scene, page) = (Scene::new(), Rect::new(0.0, 0.0, 256.0, 256.0));
    let sky = Gradient::new_linear((0.0, 0.0), (0.0, f64::from(frame % 256)));
    scene.fill(&page, &sky.with_stops([Color::WHITE, Color::BLACK]));
    scene.push_clip(&Circle::new(page.center(), f64::from(60 + frame % 67)));
    if frame.is_multiple_of(7) {
        let mut blur = Filter::new(page);
        blur.add(Effect::Blur { input: Input::SOURCE, deviation: Vec2::splat(1.5) });
        scene.push_filter(&blur, Affine::IDENTITY);
    } else {
        scene.push_group(0.8);
    }
    for disc in 0..frame * 37 % 200 {
        let centre = (f64::from(disc * 61 % 256), f64::from((disc + frame) * 97 % 256));
        let color = Color::from_rgb8(disc as u8, frame as u8, 99);
        scene.stroke(&Circle::new(centre, 8.0), &Stroke::new(2.0), color);
    }
    scene.pop_layer();
    scene.pop_layer();
    scene
}

/// That drawing, under an image and the glyphs of a font that no earlier frame had.
fn scene(frame: u32) -> Result<Scene> {
    let mut scene = Scene::new();
    scene.append(&drawing(frame), Affine::IDENTITY);
    let (format, alpha_type, data) =
        (ImageFormat::Rgba8, ImageAlphaType::Alpha, vec![frame as u8; 4 * 64 * 64].into());
    let image = ImageBrush::new(ImageData { data, format, alpha_type, width: 64, height: 64 });
    scene.fill(&Rect::new(0.0, 0.0, 64.0, 64.0), &image);
    let font = FontData::new(Blob::new(Arc::new(dejavu::sans::regular())), 0);
    let glyphs = (0..20).map(|n| Glyph::new((20 * frame + n) % 5000, (f64::from(12 * n), 14.0)));
    scene.fill_glyphs(&GlyphRun::new(&font, 8.0 + f64::from(frame) / 1e3, glyphs)?, Color::BLACK);
    Ok(scene)
}

/// What Linux counts as resident, which takes in a driver's own memory.
fn resident_kib() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    line.split_whitespace().next().map(String::from)
}

fn main() -> Result<()> {
    println!(
        "| Back end | Frames | Device, KiB | Heap, KiB | Resident, KiB |\n|---|--:|--:|--:|--:|"
    );
    for device in Backend::ALL.iter().rev().filter_map(|&backend| Device::open(backend).ok()) {
        let (mut renderer, mut device_bytes, mut heap_bytes) = (Renderer::new(&device), 0, 0);
        for frame in 1..=FRAMES {
            let mut target = Target::new(&device, 16 + frame * 53 % 241, 16 + frame * 71 % 239)?;
            let stats = renderer.render(&scene(frame)?, &mut target, &RenderOptions::new())?;
            device_bytes = stats.device_bytes.max(device_bytes);
            heap_bytes = HEAP_BYTES.load(Relaxed).max(heap_bytes);
            if frame.is_multiple_of(FRAMES_A_LINE) {
                let (backend, resident) =
                    (device.info().backend, resident_kib().unwrap_or_default());
                let (on_device, on_heap) = (device_bytes >> 10, heap_bytes >> 10);
                println!("| {backend} | {frame} | {on_device} | {on_heap} | {resident} |");
                (device_bytes, heap_bytes) = (0, 0);
            }
        }
    }
    Ok(())
}
