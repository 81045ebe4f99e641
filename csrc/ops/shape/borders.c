// The pads and aclnnRoll, which differ in what lies beyond the ends of an axis. Along each axis the result is a few
// evenly spaced runs of the input, so all of it is a few copies of views.
#include "ops/shape/borders.gen.h"

typedef enum Border { BORDER_REFLECTED, BORDER_REPLICATED, BORDER_CIRCULAR } Border;

// The positions from `begin` up to `end` along an axis of the input. Those outside the axis are its border.
typedef struct Extent {
    int64_t begin, end;
} Extent;

// The positions before an axis, within it, or after it. Position p holds element `origin + p * step`.
typedef struct Zone {
    Extent extent;
    int64_t origin, step;
} Zone;

enum { BEFORE, WITHIN, AFTER, ZONE_COUNT };

static Zone zone_of(Border border, int which, Extent extent, int64_t length)
{
    if (which == WITHIN) {
        return (Zone){{MAX(extent.begin, 0), MIN(extent.end, length)}, 0, 1};
    }
    bool before = which == BEFORE;
    Extent outside =
        before ? (Extent){extent.begin, MIN(extent.end, 0)} : (Extent){MAX(extent.begin, length), extent.end};
    int64_t edge = before ? 0 : length - 1;
    switch (border) {
    case BORDER_REFLECTED:
        return (Zone){outside, 2 * edge, -1};
    case BORDER_REPLICATED:
        return (Zone){outside, edge, 0};
    default:
        return (Zone){outside, before ? length : -length, 1};
    }
}

// Fills `out` with an extent of each axis of the input, from `axis` on.
static void place_zones(Plan *plan, Border border, const Extent *extents, int axis, const Tensor *input,
                        const Tensor *out)
{
    if (axis == input->shape.rank) {
        plan_place(plan, input, out);
        return;
    }
    for (int which = 0; which < ZONE_COUNT; which++) {
        Zone zone = zone_of(border, which, extents[axis], input->shape.dims[axis]);
        int64_t begin = zone.extent.begin, length = zone.extent.end - begin;
        if (length > 0) {
            place_zones(plan, border, extents, axis + 1,
                        plan_narrow(plan, input, axis, zone.origin + begin * zone.step, length, zone.step),
                        plan_narrow(plan, out, axis, begin - extents[axis].begin, length, 1));
        }
    }
}

// Reads the pairs of `padding` into one extent for each axis, and adds the step that pads.
static void plan_pad_step(Plan *plan, const char *step, const Tensor *self, const IntArray *padding, const Tensor *out,
                          Extent *extents)
{
    Shape shape = self->shape;
    for (int axis = 0; axis < shape.rank; axis++) {
        int64_t pair = 2 * (int64_t)(shape.rank - 1 - axis);
        int64_t before = pair < padding->count ? padding->items[pair] : 0;
        int64_t after = pair < padding->count ? padding->items[pair + 1] : 0;
        extents[axis] = (Extent){plan_multiply(plan, before, -1), plan_add(plan, shape.dims[axis], after)};
        shape.dims[axis] = extents[axis].end - extents[axis].begin;
        PLAN_REQUIRE(plan, shape.dims[axis] >= 0, "%s is %s, which crops more than axis %d of self has: %s",
                     padding->name, numbers_text(padding->items, padding->count).text, axis,
                     shape_text(&self->shape).text);
    }
    plan_require_shape(plan, out, &shape);
    plan_step(plan, step, (const Use[]){reads(self), writes(out)}, 2);
}

// What the extents keep of the input. They are then counted from there.
static const Tensor *plan_crop(Plan *plan, const Tensor *input, const IntArray *padding, Extent *extents)
{
    for (int axis = 0; axis < input->shape.rank; axis++) {
        int64_t begin = MAX(extents[axis].begin, 0), end = MIN(extents[axis].end, input->shape.dims[axis]);
        PLAN_REQUIRE(plan, begin <= end, "%s is %s, which crops more than the %" PRId64 " elements of axis %d of self",
                     padding->name, numbers_text(padding->items, padding->count).text, input->shape.dims[axis], axis);
        input = plan_narrow(plan, input, axis, begin, end - begin, 1);
        extents[axis] = (Extent){extents[axis].begin - begin, extents[axis].end - begin};
    }
    return input;
}

void constant_pad_nd_plan(Plan *plan, const ConstantPadNdArgs *args)
{
    int rank = args->self->shape.rank;
    PLAN_REQUIRE(plan, args->pad->count % 2 == 0 && args->pad->count / 2 <= rank,
                 "pad has %" PRId64 " entries, but must hold pairs, and at most one for each of the %d axes of self",
                 args->pad->count, rank);
    Extent extents[MAX_RANK] = {{0}};
    plan_pad_step(plan, "PadV3", args->self, args->pad, args->out, extents);
    const Tensor *input = plan_crop(plan, args->self, args->pad, extents);
    const Tensor *value = plan_scalar(plan, args->value, input->dtype);
    const Tensor *rest = args->out;
    for (int axis = 0; axis < rank; axis++) {
        int64_t before = -extents[axis].begin, length = input->shape.dims[axis];
        plan_place(plan, value, plan_narrow(plan, rest, axis, 0, before, 1));
        plan_place(plan, value, plan_narrow(plan, rest, axis, before + length, extents[axis].end - length, 1));
        rest = plan_narrow(plan, rest, axis, before, length, 1);
    }
    plan_place(plan, input, rest);
}

static void require_amounts_below(Plan *plan, const IntArray *padding, const Shape *shape, int64_t slack)
{
    for (int64_t i = 0; i < padding->count; i++) {
        int axis = shape->rank - 1 - (int)(i / 2);
        PLAN_REQUIRE(plan, padding->items[i] < shape->dims[axis] + slack,
                     "padding[%" PRId64 "] is %" PRId64 ", but axis %d of self allows at most %" PRId64, i,
                     padding->items[i], axis, shape->dims[axis] + slack - 1);
    }
}

static void plan_edge_pad(Plan *plan, Border border, const Tensor *self, const IntArray *padding, const Tensor *out)
{
    const Shape *shape = &self->shape;
    int first_padded = shape->rank - (int)(padding->count / 2);
    PLAN_REQUIRE(plan, shape_product(shape, first_padded - 1, shape->rank) > 0,
                 "self has shape %s, but only a batch axis may be empty", shape_text(shape).text);
    if (border == BORDER_REFLECTED) {
        require_amounts_below(plan, padding, shape, 0);
    }
    Extent extents[MAX_RANK] = {{0}};
    plan_pad_step(plan, border == BORDER_REFLECTED ? "MirrorPad" : "PadV3", self, padding, out, extents);
    PLAN_REQUIRE(plan, shape_product(&out->shape, first_padded, shape->rank) > 0,
                 "padding is %s, which leaves nothing of self", numbers_text(padding->items, padding->count).text);
    place_zones(plan, border, extents, 0, self, out);
}

void reflection_pad1d_plan(Plan *plan, const ReflectionPad1dArgs *args)
{
    plan_edge_pad(plan, BORDER_REFLECTED, args->self, args->padding, args->out);
}

void reflection_pad2d_plan(Plan *plan, const ReflectionPad2dArgs *args)
{
    plan_edge_pad(plan, BORDER_REFLECTED, args->self, args->padding, args->out);
}

void reflection_pad3d_plan(Plan *plan, const ReflectionPad3dArgs *args)
{
    plan_edge_pad(plan, BORDER_REFLECTED, args->self, args->padding, args->out);
}

void replication_pad1d_plan(Plan *plan, const ReplicationPad1dArgs *args)
{
    plan_edge_pad(plan, BORDER_REPLICATED, args->self, args->padding, args->out);
}

void replication_pad2d_plan(Plan *plan, const ReplicationPad2dArgs *args)
{
    plan_edge_pad(plan, BORDER_REPLICATED, args->self, args->padding, args->out);
}

void replication_pad3d_plan(Plan *plan, const ReplicationPad3dArgs *args)
{
    plan_edge_pad(plan, BORDER_REPLICATED, args->self, args->padding, args->out);
}

// As in PyTorch, it is what remains after cropping that wraps around.
void circular_pad2d_plan(Plan *plan, const CircularPad2dArgs *args)
{
    require_amounts_below(plan, args->padding, &args->self->shape, 0);
    Extent extents[MAX_RANK] = {{0}};
    plan_pad_step(plan, "CircularPad", args->self, args->padding, args->out, extents);
    const Tensor *input = plan_crop(plan, args->self, args->padding, extents);
    require_amounts_below(plan, args->padding, &input->shape, 1);
    place_zones(plan, BORDER_CIRCULAR, extents, 0, input, args->out);
}

void roll_plan(Plan *plan, const RollArgs *args)
{
    const IntArray *shifts = args->shifts, *dims = args->dims;
    PLAN_REQUIRE(plan, shifts->count == MAX(dims->count, 1),
                 "shifts has %" PRId64 " entries, but must have %" PRId64 " when dims has %" PRId64, shifts->count,
                 MAX(dims->count, 1), dims->count);
    PLAN_REQUIRE(plan, dims->count == 0 || args->x->shape.rank > 0, "x has rank 0, so dims must be empty");
    const Tensor *input = plan_contiguous(plan, args->x);
    if (dims->count == 0) {
        input = plan_reshape(plan, input, &SHAPE(input->count));
    }
    Extent extents[MAX_RANK] = {{0}};
    for (int64_t i = 0; i < shifts->count; i++) {
        int axis = dims->count > 0 ? plan_axis(plan, "dims", dims->items[i], input->shape.rank) : 0;
        int64_t length = MAX(input->shape.dims[axis], 1);
        extents[axis].begin = (extents[axis].begin - shifts->items[i] % length) % length;
    }
    for (int axis = 0; axis < input->shape.rank; axis++) {
        extents[axis].end = extents[axis].begin + input->shape.dims[axis];
    }
    const Tensor *rolled = plan_result_like(plan, input->dtype, input);
    plan_step(plan, "Roll", (const Use[]){reads(input), writes(rolled)}, 2);
    place_zones(plan, BORDER_CIRCULAR, extents, 0, input, rolled);
    plan_output(plan, plan_reshape(plan, rolled, &args->x->shape), args->out);
}
