// Writing elements of the type OUTPUT. Those that share a word may be written at the same time.

#import tensor/element

@group(0) @binding(2) var<storage, read_write> output: array<atomic<u32>>;

fn load_output(index: u32) -> vec2u {
    let word = word_of(index, OUTPUT);
    var bits = vec2(atomicLoad(&output[word]) >> shift_of(index, OUTPUT), 0u);
    if bit_count(OUTPUT) == 64u {
        bits.y = atomicLoad(&output[word + 1u]);
    }
    return bits & low_bits(bit_count(OUTPUT));
}

fn store_output(index: u32, bits: vec2u) {
    let word = word_of(index, OUTPUT);
    if bit_count(OUTPUT) < 32u {
        let changes = (load_output(index) ^ bits) & low_bits(bit_count(OUTPUT));
        atomicXor(&output[word], changes.x << shift_of(index, OUTPUT));
        return;
    }
    atomicStore(&output[word], bits.x);
    if bit_count(OUTPUT) == 64u {
        atomicStore(&output[word + 1u], bits.y);
    }
}
