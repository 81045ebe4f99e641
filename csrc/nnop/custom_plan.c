// The plan and the kernel that all users' operators share. They call the user's tiling function and blocks.
#include "base/pool.h"
#include "base/settings.h"
#include "check/lock.h"
#include "nnop/custom.h"
#include "nnop/plan_state.h"

enum { MAX_BLOCKS = 65535, FRESH_BYTE = 0xCD };

// The kernel's operands are the parameters in order, with none for those that are no tensors, and then the workspace.
typedef struct Tiled {
    const Custom *custom;
    const aclsimValue *values;
    const void *data;
    int64_t block_count, pass_count;
} Tiled;

static aclsimTensor describe(void *data, aclDataType dtype, int rank, const int64_t *shape, int64_t count)
{
    return (aclsimTensor){data, dtype, rank, shape, count, dtype_bytes(dtype)};
}

// The argument as the user's functions get it.
static aclsimValue value_of(Plan *plan, const CustomParameter *parameter, const void *field, Use use)
{
    switch (parameter->checked->kind) {
    case PARAMETER_TENSOR: {
        const Tensor *tensor = use.tensor;
        if (tensor == NULL) {
            return (aclsimValue){0};
        }
        aclsimTensor described = describe(NULL, use.dtype, tensor->shape.rank, tensor->shape.dims, tensor->count);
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

static int64_t local_bytes(void)
{
    return MIN((int64_t)settings()->soc->unified_buffer_bytes, POOL_SCRATCH_BYTES - CUSTOM_MARGIN_BYTES);
}

// Gives the size of the workspace.
static uint64_t tile(Plan *plan, Tiled *tiled)
{
    const Custom *custom = tiled->custom;
    char data[ACLSIM_MAX_TILING_SIZE];
    char message[ACLSIM_MAX_MESSAGE_SIZE] = "";
    aclsimTiling tiling = {.coreCount = settings()->soc->vector_cores,
                           .localSize = local_bytes(),
                           .blockCount = 1,
                           .passCount = 1,
                           .data_ = data,
                           .message_ = message};
    // The user's code may call the library or wait for Python. The plan has copies of all that it needs.
    lock_release();
    if (custom->tile != NULL) {
        custom->tile(tiled->values, &tiling);
    } else if (custom->has_check) {
        python_call(custom, tiled->values, false, message);
    }
    lock_acquire();

    if (message[0] != '\0') {
        plan_refuse(plan, ACLNN_ERR_INNER_TILING_ERROR, "%s", message);
    }
    require_count(plan, "blockCount", tiling.blockCount);
    require_count(plan, "passCount", tiling.passCount);
    if (tiling.workspaceSize > (uint64_t)MAX_ELEMENTS) {
        plan_refuse(plan, ACLNN_ERR_INNER_TILING_ERROR,
                    "the tiling function sets workspaceSize to %" PRIu64 ", which is above 2^56", tiling.workspaceSize);
    }
    tiled->data = plan_keep(plan, data, tiling.dataSize_);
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

typedef struct Pass {
    const Tiled *tiled;
    const aclsimValue *values;
    void *workspace;
    int64_t number;
    // Of the lowest block that faults, so that the finding does not depend on the threads.
    pthread_mutex_t mutex;
    int64_t faulted_block;
    char message[ACLSIM_MAX_MESSAGE_SIZE];
} Pass;

static void run_block(int64_t index, int64_t count, void *arguments)
{
    Pass *pass = arguments;
    char message[ACLSIM_MAX_MESSAGE_SIZE];
    message[0] = '\0';
    aclsimBlock block = {index, count, pass->number, pass->tiled->data, pass->workspace, pool_scratch(), message};
    char *margin = (char *)block.local + local_bytes();
    margin_fill(margin);
    call_set_inside_kernel(true);
    pass->tiled->custom->run(pass->values, &block);
    call_set_inside_kernel(false);
    int reach = settings()->check ? margin_reach(margin) : 0;
    if (reach > 0) {
        aclsimFault(&block, "the kernel writes %d bytes past the end of local, which has %" PRId64, reach,
                    local_bytes());
    }
    if (message[0] != '\0') {
        pthread_mutex_lock(&pass->mutex);
        if (pass->message[0] == '\0' || index < pass->faulted_block) {
            pass->faulted_block = index;
            memcpy(pass->message, message, sizeof message);
        }
        pthread_mutex_unlock(&pass->mutex);
    }
}

static void run_passes(const Launch *launch, const Tiled *tiled, const aclsimValue *values, aclsimTensor *tensors)
{
    const Custom *custom = tiled->custom;
    const Array *workspace = &launch->operands[custom->count];
    if (workspace->data != NULL) {
        memset(workspace->data, FRESH_BYTE, (size_t)workspace->count); // A kernel that counts on zeros must show it.
    }
    Pass pass = {tiled, values, workspace->data, .mutex = PTHREAD_MUTEX_INITIALIZER};
    Fenced fenced[CUSTOM_MAX_PARAMETERS + 1];
    int fenced_count = 0;
    if (settings()->check) {
        for (int i = 0; i < custom->count; i++) {
            if ((custom->parameters[i].use & USE_WRITE) != 0) {
                size_t bytes = (size_t)(tensors[i].count * tensors[i].elementSize);
                fenced[fenced_count++] = fence(custom->parameters[i].name, &tensors[i].data, bytes);
            }
        }
        fenced[fenced_count++] = fence("the workspace", &pass.workspace, (size_t)workspace->count);
    }

    for (; pass.number < tiled->pass_count && pass.message[0] == '\0'; pass.number++) {
        pool_run(tiled->block_count, run_block, &pass);
    }

    char overrun[ACLSIM_MAX_MESSAGE_SIZE] = "";
    for (int i = 0; i < fenced_count; i++) {
        unfence(&fenced[i], overrun);
    }
    if (pass.message[0] != '\0') {
        launch_fault(launch, "in block %" PRId64 ", %s", pass.faulted_block, pass.message);
    } else if (overrun[0] != '\0') {
        launch_fault(launch, "%s", overrun);
    }
}

void custom_run(const Launch *launch)
{
    const Tiled *tiled = launch->tiling;
    const Custom *custom = tiled->custom;
    aclsimValue values[CUSTOM_MAX_PARAMETERS];
    aclsimTensor tensors[CUSTOM_MAX_PARAMETERS] = {0};
    for (int i = 0; i < custom->count; i++) {
        const Array *array = &launch->operands[i];
        values[i] = tiled->values[i];
        if (array->dtype != ACL_DT_UNDEFINED) {
            tensors[i] = describe(array->data, array->dtype, array->rank, array->shape, array->count);
            values[i].pointer = &tensors[i];
        }
    }
    if (custom->run != NULL) {
        run_passes(launch, tiled, values, tensors);
        return;
    }
    char message[ACLSIM_MAX_MESSAGE_SIZE] = "";
    call_set_inside_kernel(true);
    python_call(custom, values, true, message);
    call_set_inside_kernel(false);
    if (message[0] != '\0') {
        launch_fault(launch, "%s", message);
    }
}
