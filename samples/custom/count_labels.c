// The kernel of CountLabels, which operators.py declares. In the first pass each block counts its share of the labels
// into its own row of the workspace. In the second, each block adds up its share of the columns.
#include "count_labels.gen.h"

enum { MIN_LABELS_PER_BLOCK = 4096 };

typedef struct Shares {
    int64_t labels, columns;
} Shares;

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

// Phase 1 sees shapes and dtypes, but no data.
void count_labels_tiling(const CountLabelsArgs *args, aclsimTiling *tiling)
{
    int64_t row_bytes = args->counts->count * (int64_t)sizeof(int64_t);
    if (row_bytes > tiling->localSize) {
        aclsimRefuse(tiling, "counts has %lld bytes, which is more than a core holds", (long long)row_bytes);
        return;
    }
    int64_t blocks = smaller(args->labels->count / MIN_LABELS_PER_BLOCK + 1, tiling->coreCount);
    Shares shares = {(args->labels->count + blocks - 1) / blocks, (args->counts->count + blocks - 1) / blocks};
    tiling->blockCount = blocks;
    tiling->passCount = 2;
    tiling->workspaceSize = (uint64_t)(blocks * row_bytes);
    aclsimSetTilingData(tiling, &shares, sizeof shares);
}

static void count_share(const CountLabelsArgs *args, aclsimBlock *block, int64_t share)
{
    const int32_t *labels = args->labels->data;
    int64_t columns = args->counts->count;
    size_t row_bytes = (size_t)columns * sizeof(int64_t);
    int64_t *row = memset(block->local, 0, row_bytes);
    for (int64_t i = block->index * share; i < smaller((block->index + 1) * share, args->labels->count); i++) {
        if (labels[i] < 0 || labels[i] >= columns) {
            aclsimFault(block, "labels[%lld] is %d, but counts has %lld elements", (long long)i, labels[i],
                        (long long)columns);
            return;
        }
        row[labels[i]]++;
    }
    memcpy((int64_t *)block->workspace + block->index * columns, row, row_bytes);
}

static void add_share(const CountLabelsArgs *args, const aclsimBlock *block, int64_t share)
{
    const int64_t *rows = block->workspace;
    int64_t *counts = args->counts->data;
    int64_t columns = args->counts->count;
    for (int64_t column = block->index * share; column < smaller((block->index + 1) * share, columns); column++) {
        counts[column] = 0;
        for (int64_t row = 0; row < block->count; row++) {
            counts[column] += rows[row * columns + column];
        }
    }
}

// Phase 2 calls this for each block of each pass.
void count_labels_kernel(const CountLabelsArgs *args, aclsimBlock *block)
{
    const Shares *shares = block->tiling;
    if (block->pass == 0) {
        count_share(args, block, shares->labels);
    } else {
        add_share(args, block, shares->columns);
    }
}
