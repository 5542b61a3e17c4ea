//! Reading the Huffman codes of a JPEG's scan.

/// Codes of up to this length, which is nearly all of them, take one look-up.
const FAST_BITS: u32 = 9;

pub struct Table {
    /// The length and the symbol of the code that each run of bits starts with, or zeros.
    fast: [(u8, u8); 1 << FAST_BITS],
    /// For each length, its first code and how many it has.
    lengths: [(u32, u32); 16],
    symbols: Vec<u8>,
}

impl Table {
    /// From how many codes there are of each length, and their symbols in order.
    pub fn new(counts: &[u8; 16], symbols: &[u8]) -> Option<Self> {
        let mut table = Self { fast: [(0, 0); _], lengths: [(0, 0); _], symbols: symbols.to_vec() };
        let (mut code, mut symbols) = (0, symbols.iter());
        for (len, &count) in (1..).zip(counts) {
            table.lengths[len as usize - 1] = (code, count.into());
            for &symbol in symbols.by_ref().take(count.into()) {
                if let Some(spare) = FAST_BITS.checked_sub(len) {
                    let runs = (code as usize) << spare..(code as usize + 1) << spare;
                    table.fast.get_mut(runs)?.fill((len as u8, symbol));
                }
                code += 1;
            }
            code <<= 1;
        }
        Some(table)
    }

    fn find_long(&self, sixteen_bits: u32) -> Option<(u8, u8)> {
        let mut before = 0;
        for (len, &(first, count)) in (1..).zip(&self.lengths) {
            let place = (sixteen_bits >> (16 - len)).wrapping_sub(first);
            if place < count {
                return Some((len, self.symbols[(before + place) as usize]));
            }
            before += count;
        }
        None
    }
}

/// Each read gives `None` if a marker or the end comes first.
pub struct Bits<'a> {
    rest: &'a [u8],
    /// The next bits, from the top down.
    buffer: u64,
    count: u32,
}

impl<'a> Bits<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self { rest: data, buffer: 0, count: 0 }
    }

    #[inline]
    fn next_byte(&mut self) -> Option<u8> {
        let byte;
        (byte, self.rest) = match *self.rest {
            [0xff, 0, ref rest @ ..] => (0xff, rest),
            [byte @ ..=0xfe, ref rest @ ..] => (byte, rest),
            _ => return None,
        };
        Some(byte)
    }

    /// The next 16 bits, with zeros for those that are not there.
    #[inline]
    fn peek(&mut self) -> u32 {
        if self.count < 16 {
            while self.count <= 56
                && let Some(byte) = self.next_byte()
            {
                self.buffer |= u64::from(byte) << (56 - self.count);
                self.count += 8;
            }
        }
        (self.buffer >> 48) as u32
    }

    /// Up to 16 bits.
    #[inline]
    pub fn take(&mut self, len: u8) -> Option<u32> {
        let value = self.peek() >> 16_u8.checked_sub(len)?;
        self.count = self.count.checked_sub(len.into())?;
        self.buffer <<= len;
        Some(value)
    }

    #[inline]
    pub fn symbol(&mut self, table: &Table) -> Option<u8> {
        let bits = self.peek();
        let (len, symbol) = match table.fast[(bits >> (16 - FAST_BITS)) as usize] {
            (0, _) => table.find_long(bits)?,
            found => found,
        };
        self.take(len).map(|_| symbol)
    }

    /// The whole bytes before the next marker.
    pub fn unread(&mut self) -> impl Iterator<Item = u8> {
        let (buffer, count) = (self.buffer << (self.count % 8), self.count as usize / 8);
        (self.buffer, self.count) = (0, 0);
        buffer.to_be_bytes().into_iter().take(count).chain(std::iter::from_fn(|| self.next_byte()))
    }

    /// Reads the marker that it has reached.
    pub fn marker(&mut self) -> Option<u8> {
        let at = self.rest.iter().position(|&byte| byte != 0xff)?;
        let marker = self.rest[at];
        self.rest = &self.rest[at + 1..];
        Some(marker)
    }
}
