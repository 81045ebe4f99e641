#include "ops/binary/division.gen.h"

void div_mod_plan(Plan *plan, const DivModArgs *args)
{
    (args->mode == 0 ? div_mod_true_plan : args->mode == 1 ? div_mod_truncated_plan : div_mod_floored_plan)(plan, args);
}

void div_mods_plan(Plan *plan, const DivModsArgs *args)
{
    (args->mode == 0   ? div_mods_true_plan
     : args->mode == 1 ? div_mods_truncated_plan
                       : div_mods_floored_plan)(plan, args);
}
