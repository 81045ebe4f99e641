// NumPy's advanced indexing, with integer tensors and masks.
#include "ops/index/advanced.gen.h"

#include "engines/indexing.h"
#include "ops/index/mask_positions.h"

typedef struct Subscripts {
    Subscript items[MAX_RANK];
    int axes_left; // of the table, after those addressed
    Shape shape;   // of the integer tensors
    const Tensor *masks[MAX_RANK];
    int mask_count;
    int64_t largest_mask;
} Subscripts;

static Subscripts read_subscripts(Plan *plan, const Tensor *table, const TensorList *indices)
{
    int rank = table->shape.rank;
    PLAN_REQUIRE(plan, indices->count <= rank, "indices holds %d tensors, but %s has rank %d", indices->count,
                 table->name, rank);
    Subscripts read = {.axes_left = rank};
    for (int i = 0; i < indices->count; i++) {
        const Tensor *index = indices->items[i];
        int first = rank - read.axes_left;
        read.items[i] = (Subscript){index, index->dtype == ACL_BOOL ? index->shape.rank : 1, INDEX_WRAPS};
        read.axes_left -= read.items[i].axis_count;
        PLAN_REQUIRE(plan, read.axes_left >= 0, "indices address more axes than the %d of %s", rank, table->name);
        if (index->dtype != ACL_BOOL) {
            read.shape = plan_broadcast(plan, &read.shape, index);
            continue;
        }
        Shape covered = shape_slice(&table->shape, first, rank - read.axes_left);
        PLAN_REQUIRE(plan, shape_equals(&index->shape, &covered),
                     "member %d of indices is a mask of shape %s, but the axes of %s that it covers have shape %s", i,
                     shape_text(&index->shape).text, table->name, shape_text(&covered).text);
        read.masks[read.mask_count++] = index;
        read.largest_mask = MAX(read.largest_mask, index->count);
    }
    return read;
}

// An axis that broadcasting would add has length 1.
static int64_t length_from_last(const Shape *shape, int from_last)
{
    return from_last < shape->rank ? shape->dims[shape->rank - 1 - from_last] : 1;
}

// Only the data says how many elements a mask selects, so the plan takes the word of the other shapes for it.
static MaskFit fit_masks(Plan *plan, const Subscripts *subscripts, const Tensor *values, bool values_broadcast)
{
    int64_t given = length_from_last(&subscripts->shape, 0);
    if (given != 1) {
        return (MaskFit){given, given, false, "indices"};
    }
    int64_t length = length_from_last(&values->shape, subscripts->axes_left);
    if (length == 1 && values_broadcast) {
        return (MaskFit){given, subscripts->largest_mask, true, values->name};
    }
    PLAN_REQUIRE(plan, length <= subscripts->largest_mask,
                 "%s has shape %s, but no mask in indices can select more than %" PRId64 " elements", values->name,
                 shape_text(&values->shape).text, subscripts->largest_mask);
    return (MaskFit){given, length, false, values->name};
}

static Selection select_advanced(Plan *plan, const Tensor *table, const TensorList *indices, const Tensor *values,
                                 bool values_broadcast)
{
    Subscripts subscripts = read_subscripts(plan, table, indices);
    if (subscripts.mask_count > 0) {
        MaskFit fit = fit_masks(plan, &subscripts, values, values_broadcast);
        const Tensor *positions[MAX_RANK];
        plan_mask_positions(plan, subscripts.masks, subscripts.mask_count, fit, positions);
        for (int i = 0, mask = 0; i < indices->count; i++) {
            if (indices->items[i]->dtype == ACL_BOOL) {
                subscripts.items[i].index = positions[mask++];
                subscripts.items[i].rules = fit.at_most ? INDEX_SKIPS : 0;
            }
        }
    }
    return select_slices(plan, table, 0, subscripts.items, indices->count);
}

void index_plan(Plan *plan, const IndexArgs *args)
{
    Selection selection = select_advanced(plan, args->self, args->indices, args->out, false);
    plan_gather(plan, "Index", &selection, args->out);
}

void index_put_impl_plan(Plan *plan, const IndexPutImplArgs *args)
{
    Selection selection = select_advanced(plan, args->selfRefOut, args->indices, args->values, true);
    plan_scatter(plan, "IndexPut", &selection, args->values,
                 (Scatter){args->accumulate ? COMBINE_ADD : COMBINE_REPLACE});
}
