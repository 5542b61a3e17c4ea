//! The effects that work on each texel by itself.

use peniko::BlendMode;

use super::Builder;
use super::crop::{EMPTY, intersect, union};
use crate::raster::filter::step::{Crop, Op, Operand, curve};
use crate::raster::mix::{kept_shares, pack_mode};
use crate::scene::filter::Transfer;

impl Builder {
    pub(super) fn matrix(&mut self, input: Operand, rows: &[[f32; 5]; 4]) -> Operand {
        let first = self.tabulate(rows.map(|[weights @ .., _]| weights).as_flattened());
        let ink = if rows[3][4] > 0.0 { self.whole() } else { input.crop };
        self.push(Op::Matrix, &[input], first, rows.map(|row| row[4]), ink)
    }

    pub(super) fn alpha_of(&mut self, input: Operand) -> Operand {
        self.matrix(input, &[[0.0; 5], [0.0; 5], [0.0; 5], [0.0, 0.0, 0.0, 1.0, 0.0]])
    }

    pub(super) fn transfer(&mut self, input: Operand, channels: &[Transfer; 4]) -> Operand {
        let curves = channels.each_ref().map(|transfer| self.curve(transfer));
        let first = self.tabulate(curves.as_flattened());
        let keeps_transparency = match channels[3] {
            Transfer::Identity => true,
            Transfer::Table(ref table) | Transfer::Discrete(ref table) => {
                table.first().is_none_or(|&alpha| alpha <= 0.0)
            }
            Transfer::Gamma { exponent, offset, .. } => exponent > 0.0 && offset <= 0.0,
        };
        let ink = if keeps_transparency { input.crop } else { self.whole() };
        self.push(Op::Transfer, &[input], first, [0.0; 4], ink)
    }

    pub(super) fn blend(&mut self, inputs: [Operand; 2], mode: BlendMode) -> Operand {
        let alone = [kept_shares(1.0, 0.0, mode.compose).0, kept_shares(0.0, 1.0, mode.compose).1];
        self.push(Op::Blend, &inputs, pack_mode(mode), [0.0; 4], joint_ink(inputs, alone))
    }

    pub(super) fn arithmetic(&mut self, inputs: [Operand; 2], k: [f32; 4]) -> Operand {
        let ink = if k[3] > 0.0 { self.whole() } else { joint_ink(inputs, [k[1], k[2]]) };
        self.push(Op::Arithmetic, &inputs, 0, k, ink)
    }

    fn curve(&mut self, transfer: &Transfer) -> [f32; 4] {
        let (kind, table) = match transfer {
            Transfer::Table(table) if !table.is_empty() => (curve::TABLE, table),
            Transfer::Discrete(table) if !table.is_empty() => (curve::DISCRETE, table),
            &Transfer::Gamma { amplitude, exponent, offset } => {
                return [curve::GAMMA as f32, amplitude, exponent, offset];
            }
            _ => return [curve::GAMMA as f32, 1.0, 1.0, 0.0],
        };
        [kind as f32, self.tabulate(table) as f32, table.len() as f32, 0.0]
    }
}

/// Where two inputs have ink together, and where each does if it has any weight `alone`.
fn joint_ink([first, second]: [Operand; 2], alone: [f32; 2]) -> Crop {
    let own = |input: Operand, weight: f32| if weight > 0.0 { input.crop } else { EMPTY };
    union(intersect(first.crop, second.crop), union(own(first, alone[0]), own(second, alone[1])))
}
