//! Sorting a run of items into rows of tiles: the work of the shaders from `pair` to `order`.

use std::ops::Range;

use super::Job;
use super::cut::{Cutter, Piece, top_crossing};
use super::place::{Item, TileBox};
use crate::Result;
use crate::raster::records::style;

/// One tile that an item's edges touch, or a stretch of tiles that it covers whole.
pub struct Span {
    pub columns: Range<u16>,
    /// Empty for a stretch.
    pub pieces: Range<usize>,
    /// At the tile's top left.
    pub winding: i32,
    pub draw: u32,
    pub tint: [u8; 4],
}

/// Where a run of items shows.
pub struct Bins {
    pub pieces: Vec<Piece>,
    /// The spans of each row of tiles, in paint order.
    pub rows: Vec<Vec<Span>>,
}

impl Bins {
    pub fn of(job: &Job<'_>, items: Range<u32>) -> Result<Self> {
        let mut bins = Self {
            pieces: Vec::new(),
            rows: (0..job.params.tiles[1]).map(|_| Vec::new()).collect(),
        };
        let mut cutter = Cutter::new();
        for item in items.map(|item| job.item(item)) {
            let draw = &job.encoding.draws[item.draw];
            // A layer is popped in exactly the tiles where it is pushed.
            let shape = if draw.style & style::POP != 0 {
                Item { draw: draw.link as usize, instance: None }
            } else {
                item
            };
            if let Some(tiles) = job.place(shape)? {
                cutter.reset(tiles);
                job.flatten(shape, &mut cutter);
                bins.add(&mut cutter, item.draw as u32, draw.style, job.tint(item));
            }
        }
        Ok(bins)
    }

    fn add(&mut self, cutter: &mut Cutter, draw: u32, style: u32, tint: [u8; 4]) {
        let TileBox { left, top, right, .. } = cutter.tiles();
        cutter.pieces.sort_unstable_by_key(|&(tile, _)| tile);
        let mut tiles = cutter.pieces.chunk_by(|a, b| a.0 == b.0).peekable();

        for (row, &entering) in (top as usize..).zip(&cutter.entering) {
            let mut add_span = |columns: Range<u16>, pieces: Range<usize>, winding| {
                if !columns.is_empty() && (!pieces.is_empty() || is_inside(winding, style)) {
                    self.rows[row].push(Span { columns, pieces, winding, draw, tint });
                }
            };
            let (mut winding, mut next_column) = (entering, left as u16);
            while let Some(pieces) = tiles.next_if(|pieces| pieces[0].0 as usize >> 16 == row) {
                let (column, first) = (pieces[0].0 as u16, self.pieces.len());
                self.pieces.extend(pieces.iter().map(|&(_, piece)| piece));
                add_span(next_column..column, 0..0, winding);
                add_span(column..column + 1, first..self.pieces.len(), winding);
                winding += pieces.iter().map(|&(_, piece)| top_crossing(piece)).sum::<i32>();
                next_column = column + 1;
            }
            add_span(next_column..right as u16, 0..0, winding);
        }
    }
}

fn is_inside(winding: i32, style: u32) -> bool {
    let counted = if style & style::EVEN_ODD != 0 { winding & 1 } else { winding };
    (counted != 0) != (style & style::INVERTED != 0)
}
