//! The exact weights along one axis.

use bytemuck::{Pod, Zeroable};

/// The source cells that one output covers. Those between its ends have the axis's full weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub first: u32,
    pub count: u32,
    pub first_weight: u32,
    pub last_weight: u32,
}

impl Span {
    pub fn end(self) -> u32 {
        self.first + self.count
    }
}

pub struct Axis {
    /// One for each output.
    pub spans: Vec<Span>,
    /// No cell weighs more.
    pub full_weight: u32,
    /// What the weights of each output add up to.
    pub total_weight: u32,
}

impl Axis {
    /// From `from` cells to `to`. Weights are overlaps, in the largest unit that makes them whole.
    pub fn new(from: u32, to: u32) -> Self {
        let unit = greatest_common_divisor(from, to);
        let (cell, window) = (u64::from(to / unit), u64::from(from / unit));
        let span = |output: u64| {
            let (start, end) = (output * window, (output + 1) * window);
            let overlap = |at: u64| (end.min((at + 1) * cell) - start.max(at * cell)) as u32;
            let (first, last) = (start / cell, (end - 1) / cell);
            let (first_weight, last_weight) = (overlap(first), overlap(last));
            Span {
                first: first as u32,
                count: (last - first + 1) as u32,
                first_weight,
                last_weight,
            }
        };
        let spans = (0..to.into()).map(span).collect();
        Self { spans, full_weight: cell.min(window) as u32, total_weight: window as u32 }
    }

    /// The most cells in one span.
    pub fn taps(&self) -> u32 {
        self.spans.iter().map(|span| span.count).max().unwrap_or(0)
    }

    /// Each cell of `span`, with its weight.
    pub fn cells(&self, span: Span) -> impl Iterator<Item = (usize, u32)> {
        (span.first..span.end()).map(move |cell| (cell as usize, self.weight(span, cell)))
    }

    /// That of one cell of `span`.
    #[inline]
    pub fn weight(&self, span: Span, cell: u32) -> u32 {
        match cell {
            _ if cell == span.first => span.first_weight,
            _ if cell + 1 == span.end() => span.last_weight,
            _ => self.full_weight,
        }
    }

    /// Cuts every span into equally many parts of at most `limit` cells, which must be 2 or more.
    /// The second axis adds the parts up again.
    pub fn split(&self, limit: u32) -> [Self; 2] {
        let parts = self.taps().div_ceil(limit);
        let part = |span: Span, index: u32| {
            let cut = |index| {
                span.first + (u64::from(span.count) * u64::from(index) / u64::from(parts)) as u32
            };
            let (first, end) = (cut(index), cut(index + 1));
            let (first_weight, last_weight) =
                (self.weight(span, first), self.weight(span, end - 1));
            Span { first, count: end - first, first_weight, last_weight }
        };
        let spans =
            self.spans.iter().flat_map(|&span| (0..parts).map(move |index| part(span, index)));
        let outputs = self.spans.len() as u32;
        [Self { spans: spans.collect(), ..*self }, Self::new(outputs * parts, outputs)]
    }
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
