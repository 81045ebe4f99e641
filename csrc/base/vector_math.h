// Elementary functions of float32 vectors, for kernels.
//
// Each is within 4 ulp of the true value over all floats (erfc within 8), subnormals included, and treats zeros,
// infinities and NaN as C's function of that name does. A lane's result never depends on the other lanes.
#pragma once

#include "base/vector_exp.h"
#include "base/vector_trig.h"

// 1 in the lanes of the mask, else 0.
ALWAYS_INLINE VecF32 vec_one_if(VecI32 mask)
{
    return (VecF32)(mask & (VecI32)vec_splat(1));
}

ALWAYS_INLINE VecF32 vec_floor(VecF32 x)
{
#if VECTOR_BYTES > 16
    return X86(floor_ps)(x);
#else
    VecF32 nearest = vec_round(x);
    return nearest - vec_one_if(nearest > x);
#endif
}

ALWAYS_INLINE VecF32 vec_ceil(VecF32 x)
{
    return -vec_floor(-x);
}

ALWAYS_INLINE VecF32 vec_trunc(VecF32 x)
{
    return vec_copysign(vec_floor(vec_abs(x)), x);
}

// exp(a) / 2, which stays finite a little longer than exp(a).
ALWAYS_INLINE VecF32 vec_half_exp(VecF32 a)
{
    VecScaled power = vec_exp_scaled(vec_min(vec_splat(90), a));
    power.exponent -= 1;
    return vec_unscale(power);
}

ALWAYS_INLINE VecF32 vec_sinh(VecF32 x)
{
    VecF32 a = vec_abs(x);
    VecF32 grown = vec_expm1(a);
    VecF32 result = 0.5F * (grown + grown / (grown + 1));
    if (vec_any(a > 88)) {
        result = vec_select(a > 88, vec_half_exp(a), result);
    }
    return vec_copysign(result, x);
}

ALWAYS_INLINE VecF32 vec_cosh(VecF32 x)
{
    VecF32 half = vec_half_exp(vec_abs(x));
    return half + 0.25F / half;
}

ALWAYS_INLINE VecF32 vec_tanh(VecF32 x)
{
    VecScaled power = vec_exp_scaled(2 * vec_min(vec_splat(10), vec_abs(x)));
    VecF32 scale = vec_power_of_two(power.exponent);
    VecF32 grown = vec_fma(power.fraction, scale, scale - 1);
    return vec_copysign(grown / (grown + 2), x);
}

// log1p(small), or log(2a) where a is so large that `small` has overflowed or adds nothing.
ALWAYS_INLINE VecF32 vec_hyperbolic_area(VecF32 a, VecF32 small)
{
    VecI32 large = a > 0x1p30F;
    return vec_fma(vec_one_if(large), vec_splat((float)LN2), vec_log1p(vec_select(large, a, small)));
}

ALWAYS_INLINE VecF32 vec_asinh(VecF32 x)
{
    VecF32 a = vec_abs(x);
    return vec_copysign(vec_hyperbolic_area(a, a + a * a / (1 + vec_sqrt(a * a + 1))), x);
}

ALWAYS_INLINE VecF32 vec_acosh(VecF32 x)
{
    VecF32 excess = x - 1;
    return vec_select(x < 1, vec_splat(NAN), vec_hyperbolic_area(x, excess + vec_sqrt(excess * (x + 1))));
}

ALWAYS_INLINE VecF32 vec_atanh(VecF32 x)
{
    VecF32 a = vec_abs(x);
    return vec_copysign(0.5F * vec_log1p((a + a) / (1 - a)), x);
}

// 1 / (1 + exp(-x))
ALWAYS_INLINE VecF32 vec_sigmoid(VecF32 x)
{
    VecF32 decay = vec_unscale(vec_exp_scaled(vec_max(vec_splat(-105), -vec_abs(x))));
    return vec_select(x < 0, decay, vec_splat(1)) / (1 + decay);
}

// log(1 + exp(x))
ALWAYS_INLINE VecF32 vec_softplus(VecF32 x)
{
    return vec_max(vec_splat(0), x) + vec_log1p(vec_exp(-vec_abs(x)));
}

ALWAYS_INLINE VecF32 vec_erf(VecF32 x)
{
    VecF32 a = vec_abs(x);
    VecF32 near = VEC_POLYNOMIAL(a * a, 0.12837917F, -0.3761263F, 0.11283618F, -0.026855126F, 0.005190734F,
                                 -0.00080307614F, 7.920368e-05F);
    // From 1 to 4, where the result reaches 1, log2(erfc) is nearly a parabola.
    VecF32 log2_rest = VEC_POLYNOMIAL(vec_min(a, vec_splat(4)) - 1, -2.6684167F, -3.8072214F, -1.2164017F,
                                      -0.059698794F, 0.013946127F, -0.002376834F, 0.0001955245F);
    VecF32 rounded = log2_rest + FLOAT_ROUNDER;
    VecF32 scale = vec_power_of_two((VecI32)rounded);
    VecF32 far = 1 - vec_fma(vec_exp2_fraction(log2_rest - (rounded - FLOAT_ROUNDER)), scale, scale);
    return vec_copysign(vec_select(a > 1, far, vec_fma(near, a, a)), x);
}

ALWAYS_INLINE VecF32 vec_erfc(VecF32 x)
{
    VecF32 a = vec_min(vec_splat(10.1F), vec_abs(x));
    VecF32 t = 2 / (2 + a);
    VecF32 scaled = t * VEC_POLYNOMIAL(t - 0.5F, 0.51079136F, 0.68716085F, 0.5589428F, 0.14574718F, -0.17201877F,
                                       -0.103015155F, 0.097363725F, 0.046755105F, -0.06780086F, 0.011651027F);
    // The exponential would magnify the rounding of the square, so recover that from the two halves of a.
    VecF32 square = a * a;
    VecF32 high = (VecF32)((VecU32)a & 0xfffff000U);
    VecF32 lost = (high * high - square) + (a - high) * (a + high);
    VecF32 tail = vec_fma(scaled, -lost, scaled) * vec_unscale(vec_exp_scaled(-square));
    return vec_select(x < 0, 2 - tail, tail);
}
