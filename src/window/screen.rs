//! Getting a frame onto the window.

use std::num::NonZeroU32;
use std::sync::Arc;

use wgpu::CurrentSurfaceTexture;
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::failure;
use crate::{Backend, Device, Error, Result, Target};

type Draw<'a> = &'a mut dyn FnMut(&mut Target) -> Result<()>;

pub trait Screen {
    fn device(&self) -> &Device;

    /// Shows what `draw` makes. That is not called if the window cannot take a frame now, and
    /// then a redraw follows when it can.
    fn present(&mut self, size: PhysicalSize<u32>, draw: Draw<'_>) -> Result<()>;
}

pub fn open(window: &Arc<Window>, backend: Option<Backend>) -> Result<Box<dyn Screen>> {
    let is_hardware =
        |adapter: &wgpu::Adapter| adapter.get_info().device_type != wgpu::DeviceType::Cpu;
    Ok(match backend {
        Some(Backend::Wgpu) => Box::new(Swapchain::open(window, find_adapter(window)?)?),
        Some(backend) => Box::new(HostCopy::new(window, Device::open(backend)?)?),
        None => match find_adapter(window) {
            Ok(found) if is_hardware(&found.1) => Box::new(Swapchain::open(window, found)?),
            _ => Box::new(HostCopy::new(window, Device::cpu())?),
        },
    })
}

/// Frames stay on the GPU if windrule opened `device` with wgpu and it can present to `window`.
pub fn open_for(window: &Arc<Window>, device: &Device) -> Result<Box<dyn Screen>> {
    if let Some((instance, adapter)) = device.wgpu_origin()
        && let Ok(surface) = instance.create_surface(window.clone())
        && adapter.is_surface_supported(&surface)
    {
        return Ok(Box::new(Swapchain::new(window, surface, adapter, device.clone())?));
    }
    Ok(Box::new(HostCopy::new(window, device.clone())?))
}

/// The best adapter that can present to `window`, which need not be the machine's best.
fn find_adapter(window: &Arc<Window>) -> Result<(wgpu::Surface<'static>, wgpu::Adapter)> {
    let instance = crate::device::wgpu_instance();
    let found = instance.create_surface(window.clone()).ok().and_then(|surface| {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).ok()?;
        Some((surface, adapter))
    });
    found.ok_or_else(|| Error::Unavailable {
        backend: Backend::Wgpu,
        reason: "no Vulkan, Metal or DX12 adapter can draw on this display".into(),
    })
}

/// Frames are drawn straight into the window's own textures.
struct Swapchain {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// False when the surface must be configured before it gives another texture.
    is_sound: bool,
    gpu: wgpu::Device,
    queue: wgpu::Queue,
    device: Device,
    window: Arc<Window>,
}

impl Swapchain {
    fn open(
        window: &Arc<Window>,
        (surface, adapter): (wgpu::Surface<'static>, wgpu::Adapter),
    ) -> Result<Self> {
        let (gpu, queue) =
            pollster::block_on(adapter.request_device(&Device::wgpu_descriptor(&adapter)))
                .map_err(failure)?;
        Self::new(window, surface, &adapter, Device::from_wgpu(gpu, queue)?)
    }

    fn new(
        window: &Arc<Window>,
        surface: wgpu::Surface<'static>,
        adapter: &wgpu::Adapter,
        device: Device,
    ) -> Result<Self> {
        use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
        let offered = surface.get_capabilities(adapter).formats;
        let config = [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb]
            .into_iter()
            .find(|format| offered.contains(format))
            .zip(surface.get_default_config(adapter, 1, 1))
            .map(|(format, config)| wgpu::SurfaceConfiguration {
                format,
                present_mode: wgpu::PresentMode::AutoVsync,
                desired_maximum_frame_latency: 1,
                ..config
            })
            .ok_or_else(|| failure("the display offers no 8-bit RGBA format"))?;
        let (gpu, queue) = device.as_wgpu().ok_or(Error::WrongDevice("surface"))?;
        let (gpu, queue) = (gpu.clone(), queue.clone());
        Ok(Self { surface, config, is_sound: false, gpu, queue, device, window: window.clone() })
    }

    fn configure(&mut self, size: PhysicalSize<u32>) -> Result<()> {
        (self.config.width, self.config.height) = size.into();
        // Outside a scope, wgpu panics.
        let scope = self.gpu.push_error_scope(wgpu::ErrorFilter::Validation);
        self.surface.configure(&self.gpu, &self.config);
        pollster::block_on(scope.pop()).map_or(Ok(()), |error| Err(failure(error)))
    }
}

impl Screen for Swapchain {
    fn device(&self) -> &Device {
        &self.device
    }

    fn present(&mut self, size: PhysicalSize<u32>, draw: Draw<'_>) -> Result<()> {
        let was_sound = std::mem::take(&mut self.is_sound);
        if !was_sound || (self.config.width, self.config.height) != size.into() {
            self.configure(size)?;
        }
        let (frame, is_optimal) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => (frame, true),
            CurrentSurfaceTexture::Suboptimal(frame) => (frame, false),
            CurrentSurfaceTexture::Occluded => return Ok(()),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated => {
                self.window.request_redraw();
                return Ok(());
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err(failure("its surface was lost"));
            }
        };
        draw(&mut Target::from_wgpu(&self.device, &frame.texture)?)?;
        self.window.pre_present_notify();
        self.queue.present(frame);
        self.is_sound = is_optimal;
        Ok(())
    }
}

/// Frames are read from the device and handed to the window system as pixels.
struct HostCopy {
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
    target: Target,
}

impl HostCopy {
    fn new(window: &Arc<Window>, device: Device) -> Result<Self> {
        let context = softbuffer::Context::new(window.clone()).map_err(failure)?;
        let surface = softbuffer::Surface::new(&context, window.clone()).map_err(failure)?;
        Ok(Self { surface, target: Target::new(&device, 1, 1)? })
    }
}

impl Screen for HostCopy {
    fn device(&self) -> &Device {
        self.target.device()
    }

    fn present(&mut self, size: PhysicalSize<u32>, draw: Draw<'_>) -> Result<()> {
        let (Some(width), Some(height)) =
            (NonZeroU32::new(size.width), NonZeroU32::new(size.height))
        else {
            return Ok(());
        };
        if (self.target.width(), self.target.height()) != size.into() {
            self.target = Target::new(self.device(), size.width, size.height)?;
        }
        draw(&mut self.target)?;

        let (rgba, window) = (self.target.read()?, self.surface.window().clone());
        self.surface.resize(width, height).map_err(failure)?;
        let mut buffer = self.surface.buffer_mut().map_err(failure)?;
        for (pixel, &[red, green, blue, _]) in buffer.iter_mut().zip(rgba.as_chunks().0) {
            *pixel = u32::from_be_bytes([0, red, green, blue]);
        }
        window.pre_present_notify();
        buffer.present().map_err(failure)
    }
}
