// A set of numbers, kept as ranges that neither overlap nor touch. Zeroed memory is an empty one.
#pragma once

#include <stdbool.h>

#include "base/interval_tree.h"

typedef struct Range {
    uint64_t begin, end;
} Range;

typedef struct RangeSet {
    IntervalTree ranges;
    bool full; // Once the host runs out of memory, the set errs towards holding everything.
} RangeSet;

void range_set_add(RangeSet *set, uint64_t begin, uint64_t end);
void range_set_remove(RangeSet *set, uint64_t begin, uint64_t end);
void range_set_clear(RangeSet *set);
// The first stretch of [begin, end) that the set lacks; false if there is none.
bool range_set_gap(const RangeSet *set, uint64_t begin, uint64_t end, Range *gap);
