// The vector maths against libm in double, and the half floats against their definition.
#include "base/half.h"
#include "base/vector_math.h"
#include "driver.h"

#ifndef SAMPLES
#define SAMPLES 40000
#endif

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static double softplus(double x)
{
    return x > 40 ? x : log1p(exp(x));
}

static double ulps_between(float got, double wanted)
{
    if (isnan(got) || isnan(wanted)) {
        return isnan(got) && isnan(wanted) ? 0 : INFINITY;
    }
    if (!signbit(got) != !signbit(wanted)) {
        return INFINITY;
    }
    double spacing = ldexp(1, MIN(MAX(ilogb(wanted), FLT_MIN_EXP - 1), FLT_MAX_EXP - 1) - 23);
    return fabs(fmin(fabsf(got), 0x1p128) - fmin(fabs(wanted), 0x1p128)) / spacing;
}

static float sample(void)
{
    static const float special[] = {0,       1,        2,  3, 0.5F, 2.5F, 88.7F, 89.4F, 8388609, FLT_TRUE_MIN,
                                    FLT_MAX, INFINITY, NAN};
    switch (random_below(7)) {
    case 0:
        return copysignf(special[random_below(COUNT_OF(special))], random_signed());
    case 1:
        return float_from_bits((uint32_t)random_bits()) + 0.0F; // the sum quiets a NaN
    case 2:
        return (float)(rintf(ldexpf(random_signed(), (int)random_below(24))) * M_PI_2);
    case 3:
        return 1 + ldexpf(random_signed(), -(int)random_below(24));
    case 4:
        return 110 * random_signed();
    case 5:
        return 10 * random_signed();
    default:
        return random_signed();
    }
}

#define CHECK(allowed, vector_call, scalar_call)                                                                       \
    for (int round = 0; round < SAMPLES / LANES; round++) {                                                            \
        VecF32 xs = {0};                                                                                               \
        VecF32 ys = {0};                                                                                               \
        for (int lane = 0; lane < LANES; lane++) {                                                                     \
            xs[lane] = sample();                                                                                       \
            ys[lane] = sample();                                                                                       \
        }                                                                                                              \
        VecF32 got = vector_call;                                                                                      \
        for (int lane = 0; lane < LANES; lane++) {                                                                     \
            double x = xs[lane];                                                                                       \
            double y = ys[lane];                                                                                       \
            double error = ulps_between(got[lane], scalar_call);                                                       \
            EXPECT(error <= (allowed), #vector_call " is off by %g ulp at %a, %a", error, x, y);                       \
        }                                                                                                              \
    }
#define CHECK_UNARY(allowed, name) CHECK(allowed, vec_##name(xs), name(x))

static void check_exponentials(void)
{
    CHECK_UNARY(4, exp);
    CHECK_UNARY(4, exp2);
    CHECK_UNARY(4, expm1);
    CHECK_UNARY(4, log);
    CHECK_UNARY(4, log2);
    CHECK_UNARY(4, log10);
    CHECK_UNARY(4, log1p);
    CHECK(4, vec_pow(xs, ys), pow(x, y));
}

static void check_circular(void)
{
    CHECK_UNARY(4, sin);
    CHECK_UNARY(4, cos);
    CHECK_UNARY(4, tan);
    CHECK_UNARY(4, asin);
    CHECK_UNARY(4, acos);
    CHECK_UNARY(4, atan);
    CHECK(4, vec_atan2(xs, ys), atan2(x, y));
}

static void check_others(void)
{
    CHECK_UNARY(4, sinh);
    CHECK_UNARY(4, cosh);
    CHECK_UNARY(4, tanh);
    CHECK_UNARY(4, asinh);
    CHECK_UNARY(4, acosh);
    CHECK_UNARY(4, atanh);
    CHECK_UNARY(4, sigmoid);
    CHECK_UNARY(4, softplus);
    CHECK_UNARY(4, erf);
    CHECK_UNARY(8, erfc);
    CHECK_UNARY(0, floor);
    CHECK_UNARY(0, ceil);
    CHECK_UNARY(0, trunc);
    CHECK(0, vec_round(xs), rint(x));
}

typedef struct HalfFormat {
    int fraction_bits;
    int bias;
    void (*widen)(float *out, const void *in, int64_t count);
    void (*narrow)(void *out, const float *in, int64_t count);
} HalfFormat;

// Infinity's bits give the next power of two, from which rounding is judged.
static double half_value(const HalfFormat *format, int bits)
{
    int exponent = bits >> format->fraction_bits;
    int fraction = bits - (exponent << format->fraction_bits);
    return ldexp(fraction + ((exponent > 0) << format->fraction_bits),
                 MAX(exponent, 1) - format->bias - format->fraction_bits);
}

// One more than a vector, so that both forms run.
static void expect_narrowed(const HalfFormat *format, float value, int bits)
{
    float values[LANES + 1];
    uint16_t halves[LANES + 1];
    for (int i = 0; i <= LANES; i++) {
        values[i] = i % 2 ? -value : value;
    }
    format->narrow(halves, values, LANES + 1);
    EXPECT(halves[0] == bits && halves[1] == (bits | 0x8000) && halves[LANES] == bits, "%a is not narrowed to %x",
           value, bits);
}

static void check_half(const HalfFormat *format)
{
    int infinity = (2 * format->bias + 1) << format->fraction_bits;
    for (int bits = 0; bits < 0x8000; bits++) {
        uint16_t halves[LANES + 1] = {bits, bits | 0x8000, [LANES] = bits};
        float values[LANES + 1];
        format->widen(values, halves, LANES + 1);
        double exact = bits < infinity ? half_value(format, bits) : bits == infinity ? INFINITY : NAN;
        EXPECT(ulps_between(values[0], exact) + ulps_between(values[1], -exact) + ulps_between(values[LANES], exact) ==
                   0,
               "%x is not widened to %a", bits, exact);
        if (bits < infinity) {
            float tie = (float)((exact + half_value(format, bits + 1)) / 2);
            expect_narrowed(format, (float)exact, bits);
            expect_narrowed(format, nextafterf(tie, 0), bits);
            expect_narrowed(format, tie, bits + bits % 2);
            expect_narrowed(format, nextafterf(tie, INFINITY), bits + 1);
        }
    }
    expect_narrowed(format, INFINITY, infinity);
    expect_narrowed(format, float_from_bits(FLOAT_INFINITY_BITS + 1), infinity | 1 << (format->fraction_bits - 1));
}

int main(void)
{
    check_exponentials();
    check_circular();
    check_others();
    check_half(&(HalfFormat){10, 15, f16_widen, f16_narrow});
    check_half(&(HalfFormat){7, 127, bf16_widen, bf16_narrow});
    return failures > 0;
}
