// Chained message buffers.
#pragma once

#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

aclError aclrtGetBufFromChain(aclrtMbuf headBuf, uint32_t index, aclrtMbuf *buf);

aclError aclrtGetBufChainNum(aclrtMbuf headBuf, uint32_t *num);

aclError aclrtAppendBufChain(aclrtMbuf headBuf, aclrtMbuf buf);

aclError aclrtCopyBufRef(const aclrtMbuf buf, aclrtMbuf *newBuf);

aclError aclrtGetBufUserData(const aclrtMbuf buf, void *dataPtr, size_t size, size_t offset);

aclError aclrtSetBufUserData(aclrtMbuf buf, const void *dataPtr, size_t size, size_t offset);

aclError aclrtGetBufData(const aclrtMbuf buf, void **dataPtr, size_t *size);

aclError aclrtGetBufDataLen(aclrtMbuf buf, size_t *len);

aclError aclrtSetBufDataLen(aclrtMbuf buf, size_t len);

aclError aclrtFreeBuf(aclrtMbuf buf);

aclError aclrtAllocBuf(aclrtMbuf *buf, size_t size);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
