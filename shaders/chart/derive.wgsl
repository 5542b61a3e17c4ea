// A thread for each row: up to four new values from three. `src/chart/geometry/derive.rs` explains
// each formula.

#import chart/common/columns

const ERRORS = 0u;
const STACK = 1u;
const PAIR = 2u;
const GROUP = 3u;
const FORMULA = 0u;

struct Params {
    columns: Columns,
    terms: vec4f,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read_write> derived: array<vec4u>;

// An absent column holds zeros.
fn load_value(column: u32, row: u32) -> Mapped {
    let bits = load_bits(column, row);
    if !is_shown(column, bits) {
        return Mapped();
    }
    return Mapped(select(2.0 * half_offset(column, bits), 0.0, kind_of(column) == ABSENT), true);
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let terms = params.terms;
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let a = load_value(0u, row);
        let b = load_value(1u, row);
        let c = load_value(2u, row);
        var values = vec4f();
        var are_shown = vec4(a.is_shown && b.is_shown && c.is_shown);
        if FORMULA == ERRORS {
            values = vec4f(a.value - abs(b.value), a.value + abs(c.value), 0.0, 0.0);
        } else if FORMULA == STACK {
            let hangs = terms.x != 0.0 && a.value < 0.0;
            let foot = select(b.value, c.value, hangs);
            let top = foot + a.value;
            values = vec4f(foot, top, select(vec2f(top, c.value), vec2f(b.value, top), hangs));
            are_shown = vec4(a.is_shown, a.is_shown, true, true);
        } else if FORMULA == PAIR {
            values = vec4f(max(a.value, terms.x), max(b.value, terms.x), 0.0, 0.0);
        } else {
            let is_member = a.is_shown && (kind_of(1u) == ABSENT || (b.is_shown && b.value == terms.x));
            let is_within = a.value >= terms.y && a.value <= terms.z;
            values = vec4f(a.value, select(c.value, a.value, is_member), terms.x, 0.0);
            let is_outlier = select(c.is_shown && kind_of(2u) != ABSENT, !is_within, is_member);
            are_shown = vec4(is_member && is_within, is_outlier, true, true);
        }
        derived[params.columns.first_row + row] = select(vec4u(NAN), bitcast<vec4u>(values), are_shown);
    }
}
