//! Parsing a file together with the images that it holds or refers to.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use usvg::{ImageHrefResolver, ImageKind};

use super::budget::{Budget, Cost};
use super::non_scaling::NonScaling;
use super::warning::Warnings;
use super::{MAX_SVG_BYTES, ParseOptions, Warning, embedded, expansion, fonts, lint, source};
use crate::Result;
use crate::text::Fonts;

pub fn parse_tree(
    bytes: &[u8],
    options: &ParseOptions,
) -> Result<(usvg::Tree, NonScaling, Warnings)> {
    options.check()?;
    let (warnings, budget) = Default::default();
    let parser = Parser { options, fonts: &options.fonts(), warnings, budget };
    let (tree, non_scaling) = parser.parse(bytes, &options.folders, 0)?;
    Ok((tree, non_scaling, parser.warnings.into_inner()))
}

struct Parser<'a> {
    options: &'a ParseOptions,
    fonts: &'a Fonts,
    warnings: Mutex<Warnings>,
    budget: Mutex<Budget>,
}

impl Parser<'_> {
    /// `depth` is that of the element which shows this document as an image, if any.
    fn parse(
        &self,
        bytes: &[u8],
        folders: &[PathBuf],
        depth: u32,
    ) -> Result<(usvg::Tree, NonScaling)> {
        let is_outermost = depth == 0;
        let text = source::decode(bytes)?;
        self.budget.lock().charge(Cost { bytes: text.len() as u64, ..Cost::default() }, depth)?;
        let document = source::parse_xml(&text)?;
        let depth = self.budget.lock().charge(expansion::cost(&document)?, depth)?;
        lint::check(&document, &mut self.warnings.lock());

        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, _, _| self.image("data:", || Ok(bytes), depth)),
            resolve_string: Box::new(|href, _, _| {
                self.image(href, || read(href, folders).map(Arc::new), depth)
            }),
        };
        let resolvers = usvg::Resolvers { image_href, font: &fonts::resolver(self.fonts) };
        let mut options = self.options.to_usvg();
        options.style_sheet = options.style_sheet.filter(|_| is_outermost);
        let tree = usvg::Tree::from_xmltree(&document, &options, &resolvers);
        self.budget.lock().check()?;
        let tree = tree.map_err(|error| match error {
            usvg::Error::ParsingFailed(usvg::roxmltree::Error::NodesLimitReached) => {
                source::invalid("with its `use` references followed, it is over the limit of 1000000 elements, or of 1024 nested ones")
            }
            error => source::invalid(error),
        })?;
        if !lint::has_non_scaling_strokes(&document) {
            return Ok((tree, NonScaling::default()));
        }
        // usvg copies the trees of images, so their paths have no lasting address.
        let found =
            is_outermost.then(|| NonScaling::find(&text, &tree, options, self.fonts)).flatten();
        if found.is_none() {
            self.warnings.lock().insert(Warning::unsupported("vector-effect: non-scaling-stroke"));
        }
        Ok((tree, found.unwrap_or_default()))
    }

    /// The image in `file`, or else a warning.
    fn image(
        &self,
        reference: &str,
        file: impl FnOnce() -> Result<Arc<Vec<u8>>, String>,
        depth: u32,
    ) -> Option<ImageKind> {
        self.budget.lock().check().ok()?;
        let loaded = file().and_then(|file| {
            let identified = self.identify(file, depth);
            let identified = self.budget.lock().keep_refusal(identified);
            identified.map_err(|error| format!("it is no PNG, JPEG, GIF or WebP, and {error}"))
        });
        let skipped = |reason| Warning::ImageSkipped { reference: reference.into(), reason };
        loaded.map_err(|reason| self.warnings.lock().insert(skipped(reason))).ok()
    }

    fn identify(&self, file: Arc<Vec<u8>>, depth: u32) -> Result<ImageKind> {
        let raster = embedded::raster_image(&file, &mut self.budget.lock());
        // As in browsers, an SVG that is used as an image may refer to no file.
        raster.unwrap_or_else(|| self.parse(&file, &[], depth).map(|(it, _)| ImageKind::SVG(it)))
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
