// A thread for each slot: one level of summing each group's terms into its first slot, RUN at a
// time. The fixed tree gives the same sum on every run, however long the group.

#import mesh/common/params

@group(0) @binding(1) var<storage> groups: array<u32>;
@group(0) @binding(2) var<storage> starts: array<u32>;
@group(0) @binding(3) var<storage, read_write> terms: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let slot = element(thread);
    if slot >= params.end {
        return;
    }
    let group = groups[slot];
    let reach = RUN * params.run;
    let end = min(slot + reach, starts[group + 1u]);
    if (slot - starts[group]) % reach != 0u || slot + params.run >= end {
        return;
    }
    var sum = vec4f();
    for (var other = slot; other < end; other += params.run) {
        sum += terms[other];
    }
    terms[slot] = sum;
}
