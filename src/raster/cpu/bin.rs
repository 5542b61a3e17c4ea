//! Sorting a run of items into rows of tiles: the work of the shaders from `pair` to `order`.

use std::ops::Range;

use super::Job;
use super::brush::PlacedBrush;
use super::cut::{Cutter, Piece, top_crossing};
use super::place::TileBox;
use crate::Result;
use crate::raster::mix::Rgba;
use crate::raster::records::style;

/// One tile that an item's edges touch, or a stretch of tiles that it covers whole.
pub struct Span {
    pub columns: Range<u16>,
    /// Empty for a stretch.
    pub pieces: Range<usize>,
    /// At the tile's top left.
    pub winding: i32,
    /// Among those of its bins.
    pub item: u32,
}

/// How an item is painted in this frame.
pub struct Item<'a> {
    pub color: Rgba,
    pub style: u32,
    /// How a layer is popped.
    pub mode: u32,
    pub brush: Option<Box<PlacedBrush<'a>>>,
}

/// Where a run of items shows.
pub struct Bins<'a> {
    /// Those that show.
    pub items: Vec<Item<'a>>,
    pub pieces: Vec<Piece>,
    /// The spans of each row of tiles, in paint order.
    pub rows: Vec<Vec<Span>>,
}

impl<'a> Bins<'a> {
    pub fn of(job: &Job<'a>, items: Range<u32>) -> Result<Self> {
        let mut bins = Self {
            items: Vec::new(),
            pieces: Vec::new(),
            rows: (0..job.params.tiles[1]).map(|_| Vec::new()).collect(),
        };
        let mut cutter = Cutter::new();
        let [first_shown, end_shown] = job.params.range;
        for (number, item) in items.map(|number| (number, job.locate(number))) {
            // A layer is popped in exactly the tiles where it is pushed.
            let is_pop = item.draw.style & style::POP != 0;
            let shown = if is_pop { number - item.draw.link } else { number };
            let shape = if is_pop { job.locate(shown) } else { item };
            if (first_shown..end_shown).contains(&shown)
                && let Some(tiles) = job.place(shape)?
            {
                cutter.reset(tiles);
                job.flatten(shape, &mut cutter);
                let (color, style) = job.paint(item);
                let brush = (style & style::BRUSH != 0).then(|| Box::new(job.place_brush(item)));
                bins.add(&mut cutter, Item { color, style, mode: item.draw.mode, brush });
            }
        }
        Ok(bins)
    }

    fn add(&mut self, cutter: &mut Cutter, item: Item<'a>) {
        let (style, item) = (self.items.push_mut(item).style, self.items.len() as u32 - 1);
        let TileBox { left, top, right, .. } = cutter.tiles();
        cutter.pieces.sort_unstable_by_key(|&(tile, _)| tile);
        let mut tiles = cutter.pieces.chunk_by(|a, b| a.0 == b.0).peekable();

        for (row, &entering) in (top as usize..).zip(&cutter.entering) {
            let mut add_span = |columns: Range<u16>, pieces: Range<usize>, winding| {
                if !columns.is_empty() && (!pieces.is_empty() || is_inside(winding, style)) {
                    self.rows[row].push(Span { columns, pieces, winding, item });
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
