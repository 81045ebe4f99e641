// The plan that all users' operators share. It calls the user's tiling function or check.
#include "base/pool.h"
#include "base/settings.h"
#include "check/call.h"
#include "check/fault.h"
#include "nnop/custom.h"
#include "nnop/plan_state.h"

enum { MAX_BLOCKS = 65535 };

// The argument as the user's functions get it.
static aclsimValue value_of(Plan *plan, const CustomParameter *parameter, const void *field, Use use)
{
    switch (parameter->checked->kind) {
    case PARAMETER_TENSOR: {
        const Tensor *tensor = use.tensor;
        if (tensor == NULL) {
            return (aclsimValue){0};
        }
        aclsimTensor described = custom_tensor(NULL, use.dtype, tensor->shape.rank, tensor->shape.dims, tensor->count);
        return (aclsimValue){.pointer = plan_keep(plan, &described, sizeof described)};
    }
    case PARAMETER_INTS: {
        const IntArray *array = *(const IntArray *const *)field;
        if (array == NULL) {
            return (aclsimValue){0};
        }
        return (aclsimValue){.pointer = plan_keep(plan, &(aclsimInts){array->items, array->count}, sizeof(aclsimInts))};
    }
    case PARAMETER_AXIS:
        return (aclsimValue){.integer = *(const int *)field};
    case PARAMETER_FLAG:
        return (aclsimValue){.integer = *(const bool *)field};
    default: {
        aclsimValue value;
        memcpy(&value, field, sizeof value);
        return value;
    }
    }
}

static Use use_for(Plan *plan, const Custom *custom, const CustomParameter *parameter, const void *field)
{
    const Tensor *tensor = parameter->checked->kind == PARAMETER_TENSOR ? *(const Tensor *const *)field : NULL;
    if (tensor != NULL && custom->ignores_strides) {
        tensor = plan_packed(plan, tensor, &tensor->shape);
    }
    Use use = use_of(tensor, parameter->use);
    return tensor != NULL && parameter->as_dtype != ACL_DT_UNDEFINED ? as_dtype(use, parameter->as_dtype) : use;
}

static void require_count(Plan *plan, const char *name, int64_t count)
{
    if (count < 1 || count > MAX_BLOCKS) {
        plan_refuse(plan, ACLNN_ERR_INNER_TILING_ERROR,
                    "the tiling function sets %s to %" PRId64 ", but it must be from 1 to %d", name, count, MAX_BLOCKS);
    }
}

int64_t custom_local_bytes(void)
{
    return MIN((int64_t)settings()->soc->unified_buffer_bytes, POOL_SCRATCH_BYTES - CUSTOM_MARGIN_BYTES);
}

typedef struct TilingCall {
    const Tiled *tiled;
    aclsimTiling *tiling;
} TilingCall;

static void call_tiling(void *argument)
{
    const TilingCall *call = argument;
    call->tiled->custom->tile(call->tiled->values, call->tiling);
}

// Gives the size of the workspace.
static uint64_t tile(Plan *plan, Tiled *tiled)
{
    const Custom *custom = tiled->custom;
    char data[ACLSIM_MAX_TILING_SIZE];
    char message[ACLSIM_MAX_MESSAGE_SIZE] = "";
    aclsimTiling tiling = {.coreCount = settings()->soc->vector_cores,
                           .localSize = custom_local_bytes(),
                           .blockCount = 1,
                           .passCount = 1,
                           .data_ = data,
                           .message_ = message};
    if (custom->tile != NULL && settings()->check) {
        fault_install_for_tries();
    }
    // The user's code may call the library or wait for Python. The plan has copies of all that it needs.
    bool was_inside = call_step_out();
    if (custom->tile != NULL) {
        call_user(&(UserCall){call_tiling, &(TilingCall){tiled, &tiling}, "the tiling function",
                              "no tensor has data in phase 1, and an absent argument is NULL"},
                  message);
    } else if (custom->has_check) {
        python_call(custom, tiled->values, false, message);
    }
    call_step_in(was_inside);

    if (message[0] != '\0') {
        plan_refuse(plan, ACLNN_ERR_INNER_TILING_ERROR, "%s", message);
    }
    require_count(plan, "blockCount", tiling.blockCount);
    require_count(plan, "passCount", tiling.passCount);
    if (tiling.workspaceSize > (uint64_t)MAX_ELEMENTS) {
        plan_refuse(plan, ACLNN_ERR_INNER_TILING_ERROR,
                    "the tiling function sets workspaceSize to %" PRIu64 ", which is above 2^56", tiling.workspaceSize);
    }
    tiled->data = tiling.dataSize_ > 0 ? plan_keep(plan, data, tiling.dataSize_) : NULL;
    tiled->block_count = tiling.blockCount;
    tiled->pass_count = tiling.passCount;
    return tiling.workspaceSize;
}

void custom_plan(Plan *plan, const void *arguments)
{
    const Custom *custom = (const Custom *)plan->op;
    aclsimValue *values = plan_allocate(plan, (size_t)custom->count * sizeof *values);
    Use uses[CUSTOM_MAX_PARAMETERS + 1];
    bool writes_something = false;
    for (int i = 0; i < custom->count; i++) {
        const CustomParameter *parameter = &custom->parameters[i];
        const void *field = (const char *)arguments + parameter->checked->field;
        uses[i] = use_for(plan, custom, parameter, field);
        values[i] = value_of(plan, parameter, field, uses[i]);
        writes_something |= parameter->checked->is_output && uses[i].tensor != NULL && uses[i].tensor->count > 0;
    }
    if (!writes_something) {
        return;
    }
    Tiled tiled = {custom, values};
    uint64_t workspace_bytes = tile(plan, &tiled);
    uses[custom->count] = scratch(plan, (int64_t)workspace_bytes);
    plan_kernel(plan, &custom->kernel, &tiled, sizeof tiled, uses, custom->count + 1);
    if (workspace_bytes > 0) {
        plan_reserve(plan, workspace_bytes);
    }
}
