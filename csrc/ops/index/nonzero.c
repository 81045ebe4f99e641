// aclnnNonzero and aclnnNonzeroV2. The first stage counts, and the second writes exactly what there is.
#include "ops/index/nonzero.gen.h"

#include "engines/compact.h"

enum { SHAPE_SLOT_BYTES = 512 }; // through which a card returns the true shape

enum { INPUT, FOUND, COUNT, BITMAP };
enum { COORDINATES = 2 };

static void run_count(const Launch *launch)
{
    const Array *operands = launch->operands;
    *(int64_t *)operands[COUNT].data = compact_count(operands[FOUND].data, operands[INPUT].data, operands[INPUT].dtype,
                                                     operands[INPUT].count, operands[BITMAP].data);
}

static void run_coordinates(const Launch *launch)
{
    const Array *operands = launch->operands;
    compact_coordinates(operands[FOUND].data, operands[INPUT].rank, operands[INPUT].shape,
                        *(const CoordinateLayout *)launch->tiling, operands[COORDINATES].data);
}

static const Kernel count_kernels[] = {
    [CORE_VECTOR] = {.name = "NonZero", .core = CORE_VECTOR, .run = run_count},
    [CORE_AI_CPU] = {.name = "NonZero", .core = CORE_AI_CPU, .run = run_count},
};
static const Kernel coordinates_kernel = {.name = "NonZero", .run = run_coordinates};

typedef struct Counted {
    const Tensor *input, *found, *count, *out;
    CoordinateLayout layout;
    Core core;
} Counted;

static void plan_coordinates(Plan *plan, const void *state)
{
    const Counted *counted = state;
    int64_t count = *(const int64_t *)plan_peek(plan, counted->count);
    int64_t rank = counted->input->shape.rank;
    Shape shape = counted->layout == COORDINATES_BY_ELEMENT ? SHAPE(count, rank) : SHAPE(rank, count);
    PLAN_KERNEL(plan, &coordinates_kernel, &counted->layout, strided(reads(counted->input)), reads(counted->found),
                writes(plan_resize(plan, counted->out, &shape, counted->core)));
}

static void plan_nonzero(Plan *plan, const Tensor *self, const Tensor *out, CoordinateLayout layout)
{
    for (int axis = 0; axis < self->shape.rank; axis++) {
        PLAN_REQUIRE(plan, self->shape.dims[axis] <= INT32_MAX, "self has shape %s, but no dimension may exceed %d",
                     shape_text(&self->shape).text, INT32_MAX);
    }
    if (self->count == 0 || out->count == 0) {
        return;
    }
    bool on_core = self->shape.rank > 0 && (dtype_widened(self->dtype) == ACL_FLOAT || dtype_bytes(self->dtype) == 1);
    Counted counted = {
        .input = plan_contiguous(plan, self),
        .found = plan_private(plan, ACL_UINT8, &SHAPE(sizeof(Compaction))),
        .count = plan_private(plan, ACL_INT64, &SCALAR_SHAPE),
        .out = out,
        .layout = layout,
        .core = on_core ? CORE_VECTOR : CORE_AI_CPU,
    };
    PLAN_KERNEL(plan, &count_kernels[counted.core], NO_TILING, reads(counted.input), writes(counted.found),
                writes(counted.count), scratch(plan, (int64_t)compact_workspace_bytes(self->count)));
    plan_reserve(plan, SHAPE_SLOT_BYTES);
    plan_then(plan, plan_coordinates, &counted, sizeof counted);
}

void nonzero_plan(Plan *plan, const NonzeroArgs *args)
{
    plan_nonzero(plan, args->self, args->out, COORDINATES_BY_ELEMENT);
}

void nonzero_v2_plan(Plan *plan, const NonzeroV2Args *args)
{
    plan_nonzero(plan, args->self, args->out, COORDINATES_BY_AXIS);
}
