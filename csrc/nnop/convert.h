// The values of the Cast step, over dense arrays.
//
// A narrower float is the nearest, ties to even. Integers wrap. A float goes to an integer toward zero, NaN to 0. BOOL
// is "not zero". A complex number goes to a real type by its real part.
#pragma once

#include "base/simd.h"
#include "nnop/dtype.h"

SIMD_DECLARE(void, convert, (void *out, aclDataType to, const void *in, aclDataType from, int64_t count));

// The arrays are aligned to their elements, and do not overlap.
static inline void convert(void *out, aclDataType to, const void *in, aclDataType from, int64_t count)
{
    SIMD_PICK(convert)(out, to, in, from, count);
}
