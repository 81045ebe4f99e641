// What the hardening programs share.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "acl/acl.h"

// Ends the program unless the expression is 0.
#define MUST(expression) must((expression), #expression, __LINE__)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline void must(long long result, const char *expression, int line)
{
    if (result != 0) {
        const char *reason = aclGetRecentErrMsg();
        (void)fprintf(stderr, "line %d: %s gave %lld\n%s", line, expression, result, reason != NULL ? reason : "");
        abort();
    }
}

static _Thread_local uint64_t random_state;

static inline void seed_thread(uint64_t seed)
{
    random_state = seed;
}

static inline uint64_t below(uint64_t bound)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 24) % bound;
}
