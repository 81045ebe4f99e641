// aclnnSearchSorted and aclnnSearchSorteds.
#include "ops/sort/search.gen.h"

#include "base/pool.h"

enum { SEQUENCE, VALUES, OUT };
enum { UNSORTED, SORTER, SORTED };

enum {
    GROUP = 16, // searches that advance together, so that their cache misses overlap
    GRAIN = POOL_GRAIN / 16,
};

typedef struct Search {
    int64_t length, values_per_row;
    bool right;
} Search;

typedef struct Group {
    int64_t first_element, first_value; // of the row, and of the group
    int count;
} Group;

// The probes are those of PyTorch, so that even a row with NaN in it gives the same answer.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DEFINE_SEARCH(name, T)                                                                                         \
    static void name(const Search *search, const Array *operands, Group group, int64_t *starts)                        \
    {                                                                                                                  \
        const T *row = (const T *)operands[SEQUENCE].data + group.first_element;                                       \
        const T *values = (const T *)operands[VALUES].data + group.first_value;                                        \
        int64_t lengths[GROUP], last = search->length - 1;                                                             \
        bool right = search->right;                                                                                    \
        for (int i = 0; i < group.count; i++) {                                                                        \
            lengths[i] = search->length;                                                                               \
        }                                                                                                              \
        for (int64_t longest = search->length; longest > 0; longest /= 2) {                                            \
            for (int i = 0; i < group.count; i++) {                                                                    \
                int64_t half = lengths[i] >> 1;                                                                        \
                T probe = row[MIN(starts[i] + half, last)];                                                            \
                int64_t passes = (lengths[i] > 0) & !(right ? probe > values[i] : probe >= values[i]);                 \
                starts[i] += (half + 1) & -passes;                                                                     \
                lengths[i] = (lengths[i] - passes) >> 1;                                                               \
            }                                                                                                          \
        }                                                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_SEARCH(search_floats, float)
DEFINE_SEARCH(search_doubles, double)
DEFINE_SEARCH(search_int32s, int32_t)
DEFINE_SEARCH(search_int64s, int64_t)

static void search_values(int64_t begin, int64_t end, void *arguments)
{
    const Launch *launch = arguments;
    const Search *search = launch->tiling;
    const Array *out = &launch->operands[OUT];
    aclDataType dtype = launch->operands[VALUES].dtype;
    while (begin < end) {
        int64_t row = begin / search->values_per_row, stop = MIN((row + 1) * search->values_per_row, end);
        Group group = {row * search->length, begin, (int)MIN(stop - begin, GROUP)};
        int64_t places[GROUP] = {0};
        if (search->length > 0) {
            (dtype == ACL_FLOAT    ? search_floats
             : dtype == ACL_DOUBLE ? search_doubles
             : dtype == ACL_INT32  ? search_int32s
                                   : search_int64s)(search, launch->operands, group, places);
        }
        for (int i = 0; i < group.count; i++, begin++) {
            if (out->dtype == ACL_INT32) {
                ((int32_t *)out->data)[begin] = (int32_t)places[i];
            } else {
                ((int64_t *)out->data)[begin] = places[i];
            }
        }
    }
}

static void run_search(const Launch *launch)
{
    pool_for(launch->operands[OUT].count, GRAIN, search_values, (void *)launch);
}

static void apply_sorter(int64_t begin, int64_t end, void *arguments)
{
    const Launch *launch = arguments;
    const Array *operands = launch->operands;
    int64_t length = ((const Search *)launch->tiling)->length;
    bool is_wide = dtype_bytes(operands[SORTED].dtype) == 8;
    for (int64_t i = begin, first = ROUND_DOWN(begin, length); i < end; i++) {
        first = i == first + length ? i : first;
        int64_t index = ((const volatile int64_t *)operands[SORTER].data)[i];
        if (index < 0 || index >= length) {
            launch_fault(launch, "element %" PRId64 " of sorter is %" PRId64 ", but must be 0 to %" PRId64, i, index,
                         length - 1);
            return;
        }
        if (is_wide) {
            ((uint64_t *)operands[SORTED].data)[i] = ((const uint64_t *)operands[UNSORTED].data)[first + index];
        } else {
            ((uint32_t *)operands[SORTED].data)[i] = ((const uint32_t *)operands[UNSORTED].data)[first + index];
        }
    }
}

static void run_sorter(const Launch *launch)
{
    pool_for(launch->operands[SORTED].count, POOL_GRAIN, apply_sorter, (void *)launch);
}

static const Kernel search_kernel = {.name = "SearchSorted", .core = CORE_AI_CPU, .run = run_search};
static const Kernel sorter_kernel = {.name = "GatherElements", .core = CORE_AI_CPU, .run = run_sorter};

// `values` has the common dtype already.
static const Tensor *plan_search(Plan *plan, const Tensor *sequence, const Tensor *sorter, const Tensor *values,
                                 bool right, aclDataType index_dtype)
{
    int last = sequence->shape.rank - 1;
    Search search = {sequence->shape.dims[last], last > 0 ? values->shape.dims[last] : values->count, right};
    PLAN_REQUIRE(plan, index_dtype == ACL_INT64 || search.length < INT32_MAX,
                 "sortedSequence has rows of %" PRId64 " elements, which is too many for outInt32", search.length);
    aclDataType common = values->dtype;
    aclDataType lane = dtype_bytes(common) >= 4 ? common : common == ACL_FLOAT16 ? ACL_FLOAT : ACL_INT32;
    sequence = plan_cast(plan, sequence, common);
    if (sorter != NULL) {
        const Tensor *sorted = plan_private(plan, lane, &sequence->shape);
        PLAN_KERNEL(plan, &sorter_kernel, &search, as_dtype(reads(sequence), lane), reads(sorter), writes(sorted));
        sequence = sorted;
    }
    const Tensor *places = plan_result(plan, index_dtype, &values->shape);
    PLAN_KERNEL(plan, &search_kernel, &search, as_dtype(reads(sequence), lane), as_dtype(reads(values), lane),
                writes(places));
    return places;
}

void search_sorted_plan(Plan *plan, const SearchSortedArgs *args)
{
    const Tensor *sequence = args->sortedSequence, *self = args->self;
    plan_require_dtype(plan, args->out, args->outInt32 ? ACL_INT32 : ACL_INT64);
    int last = sequence->shape.rank - 1;
    Shape fitting = shape_with(&sequence->shape, last, self->shape.rank > last ? self->shape.dims[last] : 0);
    PLAN_REQUIRE(plan, last == 0 || shape_equals(&self->shape, &fitting),
                 "self has shape %s, but may differ from the %s of sortedSequence only along the last axis",
                 shape_text(&self->shape).text, shape_text(&sequence->shape).text);
    const Tensor *values = plan_cast(plan, self, plan_promote(plan, sequence->dtype, self));
    plan_output(plan, plan_search(plan, sequence, args->sorter, values, args->right, args->out->dtype), args->out);
}

void search_sorteds_plan(Plan *plan, const SearchSortedsArgs *args)
{
    const Tensor *sequence = args->sortedSequence, *out = args->out;
    plan_require_dtype(plan, out, args->outInt32 ? ACL_INT32 : ACL_INT64);
    aclDataType common = dtype_promote_scalar(SCALARS_DOCUMENTED, sequence->dtype, args->self->dtype, sequence->dtype);
    const Tensor *value = plan_scalar(plan, args->self, common);
    plan_output_reduced(plan, plan_search(plan, sequence, args->sorter, value, args->right, out->dtype), out);
}
