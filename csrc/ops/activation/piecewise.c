#include "ops/activation/piecewise.gen.h"

void prelu_plan(Plan *plan, const PreluArgs *args)
{
    const Shape *shape = &args->self->shape;
    int64_t channels = shape->rank < 2 ? 1 : shape->dims[1];
    PLAN_REQUIRE(plan, args->weight->count == 1 || args->weight->count == channels,
                 "weight has shape %s, but must have one element, or one for each of the %" PRId64 " channels of self",
                 shape_text(&args->weight->shape).text, channels);
    Shape along_channels = {.rank = MAX(shape->rank - 1, 0)};
    for (int axis = 0; axis < along_channels.rank; axis++) {
        along_channels.dims[axis] = axis == 0 ? args->weight->count : 1;
    }
    aclDataType dtype = plan_promote(plan, args->self->dtype, args->weight);
    const Tensor *slopes = plan_reshape(plan, plan_cast(plan, args->weight, dtype), &along_channels);
    plan_output(plan, PLAN_MAP(plan, &p_relu_formula, dtype, plan_cast(plan, args->self, dtype), slopes), args->out);
}
