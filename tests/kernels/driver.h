// What the C drivers share. Each is one program, which prints its failures and exits with 1 if there were any.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "base/macros.h"
#include "base/settings.h"

static Settings test_settings = {.threads = 3};
static _Atomic int failures;

const Settings *settings(void)
{
    return &test_settings;
}

#define EXPECT(condition, ...)                                                                                         \
    do {                                                                                                               \
        bool holds = (condition);                                                                                      \
        if (!holds && failures++ < 20) {                                                                               \
            printf("%s:%d: ", __FILE__, __LINE__);                                                                     \
            printf(__VA_ARGS__);                                                                                       \
            printf("\n");                                                                                              \
        }                                                                                                              \
    } while (0)

static inline uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static inline int64_t random_below(int64_t limit)
{
    return (int64_t)(random_bits() % (uint64_t)limit);
}

// From -1 to 1.
static inline float random_signed(void)
{
    return (float)((double)(random_bits() >> 11) * 0x1p-52 - 1);
}

// A buffer at an odd address that ends with its allocation, so that a sanitizer sees any overrun.
static inline char *misaligned(int64_t bytes)
{
    char *allocation = calloc(bytes + 1, 1);
    if (allocation == NULL) {
        abort();
    }
    return allocation + 1;
}

static inline void release(const void *buffer)
{
    free((char *)buffer - 1);
}
