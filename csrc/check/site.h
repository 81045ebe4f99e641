// Call stacks in the user's program: cheap to capture, and turned into source lines only on demand.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/hash_table.h"

enum { MAX_SITE_DEPTH = 16 };

typedef struct Frame {
    const char *file, *function; // NULL where the program has no debug information
    int line;
    const char *module; // for native code
    uint64_t offset;
} Frame;

// Interned, and alive as long as the process. Innermost frames come first.
typedef struct Site {
    HashLink link;
    bool resolved;
    size_t frame_count;
    Frame *frames;
    size_t depth;
    uintptr_t return_addresses[];
} Site;

// These give NULL if the host is out of memory.
const Site *site_of_addresses(const uintptr_t *return_addresses, size_t depth);
const Site *site_of_frames(const Frame *frames, size_t count);

// The source frames of a site, which may be NULL. The first call for a native site is slow.
const Frame *site_frames(const Site *site, size_t *count);
