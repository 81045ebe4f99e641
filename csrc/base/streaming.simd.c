#include "base/streaming.h"

void SIMD_NAME(streaming_copy)(void *out, const void *in, size_t bytes)
{
    streaming_copy(out, in, bytes);
}
