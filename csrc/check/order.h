// Happens-before, judged from the calls alone.
//
// Whatever is judged now comes after everything that the host has synchronised with so far. So the host's clock is one
// number in each actor, and a stream's clock lists only what it has waited for beyond that.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/interval_tree.h"
#include "base/list.h"

// A stream, as far as ordering goes. Its tasks are numbered from 1, and such a number is an epoch.
typedef struct Actor {
    size_t references;
    uint64_t serial;
    uint64_t synchronised; // the host knows that the tasks up to this one have finished
    List records;          // its unsynchronised accesses, oldest first
    IntervalTree reads;    // those of them that only read
    char name[48];
} Actor;

// Immutable and shared.
typedef struct Clock {
    size_t references, count;
    struct Tick {
        Actor *actor;
        uint64_t epoch;
    } ticks[]; // by serial
} Clock;

// A task, and everything that is known to come before it.
typedef struct Stamp {
    Actor *actor;
    uint64_t epoch;
    Clock *clock; // may be NULL
} Stamp;

// The stamp of a new actor before its first task. False if the host is out of memory.
bool stamp_create(Stamp *stamp, const char *name);
Stamp stamp_copy(const Stamp *stamp);
// Also takes a zeroed stamp, and leaves one.
void stamp_release(Stamp *stamp);

// From now on `waiter` comes after `signal`.
void stamp_join(Stamp *waiter, const Stamp *signal);
// Whether `earlier` is certain to have finished when `later` begins. A NULL `later` is the host, now.
bool stamp_precedes(const Stamp *earlier, const Stamp *later);
