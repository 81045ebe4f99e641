// A treap in which each node knows the largest end beneath it.
#include "base/interval_tree.h"

#include "base/hash_table.h"

enum { LEFT, RIGHT };

static void update(Interval *node)
{
    node->subtree_end = node->end;
    for (int side = LEFT; side <= RIGHT; side++) {
        if (node->child[side] != NULL) {
            node->subtree_end = MAX(node->subtree_end, node->child[side]->subtree_end);
        }
    }
}

static Interval **slot_of(IntervalTree *tree, const Interval *node)
{
    Interval *parent = node->parent;
    return parent == NULL ? &tree->root : &parent->child[parent->child[RIGHT] == node];
}

static void rotate_up(IntervalTree *tree, Interval *node)
{
    Interval *parent = node->parent;
    int side = parent->child[RIGHT] == node;
    Interval *inner = node->child[!side];

    *slot_of(tree, parent) = node;
    node->parent = parent->parent;
    node->child[!side] = parent;
    parent->parent = node;
    parent->child[side] = inner;
    if (inner != NULL) {
        inner->parent = parent;
    }
    update(parent);
    update(node);
}

void interval_insert(IntervalTree *tree, Interval *interval, uint64_t begin, uint64_t end)
{
    uint64_t priority = hash_mix(hash_mix(0, ++tree->insertions), 0);
    *interval = (Interval){.begin = begin, .end = end, .subtree_end = end, .priority = priority};

    Interval **slot = &tree->root;
    while (*slot != NULL) {
        Interval *parent = interval->parent = *slot;
        parent->subtree_end = MAX(parent->subtree_end, end);
        slot = &parent->child[begin >= parent->begin];
    }
    *slot = interval;
    while (interval->parent != NULL && interval->parent->priority < priority) {
        rotate_up(tree, interval);
    }
}

void interval_remove(IntervalTree *tree, Interval *interval)
{
    Interval **child = interval->child;
    while (child[LEFT] != NULL && child[RIGHT] != NULL) {
        rotate_up(tree, child[child[RIGHT]->priority > child[LEFT]->priority]);
    }
    Interval *heir = child[child[LEFT] == NULL];
    *slot_of(tree, interval) = heir;
    if (heir != NULL) {
        heir->parent = interval->parent;
    }
    for (Interval *node = interval->parent; node != NULL; node = node->parent) {
        update(node);
    }
}

static Interval *first_beneath(Interval *node, uint64_t begin, uint64_t end)
{
    while (node != NULL && node->subtree_end > begin) {
        if (node->child[LEFT] != NULL && node->child[LEFT]->subtree_end > begin) {
            node = node->child[LEFT];
        } else if (node->begin >= end) {
            return NULL;
        } else if (node->end > begin) {
            return node;
        } else {
            node = node->child[RIGHT];
        }
    }
    return NULL;
}

Interval *interval_first(const IntervalTree *tree, uint64_t begin, uint64_t end)
{
    return first_beneath(tree->root, begin, end);
}

Interval *interval_next(Interval *interval, uint64_t begin, uint64_t end)
{
    for (;;) {
        Interval *found = first_beneath(interval->child[RIGHT], begin, end);
        if (found != NULL) {
            return found;
        }
        while (interval->parent != NULL && interval->parent->child[RIGHT] == interval) {
            interval = interval->parent;
        }
        interval = interval->parent;
        if (interval == NULL || interval->begin >= end) {
            return NULL;
        }
        if (interval->end > begin) {
            return interval;
        }
    }
}
