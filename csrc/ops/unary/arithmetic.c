#include "ops/unary/arithmetic.gen.h"

#include <math.h>

void round_decimals_plan(Plan *plan, const RoundDecimalsArgs *args)
{
    const Tensor *self = plan_contiguous(plan, args->self);
    double power = pow(10, fabs((double)args->decimals));
    const Tensor *rounded = NULL;
    if (dtype_kind(self->dtype) == KIND_FLOATING) {
        const Formula *formula = args->decimals < 0 ? &round_to_multiple_formula : &round_to_fraction_formula;
        const Tensor *scale = plan_scalar(plan, SCALAR_OF_REAL(power), dtype_widened(self->dtype));
        rounded = PLAN_MAP(plan, formula, self->dtype, self, scale);
    } else if (args->decimals < 0) {
        const Tensor *unit = plan_scalar(plan, SCALAR_OF_INT(power < 0x1p63 ? (int64_t)power : 0), ACL_INT64);
        rounded = PLAN_MAP(plan, &round_to_multiple_formula, ACL_INT64, self, unit);
    } else {
        rounded = plan_move(plan, "Round", self);
    }
    plan_output(plan, rounded, args->out);
}
