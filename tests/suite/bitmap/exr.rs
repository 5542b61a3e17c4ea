//! What an EXR holds besides its picture.

use std::io::Cursor;

use exr::meta::attribute::Chromaticities;
use exr::prelude::{
    AnyChannel, AnyChannels, AttributeValue, Compression, Encoding, FlatSamples, IntegerBounds,
    Layer, ReadChannels, ReadLayers, Vec2, WritableImage,
};
use windrule::bitmap::{Edit, FileFormat, Image, Op, Processor, ResizeOptions};

use super::values;
use crate::cli::Desk;
use crate::support::devices;

type Plate = exr::image::Image<Layer<AnyChannels<FlatSamples>>>;

fn plate(size: (usize, usize), channels: &[(&str, FlatSamples)]) -> Plate {
    let channels = channels.iter().map(|(name, samples)| AnyChannel::new(*name, samples.clone()));
    let encoding = Encoding { compression: Compression::PXR24, ..Encoding::SMALL_LOSSLESS };
    Plate::from_encoded_channels(size, encoding, AnyChannels::sort(channels.collect()))
}

fn bytes(plate: &Plate) -> Vec<u8> {
    let mut bytes = Vec::new();
    plate.write().to_buffered(Cursor::new(&mut bytes)).unwrap();
    bytes
}

fn read(bytes: &[u8]) -> Plate {
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    reader.first_valid_layer().all_attributes().from_buffered(Cursor::new(bytes)).unwrap()
}

fn floats(samples: &[f32]) -> FlatSamples {
    FlatSamples::F32(samples.into())
}

/// The first column of the data window, and each channel's samples in the order of their names.
fn contents(image: &Image) -> (i32, Vec<FlatSamples>) {
    let layer = read(&image.encode(FileFormat::Exr).unwrap()).layer_data;
    let samples = layer.channel_data.list.into_iter().map(|channel| channel.sample_data);
    (layer.attributes.layer_position.x(), samples.collect())
}

#[test]
fn attributes_are_kept_in_one_order_but_not_the_place() {
    let mut plate = plate((2, 2), &[("Z", floats(&[0.5; 4]))]);
    plate.attributes.pixel_aspect = 2.0;
    let own = &mut plate.layer_data.attributes;
    (own.owner, own.latitude) = (Some("us".into()), Some(48.0));
    own.other.extend(["a", "b", "c", "d", "e"].map(|name| (name.into(), AttributeValue::I32(1))));
    let desk = Desk::new();
    desk.write("a.exr", bytes(&plate));

    desk.expect("image a.exr --scale 0.5 --strict -o b.exr", 0, "--keep-location");
    let Plate { attributes, layer_data: layer } = read(&desk.read("b.exr"));
    assert_eq!((attributes.pixel_aspect, layer.encoding.compression), (2.0, Compression::PXR24));
    assert_eq!(layer.channel_data.list[0].name.to_string(), "Z");
    assert!(layer.attributes.owner.is_some() && layer.attributes.latitude.is_none());
    desk.expect("image a.exr --scale 0.5 -o c.exr", 0, "--keep-location");
    assert!(desk.read("b.exr") == desk.read("c.exr"));

    desk.expect("image a.exr --keep-location --compression balanced -o d.exr", 0, "");
    let layer = read(&desk.read("d.exr")).layer_data;
    assert_eq!(
        (layer.attributes.latitude, layer.encoding.compression),
        (Some(48.0), Compression::ZIP16)
    );
    desk.expect("image a.exr --to-srgb -o b.png", 0, "its EXR attributes (a, b, c, d, e, owner)");
}

#[test]
fn further_channels_and_overscan_follow_the_picture() {
    let ids = [7, 7, u32::MAX - 1, u32::MAX - 1, 9, 9];
    let channels = [
        ("Y", floats(&[1.0, 3.0, 5.0, 7.0, 9.0, 11.0])),
        ("Z", floats(&[2.0, 2.0, 4.0, 6.0, 8.0, 8.0])),
        ("id", FlatSamples::U32(ids.into())),
    ];
    let mut plate = plate((6, 1), &channels);
    plate.attributes.display_window = IntegerBounds::new((0, 0), (4, 1));
    plate.layer_data.attributes.layer_position = Vec2(-2, 0);
    let image = Image::decode(&bytes(&plate)).unwrap();
    assert_eq!(values(&image), [5.0, 7.0, 9.0, 11.0]);
    assert_eq!(image.omissions_in(FileFormat::Tiff).len(), 2);

    for device in devices() {
        let edit = |edits: &[Edit]| Processor::new(device).edit(&image, edits).unwrap();
        let halved =
            edit(&[Edit::Apply(vec![Op::Add(1.0)]), Edit::Resize([2, 1], ResizeOptions::new())]);
        let wanted = [
            floats(&[3.0, 7.0, 11.0]),
            floats(&[2.0, 5.0, 8.0]),
            FlatSamples::U32(vec![7, ids[2], 9]),
        ];
        assert_eq!(contents(&halved), (-1, wanted.into()));
        assert!(halved.omissions_in(FileFormat::Exr).is_empty());
        let cropped = edit(&[Edit::Crop { origin: [1, 0], size: [1, 1] }]);
        assert_eq!(
            contents(&cropped),
            (0, vec![floats(&[7.0]), floats(&[6.0]), FlatSamples::U32(vec![ids[2]])])
        );
    }
}

#[test]
fn a_data_window_grows_only_to_hold_new_pixels() {
    let mut plate = plate((1, 1), &[("Y", floats(&[0.25]))]);
    plate.attributes.display_window = IntegerBounds::new((10, 0), (3, 1));
    plate.layer_data.attributes.layer_position = Vec2(11, 0);
    let image = Image::decode(&bytes(&plate)).unwrap();
    let mut processor = Processor::new(&windrule::Device::cpu());
    let mut after = |op| contents(&processor.edit(&image, &[Edit::Apply(vec![op])]).unwrap());
    assert_eq!(after(Op::Multiply(-2.0)), (11, vec![floats(&[-0.5])]));
    assert_eq!(after(Op::Invert), (10, vec![floats(&[1.0, 0.75, 1.0])]));
}

#[test]
fn chromaticities_are_kept_or_converted() {
    let mut plate =
        plate((1, 1), &[("R", floats(&[1.0])), ("G", floats(&[0.0])), ("B", floats(&[0.0]))]);
    let [red, green, blue, white] =
        [Vec2(0.713, 0.293), Vec2(0.165, 0.83), Vec2(0.128, 0.044), Vec2(0.32168, 0.33767)];
    plate.attributes.chromaticities = Some(Chromaticities { red, green, blue, white });
    let image = Image::decode(&bytes(&plate)).unwrap();
    let kept = read(&image.encode(FileFormat::Exr).unwrap()).attributes.chromaticities;
    assert_eq!(kept, plate.attributes.chromaticities);
    // The first column of the matrix from ACEScg to sRGB's primaries.
    let converted = values(&Image::decode(&image.encode(FileFormat::Tiff).unwrap()).unwrap());
    let is_near =
        converted.iter().zip([1.705, -0.1303, -0.024]).all(|(a, b)| (a - b).abs() < 0.002);
    assert!(is_near, "{converted:?}");
}
