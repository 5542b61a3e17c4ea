//! Sorting one row's entries into tiles: the work of the shaders from `pair` to `order`.

use std::mem::take;
use std::ops::Range;

use super::bin::{Bins, Entry, Item, is_inside};
use super::blend::color_over;
use super::cut::{Piece, top_crossing};
use super::{Job, is_well_used};
use crate::raster::mix::Rgba;
use crate::raster::records::style;

/// An item that shows in a tile. With no pieces it covers the whole tile.
#[derive(Clone, Copy)]
pub struct Command {
    /// Which bins, and which of their items.
    pub item: [u32; 2],
    /// At the tile's top left.
    pub winding: i32,
    /// How many of the tile's pieces, after those of the commands before it.
    pub pieces: u32,
}

#[derive(Default)]
pub struct Tile {
    /// Until an edge, a brush or a layer comes, the tile is one colour.
    pub color: Rgba,
    /// What comes after that, in paint order.
    pub commands: Vec<Command>,
    pub pieces: Vec<Piece>,
    /// Of the item that is being listed: its pieces here, and what they add to the winding.
    new_pieces: u32,
    crossings: i32,
}

#[derive(Default)]
pub struct Row {
    pub tiles: Vec<Tile>,
    /// A bit for each tile with new pieces.
    touched: Vec<u64>,
    /// How many commands and pieces this pass has listed.
    used: usize,
}

impl Row {
    pub fn list(&mut self, job: &Job<'_>, bins: &[Bins<'_>], row: usize) {
        self.tiles.resize_with(job.params.tiles[0] as usize, Tile::default);
        self.touched.resize(self.tiles.len().div_ceil(64), 0);
        for tile in &mut self.tiles {
            tile.color = job.params.background;
            tile.commands.clear();
            tile.pieces.clear();
        }
        for (number, bins) in (0..).zip(bins) {
            for &entry in &bins.rows[row] {
                match entry {
                    Entry::Piece(column, piece) => {
                        let tile = &mut self.tiles[usize::from(column)];
                        tile.pieces.push(piece);
                        tile.new_pieces += 1;
                        tile.crossings += top_crossing(piece);
                        self.touched[usize::from(column / 64)] |= 1 << (column % 64);
                    }
                    Entry::End { item, winding } => {
                        let command = Command { item: [number, item], winding, pieces: 0 };
                        self.end_item(job, &bins.items[item as usize], command);
                    }
                }
            }
        }
        self.used += self.tiles.iter().map(|it| it.commands.len() + it.pieces.len()).sum::<usize>();
    }

    pub fn end_pass(&mut self) {
        let capacity = self.tiles.iter().map(|it| it.commands.capacity() + it.pieces.capacity());
        if !is_well_used(take(&mut self.used), capacity.sum()) {
            self.tiles.clear();
        }
    }

    /// Goes through the item's box from the left, where it has the winding of `command`.
    #[inline]
    fn end_item(&mut self, job: &Job<'_>, item: &Item<'_>, mut command: Command) {
        let (mut next, end) = (usize::from(item.columns.start), usize::from(item.columns.end));
        for word in next / 64..end.div_ceil(64) {
            let mut touched = take(&mut self.touched[word]);
            while touched != 0 {
                let column = 64 * word + touched.trailing_zeros() as usize;
                self.cover(job, item, command, next..column);
                let tile = &mut self.tiles[column];
                tile.commands.push(Command { pieces: take(&mut tile.new_pieces), ..command });
                command.winding += take(&mut tile.crossings);
                (next, touched) = (column + 1, touched & (touched - 1));
            }
        }
        self.cover(job, item, command, next..end);
    }

    /// Adds an item to tiles that none of its edges touch, if they lie inside it.
    #[inline(always)]
    fn cover(&mut self, job: &Job<'_>, item: &Item<'_>, command: Command, columns: Range<usize>) {
        if columns.is_empty() | !is_inside(command.winding, item.style) {
            return;
        }
        let is_plain = !job.has_backdrop
            && item.style & (style::BRUSH | style::PUSH) == 0
            && item.depth() == 0;
        for tile in &mut self.tiles[columns] {
            if item.style & style::OCCLUDES != 0 {
                tile.commands.clear();
                tile.pieces.clear();
            }
            if is_plain && tile.commands.is_empty() {
                tile.color = color_over(item.color, tile.color);
            } else {
                tile.commands.push(command);
            }
        }
    }
}
