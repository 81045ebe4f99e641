// Functions that neither the C library nor base/vector_math.h has in the form that a formula needs.
#pragma once

#include "base/vector_math.h"

ALWAYS_INLINE VecF32 vec_logit(VecF32 x, VecF32 eps)
{
    x = vec_select(eps < 0, x, vec_select(x < eps, eps, vec_min(1 - eps, x)));
    return vec_log(x / (1 - x));
}

// erfinv(x) / x is smooth in w = -log(1 - x^2) near the middle, and in the root of w towards the ends.
ALWAYS_INLINE VecF32 vec_erfinv(VecF32 x)
{
    VecF32 w = -vec_log((1 - x) * (1 + x));
    VecF32 ratio = VEC_POLYNOMIAL(w - 2.5F, 1.5014094F, 0.24664074F, -0.004177679F, -0.0012537298F, 0.00021857738F,
                                  -4.3896343e-06F, -3.5222365e-06F, 3.4307342e-07F, 2.7989556e-08F);
    if (vec_any(w > 5)) {
        VecF32 tail = VEC_POLYNOMIAL(vec_sqrt(w) - 3, 2.8329768F, 1.001674F, 0.009438822F, -0.0076225004F, 0.005739848F,
                                     -0.0036732468F, 0.0013485709F, 0.00010074467F, -0.0001996556F);
        ratio = vec_select(w > 5, vec_select(w == INFINITY, w, tail), ratio);
    }
    return ratio * x;
}

// sin(pi * x), taking off the whole turns before the product is rounded.
ALWAYS_INLINE VecF32 vec_sin_pi(VecF32 x)
{
    VecF32 within_turn = x - 2 * vec_round(0.5F * x);
    VecF32 rounded = 2 * within_turn + FLOAT_ROUNDER;
    return vec_sin_of_angle((float)M_PI * (within_turn - 0.5F * (rounded - FLOAT_ROUNDER)), (VecU32)rounded);
}

static inline double sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

ALWAYS_INLINE VecF32 vec_sinc(VecF32 x)
{
    return vec_select(x == 0, vec_splat(1), vec_sin_pi(x) / ((float)M_PI * x));
}

// lgamma itself writes to a global.
static inline double log_gamma(double x)
{
    int sign = 0;
    return lgamma_r(x, &sign);
}

// Where the asymptotic series become accurate enough for a float.
enum { GAMMA_SERIES_FROM = 6 };

// Below the series, gamma(x + 1) = x * gamma(x) leads to within 1/2 of the zero at 2.
ALWAYS_INLINE VecF32 vec_log_gamma_positive(VecF32 x)
{
    VecI32 large = x > GAMMA_SERIES_FROM;
    VecF32 whole = vec_round(x);
    VecF32 rest = x - whole;
    VecF32 factors = vec_select(whole == 0, x * (x + 1), vec_select(whole == 1, x, vec_splat(1)));
    UNROLLED
    for (int k = 2; k < GAMMA_SERIES_FROM; k++) {
        factors *= vec_select(whole > (float)k, rest + (float)k, vec_splat(1));
    }
    VecF32 logarithm = vec_log(vec_select(large, x, factors));
    VecF32 near = rest * VEC_POLYNOMIAL(rest, 0.42278433F, 0.32246703F, -0.067352235F, 0.020581622F, -0.0073871543F,
                                        0.0028788974F, -0.0011795943F, 0.0005701856F, -0.00026633762F);
    VecF32 r = 1 / x;
    VecF32 series =
        vec_fma(r, VEC_POLYNOMIAL(r * r, 1.F / 12, -1.F / 360), vec_splat(0.41893853F)); // (log(2 pi) - 1) / 2
    return vec_select(large, vec_fma(x - 0.5F, logarithm - 1, series),
                      near + vec_select(whole < 2, -logarithm, logarithm));
}

// gamma(-a) * gamma(a) = -pi / (a * sin(pi * a))
ALWAYS_INLINE VecF32 vec_log_gamma(VecF32 x)
{
    VecF32 a = vec_abs(x);
    VecF32 result = vec_log_gamma_positive(a);
    VecI32 reflected = x < -0x1p-30F; // nearer to 0, both sides are -log(a)
    if (vec_any(reflected)) {
        VecF32 mirror = -vec_log(vec_abs(a * vec_sin_pi(a)) * (float)M_1_PI) - result;
        result = vec_select(reflected, vec_select(a == vec_round(a), vec_splat(INFINITY), mirror), result);
    }
    return result;
}

static inline double digamma(double x)
{
    double sum = 0;
    if (x < 0) {
        double rest = x - nearbyint(x);
        sum = rest == 0 ? NAN : -M_PI / tan(M_PI * rest);
        x = 1 - x;
    }
    while (x < 16) {
        sum -= 1 / x;
        x += 1;
    }
    double z = 1 / (x * x);
    return sum + log(x) - 0.5 / x - z * (1. / 12 - z * (1. / 120 - z * (1. / 252 - z * (1. / 240 - z * (1. / 132)))));
}

ALWAYS_INLINE VecF32 vec_digamma(VecF32 x)
{
    VecF32 a = vec_select(x < 0, 1 - x, x);
    VecF32 r = 1 / (a + GAMMA_SERIES_FROM);
    VecF32 sum = r * vec_fma(r, VEC_POLYNOMIAL(r * r, 1.F / 12, -1.F / 120, 1.F / 252), vec_splat(0.5F));
    UNROLLED
    for (int k = GAMMA_SERIES_FROM - 1; k > 0; k--) {
        sum += 1 / (a + (float)k);
    }
    VecF32 result = vec_log(a + GAMMA_SERIES_FROM) - sum - 1 / a;
    if (vec_any(x < 0)) {
        VecF32 rest = x - vec_round(x);
        VecF32 pole =
            vec_select(rest == 0, vec_splat(NAN), (float)M_PI * vec_sin_pi(0.5F - vec_abs(rest)) / vec_sin_pi(rest));
        result = vec_select(x < 0, result - pole, result);
    }
    return result;
}
