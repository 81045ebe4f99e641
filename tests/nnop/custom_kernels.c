// Kernels for test_custom_kernels.py.
#include <math.h>

#include "acl/acl.h"
#include "echo.gen.h"
#include "misbehave.gen.h"
#include "slip.gen.h"

void echo_tiling(const EchoArgs *args, aclsimTiling *tiling)
{
}

void echo_kernel(const EchoArgs *args, aclsimBlock *block)
{
    double facts[] = {(double)args->number,
                      args->real,
                      args->flag,
                      (double)args->dim,
                      args->ints != NULL ? (double)args->ints->items[args->ints->count - 1] : NAN,
                      args->text != NULL ? (double)strlen(args->text) : NAN,
                      args->extra != NULL ? *(const float *)args->extra->data : NAN};
    memcpy(args->facts->data, facts, sizeof facts);
    float *total = args->total->data;
    for (int64_t i = 0; i < args->total->count; i++) {
        total[i] += ((const float *)args->x->data)[i];
    }
}

static bool told_to(const MisbehaveArgs *args, const char *how)
{
    return strcmp(args->how, how) == 0;
}

void misbehave_tiling(const MisbehaveArgs *args, aclsimTiling *tiling)
{
    static const char large[ACLSIM_MAX_TILING_SIZE + 1];
    tiling->blockCount = told_to(args, "no blocks") ? 0 : 1;
    tiling->passCount = told_to(args, "many passes") ? 65536 : 1;
    tiling->workspaceSize = told_to(args, "negative workspace") ? (uint64_t)-1 : 100;
    if (told_to(args, "large tiling")) {
        aclsimSetTilingData(tiling, large, sizeof large);
    } else {
        aclsimSetTilingData(tiling, &tiling->localSize, sizeof tiling->localSize);
    }
}

void misbehave_kernel(const MisbehaveArgs *args, aclsimBlock *block)
{
    int32_t *out = args->out->data;
    if (told_to(args, "after out")) {
        out[args->out->count + 1] = 0;
    } else if (told_to(args, "before out")) {
        out[-1] = 0;
    } else if (told_to(args, "after workspace")) {
        memset(block->workspace, 0, 128);
    } else if (told_to(args, "after local")) {
        memset(block->local, 0, (size_t)*(const int64_t *)block->tiling + 1);
    } else if (told_to(args, "sync")) {
        out[0] = aclrtSynchronizeDevice();
    } else {
        memcpy(out, block->workspace, sizeof *out);
    }
}

static bool slips(const SlipArgs *args, const char *how)
{
    return strcmp(args->how, how) == 0;
}

void slip_tiling(const SlipArgs *args, aclsimTiling *tiling)
{
    tiling->blockCount = slips(args, "early data") ? *(const int32_t *)args->x->data : 4; // early data
}

// Copies x, but for one mistake.
void slip_kernel(const SlipArgs *args, aclsimBlock *block)
{
    volatile int32_t *x = args->x->data;
    volatile int32_t *out = args->out->data;
    int64_t count = args->x->count - slips(args, "one short");
    for (int64_t i = count * block->index / block->count; i < count * (block->index + 1) / block->count; i++) {
        out[i] = x[i];
    }
    if (block->index < 3) {
        return;
    }
    if (slips(args, "no workspace")) {
        memset(block->workspace, 0, (size_t)count); // no workspace
    } else if (slips(args, "no tiling")) {
        out[0] = *(const int32_t *)block->tiling; // no tiling
    } else if (slips(args, "writes input")) {
        x[1] = 7; // writes input
    } else if (slips(args, "divides")) {
        out[0] = x[1] / x[0]; // divides
    }
    while (slips(args, "runs on")) {
        *out++ = 0; // runs on
    }
}
