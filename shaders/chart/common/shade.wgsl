// The colour of a row: column 0 looked up in a table, or columns 0 to 2 as red, green and blue.
// Column 3 is alpha. A kernel's `params` hold the colour of a `missing` value, and `colors`: the
// length of the table, or zero for red, green and blue.

#import chart/common/columns

@group(0) @binding(5) var<storage> table: array<u32>;

// With straight alpha.
fn shade(row: u32) -> vec4f {
    let first = load(0u, row);
    var color = unpack4x8unorm(params.missing);
    if params.colors == 0u {
        let green = load(1u, row);
        let blue = load(2u, row);
        if first.is_shown && green.is_shown && blue.is_shown {
            color = saturate(vec4f(first.value, green.value, blue.value, 1.0));
        }
    } else if first.is_shown {
        color = unpack4x8unorm(table[u32(clamp(first.value, 0.0, f32(params.colors - 1u)))]);
    }
    let alpha = load(3u, row);
    color.a *= select(1.0, saturate(alpha.value), alpha.is_shown && kind_of(3u) != ABSENT);
    return color;
}
