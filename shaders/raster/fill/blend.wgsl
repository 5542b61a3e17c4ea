// Blending one thread's four pixels, which are the columns of a matrix of premultiplied colours.

#import raster/fill/gradient

// Layers deeper than the threads' own stacks, a slice for each workgroup.
@group(0) @binding(8) var<storage, read_write> deep_layers: array<mat4x4f>;

const OWN_LAYERS = 4u;

struct Canvas {
    pixels: mat4x4f,
    // How many layers are open. What belongs at another depth is hidden in this tile.
    depth: u32,
    // How many of them have set pixels aside.
    saved: u32,
    // This thread's place in `deep_layers`, and the distance from one level to the next.
    deep_slot: u32,
    deep_stride: u32,
}

var<private> canvas: Canvas;
var<private> own_layers: array<mat4x4f, OWN_LAYERS>;

fn uniform_pixels(color: vec4f) -> mat4x4f {
    return mat4x4f(color, color, color, color);
}

fn weighted(pixels: mat4x4f, weights: vec4f) -> mat4x4f {
    return mat4x4f(pixels[0] * weights.x, pixels[1] * weights.y, pixels[2] * weights.z, pixels[3] * weights.w);
}

fn alphas(pixels: mat4x4f) -> vec4f {
    return vec4f(pixels[0].a, pixels[1].a, pixels[2].a, pixels[3].a);
}

fn over(source: mat4x4f, coverage: vec4f, backdrop: mat4x4f) -> mat4x4f {
    return weighted(source, coverage) + weighted(backdrop, 1.0 - alphas(source) * coverage);
}

// From summed marks to the share of each pixel that the item covers.
fn to_coverage(sums: vec4i, style: u32) -> vec4f {
    var covered = min(bitcast<vec4u>(abs(sums)), vec4u(u32(FULL)));
    if (style & (EVEN_ODD | INVERTED)) != 0u {
        if (style & EVEN_ODD) != 0u {
            covered = vec4u(abs(((sums + FULL) & vec4i(2i * FULL - 1i)) - FULL));
        }
        covered = select(covered, u32(FULL) - covered, (style & INVERTED) != 0u);
    }
    return vec4f(covered) * (1.0 / f32(FULL));
}

fn push_layer() {
    if canvas.saved < OWN_LAYERS {
        own_layers[canvas.saved] = canvas.pixels;
    } else {
        deep_layers[canvas.deep_slot + (canvas.saved - OWN_LAYERS) * canvas.deep_stride] = canvas.pixels;
    }
    canvas.saved++;
    canvas.pixels = mat4x4f();
}

fn pop_layer(coverage: vec4f, style: u32) {
    canvas.saved--;
    var backdrop: mat4x4f;
    if canvas.saved < OWN_LAYERS {
        backdrop = own_layers[canvas.saved];
    } else {
        backdrop = deep_layers[canvas.deep_slot + (canvas.saved - OWN_LAYERS) * canvas.deep_stride];
    }
    if (style & MASK) != 0u {
        canvas.pixels = weighted(backdrop, alphas(canvas.pixels));
    } else {
        canvas.pixels = over(canvas.pixels, coverage, backdrop);
    }
}

// Applies one command. `pixel` is the first of the four, in the frame.
fn blend(job: Job, coverage: vec4f, pixel: vec2u) {
    if HAS_LAYERS != 0u {
        if job.style >> DEPTH_SHIFT != canvas.depth {
            return;
        }
        if (job.style & (PUSH | POP)) != 0u {
            // A clip that holds the whole tile changes nothing in it.
            let is_needed = (job.style & CLIP) == 0u || job.pieces > 0u;
            if (job.style & PUSH) != 0u {
                canvas.depth++;
                if is_needed { push_layer(); }
            } else {
                canvas.depth--;
                if is_needed { pop_layer(coverage * job.color.a, job.style); }
            }
            return;
        }
    }
    var source = uniform_pixels(job.color);
    if HAS_GRADIENTS != 0u && (job.style & GRADIENT) != 0u {
        let centre = vec2f(pixel) + 0.5;
        source = mat4x4f(
            job.color * gradient_color(job.link, centre),
            job.color * gradient_color(job.link, centre + vec2f(1.0, 0.0)),
            job.color * gradient_color(job.link, centre + vec2f(2.0, 0.0)),
            job.color * gradient_color(job.link, centre + vec2f(3.0, 0.0)),
        );
    }
    canvas.pixels = over(source, coverage, canvas.pixels);
}
