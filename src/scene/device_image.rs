//! A shared handle to pixels on a device, which a frame reads as they are when it is drawn.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::{Pod, cast_slice};
use parking_lot::{MappedRwLockReadGuard, RwLockReadGuard};

use crate::bitmap::{Bitmap, Format};
use crate::device::gpu::{Image, Memory};
use crate::{Alpha, Buffer, Device};

#[derive(Clone)]
pub struct DeviceImage {
    shared: Arc<Shared>,
    /// The address of something that lives as long as the pixels and stands for them alone.
    address: usize,
    /// What this handle takes the alpha for, whatever the source says.
    alpha: Option<Alpha>,
}

struct Shared {
    device: Device,
    size: [u32; 2],
    storage: Storage,
    /// A target's changes from frame to frame.
    is_straight: AtomicBool,
}

/// Where the pixels lie. The alpha of a format is not used.
pub enum Storage {
    /// Tightly packed rows.
    Buffer(Box<dyn Samples>, Format),
    /// A target on CUDA or OpenCL, whose rows are tightly packed too.
    Image(Image, Format),
    Texture(wgpu::Texture),
}

/// A [`Buffer`] of any type.
pub trait Samples: Send + Sync {
    /// `None` on the CPU back end.
    fn memory(&self) -> Option<&Memory>;

    /// Only on the CPU back end.
    fn bytes(&self) -> MappedRwLockReadGuard<'_, [u8]>;
}

impl<T: Pod + Send + Sync> Samples for Buffer<T> {
    fn memory(&self) -> Option<&Memory> {
        self.on_gpu().map(|(_, memory)| memory)
    }

    fn bytes(&self) -> MappedRwLockReadGuard<'_, [u8]> {
        RwLockReadGuard::map(self.on_host().read_recursive(), |values| cast_slice(values))
    }
}

impl DeviceImage {
    /// Its alpha is premultiplied at first.
    pub fn new(device: &Device, size: [u32; 2], storage: Storage) -> Self {
        let (device, is_straight) = (device.clone(), AtomicBool::new(false));
        let shared = Arc::new(Shared { device, size, storage, is_straight });
        Self { address: Arc::as_ptr(&shared).addr(), shared, alpha: None }
    }

    pub fn of_texture(device: &Device, texture: &wgpu::Texture) -> Self {
        Self::new(device, [texture.width(), texture.height()], Storage::Texture(texture.clone()))
    }

    pub fn of_bitmap(bitmap: &Bitmap) -> Self {
        let (words, format) = (bitmap.words(), bitmap.format());
        let storage = Storage::Buffer(Box::new(words.clone()), format);
        let image = Self::new(bitmap.device(), [bitmap.width(), bitmap.height()], storage);
        Self { address: words.address(), alpha: Some(format.alpha()), ..image }
    }

    pub fn size(&self) -> [u32; 2] {
        self.shared.size
    }

    pub fn device(&self) -> &Device {
        &self.shared.device
    }

    /// The same for handles that show the same pixels. It may be given out again once they are
    /// all gone, so keep a handle for as long as its key.
    pub fn key(&self) -> usize {
        // The address is that of whole words, which leaves two bits free.
        self.address | self.alpha.map_or(0, |alpha| 1 + alpha as usize)
    }

    pub fn storage(&self) -> &Storage {
        &self.shared.storage
    }

    /// How the colours relate to alpha at this moment.
    pub fn alpha(&self) -> Alpha {
        let is_straight = self.shared.is_straight.load(Ordering::Relaxed);
        self.alpha.unwrap_or(if is_straight { Alpha::Straight } else { Alpha::Premultiplied })
    }

    /// Tells all handles that the pixels have been rewritten with this alpha.
    pub fn set_alpha(&self, alpha: Alpha) {
        self.shared.is_straight.store(alpha == Alpha::Straight, Ordering::Relaxed);
    }

    pub fn override_alpha(&mut self, alpha: Alpha) {
        self.alpha = Some(alpha);
    }
}

impl fmt::Debug for DeviceImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size();
        write!(f, "DeviceImage({width}x{height} on {})", self.device().info().backend)
    }
}
