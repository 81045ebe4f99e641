// The name, size and kind of each data type.
#pragma once

#include <stdbool.h>

#include "acl/acl_base.h"

// In the order of the casting rule. Nothing computes with KIND_OPAQUE: strings, packed integers, tiny floats.
typedef enum DtypeKind { KIND_OPAQUE, KIND_BOOL, KIND_INTEGER, KIND_FLOATING, KIND_COMPLEX } DtypeKind;

enum { DTYPE_LIMIT = 64, WIDEST_ELEMENT = 16 };

typedef struct DtypeInfo {
    const char *name; // NULL for a number that is no dtype
    int bytes;        // 0 if elements have no addresses of their own
    DtypeKind kind;
    bool is_unsigned;
} DtypeInfo;

extern const DtypeInfo dtype_table[DTYPE_LIMIT];

// Takes any number.
static inline const DtypeInfo *dtype_info(aclDataType dtype)
{
    return &dtype_table[(unsigned)dtype < DTYPE_LIMIT ? dtype : DTYPE_LIMIT - 1];
}

const char *dtype_name(aclDataType dtype);
