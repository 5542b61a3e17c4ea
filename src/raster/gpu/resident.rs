//! Putting a composition on the device. Only what is not there yet is uploaded.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::arena::{Address, Arena, Resident, Uploads};
use crate::Result;
use crate::device::gpu::{Memory, Recorder};
use crate::raster::compose::{Composition, Texels, UsedBlock};
use crate::raster::records::{BlockHeader, OPAQUE_PICTURE};

/// The two arenas, and where the last composition lies in them.
pub struct Residents {
    /// Blocks, and then a composition's headers, lists and table of pictures.
    geometry: Arena,
    /// Pictures and gradient stops.
    texels: Arena,
    layout: Option<Layout>,
}

pub struct Layout {
    serial: u64,
    pub geometry: Memory,
    pub texels: Memory,
    /// In quads.
    pub first_header: u32,
    pub first_instances: Vec<u32>,
    /// Where each of the composition's texels begin.
    pub first_words: Vec<u32>,
    /// The owners of what serves this composition alone, in each arena.
    _owners: [Arc<()>; 2],
}

impl Default for Residents {
    fn default() -> Self {
        Self { geometry: Arena::new("geometry"), texels: Arena::new("texels"), layout: None }
    }
}

impl Residents {
    /// Records the uploads. If the recorder is not then submitted, call [`clear`](Self::clear).
    pub fn place(
        &mut self,
        recorder: &mut Recorder<'_>,
        composition: &Composition,
    ) -> Result<&Layout> {
        let layout = match self.layout.take().filter(|layout| layout.serial == composition.serial) {
            Some(layout) => layout,
            None => self.upload(recorder, composition)?,
        };
        Ok(self.layout.insert(layout))
    }

    pub fn clear(&mut self) {
        self.layout = None;
        self.geometry.clear();
        self.texels.clear();
    }

    pub fn bytes(&self) -> u64 {
        [&self.geometry, &self.texels]
            .into_iter()
            .filter_map(Arena::memory)
            .map(|it| it.bytes)
            .sum()
    }

    fn upload(&mut self, recorder: &mut Recorder<'_>, composition: &Composition) -> Result<Layout> {
        let (Composition { blocks, lists, .. }, owners) =
            (composition, [Arc::new(()), Arc::new(())]);
        let (texels, first_words, first_stops) =
            self.upload_texels(recorder, composition, &owners[0])?;
        let picture = |&at: &u32| {
            let is_opaque = composition.texels[at as usize].is_opaque();
            first_words[at as usize] | if is_opaque { OPAQUE_PICTURE } else { 0 }
        };
        let pictures: Vec<_> = composition.pictures.iter().map(picture).collect();

        let list_parts =
            lists.iter().map(|list| [cast_slice(&list.instances), cast_slice(&list.series)]);
        let list_parts: Vec<[&[u8]; 2]> = list_parts.collect();
        let header_bytes = (blocks.len() * size_of::<BlockHeader>()) as u64;
        let table_bytes =
            header_bytes + bytes_in(list_parts.as_flattened()) + size_of_val(&pictures[..]) as u64;
        let of_block =
            |used: &UsedBlock| Resident::new(&used.block, bytes_in(&used.block.geometry()));
        let residents: Vec<_> =
            blocks.iter().map(of_block).chain([Resident::new(&owners[1], table_bytes)]).collect();
        let addresses = self.geometry.place(recorder.gpu(), &residents)?;

        let tables = addresses[blocks.len()];
        let mut next = tables.byte + header_bytes;
        let mut take = |parts: &[&[u8]; 2]| {
            let end = next + bytes_in(parts);
            (std::mem::replace(&mut next, end) / 16) as u32
        };
        let first_instances = list_parts.iter().map(&mut take).collect();
        let headers =
            blocks.iter().zip(&addresses).zip(first_stops).map(|((used, address), stops)| {
                BlockHeader {
                    pictures: (next / 4) as u32 + used.first_picture,
                    stops,
                    ..header(used, *address)
                }
            });
        let headers: Vec<_> = headers.collect();

        let mut uploads = Uploads::default();
        blocks
            .iter()
            .zip(&addresses)
            .for_each(|(used, &at)| uploads.add(at, used.block.geometry()));
        let lists = list_parts.as_flattened().iter().copied();
        uploads.add(
            tables,
            [cast_slice(&headers)].into_iter().chain(lists).chain([cast_slice(&pictures)]),
        );
        let geometry = self.geometry.memory().expect("it has placed something").clone();
        uploads.record(recorder, &geometry)?;

        let (serial, first_header) = (composition.serial, (tables.byte / 16) as u32);
        Ok(Layout {
            serial,
            geometry,
            texels,
            first_header,
            first_instances,
            first_words,
            _owners: owners,
        })
    }

    /// Returns the arena's memory, and the first word of each picture and of each block's stops.
    fn upload_texels(
        &mut self,
        recorder: &mut Recorder<'_>,
        Composition { blocks, texels, .. }: &Composition,
        owner: &Arc<()>,
    ) -> Result<(Memory, Vec<u32>, Vec<u32>)> {
        let images = texels.iter().filter_map(|texels| match texels {
            Texels::Image(image) => {
                Some((Resident::new(image, 4 * texels.words()), cast_slice(&image.words)))
            }
            _ => None,
        });
        let stops = blocks.iter().map(|used| {
            let bytes: &[u8] = cast_slice(&used.block.stops);
            (Resident::new(&used.block, bytes.len() as u64), bytes)
        });
        let (mut residents, contents): (Vec<_>, Vec<&[u8]>) = stops.chain(images).unzip();
        // What the device makes for itself lies together, after the rest.
        let made = texels.iter().filter(|texels| !matches!(texels, Texels::Image(_)));
        residents.push(Resident::new(owner, 4 * made.map(Texels::words).sum::<u64>()));
        let addresses = self.texels.place(recorder.gpu(), &residents)?;

        let mut uploads = Uploads::default();
        addresses.iter().zip(contents).for_each(|(&address, bytes)| uploads.add(address, [bytes]));
        let memory = self.texels.memory().expect("it has placed something").clone();
        uploads.record(recorder, &memory)?;

        let mut words: Vec<_> = addresses.iter().map(|address| (address.byte / 4) as u32).collect();
        let mut next_made = words.pop().expect("it was pushed last");
        let mut images = words.split_off(blocks.len()).into_iter();
        let first_word = |texels: &Texels| match texels {
            Texels::Image(_) => images.next().expect("each image has an address"),
            _ => {
                let end = next_made + texels.words() as u32;
                std::mem::replace(&mut next_made, end)
            }
        };
        Ok((memory, texels.iter().map(first_word).collect(), words))
    }
}

fn bytes_in(parts: &[&[u8]]) -> u64 {
    crate::parallel::total_bytes(parts) as u64
}

/// Where the arrays of a block at `address` begin.
fn header(used: &UsedBlock, address: Address) -> BlockHeader {
    let mut next = address.byte;
    let [draws, brushes, shapes, segments, points, shape_heads] =
        used.block.geometry().map(|array| {
            next += array.len() as u64;
            (next - array.len() as u64) as u32
        });
    BlockHeader {
        draws: draws / 16,
        brushes: brushes / 16,
        shapes: shapes / 16,
        shape_heads: shape_heads / 4,
        segments: segments / 8,
        points: points / 8,
        ..BlockHeader::default()
    }
}
