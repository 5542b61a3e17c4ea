//! The flags that say how an image file is encoded.

use windrule::bitmap::{Compression, EncodeOptions, FileFormat};

#[derive(clap::Args)]
pub struct Encoding {
    /// The quality of JPEG output, from 1 to 100 [default: 90]
    #[arg(long, value_name = "Q", value_parser = clap::value_parser!(u8).range(1..=100))]
    quality: Option<u8>,

    /// How hard PNG, TIFF and EXR output is compressed, with no loss [default: balanced, or an EXR's own method]
    #[arg(long, value_enum)]
    compression: Option<CompressionChoice>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CompressionChoice {
    /// A quarter of the time, for a drawing 1.5 to 3 times the size
    Fast,
    /// About the size that other programs write
    Balanced,
    /// Ten to twenty times the time, for a drawing up to a fifth smaller
    Best,
}

impl Encoding {
    pub fn options(&self) -> EncodeOptions {
        let options = self.compression.map_or(EncodeOptions::new(), |choice| {
            EncodeOptions::new().with_compression(match choice {
                CompressionChoice::Fast => Compression::Fast,
                CompressionChoice::Balanced => Compression::Balanced,
                CompressionChoice::Best => Compression::Best,
            })
        });
        self.quality.map_or(options, |quality| options.with_quality(quality))
    }

    pub fn is_given(&self) -> bool {
        self.quality.is_some() || self.compression.is_some()
    }

    /// One for each flag that was given and does nothing to such a `file`.
    pub fn warnings(&self, file: FileFormat) -> impl Iterator<Item = String> + use<> {
        let quality = (self.quality.is_some() && !file.has_quality())
            .then(|| format!("--quality has no effect: {file} is written lossless"));
        let compression = (self.compression.is_some() && !file.has_compression())
            .then(|| format!("--compression has no effect on {file}, only on PNG, TIFF and EXR"));
        quality.into_iter().chain(compression)
    }
}
