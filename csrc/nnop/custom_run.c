// The kernel that all users' operators share. It calls the user's blocks, or Python.
#include <pthread.h>

#include "base/pool.h"
#include "base/settings.h"
#include "nnop/custom.h"
#include "nnop/run.h"

enum { FRESH_BYTE = 0xCD };

// What an Output holds before the kernel runs. Each is a NaN as a FLOAT, and twice over as a DOUBLE.
enum { BLANK = 0x7FF9A7C3, OTHER_BLANK = 0x7FFA5B3D };

typedef struct Pass {
    const Tiled *tiled;
    const aclsimValue *values;
    void *workspace;
    size_t workspace_bytes;
    Fence fences[CUSTOM_MAX_PARAMETERS + 1];
    int fence_count;
    int64_t number;
    // Of the lowest block that faults, so that the finding does not depend on the threads.
    pthread_mutex_t mutex;
    int64_t faulted_block;
    char message[ACLSIM_MAX_MESSAGE_SIZE];
} Pass;

typedef struct BlockCall {
    const Pass *pass;
    aclsimBlock *block;
} BlockCall;

static void call_kernel(void *argument)
{
    const BlockCall *call = argument;
    call->pass->tiled->custom->run(call->pass->values, call->block);
}

static void run_block(int64_t index, int64_t count, void *arguments)
{
    Pass *pass = arguments;
    char message[ACLSIM_MAX_MESSAGE_SIZE];
    message[0] = '\0';
    aclsimBlock block = {index, count, pass->number, pass->tiled->data, pass->workspace, pool_scratch(), message};
    char *margin = (char *)block.local + custom_local_bytes();
    margin_fill(margin);
    call_set_inside_kernel(true);
    call_user(&(UserCall){call_kernel, &(BlockCall){pass, &block}, "the kernel",
                          "workspace and tiling are NULL unless the tiling function asks for them, as are an absent "
                          "argument and an empty tensor's data",
                          pass->fences, pass->fence_count},
              message);
    call_set_inside_kernel(false);
    int reach = settings()->check ? margin_reach(margin) : 0;
    if (reach > 0) {
        aclsimFault(&block, "the kernel writes %d bytes past the end of local, which has %" PRId64, reach,
                    custom_local_bytes());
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

static void add_fence(Pass *pass, const char *name, unsigned use, void **data, size_t count, size_t element_bytes)
{
    pass->fences[pass->fence_count++] = fence_open(name, use, data, count * element_bytes, element_bytes);
}

static void run_passes(Pass *pass, uint32_t blank)
{
    if (pass->workspace != NULL) {
        memset(pass->workspace, FRESH_BYTE, pass->workspace_bytes); // A kernel that counts on zeros must show it.
    }
    for (int i = 0; i < pass->fence_count; i++) {
        fence_prepare(&pass->fences[i], blank);
    }
    for (pass->number = 0; pass->number < pass->tiled->pass_count && pass->message[0] == '\0'; pass->number++) {
        pool_run(pass->tiled->block_count, run_block, pass);
    }
}

// A result may happen to equal the blank, so only a second run, over another, tells that the kernel did not write it.
static void look_for_unwritten(Pass *pass, char message[ACLSIM_MAX_MESSAGE_SIZE])
{
    size_t suspects[COUNT_OF(pass->fences)] = {0};
    bool is_suspect[COUNT_OF(pass->fences)] = {0};
    bool has_suspect = false;
    for (int i = 0; i < pass->fence_count; i++) {
        is_suspect[i] = fence_find_blank(&pass->fences[i], BLANK, &suspects[i]);
        has_suspect |= is_suspect[i];
    }
    if (!has_suspect) {
        return;
    }
    run_passes(pass, OTHER_BLANK);
    for (int i = 0; i < pass->fence_count; i++) {
        const Fence *fence = &pass->fences[i];
        if (is_suspect[i] && memcmp(fence->copy + suspects[i], &(uint32_t){OTHER_BLANK}, sizeof(uint32_t)) == 0) {
            (void)snprintf(message, ACLSIM_MAX_MESSAGE_SIZE,
                           "the kernel does not set element %zu of %s, which has %zu; an Output starts undefined, so "
                           "set every element, or declare it an InOut",
                           suspects[i] / fence->element_bytes, fence->name, fence->bytes / fence->element_bytes);
            return;
        }
    }
}

static void run_in_c(const Launch *launch, const aclsimValue *values, aclsimTensor *tensors,
                     char message[ACLSIM_MAX_MESSAGE_SIZE])
{
    const Tiled *tiled = launch->tiling;
    const Custom *custom = tiled->custom;
    const Array *workspace = &launch->operands[custom->count];
    Pass pass = {tiled, values, workspace->count > 0 ? workspace->data : NULL, (size_t)workspace->count,
                 .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (settings()->check) {
        for (int i = 0; i < custom->count; i++) {
            const CustomParameter *parameter = &custom->parameters[i];
            add_fence(&pass, parameter->name, parameter->use, &tensors[i].data, (size_t)tensors[i].count,
                      (size_t)tensors[i].elementSize);
        }
        add_fence(&pass, "the workspace", 0, &pass.workspace, pass.workspace_bytes, 1);
    }

    run_passes(&pass, BLANK);

    char unwritten[ACLSIM_MAX_MESSAGE_SIZE] = "";
    if (pass.message[0] == '\0') {
        look_for_unwritten(&pass, unwritten);
    }
    if (pass.message[0] != '\0') {
        (void)snprintf(message, ACLSIM_MAX_MESSAGE_SIZE, "in block %" PRId64 ", %.400s", pass.faulted_block,
                       pass.message);
    }
    for (int i = 0; i < pass.fence_count; i++) {
        fence_close(&pass.fences[i], message);
    }
    if (message[0] == '\0') {
        memcpy(message, unwritten, sizeof unwritten);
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
            tensors[i] = custom_tensor(array->data, array->dtype, array->rank, array->shape, array->count);
            values[i].pointer = &tensors[i];
        }
    }
    char message[ACLSIM_MAX_MESSAGE_SIZE] = "";
    if (custom->run != NULL) {
        run_in_c(launch, values, tensors, message);
    } else {
        call_set_inside_kernel(true);
        python_call(custom, values, true, message);
        call_set_inside_kernel(false);
    }
    if (message[0] != '\0') {
        launch_set_fault_fix(launch, "correct the operator's kernel, or the data that it is given");
        launch_fault(launch, "%s", message);
    }
}
