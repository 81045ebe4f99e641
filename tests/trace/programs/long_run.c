// Ten calls for each round. The last round forgets to wait before its download.
#include <stdlib.h>

#include "acl/acl.h"
#include "aclnnop/aclnn_exp.h"

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    const int64_t length = 4;
    const int64_t stride = 1;
    float values[4] = {0};
    aclrtStream stream = NULL;
    aclInit(NULL);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
    for (long round = 1; round <= rounds; round++) {
        void *memory = NULL;
        uint64_t size = 0;
        aclOpExecutor *executor = NULL;
        aclrtMalloc(&memory, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemsetAsync(memory, sizeof(values), 0, sizeof(values), stream);
        aclTensor *x = aclCreateTensor(&length, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &length, 1, memory);
        aclnnExpGetWorkspaceSize(x, x, &size, &executor);
        aclnnExp(NULL, size, executor, stream);
        aclrtSynchronizeStream(round < rounds ? stream : NULL);
        aclrtMemcpy(values, sizeof(values), memory, sizeof(values), ACL_MEMCPY_DEVICE_TO_HOST);
        aclrtSynchronizeDevice();
        aclDestroyTensor(x);
        aclrtFree(memory);
    }
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    return aclFinalize();
}
