// The chips that can be simulated.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Soc {
    const char *name;
    int cube_cores;
    int vector_cores;
    int ai_cpus;
    int architecture;
    uint64_t memory_bytes;
    uint64_t l2_bytes;
    uint64_t unified_buffer_bytes;
} Soc;

// NULL past the last. The first is the default.
const Soc *soc_at(size_t index);
