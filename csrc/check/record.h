// An access that the host has not synchronised with. Private to access.c, loan.c and pinned.c.
#pragma once

#include "check/access.h"

typedef struct Record {
    Interval span;     // in its history's reads or writes
    Interval own_span; // in its actor's reads
    Link of_actor;
    Access access;
    Stamp stamp;
    Origin origin;

    // For host memory.
    bool exposed;    // its pages are open although it is in flight
    List *loan_list; // if it covers pages: the lent records, or the others
    Link of_loans;
    bool is_first_download;
    bool has_digest; // of the bytes that an upload reads and no page protects
    uint64_t digest, callbacks_seen;
} Record;
