// Exact points on an integer line, without the 64-bit product that WGSL lacks.

// Up to here, a float estimate of a quotient is close enough for its remainder to fit 32 bits.
const ESTIMATE_LIMIT = 1u << 25u;

// `scale * part / whole`, rounded half up, for `part <= whole < 2^31` and `scale < 2^31`.
fn scale_by_ratio(scale: u32, part: u32, whole: u32) -> u32 {
    if max(scale, whole) > ESTIMATE_LIMIT {
        return scale_by_ratio_slowly(scale, part, whole);
    }
    let inverse = 1.0 / f32(whole);
    var quotient = i32(f32(scale) * f32(part) * inverse);
    // Both products wrap, but their difference is small and so comes out right.
    var remainder = bitcast<i32>(scale * part + whole / 2u - u32(quotient) * whole);
    let correction = i32(floor(f32(remainder) * inverse));
    quotient += correction;
    remainder -= correction * i32(whole);
    return u32(quotient + i32(remainder >= i32(whole)) - i32(remainder < 0i));
}

// Long multiplication, one bit of `scale` at a time, dividing as it goes.
fn scale_by_ratio_slowly(scale: u32, part: u32, whole: u32) -> u32 {
    var division = vec2u();
    for (var bit = 1u << 30u; bit > 0u; bit >>= 1u) {
        division = carry(division * 2u, whole);
        division = carry(division + vec2u(0u, select(0u, part, (scale & bit) != 0u)), whole);
    }
    return carry(division + vec2u(0u, whole / 2u), whole).x;
}

// Moves one `whole` from a remainder to its quotient, if it holds one.
fn carry(division: vec2u, whole: u32) -> vec2u {
    return select(division, vec2u(division.x + 1u, division.y - whole), division.y >= whole);
}

// The y of the line from `a` to `b` at `x`, which lies between their distinct x.
fn y_at(a: vec2i, b: vec2i, x: i32) -> i32 {
    let rise = i32(scale_by_ratio(u32(abs(b.y - a.y)), u32(abs(x - a.x)), u32(abs(b.x - a.x))));
    return a.y + select(rise, -rise, b.y < a.y);
}

fn x_at(a: vec2i, b: vec2i, y: i32) -> i32 {
    return y_at(a.yx, b.yx, y);
}
