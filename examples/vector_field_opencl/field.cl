// A work-item for each arrow. The first four also write the points that the arrows run towards.

kernel void field(global float4 *arrows, global uint2 *points) {
    uint index = get_global_id(0);
    float2 position = convert_float2(2u * (uint2)(index % 10, index / 10) + 1u);
    arrows[index] = (float4)(position, sinpi(position / 5.0f));
    if (index < 4) {
        points[index] = 5u + 10u * (uint2)(index / 2, index % 2);
    }
}
