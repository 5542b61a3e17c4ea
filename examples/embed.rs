//! A small editor inside your own winit application, drawing into your own wgpu surface.
//!
//! It has 50,000 shapes to drag, wrapped text, cards with shadows, frosted glass and a live texture.
//! Run it with `cargo run --release --example embed`.

mod editor;

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use editor::{Editor, PAPER, SHAPES};
use windrule::kurbo::Point;
use windrule::wgpu::{self, CurrentSurfaceTexture};
use windrule::{Device, Picture, RenderOptions, Renderer, Target};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const VIDEO: wgpu::Extent3d = wgpu::Extent3d { width: 70, height: 50, depth_or_array_layers: 1 };

/// Stands for a video or a 3D viewport, which your own passes would draw.
fn new_video(gpu: &wgpu::Device) -> wgpu::Texture {
    gpu.create_texture(&wgpu::TextureDescriptor {
        label: Some("video"),
        size: VIDEO,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn play_video(queue: &wgpu::Queue, video: &wgpu::Texture, seconds: f32) {
    let texel = |index: u32| {
        let (x, y) = ((index % VIDEO.width) as f32 / 9.0, (index / VIDEO.width) as f32 / 9.0);
        let wave = (x + seconds).sin() + (y - 0.7 * seconds).sin() + (x.hypot(y) + seconds).sin();
        let [red, green, blue] =
            [0.0, 1.0, 2.0].map(|phase| (128.0 + 110.0 * (wave + phase).sin()) as u8);
        [red, green, blue, 255]
    };
    let texels: Vec<_> = (0..VIDEO.width * VIDEO.height).flat_map(texel).collect();
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * VIDEO.width), ..Default::default() };
    queue.write_texture(video.as_image_copy(), &texels, layout, VIDEO);
}

struct Graphics {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: wgpu::Device,
    queue: wgpu::Queue,
    device: Device,
    renderer: Renderer,
    video: wgpu::Texture,
    editor: Editor,
    started: Instant,
}

impl Graphics {
    async fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_inner_size(LogicalSize::new(900, 700));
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
        let (video, started) = (new_video(&gpu), Instant::now());
        let editor = Editor::new(Picture::from_wgpu(&device, &video)?, window.scale_factor());
        let mut graphics =
            Self { window, surface, config, gpu, queue, device, renderer, video, editor, started };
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

        play_video(&self.queue, &self.video, self.started.elapsed().as_secs_f32());
        let start = Instant::now();
        let scene = self.editor.frame(self.config.width.into(), self.window.scale_factor())?;
        let mut target = Target::from_wgpu(&self.device, &frame.texture)?;
        self.renderer.render(&scene, &mut target, &RenderOptions::new().with_background(PAPER))?;
        let milliseconds = 1e3 * start.elapsed().as_secs_f64();

        // Passes of your own could draw over `frame.texture` here.
        self.window.pre_present_notify();
        self.queue.present(frame);
        self.window.set_title(&format!("embed | {SHAPES} shapes | {milliseconds:.2} ms"));
        self.window.request_redraw();
        Ok(())
    }
}

#[derive(Default)]
struct App {
    graphics: Option<Graphics>,
    failure: Option<Box<dyn Error>>,
    pointer: Point,
    is_dragging: bool,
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
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                graphics.editor.type_text(event.text.as_deref().unwrap_or_default());
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.is_dragging = state.is_pressed();
                if self.is_dragging {
                    graphics.editor.press(self.pointer);
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let last = std::mem::replace(&mut self.pointer, Point::new(position.x, position.y));
                if self.is_dragging {
                    graphics.editor.drag(self.pointer - last);
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
                };
                graphics.editor.zoom(self.pointer, 1.15_f64.powf(lines));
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
