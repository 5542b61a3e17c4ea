//! Colour matrices and transfer functions.

use usvg::filtra_types::{ColorMatrix, TransferFunction};

use crate::filter::Transfer;

/// The weights of red, green and blue in luminance, as the filter specification rounds them.
const LUMINANCE: [f32; 3] = [0.2126, 0.7152, 0.0722];

pub fn matrix_rows(matrix: &ColorMatrix) -> [[f32; 5]; 4] {
    // Keeps luminance, and scales and turns what is left of the colour.
    let about_grey = |scale: f32, turn: f32| {
        const QUARTER_TURN: [[f32; 3]; 3] =
            [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];
        let mut rows = [[0.0; 5]; 4];
        for (row, column) in (0..3).flat_map(|row| (0..3).map(move |column| (row, column))) {
            let chroma = f32::from(row == column) - LUMINANCE[column];
            rows[row][column] =
                LUMINANCE[column] + scale * chroma + turn * QUARTER_TURN[row][column];
        }
        rows[3][3] = 1.0;
        rows
    };
    match *matrix {
        ColorMatrix::Matrix(values) => bytemuck::cast(values),
        ColorMatrix::Saturate(amount) => about_grey(amount, 0.0),
        ColorMatrix::HueRotate(degrees) => {
            about_grey(degrees.to_radians().cos(), degrees.to_radians().sin())
        }
        ColorMatrix::LuminanceToAlpha => {
            [[0.0; 5], [0.0; 5], [0.0; 5], [LUMINANCE[0], LUMINANCE[1], LUMINANCE[2], 0.0, 0.0]]
        }
    }
}

pub fn transfer(function: &TransferFunction) -> Transfer {
    match *function {
        TransferFunction::Identity => Transfer::Identity,
        TransferFunction::Table(ref table) => Transfer::Table(table.clone()),
        TransferFunction::Discrete(ref table) => Transfer::Discrete(table.clone()),
        TransferFunction::Linear { slope, intercept } => {
            Transfer::Gamma { amplitude: slope, exponent: 1.0, offset: intercept }
        }
        TransferFunction::Gamma { amplitude, exponent, offset } => {
            Transfer::Gamma { amplitude, exponent, offset }
        }
    }
}
