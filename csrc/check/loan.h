// A running callback holds back the tasks behind it, so it may use their host memory: itself, in a system call, or on
// threads of its own. Their pages are lent to it, which leaves them unprotected. Memory that has never held a copy's
// data is unlikely to interest it, so the first download into that is lent only if the callback touches it.
#pragma once

#include "base/list.h"
#include "check/order.h"

typedef struct Record Record;

typedef struct Loan {
    Link link;
    const Stamp *stamp; // of the callback
    const struct Loan *outer;
} Loan;

// Around a callback, on its thread.
void loan_begin(Loan *loan, const Stamp *stamp);
void loan_end(Loan *loan);
// Whether the record's task waits for the callback that this thread is running.
bool loan_covers(const Record *record);
void loan_take(Record *record);

bool loans_are_open(void);
uint64_t loans_begun(void);

// For each record, before its pages are protected and before it is freed.
void loans_admit(Record *record);
void loans_forget(Record *record);
