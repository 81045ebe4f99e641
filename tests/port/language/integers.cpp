// Promotions, wrapping, division and narrowing.
#include <climits>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <vector>

#define ROWS 3
#define MASK (0xF0u | 1)
#define SPLIT 1 + 2
#define BELOW -4
#define SQUARE(x) ((x) * (x))
constexpr int64_t kAlign = 32;
static const unsigned kSeed = 7;

static int64_t RoundUp(int64_t value)
{
    return (value + kAlign - 1) / kAlign * kAlign;
}

static uint32_t Next(uint32_t &state)
{
    state = state * 1664525u + 1013904223u;
    return state >> 8;
}

static uint64_t Mix(uint64_t x)
{
    x ^= x << 13;
    x ^= x >> 7;
    x = x * 31 + 5;
    return x * 6364136223846793005ULL + 1442695040888963407ULL;
}

int main()
{
    for (int a = -7; a <= 7; a += 7) {
        for (int b : {-2, 3}) {
            printf("%d %d %d\n", a / b, a % b, a >> 1);
        }
    }
    printf("%ld %ld %d %d %d %u\n", RoundUp(33), RoundUp(-70), SPLIT * 3, 2 - BELOW, SQUARE(ROWS + 1), MASK);
    uint32_t state = kSeed;
    for (int i = 0; i < ROWS; ++i) {
        printf("%u\n", Next(state));
    }
    printf("%lu\n", Mix(Mix(88172645463325252ULL)));

    std::vector<uint8_t> bytes = {200, 100, 255};
    std::vector<int8_t> small = {-128, 127, static_cast<int8_t>(200)};
    bytes[0] += 100;
    bytes[2]++;
    small[1] += 1;
    printf("%d %d %d %d %d\n", bytes[0], bytes[1] + bytes[1] + bytes[1], bytes[2], small[1] * small[2], -small[0]);
    uint8_t wraps = 250;
    for (int i = 0; i < 10; i++) {
        wraps++;
    }
    short narrow = 70000;
    int64_t wide = 5000000000;
    int cut = wide;
    unsigned minusOne = -1;
    printf("%d %d %d %u %u %d\n", wraps, narrow, cut, minusOne, minusOne + 2, (int)minusOne);
    int negative = -3;
    printf("%d %d %zu\n", negative < bytes.size(), negative < 1u, (size_t)negative);
    std::vector<int64_t> none;
    int64_t before = none.size() - 2;
    size_t last = none.size() - 1;
    int64_t axis = last;
    printf("%ld %zu %d\n", before, last, axis < 0);
    for (size_t i = bytes.size(); i-- > 0;) {
        printf("%zu:%d ", i, bytes[i]);
    }
    for (size_t i = bytes.size(); i > 0; --i) {
        printf("%d ", bytes[i - 1]);
    }
    for (size_t i = bytes.size() - 1; i < bytes.size(); --i) {
        printf("%zu ", i);
    }
    printf("%d %d %u %x\n", ~5, !5, ~5u, (uint16_t)~bytes[1]);
    printf("%d %d %ld %lld\n", INT_MAX, std::numeric_limits<int8_t>::min(), INT64_MIN, 1LL << 40);
    printf("%u %d\n", std::numeric_limits<uint32_t>::max(), std::numeric_limits<int16_t>::lowest());
    bool yes = 5, no = 0.0;
    printf("%d %d %d %d %d\n", yes + yes, yes & no, yes ^ true, (1 < 2) == yes, negative && wide);
    yes &= negative > 0;
    no |= 4;
    printf("%d %d %c%c %d\n", yes, no, 'a' + 2, 'Z', 1 + 2 & 6 | 1 << 3);
    printf("%d %d %d %d\n", (int)-2.9, (int)2.9f, (uint8_t)77.7, 7 / 2 * 2);
    int count = 10;
    count /= -4;
    count *= 2.6;
    count <<= 2;
    count %= 7;
    printf("%d %d %zu %zu\n", count, 010, sizeof(long), sizeof(bytes[0]) + sizeof count);
    // The lengths are wrong, as they often are.
    std::vector<int32_t> signedData = {-1, 2};
    for (int i = 0; i < 2; i++) {
        printf("%ld %ld %d %hhd\n", i, signedData[i], wide, 300);
    }
    return 0;
}
