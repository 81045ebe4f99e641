// The comparisons that give one answer for a whole tensor.
#include "ops/compare/comparisons.gen.h"

#include <string.h>

typedef struct Search {
    bool wanted;
    bool if_found; // the answer
} Search;

enum { FLAGS, ANSWER };

static void run_search(const Launch *launch)
{
    const Search *search = launch->tiling;
    const Array *flags = &launch->operands[FLAGS];
    bool found = flags->count > 0 && memchr(flags->data, search->wanted, (size_t)flags->count) != NULL;
    *(bool *)launch->operands[ANSWER].data = found == search->if_found;
}

static void plan_search(Plan *plan, const Tensor *flags, Search search, const Tensor *out)
{
    static const Kernel kernel = {.name = "ReduceAny", .run = run_search};
    const Tensor *answer = plan_result(plan, ACL_BOOL, &out->shape);
    PLAN_KERNEL(plan, &kernel, &search, reads(flags), writes(answer));
    plan_output(plan, answer, out);
}

void equal_plan(Plan *plan, const EqualArgs *args)
{
    aclDataType dtype = plan_promote(plan, args->self->dtype, args->other);
    plan_require_shape(plan, args->out, &SHAPE(1));
    if (!shape_equals(&args->self->shape, &args->other->shape)) {
        plan_output(plan, plan_fill(plan, SCALAR_OF_INT(0), ACL_BOOL, &SHAPE(1)), args->out);
        return;
    }
    const Tensor *self = plan_cast(plan, args->self, dtype);
    const Tensor *differs = PLAN_MAP(plan, &differs_formula, dtype, self, plan_cast(plan, args->other, dtype));
    plan_search(plan, differs, (Search){.wanted = true, .if_found = false}, args->out);
}

void is_in_scalar_tensor_plan(Plan *plan, const IsInScalarTensorArgs *args)
{
    aclDataType dtype =
        dtype_promote_scalar(SCALARS_DOCUMENTED, args->testElements->dtype, args->element->dtype, ACL_BOOL);
    const Tensor *candidates = plan_cast(plan, args->testElements, dtype);
    const Tensor *differs =
        PLAN_MAP(plan, &differs_formula, dtype, candidates, plan_scalar(plan, args->element, dtype));
    plan_search(plan, differs, (Search){.wanted = false, .if_found = !args->invert}, args->out);
}
