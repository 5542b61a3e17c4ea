//! Stanford PLY.

mod header;
mod read;
mod write;

pub use read::decode;
pub use write::encode;

/// MeshLab's comment that names a texture, which most other programs follow.
const TEXTURE_FILE: &str = "TextureFile";
