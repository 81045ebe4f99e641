// aclnnPermute, aclnnExpand, aclnnFlatten, aclnnFlip and aclnnSlice: each copies one view of its input.
#include "ops/shape/views.gen.h"

void permute_plan(Plan *plan, const PermuteArgs *args)
{
    const IntArray *dims = args->dims;
    int rank = args->self->shape.rank;
    PLAN_REQUIRE(plan, dims->count == rank, "dims has %" PRId64 " entries, but must name all %d axes of self",
                 dims->count, rank);
    int order[MAX_RANK] = {0};
    for (int axis = 0; axis < rank; axis++) {
        order[axis] = (int)dims->items[axis];
    }
    plan_output(plan, plan_move(plan, "Transpose", plan_permute(plan, args->self, order)), args->out);
}

void expand_plan(Plan *plan, const ExpandArgs *args)
{
    const Shape *own = &args->self->shape;
    Shape shape = {.rank = (int)args->size->count};
    for (int axis = 0; axis < shape.rank; axis++) {
        int own_axis = axis - (shape.rank - own->rank);
        int64_t length = args->size->items[axis];
        shape.dims[axis] = length == -1 && own_axis >= 0 ? own->dims[own_axis] : length;
    }
    plan_output(plan, plan_broadcast_to(plan, args->self, &shape), args->out);
}

void flatten_plan(Plan *plan, const FlattenArgs *args)
{
    const Shape *shape = &args->self->shape;
    int axis = args->axis == shape->rank ? shape->rank : plan_axis(plan, "axis", args->axis, shape->rank);
    Shape matrix = SHAPE(shape_product(shape, 0, axis), shape_product(shape, axis, shape->rank));
    plan_output(plan, plan_reshape(plan, plan_move(plan, "Flatten", args->self), &matrix), args->out);
}

void flip_plan(Plan *plan, const FlipArgs *args)
{
    const Tensor *view = plan_contiguous(plan, args->self);
    for (int64_t i = 0; i < args->dims->count && view->shape.rank > 0; i++) {
        int axis = (int)args->dims->items[i];
        view = plan_narrow(plan, view, axis, view->shape.dims[axis] - 1, view->shape.dims[axis], -1);
    }
    plan_output(plan, plan_move(plan, "ReverseV2", view), args->out);
}

static int64_t slice_bound(int64_t bound, int64_t length)
{
    return bound < 0 ? MAX(bound + length, 0) : MIN(bound, length);
}

void slice_plan(Plan *plan, const SliceArgs *args)
{
    int64_t available = args->self->shape.dims[args->dim];
    int64_t start = slice_bound(args->start, available), end = slice_bound(args->end, available);
    int64_t length = end > start ? (end - start - 1) / args->step + 1 : 0;
    const Tensor *piece = plan_narrow(plan, plan_contiguous(plan, args->self), args->dim, start, length, args->step);
    plan_output(plan, plan_move(plan, "Slice", piece), args->out);
}
