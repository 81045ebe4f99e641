// Vectors, arrays, pointers into them, and the algorithms.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

using Shape = std::vector<int64_t>;

template <typename T>
void Dump(const std::vector<T> &data)
{
    for (size_t i = 0; i < data.size(); ++i) {
        printf("%.9g ", (double)data[i]);
    }
    puts("");
}
Shape Strides(const Shape &shape)
{
    Shape strides(shape.size(), 1);
    for (int64_t i = shape.size() - 2; i >= 0; i--) {
        strides[i] = shape[i + 1] * strides[i + 1];
    }
    return strides;
}
float Sum(const float *data, size_t count)
{
    float sum = 0;
    for (const float *p = data; p != data + count; ++p) {
        sum += *p;
    }
    return sum;
}
void Fill(void *raw, int count)
{
    for (int i = 0; i < count; i++) {
        static_cast<int16_t *>(raw)[i] = -i;
    }
}
int64_t Last(const int64_t dims[], int rank)
{
    return dims[rank - 1];
}

int main()
{
    Shape shape{2, 3, 4}, same = shape;
    same[0] = 7;
    auto strides = Strides(shape);
    printf("%ld %ld %ld %d %d\n", shape.front(), strides[0], Last(same.data(), 3), shape == same, shape.empty());
    printf("%ld\n", std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<int64_t>()));
    std::vector<float> v = {0.1, 2, -3.5, 4}, w(v.begin() + 1, v.end() - 1), empty;
    printf("%.9f %.9f %d\n", Sum(v.data(), v.size()), Sum(&v[1], 2), std::accumulate(v.begin(), v.end(), 0));
    w.resize(4, 1.5f);
    w.insert(w.begin() + 1, 9);
    w.insert(w.end(), v.begin(), v.begin() + 2);
    w.erase(w.begin());
    w.pop_back();
    w.emplace_back(6);
    w.reserve(100);
    Dump(w);
    empty = w;
    w.assign(2, 0.3f);
    empty[0] = 0;
    for (auto &x : empty) {
        x *= 2;
    }
    for (auto x : w) {
        x = 0;
    }
    std::sort(empty.begin(), empty.end(), std::greater<float>());
    Dump(empty);
    Dump(w);
    w.clear();
    w = {1, 2, 3};
    std::swap(w[0], w[2]);
    std::reverse(v.begin(), v.end());
    std::copy(w.begin(), w.begin() + 2, v.begin() + 1);
    Dump(v);
    printf("%f %ld\n", *std::max_element(v.begin(), v.end()), std::min_element(v.begin(), v.end()) - v.begin());
    std::vector<int32_t> ids(5);
    std::iota(ids.begin(), ids.end(), -2);
    std::transform(ids.begin(), ids.end(), ids.begin(), [](int x) { return x * x; });
    std::stable_sort(ids.begin(), ids.end(), [&](int a, int b) { return a % 4 > b % 4; });
    std::fill(ids.begin() + 4, ids.end(), 8.9);
    for (auto it = ids.begin(); it != ids.end(); ++it) {
        printf("%d ", *it);
    }

    std::vector<std::vector<int64_t>> nested = {{1, 2}, {3}, {}};
    std::vector<std::vector<float>> grid(2, std::vector<float>(2, 1));
    nested[2].push_back(5);
    nested.push_back(shape);
    nested[3][0] = -1;
    grid[0][1] = 5;
    for (const auto &row : nested) {
        printf("%zu:%ld ", row.size(), row[0]);
    }
    printf("%f %ld\n", grid[1][1], shape[0]);
    std::vector<bool> flags = {true, false};
    std::vector<char> mask = {1, 0, true};
    std::vector<const char *> labels = {"no", "yes"};
    printf("%s %s %d\n", labels[mask[0]], flags[1] ? "on" : "off", mask[2] + mask[0]);

    float table[2][3] = {{1, 2}, {4, 5, 6}}, zeros[4] = {0}, flat[2][2] = {1, 2, 3, 4};
    int64_t dims[] = {5, 6, 7};
    bool truth[3] = {true};
    std::array<int, 3> fixed = {{1, 2, 3}};
    int count = sizeof(dims) / sizeof(dims[0]);
    double varying[count];
    varying[2] = table[0][2] + table[1][0] + zeros[3] + flat[1][0];
    printf("%f %zu %d %d %zu %ld\n", varying[2], sizeof(table), truth[1], fixed[2], fixed.size(), Last(dims, count));
    memcpy(zeros, v.data() + 1, 2 * sizeof(float));
    memset(table, 0, sizeof(table[0]));
    int16_t *heap = (int16_t *)malloc(4 * sizeof(int16_t));
    Fill(heap, 4);
    float *made = new float[3]();
    made[1] = heap[3];
    const uint8_t *raw = reinterpret_cast<const uint8_t *>(made);
    printf("%f %f %f %02x %d\n", zeros[1], table[0][0], *(made + 1), raw[7], made != nullptr);
    delete[] made;
    free(heap);

    srand(3);
    std::mt19937 engine(42);
    std::uniform_real_distribution<float> uniform(-1.0f, 1.0f);
    std::uniform_real_distribution<> wide(0, 5);
    std::normal_distribution<float> normal(0, 2);
    std::uniform_int_distribution<int> dice(1, 6);
    std::generate(v.begin(), v.end(), [&]() { return uniform(engine); });
    Dump(v);
    for (int i = 0; i < 3; i++) {
        printf("%.9f %d ", static_cast<float>(rand()) / RAND_MAX, dice(engine));
        printf("%.9f ", normal(engine));
        printf("%.17g\n", wide(engine));
    }
    std::vector<int> left = {1, 2}, right = {30, 40};
    std::transform(left.begin(), left.end(), right.begin(), left.begin(), [](int a, int b) { return b / 7 - a; });
    left.swap(right);
    bool fine = std::none_of(left.begin(), left.end(), [](int a) { return a < 0; });
    fine &= std::size(right) == 2;
    printf("%d %d %d\n", std::data(left)[0], right[1], fine);
    return 0;
}
