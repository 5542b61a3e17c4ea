// The vector of a field's row, in columns 2 and 3. The host scales it so that no part is over 1.

#import chart/common/columns

struct Vector {
    direction: vec2f,
    size: f32,
    is_shown: bool,
}

fn load_vector(row: u32) -> Vector {
    let u = load(2u, row);
    let v = load(3u, row);
    // The square of a tiny part would vanish.
    let largest = max(abs(u.value), abs(v.value));
    let enlarged = select(vec2f(1.0, 0.0), vec2f(u.value, v.value) / largest, largest > 1e-37);
    let size = select(0.0, largest * length(enlarged), largest > 1e-37);
    return Vector(normalize(enlarged), size, u.is_shown && v.is_shown && load_position(row).is_shown);
}
