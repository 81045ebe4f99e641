#include "nnop/copy.h"

#include "base/pool.h"
#include "nnop/tiles.h"

enum { MOVED_ELEMENTS = 4096, CONVERTED_ELEMENTS = 2048 };

static void move_tile(const Tile *tile, const void *context)
{
    const Array *operands = context;
    const Patch *to = &tile->patches[COPY_DESTINATION];
    const Patch *from = &tile->patches[COPY_SOURCE];
    if (to->data != from->data || to->row_step != from->row_step || to->column_step != from->column_step) {
        patch_copy(tile, to, from, dtype_bytes(operands->dtype));
    }
}

static void convert_tile(const Tile *tile, const void *context)
{
    const Array *out = (const Array *)context + COPY_DESTINATION;
    const Array *in = (const Array *)context + COPY_SOURCE;
    const Patch *to = &tile->patches[COPY_DESTINATION];
    const Patch *from = &tile->patches[COPY_SOURCE];
    char *staged = pool_scratch();
    char *spare = staged + (size_t)CONVERTED_ELEMENTS * WIDEST_ELEMENT;
    if (out->via == out->dtype && patch_is_dense(tile, to, dtype_bytes(out->dtype)) && to->data != from->data) {
        patch_load(tile, from, in, to->data, out->dtype, spare);
    } else {
        patch_load(tile, from, in, staged, out->via, spare);
        patch_store(tile, to, out, staged, out->via, spare);
    }
}

void array_copy(const Array *destination, const Array *source)
{
    const Array operands[] = {[COPY_DESTINATION] = *destination, [COPY_SOURCE] = *source};
    aclDataType dtype = destination->dtype;
    bool converts = destination->via != dtype || source->dtype != dtype || source->via != dtype;
    tiles_walk(&(TileWalk){
        .operands = operands,
        .operand_count = COUNT_OF(operands),
        .tile_elements = converts ? CONVERTED_ELEMENTS : MOVED_ELEMENTS,
        .cost = 1,
        .visit = converts ? convert_tile : move_tile,
        .context = operands,
    });
}

static void run_copy(const Launch *launch)
{
    array_copy(&launch->operands[COPY_DESTINATION], &launch->operands[COPY_SOURCE]);
}

const Kernel copy_kernel = {.name = "Copy", .run = run_copy, .in_place = true};
