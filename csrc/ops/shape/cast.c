#include "ops/shape/cast.gen.h"

void cast_plan(Plan *plan, const CastArgs *args)
{
    plan_output(plan, args->self, args->out);
}
