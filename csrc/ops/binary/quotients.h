// Quotients and remainders that never trap. An integer divided by 0 gives 0, and leaves all of itself as the remainder.
#pragma once

#include "base/vector_math.h"

// A double holds every such quotient closely enough, and unlike an integer division it vectorises.
ALWAYS_INLINE int32_t divide_i32(int32_t a, int32_t b)
{
    int32_t quotient = (int32_t)((double)a / (b == 0 || b == -1 ? 1 : b));
    return b == 0 ? 0 : b == -1 ? (int32_t)-(uint32_t)a : quotient;
}

ALWAYS_INLINE int64_t divide_i64(int64_t a, int64_t b)
{
    return b == 0 ? 0 : b == -1 ? (int64_t)-(uint64_t)a : a / b;
}

#define TRUNCATED_QUOTIENT(a, b) _Generic((a), int64_t: divide_i64, default: divide_i32)(a, b)
#define TRUNCATED_REMAINDER(a, b) ((a) - TRUNCATED_QUOTIENT(a, b) * (b))
// Whether rounding down gives one less than rounding toward zero, which left this remainder.
#define OVERSHOOTS(remainder, b) (((remainder) < 0 && (b) > 0) || ((remainder) > 0 && (b) < 0))
#define FLOORED_QUOTIENT(a, b) (TRUNCATED_QUOTIENT(a, b) - OVERSHOOTS(TRUNCATED_REMAINDER(a, b), b))
#define FLOORED_REMAINDER(a, b) (TRUNCATED_REMAINDER(a, b) + (OVERSHOOTS(TRUNCATED_REMAINDER(a, b), b) ? (b) : 0))

static inline double floored_remainder(double a, double b)
{
    double remainder = fmod(a, b);
    return OVERSHOOTS(remainder, b) ? remainder + b : remainder;
}

// floor(a / b) would be one too high where the quotient rounds up to a whole number.
static inline double floored_quotient(double a, double b)
{
    if (b == 0) {
        return a / b;
    }
    double remainder = fmod(a, b);
    return copysign(rint((a - remainder) / b) - OVERSHOOTS(remainder, b), a / b);
}

ALWAYS_INLINE VecF32 vec_fmod(VecF32 a, VecF32 b)
{
    typedef VECTOR_OF(double, LANES) Wide;
    // In doubles, a quotient of up to 26 bits truncates to the right whole number, and its product is exact.
    VecI32 plain = (vec_abs(a) < 0x1p26F * vec_abs(b)) & (vec_abs(b) < INFINITY);
    Wide x = __builtin_convertvector(vec_select(plain, a, vec_splat(0)), Wide);
    Wide y = __builtin_convertvector(vec_select(plain, b, vec_splat(1)), Wide);
    Wide quotient = __builtin_convertvector(__builtin_convertvector(x / y, VecI32), Wide);
    VecF32 remainder = vec_copysign(__builtin_convertvector(x - quotient * y, VecF32), a);
    if (vec_any(~plain)) {
        for (int lane = 0; lane < LANES; lane++) {
            remainder[lane] = fmodf(a[lane], b[lane]);
        }
    }
    return remainder;
}

ALWAYS_INLINE VecI32 vec_overshoots(VecF32 remainder, VecF32 b)
{
    return ((remainder < 0) & (b > 0)) | ((remainder > 0) & (b < 0));
}

ALWAYS_INLINE VecF32 vec_floored_remainder(VecF32 a, VecF32 b)
{
    VecF32 remainder = vec_fmod(a, b);
    return vec_select(vec_overshoots(remainder, b), remainder + b, remainder);
}

ALWAYS_INLINE VecF32 vec_floored_quotient(VecF32 a, VecF32 b)
{
    VecF32 remainder = vec_fmod(a, b);
    VecF32 whole = vec_round((a - remainder) / b) - vec_one_if(vec_overshoots(remainder, b));
    return vec_select(b == 0, a / b, vec_copysign(whole, a / b));
}

static inline int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t remainder = TRUNCATED_REMAINDER(a, b);
        a = b;
        b = remainder;
    }
    return a < 0 ? (int64_t)-(uint64_t)a : a;
}
