//! Sorting the pieces of a run of items into rows of tiles.

use std::ops::Range;

use super::brush::PlacedBrush;
use super::cut::{Cutter, Piece};
use super::flatten::Flattener;
use super::{Job, is_well_used};
use crate::Result;
use crate::raster::mix::Rgba;
use crate::raster::records::style;

/// A row has an item's pieces in any order, and then its end.
#[derive(Clone, Copy)]
pub enum Entry {
    /// With the column of its tile.
    Piece(u16, Piece),
    End {
        /// Among those of its bins.
        item: u32,
        /// At the row's top, on the left of the item's box.
        winding: i32,
    },
}

/// The entries of each row of tiles, in paint order.
pub type Rows = Vec<Vec<Entry>>;

/// How an item is painted in this frame.
pub struct Item<'a> {
    pub color: Rgba,
    pub style: u32,
    /// How a layer is popped.
    pub mode: u32,
    /// Those of its box of tiles.
    pub columns: Range<u16>,
    pub brush: Option<Box<PlacedBrush<'a>>>,
}

impl Item<'_> {
    /// How many layers are open when it is reached.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.style >> style::DEPTH_SHIFT
    }
}

/// Where a run of items shows.
pub struct Bins<'a> {
    /// Those that show.
    pub items: Vec<Item<'a>>,
    pub rows: Rows,
}

impl<'a> Bins<'a> {
    /// Bins `items`, in place of what `rows` held.
    pub fn fill(&mut self, job: &Job<'a>, items: Range<u32>) -> Result<()> {
        let sum = |of: fn(&Vec<Entry>) -> usize| self.rows.iter().map(of).sum::<usize>();
        if !is_well_used(sum(Vec::len), sum(Vec::capacity)) {
            self.rows.clear();
        }
        self.rows.iter_mut().for_each(Vec::clear);
        self.rows.resize_with(job.params.tiles[1] as usize, Vec::new);

        let mut flattener = Flattener::new(Cutter::new(&mut self.rows));
        let [first_shown, end_shown] = job.params.range;
        for (number, item) in items.clone().zip(job.locate_all(items)) {
            // A layer is popped in exactly the tiles where it is pushed.
            let is_pop = item.draw.style & style::POP != 0;
            let shown = if is_pop { number - item.draw.link } else { number };
            let shape = if is_pop { job.locate(shown) } else { item };
            if (first_shown..end_shown).contains(&shown)
                && let Some(tiles) = job.place(shape)?
            {
                let (color, style) = job.paint(item);
                flattener.cutter.begin_item(tiles);
                job.flatten(shape, &mut flattener);
                flattener.cutter.end_item(self.items.len() as u32, style);
                let brush = (style & style::BRUSH != 0).then(|| Box::new(job.place_brush(item)));
                let columns = tiles.left as u16..tiles.right as u16;
                self.items.push(Item { color, style, mode: item.draw.mode, columns, brush });
            }
        }
        Ok(())
    }
}

#[inline]
pub fn is_inside(winding: i32, style: u32) -> bool {
    let counted = if style & style::EVEN_ODD != 0 { winding & 1 } else { winding };
    (counted != 0) != (style & style::INVERTED != 0)
}
