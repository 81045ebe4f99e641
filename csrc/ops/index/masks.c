#include "ops/index/masks.gen.h"

#include "ops/index/mask_positions.h"
#include "ops/index/subscripts.h"

static void plan_masked_fill(Plan *plan, const Tensor *self, const Tensor *mask, const Tensor *value, const Tensor *out)
{
    mask = plan_expand(plan, plan_contiguous(plan, mask), &self->shape);
    plan_output(plan, PLAN_MAP(plan, &masked_fill_formula, self->dtype, self, mask, value), out);
}

void inplace_masked_fill_scalar_plan(Plan *plan, const InplaceMaskedFillScalarArgs *args)
{
    plan_masked_fill(plan, args->selfRef, args->mask, plan_value_for(plan, args->value, args->selfRef),
                     args->selfRefOut);
}

void inplace_masked_fill_tensor_plan(Plan *plan, const InplaceMaskedFillTensorArgs *args)
{
    PLAN_REQUIRE(plan, args->value->count == 1, "value has shape %s, but must hold one element",
                 shape_text(&args->value->shape).text);
    const Tensor *value = plan_cast(plan, plan_reshape(plan, args->value, &SCALAR_SHAPE), args->selfRef->dtype);
    plan_masked_fill(plan, args->selfRef, args->mask, value, args->selfRefOut);
}

void inplace_masked_scatter_plan(Plan *plan, const InplaceMaskedScatterArgs *args)
{
    const Tensor *target = args->selfRefOut;
    const Tensor *mask = plan_expand(plan, plan_contiguous(plan, args->mask), &target->shape);
    if (target->count == 0) {
        return;
    }
    MaskFit fit = {.given = 1, .length = MIN(target->count, args->source->count), .at_most = true, .holder = "source"};
    const Tensor *positions = NULL;
    plan_mask_positions(plan, &mask, 1, fit, &positions);

    const Tensor *source = plan_reshape(plan, args->source, &SHAPE(args->source->count));
    Selection elements = select_flat(plan, target, positions, INDEX_SKIPS);
    plan_scatter(plan, "MaskedScatter", &elements, plan_narrow(plan, source, 0, 0, fit.length, 1),
                 (Scatter){COMBINE_REPLACE, .sparse_values = true});
}
