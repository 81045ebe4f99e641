// The handler for memory faults. It takes those of the simulator's own memory and passes on all others.
#pragma once

#include "check/finding.h"

typedef struct FaultOwner {
    // Needs no lock.
    bool (*owns)(uint64_t address);
    // Under the lock: reports the access, and says whether it can now be tried again.
    bool (*handle)(uint64_t address, const Site *site);
} FaultOwner;

// Puts the handler first, also when another has been installed over it since.
void fault_install(void);
void fault_set_owner(const FaultOwner *owner);

typedef struct Crash {
    int signal;
    uintptr_t address;
    const Site *site;
} Crash;

// As fault_install, and takes SIGFPE too.
void fault_install_for_tries(void);
// Runs the user's code, not under the lock. False, with `crash` filled, if that was abandoned at a fault.
bool fault_try(void (*run)(void *), void *argument, Crash *crash);

// For a binding that knows better than the native stack where its thread is. The query may give NULL.
void fault_set_site_query(const void *(*query)(void));
