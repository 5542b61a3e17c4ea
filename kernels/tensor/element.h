// Elements of any type, as their bits. `src/tensor/dtype.rs` defines the conversions.

// The low two bits of a type are the logarithm of its size. Signed integers follow unsigned ones.
#define U8 0u
#define I8 4u
#define F16 9u
#define F32 10u
#define F64 11u
#define BF16 13u
#define BOOL 16u

#ifndef INPUT
#define INPUT F32
#endif
#ifndef OUTPUT
#define OUTPUT F32
#endif

#define BIT_COUNT(dtype) (8u << (dtype) % 4u)
#define IS_FLOAT(dtype) ((dtype) >= F16 && (dtype) <= BF16)
#define IS_SIGNED(dtype) ((dtype) / 4u == I8 / 4u)

#if BIT_COUNT(INPUT) == 8u
typedef uchar Input;
typedef uchar4 InputQuad;
#elif BIT_COUNT(INPUT) == 16u
typedef ushort Input;
typedef ushort4 InputQuad;
#elif BIT_COUNT(INPUT) == 32u
typedef uint Input;
typedef uint4 InputQuad;
#else
typedef ulong Input;
#endif

#if BIT_COUNT(OUTPUT) == 8u
typedef uchar Output;
#elif BIT_COUNT(OUTPUT) == 16u
typedef ushort Output;
#elif BIT_COUNT(OUTPUT) == 32u
typedef uint Output;
#else
typedef ulong Output;
#endif

// What arithmetic on floats is done in.
#if INPUT != F64 && OUTPUT != F64
typedef float Real;
#define from_f64_bits(bits) 0.0f
#define to_f64_bits(value) 0u
#elif defined(__CUDACC_RTC__)
typedef double Real;
#define from_f64_bits __longlong_as_double
#define to_f64_bits __double_as_longlong
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#define from_f64_bits as_double
#define to_f64_bits as_ulong
#endif

INLINE ulong sign_bit(uint dtype) {
    return IS_SIGNED(dtype) ? (ulong)1 << (BIT_COUNT(dtype) - 1u) : 0u;
}

// An integer with its sign extended.
INLINE ulong widen(ulong bits, uint dtype) {
    return (bits ^ sign_bit(dtype)) - sign_bit(dtype);
}

INLINE Real to_real(ulong bits, uint dtype) {
    if (dtype == F64) {
        return from_f64_bits(bits);
    }
    if (IS_FLOAT(dtype)) {
        return dtype == F16 ? half_to_float((uint)bits) : as_float((uint)bits << (dtype == BF16 ? 16u : 0u));
    }
    return (bits & sign_bit(dtype)) != 0u ? -(Real)(0u - widen(bits, dtype)) : (Real)bits;
}

INLINE ulong from_real(Real value, uint dtype) {
    if (dtype == F64) {
        return to_f64_bits(value);
    }
    if (IS_FLOAT(dtype)) {
        uint bits = as_uint((float)value);
        uint rounded = value != value ? bits | 0x400000u : bits + 0x7fffu + (bits >> 16 & 1u);
        return dtype == F16 ? float_to_half((float)value) : dtype == BF16 ? rounded >> 16 : bits;
    }
    if (dtype == BOOL) {
        return value != 0.0f;
    }
    bool is_negative = value < 0.0f;
    if (value != value || (is_negative && !IS_SIGNED(dtype))) {
        return 0u;
    }
    uint digits = BIT_COUNT(dtype) - IS_SIGNED(dtype);
    Real size = rint(fabs(value));
    if (size >= as_float((127u + digits) << 23)) {
        ulong greatest = ~(ulong)0 >> (64u - digits);
        return is_negative ? ~greatest : greatest;
    }
    return is_negative ? 0u - (ulong)size : (ulong)size;
}
