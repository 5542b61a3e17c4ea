//! Reading style sheets, with their imports and conditions.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, StyleSheetParser, match_ignore_ascii_case,
};

use super::condition::{is_supported, matches_media};
use super::rules::Rule;
use super::selector::{Namespaces, Selectors};
use super::{Declaration, FontFace, Media, Parsed, Rules, take_keyword, take_rest};
use crate::svg::Warning;
use crate::svg::resources::Resources;

/// The place of what is in no layer, which wins over every layer.
const UNLAYERED: u32 = u32::MAX;
/// The steps that keeping a rule costs. It is mostly a limit on memory.
const RULE_STEPS: usize = 128;

/// Whose sheet it is. A later one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A browser's defaults, which even attributes override.
    Browser,
    Author,
}

/// The sheets of one document, as they are read.
pub struct Sheets<'a> {
    resources: &'a Resources<'a>,
    media: Media,
    rules: Vec<Rule>,
    /// Each layer's place, by its parent's places and its own name.
    layers: HashMap<(Vec<u32>, String), u32>,
    /// The files that are being read, outermost first.
    importing: Vec<PathBuf>,
    /// Of blocks and imports together.
    depth: u64,
    pub font_faces: Vec<FontFace>,
    /// The names of `@keyframes` rules.
    pub animations: HashSet<String>,
}

/// What a rule takes from the rules and the sheet that it lies in.
#[derive(Clone)]
struct Setting<'a> {
    origin: Origin,
    file: Option<&'a Path>,
    layer: Vec<u32>,
    selectors: Option<Rc<Selectors>>,
}

impl<'a> Sheets<'a> {
    pub fn new(resources: &'a Resources<'a>, media: Media) -> Self {
        let (rules, layers, importing, font_faces, animations) = Default::default();
        Self { resources, media, rules, layers, importing, depth: 0, font_faces, animations }
    }

    pub fn matches_media(&self, queries: &str) -> bool {
        matches_media(&mut Parser::new(queries), self.media)
    }

    /// Adds a sheet that lies in `file`, or with `None` in the drawing.
    pub fn add(&mut self, text: &str, origin: Origin, file: Option<&Path>) {
        self.read(text, Setting { origin, file, layer: Vec::new(), selectors: None });
    }

    /// Adds the sheet that `referrer` links to.
    pub fn link(&mut self, href: &str, referrer: Option<&Path>) {
        self.import(
            href,
            &Setting { origin: Origin::Author, file: referrer, layer: Vec::new(), selectors: None },
        );
    }

    pub fn take_rules(&mut self) -> Rules {
        Rules::new(std::mem::take(&mut self.rules))
    }

    fn import(&mut self, href: &str, setting: &Setting<'_>) {
        let Some(file) = self.resources.load_or_warn(href, setting.file) else { return };
        // As in browsers, an import that closes a loop is left out.
        if file.path.as_ref().is_some_and(|path| self.importing.contains(path)) {
            return;
        }
        let open = self.importing.len();
        self.importing.extend(file.path.clone());
        let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
        self.read(
            &text,
            Setting { file: file.path.as_deref().or(setting.file), ..setting.clone() },
        );
        self.importing.truncate(open);
    }

    fn read(&mut self, text: &str, setting: Setting<'_>) {
        self.resources.meter.spend(text.len());
        let mut namespaces = Namespaces::default();
        self.nested(&mut namespaces, setting, |block| {
            let mut input = Parser::new(text);
            let mut rules = StyleSheetParser::new(&mut input, block);
            while let Some(rule) = rules.next().filter(|_| !rules.parser.is_spent()) {
                rule.unwrap_or_else(|(_, text, _)| rules.parser.skip(text));
            }
        });
    }

    fn nested(
        &mut self,
        namespaces: &mut Namespaces,
        setting: Setting<'_>,
        read: impl FnOnce(&mut Block<'_, 'a>),
    ) {
        self.depth += 1;
        if self.resources.meter.allows_value(0, self.depth) {
            let mut block = Block { sheets: self, namespaces, setting, declarations: Vec::new() };
            read(&mut block);
            block.flush();
        }
        self.depth -= 1;
    }

    /// The places of the layer `name` within `outer`. One with no name is new each time.
    fn layer(&mut self, outer: &[u32], name: &str) -> Vec<u32> {
        let mut places = outer.to_vec();
        for part in name.split('.') {
            if !self.resources.meter.allows_value(0, places.len() as u64) {
                break;
            }
            self.resources.meter.spend(RULE_STEPS);
            let next = self.layers.len() as u32;
            let part = if part.is_empty() { format!(" {next}") } else { part.into() };
            let place = *self.layers.entry((places.clone(), part)).or_insert(next);
            places.push(place);
        }
        places
    }
}

/// Reads the contents of a sheet or of a rule.
struct Block<'b, 'a> {
    sheets: &'b mut Sheets<'a>,
    namespaces: &'b mut Namespaces,
    setting: Setting<'b>,
    /// Those since the last nested rule.
    declarations: Vec<Declaration>,
}

enum AtRule {
    /// One whose condition holds.
    Group,
    Layers(Vec<String>),
    FontFace,
    /// One that was dealt with by its prelude, or that draws nothing.
    Done,
}

impl Block<'_, '_> {
    fn is_spent(&self) -> bool {
        self.sheets.resources.meter.is_spent()
    }

    fn flush(&mut self) {
        let declarations = std::mem::take(&mut self.declarations);
        let Some(selectors) = self.setting.selectors.as_ref().filter(|_| !declarations.is_empty())
        else {
            return;
        };
        let (declarations, origin) = (Rc::<[_]>::from(declarations), self.setting.origin);
        let layer = Rc::<[_]>::from_iter(self.setting.layer.iter().copied().chain([UNLAYERED]));
        self.sheets.resources.meter.spend(RULE_STEPS * selectors.0.len());
        self.sheets.rules.extend(selectors.0.iter().map(|selector| Rule {
            selector: selector.clone(),
            declarations: declarations.clone(),
            origin,
            layer: layer.clone(),
        }));
    }

    fn read_inner(&mut self, input: &mut Parser<'_>, setting: Setting<'_>) {
        self.flush();
        self.sheets.nested(self.namespaces, setting, |block| {
            let mut items = RuleBodyParser::new(input, block);
            while let Some(item) = items.next().filter(|_| !items.parser.is_spent()) {
                item.unwrap_or_else(|(_, text, _)| items.parser.skip(text));
            }
        });
    }

    /// Notes a rule or a declaration that could not be read.
    fn skip(&mut self, text: &str) {
        match text.split_once('{') {
            Some((selectors, _)) => self.sheets.resources.warn(Warning::unreadable(selectors)),
            None => self.declarations.extend(Declaration::malformed(text)),
        }
    }

    fn import(&mut self, input: &mut Parser<'_>) -> Parsed<()> {
        let (url, media) = (input.expect_url_or_string()?, self.sheets.media);
        let has_function = |input: &mut Parser<'_>, name| {
            input.try_parse(|it| it.expect_function_matching(name)).is_ok()
        };
        let layer = match has_function(input, "layer") {
            true => Some(input.parse_nested_block(|input| Parsed::Ok(take_rest(input)))?),
            false => take_keyword(input, "layer").then_some(""),
        };
        let is_supported = !has_function(input, "supports")
            || input.parse_nested_block(|input| Parsed::Ok(is_supported(input, media)))?;
        if is_supported && matches_media(input, media) {
            let outer = &self.setting.layer;
            let layer = layer.map_or_else(|| outer.clone(), |name| self.sheets.layer(outer, name));
            self.sheets.import(&url, &Setting { layer, ..self.setting.clone() });
        }
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for Block<'_, '_> {
    type Prelude = Selectors;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<Selectors> {
        let outer = self.setting.selectors.as_deref();
        self.sheets.resources.meter.spend(outer.map_or(0, |outer| outer.0.len()));
        Selectors::parse(input, self.namespaces, outer)
    }

    fn parse_block(
        &mut self,
        selectors: Selectors,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        self.read_inner(
            input,
            Setting { selectors: Some(Rc::new(selectors)), ..self.setting.clone() },
        );
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for Block<'_, '_> {
    type Prelude = AtRule;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<AtRule> {
        let group_if = |holds| if holds { AtRule::Group } else { AtRule::Done };
        let mut rule = AtRule::Done;
        match_ignore_ascii_case! { &name,
            "media" => rule = group_if(matches_media(input, self.sheets.media)),
            "supports" => rule = group_if(is_supported(input, self.sheets.media)),
            "layer" => {
                rule = AtRule::Layers(take_rest(input).split(',').map(|it| it.trim().into()).collect());
            },
            "font-face" => rule = AtRule::FontFace,
            "import" => if self.setting.selectors.is_none() {
                self.import(input)?;
            },
            "namespace" => {
                let prefix = input.try_parse(Parser::expect_ident_cloned).unwrap_or_default();
                self.namespaces.0.insert(prefix.to_string(), (*input.expect_url_or_string()?).into());
            },
            "keyframes" | "-webkit-keyframes" => {
                self.sheets.animations.insert(input.expect_ident_or_string()?.to_string());
            },
            "container" | "scope" | "property" => {
                self.sheets.resources.warn(Warning::unsupported(format!("the CSS rule @{name}")));
            },
            _ => {},
        }
        take_rest(input);
        Ok(rule)
    }

    fn rule_without_block(&mut self, rule: AtRule, _: &ParserState) -> Result<(), ()> {
        if let AtRule::Layers(names) = rule {
            names.iter().for_each(|name| _ = self.sheets.layer(&self.setting.layer, name));
        }
        Ok(())
    }

    fn parse_block(&mut self, rule: AtRule, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        match rule {
            AtRule::Group => self.read_inner(input, self.setting.clone()),
            AtRule::Layers(names) => {
                let layer = self.sheets.layer(&self.setting.layer, &names[0]);
                self.read_inner(input, Setting { layer, ..self.setting.clone() });
            }
            AtRule::FontFace => {
                self.sheets.resources.meter.spend(RULE_STEPS);
                self.sheets.font_faces.push(FontFace::parse(input, self.setting.file));
            }
            AtRule::Done => {}
        }
        take_rest(input);
        Ok(())
    }
}

impl<'i> DeclarationParser<'i> for Block<'_, '_> {
    type Declaration = ();
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<()> {
        self.sheets.resources.meter.spend(RULE_STEPS / 4);
        Declaration::parse(&name, input, self.sheets.media, &mut self.declarations)
    }
}

impl<'i> RuleBodyItemParser<'i, (), ()> for Block<'_, '_> {
    fn parse_declarations(&self) -> bool {
        self.setting.selectors.is_some()
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}
