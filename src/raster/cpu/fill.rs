//! Filling one row of tiles: mark, scan and blend, a command at a time.

use fearless_simd::Simd;

use super::Job;
use super::area::LANES;
use super::bin::{Bins, Item};
use super::blend::{Pixels, color_over_tile, over, pop, uniform};
use super::cut::Piece;
use super::mark::{Coverage, Marks, Path, SIDE};
use super::order::{Row, Tile};
use super::runs::{Runs, leftwards, rightwards};
use super::store::{Lines, Words};
use crate::raster::records::style;
use crate::simd;

static WHOLE: Coverage =
    Coverage { shares: Runs { values: [[1.0; SIDE]; SIDE], starts: 1 }, columns: u16::MAX };

/// Memory that is kept from row to row.
#[derive(Default)]
pub struct Scratch {
    row: Row,
    painter: Painter,
}

#[derive(Default)]
struct Painter {
    marks: Marks,
    coverage: Coverage,
    /// The tile's own pixels, and those of each layer that has any, up to `innermost`.
    layers: Vec<Pixels>,
    innermost: usize,
    words: [Words; 2],
}

impl Scratch {
    pub fn fill_row(&mut self, job: &Job<'_>, bins: &[Bins<'_>], row: usize, mut lines: Lines<'_>) {
        self.row.list(job, bins, row);
        let is_alike = |a: &Tile, b: &Tile| {
            a.commands.is_empty() && b.commands.is_empty() && a.color == b.color
        };
        let mut left = 0;
        for tiles in self.row.tiles.chunk_by_mut(is_alike) {
            let (right, tile) = (left + SIDE * tiles.len(), &mut tiles[0]);
            if !tile.commands.is_empty() {
                let (painter, origin) = (&mut self.painter, [left, row * SIDE]);
                simd::dispatch!(simd => painter.fill_tile(simd, job, bins, tile, origin, &mut lines));
            } else if !job.has_backdrop {
                lines.store_color(left..right, tile.color);
            }
            left = right;
        }
    }

    pub fn end_pass(&mut self) {
        self.row.end_pass();
    }
}

impl Painter {
    #[inline(always)]
    fn fill_tile<S: Simd>(
        &mut self,
        simd: S,
        job: &Job<'_>,
        bins: &[Bins<'_>],
        tile: &mut Tile,
        origin: [usize; 2],
        lines: &mut Lines<'_>,
    ) {
        lines.prefetch(origin[0] + SIDE - 1);
        self.innermost = 0;
        self.layer().fill(uniform(tile.color));
        if job.has_backdrop {
            lines.load(origin[0], self.layer());
        }
        tile.pieces.extend([Piece::default(); LANES]);
        self.marks.begin_tile();

        // What belongs at another depth is in a layer that is hidden in this tile.
        let (mut depth, mut pieces) = (0, 0..0);
        for command in &tile.commands {
            let item = &bins[command.item[0] as usize].items[command.item[1] as usize];
            pieces = pieces.end..pieces.end + command.pieces as usize;
            if item.depth() != depth {
                continue;
            }
            let style = item.style;
            depth =
                depth + u32::from(style & style::PUSH != 0) - u32::from(style & style::POP != 0);
            if style & style::CLIP != 0 && pieces.is_empty() {
                // A clip that holds the whole tile changes nothing in it.
                continue;
            }
            if style & style::PUSH != 0 {
                self.push(style);
                continue;
            }
            let coverage = if pieces.is_empty() {
                &WHOLE
            } else {
                let path = Path { pieces: pieces.clone(), winding: command.winding, style };
                self.marks.cover(simd, &tile.pieces, path, job.antialias, &mut self.coverage);
                &self.coverage
            };
            if style & (style::POP | style::BRUSH) == 0 {
                color_over_tile(simd, item.color, coverage, &mut self.layers[self.innermost]);
            } else {
                let layers = &mut self.layers[..=self.innermost];
                simd::dispatch!(simd => blend(simd, item, coverage, layers, origin));
                self.innermost -= usize::from(style & style::POP != 0);
            }
        }
        lines.store(simd, origin[0], &self.layers[0], &mut self.words);
    }

    #[inline(always)]
    fn layer(&mut self) -> &mut Pixels {
        if self.layers.len() == self.innermost {
            self.layers.resize_with(self.innermost + 1, Pixels::default);
        }
        &mut self.layers[self.innermost]
    }

    fn push(&mut self, style: u32) {
        self.innermost += 1;
        self.layer().fill(uniform([0.0; 4]));
        if style & style::CLIP != 0 {
            // A clip goes on drawing over what is there, so that blend modes see through it.
            self.layers.copy_within(self.innermost - 1..self.innermost, self.innermost);
        }
    }
}

/// Pops the last of `layers`, or paints it with a brush.
#[inline(always)]
fn blend<S: Simd>(
    simd: S,
    item: &Item<'_>,
    Coverage { shares, columns }: &Coverage,
    layers: &mut [Pixels],
    [left, top]: [usize; 2],
) {
    match (layers, &item.brush) {
        ([.., canvas, layer], _) if item.style & style::POP != 0 => {
            // Neighbours that are alike in all three stay alike.
            canvas.split(layer.starts | shares.starts);
            for x in rightwards(canvas.starts & columns) {
                pop(simd, item, layer.at(x), shares.at(x), &mut canvas.values[x]);
            }
        }
        ([.., canvas], Some(brush)) => {
            canvas.split(columns << 1 & !columns);
            for x in leftwards(*columns) {
                let source = brush.colors(simd, item.color, [left + x, top]);
                canvas.values[x] = over(source, shares.at(x), canvas.at(x));
            }
            canvas.starts |= columns;
        }
        _ => unreachable!("a pop has a layer, and any other item here a brush"),
    }
}
