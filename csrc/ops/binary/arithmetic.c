#include "ops/binary/arithmetic.gen.h"

void add_relu_plan(Plan *plan, const AddReluArgs *args)
{
    aclDataType dtype = plan_promote(plan, args->self->dtype, args->other);
    if (dtype != ACL_INT8 && dtype != ACL_INT16) {
        add_relu_fused_plan(plan, args);
        return;
    }
    // The sum must wrap to its dtype before its sign is looked at, and the lane is wider.
    Shape shape = plan_broadcast(plan, &args->self->shape, args->other);
    const Tensor *sum = plan_result(plan, dtype, &shape);
    add_plan(plan, &(AddArgs){args->self, args->other, args->alpha, sum});
    plan_output(plan, PLAN_MAP(plan, &rectify_formula, dtype, sum), args->out);
}

void sum_plan(Plan *plan, const SumArgs *args)
{
    const TensorList *list = args->tensors;
    PLAN_REQUIRE(plan, list->count > 0, "tensors is empty, but must hold at least one tensor");
    const Tensor *sum = list->items[0];
    for (int i = 1; i < list->count; i++) {
        sum = PLAN_MAP(plan, &add_n_formula, dtype_widened(args->out->dtype), sum, list->items[i]);
    }
    plan_output(plan, sum, args->out);
}

void foreach_mul_scalar_plan(Plan *plan, const ForeachMulScalarArgs *args)
{
    const TensorList *list = args->x;
    PLAN_REQUIRE(plan, list->count > 0, "x is empty, but must hold at least one tensor");
    PLAN_REQUIRE(plan, args->out->count == list->count, "out holds %d tensors, but x holds %d", args->out->count,
                 list->count);
    PLAN_REQUIRE(plan, args->scalar->count == 1, "scalar has shape %s, but must have one element",
                 shape_text(&args->scalar->shape).text);
    aclDataType dtype = list->items[0]->dtype;
    plan_require_dtype(plan, args->scalar, dtype == ACL_BF16 ? ACL_FLOAT : dtype);

    const Tensor *factor = plan_reshape(plan, args->scalar, &SCALAR_SHAPE);
    for (int i = 0; i < list->count; i++) {
        const Tensor *x = list->items[i];
        const Tensor *out = args->out->items[i];
        plan_require_dtype(plan, x, dtype);
        PLAN_REQUIRE(plan, out->count >= x->count, "%s has shape %s, but must have room for the shape %s", out->name,
                     shape_text(&out->shape).text, shape_text(&x->shape).text);
        const Tensor *product = PLAN_MAP(plan, &mul_formula, dtype, x, factor);
        if (out->count == x->count) {
            plan_output(plan, plan_reshape(plan, product, &out->shape), out);
        } else if (x->count > 0) {
            plan_output(plan, product, plan_packed(plan, out, &x->shape));
        }
    }
}
