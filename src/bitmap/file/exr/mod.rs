//! OpenEXR, whose half floats the `image` crate cannot keep.

mod attributes;
mod extras;
mod write;

use std::io::Cursor;
use std::sync::Arc;

use exr::meta::BlockDescription;
use exr::meta::attribute::LevelMode;
use exr::prelude::{AnyChannel, FlatSamples, ReadChannels, ReadLayers, SampleType, read};

pub use self::attributes::Attributes;
pub use self::extras::Extras;
use self::extras::{Plane, Window};
pub use self::write::encode;
use super::metadata::Density;
use super::{CodecError, check_decoded_bytes};
use crate::Alpha;
use crate::bitmap::format::Layout;
use crate::bitmap::{Channels, Depth, Format, Image, Sample};

const fn channel_names(channels: Channels) -> &'static [&'static str] {
    match channels {
        Channels::Gray => &["Y"],
        Channels::GrayAlpha => &["Y", "A"],
        Channels::Rgb => &["R", "G", "B"],
        Channels::Rgba => &["R", "G", "B", "A"],
    }
}

pub fn size(bytes: &[u8]) -> Result<[u32; 2], CodecError> {
    let chunks = exr::block::read(Cursor::new(bytes), false)?;
    let header = chunks.headers().first().ok_or("it has no header")?;
    let size = header.shared_attributes.display_window.size;
    Ok([size.x().try_into()?, size.y().try_into()?])
}

pub fn decode(bytes: &[u8]) -> Result<Image, CodecError> {
    let chunks = exr::block::read(Cursor::new(bytes), false)?;
    let headers = chunks.headers().to_vec();
    let header = headers.iter().find(|header| !header.deep).ok_or("deep data is not supported")?;
    let pixels = header.layer_size.area() as u64;
    check_decoded_bytes(pixels.saturating_mul(header.channels.bytes_per_pixel as u64))?;
    let names: Vec<_> =
        header.channels.list.iter().map(|channel| channel.name.to_string()).collect();
    let (channels, chosen) = choose_channels(&names)?;
    let is_half = chosen.iter().all(|&at| header.channels.list[at].sample_type == SampleType::F16);
    let format = Format::new(channels, if is_half { Depth::F16 } else { Depth::F32 });
    let format = format.with_alpha(Alpha::Premultiplied);
    let display = header.shared_attributes.display_window;
    let frame = Window::within(display, display);
    let ([width, height], data) = (frame.size(), Window::within(header.data_window(), display));
    Layout::new(data.size()[0], data.size()[1], format)?;
    let mut image = Image::for_file(width, height, format)?;

    let reader = read().no_deep_data().largest_resolution_level().all_channels();
    let file = reader.first_valid_layer().all_attributes().from_chunks(chunks)?;
    let list = &file.layer_data.channel_data.list;
    let fill = |image: &mut Image, window: &Window| {
        for (channel, &at) in chosen.iter().enumerate() {
            match &list[at].sample_data {
                FlatSamples::F16(halves) if is_half => paste(image, window, channel, halves, &data),
                FlatSamples::F32(floats) => paste(image, window, channel, floats, &data),
                other => {
                    paste(image, window, channel, &other.values_as_f32().collect::<Vec<_>>(), &data)
                }
            }
        }
    };
    fill(&mut image, &frame);

    let further = list.iter().enumerate().filter(|(at, _)| !chosen.contains(at));
    let further: Vec<_> = further.map(|(_, channel)| channel).collect();
    let further_names: Vec<_> = further.iter().map(|channel| channel.name.to_string()).collect();
    let extent = data.union(&frame);
    let omissions = [
        (!further.is_empty()).then(|| format!("the channels {}", further_names.join(", "))),
        (extent != frame).then(|| "the pixels outside the display window".into()),
    ];
    image.omissions.extend(omissions.into_iter().flatten());
    let mut extras = Extras {
        origin: [display.position.x(), display.position.y()].map(i64::from),
        size: frame.size(),
        data: data.clamped(frame.size()),
        overscan: None,
        planes: Vec::new(),
        omissions: Vec::new(),
    };
    // Windows that are far apart could take any amount of memory between them.
    let [across, down] = extent.size();
    let area = u64::from(across) * u64::from(down);
    let are_near = area <= 16 * (pixels + u64::from(width) * u64::from(height));
    let bytes = area.saturating_mul(header.channels.bytes_per_pixel as u64);
    if are_near && Layout::new(across, down, format).is_ok() && check_decoded_bytes(bytes).is_ok() {
        if extent != frame {
            fill(extras.overscan.insert(Image::blank(across, down, format)?), &extent);
        }
        let planes = further.iter().map(|channel| plane(channel, &extent, &data));
        extras.planes = planes.collect::<Result<_, _>>()?;
        (extras.data, extras.omissions) = (data, image.omissions.clone());
    }

    let has_levels = matches!(header.blocks, BlockDescription::Tiles(it) if it.level_mode != LevelMode::Singular);
    image.omissions.extend(has_levels.then(|| "its smaller levels of detail".into()));
    image.omissions.extend((headers.len() > 1).then(|| "the parts after the first".into()));
    let aspect = f64::from(header.shared_attributes.pixel_aspect);
    let per_inch = header.own_attributes.horizontal_density.map(f64::from);
    let resolution = per_inch.and_then(|across| Density::per_inch([across, across * aspect]));
    image.metadata.density = resolution.or(Density::of_aspect(aspect));
    let chosen_names = chosen.iter().map(|&at| names[at].clone()).collect();
    image.metadata.exr = Some(Arc::new(Attributes::of(header, chosen_names)));
    image.metadata.exr_extras = Some(Arc::new(extras));
    Ok(image)
}

fn plane(
    channel: &AnyChannel<FlatSamples>,
    extent: &Window,
    data: &Window,
) -> crate::Result<Plane> {
    fn image_of<T: Sample>(samples: &[T], extent: &Window, data: &Window) -> crate::Result<Image> {
        let [width, height] = extent.size();
        let mut image = Image::blank(width, height, Format::new(Channels::Gray, T::DEPTH))?;
        paste(&mut image, extent, 0, samples, data);
        Ok(image)
    }
    let (sample_type, samples) = match &channel.sample_data {
        FlatSamples::F16(halves) => (SampleType::F16, image_of(halves, extent, data)),
        FlatSamples::F32(floats) => (SampleType::F32, image_of(floats, extent, data)),
        FlatSamples::U32(bits) => {
            (SampleType::U32, image_of::<f32>(bytemuck::cast_slice(bits), extent, data))
        }
    };
    Ok(Plane { name: channel.name.clone(), sample_type, samples: samples? })
}

/// The picture's channels, and where each is in `names`.
fn choose_channels(names: &[String]) -> Result<(Channels, Vec<usize>), CodecError> {
    let in_layer = |layer: &str| {
        let find = |name| names.iter().position(|other| other.strip_prefix(layer) == Some(name));
        [Channels::Rgba, Channels::Rgb, Channels::GrayAlpha, Channels::Gray].into_iter().find_map(
            |channels| {
                let places = channel_names(channels).iter().map(|&name| find(name));
                // With chroma beside it, Y is not the whole picture.
                Some((channels, places.collect::<Option<_>>()?)).filter(|_| find("RY").is_none())
            },
        )
    };
    let layers: Vec<_> = names.iter().filter_map(|name| name.strip_suffix('R')).collect();
    let found = in_layer("").or_else(|| match (&layers[..], names) {
        (_, [_]) => Some((Channels::Gray, vec![0])),
        ([only], _) => in_layer(only),
        // Blender's name for the finished picture among its passes.
        _ => in_layer(layers.iter().find(|layer| layer.ends_with(".Combined."))?),
    });
    Ok(found.ok_or_else(|| {
        format!("it is unclear which channels are the picture: {}", names.join(", "))
    })?)
}

/// Copies what fits of `samples`, which cover `data`, into one channel of an image of `window`.
fn paste<T: Sample>(
    image: &mut Image,
    window: &Window,
    channel: usize,
    samples: &[T],
    data: &Window,
) {
    let (count, width, height) = (image.format().channels.count(), image.width(), image.height());
    let ([left, top], pixels) = (window.offset_of(data), image.samples_mut());
    for (y, row) in (top..).zip(samples.chunks(data.size()[0].max(1) as usize)) {
        for (x, &sample) in (left..).zip(row) {
            if (0..width.into()).contains(&x) && (0..height.into()).contains(&y) {
                pixels[(y * i64::from(width) + x) as usize * count + channel] = sample;
            }
        }
    }
}
