// A thread for each sample. `../bubble_chart/figure.rs` names its parts.

struct Sample {
    float x, cosine, tangent, diameter, red, green, blue, alpha;
};

const unsigned SEED = 2018;

// From 0 to 1.
__device__ float random(unsigned sample, unsigned part) {
    unsigned bits = (SEED + 8 * sample + part) * 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return (bits >> 8) / 16777216.0f;
}

extern "C" __global__ void sample(Sample *samples, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        float x = 0.1f * i, diameter = 20 + 60 * random(i, 0), alpha = random(i, 4);
        samples[i] = {x, cosf(x), tanf(x), diameter, random(i, 1), random(i, 2), random(i, 3), alpha};
    }
}
