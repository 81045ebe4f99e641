#include "base/dtype_info.h"

#define DTYPE(dtype, bytes, kind, is_unsigned) [dtype] = {#dtype, bytes, kind, is_unsigned}

const DtypeInfo dtype_table[DTYPE_LIMIT] = {
    DTYPE(ACL_BOOL, 1, KIND_BOOL, true),           DTYPE(ACL_INT8, 1, KIND_INTEGER, false),
    DTYPE(ACL_INT16, 2, KIND_INTEGER, false),      DTYPE(ACL_INT32, 4, KIND_INTEGER, false),
    DTYPE(ACL_INT64, 8, KIND_INTEGER, false),      DTYPE(ACL_UINT8, 1, KIND_INTEGER, true),
    DTYPE(ACL_UINT16, 2, KIND_INTEGER, true),      DTYPE(ACL_UINT32, 4, KIND_INTEGER, true),
    DTYPE(ACL_UINT64, 8, KIND_INTEGER, true),      DTYPE(ACL_FLOAT16, 2, KIND_FLOATING, false),
    DTYPE(ACL_BF16, 2, KIND_FLOATING, false),      DTYPE(ACL_FLOAT, 4, KIND_FLOATING, false),
    DTYPE(ACL_DOUBLE, 8, KIND_FLOATING, false),    DTYPE(ACL_COMPLEX32, 4, KIND_COMPLEX, false),
    DTYPE(ACL_COMPLEX64, 8, KIND_COMPLEX, false),  DTYPE(ACL_COMPLEX128, 16, KIND_COMPLEX, false),
    DTYPE(ACL_STRING, 0, KIND_OPAQUE, false),      DTYPE(ACL_INT4, 0, KIND_OPAQUE, false),
    DTYPE(ACL_UINT1, 0, KIND_OPAQUE, true),        DTYPE(ACL_HIFLOAT8, 1, KIND_OPAQUE, false),
    DTYPE(ACL_FLOAT8_E5M2, 1, KIND_OPAQUE, false), DTYPE(ACL_FLOAT8_E4M3FN, 1, KIND_OPAQUE, false),
    DTYPE(ACL_FLOAT8_E8M0, 1, KIND_OPAQUE, false), DTYPE(ACL_FLOAT6_E3M2, 1, KIND_OPAQUE, false),
    DTYPE(ACL_FLOAT6_E2M3, 1, KIND_OPAQUE, false), DTYPE(ACL_FLOAT4_E2M1, 1, KIND_OPAQUE, false),
    DTYPE(ACL_FLOAT4_E1M2, 1, KIND_OPAQUE, false),
};

const char *dtype_name(aclDataType dtype)
{
    const char *name = dtype_info(dtype)->name;
    return name != NULL ? name : "ACL_DT_UNDEFINED";
}
