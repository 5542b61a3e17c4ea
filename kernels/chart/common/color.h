// Colours as floats from 0 to 1, and packed.

INLINE float4 unpack_color(uint color) {
    return make_float4(color & 0xffu, color >> 8 & 0xffu, color >> 16 & 0xffu, color >> 24) / 255.0f;
}

// Sixteen bits a channel.
INLINE uint2 pack_texel(float4 color) {
    uint4 levels = convert_uint4(fmin(color, 1.0f) * 65535.0f + 0.5f);
    return make_uint2(levels.x | levels.y << 16, levels.z | levels.w << 16);
}

INLINE uint pack_color(float4 color) {
    uint4 levels = convert_uint4(255.0f * color + 0.5f);
    return levels.x | levels.y << 8 | levels.z << 16 | levels.w << 24;
}
