//! What an EXR's header says besides the size and the place of its pixels.

use exr::meta::header::Header;
use exr::prelude::{Compression, ImageAttributes, LayerAttributes};

use crate::bitmap::file::color::Primaries;

/// These are about how the file is stored, or have a form of their own in other formats.
const UNNAMED: [&str; 20] = [
    "altitude",
    "channels",
    "chromaticities",
    "chunkCount",
    "compression",
    "dataWindow",
    "displayWindow",
    "dwaCompressionLevel",
    "latitude",
    "lineOrder",
    "longitude",
    "name",
    "pixelAspectRatio",
    "preview",
    "screenWindowCenter",
    "screenWindowWidth",
    "software",
    "tiles",
    "type",
    "xDensity",
];

#[derive(Clone)]
pub struct Attributes {
    pub(super) image: ImageAttributes,
    pub(super) layer: LayerAttributes,
    /// In the order of the image's channels.
    pub(super) channels: Vec<String>,
    pub(super) compression: Compression,
    /// Of those that only an EXR can hold, sorted.
    names: Vec<String>,
}

impl Attributes {
    pub(super) fn of(header: &Header, channels: Vec<String>) -> Self {
        let names = header.all_named_attributes().map(|(name, _)| name.escape_ascii().to_string());
        let mut names: Vec<_> = names.filter(|name| !UNNAMED.contains(&&**name)).collect();
        names.sort_unstable();
        // It would show the old pixels.
        let layer = LayerAttributes { preview: None, ..header.own_attributes.clone() };
        let image = header.shared_attributes.clone();
        Self { image, layer, channels, compression: header.compression, names }
    }

    pub fn stripped(&self) -> Self {
        let LayerAttributes { multi_view_names, view_name, environment_map, .. } =
            self.layer.clone();
        Self {
            image: ImageAttributes { time_code: None, other: Default::default(), ..self.image },
            // These say what the channels and the pixels stand for.
            layer: LayerAttributes {
                multi_view_names,
                view_name,
                environment_map,
                ..Default::default()
            },
            channels: self.channels.clone(),
            compression: self.compression,
            names: Vec::new(),
        }
    }

    pub fn primaries(&self) -> Option<Primaries> {
        let all = self.image.chromaticities?;
        let points = [all.white, all.red, all.green, all.blue].map(|point| [point.x(), point.y()]);
        Some(Primaries(bytemuck::cast(points)))
    }

    pub fn without_primaries(&self) -> Self {
        let mut others = self.clone();
        others.image.chromaticities = None;
        others
    }

    pub fn has_location(&self) -> bool {
        self.layer.latitude.or(self.layer.longitude).or(self.layer.altitude).is_some()
    }

    /// What a file of another format would lack.
    pub fn loss(&self, keeps_location: bool) -> Option<String> {
        let location = (keeps_location && self.has_location()).then_some("its location");
        let names: Vec<_> = self.names.iter().map(String::as_str).chain(location).collect();
        (!names.is_empty()).then(|| format!("its EXR attributes ({})", names.join(", ")))
    }
}
