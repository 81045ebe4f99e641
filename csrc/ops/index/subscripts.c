#include "ops/index/subscripts.h"

Selection select_along(Plan *plan, const Tensor *table, int axis, const Tensor *index, unsigned rules)
{
    Subscript subscript = {plan_at_least_1d(plan, index), 1, rules};
    return select_slices(plan, plan_at_least_1d(plan, table), axis, &subscript, 1);
}

Selection select_coordinates(Plan *plan, const Tensor *table, const Tensor *indices, unsigned rules)
{
    int last = indices->shape.rank - 1;
    int64_t count = indices->shape.dims[last];
    PLAN_REQUIRE(plan, count >= 1 && count <= table->shape.rank,
                 "%s has shape %s, but its last axis must hold from 1 to %d coordinates, the rank of %s", indices->name,
                 shape_text(&indices->shape).text, table->shape.rank, table->name);
    indices = plan_contiguous(plan, indices);
    Shape shape = shape_without(&indices->shape, last);
    Subscript subscripts[MAX_RANK];
    for (int i = 0; i < count; i++) {
        subscripts[i] = (Subscript){plan_reshape(plan, plan_narrow(plan, indices, last, i, 1, 1), &shape), 1, rules};
    }
    return select_slices(plan, table, 0, subscripts, (int)count);
}

Selection select_flat(Plan *plan, const Tensor *table, const Tensor *index, unsigned rules)
{
    return select_slices(plan, table, 0, &(Subscript){index, table->shape.rank, rules}, 1);
}

const Tensor *plan_value_for(Plan *plan, const Scalar *value, const Tensor *target)
{
    PLAN_REQUIRE(plan, scalar_fits(value, target->dtype), "%s is %g, which %s cannot hold, since it is %s", value->name,
                 scalar_real(value), target->name, dtype_name(target->dtype));
    return plan_scalar(plan, value, target->dtype);
}
