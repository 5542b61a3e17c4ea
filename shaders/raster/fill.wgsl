// A workgroup for each tile: mark, scan and blend, a batch of commands at a time. Each pixel
// stays in registers until it is written, once. An earlier launch draws the runs of deep tiles the
// same way, and each then takes the place of its commands.

#import raster/common/loops
#import raster/fill/blend
#import raster/fill/mend
#import raster/fill/sample
#import raster/fill/scan
#import raster/fill/side
#import raster/fill/store

@group(0) @binding(1) var<storage, read_write> counters: array<atomic<u32>, 2u * COUNTERS>;
@group(0) @binding(2) var<storage> tiles: array<Tile>;
@group(0) @binding(3) var<storage> commands: array<Command>;
@group(0) @binding(4) var<storage> sorted_pieces: array<vec2u>;
@group(0) @binding(5) var<storage> items: array<Item>;

const THREADS = TILE * SPACING;
// Whether coverage comes from samples and not from areas.
const IS_SAMPLED = 0u;
// Whether samples stand in for the areas of pixels where contours overlap.
const MENDS_OVERLAP = 0u;
// The commands of one batch. More would keep the marking threads busier, but the workgroup memory
// lets fewer tiles run at once: eight made `fill` half as slow again on most scenes.
const BATCH = 4u - 3u * IS_SAMPLED;
const PLANES = BATCH + IS_SAMPLED * (SAMPLES / 2u - 1u);
// The commands that are fetched together.
const JOBS = 16u;

// What the scene uses. The rest is compiled out.
const HAS_GRADIENTS = 1u;
const HAS_PICTURES = 1u;
const HAS_BLURS = 1u;
const HAS_LAYERS = 1u;
// Blend modes or luminance masks.
const HAS_MODES = 1u;

// A command together with its item.
struct Job {
    color: vec4f,
    first_piece: u32,
    pieces: u32,
    winding: i32,
    style: u32,
    link: u32,
}

// Those after the last have no pieces.
var<workgroup> jobs: array<Job, JOBS>;

fn is_covered(job: Job) -> bool {
    return (MENDS_OVERLAP | IS_SAMPLED) != 0u && job.pieces == 0u && job.winding == COVERED;
}

fn load_job(index: u32) -> Job {
    let command = commands[index];
    let item = items[command.item];
    return Job(item.color, command.first_piece, command.pieces, command.winding, item.style, item.link);
}

fn mark_batch(thread: u32, first_job: u32) {
    var pieces = 0u;
    for (var plane = 0u; plane < BATCH; plane++) {
        pieces += jobs[first_job + plane].pieces;
    }
    // Threads that would be idle share pieces, a few rows each.
    let spare_bits = i32(countLeadingZeros(max(pieces, 1u) - 1u)) - i32(countLeadingZeros(THREADS - 1u));
    let team_bits = u32(clamp(spare_bits, 0i, 4i));
    let team = Team(i32(thread & ((1u << team_bits) - 1u)), 1i << team_bits);

    var plane = 0u;
    var plane_start = 0u;
    var plane_end = jobs[first_job].pieces;
    for (var index = thread >> team_bits; index < pieces; index += THREADS >> team_bits) {
        while index >= plane_end {
            plane++;
            plane_start = plane_end;
            plane_end += jobs[first_job + plane].pieces;
        }
        let ends = sorted_pieces[jobs[first_job + plane].first_piece + index - plane_start];
        if (jobs[first_job + plane].style & ALIASED) != 0u {
            mark_points(plane, ends, vec2i(PIXEL / 2i), FULL, team);
        } else {
            mark_areas(plane, ends, team);
            if MENDS_OVERLAP != 0u {
                mark_crossings(first_job + plane, ends, team);
            }
        }
    }
}

fn mark_samples(thread: u32, job: Job) {
    let sample = thread % SAMPLES;
    let point = select(sample_point(sample), vec2i(PIXEL / 2i), (job.style & ALIASED) != 0u);
    for (var index = thread / SAMPLES; index < job.pieces; index += THREADS / SAMPLES) {
        mark_points(sample / 2u, sorted_pieces[job.first_piece + index], point, sample_unit(sample), Team(0i, 1i));
    }
}

// Every thread must call this together.
fn scan_batch(thread: u32, first_job: u32) {
    for (var first_row = 0u; first_row < PLANES * TILE; first_row += THREADS) {
        let row = first_row + thread;
        let side = sum_side(row);
        let job = &jobs[first_job + row / TILE % BATCH];
        if (*job).pieces > 0u {
            let range = scan_row(row, side, (*job).winding, (*job).style);
            if MENDS_OVERLAP != 0u && ((*job).style & ALIASED) == 0u {
                note_sums(first_job + row / TILE, range);
                clear_crossings(row);
            }
        }
    }
}

fn blend_batch(first_job: u32, batch: u32, tile_origin: vec2u, pixel: vec2u) {
    for (var plane = 0u; plane < batch; plane++) {
        let job = jobs[first_job + plane];
        var coverage = vec4f(1.0);
        if job.pieces > 0u {
            coverage = take_coverage(plane, pixel);
            for (var other = 1u; other < PLANES / BATCH; other++) {
                coverage += take_coverage(other, pixel);
            }
            if MENDS_OVERLAP != 0u && atomicLoad(&evidence[first_job + plane]) == OVERLAP {
                coverage = mend_overlap(job, pixel, coverage);
            }
        } else if is_covered(job) {
            let first = job.first_piece + 2u * (pixel.y * SPACING + pixel.x);
            coverage = bitcast<vec4f>(vec4u(sorted_pieces[first], sorted_pieces[first + 1u]));
        }
        blend(job, coverage, tile_origin + pixel);
    }
}

// Where a thread's pixels of a run lie in `deep_layers`.
fn run_slot(run: u32, thread: u32) -> u32 {
    return arrayLength(&deep_layers) - (run - tile_count() + 1u) * THREADS + thread;
}

fn blend_run(run: u32, thread: u32) {
    if tiles[run].first_command < tiles[run].end_command && (HAS_LAYERS == 0u || tiles[run].depth == canvas.depth) {
        canvas.pixels = over(deep_layers[run_slot(run, thread)], vec4f(1.0), canvas.pixels);
    }
}

// The commands that a workgroup draws itself, from `first` up to where `run` or its tile ends them.
struct Stretch {
    first: u32,
    end: u32,
    run: u32,
}

fn stretch_from(first: u32, run: u32, own: Tile) -> Stretch {
    var stretch = Stretch(first, own.end_command, run);
    if run != 0u {
        stretch.end = tiles[run].first_command;
    }
    return stretch;
}

// Draws a tile or a run.
fn fill_tile(thread: u32, index: u32, own: Tile) {
    let is_run = index >= tile_count();
    let tile = select(index, own.parent, is_run);
    let origin = vec2u(tile % params.tiles.x, tile / params.tiles.x) * TILE;
    let pixel = pixel_of(thread);
    if is_run {
        canvas.depth = own.depth;
    } else {
        canvas.pixels = load_pixels(origin + pixel);
    }
    for (var row = thread; row < min((own.end_command - own.first_command) * (PLANES / BATCH), PLANES) * TILE; row += THREADS) {
        clear_row(row);
        if MENDS_OVERLAP != 0u {
            clear_crossings(row);
        }
    }

    var stretch = stretch_from(own.first_command, select(own.next_run, 0u, is_run), own);
    var drawn = stretch.first;
    // One loop and not two, since each loop around this code doubles the time that FXC takes.
    for (; drawn < own.end_command; drawn = min(drawn + BATCH, stretch.end)) {
        while drawn == stretch.end && stretch.run != 0u {
            blend_run(stretch.run, thread);
            drawn = tiles[stretch.run].end_command;
            stretch = stretch_from(drawn, tiles[stretch.run].next_run, own);
        }
        let first_job = (drawn - stretch.first) % JOBS;
        if first_job == 0u {
            if thread < min(stretch.end - drawn, JOBS) {
                jobs[thread] = load_job(drawn + thread);
            } else if thread < JOBS {
                jobs[thread].pieces = 0u;
            }
            if MENDS_OVERLAP != 0u && thread < JOBS {
                atomicStore(&evidence[thread], 0u);
            }
            workgroupBarrier();
        }
        if IS_SAMPLED != 0u {
            mark_samples(thread, jobs[first_job]);
        } else {
            mark_batch(thread, first_job);
        }
        workgroupBarrier();
        scan_batch(thread, first_job);
        workgroupBarrier();
        for (var first_row = 0u; first_row < PLANES * TILE; first_row += THREADS) {
            clear_side(first_row + thread);
        }
        blend_batch(first_job, min(stretch.end - drawn, BATCH), origin, pixel);
        workgroupBarrier();
    }
    if is_run {
        deep_layers[run_slot(index, thread)] = canvas.pixels;
    } else {
        store_pixels(origin + pixel, canvas.pixels);
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    // The next pass counts from zero.
    if group.x == 0u && thread > FAULTS && thread < COUNTERS {
        atomicMax(&counters[COUNTERS + thread], atomicExchange(&counters[thread], 0u));
    }
    canvas.deep_slot = group.x * THREADS + thread;
    canvas.deep_stride = groups.x * THREADS;
    let index = params.range.x + group.x;
    let own = tiles[index];
    // After an overflow nothing is written, so the frame can simply run again.
    if own.first_command != select(NONE, own.end_command, index >= tile_count()) {
        fill_tile(thread, index, own);
    }
    if has_cut_loops_short() {
        atomicOr(&counters[FAULTS], LOOP_CUT_SHORT);
    }
}
