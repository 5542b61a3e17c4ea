//! Finding the strokes that have `vector-effect: non-scaling-stroke`, which usvg drops.
//!
//! A copy of the file is parsed in which that property is spelled as one that usvg keeps, so its
//! cascade and its copies for `use` and markers apply. The two trees have the same strokes.

use std::collections::HashSet;
use std::iter::successors;

use usvg::{Group, ImageHrefResolver, LineCap, Node, Paint, Path};

use super::{capture_log, fonts, source};
use crate::text::Fonts;

pub const KEYWORD: &str = "non-scaling-stroke";
/// Caps are inherited, and vector effects are not.
const NO_INHERITANCE: &str = "svg, g, a, switch, use, symbol, defs, marker, pattern, mask { stroke-linecap: butt !important }";

/// Paths of one tree, by their addresses.
#[derive(Default)]
pub struct NonScaling(HashSet<*const Path>);

impl NonScaling {
    /// `tree` was parsed from `text`. `None` if the copy comes out differently.
    pub fn find(
        text: &str,
        tree: &usvg::Tree,
        options: usvg::Options,
        fonts: &Fonts,
    ) -> Option<Self> {
        let respelled = text
            .replace("stroke-linecap", "unused-linecap")
            .replace("vector-effect", "stroke-linecap")
            .replace(KEYWORD, "square");
        let document = source::parse_xml(&respelled).ok()?;
        let options = usvg::Options { style_sheet: Some(NO_INHERITANCE.into()), ..options };
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        };
        let resolvers = usvg::Resolvers { image_href, font: &fonts::Resolver::new(fonts) };
        // The file's own faults have been reported, and the copy's are not the user's.
        let (copy, _) = capture_log(|| usvg::Tree::from_xmltree(&document, &options, &resolvers));
        let copy = copy.ok()?;

        let (mut paths, mut copies) = (Vec::new(), Vec::new());
        collect_stroked(tree.root(), &mut paths);
        collect_stroked(copy.root(), &mut copies);
        let is_marked =
            |copy: &Path| copy.stroke().is_some_and(|it| it.linecap() == LineCap::Square);
        let marked = paths.iter().zip(&copies).filter(|(_, copy)| is_marked(copy));
        let marked = marked.map(|(&path, _)| std::ptr::from_ref(path)).collect();
        (paths.len() == copies.len()).then_some(Self(marked))
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains(&std::ptr::from_ref(path))
    }
}

fn collect_stroked<'a>(group: &'a Group, out: &mut Vec<&'a Path>) {
    successors(group.mask(), |mask| mask.mask()).for_each(|mask| collect_stroked(mask.root(), out));
    for node in group.children() {
        match node {
            Node::Group(inner) => collect_stroked(inner, out),
            Node::Text(text) => collect_stroked(text.flattened(), out),
            Node::Image(_) => {}
            Node::Path(path) => {
                out.extend(path.stroke().map(|_| &**path));
                for paint in [path.fill().map(|it| it.paint()), path.stroke().map(|it| it.paint())]
                {
                    if let Some(Paint::Pattern(pattern)) = paint {
                        collect_stroked(pattern.root(), out);
                    }
                }
            }
        }
    }
}
