//! Cutting one item's edges into pieces at tile borders, to the same bits as the shader.

use super::Fixed;
use super::place::TileBox;
use crate::raster::records::{SPAN, SPAN_BITS};

/// The start and end of the part of an edge within one tile, relative to the tile.
pub type Piece = [[u16; 2]; 2];

/// What a piece adds to the winding along the top of the tiles to its right.
pub fn top_crossing([start, end]: Piece) -> i32 {
    i32::from(start[1] == 0) - i32::from(end[1] == 0)
}

pub struct Cutter {
    tiles: TileBox,
    /// The first and the newest vertex of the open contour.
    contour: Option<(Fixed, Fixed)>,
    /// Each piece with its tile, as row << 16 | column.
    pub pieces: Vec<(u32, Piece)>,
    /// The winding that edges left of the box give each of its rows.
    pub entering: Vec<i32>,
}

impl Cutter {
    pub fn new() -> Self {
        let tiles = TileBox { left: 0, top: 0, right: 0, bottom: 0 };
        Self { tiles, contour: None, pieces: Vec::new(), entering: Vec::new() }
    }

    /// Starts on another item.
    pub fn reset(&mut self, tiles: TileBox) {
        self.tiles = tiles;
        self.pieces.clear();
        self.entering.clear();
        self.entering.resize((tiles.bottom - tiles.top) as usize, 0);
    }

    pub fn tiles(&self) -> TileBox {
        self.tiles
    }

    #[inline]
    pub fn line_to(&mut self, point: Fixed) {
        let (first, previous) = self.contour.unwrap_or((point, point));
        self.contour = Some((first, point));
        self.edge(previous, point);
    }

    pub fn close(&mut self) {
        if let Some((first, last)) = self.contour.take() {
            self.edge(last, first);
        }
    }

    #[inline]
    fn edge(&mut self, start: Fixed, end: Fixed) {
        let tile_of = |[x, y]: Fixed| [x >> SPAN_BITS, y >> SPAN_BITS];
        if tile_of(start) == tile_of(end) && start[0] > self.tiles.left * SPAN {
            self.piece(tile_of(start), [start, end]);
        } else {
            self.long_edge(start, end);
        }
    }

    fn long_edge(&mut self, start: Fixed, end: Fixed) {
        // Working top down makes an edge and its reverse meet the same points.
        let is_upward = end[1] < start[1];
        let (top, bottom) = if is_upward { (end, start) } else { (start, end) };
        let Some((a, b)) = self.clip(top, bottom, if is_upward { -1 } else { 1 }) else { return };
        if b[1] - a[1] > (b[0] - a[0]).abs() {
            self.walk(swapped(a), swapped(b), true, is_upward);
        } else if b[0] < a[0] {
            self.walk(b, a, false, !is_upward);
        } else {
            self.walk(a, b, false, is_upward);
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
    fn walk(&mut self, a: Fixed, b: Fixed, is_swapped: bool, is_flipped: bool) {
        let mut piece = |column: i32, row_at: Fixed, ends: [Fixed; 2]| {
            let (tile, [start, end]) = ([column, row_at[1] >> SPAN_BITS], ends);
            let ends = if is_flipped { [end, start] } else { ends };
            if is_swapped {
                self.piece(swapped(tile), [swapped(ends[0]), swapped(ends[1])])
            } else {
                self.piece(tile, ends)
            }
        };
        let mut start = a;
        while start[0] < b[0] {
            let column = start[0] >> SPAN_BITS;
            let side = (column + 1) * SPAN;
            let end = if b[0] > side { [side, y_at(a, b, side)] } else { b };
            if start[1] >> SPAN_BITS != end[1] >> SPAN_BITS {
                let border = (start[1].max(end[1]) >> SPAN_BITS) * SPAN;
                let crossing = [x_at(a, b, border).clamp(start[0], end[0]), border];
                piece(column, start, [start, crossing]);
                start = crossing;
            }
            piece(column, end, [start, end]);
            start = end;
        }
    }

    #[inline]
    fn piece(&mut self, [column, row]: [i32; 2], ends: [Fixed; 2]) {
        let TileBox { left, top, right, bottom } = self.tiles;
        let within = |[x, y]: Fixed| [(x - column * SPAN) as u16, (y - row * SPAN) as u16];
        let (start, end) = (within(ends[0]), within(ends[1]));
        // A level piece matters only where it carries winding in through the tile's left side.
        let enters = (start[0] == 0) != (end[0] == 0) && start[1] > 0;
        if (left..right).contains(&column)
            && (top..bottom).contains(&row)
            && (start[1] != end[1] || enters)
        {
            self.pieces.push(((row << 16 | column) as u32, [start, end]));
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
