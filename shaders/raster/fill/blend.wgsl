// Blending one thread's four pixels, which are the columns of a matrix of premultiplied colours.

#import device/srgb
#import raster/common/mix
#import raster/fill/brush

// Layers deeper than the threads' own stacks, a slice for each workgroup. The pixels of runs share
// the binding, from its end backwards.
@group(0) @binding(8) var<storage, read_write> deep_layers: array<mat4x4f>;

// Every thread pays for zeroing its stack, so the host makes it lower where it can.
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

// Moves the pixels along and puts a new one last, so that long code can be a loop. An index would
// force them out of their registers, and four copies take FXC minutes.
fn rotate_in(pixels: mat4x4f, pixel: vec4f) -> mat4x4f {
    return mat4x4f(pixels[1], pixels[2], pixels[3], pixel);
}

fn alphas(pixels: mat4x4f) -> vec4f {
    return vec4f(pixels[0].a, pixels[1].a, pixels[2].a, pixels[3].a);
}

fn over(source: mat4x4f, coverage: vec4f, backdrop: mat4x4f) -> mat4x4f {
    return weighted(source, coverage) + weighted(backdrop, 1.0 - alphas(source) * coverage);
}

// A clip goes on drawing over what is there, so that blend modes within it see through it.
fn push_layer(style: u32) {
    if canvas.saved < OWN_LAYERS {
        own_layers[canvas.saved] = canvas.pixels;
    } else {
        deep_layers[canvas.deep_slot + (canvas.saved - OWN_LAYERS) * canvas.deep_stride] = canvas.pixels;
    }
    canvas.saved++;
    canvas.pixels *= select(0.0, 1.0, (style & CLIP) != 0u);
}

fn mask_value(color: vec4f, kind: u32) -> f32 {
    if HAS_MODES == 0u || kind == ALPHA_MASK {
        return color.a;
    }
    let straight = unpremultiply(color).rgb;
    return color.a * dot(select(straight, srgb_to_linear(straight), kind == LINEAR_LUMINANCE_MASK), vec3f(0.2125, 0.7154, 0.0721));
}

// A pop's job holds its mode in `link`.
fn pop_layer(job: Job, coverage: vec4f) {
    canvas.saved--;
    var backdrop: mat4x4f;
    if canvas.saved < OWN_LAYERS {
        backdrop = own_layers[canvas.saved];
    } else {
        backdrop = deep_layers[canvas.deep_slot + (canvas.saved - OWN_LAYERS) * canvas.deep_stride];
    }
    let layer = canvas.pixels;
    if (job.style & CLIP) != 0u {
        canvas.pixels = weighted(layer, coverage) + weighted(backdrop, 1.0 - coverage);
    } else if (job.style & MASK) != 0u {
        let kind = job.link;
        canvas.pixels = weighted(backdrop, vec4f(mask_value(layer[0], kind), mask_value(layer[1], kind), mask_value(layer[2], kind), mask_value(layer[3], kind)));
    } else if HAS_MODES != 0u && job.link != SOURCE_OVER {
        canvas.pixels = layer * job.color.a;
        for (var own = 0u; own < 4u; own++) {
            canvas.pixels = rotate_in(canvas.pixels, composite(canvas.pixels[0], backdrop[0], job.link));
            backdrop = rotate_in(backdrop, backdrop[0]);
        }
    } else {
        canvas.pixels = over(layer, job.color.aaaa, backdrop);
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
            let is_needed = (job.style & CLIP) == 0u || job.pieces > 0u || is_covered(job);
            if (job.style & PUSH) != 0u {
                canvas.depth++;
                if is_needed { push_layer(job.style); }
            } else {
                canvas.depth--;
                if is_needed { pop_layer(job, coverage); }
            }
            return;
        }
    }
    var source = uniform_pixels(job.color);
    if (HAS_GRADIENTS | HAS_PICTURES | HAS_BLURS) != 0u && (job.style & BRUSH) != 0u {
        let centre = vec2f(pixel) + 0.5;
        let brush = brushes[job.link];
        var shares = coverage;
        for (var own = 0u; own < 4u; own++) {
            var color = vec4f();
            if shares[0] != 0.0 {
                color = job.color * brush_color(brush, centre + vec2f(f32(own * SPACING), 0.0));
            }
            source = rotate_in(source, color);
            shares = shares.yzwx;
        }
    }
    canvas.pixels = over(source, coverage, canvas.pixels);
}
