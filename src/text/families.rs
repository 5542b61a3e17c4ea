//! Which families stand in for which.

/// Families with equal advances, so that one replaces another and nothing moves.
#[rustfmt::skip]
const METRIC_COMPATIBLE: &[&[&str]] = &[
    &["Arial", "ArialMT", "Helvetica", "Liberation Sans", "Arimo", "Nimbus Sans"],
    &["Times New Roman", "TimesNewRomanPSMT", "Times", "Liberation Serif", "Tinos", "Nimbus Roman"],
    &["Courier New", "CourierNewPSMT", "Courier", "Liberation Mono", "Cousine", "Nimbus Mono PS"],
    &["Calibri", "Carlito"],
    &["Cambria", "Caladea"],
    &["Georgia", "Gelasio"],
];

/// A generic family of CSS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GenericFamily {
    /// `sans-serif`, and `system-ui`.
    SansSerif,
    /// `serif`.
    Serif,
    /// `monospace`.
    Monospace,
    /// `cursive`.
    Cursive,
    /// `fantasy`.
    Fantasy,
}

impl GenericFamily {
    const ALL: [Self; 5] =
        [Self::SansSerif, Self::Serif, Self::Monospace, Self::Cursive, Self::Fantasy];

    pub(super) fn from_keyword(keyword: &str) -> Option<Self> {
        Some(match keyword.to_ascii_lowercase().as_str() {
            "sans-serif" | "sans" | "system-ui" | "ui-sans-serif" => Self::SansSerif,
            "serif" | "ui-serif" => Self::Serif,
            "monospace" | "ui-monospace" => Self::Monospace,
            "cursive" => Self::Cursive,
            "fantasy" => Self::Fantasy,
            _ => return None,
        })
    }

    /// The kind of a family that is not at hand, as far as its name tells.
    pub(super) fn guess(name: &str) -> Option<Self> {
        let known =
            Self::ALL.into_iter().find(|generic| generic.members().any(|m| is_same(m, name)));
        let words = [("mono", Self::Monospace), ("sans", Self::SansSerif), ("serif", Self::Serif)];
        known.or_else(|| {
            let is_in_name = |word| name.split([' ', '-']).any(|part| is_same(part, word));
            words.into_iter().find_map(|(word, generic)| is_in_name(word).then_some(generic))
        })
    }

    /// Best first. Browsers' choices lead, since most drawings were laid out with them.
    pub(super) fn members(self) -> impl Iterator<Item = &'static str> {
        #[rustfmt::skip]
        let members: &[&str] = match self {
            Self::SansSerif => &[
                "Arial", "Noto Sans", "DejaVu Sans", "Segoe UI", "Helvetica Neue", "Roboto",
                "Open Sans", "Source Sans 3", "Source Sans Pro", "Verdana", "FreeSans",
            ],
            Self::Serif => &[
                "Times New Roman", "Noto Serif", "DejaVu Serif", "Georgia", "Cambria",
                "Source Serif 4", "Source Serif Pro", "Palatino", "Garamond", "FreeSerif",
            ],
            Self::Monospace => &[
                "Consolas", "Menlo", "DejaVu Sans Mono", "Noto Sans Mono", "Noto Mono",
                "Courier New", "Monaco", "Source Code Pro", "Fira Code", "FreeMono",
            ],
            Self::Cursive => &[
                "Comic Sans MS", "Apple Chancery", "Comic Neue", "URW Chancery L", "Z003",
                "Segoe Script", "Dancing Script",
            ],
            Self::Fantasy => &["Impact", "Papyrus", "Luminari", "Copperplate", "Anton"],
        };
        members.iter().copied().flat_map(with_substitutes)
    }
}

/// `name`, then the families that can replace it.
pub fn with_substitutes(name: &str) -> impl Iterator<Item = &str> {
    let group =
        METRIC_COMPATIBLE.iter().find(|group| group.iter().any(|family| is_same(family, name)));
    let others = group.copied().unwrap_or_default().iter().copied();
    std::iter::once(name).chain(others.filter(move |family| !is_same(family, name)))
}

fn is_same(name: &str, other: &str) -> bool {
    name.eq_ignore_ascii_case(other)
}
