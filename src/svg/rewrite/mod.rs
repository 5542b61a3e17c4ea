//! Writing a document again with only what usvg reads as a browser does.
//!
//! The result has no CSS to speak of: each element carries its computed values as attributes.
//! Labels have become `text`, and what was linked from other files lies within it.

mod attributes;
mod element;
mod links;
mod measure;
mod source;
mod survey;
mod text;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use usvg::roxmltree::{Document, NodeId};

use self::source::Source;
use super::css::{Media, Scope, Style};
use super::resources::Resources;
use super::{ParseOptions, Warning};
use crate::Result;
use crate::text::Fonts;

pub use survey::is_plain;
pub use text::{Texts, texts_with_boxes};

/// The other SVG files that one drawing may take elements from.
const MAX_DOCUMENTS: usize = 256;

pub struct Rewritten {
    pub text: String,
    /// With those that the document declares.
    pub fonts: Fonts,
}

/// `stylesheet` is the user's. The `unshaped` texts are divided so that usvg can shape them.
pub fn rewrite(
    document: &Document<'_>,
    options: &ParseOptions,
    stylesheet: Option<&str>,
    unshaped: &Texts,
    resources: &Resources<'_>,
) -> Result<Rewritten> {
    // Slots that are filled as links are met, so that every document outlives the writer.
    let texts = vec![OnceCell::<String>::new(); MAX_DOCUMENTS];
    let documents = Vec::from_iter(texts.iter().map(|_| OnceCell::new()));
    let parse = |index: usize, text: String| {
        let parsed = super::source::parse_xml(texts[index].get_or_init(|| text))?;
        Ok(documents[index].get_or_init(|| parsed))
    };
    let media = source::media(document.root_element(), options);
    let mut writer = Writer {
        out: String::with_capacity(document.input_text().len()),
        options,
        resources,
        parse: &parse,
        media,
        fonts: options.fonts(),
        unshaped,
        id_prefix: unused_prefix(document.input_text()),
        ids: 0,
        elements: 0,
        linked: HashMap::new(),
        imported: HashMap::new(),
        pending: Vec::new(),
        copying: Vec::new(),
        measuring: 0,
        is_contextual: false,
        missing_fonts: HashMap::new(),
        animations: HashSet::new(),
    };
    let source = writer.read_source(document, None, stylesheet);
    let place = Place { source: &source, scope: &Scope::default(), keeps_ids: true, depth: 1 };
    writer.element(
        document.root_element(),
        None,
        &Rc::new(Style::initial(media, &options.font_family)),
        place,
    )?;
    resources.meter.check()?;
    Ok(Rewritten { text: writer.out, fonts: writer.fonts })
}

struct Writer<'a> {
    out: String,
    options: &'a ParseOptions,
    resources: &'a Resources<'a>,
    /// Parses the linked document of that number.
    parse: &'a dyn Fn(usize, String) -> Result<&'a Document<'a>>,
    media: Media,
    fonts: Fonts,
    unshaped: &'a Texts,
    /// For the ids that we make up, which are numbered.
    id_prefix: String,
    ids: u64,
    elements: u64,
    /// By the file that refers to them and its words for them. `None` for one that cannot be read.
    linked: HashMap<(Option<PathBuf>, String), Option<Rc<Source<'a>>>>,
    /// Our ids for the elements of linked documents, by the document's number.
    imported: HashMap<(usize, NodeId), String>,
    /// Those of them that are yet to be written.
    pending: Vec<(Rc<Source<'a>>, NodeId)>,
    /// The targets of the `use` elements that are being copied.
    copying: Vec<(usize, NodeId)>,
    /// How many of the open elements will be measured, and so must hold all that they draw.
    measuring: u32,
    /// Whether the copy in hand could differ from its original.
    is_contextual: bool,
    /// By family in lower case. Each is given only once some text asks for that family.
    missing_fonts: HashMap<String, Warning>,
    animations: HashSet<String>,
}

/// Where an element is being written from.
#[derive(Clone, Copy)]
struct Place<'p, 'a> {
    source: &'p Rc<Source<'a>>,
    scope: &'p Scope,
    /// Copies and imports have no ids of their own.
    keeps_ids: bool,
    depth: u32,
}

impl Writer<'_> {
    fn new_id(&mut self) -> String {
        self.ids += 1;
        format!("{}{}", self.id_prefix, self.ids)
    }
}

fn unused_prefix(text: &str) -> String {
    let dashes = |rest: &str| rest.bytes().take_while(|&it| it == b'-').count();
    let most = text.split("windrule").skip(1).map(dashes).max().unwrap_or(0);
    format!("windrule{}", "-".repeat(most.min(64) + 1))
}
