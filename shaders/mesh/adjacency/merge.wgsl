// A thread for each slot: merges a group's sorted runs in pairs. A key's place is its own within
// its run, plus the keys of the other run that precede it.

#import mesh/adjacency/order

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let slot = element(thread);
    if slot >= params.end {
        return;
    }
    let key = key_at(slot);
    let group = group_of(key);
    let run = (slot - group.first) / params.run;
    let other_first = min(group.first + (run ^ 1u) * params.run, group.end);
    var low = other_first;
    var high = min(other_first + params.run, group.end);
    while low < high {
        let middle = (low + high) / 2u;
        if precedes(key_at(middle), key) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    put(slot - run % 2u * params.run + (low - other_first), key);
}
