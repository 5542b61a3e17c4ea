// The cell of a density that a row falls in.

#import chart/common/columns

struct Params {
    columns: Columns,
    cells: vec2u,
    // For an aggregate of colours: the length of their table, and the bits below the channel.
    colors: u32,
    shift: u32,
}

const NO_CELL = 0xffffffffu;

@group(0) @binding(0) var<uniform> params: Params;

fn cell_of(row: u32) -> u32 {
    let position = load_position(row);
    let is_inside = all(position.pixels >= vec2f()) && all(position.pixels <= vec2f(params.cells));
    let at = min(vec2u(position.pixels), params.cells - 1u);
    return select(NO_CELL, at.y * params.cells.x + at.x, position.is_shown && is_inside);
}
