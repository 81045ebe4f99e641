// Turns return addresses into source lines, with addr2line.
#pragma once

#include "check/site.h"

// A fresh array: inlined calls become frames of their own, and frames of the system and this library are left out.
Frame *symbols_resolve(const uintptr_t *return_addresses, size_t depth, size_t *count);
// Only the file that holds a return address, and the call's offset in it. NULL for the system and this library.
const char *symbols_module(uintptr_t return_address, uint64_t *offset);
