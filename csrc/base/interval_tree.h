// An intrusive set of half-open intervals that may overlap. Zeroed memory is an empty one.
#pragma once

#include <stdint.h>

#include "base/macros.h"

typedef struct Interval {
    uint64_t begin, end;
    struct Interval *parent, *child[2];
    uint64_t subtree_end, priority;
} Interval;

typedef struct IntervalTree {
    Interval *root;
    uint64_t insertions;
} IntervalTree;

void interval_insert(IntervalTree *tree, Interval *interval, uint64_t begin, uint64_t end);
void interval_remove(IntervalTree *tree, Interval *interval);

// These walk the intervals that overlap [begin, end), by their begin and then by age.
Interval *interval_first(const IntervalTree *tree, uint64_t begin, uint64_t end);
Interval *interval_next(Interval *interval, uint64_t begin, uint64_t end);

// For a type whose first member is its Interval, named `span`. The body may remove the current item, and no later one.
#define INTERVAL_FOR_EACH(type, item, tree, begin, end)                                                                \
    for (type *item = (type *)interval_first(tree, begin, end), *item##_next = NULL;                                   \
         (item) != NULL && (item##_next = (type *)interval_next(&(item)->span, begin, end), 1); (item) = item##_next)
