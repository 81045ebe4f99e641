// The products that take a cubeMathType.
#include "ops/matmul/matrices.gen.h"

#include "ops/matmul/product.h"

static const Tensor *plan_with_axis(Plan *plan, const Tensor *tensor, int axis)
{
    Shape shape = shape_inserted(&tensor->shape, axis, 1);
    return plan_reshape(plan, tensor, &shape);
}

static const Tensor *plan_without_axis(Plan *plan, const Tensor *tensor, int axis_from_end)
{
    Shape shape = shape_without(&tensor->shape, tensor->shape.rank + axis_from_end);
    return plan_reshape(plan, tensor, &shape);
}

static void plan_matmul(Plan *plan, const Tensor *left, const Tensor *right, const Tensor *out, int64_t cube_math_type)
{
    bool is_row = left->shape.rank == 1;
    bool is_column = right->shape.rank == 1;
    plan_require_inner(plan, left, -1, right, is_column ? -1 : -2);
    Product product = {is_row ? plan_with_axis(plan, left, 0) : left,
                       is_column ? plan_with_axis(plan, right, 1) : right, cube_math_type};
    const Tensor *result = plan_product(plan, &product);
    result = is_row ? plan_without_axis(plan, result, -2) : result;
    plan_output(plan, is_column ? plan_without_axis(plan, result, -1) : result, out);
}

void matmul_plan(Plan *plan, const MatmulArgs *args)
{
    plan_matmul(plan, args->self, args->mat2, args->out, args->cubeMathType);
}

void mm_plan(Plan *plan, const MmArgs *args)
{
    plan_matmul(plan, args->self, args->mat2, args->out, args->cubeMathType);
}

void batch_mat_mul_plan(Plan *plan, const BatchMatMulArgs *args)
{
    plan_matmul(plan, args->self, args->mat2, args->out, args->cubeMathType);
}

void mv_plan(Plan *plan, const MvArgs *args)
{
    plan_matmul(plan, args->self, args->vec, args->out, args->cubeMathType);
}

// Of an operator whose arguments have the usual names.
#define SCALED_SUM(args, left, right, addend)                                                                          \
    (&(Product){left, right, (args)->cubeMathType, addend, scalar_real((args)->alpha), scalar_real((args)->beta)})

void addmm_plan(Plan *plan, const AddmmArgs *args)
{
    plan_output(plan, plan_product(plan, SCALED_SUM(args, args->mat1, args->mat2, args->self)), args->out);
}

void baddbmm_plan(Plan *plan, const BaddbmmArgs *args)
{
    plan_output(plan, plan_product(plan, SCALED_SUM(args, args->batch1, args->batch2, args->self)), args->out);
}

// The sum of the products is one product, of the left factors side by side and the right ones on top of each other.
void addbmm_plan(Plan *plan, const AddbmmArgs *args)
{
    plan_require_inner(plan, args->batch1, -1, args->batch2, -2);
    const int64_t *first = args->batch1->shape.dims;
    const int64_t *second = args->batch2->shape.dims;
    int64_t batch = first[0] == 1 ? second[0] : first[0];
    const Tensor *left = plan_expand(plan, args->batch1, &SHAPE(batch, first[1], first[2]));
    const Tensor *right = plan_expand(plan, args->batch2, &SHAPE(batch, second[1], second[2]));
    left = plan_reshape(plan, plan_swap_axes(plan, left, 0, 1), &SHAPE(first[1], batch * first[2]));
    right = plan_reshape(plan, right, &SHAPE(batch * first[2], second[2]));
    plan_output(plan, plan_product(plan, SCALED_SUM(args, left, right, args->self)), args->out);
}

void gemm_plan(Plan *plan, const GemmArgs *args)
{
    plan_require_inner(plan, args->A, args->transA != 0 ? -2 : -1, args->B, args->transB != 0 ? -1 : -2);
    const Tensor *left = args->transA != 0 ? plan_swap_axes(plan, args->A, 0, 1) : args->A;
    const Tensor *right = args->transB != 0 ? plan_swap_axes(plan, args->B, 0, 1) : args->B;
    Product product = {left, right, args->cubeMathType, args->C, args->alpha, args->beta};
    plan_output(plan, plan_product(plan, &product), args->out);
}

// For the dtypes that the matrix unit lacks.
static const Tensor *plan_addmv_by_rows(Plan *plan, const AddmvArgs *args, aclDataType dtype, const Shape *shape)
{
    const Tensor *dots = plan_expand(plan, plan_scalar(plan, SCALAR_OF_INT(0), dtype), shape);
    const Tensor *addend = scalar_real(args->beta) != 0 ? args->self : dots;
    if (scalar_real(args->alpha) != 0) {
        const Tensor *matrix = plan_with_axis(plan, plan_cast(plan, args->mat, dtype), 0);
        dots = plan_reshape(plan, plan_row_dots(plan, matrix, plan_with_axis(plan, args->vec, 0)), shape);
    }
    return PLAN_MAP(plan, &axpby_formula, dtype, plan_scalar(plan, args->alpha, dtype), dots,
                    plan_scalar(plan, args->beta, dtype), addend);
}

void addmv_plan(Plan *plan, const AddmvArgs *args)
{
    plan_require_inner(plan, args->mat, -1, args->vec, -1);
    Shape shape = SHAPE(args->mat->shape.dims[0]);
    const Tensor *addend = plan_expand(plan, args->self, &shape);
    aclDataType dtype = plan_promote(plan, plan_promote(plan, args->mat->dtype, args->vec), args->self);
    const Tensor *result = NULL;
    if (dtype_is_cube(dtype)) {
        const Tensor *column = plan_with_axis(plan, args->vec, 1);
        result = plan_product(plan, SCALED_SUM(args, args->mat, column, plan_with_axis(plan, addend, 1)));
    } else {
        result = plan_addmv_by_rows(plan, args, dtype == ACL_BOOL ? ACL_INT64 : dtype, &shape);
    }
    plan_output(plan, plan_reshape(plan, result, &shape), args->out);
}
