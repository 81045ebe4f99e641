// Chained message buffers.
#pragma once

#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/** Gives one buffer of a chain.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtGetBufFromChain(aclrtMbuf headBuf, uint32_t index, aclrtMbuf *buf);

/** Gives the number of buffers in a chain.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtGetBufChainNum(aclrtMbuf headBuf, uint32_t *num);

/** Adds a buffer to a chain.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtAppendBufChain(aclrtMbuf headBuf, aclrtMbuf buf);

/** Makes another reference to a buffer's data.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtCopyBufRef(const aclrtMbuf buf, aclrtMbuf *newBuf);

/** Reads from a buffer's private area.
 * @out dataPtr[size]
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtGetBufUserData(const aclrtMbuf buf, void *dataPtr, size_t size, size_t offset);

/** Writes to a buffer's private area.
 * @in dataPtr[size]
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtSetBufUserData(aclrtMbuf buf, const void *dataPtr, size_t size, size_t offset);

/** Gives the address and size of a buffer's data.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtGetBufData(const aclrtMbuf buf, void **dataPtr, size_t *size);

/** Gives how many of a buffer's bytes are in use.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtGetBufDataLen(aclrtMbuf buf, size_t *len);

/** Sets how many of a buffer's bytes are in use.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtSetBufDataLen(aclrtMbuf buf, size_t len);

/** Frees a message buffer.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtFreeBuf(aclrtMbuf buf);

/** Allocates a message buffer.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtAllocBuf(aclrtMbuf *buf, size_t size);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
