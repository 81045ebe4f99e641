// float is not double.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <vector>

#define TOLERANCE 1e-3f

float HalfToFloat(uint16_t half)
{
    uint32_t sign = (half & 0x8000) << 16;
    int32_t exponent = (half >> 10) & 0x1F;
    uint32_t fraction = half & 0x3FF;
    if (exponent == 0) {
        return std::ldexp(static_cast<float>(fraction), -24) * (sign ? -1.0f : 1.0f);
    }
    uint32_t bits = sign | (exponent == 31 ? 0x7F800000u : (exponent - 15 + 127) << 23) | (fraction << 13);
    float value;
    std::memcpy(&value, &bits, sizeof(value));
    return value;
}

uint16_t ToBf16(float value)
{
    uint32_t bits = *reinterpret_cast<uint32_t *>(&value);
    return static_cast<uint16_t>((bits + 0x7FFF + ((bits >> 16) & 1)) >> 16);
}

float FromBf16(uint16_t value)
{
    union {
        uint32_t bits;
        float real;
    } both;
    both.bits = static_cast<uint32_t>(value) << 16;
    return both.real;
}

int main()
{
    float tenth = 0.1f, third = 1.0 / 3;
    double exact = 0.1, widened = 0.1f;
    printf("%.12f %.12f %.12f %.12f %.12f\n", tenth * 3, tenth * 3.0, exact * 3, widened, third);
    printf("%.12f %.12f %.12f %d %d\n", 0.1f, 0.1f + 0.2f, 0.1f + 0.2, tenth == 0.1, tenth == 0.1f);
    float sum = 0;
    double total = 0;
    std::vector<float> data(7);
    std::vector<int64_t> counts = {3, 16777217};
    for (size_t i = 0; i < data.size(); i++) {
        data[i] = i * 0.37 - 1;
        data[i] *= 1.1f;
        data[i] += 0.01;
        sum += data[i] / 3;
        total += data[i] * data[i];
    }
    printf("%.10f %.15f %.10f %.3f\n", sum, total / data.size(), sum * counts[0], tenth * counts[1]);
    for (float x : data) {
        printf("%.9g %.9g %.17g %.9g %.9g\n", std::exp(x), std::log(x), exp(x), std::pow(x, 2), powf(2, x));
        printf("%.9g %.9g %ld %d\n", std::fabs(x), std::max(x, 0.f), std::lround(x), std::abs(x - 1) < TOLERANCE);
    }
    double zero = 0;
    float inf = std::numeric_limits<float>::infinity();
    std::vector<float> special = {NAN, -INFINITY, inf, -0.0f, FLT_MAX, std::numeric_limits<float>::quiet_NaN(), 1e-45f};
    for (auto x : special) {
        printf("%f %e %d %d %d\n", x, x, std::isnan(x), std::isinf(x), !(x < 1));
    }
    printf("%f %f %.10f %g\n", 1 / zero, -1.0f / (float)zero, M_PI * std::sqrt(2),
           std::numeric_limits<double>::epsilon());
    for (uint16_t half : {0x3C00, 0xC500, 0x0001, 0x7C00, 0x8000}) {
        printf("%g\n", HalfToFloat(half));
    }
    printf("%x %f %d\n", ToBf16(-3.14159f), FromBf16(ToBf16(2.7f)), abs(-2.5));
    std::vector<double> mixed = {0.1f, 0.1, 1, -2};
    std::vector<int> truncated(mixed.begin(), mixed.end());
    std::vector<float> filled(2, 0.7);
    printf("%.12lf %.12lf %d %.10f %8.3f|%-8.2e|%+g\n", mixed[0], mixed[1], truncated[3], filled[1], sum, total, 1e10);
    std::vector<std::complex<float>> numbers = {{1, 2}, std::complex<float>(0.1f, -4), 3};
    for (auto &z : numbers) {
        printf("%.9f %f\n", z.real(), z.imag());
    }
    int exponent;
    float mantissa = std::frexp(10.0f, &exponent);
    printf("%f %d %f\n", mantissa, exponent, sum > 0 ? 0.1f : 2);
    std::complex<float> product = -numbers[0] * numbers[2] / 2.0f, same;
    product += numbers[1];
    memcpy(&same, &product, sizeof(same));
    printf("%.9f %.9f %.9f\n", same.real(), std::conj(same).imag(), std::abs(same));
    std::vector<float> spelled = {- -2.5, 1e-1, 0x1p-3, 010};
    printf("%f %.9f %f %f\n", spelled[0], spelled[1], spelled[2], spelled[3]);
    return 0;
}
