// What makes the kernels OpenCL C 1.2. `cuda.h` has the same names.

// As on the CPU back end, a multiply and an add are fused only by `fma`.
#pragma OPENCL FP_CONTRACT OFF

#define KERNEL(threads) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void ENTRY
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define CONSTANT __constant
#define UNROLL _Pragma("unroll")

// OpenCL 1.2 has no subgroups.
#define LANES 1u

#define thread_index() ((uint)get_local_id(0))
#define group_index() ((uint)get_group_id(0))
#define group_count() ((uint)get_num_groups(0))
#define global_index() ((uint)get_global_id(0))
#define sync_group() barrier(CLK_LOCAL_MEM_FENCE)
#define sync_group_and_memory() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define make_float2(x, y) ((float2)((float)(x), (float)(y)))
#define make_int2(x, y) ((int2)((int)(x), (int)(y)))
#define make_uint2(x, y) ((uint2)((uint)(x), (uint)(y)))
#define make_float4(x, y, z, w) ((float4)((float)(x), (float)(y), (float)(z), (float)(w)))
#define make_int4(x, y, z, w) ((int4)((int)(x), (int)(y), (int)(z), (int)(w)))
#define make_uint4(x, y, z, w) ((uint4)((uint)(x), (uint)(y), (uint)(z), (uint)(w)))

// Good to about 2⁻²². OpenCL promises nothing of `native_log2`, but NVIDIA's is CUDA's.
#ifdef __NV_CL_C_VERSION
#define quick_log2 native_log2
#else
#define quick_log2 log2
#endif

INLINE uint float_to_half(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (half *)&bits);
    return bits;
}

INLINE float half_to_float(uint word) {
    ushort bits = (ushort)word;
    return vload_half(0, (const half *)&bits);
}
