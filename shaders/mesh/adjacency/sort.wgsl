// A thread for each slot: sorts each RUN slots of a point's group, by counting the earlier keys.

#import mesh/adjacency/order

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let slot = element(thread);
    if slot >= params.end {
        return;
    }
    let key = key_at(slot);
    let group = group_of(key);
    let first = slot - (slot - group.first) % RUN;
    var place = first;
    for (var other = first; other < min(first + RUN, group.end); other++) {
        place += u32(precedes(key_at(other), key));
    }
    put(place, key);
}
