// Four channels in a word, or in two.

INLINE float4 from_bytes(uint word) {
    return convert_float4(make_uint4(word, word >> 8, word >> 16, word >> 24) & 0xffu) * (1.0f / 255.0f);
}

INLINE uint to_bytes(float4 color) {
    uint4 levels = convert_uint4(clamp(color, 0.0f, 1.0f) * 255.0f + 0.5f);
    return levels.x | levels.y << 8 | levels.z << 16 | levels.w << 24;
}

INLINE uint4 split_shorts(uint2 words) {
    return make_uint4(words.x, words.x >> 16, words.y, words.y >> 16) & 0xffffu;
}

INLINE uint2 join_shorts(uint4 shorts) {
    return make_uint2(shorts.x | shorts.y << 16, shorts.z | shorts.w << 16);
}

INLINE float4 from_shorts(uint2 words) {
    return convert_float4(split_shorts(words)) * (1.0f / 65535.0f);
}
