//! Parsing a file together with the images that it holds or refers to.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use usvg::roxmltree::Document;
use usvg::{ImageHrefResolver, ImageKind};

use super::budget::{Budget, Cost};
use super::links::{self, Links};
use super::meter::Meter;
use super::non_scaling::NonScaling;
use super::resources::{self, Resources};
use super::rewrite::{self, Texts};
use super::warning::Warnings;
use super::{ParseOptions, Warning, capture_log, embedded, expansion, filter, fonts, lint, source};
use crate::Result;
use crate::text::{Fonts, fallback};

/// usvg's tree, and what it cannot tell.
pub struct Parsed {
    pub tree: usvg::Tree,
    pub non_scaling: NonScaling,
    pub has_filter_functions: bool,
}

pub fn parse_tree(bytes: &[u8], options: &ParseOptions) -> Result<(Parsed, Warnings)> {
    options.check()?;
    let mut unshaped = Texts::new();
    loop {
        let (warnings, budget, meter, found, has_filter_functions) = Default::default();
        let parser = Parser {
            options,
            unshaped: &unshaped,
            warnings,
            budget,
            meter,
            found,
            has_filter_functions,
        };
        let (parsed, logged) = capture_log(|| parser.parse(bytes, &options.folders, 0));
        let (tree, non_scaling) = parsed?;
        let (mut warnings, found) = (parser.warnings.into_inner(), parser.found.into_inner());
        // Text that came out with boxes gets a second try, divided by font.
        if unshaped.is_empty() && !found.is_empty() {
            unshaped = found;
            continue;
        }
        warnings.extend(logged.into_iter().map(Warning::Parser));
        let has_filter_functions = parser.has_filter_functions.into_inner();
        return Ok((Parsed { tree, non_scaling, has_filter_functions }, warnings));
    }
}

fn has_text(document: &Document<'_>) -> bool {
    document.descendants().any(|node| matches!(node.tag_name().name(), "text" | "foreignObject"))
}

struct Parser<'a> {
    options: &'a ParseOptions,
    /// The texts that usvg drew with boxes in the last try, and those of this one.
    unshaped: &'a Texts,
    found: Mutex<Texts>,
    warnings: Mutex<Warnings>,
    budget: Mutex<Budget>,
    meter: Mutex<Meter>,
    has_filter_functions: Mutex<bool>,
}

impl Parser<'_> {
    /// `depth` is that of the element which shows this document as an image, if any.
    fn parse(
        &self,
        bytes: &[u8],
        folders: &[PathBuf],
        depth: u32,
    ) -> Result<(usvg::Tree, NonScaling)> {
        let text = source::decode(bytes)?;
        self.budget.lock().charge(Cost { bytes: text.len() as u64, ..Cost::default() }, depth)?;
        let document = source::parse_xml(&text)?;
        fallback::check().or_else(|error| if has_text(&document) { Err(error) } else { Ok(()) })?;
        let stylesheet = self.options.stylesheet.as_deref().filter(|_| depth == 0);
        if stylesheet.is_none()
            && self.unshaped.is_empty()
            && rewrite::is_plain(&document, self.options)
        {
            return self.convert(&document, &self.options.fonts(), folders, depth);
        }

        // Rewriting follows `use`, so a file that would never end is refused first.
        let cost = expansion::cost(document.root_element(), &Links::new(&document, &[]))?;
        Budget::default().charge(cost, depth)?;
        let rewritten = {
            let meter = self.meter.lock();
            let resources = Resources::new(folders, &meter);
            let rewritten =
                rewrite::rewrite(&document, self.options, stylesheet, self.unshaped, &resources)?;
            self.warnings.lock().extend(resources.into_warnings());
            rewritten
        };
        drop(document);
        self.convert(&source::parse_xml(&rewritten.text)?, &rewritten.fonts, folders, depth)
    }

    /// Hands usvg a document that it reads as a browser does.
    fn convert(
        &self,
        document: &Document<'_>,
        fonts: &Fonts,
        folders: &[PathBuf],
        depth: u32,
    ) -> Result<(usvg::Tree, NonScaling)> {
        if let Some(text) = filter::announce_edge_modes(document) {
            return self.convert(&source::parse_xml(&text)?, fonts, folders, depth);
        }
        let is_outermost = depth == 0;
        let depth = {
            let (root, sheets) = (document.root_element(), links::style_sheets(document));
            let links = Links::new(document, &sheets);
            let depth = self.budget.lock().charge(expansion::cost(root, &links)?, depth)?;
            lint::check(root, &links, &mut self.warnings.lock());
            depth
        };
        let read = |href: &str| resources::read(&resources::locate(href, None, folders)?);
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, _, _| self.image("data:", || Ok(bytes), depth)),
            resolve_string: Box::new(|href, _, _| {
                self.image(href, || read(href).map(Arc::new), depth)
            }),
        };
        let (options, font) = (self.options.to_usvg(), &fonts::Resolver::new(fonts));
        let resolvers = usvg::Resolvers { image_href, font };
        // usvg can panic on spans in different fonts, where one has a ligature that another lacks.
        let tree = catch_unwind(AssertUnwindSafe(|| {
            usvg::Tree::from_xmltree(document, &options, &resolvers)
        }))
        .map_err(|_| source::invalid("the parser, usvg, failed on it"))?;
        self.budget.lock().check()?;
        let tree = tree.map_err(|error| match error {
            usvg::Error::ParsingFailed(usvg::roxmltree::Error::NodesLimitReached) => {
                source::invalid("with its `use` references followed, it is over the limit of 1000000 elements, or of 1024 nested ones")
            }
            error => source::invalid(error),
        })?;
        *self.has_filter_functions.lock() |=
            !tree.filters().is_empty() && filter::mentions_functions(document.input_text());
        if font.has_fallen_back() {
            rewrite::texts_with_boxes(tree.root(), &mut self.found.lock());
        }
        if !lint::has_non_scaling_strokes(document) {
            return Ok((tree, NonScaling::default()));
        }
        // usvg copies the trees of images, so their paths have no lasting address.
        let find = || NonScaling::find(document.input_text(), &tree, options, fonts);
        let found = is_outermost.then(find).flatten();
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
