#include "runtime/wait.h"

#include "base/os.h"
#include "base/pool.h"
#include "base/settings.h"
#include "check/lock.h"
#include "check/trace_file.h"
#include "runtime/callback.h"
#include "runtime/deadlock.h"
#include "runtime/scheduler.h"

// How often a blocked thread looks for Ctrl-C and for a deadlock.
#define TICK (50 * NANOSECONDS_PER_MILLISECOND)

static List waits;
static Condition progress;
static aclsimHostQuery ask_interrupted, ask_thread_count;

void waits_set_host_queries(aclsimHostQuery interrupted, aclsimHostQuery thread_count)
{
    ask_interrupted = interrupted;
    ask_thread_count = thread_count;
}

uint64_t wait_deadline(int32_t timeout)
{
    return timeout < 0 ? 0 : os_now() + (uint64_t)timeout * NANOSECONDS_PER_MILLISECOND;
}

static bool is_over(const Wait *wait)
{
    return wait->aborted || (wait->stream != NULL ? wait->stream->done >= wait->epoch : wait->is_over(wait->subject));
}

void waits_notify(void)
{
    LIST_FOR_EACH (Wait, wait, &waits, link) {
        if (is_over(wait)) {
            condition_signal(&progress);
            return;
        }
    }
}

void waits_wake(void)
{
    condition_signal(&progress);
}

void waits_abort(const Stream *stream)
{
    LIST_FOR_EACH (Wait, wait, &waits, link) {
        wait->aborted = wait->aborted || (wait->stream == stream && !is_over(wait));
    }
    waits_notify();
}

static int32_t ask(aclsimHostQuery query)
{
    bool was_inside = call_step_out();
    int32_t answer = query();
    call_step_in(was_inside);
    return answer;
}

// The threads that are blocked with no timeout.
typedef struct Blocked {
    int of_program, in_callbacks, on_streams;
} Blocked;

static Blocked count_blocked(void)
{
    Blocked blocked = {0};
    LIST_FOR_EACH (Wait, wait, &waits, link) {
        if (wait->deadline == 0 && !is_over(wait)) {
            blocked.of_program += !wait->on_hidden_thread;
            blocked.in_callbacks += wait->in_callback;
            blocked.on_streams += wait->stream != NULL;
        }
    }
    return blocked;
}

// Whether nothing will happen unless the program makes another call.
static bool is_idle(void)
{
    return !scheduler_is_active() && !callbacks_are_active(count_blocked().in_callbacks);
}

static bool every_thread_is_blocked(void)
{
    uint64_t generation = scheduler_generation();
    int threads = ask_thread_count != NULL
                      ? ask(ask_thread_count)
                      : os_thread_count() - scheduler_thread_count() - callbacks_thread_count() - pool_thread_count();
    return generation == scheduler_generation() && is_idle() && threads > 0 && threads <= count_blocked().of_program;
}

// Follows for how long nothing has happened.
typedef struct Lull {
    uint64_t generation, since;
} Lull;

static bool is_deadlocked(const Wait *wait, Lull *lull)
{
    if (lull->since == 0 || lull->generation != scheduler_generation()) {
        *lull = (Lull){scheduler_generation(), os_now()};
    }
    // Of several threads in one deadlock, the one to fail is a callback's, and the last choice one that awaits reports.
    Blocked blocked = count_blocked();
    if ((blocked.in_callbacks > 0 && !wait->in_callback) || (wait->stream == NULL && blocked.on_streams > 0)) {
        return false;
    }
    bool too_long = (double)(os_now() - lull->since) > settings()->deadlock_seconds * (double)NANOSECONDS_PER_SECOND;
    return (wait->stream != NULL && too_long) || every_thread_is_blocked();
}

static void abandon(void *wait)
{
    list_remove(&waits, &((Wait *)wait)->link);
    progress.waiters--;
    lock_release();
}

// Programs stop a thread that awaits reports with pthread_cancel. It must not take the lock with it.
static void doze(const Call *call, Wait *wait, uint64_t until)
{
    int state = 0;
    TRACE(trace_flush()); // Its write could be cancelled too.
    pthread_cleanup_push(abandon, wait);
    pthread_setcancelstate(call->cancel_state, &state);
    condition_wait(&progress, until);
    pthread_setcancelstate(state, NULL);
    pthread_cleanup_pop(false);
}

static WaitResult block(Call *call, Wait *wait)
{
    Lull lull = {0};
    uint64_t next_tick = os_now() + TICK;
    while (!is_over(wait)) {
        uint64_t now = os_now();
        if (now >= next_tick) {
            next_tick = now + TICK;
            if (ask_interrupted != NULL && ask(ask_interrupted) != 0) {
                scheduler_abandon();
                call_fail(call, ACL_ERROR_RT_STREAM_ABORT, "%s was interrupted", call->name);
                return WAIT_FAILED;
            }
            continue;
        }
        if (wait->deadline != 0 && now >= wait->deadline) {
            return WAIT_EXPIRED;
        }
        if (scheduler_step(wait->deadline == 0 && wait->stream != NULL)) {
            continue;
        }
        if (!is_idle()) {
            lull.since = 0;
        } else if (wait->stream != NULL && scheduler_demand_all()) {
            continue; // Work that has been put off may be what releases a wait.
        } else if (wait->is_query) {
            return WAIT_EXPIRED;
        } else if (wait->deadline == 0 && is_deadlocked(wait, &lull) && !is_over(wait)) {
            deadlock_report(call, wait->stream, wait->status != 0 ? wait->status : ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
            return WAIT_FAILED;
        }
        if (!is_over(wait)) {
            doze(call, wait, wait->deadline != 0 ? MIN(wait->deadline, next_tick) : next_tick);
        }
    }
    if (wait->aborted) {
        call_fail(call, ACL_ERROR_RT_STREAM_ABORT, "the stream was aborted while %s waited for it", call->name);
    }
    return wait->aborted ? WAIT_FAILED : WAIT_OVER;
}

WaitResult wait_until(Call *call, Wait *wait)
{
    if (is_over(wait)) {
        return WAIT_OVER;
    }
    if (wait->stream != NULL) {
        if (wait->deadline == 0 && callback_holds(wait->stream)) {
            call_fail(call, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "%s would wait for the callback that calls it",
                      call->name);
            return WAIT_FAILED;
        }
        scheduler_demand(wait->stream, wait->epoch);
    }
    wait->in_callback = callback_is_running();
    wait->on_hidden_thread = callback_thread_is_hidden();
    list_append(&waits, &wait->link);
    WaitResult result = block(call, wait);
    list_remove(&waits, &wait->link);
    scheduler_pump(); // What this thread's last task released must not be left lying.
    return result;
}
