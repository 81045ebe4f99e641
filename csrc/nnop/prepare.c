// Phase 1: holds the arguments to the operator's declaration, lets it plan, and makes the executor.
#include <string.h>

#include "nnop/descriptor.h"
#include "nnop/executor.h"
#include "nnop/tracing.h"

enum { MAX_LIST_LENGTH = 1 << 14 };

static void *resolve(Plan *plan, const HandleType *type, const char *name, const void *handle)
{
    void *object = descriptor_resolve(plan->call, type, name, handle);
    if (object == NULL) {
        plan_abandon(plan);
    }
    return object;
}

static bool is_pointer(const Parameter *parameter)
{
    return parameter->kind <= PARAMETER_TEXT;
}

// A null outranks every other mistake.
static void require_no_nulls(Plan *plan, const Parameter *parameter, const void *pointer)
{
    if (!parameter->optional) {
        plan_require_present(plan, parameter->name, pointer);
    }
    const Sequence *list = parameter->kind == PARAMETER_TENSORS ? handle_find(&tensor_list_type, pointer) : NULL;
    for (uint64_t i = 0; list != NULL && i < list->count; i++) {
        if (sequence_member(list, i) == NULL) {
            plan_refuse(plan, ACLNN_ERR_PARAM_NULLPTR, "member %" PRIu64 " of %s is null", i, parameter->name);
        }
    }
}

static void require_format(Plan *plan, const Parameter *parameter, aclFormat format)
{
    bool counts_as_nd = format == ACL_FORMAT_ND || format == ACL_FORMAT_NCHW || format == ACL_FORMAT_NHWC ||
                        format == ACL_FORMAT_NCL || format == ACL_FORMAT_NCDHW;
    PLAN_REQUIRE(plan, parameter->formats != FORMATS_ND || counts_as_nd,
                 "%s has format %s, but must have ACL_FORMAT_ND, or NCHW, NHWC, NCL or NCDHW, which count as ND",
                 parameter->name, format_name(format));
    PLAN_REQUIRE(plan, parameter->formats != FORMATS_PLAIN || !format_is_private(format),
                 "%s has the private format %s, but must have a plain one such as ACL_FORMAT_ND", parameter->name,
                 format_name(format));
}

static Shape view_shape(Plan *plan, const char *name, const Dims *view)
{
    PLAN_REQUIRE(plan, view->rank <= MAX_RANK, "%s has rank %d, but at most %d is accepted", name, view->rank,
                 MAX_RANK);
    Shape shape = {.rank = view->rank};
    for (int axis = 0; axis < view->rank; axis++) {
        shape.dims[axis] = view->values[axis];
    }
    PLAN_REQUIRE(plan, shape_count(&shape) >= 0, "%s has shape %s, which is negative or has more than 2^56 elements",
                 name, shape_text(&shape).text);
    return shape;
}

static int64_t storage_count(const Dims *storage)
{
    int64_t count = 1;
    for (int axis = 0; axis < storage->rank; axis++) {
        if (__builtin_mul_overflow(count, MAX(storage->values[axis], 0), &count)) {
            count = 2 * MAX_ELEMENTS;
        }
    }
    return MIN(count, 2 * MAX_ELEMENTS);
}

static void take_strides(Plan *plan, Tensor *tensor, const int64_t *strides)
{
    Reach reach;
    if (!strides_reach(&tensor->shape, strides, &reach)) {
        plan_refuse(plan, ACLNN_ERR_INNER_NULLPTR, "%s has shape %s and strides %s, which reach outside any storage",
                    tensor->name, shape_text(&tensor->shape).text, numbers_text(strides, tensor->shape.rank).text);
    }
    for (int axis = 0; axis < tensor->shape.rank; axis++) {
        tensor->strides[axis] = tensor->shape.dims[axis] == 1 ? 0 : strides[axis];
    }
    tensor->strided = true;
}

static Argument *add_argument(Plan *plan, const Parameter *parameter, const aclTensor *handle)
{
    Argument *argument = PLAN_NEW(plan, Argument);
    *argument = (Argument){.parameter = parameter, .handle = handle};
    *plan->arguments_end = argument;
    plan->arguments_end = &argument->next;
    if (handle == NULL) {
        return argument;
    }

    const TensorDescriptor *descriptor = resolve(plan, &tensor_type, parameter->name, handle);
    plan_require_dtype_in(plan, parameter->name, descriptor->dtype, parameter->dtypes);
    require_format(plan, parameter, descriptor->format);
    Shape shape = view_shape(plan, parameter->name, &descriptor->view);
    Tensor *tensor = plan_new_tensor(plan, descriptor->dtype, &shape);
    plan->buffers->argument = argument;
    tensor->name = parameter->name;
    tensor->format = descriptor->format;
    tensor->writable = parameter->is_output;
    plan_require_rank(plan, tensor, (int)parameter->min, (int)parameter->max);
    if (!strides_are_dense(&shape, descriptor->strides) &&
        (parameter->formats == FORMATS_IGNORED || !format_is_private(descriptor->format))) {
        take_strides(plan, tensor, descriptor->strides);
        argument->storage_count = storage_count(&descriptor->storage);
    }
    argument->tensor = tensor;
    argument->address = descriptor->address;
    argument->offset = descriptor->offset;
    return argument;
}

static const TensorList *take_tensor_list(Plan *plan, const Parameter *parameter, const aclTensorList *handle)
{
    const Sequence *members = resolve(plan, &tensor_list_type, parameter->name, handle);
    PLAN_REQUIRE(plan, members->count <= MAX_LIST_LENGTH, "%s holds %" PRIu64 " tensors, but at most %d are accepted",
                 parameter->name, members->count, MAX_LIST_LENGTH);
    const Tensor **items = plan_allocate(plan, members->count * sizeof(const Tensor *));
    for (uint64_t i = 0; i < members->count; i++) {
        Argument *argument = add_argument(plan, parameter, sequence_member(members, i));
        argument->list = handle;
        argument->member = (int)i;
        items[i] = argument->tensor;
    }
    return plan_keep(plan, &(TensorList){(int)members->count, items}, sizeof(TensorList));
}

static const Scalar *take_scalar(Plan *plan, const Parameter *parameter, const aclScalar *handle)
{
    Scalar *scalar = plan_keep(plan, resolve(plan, &scalar_type, parameter->name, handle), sizeof(Scalar));
    plan_require_dtype_in(plan, parameter->name, scalar->dtype, parameter->dtypes);
    scalar->name = parameter->name;
    return scalar;
}

static void require_range(Plan *plan, const Parameter *parameter, const char *subject, int64_t value)
{
    if (value >= parameter->min && value <= parameter->max) {
        return;
    }
    const char *bound = parameter->min == parameter->max ? "" : value < parameter->min ? "at least " : "at most ";
    plan_refuse(plan, ACLNN_ERR_PARAM_INVALID, "%s%s is %" PRId64 ", but must be %s%" PRId64, subject, parameter->name,
                value, bound, value < parameter->min ? parameter->min : parameter->max);
}

static const IntArray *take_ints(Plan *plan, const Parameter *parameter, const aclIntArray *handle)
{
    const Sequence *array = resolve(plan, &int_array_type, parameter->name, handle);
    require_range(plan, parameter, "the length of ", (int64_t)array->count);
    const int64_t *items = plan_keep(plan, array->items, array->count * sizeof(int64_t));
    return plan_keep(plan, &(IntArray){parameter->name, (int64_t)array->count, items}, sizeof(IntArray));
}

static const void *take_pointer(Plan *plan, const Parameter *parameter, const void *pointer)
{
    if (parameter->kind == PARAMETER_TENSOR) {
        return add_argument(plan, parameter, pointer)->tensor;
    }
    if (pointer == NULL) {
        return parameter->fallback;
    }
    switch (parameter->kind) {
    case PARAMETER_TENSORS:
        return take_tensor_list(plan, parameter, pointer);
    case PARAMETER_SCALAR:
        return take_scalar(plan, parameter, pointer);
    case PARAMETER_TEXT:
        return plan_keep(plan, pointer, strlen(pointer) + 1);
    default:
        return take_ints(plan, parameter, pointer);
    }
}

static void take(Plan *plan, const Parameter *parameter, Given given, void *field)
{
    if (is_pointer(parameter)) {
        const void *taken = take_pointer(plan, parameter, given.pointer);
        memcpy(field, (const void *)&taken, sizeof taken);
    } else if (parameter->kind == PARAMETER_INTEGER) {
        require_range(plan, parameter, "", given.integer);
        *(int64_t *)field = given.integer;
    } else if (parameter->kind == PARAMETER_REAL) {
        *(double *)field = given.real;
    } else if (parameter->kind == PARAMETER_FLAG) {
        *(bool *)field = given.integer != 0;
    } else if (parameter->kind == PARAMETER_DTYPE) {
        aclDataType dtype = (aclDataType)given.integer;
        if (!parameter->optional || dtype != ACL_DT_UNDEFINED) {
            plan_require_dtype_in(plan, parameter->name, dtype, parameter->dtypes);
        }
        *(aclDataType *)field = dtype;
    }
}

static void *pointer_of(const Parameter *parameter, const char *arguments)
{
    void *pointer = NULL;
    memcpy((void *)&pointer, arguments + parameter->field, sizeof pointer);
    return pointer;
}

// The tensor that a parameter stands for in a relation: a list's first member. May be NULL.
static const Tensor *tensor_of(const Parameter *parameter, const char *arguments)
{
    if (parameter->kind == PARAMETER_TENSOR) {
        return pointer_of(parameter, arguments);
    }
    const TensorList *list = pointer_of(parameter, arguments);
    return list != NULL && list->count > 0 ? list->items[0] : NULL;
}

static aclDataType dtype_of(const Parameter *parameter, const char *arguments)
{
    if (parameter->kind == PARAMETER_DTYPE) {
        return *(const aclDataType *)(arguments + parameter->field);
    }
    const Tensor *tensor = tensor_of(parameter, arguments);
    return tensor != NULL ? tensor->dtype : ACL_DT_UNDEFINED;
}

static void relate_tensor(Plan *plan, const Parameter *parameter, const Tensor *tensor, const char *arguments)
{
    aclDataType dtype = parameter->dtype_of != NULL ? dtype_of(parameter->dtype_of, arguments) : ACL_DT_UNDEFINED;
    PLAN_REQUIRE(plan, dtype == ACL_DT_UNDEFINED || dtype == tensor->dtype, "%s is %s, but must be %s, as %s is",
                 tensor->name, dtype_name(tensor->dtype), dtype_name(dtype), parameter->dtype_of->name);
    const Tensor *model = parameter->shape_of != NULL ? tensor_of(parameter->shape_of, arguments) : NULL;
    PLAN_REQUIRE(plan, model == NULL || shape_equals(&tensor->shape, &model->shape),
                 "%s has shape %s, but must have the shape of %s, %s", tensor->name, shape_text(&tensor->shape).text,
                 model->name, shape_text(&model->shape).text);
}

static void take_axes(Plan *plan, const Parameter *parameter, Given given, char *arguments)
{
    const Tensor *tensor = tensor_of(parameter->axis_of, arguments);
    PLAN_REQUIRE(plan, tensor != NULL, "%s holds no tensor", parameter->axis_of->name);
    int rank = tensor->shape.rank + parameter->extra_axes;
    if (parameter->kind == PARAMETER_AXIS) {
        *(int *)(arguments + parameter->field) = plan_axis(plan, parameter->name, given.integer, rank);
        return;
    }
    const IntArray *dims = pointer_of(parameter, arguments);
    plan_axes(plan, dims, rank);
    for (int64_t i = 0; dims != NULL && i < dims->count; i++) {
        ((int64_t *)dims->items)[i] = plan_axis(plan, dims->name, dims->items[i], rank); // The plan's own copy.
    }
}

static void check_and_plan(Plan *plan, const void *state)
{
    const Given *given = state;
    const Parameter *parameters = plan->op->parameters;
    int count = plan->op->parameter_count;
    char *arguments = plan_allocate(plan, plan->op->argument_bytes);
    for (int i = 0; i < count; i++) {
        if (is_pointer(&parameters[i])) {
            require_no_nulls(plan, &parameters[i], given[i].pointer);
        }
    }
    for (int i = 0; i < count; i++) {
        take(plan, &parameters[i], given[i], arguments + parameters[i].field);
    }
    for (int i = 0; i < count; i++) {
        if (parameters[i].axis_of != NULL) {
            take_axes(plan, &parameters[i], given[i], arguments);
        }
    }
    for (const Argument *argument = plan->arguments; argument != NULL; argument = argument->next) {
        if (argument->tensor != NULL) {
            relate_tensor(plan, argument->parameter, argument->tensor, arguments);
        }
    }
    plan->op->plan(plan, arguments);
}

void plan_relabel(Plan *plan, const Tensor *argument, aclFormat format)
{
    TensorDescriptor *descriptor = handle_find(&tensor_type, argument->buffer->argument->handle);
    descriptor->format = format;
}

// A card does this to the outputs whose shape it will rewrite.
static void reset_output_storage(const Plan *plan)
{
    for (const Argument *argument = plan->arguments; argument != NULL; argument = argument->next) {
        if (argument->parameter->is_output && argument->tensor != NULL) {
            TensorDescriptor *descriptor = handle_find(&tensor_type, argument->handle);
            descriptor->storage = descriptor->view;
        }
    }
}

aclnnStatus operator_prepare(Call *call, const Operator *op, const Given *given, uint64_t *workspaceSize,
                             aclOpExecutor **executor)
{
    if (workspaceSize == NULL || executor == NULL) {
        return call_refuse(call, ACLNN_ERR_PARAM_NULLPTR, "%s is null",
                           executor == NULL ? "executor" : "workspaceSize");
    }
    Plan *plan = plan_create(call, op, NULL);
    if (plan == NULL || !plan_build(plan, call, check_and_plan, given)) {
        plan_release(plan);
        return call->status;
    }
    aclOpExecutor *handle = descriptor_open(call, &executor_type, plan);
    if (handle != NULL) {
        *workspaceSize = plan->workspace_bytes;
        *executor = handle;
        TRACE(trace_steps(call, plan));
        if (plan->next != NULL) {
            reset_output_storage(plan);
        }
    }
    return call->status;
}
