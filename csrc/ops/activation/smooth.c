#include "ops/activation/smooth.gen.h"

void gelu_v2_plan(Plan *plan, const GeluV2Args *args)
{
    (args->approximate ? gelu_v2_tanh_plan : gelu_v2_erf_plan)(plan, args);
}

typedef struct Halves {
    const Tensor *left, *right;
} Halves;

static Halves plan_halves(Plan *plan, const Tensor *tensor, int axis)
{
    int64_t length = tensor->shape.dims[axis];
    PLAN_REQUIRE(plan, length % 2 == 0, "%s has shape %s, but its length along dim %d must be even", tensor->name,
                 shape_text(&tensor->shape).text, axis);
    const Tensor *whole = plan_contiguous(plan, tensor);
    int64_t half = length / 2;
    return (Halves){plan_narrow(plan, whole, axis, 0, half, 1), plan_narrow(plan, whole, axis, half, half, 1)};
}

static void plan_gate(Plan *plan, const Formula *gate, const Tensor *input, int axis, const Tensor *out)
{
    Halves halves = plan_halves(plan, input, axis);
    plan_output(plan, PLAN_MAP(plan, gate, input->dtype, halves.left, halves.right), out);
}

void glu_plan(Plan *plan, const GluArgs *args)
{
    plan_gate(plan, &sigmoid_gate_formula, args->self, args->dim, args->out);
}

void swi_glu_plan(Plan *plan, const SwiGluArgs *args)
{
    plan_gate(plan, &silu_gate_formula, args->x, args->dim, args->out);
}

void ge_glu_v3_plan(Plan *plan, const GeGluV3Args *args)
{
    Halves halves = plan_halves(plan, args->self, args->dim);
    aclDataType dtype = args->self->dtype;
    const Formula *form = args->approximate ? &gelu_v2_tanh_formula : &gelu_v2_erf_formula;
    const Tensor *gelu = PLAN_MAP(plan, form, dtype, args->activateLeft ? halves.left : halves.right);
    const Tensor *other = args->activateLeft ? halves.right : halves.left;
    plan_output(plan, PLAN_MAP(plan, &linear_gate_formula, dtype, gelu, other), args->out);
    plan_output(plan, gelu, args->outGelu);
}
