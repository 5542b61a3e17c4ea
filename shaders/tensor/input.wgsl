// Reading elements of the type INPUT.

#import tensor/element

@group(0) @binding(1) var<storage> input: array<u32>;

fn load_input(index: u32) -> vec2u {
    let word = word_of(index, INPUT);
    var bits = vec2(input[word] >> shift_of(index, INPUT), 0u);
    if bit_count(INPUT) == 64u {
        bits.y = input[word + 1u];
    }
    return bits & low_bits(bit_count(INPUT));
}
