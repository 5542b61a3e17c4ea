//! windrule inside your own winit application, drawing into your own wgpu surface.
//!
//! The scene is built anew for every frame. Run it with `cargo run --release --example embed`.

use std::error::Error;
use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Instant;

use windrule::kurbo::{Affine, BezPath, Circle, Point, Stroke, Vec2};
use windrule::peniko::Color;
use windrule::peniko::color::{AlphaColor, Oklch};
use windrule::wgpu::{self, CurrentSurfaceTexture};
use windrule::{Device, RenderOptions, Renderer, Scene, Target};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const PETALS: u32 = 2000;
/// Each petal is a fill, an outline and a dot.
const PATHS: u32 = 3 * PETALS;
const NIGHT: Color = Color::from_rgb8(10, 10, 24);

/// A flower of radius 1 about the origin, with waves running through its petals.
fn draw_flower(scene: &mut Scene, seconds: f64) {
    let golden_angle = TAU * (3.0 - 5_f64.sqrt()) / 2.0;
    let outline = Stroke::new(0.05);
    for index in (1..=PETALS).rev() {
        let radius = (f64::from(index) / f64::from(PETALS)).powf(0.7);
        let angle = f64::from(index) * golden_angle + 0.05 * seconds;
        let wave = (11.0 * radius - 3.0 * angle - 1.3 * seconds).sin();

        let tip = Point::new(2.2 + 0.5 * wave, 0.5 * (7.0 * radius - 0.9 * seconds).sin());
        let mut petal = BezPath::new();
        petal.move_to(Point::ZERO);
        petal.curve_to((0.4, 0.8).into(), (1.4, 0.7).into(), tip);
        petal.curve_to((1.4, -0.7).into(), (0.4, -0.8).into(), Point::ZERO);
        petal.close_path();

        let place = Affine::translate(Vec2::new(0.85 * radius, 0.0))
            .pre_scale(0.008 + 0.045 * radius.sqrt())
            .then_rotate(angle);
        let hue = 95.0 - 190.0 * radius + 18.0 * wave + 25.0 * (0.2 * seconds).sin();
        let lightness = 0.88 - 0.38 * radius + 0.09 * wave;
        let shade = |lighter: f64| -> Color {
            AlphaColor::<Oklch>::new([lightness + lighter, 0.16, hue, 1.0].map(|x| x as f32))
                .convert()
        };
        scene.fill(&petal, shade(0.0)).transform(place);
        scene.stroke(&petal, &outline, shade(-0.25)).transform(place);
        scene.fill(&Circle::new(tip, 0.11), shade(0.25)).transform(place);
    }
}

struct Graphics {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: wgpu::Device,
    queue: wgpu::Queue,
    device: Device,
    renderer: Renderer,
    scene: Scene,
    started: Instant,
}

impl Graphics {
    async fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_inner_size(LogicalSize::new(800, 800));
        let window = Arc::new(event_loop.create_window(attributes)?);

        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await?;

        // Any device will do. This descriptor asks for what makes windrule fastest.
        let (gpu, queue) = adapter.request_device(&Device::wgpu_descriptor(&adapter)).await?;
        let device = Device::from_wgpu(gpu.clone(), queue.clone())?;
        let renderer = Renderer::new(&device);

        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("cannot present")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let (scene, started) = (Scene::new(), Instant::now());
        let mut graphics =
            Self { window, surface, config, gpu, queue, device, renderer, scene, started };
        graphics.fit_surface();
        Ok(graphics)
    }

    fn fit_surface(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.gpu, &self.config);
        self.window.request_redraw();
    }

    fn redraw(&mut self) -> Result {
        let frame = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                frame
            }
            CurrentSurfaceTexture::Occluded => return Ok(()),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Timeout => {
                self.fit_surface();
                return Ok(());
            }
            failure => return Err(format!("the surface failed: {failure:?}").into()),
        };

        let start = Instant::now();
        self.scene.clear();
        draw_flower(&mut self.scene, self.started.elapsed().as_secs_f64());

        let middle = Vec2::new(self.config.width.into(), self.config.height.into()) / 2.0;
        let view = Affine::scale(middle.x.min(middle.y)).then_translate(middle);
        let options = RenderOptions::new().with_view(view).with_background(NIGHT);
        let mut target = Target::from_wgpu(&self.device, &frame.texture)?;
        self.renderer.render(&self.scene, &mut target, &options)?;
        let milliseconds = 1e3 * start.elapsed().as_secs_f64();

        // Passes of your own could draw over `frame.texture` here.
        self.window.pre_present_notify();
        self.queue.present(frame);
        self.window.set_title(&format!("embed | {PATHS} paths | {milliseconds:.2} ms"));
        self.window.request_redraw();
        Ok(())
    }
}

#[derive(Default)]
struct App {
    graphics: Option<Graphics>,
    failure: Option<Box<dyn Error>>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match pollster::block_on(Graphics::new(event_loop)) {
            Ok(graphics) => self.graphics = Some(graphics),
            Err(error) => self.failure = Some(error),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(graphics) = &mut self.graphics else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => {
                event_loop.exit();
            }
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => graphics.fit_surface(),
            WindowEvent::RedrawRequested => self.failure = graphics.redraw().err(),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.failure.is_some() {
            event_loop.exit();
        }
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.graphics = None;
    }
}

fn main() -> Result {
    let mut app = App::default();
    EventLoop::new()?.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}
