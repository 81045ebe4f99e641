// Calls that cannot change a result: cache maintenance, and the taking of dumps and profiles. A host CPU's caches are
// coherent, so the first kind is complete once its arguments are checked. The second says that it makes no files.
#include <unistd.h>

#include "impl.h"
#include "runtime/lifecycle.h"
#include "runtime/span.h"
#include "runtime/stream.h"

static aclError check_range(Call *call, const char *name, const void *pointer, size_t size)
{
    Span span;
    if (call_require(call, name, pointer != NULL) && size == 0) {
        call_refuse(call, ACL_ERROR_INVALID_PARAM, "size is 0");
    }
    if (call->status == ACL_SUCCESS) {
        span_resolve_range(call, &span, name, pointer, size);
    }
    return call->status;
}

static aclError check_range_on_stream(Call *call, const char *name, const void *pointer, size_t size,
                                      aclrtStream stream)
{
    if (check_range(call, name, pointer, size) == ACL_SUCCESS) {
        stream_resolve(call, stream);
    }
    return call->status;
}

aclError impl_aclrtMemFlush(Call *call, void *devPtr, size_t size)
{
    return check_range(call, "devPtr", devPtr, size);
}

aclError impl_aclrtMemInvalidate(Call *call, void *devPtr, size_t size)
{
    return check_range(call, "devPtr", devPtr, size);
}

aclError impl_aclrtMemManagedAdvise(Call *call, const void *const ptr, uint64_t size, aclrtMemManagedAdviseType advise,
                                    aclrtMemManagedLocation location)
{
    return check_range(call, "ptr", ptr, size);
}

aclError impl_aclrtMemManagedPrefetchAsync(Call *call, const void *ptr, size_t size, aclrtMemManagedLocation location,
                                           uint32_t flags, aclrtStream stream)
{
    return check_range_on_stream(call, "ptr", ptr, size, stream);
}

aclError impl_aclrtMemManagedPrefetchBatchAsync(Call *call, const void **ptrs, size_t *sizes, size_t count,
                                                aclrtMemManagedLocation *prefetchLocs, size_t *prefetchLocIdxs,
                                                size_t numPrefetchLocs, uint64_t flags, aclrtStream stream)
{
    bool valid = CALL_REQUIRE(call, ptrs) && CALL_REQUIRE(call, sizes);
    for (size_t i = 0; valid && i < count; i++) {
        valid = check_range_on_stream(call, "a member of ptrs", ptrs[i], sizes[i], stream) == ACL_SUCCESS;
    }
    return call->status;
}

aclError impl_aclrtCmoAsync(Call *call, void *src, size_t size, aclrtCmoType cmoType, aclrtStream stream)
{
    return check_range_on_stream(call, "src", src, size, stream);
}

aclError impl_aclrtCmoAsyncWithBarrier(Call *call, void *src, size_t size, aclrtCmoType cmoType, uint32_t barrierId,
                                       aclrtStream stream)
{
    return check_range_on_stream(call, "src", src, size, stream);
}

aclError impl_aclrtCmoWaitBarrier(Call *call, aclrtBarrierTaskInfo *taskInfo, aclrtStream stream, uint32_t flag)
{
    if (CALL_REQUIRE(call, taskInfo)) {
        stream_resolve(call, stream);
    }
    return call->status;
}

// The address and the size, which nothing reads back.
enum { CMO_DESCRIPTOR_BYTES = 16 };

aclError impl_aclrtCmoGetDescSize(Call *call, size_t *size)
{
    if (CALL_REQUIRE(call, size)) {
        *size = CMO_DESCRIPTOR_BYTES;
    }
    return call->status;
}

aclError impl_aclrtCmoSetDesc(Call *call, void *cmoDesc, void *src, size_t size)
{
    bool valid = check_range(call, "cmoDesc", cmoDesc, CMO_DESCRIPTOR_BYTES) == ACL_SUCCESS;
    return valid ? check_range(call, "src", src, size) : call->status;
}

aclError impl_aclrtCmoAsyncWithDesc(Call *call, void *cmoDesc, aclrtCmoType cmoType, aclrtStream stream,
                                    const void *reserve)
{
    return check_range_on_stream(call, "cmoDesc", cmoDesc, CMO_DESCRIPTOR_BYTES, stream);
}

aclError impl_aclrtDeviceL2CacheFlush(Call *call, void *rsv)
{
    context_require(call);
    return call->status;
}

static aclError pass_over(Call *call)
{
    static bool said;
    if (!said) {
        said = true;
        dprintf(STDERR_FILENO, "pyacl-sim: %s has no effect: the simulator takes no dumps and no profiles\n",
                call->name);
    }
    return ACL_SUCCESS;
}

static aclError pass_over_dump(Call *call)
{
    return lifecycle_expect_initialised(call) ? pass_over(call)
                                              : call_fail(call, ACL_ERROR_UNINITIALIZE, "dumps need aclInit");
}

aclError impl_aclmdlInitDump(Call *call)
{
    return pass_over_dump(call);
}

aclError impl_aclmdlSetDump(Call *call, const char *dumpCfgPath)
{
    return pass_over_dump(call);
}

aclError impl_aclmdlFinalizeDump(Call *call)
{
    return pass_over_dump(call);
}

aclError impl_aclrtProfTrace(Call *call, void *userdata, int32_t length, aclrtStream stream)
{
    return pass_over(call);
}

aclError impl_aclrtCacheLastTaskOpInfo(Call *call, const void *const infoPtr, const size_t infoSize)
{
    return pass_over(call);
}

aclError impl_aclrtCacheLastTaskExtendInfo(Call *call, const char *const extendInfoPtr, const size_t infoSize)
{
    return pass_over(call);
}
