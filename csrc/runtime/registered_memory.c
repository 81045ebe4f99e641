// The program's own memory, made to count as pinned.
#include <inttypes.h>

#include "check/guard.h"
#include "impl.h"
#include "runtime/address_space.h"
#include "runtime/allocation.h"
#include "runtime/context.h"

static Allocation *register_range(Call *call, void *ptr, uint64_t size, bool mapped)
{
    uint64_t begin = (uintptr_t)ptr;
    if (begin % CARD_PAGE_BYTES != 0) {
        call_refuse(call, ACL_ERROR_RT_PARAM_INVALID, "ptr is %p, which is not a multiple of %d", ptr, CARD_PAGE_BYTES);
        return NULL;
    }
    if (context_require(call) == NULL) {
        return NULL;
    }
    if (size <= UINT64_MAX - begin && allocation_within(begin, begin + size) != NULL) {
        call_refuse(call, ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "the runtime knows some of this memory already");
        return NULL;
    }
    if (space_holds(&device_space, begin) || space_holds(&shared_space, begin) || !guard_readable(ptr, size)) {
        call_refuse(call, ACL_ERROR_RT_PARAM_INVALID, "the %" PRIu64 " bytes at ptr are not the program's memory",
                    size);
        return NULL;
    }
    Allocation *allocation = allocation_create(call, ALLOCATION_REGISTERED, NULL, size, size, ptr);
    if (allocation != NULL && mapped) {
        allocation->alias = allocation_create(call, ALLOCATION_ALIAS, NULL, size, size, ptr);
        if (allocation->alias == NULL) {
            allocation_free(call, allocation);
            return NULL;
        }
    }
    return allocation;
}

static bool require_range(Call *call, const void *ptr, uint64_t size)
{
    if (CALL_REQUIRE(call, ptr) && size == 0) {
        call_refuse(call, ACL_ERROR_INVALID_PARAM, "size is 0");
    }
    return call->status == ACL_SUCCESS;
}

aclError impl_aclrtHostRegister(Call *call, void *ptr, uint64_t size, aclrtHostRegisterType type, void **devPtr)
{
    if (!require_range(call, ptr, size) || !CALL_REQUIRE(call, devPtr)) {
        return call->status;
    }
    if (((unsigned)type & ~(unsigned)(ACL_HOST_REGISTER_IOMEMORY | ACL_HOST_REGISTER_READONLY)) != 0) {
        return call_refuse(call, ACL_ERROR_RT_PARAM_INVALID, "type is %d, which is no aclrtHostRegisterType",
                           (int)type);
    }
    const Allocation *allocation = register_range(call, ptr, size, true);
    if (allocation != NULL) {
        *devPtr = (void *)allocation->alias->span.begin;
    }
    return call->status;
}

aclError impl_aclrtHostRegisterV2(Call *call, void *ptr, uint64_t size, uint32_t flag)
{
    const uint32_t known = ACL_HOST_REG_MAPPED | ACL_HOST_REG_IOMEMORY | ACL_HOST_REG_READONLY | ACL_HOST_REG_PINNED;
    if (!require_range(call, ptr, size)) {
        return call->status;
    }
    if (flag == 0 || (flag & ~known) != 0) {
        return call_refuse(call, ACL_ERROR_RT_PARAM_INVALID, "flag is 0x%x, but must be made of ACL_HOST_REG_ bits",
                           flag);
    }
    register_range(call, ptr, size, (flag & ACL_HOST_REG_MAPPED) != 0);
    return call->status;
}

aclError impl_aclrtHostGetDevicePointer(Call *call, void *pHost, void **pDevice, uint32_t flag)
{
    if (!CALL_REQUIRE(call, pHost) || !CALL_REQUIRE(call, pDevice)) {
        return call->status;
    }
    if (flag != 0) {
        return call_refuse(call, ACL_ERROR_INVALID_PARAM, "flag is %u, but must be 0", flag);
    }
    const Allocation *allocation = allocation_at((uintptr_t)pHost);
    if (allocation == NULL || allocation->alias == NULL) {
        return call_refuse(call, ACL_ERROR_RT_PARAM_INVALID, "pHost is not in memory that was registered as mapped");
    }
    *pDevice = (void *)(allocation->alias->span.begin + ((uintptr_t)pHost - allocation->span.begin));
    return ACL_SUCCESS;
}

aclError impl_aclrtHostUnregister(Call *call, void *ptr)
{
    if (!CALL_REQUIRE(call, ptr) || context_require(call) == NULL) {
        return call->status;
    }
    Allocation *allocation = allocation_at((uintptr_t)ptr);
    if (allocation == NULL || allocation->kind != ALLOCATION_REGISTERED || allocation->span.begin != (uintptr_t)ptr) {
        return call_refuse(call, ACL_ERROR_HOST_MEMORY_NOT_REGISTERED, "ptr is not the start of registered memory");
    }
    if (allocation->alias != NULL) {
        allocation_free(call, allocation->alias);
    }
    allocation_free(call, allocation);
    return ACL_SUCCESS;
}
