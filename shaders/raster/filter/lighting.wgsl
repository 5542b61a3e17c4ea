// Phong lighting of a height field. `LightTable` in `src/raster/filter/step.rs` is its table.

#import raster/filter/texel

fn unit_vector(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-20));
}

fn cosine_power(cosine: f32, exponent: f32) -> f32 {
    return select(0.0, min(pow(max(cosine, 1e-30), exponent), 1e9), cosine > 0.0);
}

fn alphas_in_row(job: FilterJob, input: Operand, xs: vec3i, y: i32) -> vec3f {
    return vec3f(load(job, input, vec2i(xs.x, y)).a, load(job, input, vec2i(xs.y, y)).a, load(job, input, vec2i(xs.z, y)).a);
}

// Sobel's gradient of alpha. At the bounds the rows and columns beyond are left out, which gives
// the eight further kernels that the Filter Effects specification lists.
fn alpha_slopes(job: FilterJob, current: FilterStep, at: vec2i) -> vec2f {
    let before = max(at - 1i, vec2i(current.terms.xy));
    let after = min(at + 1i, vec2i(current.terms.zw) - 1i);
    let xs = vec3i(before.x, at.x, after.x);
    let above = alphas_in_row(job, current.operands[0], xs, before.y);
    let level = alphas_in_row(job, current.operands[0], xs, at.y);
    let below = alphas_in_row(job, current.operands[0], xs, after.y);
    let of_columns = vec3f(f32(at.x - before.x), 2.0, f32(after.x - at.x));
    let of_rows = vec3f(f32(at.y - before.y), 2.0, f32(after.y - at.y));
    let rises = vec2f(dot(of_rows, vec3f(above.z - above.x, level.z - level.x, below.z - below.x)), dot(of_columns, below - above));
    let runs = vec2f(after - before);
    return 2.0 * rises / ((2.0 + runs.yx) * max(runs, vec2f(1.0)));
}

fn lit_surface(job: FilterJob, current: FilterStep, at: vec2i) -> vec4f {
    let position = table_row(job, current, 0u);
    let spot = table_row(job, current, 1u);
    let color = table_row(job, current, 2u);
    let surface = table_row(job, current, 3u);
    let is_specular = surface.z != 0.0;
    let normal = unit_vector(vec3f(-surface.x * alpha_slopes(job, current, at), 1.0));
    let here = vec3f(vec2f(at) - current.terms.xy, surface.x * load(job, current.operands[0], at).a);
    let to_light = position.xyz - position.w * here;
    let light = unit_vector(to_light);

    let halfway = unit_vector(light + vec3f(0.0, 0.0, 1.0));
    var share = select(dot(normal, light), cosine_power(dot(normal, halfway), surface.y), is_specular);
    if color.w >= 0.0 {
        // The cone's edge fades over a texel.
        let cosine = -dot(light, spot.xyz);
        let inside = (cosine - color.w) * length(to_light) * inverseSqrt(max(1.0 - color.w * color.w, 1e-6));
        share *= cosine_power(cosine, spot.w) * saturate(inside);
    }
    let reflected = saturate(color.rgb * share);
    return vec4f(reflected, select(1.0, max(max(reflected.r, reflected.g), reflected.b), is_specular));
}
