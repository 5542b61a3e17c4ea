//! Writing an EXR.

use std::io::Cursor;
use std::ops::Range;

use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, ImageAttributes, IntegerBounds, Layer,
    LayerAttributes, SampleType, Text, Vec2, WritableImage,
};
use half::f16;

use super::extras::Window;
use super::{Attributes, channel_names};
use crate::bitmap::file::{CodecError, Compression};
use crate::bitmap::format::Stored;
use crate::bitmap::{Channels, Image, Sample, with_sample};

pub fn encode(image: &Image, compression: Option<Compression>) -> Result<Vec<u8>, CodecError> {
    let (kept, extras) = (image.metadata.exr.as_deref(), image.metadata.exr_extras.as_deref());
    let frame = Window::of_size([image.width(), image.height()]);
    let extent = extras.map_or(frame.clone(), |extras| extras.extent());
    let overscanned = extras.and_then(|extras| extras.overscan.as_ref()).map(|overscan| {
        let mut whole = overscan.convert(image.format())?;
        whole.paste(image, extent.offset_of(&frame));
        Ok::<_, crate::Error>(whole)
    });
    let overscanned = overscanned.transpose()?;
    let whole = overscanned.as_ref().unwrap_or(image);
    let data = extras.map_or(frame.clone(), |extras| widened(&extras.data, whole, &extent));

    let names = names(image.format().channels, kept);
    let mut channels: Vec<_> = (names.iter().enumerate())
        .map(|(channel, name)| {
            let name = Text::new_or_none(name).expect("it came from an EXR, or is a constant");
            AnyChannel::new(name, samples(whole, channel, &extent, &data))
        })
        .collect();
    for plane in extras.iter().flat_map(|extras| &extras.planes) {
        let samples = match samples(&plane.samples, 0, &extent, &data) {
            FlatSamples::F32(bits) if plane.sample_type == SampleType::U32 => {
                FlatSamples::U32(bytemuck::cast_vec(bits))
            }
            floats => floats,
        };
        channels.push(AnyChannel::new(plane.name.clone(), samples));
    }

    let origin = extras.map_or([0; 2], |extras| extras.origin);
    let display_window = bounds(&frame, origin)?;
    let (mut shared, mut own) = match kept {
        Some(kept) => (kept.image.clone(), kept.layer.clone()),
        None => (ImageAttributes::new(display_window), LayerAttributes::default()),
    };
    own.original_data_window.take_if(|_| shared.display_window != display_window);
    shared.display_window = display_window;
    let data = bounds(&data, origin)?;
    own.layer_position = data.position;
    if let Some(density) = image.metadata.density {
        shared.pixel_aspect = density.aspect() as f32;
    }
    own.horizontal_density = image.resolution().map(|[across, _]| across as f32);
    if !image.metadata.keeps_location() {
        (own.latitude, own.longitude, own.altitude) = (None, None, None);
    }
    let usual = Encoding::SMALL_LOSSLESS;
    let compression = match (compression, kept) {
        (None, Some(kept)) => kept.compression,
        (Some(Compression::Fast), _) => exr::prelude::Compression::RLE,
        _ => usual.compression,
    };
    let channels = AnyChannels::sort(channels.into());
    let layer = Layer::new(data.size, own, Encoding { compression, ..usual }, channels);
    let mut bytes = Vec::new();
    exr::image::Image::new(shared, layer).write().to_buffered(Cursor::new(&mut bytes))?;
    sort_attributes(&mut bytes);
    Ok(bytes)
}

/// Those that the channels had, or else the usual ones in the same layer.
fn names(channels: Channels, kept: Option<&Attributes>) -> Vec<String> {
    let own = kept.map_or(&[][..], |kept| &kept.channels);
    let layer = own.first().map_or("", |name| &name[..name.rfind('.').map_or(0, |dot| dot + 1)]);
    let has_same_colors = (own.len() > 2) == channels.has_color();
    let name = |(channel, usual): (usize, &&str)| {
        let own = own.get(channel).filter(|_| has_same_colors);
        own.cloned().unwrap_or_else(|| format!("{layer}{usual}"))
    };
    channel_names(channels).iter().enumerate().map(name).collect()
}

fn bounds(window: &Window, origin: [i64; 2]) -> Result<IntegerBounds, CodecError> {
    let [x, y] = [0, 1].map(|axis| i32::try_from(origin[axis] + window.start()[axis]));
    let [width, height] = window.size().map(|side| side as usize);
    Ok(IntegerBounds::new(Vec2(x?, y?), (width, height)))
}

/// The data window, and any pixels that an operation has filled outside of it.
fn widened(data: &Window, whole: &Image, extent: &Window) -> Window {
    if data == extent {
        return data.clone();
    }
    let (count, mut data) = (whole.format().channels.count(), data.clone());
    with_sample!(whole.format().depth, T => {
        let rows = bytemuck::cast_slice::<_, T>(whole.bytes()).chunks(whole.layout.row_samples());
        for (y, row) in extent.0[1].clone().zip(rows) {
            let is_filled = |sample: &T| sample.to_value() != 0.0;
            let ends = row.iter().position(is_filled).zip(row.iter().rposition(is_filled));
            if let Some((first, last)) = ends {
                let [left, right] = [first, last].map(|at| extent.start()[0] + (at / count) as i64);
                data = data.union(&Window([left..right + 1, y..y + 1]));
            }
        }
    });
    data
}

/// One channel within `data`, of an image that covers `extent`.
fn samples(image: &Image, channel: usize, extent: &Window, data: &Window) -> FlatSamples {
    fn of<T: Sample>(
        image: &Image,
        channel: usize,
        [columns, rows]: [Range<usize>; 2],
    ) -> Option<Vec<T>> {
        let count = image.format().channels.count();
        let mut plane = Vec::with_capacity(columns.len() * rows.len());
        for row in
            image.samples()?.chunks(image.layout.row_samples()).take(rows.end).skip(rows.start)
        {
            let pixels = row[columns.start * count..columns.end * count].chunks_exact(count);
            plane.extend(pixels.map(|pixel: &[T]| pixel[channel]));
        }
        Some(plane)
    }
    let (start, size) = (extent.offset_of(data).map(|at| at as usize), data.size());
    let spans = [0, 1].map(|axis| start[axis]..start[axis] + size[axis] as usize);
    let halves = of::<f16>(image, channel, spans.clone()).map(FlatSamples::F16);
    let samples = halves.or_else(|| of(image, channel, spans).map(FlatSamples::F32));
    samples.expect("the image has the file's stored format")
}

/// The crate writes custom attributes in the order of a hash map, which differs from run to run.
fn sort_attributes(file: &mut [u8]) {
    const MAGIC_AND_VERSION_BYTES: usize = 8;
    let (mut rest, mut attributes) = (&file[MAGIC_AND_VERSION_BYTES..], Vec::new());
    // Each is a name, a type, a length and a value. An empty name ends them.
    while rest[0] != 0 {
        let tail = rest.splitn(3, |&byte| byte == 0).nth(2).and_then(<[u8]>::split_first_chunk);
        let (len, value) = tail.expect("the header was just written");
        let attribute;
        (attribute, rest) =
            rest.split_at(rest.len() - value.len() + u32::from_le_bytes(*len) as usize);
        attributes.push(attribute);
    }
    attributes.sort_unstable();
    let sorted = attributes.concat();
    file[MAGIC_AND_VERSION_BYTES..][..sorted.len()].copy_from_slice(&sorted);
}
