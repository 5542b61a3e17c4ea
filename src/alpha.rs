//! The two ways of storing translucent colours.

/// How colours relate to their alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alpha {
    /// Multiplied by it already, as compositors and texture filtering want.
    #[default]
    Premultiplied,
    /// Independent of it, as PNG wants.
    Straight,
}
