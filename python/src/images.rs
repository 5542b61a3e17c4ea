//! Resizing, pixel operations and image files.

use std::path::PathBuf;

use pyo3::prelude::*;
use windrule::bitmap::{
    Bitmap, Channels, Depth, EncodeOptions, FileFormat, Format, Image, Op, ResizeOptions,
};
use windrule::tensor::{Dtype, ImageLayout, Tensor};
use windrule::{Alpha, Workload};

use crate::array::{self, Array};
use crate::error::{Error, Result, warn};
use crate::runtime::work;
use crate::{device, files};

const MAX_FILE_BYTES: u64 = 4 << 30;

/// An array of images, and which of its axes is the channels'.
pub struct Images {
    pub tensor: Tensor,
    pub layout: ImageLayout,
}

impl Images {
    /// Without a `layout`, the channels are along whichever axis is short enough. If that does not
    /// settle it, PyTorch's tensors are CHW and others HWC.
    pub fn new(name: &str, object: &Bound<'_, PyAny>, layout: Option<&str>) -> Result<Self> {
        let tensor = array::tensor(name, object)?;
        let is_torch = || object.hasattr("requires_grad");
        let layout = match (tensor.shape(), layout) {
            ([] | [_], _) => {
                return Err(array::wrong_shape(name, "(height, width), or more axes", &tensor));
            }
            (_, Some("chw")) => ImageLayout::Chw,
            (_, Some("hwc")) | ([_, _] | [.., (5..), _, ..=4], None) => ImageLayout::Hwc,
            (_, Some(other)) => {
                return Err(Error::value(format_args!(
                    "`layout` must be 'hwc' or 'chw', not {other:?}"
                )));
            }
            ([.., ..=4, _, (5..)], None) => ImageLayout::Chw,
            _ if is_torch()? => ImageLayout::Chw,
            ([.., ..=4], None) => ImageLayout::Hwc,
            _ => {
                return Err(array::wrong_shape(
                    name,
                    "of images with at most 4 channels, unless `layout` is given",
                    &tensor,
                ));
            }
        };
        Ok(Self { tensor, layout })
    }

    /// The same for one image.
    pub fn single(name: &str, object: &Bound<'_, PyAny>, layout: Option<&str>) -> Result<Self> {
        let image = Self::new(name, object, layout)?;
        match image.interleaved(&image.tensor)?.shape() {
            [_, _, 1..=4] => Ok(image),
            _ => Err(array::wrong_shape(name, "of one image with 1 to 4 channels", &image.tensor)),
        }
    }

    /// A view of `tensor`, which has this layout, whose last three axes are y, x and the channel.
    fn interleaved(&self, tensor: &Tensor) -> windrule::Result<Tensor> {
        let mut axes = Vec::from_iter(0..tensor.shape().len());
        match (&mut axes[..], self.layout) {
            ([_, _], _) => {
                return tensor.broadcast(&[&[1], tensor.shape()].concat())?.permuted(&[1, 2, 0]);
            }
            ([.., c, y, x], ImageLayout::Chw) => (*c, *y, *x) = (*y, *x, *c),
            _ => {}
        }
        tensor.permuted(&axes)
    }

    /// The inverse, as this array's type.
    fn restored(&self, interleaved: &Tensor) -> windrule::Result<Tensor> {
        let mut axes = Vec::from_iter(0..self.tensor.shape().len());
        if let ([.., y, x, c], ImageLayout::Chw) = (&mut axes[..], self.layout) {
            (*y, *x, *c) = (*c, *y, *x);
        }
        let view =
            if axes.len() == 2 { interleaved.select(2, 0) } else { interleaved.permuted(&axes) }?;
        let is_done = view.is_packed() && view.dtype() == self.tensor.dtype();
        if is_done { Ok(view) } else { view.converted(self.tensor.dtype()) }
    }

    /// Passes if the values can be read as colours, and gives the format of their bitmaps.
    pub fn format(&self, name: &str) -> Result<Format> {
        let channels = match self.interleaved(&self.tensor)?.shape() {
            [.., 1] => Channels::Gray,
            [.., 2] => Channels::GrayAlpha,
            [.., 3] => Channels::Rgb,
            [.., 4] => Channels::Rgba,
            _ => {
                return Err(array::wrong_shape(
                    name,
                    "of images with 1 to 4 channels",
                    &self.tensor,
                ));
            }
        };
        let depth = match self.tensor.dtype() {
            Dtype::U8 => Depth::U8,
            Dtype::U16 => Depth::U16,
            Dtype::F16 => Depth::F16,
            dtype if dtype.is_float() || dtype == Dtype::Bool => Depth::F32,
            dtype => {
                return Err(Error::of_type(format_args!(
                    "`{name}` must be of uint8, uint16, booleans or floats, which have a level for white, not {dtype}"
                )));
            }
        };
        Ok(Format::new(channels, depth))
    }

    /// A copy of one image, whose [`format`](Self::format) has passed.
    pub fn bitmap(&self) -> windrule::Result<Bitmap> {
        bitmap_of(&self.interleaved(&self.tensor)?)
    }
}

fn bitmap_of(image: &Tensor) -> windrule::Result<Bitmap> {
    match image.dtype() {
        Dtype::Bool | Dtype::Bf16 | Dtype::F64 => image.converted(Dtype::F32)?.to_bitmap(),
        _ => image.to_bitmap(),
    }
}

/// Puts each image of an interleaved batch through `edit`, as a bitmap.
fn map_bitmaps(
    images: &Tensor,
    edit: &dyn Fn(Bitmap) -> windrule::Result<Bitmap>,
) -> windrule::Result<Tensor> {
    match *images.shape() {
        [_, _, _] => Ok(Tensor::from(&edit(bitmap_of(images)?)?)),
        [len @ (2..), ..] => {
            let [head, tail] =
                [0..len / 2, len / 2..len].map(|half| map_bitmaps(&images.slice(0, half)?, edit));
            head?.joined(&tail?, 0)
        }
        _ => {
            let edited = map_bitmaps(&images.select(0, 0)?, edit)?;
            edited.reshaped(&[&[1], edited.shape()].concat())
        }
    }
}

#[pyfunction]
fn resize(
    images: &Bound<'_, PyAny>,
    size: (u32, u32),
    layout: Option<&str>,
    alpha_weighting: bool,
    linear_light: bool,
    device: Option<&Bound<'_, PyAny>>,
) -> Result<Array> {
    let (py, images, (height, width)) = (images.py(), Images::new("images", images, layout)?, size);
    let (named, shape) =
        (("images", &images.tensor), images.interleaved(&images.tensor)?.shape().to_vec());
    if shape[shape.len() - 3..shape.len() - 1].contains(&0) {
        return Err(array::wrong_shape("images", "of images that have pixels", &images.tensor));
    }
    if !(alpha_weighting || linear_light) || images.tensor.is_empty() {
        // The CPU is done before an upload would be.
        let job = |tensor: Tensor| tensor.resized(width, height, images.layout);
        return array::apply(py, named, device, Workload::default(), job);
    }
    images.format("images")?;
    let options =
        ResizeOptions::new().with_alpha_weighting(alpha_weighting).with_linear_light(linear_light);
    array::apply(py, named, device, Workload::default(), |tensor| {
        let resize = |bitmap: Bitmap| bitmap.resized(width, height, &options);
        images.restored(&map_bitmaps(&images.interleaved(&tensor)?, &resize)?)
    })
}

fn operation(name: &str, operands: &[f32]) -> Result<Op> {
    Ok(match (name, operands) {
        ("add", &[value]) => Op::Add(value),
        ("subtract", &[value]) => Op::Subtract(value),
        ("multiply", &[value]) => Op::Multiply(value),
        ("gamma", &[value]) => Op::Gamma(value),
        ("invert", []) => Op::Invert,
        ("monochrome", &[red, green, blue]) => Op::Monochrome([red, green, blue]),
        ("threshold", &[red, green, blue, alpha]) => Op::Threshold([red, green, blue, alpha]),
        ("matte_invert", []) => Op::MatteInvert,
        ("matte_color_diff", &[limit]) => Op::MatteColorDiff(limit),
        ("to_linear", []) => Op::ToLinear,
        ("to_srgb", []) => Op::ToSrgb,
        _ => {
            return Err(Error::value(format_args!(
                "`operations` has the unknown {name}{operands:?}"
            )));
        }
    })
}

#[pyfunction]
fn adjust(
    images: &Bound<'_, PyAny>,
    operations: Vec<(String, Vec<f32>)>,
    layout: Option<&str>,
    device: Option<&Bound<'_, PyAny>>,
) -> Result<Array> {
    let (py, images) = (images.py(), Images::new("images", images, layout)?);
    let ops: Vec<_> = operations
        .iter()
        .map(|(name, operands)| operation(name, operands))
        .collect::<Result<_>>()?;
    let pixels = images.tensor.len() / images.format("images")?.channels().count();
    let bytes = images.tensor.len() * images.tensor.dtype().bytes();
    let workload = match images.tensor.dtype() {
        Dtype::F64 => Workload::default(),
        _ => Workload::pixel_ops(pixels as u64, &ops) + Workload::transfer(2 * bytes as u64),
    };
    array::apply(py, ("images", &images.tensor), device, workload, |tensor| {
        if tensor.is_empty() {
            return tensor.converted(tensor.dtype());
        }
        let apply = |mut bitmap: Bitmap| bitmap.apply(&ops).map(|()| bitmap);
        images.restored(&map_bitmaps(&images.interleaved(&tensor)?, &apply)?)
    })
}

#[pyfunction]
fn imread(
    py: Python<'_>,
    path: Option<PathBuf>,
    contents: &[u8],
    device: Option<&Bound<'_, PyAny>>,
) -> Result<Array> {
    let placement = device::choose(device, &[], Workload::default())?;
    let (array, warnings) = work(py, || {
        let image = match &path {
            Some(path) => Image::decode(&files::read(path, MAX_FILE_BYTES)?)
                .map_err(|error| Error::value(format_args!("{}: {error}", path.display())))?,
            None => Image::decode(contents)?,
        };
        let mut warnings =
            Vec::from_iter(image.omissions().iter().map(|it| format!("left out: {it}")));
        // An array has no place for a profile.
        let image =
            image.to_srgb().inspect_err(|error| warnings.push(error.to_string())).unwrap_or(image);
        let image = image.convert(image.format().with_alpha(Alpha::Straight))?;
        let pixels = Tensor::from(&Bitmap::from_image(&placement.device, &image)?);
        let pixels = if pixels.shape()[2] == 1 { pixels.select(2, 0)? } else { pixels };
        Ok((placement.finish(pixels)?, warnings))
    })?;
    warnings.iter().try_for_each(|warning| warn(py, warning)).map(|()| array)
}

#[pyfunction]
fn imwrite(
    path: PathBuf,
    image: &Bound<'_, PyAny>,
    layout: Option<&str>,
    quality: u8,
) -> Result<()> {
    let file = FileFormat::from_path(&path).filter(|file| file.is_writable());
    let file = file.ok_or_else(|| {
        Error::value(format_args!(
            "`path` must end in .png, .jpg, .webp, .tif, .tga or .exr, not {}",
            path.display()
        ))
    })?;
    let (py, image) = (image.py(), Images::single("image", image, layout)?);
    let (format, extension) = (image.format("image")?, file.extension());
    let (stored, image) = (file.stored_format(format), work(py, || Ok(image.bitmap()?.read()?))?);
    if format.depth().is_float() && !stored.depth().is_float() {
        let (low, high) = work(py, || Ok(image.color_range().into_inner()))?;
        // Less than half a level is rounding.
        if low < -0.002 || high > 1.002 {
            warn(
                py,
                format_args!(
                    "`image` has values from {low} to {high}, and a .{extension} file clips them to 0 and 1"
                ),
            )?;
        }
    }
    if !stored.channels().has_alpha() && work(py, || Ok(*image.alpha_range().start() < 1.0))? {
        warn(py, format_args!("a .{extension} file has no alpha, so `image` is laid over white"))?;
    }
    work(py, || {
        files::replace(
            &path,
            &image.encode_with(file, &EncodeOptions::new().with_quality(quality))?,
        )
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(resize, module)?)?;
    module.add_function(wrap_pyfunction!(adjust, module)?)?;
    module.add_function(wrap_pyfunction!(imread, module)?)?;
    module.add_function(wrap_pyfunction!(imwrite, module)?)
}
