#include "ops/binary/selection.gen.h"

static void require_a_bound(Plan *plan, const void *low, const void *high)
{
    if (low == NULL && high == NULL) {
        plan_refuse(plan, ACLNN_ERR_PARAM_NULLPTR, "clipValueMin and clipValueMax are both null, but one is needed");
    }
}

void clamp_plan(Plan *plan, const ClampArgs *args)
{
    require_a_bound(plan, args->clipValueMin, args->clipValueMax);
    if (args->clipValueMin == NULL) {
        clamp_high_plan(plan, args);
    } else if (args->clipValueMax == NULL) {
        clamp_low_plan(plan, args);
    } else {
        clamp_both_plan(plan, args);
    }
}

void clamp_tensor_plan(Plan *plan, const ClampTensorArgs *args)
{
    require_a_bound(plan, args->clipValueMin, args->clipValueMax);
    if (args->clipValueMin == NULL) {
        clamp_tensor_high_plan(plan, args);
    } else if (args->clipValueMax == NULL) {
        clamp_tensor_low_plan(plan, args);
    } else {
        clamp_tensor_both_plan(plan, args);
    }
}
