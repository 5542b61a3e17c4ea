//! XMP, edited in place so that all else stays as it was written.

use std::ops::Range;

use super::Metadata;

/// The parser's time grows with the square of an element's attributes.
const MAX_ATTRIBUTES: usize = 20_000;
const TIFF: &str = "http://ns.adobe.com/tiff/1.0/";
const EXIF: &str = "http://ns.adobe.com/exif/1.0/";
/// The starts of namespaces about gain maps, videos and other data that is appended to a JPEG.
const APPENDED: [&str; 4] = [
    "http://ns.adobe.com/hdr-gain-map/",
    "http://ns.adobe.com/xmp/note/",
    "http://ns.google.com/photos/1.0/camera/",
    "http://ns.google.com/photos/1.0/container/",
];

/// Whether a property or a keyword of this name says where a picture was taken.
pub fn is_location(name: &str) -> bool {
    // DJI's drones write "Longtitude".
    const PARTS: [&str; 6] = ["gps", "latitude", "longitude", "longtitude", "altitude", "location"];
    const WHOLE: [&str; 6] =
        ["city", "state", "provincestate", "country", "countrycode", "countryname"];
    let name = name.to_lowercase();
    WHOLE.contains(&&*name) || PARTS.iter().any(|part| name.contains(part))
}

/// Whether a property is about the pixels as they were stored.
fn is_stale(namespace: &str, name: &str) -> bool {
    match (namespace, name) {
        (TIFF, "ImageWidth" | "ImageLength") | (_, "Thumbnails") => true,
        (EXIF, "PixelXDimension" | "PixelYDimension" | "SubjectArea" | "SubjectLocation") => true,
        _ => APPENDED.iter().any(|start| namespace.starts_with(start)),
    }
}

pub struct Xmp {
    pub whole: String,
    pub without_location: String,
}

/// What to put in place of a range of the text.
struct Change {
    range: Range<usize>,
    text: &'static str,
    is_location: bool,
}

impl Xmp {
    fn parse(data: &[u8]) -> Option<Self> {
        let text = str::from_utf8(data).ok()?.trim_end_matches('\0');
        if text.matches('=').count() > MAX_ATTRIBUTES {
            return None;
        }
        let mut changes = Vec::new();
        let mut visit = |namespace: Option<&str>, name, range, value: Option<Range<usize>>| {
            let (namespace, change) =
                (namespace.unwrap_or(""), Change { range, text: "", is_location: false });
            if (namespace, name) == (TIFF, "Orientation") {
                changes.extend(value.map(|range| Change { range, text: "1", ..change }));
            } else if is_stale(namespace, name) {
                changes.push(change);
            } else if is_location(name) {
                changes.push(Change { is_location: true, ..change });
            }
        };
        let document = roxmltree::Document::parse(text).ok()?;
        for node in document.descendants().filter(roxmltree::Node::is_element) {
            let value = node.first_child().filter(roxmltree::Node::is_text).map(|it| it.range());
            visit(node.tag_name().namespace(), node.tag_name().name(), node.range(), value);
            for it in node.attributes() {
                // The crate's own range of a value is unreliable after a very long name or space.
                let start = text[it.range()].find(['"', '\'']).map(|at| it.range().start + at + 1);
                let value = start.map(|start| start..it.range().end - 1);
                visit(it.namespace(), it.name(), it.range(), value);
            }
        }
        Some(Self {
            whole: apply(text, changes.iter().filter(|change| !change.is_location)),
            without_location: apply(text, changes.iter()),
        })
    }

    pub fn has_location(&self) -> bool {
        self.whole.len() != self.without_location.len()
    }
}

/// The changes are in the text's order. One that lies within another is passed over.
fn apply<'a>(text: &str, changes: impl Iterator<Item = &'a Change>) -> String {
    let (mut changed, mut done) = (String::new(), 0);
    for change in changes {
        if let Some(between) = text.get(done..change.range.start) {
            changed.extend([between, change.text]);
            done = change.range.end;
        }
    }
    changed + &text[done..]
}

impl Metadata {
    pub fn read_xmp(&mut self, data: &[u8]) {
        match Xmp::parse(data) {
            Some(xmp) => self.xmp = Some(xmp.into()),
            // Its location could not be told from the rest.
            None => self.cannot_carry("its XMP data, which is damaged or too large"),
        }
    }
}
