#include "check/order.h"

#include <stdio.h>
#include <stdlib.h>

#include "check/trace.h"

typedef struct Tick Tick;

bool stamp_create(Stamp *stamp, const char *name)
{
    static uint64_t serial;
    Actor *actor = calloc(1, sizeof(*actor));
    *stamp = (Stamp){.actor = actor};
    if (actor != NULL) {
        actor->references = 1;
        actor->serial = ++serial;
        (void)snprintf(actor->name, sizeof(actor->name), "%s", name);
    }
    return actor != NULL;
}

Stamp stamp_copy(const Stamp *stamp)
{
    if (stamp->actor != NULL) {
        stamp->actor->references++;
    }
    if (stamp->clock != NULL) {
        stamp->clock->references++;
    }
    return *stamp;
}

static void release_actor(Actor *actor)
{
    if (actor != NULL && --actor->references == 0) {
        free(actor);
    }
}

static void release_clock(Clock *clock)
{
    if (clock != NULL && --clock->references == 0) {
        for (size_t i = 0; i < clock->count; i++) {
            release_actor(clock->ticks[i].actor);
        }
        free(clock);
    }
}

void stamp_release(Stamp *stamp)
{
    release_actor(stamp->actor);
    release_clock(stamp->clock);
    *stamp = (Stamp){0};
}

// Ticks must come in the order of their actors. Those that say nothing new are dropped.
static void add_tick(Clock *clock, const Actor *owner, Tick tick)
{
    Tick *last = clock->count > 0 ? &clock->ticks[clock->count - 1] : NULL;
    if (last != NULL && last->actor == tick.actor) {
        last->epoch = MAX(last->epoch, tick.epoch);
    } else if (tick.actor != owner && tick.epoch > tick.actor->synchronised) {
        tick.actor->references++;
        clock->ticks[clock->count++] = tick;
    }
}

typedef struct Cursor {
    const Tick *next;
    size_t left;
} Cursor;

static Cursor cursor_over(const Clock *clock)
{
    return clock != NULL ? (Cursor){clock->ticks, clock->count} : (Cursor){0};
}

void stamp_join(Stamp *waiter, const Stamp *signal)
{
    TRACE(trace_order(waiter, signal));
    if (stamp_precedes(signal, waiter)) {
        return;
    }
    Tick own = {signal->actor, signal->epoch};
    Cursor cursors[] = {cursor_over(waiter->clock), cursor_over(signal->clock), {&own, 1}};
    size_t total = cursors[0].left + cursors[1].left + 1;
    Clock *merged = malloc(sizeof(*merged) + total * sizeof(Tick));
    if (merged == NULL) {
        // Claiming that the host has seen the signal can hide a race, but raises no false alarm.
        signal->actor->synchronised = signal->epoch;
        return;
    }
    *merged = (Clock){.references = 1};
    for (; total > 0; total--) {
        Cursor *least = NULL;
        for (Cursor *cursor = cursors; cursor < cursors + COUNT_OF(cursors); cursor++) {
            if (cursor->left > 0 && (least == NULL || cursor->next->actor->serial < least->next->actor->serial)) {
                least = cursor;
            }
        }
        if (least != NULL) {
            add_tick(merged, waiter->actor, *least->next++);
            least->left--;
        }
    }
    release_clock(waiter->clock);
    waiter->clock = merged;
}

static uint64_t epoch_in(const Clock *clock, const Actor *actor)
{
    size_t low = 0;
    size_t high = clock != NULL ? clock->count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (clock->ticks[middle].actor == actor) {
            return clock->ticks[middle].epoch;
        }
        if (clock->ticks[middle].actor->serial < actor->serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return 0;
}

bool stamp_precedes(const Stamp *earlier, const Stamp *later)
{
    if (earlier->epoch <= earlier->actor->synchronised) {
        return true;
    }
    if (later == NULL) {
        return false;
    }
    return earlier->epoch <= (earlier->actor == later->actor ? later->epoch : epoch_in(later->clock, earlier->actor));
}
