// The operators that write whole slices.
#include "ops/index/slices.gen.h"

#include "ops/index/subscripts.h"

// Copies `self` to `out`, and selects slices of that.
static Selection select_in_copy(Plan *plan, const Tensor *self, int axis, const Tensor *index, unsigned rules,
                                const Tensor *out)
{
    plan_copy(plan, "TensorMove", self, out);
    return select_along(plan, out, axis, index, rules);
}

static void plan_slices(Plan *plan, const char *step, const Selection *slices, const Tensor *source, Scatter how)
{
    source = slices->shape.rank > 0 ? plan_at_least_1d(plan, source) : source;
    plan_require_shape(plan, source, &slices->shape);
    plan_scatter(plan, step, slices, source, how);
}

void index_add_plan(Plan *plan, const IndexAddArgs *args)
{
    Selection slices = select_in_copy(plan, args->self, args->dim, args->index, 0, args->out);
    plan_slices(plan, "InplaceIndexAdd", &slices, args->source, (Scatter){COMBINE_ADD, args->alpha});
}

void index_copy_plan(Plan *plan, const IndexCopyArgs *args)
{
    Selection slices = select_in_copy(plan, args->selfRef, args->dim, args->index, 0, args->outRef);
    plan_slices(plan, "ScatterUpdate", &slices, args->source, (Scatter){COMBINE_REPLACE});
}

void scatter_nd_plan(Plan *plan, const ScatterNdArgs *args)
{
    plan_copy(plan, "TensorMove", args->data, args->out);
    Selection slices = select_coordinates(plan, args->out, args->indices, 0);
    plan_slices(plan, "ScatterNd", &slices, args->updates, (Scatter){COMBINE_REPLACE});
}

void index_fill_plan(Plan *plan, const IndexFillArgs *args)
{
    Selection slices = select_in_copy(plan, args->self, args->dim, args->index, INDEX_WRAPS | INDEX_SKIPS, args->out);
    plan_scatter(plan, "IndexFill", &slices, plan_value_for(plan, args->value, args->self), (Scatter){COMBINE_REPLACE});
}

void index_fill_tensor_plan(Plan *plan, const IndexFillTensorArgs *args)
{
    const IntArray *index = args->index;
    int64_t length = shape_split(&args->self->shape, args->dim).length;
    for (int64_t i = 0; i < index->count && args->self->count > 0; i++) {
        PLAN_REQUIRE(plan, index->items[i] >= -length && index->items[i] < length,
                     "index holds %" PRId64 ", but axis %d of %s has length %" PRId64, index->items[i], args->dim,
                     args->self->name, length);
    }
    const Tensor *uploaded = plan_constant(plan, ACL_INT64, &SHAPE(index->count), index->items);
    index_fill_plan(plan, &(IndexFillArgs){args->self, args->dim, uploaded, args->value, args->out});
}
