//! OpenEXR, whose half floats the `image` crate cannot keep.

use std::io::Cursor;
use std::sync::Arc;

use exr::meta::header::Header;
use exr::prelude::{
    AnyChannel, AnyChannels, Compression, Encoding, FlatSamples, ImageAttributes, IntegerBounds,
    Layer, LayerAttributes, ReadChannels, ReadLayers, SampleType, Text, WritableImage, read,
};
use half::f16;

use super::{CodecError, check_decoded_bytes};
use crate::Alpha;
use crate::bitmap::{Channels, Depth, Format, Image, Sample};

const fn channel_names(channels: Channels) -> &'static [&'static str] {
    match channels {
        Channels::Gray => &["Y"],
        Channels::GrayAlpha => &["Y", "A"],
        Channels::Rgb => &["R", "G", "B"],
        Channels::Rgba => &["R", "G", "B", "A"],
    }
}

/// What a header says besides the size and the place of its pixels.
pub struct Attributes {
    image: ImageAttributes,
    layer: LayerAttributes,
    /// In the order of the image's channels.
    channels: Vec<String>,
    compression: Compression,
}

impl Attributes {
    fn of(header: &Header, channels: Vec<String>) -> Self {
        let layer = LayerAttributes {
            // These would be stale.
            layer_position: Default::default(),
            original_data_window: None,
            preview: None,
            multi_view_names: None,
            // A place is private.
            latitude: None,
            longitude: None,
            altitude: None,
            ..header.own_attributes.clone()
        };
        // A lossy method would lose more with each pass.
        use Compression::{PIZ, RLE, Uncompressed, ZIP1, ZIP16};
        let compression = match header.compression {
            lossless @ (Uncompressed | RLE | ZIP1 | ZIP16 | PIZ) => lossless,
            _ => Encoding::SMALL_LOSSLESS.compression,
        };
        Self { image: header.shared_attributes.clone(), layer, channels, compression }
    }

    pub fn stripped(&self) -> Self {
        Self {
            image: ImageAttributes { time_code: None, other: Default::default(), ..self.image },
            layer: LayerAttributes::default(),
            channels: self.channels.clone(),
            compression: self.compression,
        }
    }

    /// Those that change how the picture looks.
    pub fn visible(&self) -> impl Iterator<Item = &'static str> {
        const REC_709: [f32; 4] = [0.64, 0.6, 0.15, 0.3127];
        let has_primaries = self.image.chromaticities.is_some_and(|all| {
            let own = [all.red.x(), all.green.y(), all.blue.x(), all.white.x()];
            own.into_iter().zip(REC_709).any(|(own, usual)| (own - usual).abs() > 0.002)
        });
        let aspect = (self.image.pixel_aspect != 1.0).then_some("its pixel aspect ratio");
        aspect.into_iter().chain(has_primaries.then_some("its chromaticities"))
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
    let frame = header.shared_attributes.display_window;
    let (width, height) = (frame.size.x().try_into()?, frame.size.y().try_into()?);
    let mut image = Image::for_file(width, height, format.with_alpha(Alpha::Premultiplied))?;

    let reader = read().no_deep_data().largest_resolution_level().all_channels();
    let file = reader.first_valid_layer().all_attributes().from_chunks(chunks)?;
    let (planes, window) = (&file.layer_data.channel_data.list, header.data_window());
    for (channel, &at) in chosen.iter().enumerate() {
        match &planes[at].sample_data {
            FlatSamples::F16(plane) if is_half => paste(&mut image, channel, plane, window, frame),
            plane => paste(
                &mut image,
                channel,
                &plane.values_as_f32().collect::<Vec<_>>(),
                window,
                frame,
            ),
        }
    }
    image.omissions = omissions(&headers, header, &names, &chosen);
    let chosen_names = chosen.iter().map(|&at| names[at].clone()).collect();
    image.metadata.exr = Some(Arc::new(Attributes::of(header, chosen_names)));
    Ok(image)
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

/// Copies the part of one channel's `window` that lies in `frame`.
fn paste<T: Sample>(
    image: &mut Image,
    channel: usize,
    plane: &[T],
    window: IntegerBounds,
    frame: IntegerBounds,
) {
    let (count, width, height) = (image.format().channels.count(), image.width(), image.height());
    let left = i64::from(window.position.x()) - i64::from(frame.position.x());
    let top = i64::from(window.position.y()) - i64::from(frame.position.y());
    let samples = image.samples_mut();
    for (y, row) in (top..).zip(plane.chunks(window.size.x().max(1))) {
        for (x, &sample) in (left..).zip(row) {
            if (0..width.into()).contains(&x) && (0..height.into()).contains(&y) {
                samples[(y * i64::from(width) + x) as usize * count + channel] = sample;
            }
        }
    }
}

fn omissions(
    headers: &[Header],
    header: &Header,
    names: &[String],
    chosen: &[usize],
) -> Vec<String> {
    let unread = names.iter().enumerate().filter(|(at, _)| !chosen.contains(at));
    let unread: Vec<_> = unread.map(|(_, name)| name.as_str()).collect();
    let is_cropped = !header.shared_attributes.display_window.contains(header.data_window());
    let omissions = [
        (!unread.is_empty()).then(|| format!("the channels {}", unread.join(", "))),
        (headers.len() > 1).then(|| "the parts after the first".into()),
        is_cropped.then(|| "the pixels outside the display window".into()),
    ];
    omissions.into_iter().flatten().collect()
}

pub fn encode(image: &Image) -> Result<Vec<u8>, CodecError> {
    fn plane<T: Sample>(image: &Image, channel: usize) -> Option<Vec<T>> {
        let count = image.format().channels.count();
        Some(image.samples()?[channel..].iter().step_by(count).copied().collect())
    }
    let (kept, usual) = (image.metadata.exr.as_deref(), channel_names(image.format().channels));
    let own_names = kept.map(|kept| &kept.channels).filter(|names| names.len() == usual.len());
    let channels = usual.iter().enumerate().map(|(channel, &usual)| {
        let own = own_names.and_then(|names| Text::new_or_none(&names[channel]));
        let name = own.unwrap_or_else(|| usual.into());
        let halves = plane::<f16>(image, channel).map(FlatSamples::F16);
        let samples = halves.or_else(|| plane(image, channel).map(FlatSamples::F32));
        AnyChannel::new(name, samples.expect("the image has the file's stored format"))
    });
    let size = (image.width() as usize, image.height() as usize);
    let channels = AnyChannels::sort(channels.collect());
    let layer = Layer::new(size, LayerAttributes::default(), Encoding::SMALL_LOSSLESS, channels);
    let (mut file, mut bytes) = (exr::image::Image::from_layer(layer), Vec::new());
    if let Some(kept) = kept {
        let display_window = file.attributes.display_window;
        file.attributes = ImageAttributes { display_window, ..kept.image.clone() };
        file.layer_data.attributes = kept.layer.clone();
        file.layer_data.encoding.compression = kept.compression;
    }
    file.write().to_buffered(Cursor::new(&mut bytes))?;
    Ok(bytes)
}
