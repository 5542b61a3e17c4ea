//! Reusable staging memory.

/// Reusable staging memory.
#[derive(Debug)]
pub struct Staging;

/// The part of the seam that moves data through staging memory.
pub trait Transfers {}
