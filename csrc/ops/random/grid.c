#include "ops/random/grid.h"

#include <float.h>
#include <math.h>

Grid grid_of(aclDataType dtype)
{
    switch (dtype_real(dtype)) {
    case ACL_BOOL:
        return (Grid){0, 1, 1, 64};
    case ACL_FLOAT16:
        return (Grid){-65504, 65504, 0x1p-24, 11};
    case ACL_BF16:
        return (Grid){-0x1.FEp127, 0x1.FEp127, 0x1p-133, 8};
    case ACL_FLOAT:
        return (Grid){-FLT_MAX, FLT_MAX, FLT_TRUE_MIN, FLT_MANT_DIG};
    case ACL_DOUBLE:
        return (Grid){-DBL_MAX, DBL_MAX, 0x1p-1074L, DBL_MANT_DIG};
    default: {
        long double count = ldexpl(1, 8 * (int)dtype_bytes(dtype));
        long double least = dtype_info(dtype)->is_unsigned ? 0 : -count / 2;
        return (Grid){least, least + count - 1, 1, 64};
    }
    }
}

long double grid_floor(const Grid *grid, long double x)
{
    int exponent = 0;
    (void)frexpl(x, &exponent);
    long double distance = fmaxl(ldexpl(1, exponent - grid->digits), grid->finest);
    return floorl(x / distance) * distance;
}

long double grid_ceil(const Grid *grid, long double x)
{
    return -grid_floor(grid, -x);
}
