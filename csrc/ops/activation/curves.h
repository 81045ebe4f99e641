// The smooth activations, over float32 vectors.
#pragma once

#include "base/vector_math.h"

ALWAYS_INLINE VecF32 vec_gelu_erf(VecF32 x)
{
    return 0.5F * x * (1 + vec_erf(x * (float)M_SQRT1_2));
}

// (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel where u is negative.
ALWAYS_INLINE VecF32 vec_gelu_tanh(VecF32 x)
{
    const double slope = 2 * M_SQRT1_2 * M_2_SQRTPI;
    return x * vec_sigmoid(x * VEC_POLYNOMIAL(x * x, (float)slope, (float)(slope * 0.044715)));
}

// With e = exp(x), tanh(log(1 + e)) is a ratio of polynomials in e.
ALWAYS_INLINE VecF32 vec_mish(VecF32 x)
{
    VecF32 e = vec_exp(vec_min(vec_splat(20), x));
    VecF32 grown = e * (e + 2);
    return x * (grown / (grown + 2));
}
