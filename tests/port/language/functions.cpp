// Templates, overloads, defaults, references, lambdas, and names that Python would misread.
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

int calls = 0;
std::vector<int64_t> history;
namespace detail
{
int Twice(int x)
{
    calls++;
    return 2 * x;
}
} // namespace detail
namespace other
{
int Twice(int x)
{
    return x + x + 1;
}
} // namespace other

void Show(int value, const char *label = "int", float scale = 0.1f);
void Show(double value)
{
    printf("double %f\n", value);
}
void Shape(const std::vector<int64_t> &shape = {4, 2})
{
    printf("%zu\n", shape.size());
}

template <typename T>
size_t Bytes(const std::vector<T> &data)
{
    return data.size() * sizeof(T);
}
template <typename T>
std::vector<T> Ramp(int count)
{
    std::vector<T> result(count);
    for (int i = 0; i < count; i++) {
        result[i] = static_cast<T>(i * 1.5);
    }
    return result;
}
template <typename T, typename Shown = double>
void Dump(const std::vector<T> &data)
{
    for (const auto &each : data) {
        if constexpr (std::is_same<T, float>::value) {
            printf("%.1ff ", each);
        } else {
            printf("%g ", static_cast<Shown>(each));
        }
    }
    printf("(%zu)\n", Bytes(data));
}
template <class T>
size_t Room(size_t count)
{
    std::vector<T> probe(count);
    return count * sizeof(T) + sizeof(probe[0]);
}
template <>
size_t Room<bool>(size_t count)
{
    return count;
}
template <typename T>
T Larger(T a, T b)
{
    return a > b ? a : b;
}
template <int N>
int Times(int x)
{
    return N * x;
}
template <typename T>
void Unused(T)
{
}
template <typename F>
void Thrice(F &&action)
{
    for (int i = 0; i < 3; i++) {
        action(i);
    }
}

void Split(int value, int &high, int *low, bool &odd, float *half = nullptr)
{
    high = value / 10;
    *low = value % 10;
    odd = value & 1;
    if (half != nullptr) {
        *half = value / 2.0f;
    }
}
void Grow(std::vector<float> &data, std::vector<int64_t> copy, std::string &text)
{
    data.push_back(2.5f);
    copy[0] = 99;
    text += "!";
}
int Counter()
{
    static int count = 10;
    return ++count;
}
int Factorial(int n)
{
    return n < 2 ? 1 : n * Factorial(n - 1);
}
std::pair<int, float> Both()
{
    return {1, 2.5f};
}

int main()
{
    Show(1);
    Show(2, "two");
    Show(2.5f);
    Shape();
    Shape({1, 2, 3});
    Dump(Ramp<float>(3));
    Dump(Ramp<int8_t>(4));
    Dump<int64_t, float>({5, 6});
    printf("%zu %zu %zu %d %f\n", Room<uint16_t>(3), Room<double>(3), Room<bool>(3), Larger(1, 2), Larger(1.5f, 0.5f));
    printf("%d %d %d %d\n", Times<2>(5), Times<3>(5), detail::Twice(2), other::Twice(2));
    int high, low;
    bool odd = false;
    float half;
    std::vector<int> cells(2);
    Split(47, high, &low, odd, &half);
    Split(12, cells[0], &cells[1], odd);
    int &alias = high;
    alias += 1;
    printf("%d %d %d %.9f %d %d %d\n", high, low, odd, half * 0.1f, cells[0], cells[1], calls);
    std::vector<float> data;
    std::vector<int64_t> shape = {1};
    std::string text = "hi";
    Grow(data, shape, text);
    history.push_back(Counter());
    history.push_back(Counter());
    printf("%f %ld %s %ld %d\n", data[0], shape[0], text.c_str(), history.back(), Factorial(5));

    int self = 1, lambda = 2, in = 3, len = 4, range = 5, np = 6, None = 7, input = 8, l = 9, div = -9, sys = 1;
    {
        int self = 10;
        for (int in = 0; in < len; in++) {
            int len = in * range;
            self += len;
        }
        int calls = self;
        printf("%d %d\n", calls, ::calls);
    }
    printf("%d %d %zu\n", self + lambda + in + len + np + None + input + l + sys, div / 2, data.size());

    int seen = 0;
    auto add = [&seen](int x) { seen += x; };
    auto frozen = [seen](int x) { return seen + x; };
    std::function<float(float)> halve = [=](float x) -> float { return x / lambda; };
    Thrice(add);
    Thrice([&](int x) { printf("%d ", x + seen); });
    void (*pointer)(double) = Show;
    pointer(halve(3));
    auto [one, more] = Both();
    auto pair = std::make_pair(3, 4);
    printf("%d %d %d %f %d\n", seen, frozen(1), one, more, pair.second);
    return 0;
}

void Show(int value, const char *label, float scale)
{
    printf("%s %d %.10f\n", label, value, scale);
}
