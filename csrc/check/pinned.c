#include "check/pinned.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/hash_table.h"
#include "base/os.h"
#include "check/fault.h"
#include "check/guard.h"

static size_t page_count(const History *history)
{
    return CEIL_DIV(history->size, os_page_bytes());
}

// The pages on which the record covers all of the allocation. A system call fails on a protected page, so the others,
// where the program may rightly be using neighbouring bytes, stay open.
static Range covered_pages(const Record *record)
{
    const History *history = record->access.history;
    if (!history->protectable || record->access.region.axes > 0 || record->access.footprint != NULL) {
        return (Range){0, 0};
    }
    uint64_t page = os_page_bytes();
    uint64_t end = record->span.end - history->begin;
    Range pages = {CEIL_DIV(record->span.begin - history->begin, page),
                   end >= history->size ? page_count(history) : end / page};
    return pages.begin < pages.end ? pages : (Range){0, 0};
}

bool pinned_covers_pages(const Record *record)
{
    return covered_pages(record).end > 0;
}

bool pinned_protects(const Record *record, uint64_t address)
{
    Range pages = covered_pages(record);
    uint64_t page = (address - record->access.history->begin) / os_page_bytes();
    return !record->exposed && pages.begin <= page && page < pages.end;
}

PageState pinned_page_state(const History *history, uint64_t address)
{
    uint64_t page = (address - history->begin) / os_page_bytes();
    return history->page_states != NULL && page < page_count(history) ? history->page_states[page] : PAGE_OPEN;
}

static void demand(const History *history, const IntervalTree *records, PageState state, Range pages, uint8_t *wanted)
{
    uint64_t begin = history->begin + pages.begin * os_page_bytes();
    uint64_t end = history->begin + pages.end * os_page_bytes();
    INTERVAL_FOR_EACH (Record, record, records, begin, end) {
        Range covered = covered_pages(record);
        covered = (Range){MAX(covered.begin, pages.begin), MIN(covered.end, pages.end)};
        if (!record->exposed && covered.begin < covered.end) {
            memset(wanted + covered.begin, (int)state, covered.end - covered.begin);
        }
    }
}

void pinned_open(History *history)
{
    if (history->page_states != NULL) {
        mprotect((void *)history->begin, page_count(history) * os_page_bytes(), PROT_READ | PROT_WRITE);
        free(history->page_states);
        history->page_states = NULL;
    }
    history->protectable = false;
}

static void apply(History *history, Range pages, const uint8_t *wanted)
{
    static const int protections[] = {
        [PAGE_OPEN] = PROT_READ | PROT_WRITE, [PAGE_READ_ONLY] = PROT_READ, [PAGE_CLOSED] = PROT_NONE};
    uint8_t *states = history->page_states;
    for (uint64_t first = pages.begin, end = first + 1; first < pages.end; first = end++) {
        if (states[first] == wanted[first]) {
            continue;
        }
        while (end < pages.end && wanted[end] == wanted[first]) {
            end++;
        }
        if (wanted[first] != PAGE_OPEN) {
            fault_install();
        }
        void *address = (void *)(history->begin + first * os_page_bytes());
        if (mprotect(address, (end - first) * os_page_bytes(), protections[wanted[first]]) != 0) {
            pinned_open(history); // The process has too many mappings.
            return;
        }
        memset(states + first, wanted[first], end - first);
    }
}

void pinned_refresh(History *history, uint64_t begin, uint64_t end)
{
    if (!history->protectable) {
        return;
    }
    size_t count = page_count(history);
    if (history->page_states == NULL) {
        history->page_states = calloc(2, count); // The second half is room to work in.
    }
    Range pages = {(begin - history->begin) / os_page_bytes(), CEIL_DIV(end - history->begin, os_page_bytes())};
    pages.end = MIN(pages.end, count);
    if (history->page_states == NULL || pages.begin >= pages.end) {
        return;
    }
    uint8_t *wanted = history->page_states + count;
    memset(wanted + pages.begin, PAGE_OPEN, pages.end - pages.begin);
    demand(history, &history->reads, PAGE_READ_ONLY, pages, wanted);
    demand(history, &history->writes, PAGE_CLOSED, pages, wanted);
    apply(history, pages, wanted);
}

// Another thread may be storing to these bytes: that is what the digest is to find.
static uint64_t digest_range(uint64_t digest, const History *history, uint64_t begin, uint64_t end)
{
    const char *bytes = history->host_bytes + (begin - history->begin);
    return begin < end && guard_readable(bytes, end - begin) ? hash_bytes(digest, bytes, end - begin) : digest;
}

uint64_t pinned_digest(const Record *record)
{
    const History *history = record->access.history;
    const Region *region = &record->access.region;
    Range pages = covered_pages(record);
    uint64_t digest = 0;
    if (pages.begin < pages.end) {
        digest = digest_range(digest, history, region->begin, history->begin + pages.begin * os_page_bytes());
        return digest_range(digest, history, history->begin + pages.end * os_page_bytes(), region->end);
    }
    for (uint64_t i = 0, runs = region_run_count(region); i < runs; i++) {
        uint64_t begin = region_run_begin(region, i);
        digest = digest_range(digest, history, begin, begin + region->run);
    }
    return digest;
}
