#include "ops/binary/powers.gen.h"

void pow_tensor_scalar_plan(Plan *plan, const PowTensorScalarArgs *args)
{
    const Scalar *exponent = args->exponent;
    aclDataType dtype = dtype_promote_scalar(SCALARS_DOCUMENTED, args->self->dtype, exponent->dtype, args->out->dtype);
    double value = scalar_real(exponent); // 0 if it is complex
    PLAN_REQUIRE(plan, dtype_kind(dtype) != KIND_INTEGER || value >= 0,
                 "exponent is %g, but may not be negative for integers", value);
    PLAN_REQUIRE(plan, scalar_fits(exponent, dtype), "exponent is %g, which %s cannot hold", value, dtype_name(dtype));
    if (value == 2) {
        pow_tensor_scalar_square_plan(plan, args);
    } else if (value == 3) {
        pow_tensor_scalar_cube_plan(plan, args);
    } else if (value == 0.5 && dtype_kind(dtype) == KIND_FLOATING) {
        pow_tensor_scalar_root_plan(plan, args);
    } else {
        pow_tensor_scalar_general_plan(plan, args);
    }
}
