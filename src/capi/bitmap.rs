//! Pixels on a device, and their files.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use parking_lot::RwLock;

use super::args::{Extensible, StructOut, check_bytes, elements, known, mirror, output};
use super::buffer::WrBuffer;
use super::device::{WrDevice, device_of};
use super::files;
use super::handle::{Mut, create, free, handle, read, write};
use super::status::{Result, WrStatus, call, warn};
use crate::Alpha;
use crate::bitmap::{Bitmap, Channels, Depth, FileFormat, Format, Image, with_sample};

const MAX_FILE_BYTES: u64 = 4 << 30;

/// Pixels on a device: interleaved and tightly packed, top row first.
pub struct WrBitmap(RwLock<Bitmap>);
handle!(WrBitmap(Bitmap), "bitmap");

/// The samples of one pixel. The value is their number.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrChannels {
    Gray = 1,
    GrayAlpha = 2,
    Rgb = 3,
    Rgba = 4,
}
mirror!(WrChannels <=> Channels: Gray, GrayAlpha, Rgb, Rgba);

/// The type of one sample. Integers stand for the range from 0 to 1.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrDepth {
    U8 = 0,
    U16 = 1,
    /// IEEE binary16.
    F16 = 2,
    F32 = 3,
}
mirror!(WrDepth <=> Depth: U8, U16, F16, F32);

/// How colours relate to their alpha.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrAlpha {
    /// Independent of it, as PNG wants.
    Straight = 0,
    /// Multiplied by it already, as compositors want.
    Premultiplied = 1,
}
mirror!(WrAlpha <=> Alpha: Premultiplied, Straight);

/// What a pixel is made of.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrFormat {
    channels: MaybeUninit<WrChannels>,
    depth: MaybeUninit<WrDepth>,
    /// Without an alpha channel it makes no difference.
    alpha: MaybeUninit<WrAlpha>,
}

impl WrFormat {
    fn checked(self) -> Result<Format> {
        let format = Format::new(known(self.channels)?.into(), known(self.depth)?.into());
        Ok(format.with_alpha(known(self.alpha)?.into()))
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrBitmapInfo {
    struct_size: usize,
    /// The size of all its pixels.
    bytes: usize,
    width: u32,
    height: u32,
    format: WrFormat,
}

// SAFETY: It holds only numbers.
unsafe impl Extensible for WrBitmapInfo {}

fn bytes_of(bitmap: &Bitmap) -> usize {
    bitmap.width() as usize * bitmap.height() as usize * bitmap.format().pixel_bytes()
}

/// Allocates pixels whose samples are all zero.
#[unsafe(no_mangle)]
pub extern "C" fn wr_bitmap_new(
    device: Option<&WrDevice>,
    width: u32,
    height: u32,
    format: WrFormat,
    out: Option<&mut MaybeUninit<*mut WrBitmap>>,
) -> WrStatus {
    create(out, || Ok(Bitmap::new(&device_of(device)?, width, height, format.checked()?)?))
}

/// Copies samples within their device. The buffer's type must be that of the format's depth.
#[unsafe(no_mangle)]
pub extern "C" fn wr_bitmap_from_buffer(
    samples: Option<&WrBuffer>,
    width: u32,
    height: u32,
    format: WrFormat,
    out: Option<&mut MaybeUninit<*mut WrBitmap>>,
) -> WrStatus {
    create(out, || {
        let (samples, format) = (read(samples)?, format.checked()?);
        let bitmap = with_sample!(format.depth(), T => {
            Bitmap::from_buffer(width, height, format.channels(), samples.of::<T>()?)?
        });
        Ok(bitmap.with_alpha(format.alpha()))
    })
}

/// Reads a PNG, JPEG, WebP, TIFF, TGA, GIF or EXR file with its own channels and depth, and warns of
/// what else it holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_bitmap_load(
    device: Option<&WrDevice>,
    file: *const c_char,
    out: Option<&mut MaybeUninit<*mut WrBitmap>>,
) -> WrStatus {
    create(out, || {
        // SAFETY: The caller lends a string.
        let (path, device) = (unsafe { files::path(file) }?, device_of(device)?);
        let image = Image::decode(&files::read(path, MAX_FILE_BYTES)?)?;
        // A bitmap holds what a TGA does: pixels alone.
        let color = match image.icc_profile() {
            Some(_) => Some("the ICC profile"),
            None => (!image.color_space_fits(FileFormat::Tga)).then_some("its colour space"),
        };
        let omissions = image.omissions_in(FileFormat::Tga);
        let omissions = omissions.iter().map(String::as_str).chain(color);
        warn(omissions.map(|omission| format!("left out {omission}")));
        Ok(Bitmap::from_image(&device, &image)?)
    })
}

/// Writes a PNG, JPEG, WebP, TIFF, TGA or EXR file, by its extension, in the nearest format that it
/// has. No transfer function is applied. A failure leaves an existing file as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_bitmap_save(
    bitmap: Option<&WrBitmap>,
    file: *const c_char,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a string.
        let (path, bitmap) = (unsafe { files::path(file) }?, read(bitmap)?);
        let unknown = || files::unknown_extension(path, ".png, .jpg, .webp, .tif, .tga or .exr");
        let format = FileFormat::from_path(path).filter(|format| format.is_writable());
        files::write(path, &bitmap.read()?.encode(format.ok_or_else(unknown)?)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_bitmap_info(
    bitmap: Option<&WrBitmap>,
    out: *mut WrBitmapInfo,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let (out, bitmap) = (unsafe { StructOut::new(out) }?, read(bitmap)?);
        let format = WrFormat {
            channels: MaybeUninit::new(bitmap.format().channels().into()),
            depth: MaybeUninit::new(bitmap.format().depth().into()),
            alpha: MaybeUninit::new(bitmap.format().alpha().into()),
        };
        let (width, height) = (bitmap.width(), bitmap.height());
        out.write(WrBitmapInfo { struct_size: 0, bytes: bytes_of(&bitmap), width, height, format });
        Ok(())
    })
}

/// Overwrites all the pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_bitmap_write(
    bitmap: Mut<'_, WrBitmap>,
    data: *const c_void,
    bytes: usize,
) -> WrStatus {
    call(|| {
        let mut bitmap = write(bitmap)?;
        check_bytes(bytes, bytes_of(&bitmap))?;
        // SAFETY: The caller lends `bytes` at `data`.
        Ok(bitmap.write(unsafe { elements(data, bytes) }?)?)
    })
}

/// Waits for earlier work, and copies all the pixels to the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_bitmap_read(
    bitmap: Option<&WrBitmap>,
    data: *mut c_void,
    bytes: usize,
) -> WrStatus {
    call(|| {
        let bitmap = read(bitmap)?;
        check_bytes(bytes, bytes_of(&bitmap))?;
        // SAFETY: The caller lends room for `bytes` at `data`.
        unsafe { output(data.cast(), bytes) }?.copy_from_slice(bitmap.read()?.bytes());
        Ok(())
    })
}

/// The same picture in another format, by way of the host. Integers clamp, a picture that loses its
/// alpha is laid over white, and no transfer function is applied.
#[unsafe(no_mangle)]
pub extern "C" fn wr_bitmap_convert(
    bitmap: Option<&WrBitmap>,
    format: WrFormat,
    out: Option<&mut MaybeUninit<*mut WrBitmap>>,
) -> WrStatus {
    create(out, || {
        let (bitmap, format) = (read(bitmap)?, format.checked()?);
        Ok(Bitmap::from_image(bitmap.device(), &bitmap.read()?.convert(format)?)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_bitmap_free(bitmap: Option<Box<WrBitmap>>) {
    free(bitmap);
}
