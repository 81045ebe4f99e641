"""Sets of dtypes. They combine with |, & and -."""

Dtypes = frozenset[str]

# In the order in which they are listed to users.
_ORDER = (
    *("FLOAT", "FLOAT16", "BF16", "DOUBLE", "INT4", "INT8", "INT16", "INT32", "INT64"),
    *("UINT8", "UINT16", "UINT32", "UINT64", "BOOL", "COMPLEX32", "COMPLEX64", "COMPLEX128"),
)

FLOAT, FLOAT16, BF16, DOUBLE = (frozenset({name}) for name in ("FLOAT", "FLOAT16", "BF16", "DOUBLE"))
INT4, INT8, INT16, INT32, INT64 = (frozenset({f"INT{bits}"}) for bits in (4, 8, 16, 32, 64))
UINT8, UINT16, UINT32, UINT64 = (frozenset({f"UINT{bits}"}) for bits in (8, 16, 32, 64))
COMPLEX32, COMPLEX64, COMPLEX128 = (frozenset({f"COMPLEX{bits}"}) for bits in (32, 64, 128))
BOOL = frozenset({"BOOL"})

CORE_FLOATS = FLOAT | FLOAT16 | BF16
FLOATS = CORE_FLOATS | DOUBLE
INDEX = INT32 | INT64
INTEGERS = INT8 | INT16 | INDEX | UINT8
WIDE_UNSIGNED = UINT16 | UINT32 | UINT64
COMPLEX = COMPLEX64 | COMPLEX128
REAL = FLOATS | INTEGERS
REAL_AND_BOOL = REAL | BOOL
STANDARD = REAL_AND_BOOL | COMPLEX
EVERY = STANDARD | WIDE_UNSIGNED

# In the order of the casting rule.
KINDS = (BOOL, INTEGERS | WIDE_UNSIGNED, FLOATS, COMPLEX | COMPLEX32)


def listed(dtypes: Dtypes) -> list[str]:
    return sorted(dtypes, key=_ORDER.index)


def c_set(dtypes: Dtypes) -> str:
    return " | ".join(f"DTYPE_BIT(ACL_{name})" for name in listed(dtypes)) or "0"
