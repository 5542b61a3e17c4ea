// What makes the kernels CUDA C++: the names of `opencl.h`, and the part of OpenCL C that they use.

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
// `long` has 32 bits on Windows.
typedef unsigned long long ulong;

#define KERNEL(threads) extern "C" __global__ void __launch_bounds__(threads) ENTRY
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define CONSTANT static __device__ const
#define UNROLL _Pragma("unroll")
#define restrict __restrict__
#define INFINITY __uint_as_float(0x7f800000u)

// The threads of a warp. All of them must call the functions on lanes together.
#define LANES 32u
#define ALL_LANES 0xffffffffu
#define from_lane(value, lane) __shfl_sync(ALL_LANES, value, lane)
#define from_lane_below(value, distance) __shfl_up_sync(ALL_LANES, value, distance)
#define from_lane_xor(value, mask) __shfl_xor_sync(ALL_LANES, value, mask)
#define lanes_where(condition) __ballot_sync(ALL_LANES, condition)

#define thread_index() threadIdx.x
#define group_index() blockIdx.x
#define group_count() gridDim.x
#define global_index() (blockIdx.x * blockDim.x + threadIdx.x)
#define sync_group() __syncthreads()
#define sync_group_and_memory() __syncthreads()

#define atomic_add atomicAdd
#define atomic_sub atomicSub
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_and atomicAnd
#define atomic_or atomicOr
#define atomic_xor atomicXor
#define atomic_xchg atomicExch
#define atomic_cmpxchg atomicCAS

INLINE float as_float(uint bits) { return __uint_as_float(bits); }
INLINE float as_float(int bits) { return __int_as_float(bits); }
INLINE uint as_uint(float value) { return __float_as_uint(value); }
INLINE uint as_uint(int value) { return (uint)value; }
INLINE int as_int(float value) { return __float_as_int(value); }
INLINE int as_int(uint value) { return (int)value; }
// CUDA's conversions saturate anyway, and take NaN to zero.
INLINE int convert_int_sat(float value) { return __float2int_rz(value); }
INLINE uint convert_uint_sat(float value) { return __float2uint_rz(value); }
INLINE uint clz(uint bits) { return __clz(bits); }
INLINE uint popcount(uint bits) { return __popc(bits); }
INLINE uint mul_hi(uint a, uint b) { return __umulhi(a, b); }
INLINE float quick_log2(float x) { return __log2f(x); }
INLINE float native_divide(float a, float b) { return __fdividef(a, b); }
INLINE float sign(float x) { return x > 0.0f ? 1.0f : x < 0.0f ? -1.0f : 0.0f; }

INLINE uint float_to_half(float value) {
    ushort bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

INLINE float half_to_float(uint word) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((ushort)word));
    return value;
}

// Vectors of two and four work a component at a time, and a scalar stands for a vector of itself.

#define VECTOR_OPERATOR(T, op) \
    INLINE T##2 operator op(T##2 a, T##2 b) { return make_##T##2(a.x op b.x, a.y op b.y); } \
    INLINE T##2 operator op(T##2 a, T b) { return a op make_##T##2(b, b); } \
    INLINE T##2 operator op(T a, T##2 b) { return make_##T##2(a, a) op b; } \
    INLINE T##4 operator op(T##4 a, T##4 b) { return make_##T##4(a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w); } \
    INLINE T##4 operator op(T##4 a, T b) { return a op make_##T##4(b, b, b, b); } \
    INLINE T##4 operator op(T a, T##4 b) { return make_##T##4(a, a, a, a) op b; } \
    template <class B> INLINE void operator op##=(T##2 &a, B b) { a = a op b; } \
    template <class B> INLINE void operator op##=(T##4 &a, B b) { a = a op b; }

#define VECTOR_BINARY(T, f) \
    INLINE T##2 f(T##2 a, T##2 b) { return make_##T##2(f(a.x, b.x), f(a.y, b.y)); } \
    INLINE T##2 f(T##2 a, T b) { return f(a, make_##T##2(b, b)); } \
    INLINE T##4 f(T##4 a, T##4 b) { return make_##T##4(f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w)); } \
    INLINE T##4 f(T##4 a, T b) { return f(a, make_##T##4(b, b, b, b)); }

// From vectors of `T` to vectors of `R`.
#define VECTOR_UNARY(R, name2, name4, T, f) \
    INLINE R##2 name2(T##2 a) { return make_##R##2(f(a.x), f(a.y)); } \
    INLINE R##4 name4(T##4 a) { return make_##R##4(f(a.x), f(a.y), f(a.z), f(a.w)); }

#define VECTOR_ARITHMETIC(T) \
    VECTOR_OPERATOR(T, +) VECTOR_OPERATOR(T, -) VECTOR_OPERATOR(T, *) VECTOR_OPERATOR(T, /) \
    VECTOR_BINARY(T, min) VECTOR_BINARY(T, max) \
    VECTOR_UNARY(float, convert_float2, convert_float4, T, (float)) \
    VECTOR_UNARY(int, convert_int2, convert_int4, T, (int)) \
    VECTOR_UNARY(uint, convert_uint2, convert_uint4, T, (uint))

#define VECTOR_BITS(T) \
    VECTOR_OPERATOR(T, &) VECTOR_OPERATOR(T, |) VECTOR_OPERATOR(T, ^) \
    VECTOR_OPERATOR(T, <<) VECTOR_OPERATOR(T, >>) \
    VECTOR_UNARY(float, as_float2, as_float4, T, as_float)

VECTOR_ARITHMETIC(float)
VECTOR_ARITHMETIC(int)
VECTOR_ARITHMETIC(uint)
VECTOR_BITS(int)
VECTOR_BITS(uint)
VECTOR_BINARY(float, fmin)
VECTOR_BINARY(float, fmax)
VECTOR_UNARY(float, operator-, operator-, float, -)
VECTOR_UNARY(int, operator-, operator-, int, -)
VECTOR_UNARY(float, fabs, fabs, float, fabsf)
VECTOR_UNARY(float, floor, floor, float, floorf)
VECTOR_UNARY(float, ceil, ceil, float, ceilf)
VECTOR_UNARY(float, rint, rint, float, rintf)
VECTOR_UNARY(uint, as_uint2, as_uint4, float, as_uint)
VECTOR_UNARY(uint, as_uint2, as_uint4, int, as_uint)
VECTOR_UNARY(int, as_int2, as_int4, float, as_int)
VECTOR_UNARY(int, as_int2, as_int4, uint, as_int)
VECTOR_UNARY(int, convert_int2_sat, convert_int4_sat, float, convert_int_sat)
VECTOR_UNARY(uint, convert_uint2_sat, convert_uint4_sat, float, convert_uint_sat)

template <class T, class Bound> INLINE T clamp(T x, Bound low, Bound high) { return min(max(x, low), high); }
template <class T, class Part> INLINE T mix(T a, T b, Part part) { return a + (b - a) * part; }
INLINE float2 fma(float2 a, float2 b, float2 c) { return make_float2(fmaf(a.x, b.x, c.x), fmaf(a.y, b.y, c.y)); }
INLINE float4 fma(float4 a, float4 b, float4 c) {
    return make_float4(fmaf(a.x, b.x, c.x), fmaf(a.y, b.y, c.y), fmaf(a.z, b.z, c.z), fmaf(a.w, b.w, c.w));
}
INLINE float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }
INLINE float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
INLINE float length(float2 a) { return sqrtf(dot(a, a)); }
