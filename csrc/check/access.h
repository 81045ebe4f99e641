// Who used which bytes of an allocation, and whether anything orders them: the rules missing-sync, stream-race,
// free-in-flight and uninitialized-read.
#pragma once

#include "check/call.h"
#include "check/footprint.h"
#include "check/order.h"
#include "check/usage.h"
#include "check/written.h"

// What the checker keeps for one allocation. Addresses are the program's.
typedef struct History {
    uint64_t begin, size;
    Origin allocated, freed;
    IntervalTree reads, writes; // accesses that the host has not synchronised with
    Written written;
    const char *host_bytes; // for memory that the host can touch: where the library reads it without faulting
    bool protectable;       // it has pages of its own, which `host_bytes` aliases
    uint8_t *page_states;
    bool has_been_used; // by a copy or a kernel
} History;

typedef struct Access {
    History *history;
    Region region;
    unsigned usage;
    const char *name;     // the parameter's
    Footprint *footprint; // with USAGE_SPARSE
    uint32_t element_bytes;
    aclDataType dtype; // of an operator's operand
    bool is_signal;    // it stores `value` for a value wait
    uint64_t value;
} Access;

// Judges and records the accesses of one task. Those without a history are skipped.
void accesses_judge(const Access *accesses, size_t count, const Stamp *stamp, Origin origin);
// Judges a task's access as it appears at a second mapping of its memory, and records nothing.
void access_judge_alias(const Access *access, const Stamp *stamp, Origin origin);
// Judges an access that is over when the call returns.
void access_judge_now(Call *call, const Access *access);
// Judges a load or store that faulted on a protected page, and opens the page. Says whether it was a finding.
bool access_judge_fault(History *history, uint64_t address, const Site *site);
// Judges the release of some bytes, and forgets what was done to them.
void access_judge_free(Call *call, History *history, uint64_t begin, uint64_t end);
void history_clear(History *history);

// The host now knows that this task has finished. `call` is NULL if it learns so through a callback.
void access_synchronise(Call *call, const Stamp *stamp);

typedef enum Signalled { SIGNAL_NO_WRITER, SIGNAL_NOT_YET, SIGNAL_GIVEN } Signalled;
typedef bool (*ValueTest)(uint64_t word, const void *context);

// Orders `waiter` after the first unsynchronised writes to a word that may pass the test.
Signalled access_await_value(History *history, uint64_t address, ValueTest passes, const void *context, Stamp *waiter);
