//! Cutting one item's edges into pieces at tile borders, to the same bits as the shader.

use std::hint::select_unpredictable;
use std::mem::take;

use super::Fixed;
use super::bin::{Entry, is_inside};
use super::place::TileBox;
use crate::raster::records::{SPAN, SPAN_BITS};

/// The start and end of the part of an edge within one tile, relative to the tile. Each has its x
/// in the low 16 bits, and its y in the high ones.
pub type Piece = [u32; 2];

/// What a piece adds to the winding along the top of the tiles to its right.
#[inline]
pub fn top_crossing([start, end]: Piece) -> i32 {
    i32::from(start >> 16 == 0) - i32::from(end >> 16 == 0)
}

const MAX_PENDING: usize = 1024;

pub struct Cutter<'a> {
    tiles: TileBox,
    /// The open contour's first vertex, once edges from it have been cut.
    first: Option<Fixed>,
    /// Those whose edges have not. Cutting apart from flattening lets the processor run ahead in both.
    pending: Vec<Fixed>,
    /// Those of the whole frame.
    rows: &'a mut [Vec<Entry>],
    /// The winding that edges left of the box give each of its rows.
    entering: Vec<i32>,
}

impl<'a> Cutter<'a> {
    pub fn new(rows: &'a mut [Vec<Entry>]) -> Self {
        let tiles = TileBox { left: 0, top: 0, right: 0, bottom: 0 };
        Self { tiles, first: None, pending: Vec::new(), entering: vec![0; rows.len()], rows }
    }

    pub fn begin_item(&mut self, tiles: TileBox) {
        self.tiles = tiles;
    }

    /// Ends it in each row where it shows.
    pub fn end_item(&mut self, item: u32, style: u32) {
        let rows = &mut self.rows[self.tiles.top as usize..self.tiles.bottom as usize];
        for (entries, winding) in rows.iter_mut().zip(self.entering.iter_mut().map(take)) {
            if matches!(entries.last(), Some(Entry::Piece(..))) || is_inside(winding, style) {
                entries.push(Entry::End { item, winding });
            }
        }
    }

    pub fn tiles(&self) -> TileBox {
        self.tiles
    }

    #[inline]
    pub fn line_to(&mut self, point: Fixed) {
        if self.pending.len() == MAX_PENDING {
            self.cut_pending();
        }
        self.pending.push(point);
    }

    pub fn close(&mut self) {
        if let Some(first) = self.first.or(self.pending.first().copied()) {
            self.pending.push(first);
            self.cut_pending();
        }
        self.first = None;
        self.pending.clear();
    }

    /// Leaves only the last of the pending vertices.
    fn cut_pending(&mut self) {
        let mut pending = take(&mut self.pending);
        self.first.get_or_insert(pending[0]);
        self.edges(pending[0], &pending[1..]);
        pending.drain(..pending.len() - 1);
        self.pending = pending;
    }

    /// Cuts a whole contour.
    pub fn polygon(&mut self, vertices: &[Fixed]) {
        if let Some(&last) = vertices.last() {
            self.edges(last, vertices);
        }
    }

    fn edges(&mut self, mut start: Fixed, ends: &[Fixed]) {
        for &end in ends {
            let is_in_one_tile = ((start[0] ^ end[0]) | (start[1] ^ end[1])) >> SPAN_BITS == 0;
            if is_in_one_tile && start[0] > self.tiles.left * SPAN {
                self.piece([start[0] >> SPAN_BITS, start[1] >> SPAN_BITS], [start, end]);
            } else {
                self.long_edge(start, end);
            }
            start = end;
        }
    }

    fn long_edge(&mut self, start: Fixed, end: Fixed) {
        // Working top down makes an edge and its reverse meet the same points.
        let is_upward = end[1] < start[1];
        let [top, bottom] = select_unpredictable(is_upward, [end, start], [start, end]);
        let Some((a, b)) = self.clip(top, bottom, if is_upward { -1 } else { 1 }) else { return };
        if b[1] - a[1] > (b[0] - a[0]).abs() {
            self.walk::<true>(swapped(a), swapped(b), is_upward);
        } else {
            let is_leftward = b[0] < a[0];
            let [a, b] = select_unpredictable(is_leftward, [b, a], [a, b]);
            self.walk::<false>(a, b, is_upward != is_leftward);
        }
    }

    /// The part of a downward edge within the box.
    fn clip(&mut self, mut a: Fixed, mut b: Fixed, winding: i32) -> Option<(Fixed, Fixed)> {
        let [left, top, right, bottom] = self.tiles.in_fixed_point();
        if b[1] <= top || a[1] >= bottom {
            return None;
        }
        if a[1] < top || b[1] > bottom {
            [a, b] = [a[1].max(top), b[1].min(bottom)].map(|y| [x_at(a, b, y), y]);
        }
        if a[0].max(b[0]) <= left {
            self.wind_rows(a[1], b[1], winding);
            return None;
        }
        if a[0].min(b[0]) >= right {
            return None;
        }
        let xs = [a[0], b[0]].map(|x| x.clamp(left, right));
        if xs == [a[0], b[0]] {
            return Some((a, b));
        }
        let [first, second] = xs.map(|x| [x, y_at(a, b, x)]);
        if a[0] < left {
            self.wind_rows(a[1], first[1], winding);
        } else if b[0] < left {
            self.wind_rows(second[1], b[1], winding);
        }
        Some((first, second))
    }

    /// Left of the box, an edge only adds winding to the rows whose tops it crosses.
    fn wind_rows(&mut self, top: i32, bottom: i32, winding: i32) {
        let [first, end] =
            [top, bottom].map(|y| (((y + SPAN - 1) >> SPAN_BITS) - self.tiles.top) as usize);
        self.entering[first..end].iter_mut().for_each(|entering| *entering += winding);
    }

    /// Cuts an edge that has been turned to run along increasing x, no steeper than 45 degrees.
    fn walk<const SWAPPED: bool>(&mut self, a: Fixed, b: Fixed, is_flipped: bool) {
        let mut start = a;
        while start[0] < b[0] {
            let column = start[0] >> SPAN_BITS;
            let side = (column + 1) * SPAN;
            let end = if b[0] > side { [side, y_at(a, b, side)] } else { b };
            if start[1] >> SPAN_BITS != end[1] >> SPAN_BITS {
                let border = (start[1].max(end[1]) >> SPAN_BITS) * SPAN;
                let crossing = [x_at(a, b, border).clamp(start[0], end[0]), border];
                self.turned_piece::<SWAPPED>([column, start[1]], [start, crossing], is_flipped);
                start = crossing;
            }
            self.turned_piece::<SWAPPED>([column, end[1]], [start, end], is_flipped);
            start = end;
        }
    }

    /// Turns a piece back. `y` is any height within its row.
    #[inline(always)]
    fn turned_piece<const SWAPPED: bool>(
        &mut self,
        [column, y]: [i32; 2],
        [start, end]: [Fixed; 2],
        is_flipped: bool,
    ) {
        let [start, end] = select_unpredictable(is_flipped, [end, start], [start, end]);
        match SWAPPED {
            true => self.piece([y >> SPAN_BITS, column], [swapped(start), swapped(end)]),
            false => self.piece([column, y >> SPAN_BITS], [start, end]),
        }
    }

    #[inline(always)]
    fn piece(&mut self, [column, row]: [i32; 2], ends: [Fixed; 2]) {
        let TileBox { left, top, right, bottom } = self.tiles;
        let within = |[x, y]: Fixed| [(x - column * SPAN) as u32, (y - row * SPAN) as u32];
        let (start, end) = (within(ends[0]), within(ends[1]));
        // A level piece matters only where it carries winding in through the tile's left side.
        let enters = (start[0] == 0) != (end[0] == 0) && start[1] > 0;
        if (left..right).contains(&column)
            && (top..bottom).contains(&row)
            && (start[1] != end[1] || enters)
        {
            let piece = [start[0] | start[1] << 16, end[0] | end[1] << 16];
            self.rows[row as usize].push(Entry::Piece(column as u16, piece));
        }
    }
}

pub fn swapped([x, y]: Fixed) -> Fixed {
    [y, x]
}

/// The y of the line from `a` to `b` at `x`, which lies between their distinct x.
fn y_at(a: Fixed, b: Fixed, x: i32) -> i32 {
    let [scale, part, whole] =
        [b[1].abs_diff(a[1]), x.abs_diff(a[0]), b[0].abs_diff(a[0])].map(u64::from);
    let rise = ((scale * part + whole / 2) / whole) as i32;
    a[1] + if b[1] < a[1] { -rise } else { rise }
}

fn x_at(a: Fixed, b: Fixed, y: i32) -> i32 {
    y_at(swapped(a), swapped(b), y)
}
