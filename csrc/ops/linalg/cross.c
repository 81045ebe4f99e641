#include "ops/linalg/cross.gen.h"

#include "base/pool.h"

// Each operand is [outer, 3, inner], and the range counts vectors.
#define DEFINE_CROSS(name, T)                                                                                          \
    static void name(int64_t begin, int64_t end, void *arguments)                                                      \
    {                                                                                                                  \
        const Launch *launch = arguments;                                                                              \
        typedef T Element;                                                                                             \
        const Element *a = launch->operands[0].data;                                                                   \
        const Element *b = launch->operands[1].data;                                                                   \
        Element *out = launch->operands[2].data;                                                                       \
        int64_t inner = ((const AxisSplit *)launch->tiling)->inner;                                                    \
        for (int64_t vector = begin; vector < end; vector++) {                                                         \
            int64_t x = inner == 1 ? 3 * vector : vector + vector / inner * 2 * inner;                                 \
            int64_t y = x + inner;                                                                                     \
            int64_t z = y + inner;                                                                                     \
            out[x] = a[y] * b[z] - a[z] * b[y];                                                                        \
            out[y] = a[z] * b[x] - a[x] * b[z];                                                                        \
            out[z] = a[x] * b[y] - a[y] * b[x];                                                                        \
        }                                                                                                              \
    }

DEFINE_CROSS(cross_integers, uint64_t) // which wraps as every integer does
DEFINE_CROSS(cross_floats, float)
DEFINE_CROSS(cross_doubles, double)
DEFINE_CROSS(cross_complex, double _Complex)

static void run_cross(const Launch *launch)
{
    static const RangeKernel by_dtype[] = {[ACL_INT64] = cross_integers,
                                           [ACL_FLOAT] = cross_floats,
                                           [ACL_DOUBLE] = cross_doubles,
                                           [ACL_COMPLEX128] = cross_complex};
    pool_for(launch->operands[0].count / 3, POOL_GRAIN / 3, by_dtype[launch->operands[0].dtype], (void *)launch);
}

static const Kernel cross_kernel = {.name = "Cross", .run = run_cross};

void linalg_cross_plan(Plan *plan, const LinalgCrossArgs *args)
{
    Shape shape = plan_broadcast(plan, &args->self->shape, args->other);
    AxisSplit split = shape_split(&shape, plan_axis(plan, "dim", args->dim, shape.rank));
    PLAN_REQUIRE(plan, split.length == 3, "self and other broadcast to %s, but axis %" PRId64 " must have length 3",
                 shape_text(&shape).text, args->dim);
    aclDataType dtype = args->self->dtype;
    aclDataType lane = dtype_kind(dtype) == KIND_INTEGER   ? ACL_INT64
                       : dtype_kind(dtype) == KIND_COMPLEX ? ACL_COMPLEX128
                                                           : dtype_widened(dtype);
    const Tensor *result = plan_result(plan, dtype, &shape);
    PLAN_KERNEL(plan, &cross_kernel, &split, as_dtype(reads(plan_expand(plan, args->self, &shape)), lane),
                as_dtype(reads(plan_expand(plan, args->other, &shape)), lane), as_dtype(writes(result), lane));
    plan_output(plan, result, args->out);
}
