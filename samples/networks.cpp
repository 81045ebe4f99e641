// A small transformer block and a small convolutional network, from aclnn calls alone.
// Inputs and weights are pseudo-random. Each network is queued whole, and synchronised once.
// networks.py is the same program in Python.
#include <cmath>
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_adaptive_avg_pool2d.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_addmm.h"
#include "aclnnop/aclnn_baddbmm.h"
#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_convolution.h"
#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_layer_norm.h"
#include "aclnnop/aclnn_max_pool.h"
#include "aclnnop/aclnn_relu.h"
#include "aclnnop/aclnn_softmax.h"
#include "test_utils.h"

using Shape = std::vector<int64_t>;
using Phase2 = aclnnStatus (*)(void *, uint64_t, aclOpExecutor *, aclrtStream);

constexpr int8_t KEEP_DTYPE = 0; // The cubeMathType of full precision.

struct Tensor {
    void *addr;
    Shape shape;
    aclTensor *desc;
};

// The first failure is kept, and nothing is launched after it, so the networks need no error branches.
struct Context {
    aclrtStream stream = nullptr;
    int status = ACL_SUCCESS;
    int64_t seed = 1;
    // What the latest phase 1 gave.
    uint64_t size = 0;
    aclOpExecutor *executor = nullptr;
    // What must be released. Queued work uses the memory, workspaces included, until the stream is synchronised.
    std::vector<void *> memory;
    std::vector<aclTensor *> tensors;
    std::vector<aclIntArray *> arrays;
    std::vector<aclScalar *> scalars;
};

bool Check(Context &ctx, int ret)
{
    if (ctx.status == ACL_SUCCESS) {
        ctx.status = ret;
    }
    return ctx.status == ACL_SUCCESS;
}

void *Allocate(Context &ctx, size_t size)
{
    void *addr = nullptr;
    if (size > 0 && ctx.status == ACL_SUCCESS && Check(ctx, aclrtMalloc(&addr, size, ACL_MEM_MALLOC_HUGE_FIRST))) {
        ctx.memory.push_back(addr);
    }
    return addr;
}

// Phase 2, given the status of phase 1.
void Launch(Context &ctx, int planned, Phase2 phase2)
{
    Check(ctx, planned);
    void *workspaceAddr = Allocate(ctx, ctx.size);
    if (ctx.status == ACL_SUCCESS) {
        Check(ctx, phase2(workspaceAddr, ctx.size, ctx.executor, ctx.stream));
    } else if (planned == ACL_SUCCESS) {
        aclDestroyAclOpExecutor(ctx.executor);
    }
}

aclIntArray *Ints(Context &ctx, const Shape &values)
{
    ctx.arrays.push_back(aclCreateIntArray(values.data(), values.size()));
    return ctx.arrays.back();
}

aclScalar *Number(Context &ctx, float value)
{
    ctx.scalars.push_back(aclCreateScalar(&value, ACL_FLOAT));
    return ctx.scalars.back();
}

// Another descriptor of a tensor's memory. It moves no data.
Tensor View(Context &ctx, const Tensor &base, const Shape &shape, const Shape &strides, int64_t offset)
{
    ctx.tensors.push_back(aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, strides.data(), offset, ACL_FORMAT_ND,
                                          base.shape.data(), base.shape.size(), base.addr));
    return Tensor{base.addr, shape, ctx.tensors.back()};
}

Tensor Empty(Context &ctx, const Shape &shape)
{
    void *addr = Allocate(ctx, GetShapeSize(shape) * sizeof(float));
    aclFormat format = shape.size() == 4 ? ACL_FORMAT_NCHW : ACL_FORMAT_ND; // A convolution insists on it.
    ctx.tensors.push_back(
        aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, nullptr, 0, format, shape.data(), shape.size(), addr));
    return Tensor{addr, shape, ctx.tensors.back()};
}

Tensor Upload(Context &ctx, const Shape &shape, const std::vector<float> &data)
{
    Tensor tensor = Empty(ctx, shape);
    size_t size = data.size() * sizeof(float);
    if (ctx.status == ACL_SUCCESS) {
        Check(ctx, aclrtMemcpy(tensor.addr, size, data.data(), size, ACL_MEMCPY_HOST_TO_DEVICE));
    }
    return tensor;
}

// Numbers from -bound to bound.
Tensor Random(Context &ctx, const Shape &shape, double bound)
{
    std::vector<float> data(GetShapeSize(shape), 0);
    for (size_t i = 0; i < data.size(); i++) {
        ctx.seed = ctx.seed * 48271 % 2147483647;
        data[i] = (ctx.seed % 2049 / 1024.0 - 1) * bound;
    }
    return Upload(ctx, shape, data);
}

void Print(Context &ctx, const Tensor &matrix, const char *name)
{
    std::vector<float> data(GetShapeSize(matrix.shape), 0);
    size_t size = data.size() * sizeof(float);
    if (!Check(ctx, aclrtSynchronizeStream(ctx.stream)) ||
        !Check(ctx, aclrtMemcpy(data.data(), size, matrix.addr, size, ACL_MEMCPY_DEVICE_TO_HOST))) {
        return;
    }
    for (int64_t row = 0; row < matrix.shape[0]; row++) {
        LOG_PRINT("%s[%ld] is:", name, static_cast<long>(row));
        for (int64_t column = 0; column < matrix.shape[1]; column++) {
            LOG_PRINT(" %8.5f", data[row * matrix.shape[1] + column]);
        }
        LOG_PRINT("\n");
    }
}

// The layers. Each draws its own weights.

Tensor Linear(Context &ctx, const Tensor &x, int64_t features)
{
    Tensor weight = Random(ctx, {x.shape[1], features}, 0.5);
    Tensor bias = Random(ctx, {features}, 0.25);
    Tensor out = Empty(ctx, {x.shape[0], features});
    aclScalar *one = Number(ctx, 1);
    int ret = aclnnAddmmGetWorkspaceSize(bias.desc, x.desc, weight.desc, one, one, out.desc, KEEP_DTYPE, &ctx.size,
                                         &ctx.executor);
    Launch(ctx, ret, aclnnAddmm);
    return out;
}

Tensor LayerNorm(Context &ctx, const Tensor &x)
{
    Tensor weight = Random(ctx, {x.shape[1]}, 1);
    Tensor bias = Random(ctx, {x.shape[1]}, 0.25);
    Tensor out = Empty(ctx, x.shape);
    int ret = aclnnLayerNormGetWorkspaceSize(x.desc, Ints(ctx, weight.shape), weight.desc, bias.desc, 1e-5, out.desc,
                                             nullptr, nullptr, &ctx.size, &ctx.executor);
    Launch(ctx, ret, aclnnLayerNorm);
    return out;
}

Tensor Softmax(Context &ctx, const Tensor &x)
{
    Tensor out = Empty(ctx, x.shape);
    Launch(ctx, aclnnSoftmaxGetWorkspaceSize(x.desc, -1, out.desc, &ctx.size, &ctx.executor), aclnnSoftmax);
    return out;
}

void AddTo(Context &ctx, const Tensor &x, const Tensor &other)
{
    int ret = aclnnInplaceAddGetWorkspaceSize(x.desc, other.desc, Number(ctx, 1), &ctx.size, &ctx.executor);
    Launch(ctx, ret, aclnnInplaceAdd);
}

// Each token attends to itself and to those before it. Strides split the heads, and join them again.
Tensor Attention(Context &ctx, const Tensor &x, int64_t heads)
{
    int64_t tokens = x.shape[0];
    int64_t width = x.shape[1];
    int64_t depth = width / heads;
    Tensor packed = Linear(ctx, x, 3 * width);
    Tensor queries = View(ctx, packed, {heads, tokens, depth}, {depth, 3 * width, 1}, 0);
    Tensor keys = View(ctx, packed, {heads, depth, tokens}, {depth, 1, 3 * width}, width);
    Tensor values = View(ctx, packed, {heads, tokens, depth}, {depth, 3 * width, 1}, 2 * width);

    std::vector<float> maskData(tokens * tokens, 0);
    for (int64_t i = 0; i < tokens * tokens; i++) {
        maskData[i] = i % tokens > i / tokens ? -INFINITY : 0;
    }
    Tensor mask = Upload(ctx, {tokens, tokens}, maskData);
    Tensor scores = Empty(ctx, {heads, tokens, tokens});
    aclScalar *one = Number(ctx, 1);
    aclScalar *scale = Number(ctx, 1 / std::sqrt(depth));
    int ret = aclnnBaddbmmGetWorkspaceSize(mask.desc, queries.desc, keys.desc, one, scale, scores.desc, KEEP_DTYPE,
                                           &ctx.size, &ctx.executor);
    Launch(ctx, ret, aclnnBaddbmm);

    Tensor weights = Softmax(ctx, scores);
    Tensor joined = Empty(ctx, x.shape);
    Tensor mixed = View(ctx, joined, {heads, tokens, depth}, {depth, width, 1}, 0);
    ret = aclnnBatchMatMulGetWorkspaceSize(weights.desc, values.desc, mixed.desc, KEEP_DTYPE, &ctx.size, &ctx.executor);
    Launch(ctx, ret, aclnnBatchMatMul);
    return Linear(ctx, joined, width);
}

Tensor FeedForward(Context &ctx, const Tensor &x)
{
    Tensor hidden = Linear(ctx, x, 4 * x.shape[1]);
    Launch(ctx, aclnnGeluGetWorkspaceSize(hidden.desc, hidden.desc, &ctx.size, &ctx.executor), aclnnGelu);
    return Linear(ctx, hidden, x.shape[1]);
}

// A 3 x 3 convolution that keeps the image's size, and a ReLU.
Tensor Convolve(Context &ctx, const Tensor &x, int64_t channels)
{
    Tensor weight = Random(ctx, {channels, x.shape[1], 3, 3}, 0.25);
    Tensor bias = Random(ctx, {channels}, 0.25);
    Tensor out = Empty(ctx, {x.shape[0], channels, x.shape[2], x.shape[3]});
    aclIntArray *ones = Ints(ctx, {1, 1});
    int ret = aclnnConvolutionGetWorkspaceSize(x.desc, weight.desc, bias.desc, ones, ones, ones, false,
                                               Ints(ctx, {0, 0}), 1, out.desc, KEEP_DTYPE, &ctx.size, &ctx.executor);
    Launch(ctx, ret, aclnnConvolution);
    Launch(ctx, aclnnInplaceReluGetWorkspaceSize(out.desc, &ctx.size, &ctx.executor), aclnnInplaceRelu);
    return out;
}

Tensor Halve(Context &ctx, const Tensor &x)
{
    Tensor out = Empty(ctx, {x.shape[0], x.shape[1], x.shape[2] / 2, x.shape[3] / 2});
    aclIntArray *twos = Ints(ctx, {2, 2});
    aclIntArray *pads = Ints(ctx, {0, 0, 0, 0});
    aclIntArray *dilations = Ints(ctx, {1, 1});
    int ret =
        aclnnMaxPoolGetWorkspaceSize(x.desc, twos, twos, 0, pads, dilations, 0, out.desc, &ctx.size, &ctx.executor);
    Launch(ctx, ret, aclnnMaxPool);
    return out;
}

Tensor ChannelMeans(Context &ctx, const Tensor &x)
{
    Tensor out = Empty(ctx, {x.shape[0], x.shape[1], 1, 1});
    int ret = aclnnAdaptiveAvgPool2dGetWorkspaceSize(x.desc, Ints(ctx, {1, 1}), out.desc, &ctx.size, &ctx.executor);
    Launch(ctx, ret, aclnnAdaptiveAvgPool2d);
    return View(ctx, out, {x.shape[0], x.shape[1]}, {x.shape[1], 1}, 0);
}

// Five tokens of eight features, in two heads.
void TransformerBlock(Context &ctx)
{
    Tensor x = Random(ctx, {5, 8}, 1);
    AddTo(ctx, x, Attention(ctx, LayerNorm(ctx, x), 2));
    AddTo(ctx, x, FeedForward(ctx, LayerNorm(ctx, x)));
    Print(ctx, x, "token");
}

// Two colour images, each given a probability for six classes.
void Classifier(Context &ctx)
{
    Tensor x = Random(ctx, {2, 3, 12, 12}, 1);
    x = Halve(ctx, Convolve(ctx, x, 8));
    x = ChannelMeans(ctx, Convolve(ctx, x, 16));
    Print(ctx, Softmax(ctx, Linear(ctx, x, 6)), "image");
}

void Release(Context &ctx)
{
    aclrtSynchronizeStream(ctx.stream);
    for (aclTensor *tensor : ctx.tensors) {
        aclDestroyTensor(tensor);
    }
    for (aclIntArray *array : ctx.arrays) {
        aclDestroyIntArray(array);
    }
    for (aclScalar *scalar : ctx.scalars) {
        aclDestroyScalar(scalar);
    }
    for (void *addr : ctx.memory) {
        aclrtFree(addr);
    }
}

int main()
{
    int32_t deviceId = 0;
    Context ctx;
    int ret = Init(deviceId, &ctx.stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    TransformerBlock(ctx);
    Classifier(ctx);
    if (ctx.status != ACL_SUCCESS) {
        LOG_PRINT("networks failed. ERROR: %d\n", ctx.status);
    }
    Release(ctx);
    CleanupResources(deviceId, ctx.stream);
    return ctx.status;
}
