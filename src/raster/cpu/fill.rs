//! Filling one row of tiles: mark, scan and blend, a command at a time.

use multiversion::multiversion;

use super::Job;
use super::bin::Bins;
use super::blend::{Pixels, Rgba, apply_mask, color_over, over, to_bytes, uniform_strip};
use super::cut::Piece;
use super::mark::{Column, Marks, SIDE};
use crate::raster::records::{Draw, style};

const WHOLE: [Column<f32>; SIDE] = [[1.0; SIDE]; SIDE];

/// An item that shows in a tile. With no pieces it covers the whole tile.
#[derive(Clone, Copy)]
struct Command<'a> {
    pieces: &'a [Piece],
    winding: i32,
    tint: [u8; 4],
    draw: &'a Draw,
}

/// Memory that a thread keeps from row to row.
#[derive(Default)]
pub struct Scratch<'a> {
    /// The commands of each tile in the row.
    tiles: Vec<Vec<Command<'a>>>,
    marks: Marks,
    coverage: [Column<f32>; SIDE],
    /// The pixels of each layer that has any, innermost last.
    layers: Vec<Pixels>,
}

#[multiversion(targets("x86_64+avx2"))]
pub fn fill_row<'a>(
    job: &Job<'a>,
    bins: &'a [Bins],
    row: usize,
    scratch: &mut Scratch<'a>,
    pixels: &mut [u8],
) {
    let mut tiles = std::mem::take(&mut scratch.tiles);
    tiles.resize_with(job.params.tiles[0] as usize, Vec::new);
    list_commands(job, bins, row, &mut tiles);

    let (width, straight_alpha) = (job.params.size[0] as usize, job.params.straight_alpha != 0);
    for (left, commands) in (0..).step_by(SIDE).zip(&mut tiles) {
        // Until an edge, a gradient or a layer comes, the tile is one colour.
        let is_plain = |command: &&Command<'_>| {
            command.pieces.is_empty()
                && command.draw.style & (style::GRADIENT | style::PUSH) == 0
                && depth_of(command.draw) == 0
        };
        let plain = commands.iter().take_while(is_plain).count();
        let color = commands[..plain]
            .iter()
            .fold(job.params.background, |color, command| color_over(command.color(), color));
        let mut bytes = [[to_bytes(color, straight_alpha); SIDE]; SIDE];
        if plain < commands.len() {
            let tile = scratch.fill_tile(job, color, &commands[plain..], [left, row * SIDE]);
            for (bytes, [red, green, blue, alpha]) in bytes.iter_mut().zip(&tile.0) {
                for y in 0..SIDE {
                    bytes[y] = to_bytes([red[y], green[y], blue[y], alpha[y]], straight_alpha);
                }
            }
        }
        for (y, line) in pixels.as_chunks_mut::<4>().0.chunks_mut(width).enumerate() {
            line[left..]
                .iter_mut()
                .zip(&bytes)
                .for_each(|(pixel, column)| *pixel = column[y].to_le_bytes());
        }
        commands.clear();
    }
    scratch.tiles = tiles;
}

fn list_commands<'a>(job: &Job<'a>, bins: &'a [Bins], row: usize, tiles: &mut [Vec<Command<'a>>]) {
    for bin in bins {
        for span in &bin.rows[row] {
            let (pieces, draw) =
                (&bin.pieces[span.pieces.clone()], &job.encoding.draws[span.draw as usize]);
            let occludes =
                pieces.is_empty() && draw.style & style::OCCLUDES != 0 && span.tint[3] == u8::MAX;
            for commands in &mut tiles[span.columns.start.into()..span.columns.end.into()] {
                if occludes {
                    commands.clear();
                }
                commands.push(Command { pieces, winding: span.winding, tint: span.tint, draw });
            }
        }
    }
}

fn depth_of(draw: &Draw) -> u32 {
    draw.style >> style::DEPTH_SHIFT
}

impl Command<'_> {
    #[inline(always)]
    fn color(&self) -> Rgba {
        let [red, green, blue, alpha] = self.tint.map(|level| f32::from(level) / 255.0);
        let tint = [red * alpha, green * alpha, blue * alpha, alpha];
        std::array::from_fn(|channel| self.draw.color[channel] * tint[channel])
    }
}

impl Scratch<'_> {
    #[inline(always)]
    fn fill_tile(
        &mut self,
        job: &Job<'_>,
        backdrop: Rgba,
        commands: &[Command<'_>],
        origin: [usize; 2],
    ) -> &Pixels {
        self.layers.clear();
        self.layers.push(Pixels([uniform_strip(backdrop); SIDE]));
        // What belongs at another depth is in a layer that is hidden in this tile.
        let mut depth = 0;
        for command in commands {
            let style = command.draw.style;
            if depth_of(command.draw) != depth {
                continue;
            }
            depth =
                depth + u32::from(style & style::PUSH != 0) - u32::from(style & style::POP != 0);
            if style & style::CLIP != 0 && command.pieces.is_empty() {
                // A clip that holds the whole tile changes nothing in it.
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
        let (Draw { style, link, .. }, color) = (*command.draw, command.color());
        let (mut coverage, mut columns) = (&WHOLE, u16::MAX);
        if !command.pieces.is_empty() {
            for &piece in command.pieces {
                self.marks.add_piece(piece, style & style::ALIASED != 0);
            }
            columns = self.marks.take_coverage(command.winding, style, &mut self.coverage);
            coverage = &self.coverage;
        }

        let popped = if style & style::POP != 0 { self.layers.pop() } else { None };
        let Some(Pixels(canvas)) = self.layers.last_mut() else { return };
        let solid = uniform_strip(color);
        for x in (0..SIDE).filter(|x| columns >> x & 1 != 0) {
            match &popped {
                Some(Pixels(mask)) if style & style::MASK != 0 => {
                    apply_mask(&mask[x], &mut canvas[x])
                }
                Some(Pixels(layer)) => {
                    over(&layer[x], &coverage[x].map(|share| share * color[3]), &mut canvas[x])
                }
                None if style & style::GRADIENT != 0 => {
                    over(
                        &job.gradient_strip(link, color, [left + x, top]),
                        &coverage[x],
                        &mut canvas[x],
                    );
                }
                None => over(&solid, &coverage[x], &mut canvas[x]),
            }
        }
    }
}
