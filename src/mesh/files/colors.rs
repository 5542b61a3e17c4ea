//! Colours, on whichever scale a file gives them.

use super::Losses;

/// Brings `colors` to a scale from 0 to 1, and tells whether a byte for each part would lose
/// anything. `are_integers` is known of red, green and blue, and of alpha, if the file has types.
pub fn normalize(colors: &mut [[f32; 4]], are_integers: [bool; 2], losses: &mut Losses) -> bool {
    for part in colors.as_flattened_mut().iter_mut().filter(|part| !part.is_finite()) {
        losses.note("the colours that are NaN or infinite, in favour of 0");
        *part = 0.0;
    }
    let mut is_deep = false;
    for (parts, is_integer) in [0..3, 3..4].into_iter().zip(are_integers) {
        let values = || colors.iter().flat_map(|color| &color[parts.clone()]);
        let most = values().fold(0.0, |most, &value| value.max(most));
        let is_whole = is_integer || most > 1.0 && values().all(|value| value.fract() == 0.0);
        let scale = match most {
            _ if !is_whole => 1.0,
            ..=255.0 => 255.0,
            _ => 65_535.0,
        };
        for value in colors.iter_mut().flat_map(|color| &mut color[parts.clone()]) {
            *value /= scale;
            // Six decimals of a byte's share are that byte.
            is_deep |= (*value * 255.0 - f32::from(to_byte(*value))).abs() > 1e-3;
        }
    }
    is_deep
}

pub fn to_byte(part: f32) -> u8 {
    (part * 255.0).round() as u8
}
