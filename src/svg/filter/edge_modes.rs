//! Carrying the `edgeMode` of a blur through usvg, which reads it only for a convolution.

use usvg::roxmltree::Document;

/// The document's text with a convolution that changes nothing, and has the mode, before each blur
/// that has one. `None` if no blur lacks that.
pub fn announce_edge_modes(document: &Document<'_>) -> Option<String> {
    let text = document.input_text();
    if !text.contains("edgeMode") {
        return None;
    }
    let blurs = document.descendants().filter(|node| node.has_tag_name("feGaussianBlur"));
    let blurs = blurs.filter(|blur| {
        blur.prev_sibling().and_then(|it| it.attribute("kernelMatrix")) != Some("1")
    });
    let modes = blurs.filter_map(|blur| Some((blur.range().start, blur.attribute("edgeMode")?)));
    let mut modes: Vec<_> =
        modes.filter(|(_, mode)| ["duplicate", "wrap", "mirror"].contains(mode)).collect();
    // An element that comes from an entity stands in the prolog, within quotes.
    modes.retain(|&(start, _)| start > document.root_element().range().start);
    let (mut announced, mut copied) = (String::new(), 0);
    for &(start, mode) in &modes {
        announced += &text[std::mem::replace(&mut copied, start)..start];
        announced += &format!(
            r#"<feConvolveMatrix xmlns="http://www.w3.org/2000/svg" order="1" kernelMatrix="1" edgeMode="{mode}"/>"#
        );
    }
    (!modes.is_empty()).then(|| announced + &text[copied..])
}
