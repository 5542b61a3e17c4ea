// A thread for each texel: one step of a filter, from planes to a plane.

#import device/srgb
#import raster/common/mix
#import raster/filter/step

@group(0) @binding(3) var<storage> tables: array<f32>;
@group(0) @binding(4) var source: texture_2d<f32>;

fn load(plane: u32, at: vec2i) -> vec4f {
    return vec4f(load_levels(plane, at)) / 65535.0;
}

fn transfer(value: f32, curve: vec4f) -> f32 {
    if u32(curve.x) == GAMMA {
        return curve.y * select(pow(max(value, 1e-9), curve.z), value, curve.z == 1.0) + curve.w;
    }
    let first = u32(curve.y);
    let last = curve.z - 1.0;
    if u32(curve.x) == DISCRETE {
        return tables[first + u32(min(value * curve.z, last))];
    }
    let before = floor(value * last);
    return mix(tables[first + u32(before)], tables[first + u32(min(before + 1.0, last))], value * last - before);
}

fn gaussian(at: vec2i) -> vec4f {
    let radius = i32(ceil(3.0 * params.terms.x));
    var sum = vec4f();
    var weights = 0.0;
    for (var along = -radius; along <= radius; along++) {
        let weight = exp(-0.5 * f32(along * along) / (params.terms.x * params.terms.x));
        sum += weight * load(params.inputs.x, at + blur_axis() * along);
        weights += weight;
    }
    return sum / weights;
}

// The sum of a line's texels up to and with the one `steps` from `at`.
fn sum_through(at: vec2i, steps: i32) -> vec4u {
    let end = min(at + blur_axis() * steps, params.size - 1i);
    if any(end < vec2i()) {
        return vec4u();
    }
    return sums[texel_index(0u, end)];
}

fn box(at: vec2i) -> vec4f {
    let reach = vec2i(params.terms.xy);
    return vec4f(sum_through(at, reach.y) - sum_through(at, -reach.x - 1i)) / (65535.0 * f32(reach.x + reach.y + 1i));
}

fn filtered(at: vec2i) -> vec4f {
    switch params.op {
        case LOAD: { return textureLoad(source, at, 0); }
        case OFFSET: { return load(params.inputs.x, at - vec2i(params.terms.xy)); }
        case FLOOD: { return params.terms; }
        case GAUSSIAN: { return gaussian(at); }
        case BOX: { return box(at); }
        default: {}
    }
    let first = load(params.inputs.x, at);
    let straight = unpremultiply(first);
    switch params.op {
        case CONVERT: {
            return premultiply(vec4f(select(linear_to_srgb(straight.rgb), srgb_to_linear(straight.rgb), params.mode == 1u), first.a));
        }
        case MATRIX: { return premultiply(saturate(straight * params.values + params.terms)); }
        case TRANSFER: {
            return premultiply(saturate(vec4f(
                transfer(straight.r, params.values[0]),
                transfer(straight.g, params.values[1]),
                transfer(straight.b, params.values[2]),
                transfer(straight.a, params.values[3]),
            )));
        }
        case BLEND: { return composite(first, load(params.inputs.y, at), params.mode); }
        default: {
            let second = load(params.inputs.y, at);
            let k = params.terms;
            return k.x * first * second + k.y * first + k.z * second + k.w;
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let size = vec2u(params.size);
    for (var index = id.x; index < size.x * size.y; index += groups.x * THREADS) {
        let at = vec2i(vec2u(index % size.x, index / size.x));
        var color = vec4f();
        if all(at >= params.crop.xy) && all(at < params.crop.zw) {
            color = filtered(at);
        }
        let levels = vec4u(clamp(color, vec4f(), vec4f(saturate(color.a))) * 65535.0 + 0.5);
        planes[texel_index(params.output, at)] = levels.xz | (levels.yw << vec2u(16u));
    }
}
