#include "check/access.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/settings.h"
#include "check/loan.h"
#include "check/pinned.h"
#include "check/record.h"
#include "check/trace.h"

#define BYTES "bytes %" PRIu64 " to %" PRIu64 " of a %" PRIu64 "-byte allocation"
#define BYTES_OF(history, first, end) (first) - (history)->begin, (end) - 1 - (history)->begin, (history)->size

// Sparse accesses never replace one another, so a stream's oldest ones are merged to keep memory flat.
enum { MAX_SPARSE_RECORDS = 16, MAX_SPARSE_GAPS = 256 };
// Nor do value writes, since a wait may end on an earlier one. Beyond this many, the oldest is forgotten.
enum { MAX_SIGNAL_RECORDS = 16 };
// A loop that works its way through a buffer with no sync would otherwise take ever more memory, and time for each
// step.
enum { MAX_SEPARATE_RECORDS = 1024 };

static const char *verb(unsigned usage)
{
    return usage_modifies(usage) ? "writes" : "reads";
}

static const char *participle(unsigned usage)
{
    return usage_modifies(usage) ? "writing" : "reading";
}

static Extent extent_of(const Access *access)
{
    return (Extent){&access->region, access->footprint};
}

static IntervalTree *tree_of(const Access *access)
{
    return usage_modifies(access->usage) ? &access->history->writes : &access->history->reads;
}

static Finding finding_against(Rule rule, Origin origin, const Record *record)
{
    return (Finding){.rule = rule,
                     .origin = origin,
                     .related = {{"launched", record->origin}, {"allocated", record->access.history->allocated}}};
}

// A callback may rightly have changed the bytes, so none must have run since the digest was taken.
static void check_digest(Record *record, Origin origin)
{
    if (record->has_digest && record->callbacks_seen == loans_begun() && record->digest != pinned_digest(record)) {
        Finding finding = finding_against(RULE_MISSING_SYNC, origin, record);
        finding.fix = "synchronise the stream before the host changes the source of the copy";
        finding_raise(&finding,
                      "before this %s, the host changed some of " BYTES " while %s on %s could still read them",
                      origin.call, BYTES_OF(record->access.history, record->span.begin, record->span.end),
                      record->origin.call, record->stamp.actor->name);
    }
    record->has_digest = false;
}

// Leaves the pages as they are.
static void forget(Record *record)
{
    interval_remove(tree_of(&record->access), &record->span);
    if (!usage_modifies(record->access.usage)) {
        interval_remove(&record->stamp.actor->reads, &record->own_span);
    }
    loans_forget(record);
    list_remove(&record->stamp.actor->records, &record->of_actor);
    footprint_release(record->access.footprint);
    stamp_release(&record->stamp);
    free(record);
}

static void retire(Record *record)
{
    History *history = record->access.history;
    Range span = {record->span.begin, record->span.end};
    forget(record);
    pinned_refresh(history, span.begin, span.end);
}

static bool is_plain(const Access *access)
{
    return access->region.axes == 0 && access->footprint == NULL && !access->is_signal &&
           access->history->host_bytes == NULL;
}

// Widens a record that the same line left beside the access. Its earlier stamp can hide a race, but not invent one.
static bool extend_neighbour(const Access *access, const Stamp *stamp, Origin origin)
{
    IntervalTree *tree = tree_of(access);
    INTERVAL_FOR_EACH (Record, record, tree, access->region.begin - 1, access->region.end + 1) {
        if (record->stamp.actor != stamp->actor || record->origin.site != origin.site ||
            record->access.name != access->name || !is_plain(&record->access)) {
            continue;
        }
        uint64_t begin = MIN(record->span.begin, access->region.begin);
        uint64_t end = MAX(record->span.end, access->region.end);
        record->access.region = region_of_range(begin, end - begin);
        interval_remove(tree, &record->span);
        interval_insert(tree, &record->span, begin, end);
        if (!usage_modifies(access->usage)) {
            interval_remove(&stamp->actor->reads, &record->own_span);
            interval_insert(&stamp->actor->reads, &record->own_span, begin, end);
        }
        return true;
    }
    return false;
}

static void remember(const Access *access, const Stamp *stamp, Origin origin)
{
    History *history = access->history;
    const Region *region = &access->region;
    if (stamp->actor->records.count >= MAX_SEPARATE_RECORDS && is_plain(access) &&
        extend_neighbour(access, stamp, origin)) {
        return;
    }
    Record *record = malloc(sizeof(*record));
    if (record != NULL) {
        *record = (Record){.access = *access, .stamp = stamp_copy(stamp), .origin = origin};
        footprint_share(access->footprint);
        interval_insert(tree_of(access), &record->span, region->begin, region->end);
        list_append(&stamp->actor->records, &record->of_actor);
        loans_admit(record);
        history->has_been_used = true;
    }
    if (record != NULL && !usage_modifies(access->usage)) {
        interval_insert(&stamp->actor->reads, &record->own_span, region->begin, region->end);
        if (history->host_bytes != NULL && access->footprint == NULL && !loans_are_open() &&
            interval_first(&history->writes, region->begin, region->end) == NULL) {
            record->has_digest = true;
            record->digest = pinned_digest(record);
            record->callbacks_seen = loans_begun();
        }
    }
    pinned_refresh(history, region->begin, region->end);
}

// `stamp` is NULL for the host.
static void report_conflict(const Access *access, const Stamp *stamp, Origin origin, const Record *record)
{
    static const char race[] = "%s on %s %s " BYTES " as %s, and nothing orders it after %s on %s, which %s them as %s";
    static const char unsynchronised[] = "%s %s " BYTES " as %s, while %s on %s may still be %s them as %s";
    const Access *other = &record->access;
    if ((access->is_signal && other->is_signal) || !region_overlaps(&access->region, &other->region)) {
        return;
    }
    uint64_t first = MAX(access->region.begin, other->region.begin);
    uint64_t end = MIN(access->region.end, other->region.end);
    char message[MAX_MESSAGE_BYTES];
    if (stamp != NULL) {
        (void)snprintf(message, sizeof(message), race, origin.call, stamp->actor->name, verb(access->usage),
                       BYTES_OF(access->history, first, end), access->name, record->origin.call,
                       record->stamp.actor->name, verb(other->usage), other->name);
    } else {
        (void)snprintf(message, sizeof(message), unsynchronised, origin.call, verb(access->usage),
                       BYTES_OF(access->history, first, end), access->name, record->origin.call,
                       record->stamp.actor->name, participle(other->usage), other->name);
    }
    Finding finding = finding_against(stamp != NULL ? RULE_STREAM_RACE : RULE_MISSING_SYNC, origin, record);
    if (stamp == NULL) {
        finding.fix = "call aclrtSynchronizeStream on that stream first; a blocking call waits for no stream";
    }
    raise_if_shared(extent_of(access), extent_of(other), &finding, stamp != NULL ? race : unsynchronised, message);
}

// Thins out the earlier records that a new access comes after.
typedef struct Pruner {
    const Access *access;
    const Stamp *stamp;
    Record *oldest_sparse, *second_sparse, *oldest_signal;
    int sparse_count, signal_count;
} Pruner;

// Whatever would conflict with a record that the access covers conflicts with the access too.
static void prune(Pruner *pruner, Record *record)
{
    const Access *access = pruner->access;
    if (access->is_signal && record->access.is_signal) {
        if (pruner->signal_count++ == 0) {
            pruner->oldest_signal = record;
        }
    } else if (access->footprint == NULL) {
        if (region_covers(&access->region, &record->access.region)) {
            forget(record);
        }
    } else if (record->access.footprint != NULL && record->stamp.actor == pruner->stamp->actor &&
               record->access.usage == access->usage && region_equals(&record->access.region, &access->region)) {
        if (pruner->sparse_count < 2) {
            *(pruner->sparse_count == 0 ? &pruner->oldest_sparse : &pruner->second_sparse) = record;
        }
        pruner->sparse_count++;
    }
}

static void finish_pruning(Pruner *pruner)
{
    if (pruner->signal_count >= MAX_SIGNAL_RECORDS) {
        forget(pruner->oldest_signal);
    }
    if (pruner->sparse_count >= MAX_SPARSE_RECORDS &&
        footprint_merge(pruner->oldest_sparse->access.footprint, pruner->second_sparse->access.footprint)) {
        forget(pruner->second_sparse);
    }
}

static void judge_against(IntervalTree *records, Pruner *pruner, Origin origin)
{
    const Access *access = pruner->access;
    INTERVAL_FOR_EACH (Record, record, records, access->region.begin, access->region.end) {
        if (record->has_digest && region_overlaps(&access->region, &record->access.region)) {
            check_digest(record, origin); // This write is about to change the bytes.
        }
        if (!stamp_precedes(&record->stamp, pruner->stamp)) {
            report_conflict(access, pruner->stamp, origin, record);
        } else if (usage_modifies(access->usage)) {
            prune(pruner, record);
        }
    }
}

// Only the stream's own reads are looked at, so that a thousand streams can share an input.
static void prune_own_reads(Pruner *pruner, Origin origin)
{
    const Region *region = &pruner->access->region;
    for (Interval *span = interval_first(&pruner->stamp->actor->reads, region->begin, region->end), *next = NULL;
         span != NULL; span = next) {
        next = interval_next(span, region->begin, region->end);
        Record *record = CONTAINER_OF(span, Record, own_span);
        if (record->has_digest && region_covers(region, &record->access.region)) {
            check_digest(record, origin);
        }
        prune(pruner, record);
    }
}

static void judge(const Access *access, const Stamp *stamp, Origin origin)
{
    Pruner pruner = {.access = access, .stamp = stamp};
    judge_against(&access->history->writes, &pruner, origin);
    if (usage_modifies(access->usage)) {
        judge_against(&access->history->reads, &pruner, origin);
    } else {
        prune_own_reads(&pruner, origin);
    }
    finish_pruning(&pruner);
    remember(access, stamp, origin);
}

static void check_written(const Access *access, Origin origin)
{
    static const char unwritten[] = "%s reads %s, but nothing has written " BYTES;
    History *history = access->history;
    Range gaps[MAX_SPARSE_GAPS];
    size_t count =
        written_gaps(&history->written, &access->region, gaps, access->footprint != NULL ? COUNT_OF(gaps) : 1);
    // Bytes past the end are out of bounds, and reported as that.
    if (count == 0 || gaps[0].begin >= history->begin + history->size) {
        return;
    }
    Finding finding = {
        .rule = RULE_UNINITIALIZED_READ, .origin = origin, .related = {{"allocated", history->allocated}}};
    if (access->footprint == NULL) {
        finding_raise(&finding, unwritten, origin.call, access->name, BYTES_OF(history, gaps[0].begin, gaps[0].end));
        return;
    }
    char message[MAX_MESSAGE_BYTES];
    (void)snprintf(message, sizeof(message), "%s reads elements of %s that nothing has written, among " BYTES,
                   origin.call, access->name, BYTES_OF(history, gaps[0].begin, gaps[count - 1].end));
    raise_if_touched(access->footprint, gaps, count, &finding, unwritten, message);
}

static void report_free(Origin free, const Access *access, const Stamp *stamp, Origin launch, const Region *freed)
{
    static const char in_flight[] = "%s releases " BYTES " while %s on %s may still be %s them as %s";
    char message[MAX_MESSAGE_BYTES];
    (void)snprintf(
        message, sizeof(message), in_flight, free.call,
        BYTES_OF(access->history, MAX(freed->begin, access->region.begin), MIN(freed->end, access->region.end)),
        launch.call, stamp->actor->name, participle(access->usage), access->name);
    Finding finding = {.rule = RULE_FREE_IN_FLIGHT,
                       .origin = free,
                       .related = {{"launched", launch}, {"allocated", access->history->allocated}}};
    raise_if_shared(extent_of(access), (Extent){freed, NULL}, &finding, in_flight, message);
}

void accesses_judge(const Access *accesses, size_t count, const Stamp *stamp, Origin origin)
{
    for (const Access *access = accesses; access < accesses + count; access++) {
        History *history = access->history;
        if (history != NULL && history->freed.call == NULL && history->host_bytes == NULL &&
            (access->usage & (USAGE_READ | USAGE_COPIED)) == USAGE_READ) {
            check_written(access, origin);
        }
    }
    for (const Access *access = accesses; access < accesses + count; access++) {
        if (access->history == NULL) {
            continue;
        }
        if (access->history->freed.call != NULL) { // The task stood behind a wait until now.
            report_free(access->history->freed, access, stamp, origin, &access->region);
            continue;
        }
        judge(access, stamp, origin);
        if (access->usage & USAGE_WRITE) {
            written_add(&access->history->written, &access->region);
        }
    }
}

void access_judge_alias(const Access *access, const Stamp *stamp, Origin origin)
{
    IntervalTree *trees[] = {&access->history->writes, &access->history->reads};
    for (int i = 0; i <= usage_modifies(access->usage); i++) {
        INTERVAL_FOR_EACH (Record, record, trees[i], access->region.begin, access->region.end) {
            if (!stamp_precedes(&record->stamp, stamp)) {
                report_conflict(access, stamp, origin, record);
            }
        }
    }
    if (access->usage & USAGE_WRITE) {
        written_add(&access->history->written, &access->region);
    }
}

static void judge_host_against(Call *call, const Access *access, IntervalTree *records)
{
    INTERVAL_FOR_EACH (Record, record, records, access->region.begin, access->region.end) {
        record->has_digest = false;
        if (!stamp_precedes(&record->stamp, NULL) && !loan_covers(record)) {
            report_conflict(access, NULL, call_origin(call), record);
        }
    }
}

void access_judge_now(Call *call, const Access *access)
{
    if (access->history == NULL || !settings()->check) {
        return;
    }
    access->history->has_been_used = true;
    judge_host_against(call, access, &access->history->writes);
    if (usage_modifies(access->usage)) {
        judge_host_against(call, access, &access->history->reads);
        written_add(&access->history->written, &access->region);
    }
}

bool access_judge_fault(History *history, uint64_t address, const Site *site)
{
    PageState state = pinned_page_state(history, address);
    if (state == PAGE_OPEN) {
        return false; // Another thread has opened it meanwhile.
    }
    bool reported = false;
    uint64_t byte = MIN(address, history->begin + history->size - 1);
    INTERVAL_FOR_EACH (Record, record, state == PAGE_CLOSED ? &history->writes : &history->reads, byte, byte + 1) {
        if (!pinned_protects(record, byte)) {
            continue;
        }
        if (loan_covers(record)) {
            loan_take(record);
            continue;
        }
        Finding finding = finding_against(RULE_MISSING_SYNC, (Origin){"host access", site}, record);
        finding_raise(
            &finding,
            "the host %s byte %" PRIu64 " of a %" PRIu64 "-byte allocation that %s on %s may still be %s as %s",
            state == PAGE_CLOSED ? "touches" : "writes", address - history->begin, history->size, record->origin.call,
            record->stamp.actor->name, participle(record->access.usage), record->access.name);
        reported = true;
        record->exposed = true;
        record->has_digest = false;
        pinned_refresh(history, record->span.begin, record->span.end);
    }
    if (pinned_page_state(history, address) == state) {
        pinned_open(history); // Nothing accounts for the protection, and the access must go on.
    }
    return reported;
}

void access_judge_free(Call *call, History *history, uint64_t begin, uint64_t end)
{
    Region freed = region_of_range(begin, end - begin);
    IntervalTree *trees[] = {&history->writes, &history->reads};
    for (size_t i = 0; i < COUNT_OF(trees); i++) {
        INTERVAL_FOR_EACH (Record, record, trees[i], begin, end) {
            if (call != NULL && !stamp_precedes(&record->stamp, NULL)) {
                report_free(call_origin(call), &record->access, &record->stamp, record->origin, &freed);
            }
            if (region_covers(&freed, &record->access.region)) {
                retire(record);
            }
        }
    }
    written_remove(&history->written, begin, end);
}

void history_clear(History *history)
{
    pinned_open(history);
    written_clear(&history->written);
    access_judge_free(NULL, history, 0, UINT64_MAX);
}

static void synchronise_actor(Call *call, Actor *actor, uint64_t epoch)
{
    actor->synchronised = MAX(actor->synchronised, epoch);
    LIST_FOR_EACH (Record, record, &actor->records, of_actor) {
        if (record->stamp.epoch > actor->synchronised) {
            break;
        }
        if (record->has_digest && call != NULL) {
            check_digest(record, call_origin(call));
        }
        retire(record);
    }
}

void access_synchronise(Call *call, const Stamp *stamp)
{
    TRACE(trace_synchronise(call, stamp));
    synchronise_actor(call, stamp->actor, stamp->epoch);
    for (size_t i = 0; stamp->clock != NULL && i < stamp->clock->count; i++) {
        synchronise_actor(call, stamp->clock->ticks[i].actor, stamp->clock->ticks[i].epoch);
    }
}

// Whether the record is of a write that can end a wait. What a copy or a kernel stores is not known, unless the waiter
// itself queued it to clear the word.
static bool may_release(const Record *record, ValueTest passes, const void *context, const Stamp *waiter)
{
    if (!record->access.is_signal) {
        return !stamp_precedes(&record->stamp, waiter);
    }
    INTERVAL_FOR_EACH (Record, later, &record->access.history->writes, record->span.begin, record->span.end) {
        if (later != record && stamp_precedes(&record->stamp, &later->stamp) && stamp_precedes(&later->stamp, waiter)) {
            return false; // It is overwritten before the wait begins.
        }
    }
    return passes(record->access.value, context);
}

Signalled access_await_value(History *history, uint64_t address, ValueTest passes, const void *context, Stamp *waiter)
{
    Signalled result = SIGNAL_NO_WRITER;
    const Record *releasers[2 * MAX_SIGNAL_RECORDS];
    size_t count = 0;
    INTERVAL_FOR_EACH (Record, record, &history->writes, address, address + sizeof(uint64_t)) {
        result = SIGNAL_NOT_YET;
        if (count < COUNT_OF(releasers) && may_release(record, passes, context, waiter)) {
            releasers[count++] = record;
        }
    }
    // Of values that are written in turn, the first that passes ends the wait.
    for (size_t i = 0; i < count; i++) {
        bool is_first = true;
        for (size_t j = 0; j < count && is_first; j++) {
            is_first = j == i || !releasers[j]->access.is_signal ||
                       !stamp_precedes(&releasers[j]->stamp, &releasers[i]->stamp);
        }
        if (is_first) {
            stamp_join(waiter, &releasers[i]->stamp);
        }
    }
    return count > 0 ? SIGNAL_GIVEN : result;
}
