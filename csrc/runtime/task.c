#include "runtime/task.h"

#include <stdlib.h>

#include "runtime/stream.h"
#include "runtime/work_internal.h"

Mark *mark_create(Call *call)
{
    Mark *mark = calloc(1, sizeof(*mark));
    if (mark == NULL) {
        call_out_of_host_memory(call);
    }
    return mark_share(mark);
}

Mark *mark_share(Mark *mark)
{
    if (mark != NULL) {
        mark->references++;
    }
    return mark;
}

void mark_release(Mark *mark)
{
    if (mark != NULL && --mark->references == 0) {
        stamp_release(&mark->stamp);
        stream_release(mark->stream);
        free(mark);
    }
}

Signal *signal_create(Call *call, const char *noun, bool is_notify)
{
    Signal *signal = malloc(sizeof(*signal));
    if (signal == NULL) {
        call_out_of_host_memory(call);
        return NULL;
    }
    *signal = (Signal){.references = 1, .noun = noun, .is_notify = is_notify, .created = call_origin(call)};
    return signal;
}

Signal *signal_share(Signal *signal)
{
    if (signal != NULL) {
        signal->references++;
    }
    return signal;
}

static Mark *take_record(Signal *signal)
{
    Mark *mark = LIST_ITEM(signal->records.first, Mark, link);
    if (mark != NULL) {
        list_remove(&signal->records, &mark->link);
    }
    return mark;
}

void signal_release(Signal *signal)
{
    if (signal == NULL || --signal->references > 0) {
        return;
    }
    while (signal->records.first != NULL) {
        mark_release(take_record(signal));
    }
    mark_release(signal->set);
    mark_release(signal->stale);
    stamp_release(&signal->reset);
    free(signal);
}

// A notify is one bit, so two records that both come before a wait count as one.
static void collapse_records(Signal *signal, const Stamp *waiter)
{
    while (signal->records.count > 1 && stamp_precedes(&LIST_ITEM(signal->records.first, Mark, link)->stamp, waiter) &&
           stamp_precedes(&LIST_ITEM(signal->records.first->next, Mark, link)->stamp, waiter)) {
        mark_release(take_record(signal));
    }
}

void signal_record(Signal *signal, Mark *mark)
{
    if (signal->is_notify) {
        collapse_records(signal, NULL);
        list_append(&signal->records, &mark_share(mark)->link);
    } else if (signal->set == NULL) {
        signal->set = mark_share(mark); // A wait can pass on this one, whatever is recorded later.
    }
}

void signal_reset(Signal *signal, const Stamp *stamp)
{
    if (signal->set != NULL) {
        mark_release(signal->stale);
        stamp_release(&signal->reset);
        signal->stale = signal->set;
        signal->reset = stamp_copy(stamp);
        signal->set = NULL;
    }
}

Mark *signal_bind(Signal *signal, Stamp *waiter)
{
    if (signal->is_notify) {
        collapse_records(signal, waiter);
    }
    Mark *mark = signal->is_notify ? take_record(signal) : mark_share(signal->set);
    if (mark != NULL) {
        // If nothing orders the wait after the reset, it may run first and pass on the old record.
        bool may_pass_early = signal->stale != NULL && !stamp_precedes(&signal->reset, waiter);
        stamp_join(waiter, may_pass_early ? &signal->stale->stamp : &mark->stamp);
    }
    return mark;
}

bool task_accepts_value(uint64_t word, const void *task)
{
    uint64_t value = ((const Task *)task)->value;
    switch (((const Task *)task)->test) {
    case ACL_STREAM_WAIT_VALUE_GEQ:
        return (int64_t)(word - value) >= 0;
    case ACL_STREAM_WAIT_VALUE_EQ:
        return word == value;
    case ACL_STREAM_WAIT_VALUE_AND:
        return (word & value) != 0;
    default:
        return ~(word | value) != 0;
    }
}

void task_clear(Task *task)
{
    for (size_t i = 0; task->footprints != NULL && i < task->work->access_count; i++) {
        if (task->footprints[i] != NULL) {
            footprint_settle(task->footprints[i]);
            footprint_release(task->footprints[i]);
        }
    }
    free((void *)task->footprints);
    work_release(task->work);
    mark_release(task->mark);
    signal_release(task->signal);
    stamp_release(&task->stamp);
}
