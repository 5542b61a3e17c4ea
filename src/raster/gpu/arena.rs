//! Device memory in which blocks and images stay from frame to frame.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Weak};

use range_alloc::RangeAllocator;

use super::work::binding_limit;
use crate::device::gpu::{Gpu, Memory, Recorder};
use crate::raster::HashMap;
use crate::{Error, Result};

/// Everything begins at a multiple of this many bytes.
const QUAD: u64 = 16;
const MIN_BYTES: u64 = 256;

type Owner = dyn Any + Send + Sync;

/// Something that a frame needs in an arena. It stays until its owner goes or its room is needed.
pub struct Resident {
    owner: Weak<Owner>,
    bytes: u64,
}

impl Resident {
    pub fn new<T: Any + Send + Sync>(owner: &Arc<T>, bytes: u64) -> Self {
        Self { owner: Arc::downgrade(owner) as Weak<Owner>, bytes: bytes.next_multiple_of(QUAD) }
    }

    /// The weak reference keeps this address from being used again.
    fn key(&self) -> usize {
        self.owner.as_ptr().addr()
    }
}

/// Where a [`Resident`] lies.
#[derive(Clone, Copy)]
pub struct Address {
    pub byte: u64,
    /// Whether it has yet to be written there.
    pub is_new: bool,
}

pub struct Arena {
    name: &'static str,
    memory: Option<(Memory, RangeAllocator<u64>)>,
    entries: HashMap<usize, Entry>,
}

struct Entry {
    owner: Weak<Owner>,
    bytes: Range<u64>,
    is_needed: bool,
}

impl Arena {
    pub fn new(name: &'static str) -> Self {
        Self { name, memory: None, entries: HashMap::default() }
    }

    pub fn memory(&self) -> Option<&Memory> {
        self.memory.as_ref().map(|(memory, _)| memory)
    }

    /// Forgets what it holds.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.memory.iter_mut().for_each(|(_, free)| free.reset());
    }

    /// Finds room for all of `residents`, which differ from one another. It may move to new memory.
    pub fn place(&mut self, gpu: &Gpu, residents: &[Resident]) -> Result<Vec<Address>> {
        self.entries.values_mut().for_each(|entry| entry.is_needed = false);
        for resident in residents {
            self.entries.entry(resident.key()).and_modify(|entry| entry.is_needed = true);
        }
        self.evict(|entry| entry.owner.strong_count() == 0);
        if let Some(addresses) = self.try_place(residents, false) {
            return Ok(addresses);
        }
        self.evict(|entry| !entry.is_needed);
        if let Some(addresses) = self.try_place(residents, true) {
            return Ok(addresses);
        }

        // Half as much again to spare keeps this rare, however the contents grow or are scattered.
        let (requested, limit) = (residents.iter().map(|it| it.bytes).sum(), binding_limit(gpu));
        if requested > limit {
            return Err(Error::FrameTooComplex { buffer: self.name, requested, limit });
        }
        let bytes = (requested + requested / 2).max(1).next_multiple_of(MIN_BYTES).min(limit);
        self.entries.clear();
        self.memory = None;
        self.memory = Some((gpu.allocate_uninit(self.name, bytes)?, RangeAllocator::new(0..bytes)));
        Ok(self.try_place(residents, false).expect("the arena is empty and large enough"))
    }

    fn evict(&mut self, is_unwanted: impl Fn(&Entry) -> bool) {
        let Some((_, free)) = &mut self.memory else { return };
        let evicted = self.entries.extract_if(|_, entry| is_unwanted(entry));
        let mut ranges: Vec<_> = evicted.map(|(_, entry)| entry.bytes).collect();
        // In order, neighbours merge as they come, and the list of free ranges stays short.
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.into_iter().for_each(|range| free.free_range(range));
    }

    /// New residents go side by side, so that one copy brings them all, unless they `may_scatter`.
    fn try_place(&mut self, residents: &[Resident], may_scatter: bool) -> Option<Vec<Address>> {
        let (_, free) = self.memory.as_mut()?;
        let is_new = |resident: &&Resident| !self.entries.contains_key(&resident.key());
        let total: u64 = residents.iter().filter(is_new).map(|resident| resident.bytes).sum();
        let mut together = if total == 0 { Some(0..0) } else { free.allocate_range(total).ok() };
        if together.is_none() && !may_scatter {
            return None;
        }
        let place = |resident: &Resident| {
            if let Some(entry) = self.entries.get(&resident.key()) {
                return Some(Address { byte: entry.bytes.start, is_new: false });
            }
            if resident.bytes == 0 {
                return Some(Address { byte: 0, is_new: false });
            }
            let byte = match &mut together {
                Some(Range { start, .. }) => std::mem::replace(start, *start + resident.bytes),
                None => free.allocate_range(resident.bytes).ok()?.start,
            };
            let (owner, bytes) = (resident.owner.clone(), byte..byte + resident.bytes);
            self.entries.insert(resident.key(), Entry { owner, bytes, is_needed: true });
            Some(Address { byte, is_new: true })
        };
        residents.iter().map(place).collect()
    }
}

/// Collects the contents of new residents, and uploads those that are neighbours in one piece.
#[derive(Default)]
pub struct Uploads<'a>(Vec<(Range<u64>, Vec<&'a [u8]>)>);

impl<'a> Uploads<'a> {
    pub fn add(&mut self, address: Address, parts: impl IntoIterator<Item = &'a [u8]>) {
        if !address.is_new {
            return;
        }
        if self.0.last().is_none_or(|(bytes, _)| bytes.end != address.byte) {
            self.0.push((address.byte..address.byte, Vec::new()));
        }
        let (bytes, all) = self.0.last_mut().expect("there is one by now");
        all.extend(parts.into_iter().inspect(|part| bytes.end += part.len() as u64));
        let padding = bytes.end.next_multiple_of(QUAD) - bytes.end;
        all.push(&[0; QUAD as usize][..padding as usize]);
        bytes.end += padding;
    }

    pub fn record(self, recorder: &mut Recorder<'_>, arena: &Memory) -> Result<()> {
        self.0
            .into_iter()
            .try_for_each(|(bytes, parts)| recorder.upload_parts(arena.slice(bytes), &parts))
    }
}
