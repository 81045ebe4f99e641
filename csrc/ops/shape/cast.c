#include "ops/shape/cast.gen.h"

void cast_plan(Plan *plan, const CastArgs *args)
{
    plan_output(plan, args->self, args->out);
}

void inplace_copy_plan(Plan *plan, const InplaceCopyArgs *args)
{
    const Tensor *src = args->src, *out = args->selfRefOut;
    bool has_complex = dtype_kind(src->dtype) == KIND_COMPLEX || dtype_kind(out->dtype) == KIND_COMPLEX;
    PLAN_REQUIRE(plan, !has_complex || !out->strided,
                 "selfRef has shape %s and strides %s, but must be contiguous for a copy from %s to %s",
                 shape_text(&out->shape).text, numbers_text(out->strides, out->shape.rank).text, dtype_name(src->dtype),
                 dtype_name(out->dtype));
    plan_output(plan, shape_equals(&src->shape, &out->shape) ? src : plan_broadcast_to(plan, src, &out->shape), out);
}
