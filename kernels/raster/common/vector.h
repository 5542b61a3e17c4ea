// Small things about vectors that neither language has. A 2×2 matrix is a float4 of its columns.

#define PI 3.14159265f

INLINE float2 float2_of(float value) {
    return make_float2(value, value);
}

INLINE float4 float4_of(float value) {
    return make_float4(value, value, value, value);
}

INLINE bool is_zero(float2 vector) {
    return vector.x == 0.0f && vector.y == 0.0f;
}

INLINE float2 perpendicular(float2 vector) {
    return make_float2(-vector.y, vector.x);
}

INLINE float cross2(float2 a, float2 b) {
    return a.x * b.y - a.y * b.x;
}

INLINE float2 transform(float4 matrix, float2 vector) {
    return make_float2(matrix.x, matrix.y) * vector.x + make_float2(matrix.z, matrix.w) * vector.y;
}

INLINE float4 concatenate(float4 outer, float4 inner) {
    float2 first = transform(outer, make_float2(inner.x, inner.y));
    float2 second = transform(outer, make_float2(inner.z, inner.w));
    return make_float4(first.x, first.y, second.x, second.y);
}

INLINE int2 swapped(int2 point) {
    return make_int2(point.y, point.x);
}

// OpenCL's `abs` is unsigned, and CUDA's is not.
INLINE int magnitude(int value) {
    return (int)abs(value);
}

INLINE int signum(int value) {
    return clamp(value, -1, 1);
}

// Within a few units in the last place, and much quicker than the correctly rounded `sqrt`.
INLINE float root(float value) {
    return value * rsqrt(fmax(value, 1e-37f));
}

INLINE float norm2(float2 vector) {
    return root(dot(vector, vector));
}
