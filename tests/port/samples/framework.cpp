// A sample in the style of a small test framework: classes, callbacks, and float16 by hand.
#include "acl/acl.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_cast.h"
#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <iomanip>
#include <iostream>
#include <limits>
#include <memory>
#include <string>
#include <vector>
#define CHECK_RET(cond, return_expr)                                                                                   \
    do {                                                                                                               \
        if (!(cond)) {                                                                                                 \
            return_expr;                                                                                               \
        }                                                                                                              \
    } while (0)
#define LOG_PRINT(message, ...)                                                                                        \
    do {                                                                                                               \
        printf(message, ##__VA_ARGS__);                                                                                \
    } while (0)
#define FOR(i, n) for (int i = 0; i < (n); ++i)
#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))
#define SAFE_FREE(p)                                                                                                   \
    if (p) {                                                                                                           \
        aclrtFree(p);                                                                                                  \
        p = nullptr;                                                                                                   \
    }
#if 0
junk here
#endif
#ifdef USE_HALF
using DataType = uint16_t;
#else
using DataType = float;
#endif
template <typename T>
using Vec = std::vector<T>;
struct TensorDeleter {
    void operator()(aclTensor *t) const
    {
        if (t) {
            aclDestroyTensor(t);
        }
    }
};
struct AclEnv {
    int32_t deviceId{0};
    aclrtStream stream{nullptr};
    bool ok = false;
    int Open()
    {
        auto ret = aclInit(nullptr);
        ret = aclrtSetDevice(deviceId);
        ret = aclrtCreateStream(&stream);
        ok = !ret;
        return ret;
    }
    ~AclEnv()
    {
        if (!ok) {
            return;
        }
        aclrtDestroyStream(stream);
        aclrtResetDevice(deviceId);
        aclFinalize();
    }
};
struct Buf {
    void *p = nullptr;
    size_t n = 0;
    Buf() = default;
    explicit Buf(size_t s) : n(s)
    {
        aclrtMalloc(&p, n, ACL_MEM_MALLOC_HUGE_FIRST);
    }
    Buf(size_t a, size_t b) : n(a * b)
    {
        if (!n) {
            return;
        }
        puts("two");
    }
    ~Buf()
    {
        SAFE_FREE(p)
    }
};
static aclrtStream g_stream = nullptr;
static std::vector<void *> g_allocs;
static int g_fail;
int64_t GetShapeSize(const std::vector<int64_t> &shape)
{
    int64_t s = 1;
    for (auto i : shape) {
        s *= i;
    }
    return s;
}
template <typename T>
aclTensor *Make(const T *host, const std::vector<int64_t> &shape, aclDataType dt, void **out = nullptr)
{
    void *dev = nullptr;
    size_t bytes = static_cast<size_t>(GetShapeSize(shape)) * aclDataTypeSize(dt);
    if (aclrtMalloc(&dev, bytes > 0 ? bytes : 32, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
        return nullptr;
    }
    g_allocs.push_back(dev);
    if (host != nullptr) {
        aclrtMemcpy(dev, bytes, host, bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    } else {
        aclrtMemset(dev, bytes, 0, bytes);
    }
    if (out) {
        *out = dev;
    }
    std::vector<int64_t> st(shape.size(), 1);
    for (int64_t i = static_cast<int64_t>(shape.size()) - 2; i >= 0; --i) {
        st[static_cast<size_t>(i)] = shape[static_cast<size_t>(i + 1)] * st[static_cast<size_t>(i) + 1];
    }
    return aclCreateTensor(shape.empty() ? nullptr : shape.data(), shape.size(), dt, st.empty() ? nullptr : st.data(),
                           0, ACL_FORMAT_ND, shape.data(), shape.size(), dev);
}
template <typename T>
bool Fetch(const void *dev, std::vector<T> *out, size_t n)
{
    out->resize(n);
    return aclrtMemcpy(out->data(), n * sizeof(T), dev, n * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST) == 0 &&
           (*out)[0] != T(-1);
}
template <typename T>
void Print(const char *l, const Vec<T> &v)
{
    LOG_PRINT("%s:", l);
    for (const T &x : v) {
        if (std::is_floating_point<T>::value) {
            LOG_PRINT(" %.3f", static_cast<double>(x));
        } else {
            LOG_PRINT(" %lld", static_cast<long long>(x));
        }
    }
    LOG_PRINT("\n");
}
using RunFn = aclnnStatus (*)(void *, uint64_t, aclOpExecutor *, aclrtStream);
int Launch(const std::function<aclnnStatus(uint64_t *, aclOpExecutor **)> &one, RunFn two)
{
    uint64_t size = 0;
    aclOpExecutor *ex = nullptr;
    aclnnStatus s = one(&size, &ex);
    if (s != 0) {
        return static_cast<int>(s);
    }
    Buf ws(size ? size : 1);
    s = two(ws.p, size, ex, g_stream);
    return s | aclrtSynchronizeStream(g_stream);
}
static uint16_t F2H(float f)
{
    uint32_t x;
    memcpy(&x, &f, 4);
    uint16_t s = (x >> 16) & 0x8000;
    int e = ((x >> 23) & 0xff) - 127 + 15;
    uint32_t m = x & 0x7fffff;
    if (e <= 0) {
        if (e < -10) {
            return s;
        }
        m = (m | 0x800000) >> (1 - e);
        return s | (m + 0x1000) >> 13;
    } else if (e >= 31) {
        return s | 0x7c00;
    }
    return s | (e << 10) | ((m + 0x1000) >> 13);
}
static float H2F(uint16_t h)
{
    int e = (h >> 10) & 31;
    unsigned m = h & 1023;
    if (!e && m) {
        e = 1;
        while (!(m & 0x400)) {
            m <<= 1;
            --e;
        }
        m &= ~0x400u;
    }
    union {
        uint32_t u;
        float f;
    } v = {(uint32_t)(h >> 15) << 31 | (e + 112) << 23 | m << 13};
    return v.f;
}
int main()
{
    AclEnv env;
    CHECK_RET(env.Open() == 0, return -1);
    g_stream = env.stream;
    const int64_t M = 2, N{3};
    DataType a[M][N] = {{1, 2, 3}, {4, 5, 6}};
    Vec<DataType> b(M * N);
    FOR(i, M * N) b[i] = (i % 2 == 0 ? 1 : -1) * 0.1f * i + static_cast<float>(i % 7 - 3) / 4;
    void *outDev = nullptr;
    std::unique_ptr<aclTensor, TensorDeleter> ta(Make(&a[0][0], {M, N}, ACL_FLOAT)),
        tb(Make(b.data(), {M, N}, ACL_FLOAT));
    std::shared_ptr<aclTensor> to(Make<float>(nullptr, {M, N}, ACL_FLOAT, &outDev), aclDestroyTensor);
    double one = 1;
    aclScalar *al = aclCreateScalar(static_cast<void *>(&one), ACL_DOUBLE);
    int r = Launch([&](uint64_t *s,
                       aclOpExecutor **e) { return aclnnAddGetWorkspaceSize(ta.get(), tb.get(), al, to.get(), s, e); },
                   aclnnAdd);
    Vec<float> out;
    bool ok = Fetch(outDev, &out, ARRAY_SIZE(a) * N);
    Print("out", out);
    Print<int32_t>("r", {r, ok});
    float maxErr = 0.0f;
    int bad = 0;
    for (size_t i = 0; i < out.size(); ++i) {
        const float want = a[i / N][i % N] + b[i];
        float d = std::fabs(out[i] - want);
        maxErr = std::max(maxErr, d);
        if (d > 1e-5 || std::isnan(out[i])) {
            ++bad;
        }
        g_fail += d > 1 ? 1 : 0;
    }
    std::cout << std::fixed << std::setprecision(4) << "err=" << maxErr << (bad == 0 ? " PASS" : " FAIL")
              << 100.0 * bad / out.size() << std::endl;
    Vec<uint16_t> hs;
    for (float f : {1.5f, -0.1f, 1e-6f, 7e4f}) {
        hs.push_back(F2H(f));
    }
    for (auto h : hs) {
        printf("0x%04X %g\n", h, H2F(h));
    }
    Buf e1;
    Buf e2(0, 1), e3(1, 1);
    int n = 2;
    aclTensor *ts[n];
    ts[1] = nullptr;
    printf("%d\n", ts[1] == nullptr);
    struct {
        const char *name;
        float v;
    } rows[] = {{"a", 1}, {"b", 2}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        printf("%-4s%6.2f\n", rows[i].name, rows[i].v);
    }
    const char *names[] = {"x", "y"};
    const aclDataType dts[] = {ACL_FLOAT, ACL_INT32};
    std::vector<aclDataType> dv(dts, dts + 2);
    for (int i = 0; i < 2; i++) {
        printf("%s %zu %zu\n", names[i], aclDataTypeSize(dts[i]), aclDataTypeSize(dv[i]));
    }
    std::string s = "ab";
    s += "c";
    printf("%c %d\n", s[1], s.empty());
    void (*bump)(int &) = [](int &x) { x++; };
    bump(n);
    printf("%d\n", n);
    aclDestroyScalar(al);
    for (void *p : g_allocs) {
        aclrtFree(p);
    }
    g_allocs.clear();
    return (bad == 0 && !g_fail) ? EXIT_SUCCESS : EXIT_FAILURE;
}
