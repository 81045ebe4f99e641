// Rarer habits: logging macros, traits, maps, tuples and iterators.
#include "acl/acl.h"
#include "aclnnop/aclnn_add.h"
#include <algorithm>
#include <cassert>
#include <complex>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <math.h>
#include <memory>
#include <numeric>
#include <stdlib.h>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>
using namespace std;
#define SUCCESS 0
#define FAILED 1
#define INFO_LOG(fmt, args...) fprintf(stdout, "[INFO]  " fmt "\n", ##args)
#define LOG_PRINT(message, ...)                                                                                        \
    do {                                                                                                               \
        printf(message, ##__VA_ARGS__);                                                                                \
        fflush(stdout);                                                                                                \
    } while (0)
#define DTYPE float
#define ACL_T aclDataType::ACL_FLOAT
#define SHAPE {2, 3}
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ACL_CHECK(x)                                                                                                   \
    do {                                                                                                               \
        aclError __ret = x;                                                                                            \
        if (__ret != ACL_ERROR_NONE) {                                                                                 \
            std::cerr << __FILE__ << ":" << __LINE__ << " aclError:" << __ret << std::endl;                            \
        }                                                                                                              \
    } while (0);
typedef int8_t T8;
namespace
{
constexpr size_t kN = 3;
const std::vector<int64_t> kShape = {2, 2};
constexpr float kData[] = {1.f, 2.5f};
const char *const kName = "nm";
constexpr char kTag[] = "tag";
const std::string kS = "s";
} // namespace
struct Cfg {
    int64_t n;
    aclDataType dt;
    std::string name;
    std::vector<float> data;
    float arr[2];
};
struct Res {
    aclTensor *t = nullptr;
    void *a{nullptr};
    Res() = default;
    Res(const Res &) = delete;
    Res &operator=(const Res &) = delete;
    ~Res()
    {
        puts("~Res");
    }
};
struct Half {
    uint16_t bits;
    Half(float f = 0)
    {
        bits = f * 2;
    }
    operator float() const
    {
        return bits / 2.f;
    }
};
template <typename T>
struct Traits {
    static constexpr int kId = 0;
};
template <>
struct Traits<float> {
    static constexpr int kId = 7;
};
template <typename T>
aclDataType TypeOf();
template <>
aclDataType TypeOf<float>()
{
    return ACL_FLOAT;
}
template <typename T, size_t N>
size_t Len(const T (&a)[N])
{
    return N;
}
template <typename T>
void Show(const T *p, size_t n, const std::string &name = "x")
{
    for (size_t i = 0; i < n; i++) {
        std::cout << name << p[i] << (i + 1 == n ? "\n" : ", ");
    }
}
template <typename C>
void ShowC(const C &c)
{
    for (auto &&x : c) {
        std::cout << x << ' ';
    }
    std::cout << '\n';
}
template <typename... A>
void Log(const char *f, A... a)
{
    printf(f, a...);
}
static inline bool Near(float a, float b, float atol = 1e-4f)
{
    return fabs(a - b) <= atol + 1e-3 * fabs(b);
}
size_t SizeOf(aclDataType t)
{
    switch (t) {
    case ACL_FLOAT:
    case aclDataType::ACL_INT32:
        return 4;
    case ACL_FLOAT16:
        return sizeof(aclFloat16);
    default:
        return 0;
    }
}
std::tuple<int, float> Tu()
{
    return std::make_tuple(1, 2.5f);
}
int main()
{
    INFO_LOG("a %d", SUCCESS);
    INFO_LOG("b");
    LOG_PRINT("%zu %s %s %s\n", kN, kName, kTag, kS.c_str());
    ACL_CHECK(aclInit(nullptr));
    std::vector<DTYPE> v(kData, kData + 2);
    std::vector<int64_t> sh = SHAPE;
    printf("%d %zu %zu %d %f\n", ACL_T, sizeof(DTYPE), sizeof(T8), MAX(1, 2), MAX(v[0], 0.5));
    Cfg c{2, ACL_FLOAT, "c", {1, 2}, {3, 4}};
    Cfg d;
    d.n = 1;
    d.name = "d";
    d.data = v;
    d.data.push_back(1);
    d.arr[0] = 1;
    Cfg cs[] = {{1, ACL_INT8, "a", {}, {}}, c};
    for (auto &e : cs) {
        std::cout << e.name << e.n << e.dt << e.data.size() << std::endl;
    }
    Res r;
    Res rs[2];
    std::vector<Res> rv(1);
    Half h(1.5f);
    printf("%f\n", (float)h);
    printf("%d %d %d %zu\n", Traits<float>::kId, Traits<int>::kId, TypeOf<float>(), Len(kData));
    Show(v.data(), v.size());
    Show(sh.data(), 2, "s");
    ShowC(v);
    ShowC(kShape);
    Log("%d %f\n", 1, 2.f);
    printf("%d %zu %f %f\n", Near(1, 1.0001f), SizeOf(ACL_FLOAT16), abs(-2.5f), sqrt(2.0f));
    std::map<std::string, int> m = {{"b", 2}, {"a", 1}};
    m["c"] = 3;
    for (const auto &kv : m) {
        printf("%s %d\n", kv.first.c_str(), kv.second);
    }
    std::unordered_map<int, float> um;
    um[1] += 2;
    if (m.find("a") != m.end() && m.count("b")) {
        printf("%d %f\n", m.at("a"), um[1]);
    }
    int ti;
    float tf;
    std::tie(ti, tf) = Tu();
    printf("%d %f %f\n", ti, tf, std::get<1>(Tu()));
    std::vector<int64_t> rev(sh.rbegin(), sh.rend());
    for (auto it = sh.rbegin(); it != sh.rend(); ++it) {
        printf("%ld\n", *it);
    }
    auto gl = [](auto x, const auto &y) { return x + y.size(); };
    printf("%f\n", gl(1.5f, v));
    auto pos = std::find(sh.begin(), sh.end(), 3);
    printf("%d\n", pos != sh.end());
    std::for_each(v.begin(), v.end(), [](float x) { printf("%f\n", x); });
    std::vector<std::string> names{"p", "q"};
    for (size_t i = 0; i < names.size(); i++) {
        printf("%s %c\n", names[i].c_str(), 65);
    }
    assert(v.size() == 2 && "two");
    int a1 = 1, *pa = &a1, a2[3] = {};
    *pa += 2;
    (*pa)++;
    a2[1]++;
    printf("%d %d\n", a1, a2[1]);
    const int64_t &last = sh.back();
    const auto &cv = v;
    const float &f0 = v[0];
    printf("%ld %f %f\n", last, cv[1], f0);
    uint64_t ws = 0;
    ws = ws > 0 ? ws : 32;
    size_t tot = 1;
    for (auto s : sh) {
        tot *= s;
    }
    printf("%lu %zu\n", ws, tot);
    std::vector<_Float16> hv = {1.5, 2};
    printf("%f\n", (float)hv[0]);
    bool *bp = new bool[2]{true, false};
    printf("%d\n", bp[0]);
    delete[] bp;
    std::vector<bool> vb(3, true);
    vb[1] = false;
    for (bool b : vb) {
        printf("%d", b);
    }
    std::vector<uint8_t> raw(8);
    float *fp = reinterpret_cast<float *>(raw.data());
    fp[1] = 1;
    printf("%d\n", raw[7]);
    char mode[] = "mean";
    char *pm = mode;
    const char *tern = a1 ? "x" : "yy";
    printf("%s %s\n", pm, tern);
    auto cnt = std::count_if(v.begin(), v.end(), [](float x) { return x > 1; });
    printf("%ld\n", cnt);
    double s = std::accumulate(v.begin(), v.end(), 0.0);
    float s2 = std::accumulate(v.begin(), v.end(), 0.0f);
    printf("%f %f\n", s, s2);
    int64_t pr = std::accumulate(sh.begin(), sh.end(), 1LL, [](int64_t a, int64_t b) { return a * b; });
    printf("%ld\n", pr);
    std::vector<int> vi(std::begin(a2), std::end(a2));
    vi.insert(vi.end(), {1, 2});
    vi.insert(vi.begin(), 2, 7);
    ShowC(vi);
    std::vector<int64_t> e{};
    std::vector<int64_t> one(1);
    std::vector<int64_t> two = std::vector<int64_t>({1, 2});
    ShowC(two);
    std::vector<std::function<void()>> fs;
    fs.push_back([&] { puts("f"); });
    fs.emplace_back([=] { printf("%d\n", a1); });
    for (auto &f : fs) {
        f();
    }
    std::cout << std::numeric_limits<float>::max() << std::min<int64_t>(sh[0], 10) << std::max({1, 5, 2}) << std::endl;
    aclFinalize();
    return SUCCESS;
}
