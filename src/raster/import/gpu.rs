//! Importing pictures on a GPU.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{MAX_RATIO, TEXELS, next_size, ratios};
use crate::bitmap::Format;
use crate::device::gpu::{BoundKernel, Gpu, Image, Kernel, MAX_GROUPS, Memory, Recorder, Resource};
use crate::scene::{DeviceImage, Storage};
use crate::{Alpha, Error, Result};

const THREADS: u64 = 256;
/// A binding begins at a multiple of this many bytes.
const BINDING_ALIGNMENT: u64 = 256;
/// Past this many kept imports, a picture is bound anew each time.
const MAX_KEPT: usize = 1024;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Params {
    pub from_size: [u32; 2],
    pub to_size: [u32; 2],
    /// The two parts of the [`ratios`].
    pub whole: [u32; 2],
    pub shortfall: [f32; 2],
    /// The first and the end of the rows of pixels that are bound.
    pub from_rows: [u32; 2],
    /// The same for the rows of texels to write.
    pub to_rows: [u32; 2],
    /// Where the first bound row begins in the binding.
    pub first_sample: u32,
    pub first_word: u32,
    pub is_straight: u32,
    /// Whether loading a pixel decodes it to linear light.
    pub is_srgb: u32,
}

/// Imports pictures, and keeps the bound kernels of those that the last frame showed.
#[derive(Default)]
pub struct Importer {
    /// By the picture's key and the size.
    kept: HashMap<(usize, [u32; 2]), Import>,
}

impl Importer {
    /// Records the work that writes what `image` holds at this point to `texels`, two words each
    /// from `first_word` on. `size` is not empty, and no larger than the image, which is on the
    /// recorder's device.
    pub fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        image: &DeviceImage,
        size: [u32; 2],
        texels: &Memory,
        first_word: u32,
    ) -> Result<()> {
        let key = (image.key(), size);
        let mut import = match self.kept.remove(&key).filter(|import| import.texels == *texels) {
            Some(import) => import,
            None => Import::bind(recorder.gpu(), image, size, texels)?,
        };
        import.record(recorder, first_word);
        import.is_in_frame = true;
        if self.kept.len() < MAX_KEPT {
            self.kept.insert(key, import);
        }
        recorder.flush_if_long()
    }

    /// Lets go of the pictures that were not recorded since the last call.
    pub fn end_frame(&mut self) {
        self.kept.retain(|_, import| std::mem::take(&mut import.is_in_frame));
    }

    /// The device memory that it holds, apart from the pictures' own.
    pub fn bytes(&self) -> u64 {
        self.kept.values().map(|import| import.bytes).sum()
    }
}

/// The work for one picture at one size.
struct Import {
    image: DeviceImage,
    texels: Memory,
    /// From a texture that kernels cannot read to one that they can.
    copy: Option<[Image; 2]>,
    passes: Vec<Vec<Launch>>,
    bytes: u64,
    is_in_frame: bool,
}

type Launch = (BoundKernel, Params);

impl Import {
    fn bind(gpu: &Gpu, image: &DeviceImage, to: [u32; 2], texels: &Memory) -> Result<Self> {
        let (mut from, mut passes, mut copy, mut bytes) = (image.size(), Vec::new(), None, 0);
        let mut earlier: Option<Memory> = None;
        while passes.is_empty() || from != to {
            let size = next_size(from, to);
            let output = if size == to {
                texels.clone()
            } else {
                let needed = area(size) * TEXELS.pixel_bytes() as u64;
                Error::check_limit(
                    "bytes in a shrunk picture",
                    needed,
                    gpu.limits().binding_bytes,
                )?;
                bytes += needed;
                gpu.allocate_uninit("a shrunk picture", needed)?
            };
            let pass = Pass { gpu, params: Params::new(from, size), output: &output };
            passes.push(match (&earlier, image.storage()) {
                (Some(memory), _) => pass.over_memory(memory, TEXELS)?,
                (None, Storage::Buffer(samples, format)) => {
                    let memory = samples.memory().ok_or(Error::WrongDevice("picture"))?;
                    pass.over_memory(memory, *format)?
                }
                (None, Storage::Image(rows, format)) => {
                    vec![pass.bind(
                        &pass.rows_kernel(*format),
                        Resource::Image(rows),
                        pass.params,
                    )?]
                }
                (None, Storage::Texture(texture)) => {
                    let (view, original) = image.device().adopt_sampled_texture(texture)?;
                    let params = Params {
                        is_srgb: texture.format().has_srgb_suffix().into(),
                        ..pass.params
                    };
                    let kernel = Kernel::new("raster/import/texture");
                    let launch = pass.bind(&kernel, Resource::Image(&view), params)?;
                    if let Some(original) = original {
                        bytes += texture.format().theoretical_memory_footprint(texture.size());
                        copy = Some([original, view]);
                    }
                    vec![launch]
                }
            });
            (from, earlier) = (size, Some(output));
        }
        let (image, texels) = (image.clone(), texels.clone());
        Ok(Self { image, texels, copy, passes, bytes, is_in_frame: false })
    }

    fn record(&self, recorder: &mut Recorder<'_>, first_word: u32) {
        if let Some([from, to]) = &self.copy {
            recorder.copy_image(from, to);
        }
        for (index, launches) in self.passes.iter().enumerate() {
            let is_straight = (index == 0 && self.image.alpha() == Alpha::Straight).into();
            let first_word = if index + 1 == self.passes.len() { first_word } else { 0 };
            for (kernel, params) in launches {
                let texels = area([params.to_size[0], params.to_rows[1] - params.to_rows[0]]);
                let groups = texels.div_ceil(THREADS).min(MAX_GROUPS.into()) as u32;
                recorder.launch(kernel, &Params { first_word, is_straight, ..*params }, groups);
            }
        }
    }
}

impl Params {
    fn new(from_size: [u32; 2], to_size: [u32; 2]) -> Self {
        let (whole, shortfall) = ratios(from_size, to_size);
        let (from_rows, to_rows) = ([0, from_size[1]], [0, to_size[1]]);
        Self { from_size, to_size, whole, shortfall, from_rows, to_rows, ..Self::zeroed() }
    }
}

/// One step towards the final size.
struct Pass<'a> {
    gpu: &'a Gpu,
    params: Params,
    output: &'a Memory,
}

impl Pass<'_> {
    fn rows_kernel(&self, format: Format) -> Kernel {
        format.specialise(Kernel::new("raster/import/rows"), self.gpu.has_exact_halves())
    }

    fn bind(&self, kernel: &Kernel, pixels: Resource<'_>, params: Params) -> Result<Launch> {
        Ok((self.gpu.bind(kernel, &[("pixels", pixels), ("texels", self.output.whole())])?, params))
    }

    /// A launch for each band of rows that a kernel can see at once.
    fn over_memory(&self, memory: &Memory, format: Format) -> Result<Vec<Launch>> {
        let Params { from_size: [width, height], to_size: [_, to_height], .. } = self.params;
        let row_bytes = u64::from(width) * format.pixel_bytes() as u64;
        let room = self.gpu.limits().binding_bytes - BINDING_ALIGNMENT;
        let least = row_bytes * u64::from(height.min(MAX_RATIO + 2));
        Error::check_limit("bytes in the rows of a picture under one texel", least, room)?;
        let kernel = self.rows_kernel(format);
        let bind = |(to_rows, from_rows): (Range<u32>, Range<u32>)| {
            let [start, end] =
                [from_rows.start, from_rows.end].map(|row| u64::from(row) * row_bytes);
            let lead = start % BINDING_ALIGNMENT;
            let params = Params {
                from_rows: [from_rows.start, from_rows.end],
                to_rows: [to_rows.start, to_rows.end],
                first_sample: lead as u32 / format.depth().bytes() as u32,
                ..self.params
            };
            self.bind(
                &kernel,
                Resource::Memory(memory, start - lead..end.next_multiple_of(4)),
                params,
            )
        };
        bands(height, to_height, room / row_bytes).map(bind).collect()
    }
}

/// Bands of the `to` rows of texels, each with the at most `most` of the `from` rows under it.
pub(super) fn bands(
    from: u32,
    to: u32,
    most: u64,
) -> impl Iterator<Item = (Range<u32>, Range<u32>)> {
    let (from, to) = (u64::from(from), u64::from(to));
    // A band may begin and end within a row of pixels.
    let rows = if most >= from { to } else { (most - 2) * to / from };
    (0..to).step_by(rows as usize).map(move |top| {
        let end = (top + rows).min(to);
        (top as u32..end as u32, (top * from / to) as u32..(end * from).div_ceil(to) as u32)
    })
}

fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

#[test]
fn every_form_is_portable() {
    let forms = itertools::iproduct!(Format::all(), [false, true])
        .map(|(format, is_exact)| format.specialise(Kernel::new("raster/import/rows"), is_exact));
    crate::device::shader_checks::assert_all_portable(forms);
}
