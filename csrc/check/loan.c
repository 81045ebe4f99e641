#include "check/loan.h"

#include "check/pinned.h"
#include "check/record.h"

// Each costs two system calls for every callback, so the pages of any more stay open.
enum { MAX_RETURNED = 16 };
// Each may cost two of the 65,530 mappings that a process has, and the program needs some too.
enum { MAX_GUARDING = 4096 };

static List loans;
static List guarding, lent; // records that protect pages
static uint64_t begun;
static _Thread_local const Loan *own;

// The host has synchronised with the callback by now, so only the record's own clock can tell.
static bool follows(const Record *record, const Stamp *callback)
{
    const Clock *clock = record->stamp.clock;
    for (size_t i = 0; clock != NULL && i < clock->count; i++) {
        if (clock->ticks[i].actor == callback->actor) {
            return clock->ticks[i].epoch >= callback->epoch;
        }
    }
    return record->stamp.actor == callback->actor;
}

static bool is_wanted(const Record *record)
{
    LIST_FOR_EACH (Loan, loan, &loans, link) {
        if (follows(record, loan->stamp)) {
            return true;
        }
    }
    return false;
}

void loans_forget(Record *record)
{
    if (record->loan_list != NULL) {
        list_remove(record->loan_list, &record->of_loans);
    }
    record->loan_list = NULL;
}

static void move(Record *record, List *list)
{
    loans_forget(record);
    list_append(list, &record->of_loans);
    record->loan_list = list;
    record->exposed = list == &lent;
}

void loans_admit(Record *record)
{
    record->is_first_download = usage_modifies(record->access.usage) && !record->access.history->has_been_used;
    if (!pinned_covers_pages(record)) {
        return;
    }
    if (guarding.count < MAX_GUARDING) {
        move(record, !record->is_first_download && is_wanted(record) ? &lent : &guarding);
    } else {
        record->exposed = true;
    }
}

void loan_take(Record *record)
{
    move(record, &lent);
    pinned_refresh(record->access.history, record->span.begin, record->span.end);
}

void loan_begin(Loan *loan, const Stamp *stamp)
{
    *loan = (Loan){.stamp = stamp, .outer = own};
    list_append(&loans, &loan->link);
    own = loan;
    begun++;
    LIST_FOR_EACH (Record, record, &guarding, of_loans) {
        if (!record->exposed && !record->is_first_download && follows(record, stamp)) {
            loan_take(record);
        }
    }
}

void loan_end(Loan *loan)
{
    list_remove(&loans, &loan->link);
    own = loan->outer;
    int returned = 0;
    LIST_FOR_EACH (Record, record, &lent, of_loans) {
        if (is_wanted(record)) {
            continue;
        }
        if (returned++ < MAX_RETURNED) {
            move(record, &guarding);
            pinned_refresh(record->access.history, record->span.begin, record->span.end);
        } else {
            loans_forget(record);
        }
    }
}

bool loan_covers(const Record *record)
{
    return own != NULL && follows(record, own->stamp);
}

bool loans_are_open(void)
{
    return loans.count > 0;
}

uint64_t loans_begun(void)
{
    return begun;
}
