// From marks to coverage: a thread sums one row of one plane in its registers, and puts back the
// bits of floats. Rows are numbered through all planes.

#import raster/fill/sample

// Each thread takes four pixels of a row. They lie this far apart, so that neighbouring threads
// write neighbouring pixels.
const SPACING = TILE / 4u;

// The first of a thread's pixels.
fn pixel_of(thread: u32) -> vec2u {
    // Not `thread % SPACING`: FXC drops the 8 from an index of `thread % 4 + 8`.
    return vec2u(thread - thread / SPACING * SPACING, thread / SPACING);
}

// The share of each pixel that the item covers.
fn apply_rule(sums: vec4i, style: u32) -> vec4f {
    var covered = min(bitcast<vec4u>(abs(sums)), vec4u(u32(FULL)));
    if (style & EVEN_ODD) != 0u {
        covered = vec4u(abs(((sums + FULL) & vec4i(2i * FULL - 1i)) - FULL));
    }
    covered = select(covered, u32(FULL) - covered, (style & INVERTED) != 0u);
    return vec4f(covered) * (1.0 / f32(FULL));
}

fn to_coverage(sums: vec4i, winding: i32, style: u32) -> vec4f {
    if IS_SAMPLED == 0u {
        return apply_rule(sums + winding * FULL, style);
    }
    let low = (sums << vec4u(16u)) >> vec4u(16u);
    return (apply_rule((low + winding) * FULL, style) + apply_rule(sums - low + winding * FULL, style)) / f32(SAMPLES);
}

fn load_words(row: u32, xs: vec4u) -> vec4i {
    let words = &marks[row];
    return vec4i(atomicLoad(&(*words)[xs.x]), atomicLoad(&(*words)[xs.y]), atomicLoad(&(*words)[xs.z]), atomicLoad(&(*words)[xs.w]));
}

fn store_words(row: u32, xs: vec4u, words: vec4i) {
    atomicStore(&marks[row][xs.x], words.x);
    atomicStore(&marks[row][xs.y], words.y);
    atomicStore(&marks[row][xs.z], words.z);
    atomicStore(&marks[row][xs.w], words.w);
}

fn quad(index: u32) -> vec4u {
    return 4u * index + vec4u(0u, 1u, 2u, 3u);
}

fn running_sums(before: i32, words: vec4i) -> vec4i {
    var sums = words;
    sums.x += before;
    sums.y += sums.x;
    sums.z += sums.y;
    sums.w += sums.z;
    return sums;
}

fn cover_row(row: u32, sums: array<vec4i, 4>, winding: i32, style: u32) {
    store_words(row, quad(0u), bitcast<vec4i>(to_coverage(sums[0], winding, style)));
    store_words(row, quad(1u), bitcast<vec4i>(to_coverage(sums[1], winding, style)));
    store_words(row, quad(2u), bitcast<vec4i>(to_coverage(sums[2], winding, style)));
    store_words(row, quad(3u), bitcast<vec4i>(to_coverage(sums[3], winding, style)));
}

// `side` is the sum of the marks on the left side, down to this row.
fn sum_row(row: u32, side: i32) -> array<vec4i, 4> {
    let first = running_sums(side, load_words(row, quad(0u)));
    let second = running_sums(first.w, load_words(row, quad(1u)));
    let third = running_sums(second.w, load_words(row, quad(2u)));
    return array(first, second, third, running_sums(third.w, load_words(row, quad(3u))));
}

// Returns the least and the greatest signed area.
fn scan_row(row: u32, side: i32, winding: i32, style: u32) -> vec2i {
    let sums = sum_row(row, side);
    // The usual rule gets code of its own, which is half as long.
    if (style & (EVEN_ODD | INVERTED)) == 0u {
        cover_row(row, sums, winding, 0u);
    } else {
        cover_row(row, sums, winding, style);
    }
    let least = min(min(sums[0], sums[1]), min(sums[2], sums[3]));
    let most = max(max(sums[0], sums[1]), max(sums[2], sums[3]));
    return winding * FULL + vec2i(min(min(least.x, least.y), min(least.z, least.w)), max(max(most.x, most.y), max(most.z, most.w)));
}

fn clear_side(row: u32) {
    atomicStore(&side_marks[row / TILE][row % TILE], 0i);
}

fn clear_row(row: u32) {
    clear_side(row);
    for (var index = 0u; index < TILE / 4u; index++) {
        store_words(row, quad(index), vec4i());
    }
}

// The coverage of a thread's pixels in one plane, which is left empty for the next batch.
fn take_coverage(plane: u32, pixel: vec2u) -> vec4f {
    let xs = pixel.x + SPACING * quad(0u);
    let bits = load_words(plane * TILE + pixel.y, xs);
    store_words(plane * TILE + pixel.y, xs, vec4i());
    return bitcast<vec4f>(bits);
}
