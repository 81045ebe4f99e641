// aclnnMultinomial and aclnnRandperm.
#include "ops/random/sampling.gen.h"

#include <math.h>

#include "base/macros.h"
#include "base/pool.h"
#include "engines/random.h"
#include "nnop/convert.h"
#include "ops/random/grid.h"
#include "ops/sort/ranks.h"

enum { MAX_CLASSES = 1 << 24 };
enum { OUT, WEIGHTS, TOTALS };

typedef struct Sampling {
    RandomStream stream;
    int64_t rows, classes, samples;
} Sampling;

typedef struct Urns {
    Sampling sizes;
    const Array *given;
    double *weights; // [rows, classes]
    bool cumulative; // each weight includes those before it
    atomic_bool improper;
} Urns;

static void fill_urns(int64_t begin, int64_t end, void *arguments)
{
    Urns *urns = arguments;
    int64_t classes = urns->sizes.classes;
    aclDataType dtype = urns->given->dtype;
    for (int64_t row = begin; row < end; row++) {
        double *weights = urns->weights + row * classes;
        convert(weights, ACL_DOUBLE, (const char *)urns->given->data + row * classes * dtype_bytes(dtype), dtype,
                classes);
        if (!SIMD_PICK(random_scale_weights)(weights, classes)) {
            urns->improper = true;
        }
        double total = 0;
        for (int64_t i = 0; urns->cumulative && i < classes; i++) {
            total += weights[i];
            weights[i] = total;
        }
    }
}

static void prepare_urns(const Launch *launch, Urns *urns)
{
    urns->sizes = *(const Sampling *)launch->tiling;
    urns->given = &launch->operands[WEIGHTS];
    pool_for(urns->sizes.rows, POOL_GRAIN / urns->sizes.classes, fill_urns, urns);
    if (urns->improper) {
        launch_warn(launch, RULE_UNDEFINED_RESULT,
                    "self holds a weight that is negative or not finite, or a row whose weights are all 0");
    }
}

// The first class whose running total exceeds the target, so never one of weight 0.
static int64_t class_at(const double *totals, int64_t classes, double target)
{
    int64_t low = 0;
    for (int64_t left = classes; left > 1; left -= left / 2) {
        low += totals[low + left / 2 - 1] <= target ? left / 2 : 0;
    }
    return low;
}

static void draw_classes(void *values, int64_t first, int count, const void *context)
{
    const Urns *urns = context;
    Sampling sizes = urns->sizes;
    uint64_t words[GENERATE_BLOCK];
    SIMD_PICK(random_words)(words, first, count, sizes.stream);
    for (int i = 0; i < count;) {
        int64_t row = (first + i) / sizes.samples;
        const double *totals = urns->weights + row * sizes.classes;
        for (int64_t end = MIN((row + 1) * sizes.samples - first, count); i < end; i++) {
            double target = random_fraction(words[i]) * totals[sizes.classes - 1];
            ((int64_t *)values)[i] = class_at(totals, sizes.classes, target);
        }
    }
}

static void run_with_replacement(const Launch *launch)
{
    Urns urns = {.weights = launch->operands[TOTALS].data, .cumulative = true};
    prepare_urns(launch, &urns);
    generate(&launch->operands[OUT], ACL_INT64, draw_classes, &urns);
}

// Each class arrives after an exponential time, at a rate that is its weight. The order of arrival is a draw without
// replacement, and the greatest speed arrives first.
static void draw_speeds(void *values, int64_t first, int count, const void *context)
{
    const Urns *urns = context;
    double times[GENERATE_BLOCK];
    SIMD_PICK(random_exponential)(times, first, count, &urns->sizes.stream);
    for (int i = 0; i < count; i++) {
        ((double *)values)[i] = urns->weights[first + i] / times[i];
    }
}

static void run_race(const Launch *launch)
{
    Urns urns = {.weights = launch->operands[OUT].data};
    prepare_urns(launch, &urns);
    generate(&launch->operands[OUT], ACL_DOUBLE, draw_speeds, &urns);
}

void multinomial_plan(Plan *plan, const MultinomialArgs *args)
{
    static const Kernel replacing_kernel = {.name = "Multinomial", .run = run_with_replacement};
    static const Kernel race_kernel = {.name = "Multinomial", .run = run_race};
    const Tensor *self = args->self;
    int axis = self->shape.rank - 1;
    Sampling sizes = {RANDOM_STREAM_OF(args), .rows = axis > 0 ? self->shape.dims[0] : 1,
                      .classes = self->shape.dims[axis], .samples = args->numsamples};
    PLAN_REQUIRE(plan, sizes.classes > 0 && sizes.classes <= MAX_CLASSES,
                 "self has shape %s, but its last dimension must be from 1 to %d", shape_text(&self->shape).text,
                 MAX_CLASSES);
    PLAN_REQUIRE(plan, args->replacement || sizes.samples <= sizes.classes,
                 "numsamples is %" PRId64 ", but without replacement must be at most %" PRId64
                 ", the number of classes",
                 sizes.samples, sizes.classes);
    Shape shape = shape_with(&self->shape, axis, sizes.samples);
    plan_require_shape(plan, args->out, &shape);

    const Tensor *weights = plan_contiguous(plan, self);
    if (args->replacement || sizes.samples == 1) {
        const Tensor *drawn = plan_result(plan, ACL_INT64, &shape);
        PLAN_KERNEL(plan, &replacing_kernel, &sizes, writes(drawn), reads(weights),
                    scratch(plan, self->count * (int64_t)sizeof(double)));
        plan_output(plan, drawn, args->out);
    } else {
        const Tensor *speeds = plan_result(plan, ACL_DOUBLE, &self->shape);
        PLAN_KERNEL(plan, &race_kernel, &sizes, writes(speeds), reads(weights));
        Sort fastest = {.to = sizes.samples, .descending = true};
        plan_output(plan, plan_ranks(plan, "TopK", speeds, axis, fastest, RANKED_INDICES).indices, args->out);
    }
}

// Fisher and Yates's shuffle: each number in turn takes a random place among those so far, whose number moves to the
// end. The places are known ahead, so their memory is asked for early.
static void run_shuffle(const Launch *launch)
{
    enum { AHEAD = 32 };
    const Array *out = &launch->operands[OUT];
    int64_t *numbers = out->data;
    for (int64_t first = 0; first < out->count; first += GENERATE_BLOCK) {
        int count = (int)MIN(out->count - first, GENERATE_BLOCK);
        uint64_t places[GENERATE_BLOCK];
        SIMD_PICK(random_words)(places, first, count, *(const RandomStream *)launch->tiling);
        for (int i = 0; i < count; i++) {
            places[i] = random_below(places[i], (uint64_t)(first + i + 1));
        }
        for (int i = 0; i < count; i++) {
            __builtin_prefetch(&numbers[places[MIN(i + AHEAD, count - 1)]], 1);
            numbers[first + i] = numbers[places[i]];
            numbers[places[i]] = first + i;
        }
    }
}

void randperm_plan(Plan *plan, const RandpermArgs *args)
{
    static const Kernel kernel = {.name = "Randperm", .run = run_shuffle};
    const Tensor *out = args->out;
    plan_require_shape(plan, out, &SHAPE(args->n));
    Grid grid = grid_of(out->dtype);
    long double limit = fminl(grid.greatest, ldexpl(1, grid.digits)) + 1;
    PLAN_REQUIRE(plan, args->n <= limit || out->dtype == ACL_BF16,
                 "n is %" PRId64 ", but must be at most %.0Lf for %s, the dtype of out", args->n, limit,
                 dtype_name(out->dtype));
    RandomStream stream = RANDOM_STREAM_OF(args);
    const Tensor *result = plan_result_like(plan, out->dtype, out);
    PLAN_KERNEL(plan, &kernel, &stream, as_dtype(writes(result), ACL_INT64));
    plan_output(plan, result, out);
}
