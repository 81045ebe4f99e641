// aclnnUpsampleNearest2d. It moves pixels of any size: an element, or all the channels when those come last.
#include "ops/window/upsample.gen.h"

#include <string.h>

#include "base/pool.h"
#include "ops/window/geometry.h"

enum { CHUNK = 1024 }; // columns whose sources are worked out together

typedef struct Resize {
    int64_t from[2], to[2]; // height and width
    int64_t pixel_bytes;
    const char *in;
    char *out;
} Resize;

static int64_t nearest(int64_t position, int64_t from, int64_t to)
{
    if (to == from || to == 2 * from) {
        return to == from ? position : position / 2;
    }
    return MIN((int64_t)((float)position * ((float)from / (float)to)), from - 1);
}

static inline void pick(char *out, const char *line, const int64_t *sources, int64_t count, int64_t bytes)
{
    for (int64_t i = 0; i < count; i++) {
        memcpy(out + i * bytes, line + sources[i] * bytes, (size_t)bytes);
    }
}

// The usual sizes are constants, so that their copies are single moves.
static void pick_pixels(char *out, const char *line, const int64_t *sources, int64_t count, int64_t bytes)
{
    switch (bytes) {
    case 1:
        pick(out, line, sources, count, 1);
        break;
    case 2:
        pick(out, line, sources, count, 2);
        break;
    case 4:
        pick(out, line, sources, count, 4);
        break;
    default:
        pick(out, line, sources, count, bytes);
    }
}

static void resize_rows(int64_t begin, int64_t end, void *arguments)
{
    const Resize *resize = arguments;
    int64_t bytes = resize->pixel_bytes;
    int64_t *sources = pool_scratch();
    for (int64_t first = 0; first < resize->to[1]; first += CHUNK) {
        int64_t count = MIN(resize->to[1] - first, CHUNK);
        for (int64_t i = 0; i < count; i++) {
            sources[i] = nearest(first + i, resize->from[1], resize->to[1]);
        }
        for (int64_t row = begin, latest = -1; row < end; row++) {
            int64_t source =
                row / resize->to[0] * resize->from[0] + nearest(row % resize->to[0], resize->from[0], resize->to[0]);
            char *out = resize->out + (row * resize->to[1] + first) * bytes;
            if (source == latest) {
                memcpy(out, out - resize->to[1] * bytes, (size_t)(count * bytes));
            } else {
                pick_pixels(out, resize->in + source * resize->from[1] * bytes, sources, count, bytes);
            }
            latest = source;
        }
    }
}

static void run_resize(const Launch *launch)
{
    Resize resize = *(const Resize *)launch->tiling;
    const Array *out = &launch->operands[1];
    resize.in = launch->operands[0].data;
    resize.out = out->data;
    int64_t row_elements = resize.to[1] * resize.pixel_bytes / dtype_bytes(out->dtype);
    pool_for(out->count / row_elements, POOL_GRAIN / row_elements, resize_rows, &resize);
}

static const Kernel resize_kernel = {.name = "ResizeNearestNeighbor", .run = run_resize};

void upsample_nearest2d_plan(Plan *plan, const UpsampleNearest2dArgs *args)
{
    const Tensor *self = args->self;
    PLAN_REQUIRE(plan, self->format == ACL_FORMAT_NCHW || self->format == ACL_FORMAT_NHWC,
                 "self has format %s, but must have ACL_FORMAT_NCHW or ACL_FORMAT_NHWC", format_name(self->format));
    PLAN_REQUIRE(plan, args->out->format == self->format, "out has format %s, but must have that of self, %s",
                 format_name(args->out->format), format_name(self->format));
    plan_require_entries(plan, args->outputSize, 1);
    plan_require_extent(plan, self, 3);

    int height_axis = self->format == ACL_FORMAT_NHWC ? 1 : 2;
    Shape shape = self->shape;
    Resize resize = {.pixel_bytes = shape_product(&shape, height_axis + 2, 4) * dtype_bytes(self->dtype)};
    for (int i = 0; i < 2; i++) {
        resize.from[i] = shape.dims[height_axis + i];
        resize.to[i] = shape.dims[height_axis + i] = args->outputSize->items[i];
    }
    const Tensor *result = plan_result(plan, self->dtype, &shape);
    PLAN_KERNEL(plan, &resize_kernel, &resize, reads(self), writes(result));
    plan_output(plan, result, args->out);
}
