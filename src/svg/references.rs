//! Parsing a file together with the images that it holds or refers to.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use usvg::{ImageHrefResolver, ImageKind};

use super::warning::Warnings;
use super::{MAX_SVG_BYTES, ParseOptions, Warning, fonts, source, survey};
use crate::Result;
use crate::bitmap::FileFormat;

pub fn parse_tree(
    bytes: &[u8],
    options: &ParseOptions,
    warnings: &Mutex<Warnings>,
) -> Result<usvg::Tree> {
    let text = source::decode(bytes)?;
    let document = source::parse_xml(&text)?;
    survey::survey(&document, &mut warnings.lock());

    let or_warn = |reference: &str, loaded: Result<ImageKind, String>| {
        loaded
            .map_err(|reason| {
                warnings
                    .lock()
                    .insert(Warning::ImageSkipped { reference: reference.into(), reason })
            })
            .ok()
    };
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, bytes, _, _| {
            or_warn("data:", identify(bytes, options, warnings))
        }),
        resolve_string: Box::new(|href, _, _| {
            or_warn(
                href,
                read(href, &options.folders)
                    .and_then(|bytes| identify(Arc::new(bytes), options, warnings)),
            )
        }),
    };
    let resolvers = usvg::Resolvers { image_href, font: &fonts::resolver(&options.fonts) };
    usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &resolvers)
        .map_err(source::invalid)
}

fn identify(
    bytes: Arc<Vec<u8>>,
    options: &ParseOptions,
    warnings: &Mutex<Warnings>,
) -> Result<ImageKind, String> {
    match FileFormat::detect(&bytes) {
        Some(FileFormat::Png) => Ok(ImageKind::PNG(bytes)),
        Some(FileFormat::Jpeg) => Ok(ImageKind::JPEG(bytes)),
        Some(FileFormat::Gif) => Ok(ImageKind::GIF(bytes)),
        Some(FileFormat::WebP) => Ok(ImageKind::WEBP(bytes)),
        _ => {
            // As in browsers, an SVG that is used as an image may refer to no file.
            let options = ParseOptions::new().with_fonts(options.fonts.clone());
            let tree = parse_tree(&bytes, &options, warnings);
            tree.map(ImageKind::SVG)
                .map_err(|error| format!("it is no PNG, JPEG, GIF or WebP, and {error}"))
        }
    }
}

/// Reads the file that `href` names, if it lies in one of `folders` once links are followed.
fn read(href: &str, folders: &[PathBuf]) -> Result<Vec<u8>, String> {
    let href = href.trim();
    let name = href.strip_prefix("file://").unwrap_or(href);
    if name.contains("://") || name.starts_with("//") || name.starts_with(r"\\") {
        return Err("the network is never read".into());
    }
    let Some(base) = folders.first() else { return Err("this drawing may read no files".into()) };
    // References are URLs, but many editors write plain paths.
    let unescaped = percent_decode_str(name).decode_utf8_lossy();
    let path =
        fs::canonicalize(base.join(name)).or_else(|_| fs::canonicalize(base.join(&*unescaped)));
    let path = path.map_err(|error| error.to_string())?;

    let holds_it =
        |folder: &Path| fs::canonicalize(folder).is_ok_and(|folder| path.starts_with(folder));
    if !folders.iter().any(|folder| holds_it(folder)) {
        return Err("it lies outside the drawing's folder and the allowed resources".into());
    }
    match fs::metadata(&path) {
        Ok(file) if !file.is_file() => Err("it is not a file".into()),
        Ok(file) if file.len() > MAX_SVG_BYTES => {
            Err(format!("it is over {MAX_SVG_BYTES} bytes long"))
        }
        _ => fs::read(&path).map_err(|error| error.to_string()),
    }
}
