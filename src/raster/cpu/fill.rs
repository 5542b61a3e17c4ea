//! Filling one row of tiles: mark, scan and blend, a command at a time.

use multiversion::multiversion;

use super::Job;
use super::bin::{Bins, Item};
use super::blend::{Pixels, color_over, color_over_tile, over, pop, uniform_strip};
use super::cut::Piece;
use super::mark::{Coverage, Marks, SIDE};
use super::store::Lines;
use crate::raster::records::style;

const WHOLE: Coverage = [[1.0; SIDE]; SIDE];

/// An item that shows in a tile. With no pieces it covers the whole tile.
#[derive(Clone, Copy)]
struct Command<'a> {
    pieces: &'a [Piece],
    winding: i32,
    item: &'a Item<'a>,
}

/// Memory that a thread keeps from row to row.
#[derive(Default)]
pub struct Scratch<'a> {
    /// The commands of each tile in the row.
    tiles: Vec<Vec<Command<'a>>>,
    marks: Marks,
    coverage: Coverage,
    /// The pixels of each layer that has any, innermost last.
    layers: Vec<Pixels>,
}

#[multiversion(targets("x86_64+avx2"))]
pub fn fill_row<'a>(
    job: &Job<'_>,
    bins: &'a [Bins<'a>],
    row: usize,
    scratch: &mut Scratch<'a>,
    mut lines: Lines<'_>,
) {
    let mut tiles = std::mem::take(&mut scratch.tiles);
    tiles.resize_with(job.params.tiles[0] as usize, Vec::new);
    list_commands(bins, row, &mut tiles);

    for (left, commands) in (0..).step_by(SIDE).zip(&mut tiles) {
        // Until an edge, a brush or a layer comes, the tile is one colour.
        let is_plain = |command: &&Command<'_>| {
            let item = command.item;
            !job.has_backdrop
                && command.pieces.is_empty()
                && item.style & (style::BRUSH | style::PUSH) == 0
                && depth_of(item) == 0
        };
        let (plain, rest) = commands.split_at(commands.iter().take_while(is_plain).count());
        let color = plain
            .iter()
            .fold(job.params.background, |color, command| color_over(command.item.color, color));
        if !rest.is_empty() {
            scratch.layers.clear();
            let canvas = scratch.layers.push_mut(Pixels([uniform_strip(color); SIDE]));
            if job.has_backdrop {
                lines.load(left, canvas);
            }
            lines.store(left, scratch.fill_tile(job, rest, [left, row * SIDE]));
        } else if !job.has_backdrop {
            lines.store_color(left, color);
        }
        commands.clear();
    }
    scratch.tiles = tiles;
}

fn list_commands<'a>(bins: &'a [Bins<'a>], row: usize, tiles: &mut [Vec<Command<'a>>]) {
    for bin in bins {
        for span in &bin.rows[row] {
            let (pieces, item) = (&bin.pieces[span.pieces.clone()], &bin.items[span.item as usize]);
            let occludes = pieces.is_empty() && item.style & style::OCCLUDES != 0;
            for commands in &mut tiles[span.columns.start.into()..span.columns.end.into()] {
                if occludes {
                    commands.clear();
                }
                commands.push(Command { pieces, winding: span.winding, item });
            }
        }
    }
}

fn depth_of(item: &Item<'_>) -> u32 {
    item.style >> style::DEPTH_SHIFT
}

impl Scratch<'_> {
    #[inline(always)]
    fn fill_tile(
        &mut self,
        job: &Job<'_>,
        commands: &[Command<'_>],
        origin: [usize; 2],
    ) -> &Pixels {
        // What belongs at another depth is in a layer that is hidden in this tile.
        let mut depth = 0;
        for command in commands {
            let style = command.item.style;
            if depth_of(command.item) != depth {
                continue;
            }
            depth =
                depth + u32::from(style & style::PUSH != 0) - u32::from(style & style::POP != 0);
            if style & style::CLIP != 0 && command.pieces.is_empty() {
                // A clip that holds the whole tile changes nothing in it.
            } else if style & (style::CLIP | style::PUSH) == style::CLIP | style::PUSH {
                // A clip goes on drawing over what is there, so that blend modes see through it.
                self.layers.extend_from_within(self.layers.len() - 1..);
            } else if style & style::PUSH != 0 {
                self.layers.push(Pixels([uniform_strip([0.0; 4]); SIDE]));
            } else {
                self.blend(job, command, origin);
            }
        }
        &self.layers[0]
    }

    #[inline(always)]
    fn blend(&mut self, job: &Job<'_>, command: &Command<'_>, [left, top]: [usize; 2]) {
        let Item { color, style, ref brush, .. } = *command.item;
        let (mut coverage, mut columns) = (&WHOLE, u16::MAX);
        if !command.pieces.is_empty() {
            columns = self.marks.cover(
                command.pieces,
                command.winding,
                style,
                job.antialias,
                &mut self.coverage,
            );
            coverage = &self.coverage;
        }

        let popped = if style & style::POP != 0 { self.layers.pop() } else { None };
        let Some(Pixels(canvas)) = self.layers.last_mut() else { return };
        let covered = || (0..SIDE).filter(|x| columns >> x & 1 != 0);
        if let Some(Pixels(layer)) = &popped {
            for x in covered() {
                pop(command.item, &layer[x], &coverage[x], &mut canvas[x]);
            }
        } else if let Some(brush) = brush {
            for x in covered() {
                over(&brush.strip(color, [left + x, top]), &coverage[x], &mut canvas[x]);
            }
        } else {
            color_over_tile(color, coverage, columns, canvas);
        }
    }
}
