//! Image file directories: the tagged fields that TIFF, EXIF and MPF are made of.
//!
//! The `tiff` crate reads directories only beside pixels, and neither it nor the EXIF crates can
//! keep a maker note at its offset, to which the pointers inside one are relative.

use std::collections::BTreeMap;

pub const EXIF: u16 = 34_665;
pub const GPS: u16 = 34_853;
pub const MAKER_NOTE: u16 = 37_500;
const INTEROPERABILITY: u16 = 40_965;

pub const BYTE: u16 = 1;
const ASCII: u16 = 2;
const SHORT: u16 = 3;
const LONG: u16 = 4;
const RATIONAL: u16 = 5;
pub const UNDEFINED: u16 = 7;
const IFD: u16 = 13;
const UTF8: u16 = 129;

const HEADER_BYTES: usize = 8;
const ENTRY_BYTES: usize = 12;

/// The bytes of a type's values, and of the words that they consist of.
fn sizes(kind: u16) -> Option<(usize, usize)> {
    match kind {
        BYTE | ASCII | 6 | UNDEFINED | UTF8 => Some((1, 1)),
        SHORT | 8 => Some((2, 2)),
        LONG | 9 | 11 | IFD => Some((4, 4)),
        RATIONAL | 10 => Some((8, 4)),
        12 | 16..=18 => Some((8, 8)),
        _ => None,
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ByteOrder {
    #[default]
    Little,
    Big,
}

impl ByteOrder {
    pub const NATIVE: Self = if cfg!(target_endian = "big") { Self::Big } else { Self::Little };

    pub fn number(self, bytes: &[u8]) -> u64 {
        let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        match self {
            Self::Little => bytes.iter().rfold(0, push),
            Self::Big => bytes.iter().fold(0, push),
        }
    }

    /// Turns little-endian words into this order, or back.
    pub fn words(self, bytes: &[u8], word_bytes: usize) -> Vec<u8> {
        let mut words = bytes.to_vec();
        if self == Self::Big && word_bytes > 1 {
            words.chunks_mut(word_bytes).for_each(<[u8]>::reverse);
        }
        words
    }
}

#[derive(Clone)]
pub struct Field {
    kind: u16,
    /// Little-endian.
    pub bytes: Vec<u8>,
    /// Where its entry and its values lay in the file that it came from.
    entry: usize,
    offset: usize,
}

impl Field {
    pub fn new(kind: u16, bytes: impl IntoIterator<Item = u8>) -> Self {
        Self { kind, bytes: bytes.into_iter().collect(), entry: 0, offset: 0 }
    }

    pub fn shorts(numbers: &[u16]) -> Self {
        Self::new(SHORT, numbers.iter().flat_map(|number| number.to_le_bytes()))
    }

    pub fn longs(numbers: &[u32]) -> Self {
        Self::new(LONG, numbers.iter().flat_map(|number| number.to_le_bytes()))
    }

    /// For numbers below 400,000, to four decimals.
    pub fn rational(number: f64) -> Self {
        Self { kind: RATIONAL, ..Self::longs(&[(number * 1e4).round() as u32, 10_000]) }
    }

    pub fn text(text: &str) -> Self {
        Self::new(ASCII, text.bytes().chain([0]))
    }

    /// Its values, if they are unsigned integers or fractions of those.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        let is_unsigned = matches!(self.kind, BYTE | SHORT | LONG | RATIONAL | IFD | 16 | 18);
        let size = sizes(self.kind).map_or(1, |(size, _)| size);
        let number = |bytes| ByteOrder::Little.number(bytes) as f64;
        self.bytes.chunks(size).filter(move |_| is_unsigned).map(move |value| match self.kind {
            RATIONAL => number(&value[..4]) / number(&value[4..]),
            _ => number(value),
        })
    }

    /// Whether it means the same in another file: it is no pointer, and no type of BigTIFF's.
    pub fn is_portable(&self) -> bool {
        self.kind < IFD || self.kind == UTF8
    }
}

#[derive(Clone, Default)]
pub struct Directory {
    pub fields: BTreeMap<u16, Field>,
    /// By the tags that point to them.
    pub children: BTreeMap<u16, Directory>,
}

impl Directory {
    pub fn number(&self, tag: u16) -> Option<f64> {
        self.fields.get(&tag)?.numbers().next()
    }

    pub fn integer(&self, tag: u16) -> Option<u32> {
        self.number(tag).map(|number| number as u32)
    }

    pub fn array<const N: usize>(&self, tag: u16) -> Option<[f64; N]> {
        self.fields.get(&tag)?.numbers().take(N + 1).collect::<Vec<_>>().try_into().ok()
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.children.is_empty()
    }
}

/// The first directory of a file.
pub struct Parsed {
    pub root: Directory,
    pub order: ByteOrder,
    /// Whether any field had to be passed over.
    pub is_damaged: bool,
    offset_bytes: usize,
}

impl Parsed {
    /// Gives a field of the root another value in the `file` that was parsed, if it is there.
    pub fn overwrite(&self, file: &mut [u8], tag: u16, value: u32) {
        let Some(field) = self.root.fields.get(&tag) else { return };
        let words =
            [&LONG.to_le_bytes(), &1_u64.to_le_bytes()[..self.offset_bytes], &value.to_le_bytes()];
        let bytes = words.into_iter().flat_map(|word| self.order.words(word, word.len()));
        file[field.entry + 2..].iter_mut().zip(bytes).for_each(|(old, new)| *old = new);
    }
}

pub fn parse(file: &[u8]) -> Option<Parsed> {
    let (order, is_big_tiff) = match file.first_chunk()? {
        b"II*\0" => (ByteOrder::Little, false),
        b"MM\0*" => (ByteOrder::Big, false),
        b"II+\0" => (ByteOrder::Little, true),
        b"MM\0+" => (ByteOrder::Big, true),
        _ => return None,
    };
    let (count_bytes, offset_bytes) = if is_big_tiff { (8, 8) } else { (2, 4) };
    let budget = file.len().saturating_mul(2);
    let mut reader = Reader { file, order, count_bytes, offset_bytes, budget, is_damaged: false };
    let root = reader.directory(reader.number(offset_bytes, offset_bytes)?, &[EXIF, GPS])?;
    Some(Parsed { root, order, is_damaged: reader.is_damaged, offset_bytes })
}

struct Reader<'a> {
    file: &'a [u8],
    order: ByteOrder,
    count_bytes: usize,
    offset_bytes: usize,
    /// The bytes that may still be read, since any number of fields can point to the same ones.
    budget: usize,
    is_damaged: bool,
}

impl Reader<'_> {
    fn number(&self, at: usize, len: usize) -> Option<usize> {
        self.order.number(self.file.get(at..)?.get(..len)?).try_into().ok()
    }

    fn directory(&mut self, at: usize, pointers: &[u16]) -> Option<Directory> {
        let (count, entry_bytes) = (self.number(at, self.count_bytes)?, 4 + 2 * self.offset_bytes);
        let entries = (at + self.count_bytes..self.file.len()).step_by(entry_bytes);
        self.is_damaged |= entries.len() < count;
        let mut directory = Directory::default();
        for entry in entries.take(count) {
            match self.field(entry) {
                Some((tag, field)) => _ = directory.fields.insert(tag, field),
                None => self.is_damaged = true,
            }
        }
        for &tag in pointers {
            let Some(pointer) = directory.fields.remove(&tag) else { continue };
            let below: &[_] = if tag == EXIF { &[INTEROPERABILITY] } else { &[] };
            let Some(at) = pointer.numbers().next().filter(|&at| at > 0.0) else { continue };
            let child = self.directory(at as usize, below);
            self.is_damaged |= child.is_none();
            directory.children.extend(child.filter(|it| !it.is_empty()).map(|it| (tag, it)));
        }
        Some(directory)
    }

    fn field(&mut self, entry: usize) -> Option<(u16, Field)> {
        let (tag, kind) = (self.number(entry, 2)? as u16, self.number(entry + 2, 2)? as u16);
        let (value_bytes, word_bytes) = sizes(kind)?;
        let len = self.number(entry + 4, self.offset_bytes)?.checked_mul(value_bytes)?;
        let mut offset = entry + 4 + self.offset_bytes;
        if len > self.offset_bytes {
            offset = self.number(offset, self.offset_bytes)?;
        }
        let bytes = self.file.get(offset..)?.get(..len)?;
        self.budget = self.budget.checked_sub(len)?;
        Some((tag, Field { kind, bytes: self.order.words(bytes, word_bytes), entry, offset }))
    }
}

/// Makes a file of one directory. Its offsets hold only if it stays under 4 GiB.
pub struct Writer {
    file: Vec<u8>,
    order: ByteOrder,
    maker_note: Option<u32>,
}

impl Writer {
    /// Begins with the maker note of `root`, if that can stay where it was.
    pub fn new(root: &Directory, order: ByteOrder) -> Self {
        let signature = if order == ByteOrder::Big { b"MM\0*" } else { b"II*\0" };
        let mut writer = Self { file: [*signature, [0; 4]].concat(), order, maker_note: None };
        let note = root.children.get(&EXIF).and_then(|exif| exif.fields.get(&MAKER_NOTE));
        let can_stay = |note: &&Field| {
            note.kind == UNDEFINED && (HEADER_BYTES..1 << 16).contains(&note.offset)
        };
        if let Some(note) = note.filter(can_stay) {
            writer.file.resize(note.offset, 0);
            writer.file.extend(&note.bytes);
            writer.maker_note = Some(note.offset as u32);
        }
        writer
    }

    /// Returns their offset, which is even.
    pub fn append(&mut self, bytes: &[u8]) -> u32 {
        let offset = self.file.len().next_multiple_of(2);
        self.file.resize(offset, 0);
        self.file.extend(bytes);
        offset as u32
    }

    pub fn finish(mut self, root: &Directory) -> Vec<u8> {
        let offset = self.directory(root, false);
        self.put(4, &offset.to_le_bytes());
        self.file
    }

    fn put(&mut self, at: usize, word: &[u8]) {
        self.file[at..][..word.len()].copy_from_slice(&self.order.words(word, word.len()));
    }

    fn directory(&mut self, directory: &Directory, is_exif: bool) -> u32 {
        let mut tags: Vec<_> = directory.fields.keys().chain(directory.children.keys()).collect();
        tags.sort_unstable();
        let start = self.append(&vec![0; 2 + tags.len() * ENTRY_BYTES + 4]);
        self.put(start as usize, &(tags.len() as u16).to_le_bytes());
        for (entry, &tag) in (start as usize + 2..).step_by(ENTRY_BYTES).zip(tags) {
            let field = match directory.children.get(&tag) {
                Some(child) => &Field::longs(&[self.directory(child, tag == EXIF)]),
                None => &directory.fields[&tag],
            };
            let (value_bytes, word_bytes) = sizes(field.kind).expect("it was read or made here");
            let values = self.order.words(&field.bytes, word_bytes);
            self.put(entry, &tag.to_le_bytes());
            self.put(entry + 2, &field.kind.to_le_bytes());
            self.put(entry + 4, &((values.len() / value_bytes) as u32).to_le_bytes());
            if values.len() <= 4 {
                self.file[entry + 8..][..values.len()].copy_from_slice(&values);
            } else {
                let placed = self.maker_note.filter(|_| is_exif && tag == MAKER_NOTE);
                let offset = placed.unwrap_or_else(|| self.append(&values));
                self.put(entry + 8, &offset.to_le_bytes());
            }
        }
        start
    }
}
