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
// For a binding that knows better than the native stack where its thread is. The query may give NULL.
void fault_set_site_query(const void *(*query)(void));
