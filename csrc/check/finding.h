// What the checker tells the user.
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#include "base/macros.h"

typedef enum Rule {
#define RULE(constant, id, severity, fix) RULE_##constant,
#include "check/rules.def"
#undef RULE
} Rule;

// A call stack in the user's program. Sites are interned and live as long as the process.
typedef struct Site Site;

// An API call that the program once made.
typedef struct Origin {
    const char *call;
    const Site *site;
} Origin;

typedef struct Related {
    const char *role; // "allocated", "launched", "freed", "created", "destroyed"...
    Origin origin;    // an entry whose call is NULL is left out
} Related;

enum { MAX_RELATED = 4 };

typedef struct Finding {
    Rule rule;
    Origin origin;
    Related related[MAX_RELATED];
    const char *fix; // NULL for the rule's usual one
} Finding;

// Reports a finding, or counts it if the same places have raised it before. Inside an API call, use call_report.
PRINTF_LIKE(2) void finding_raise(const Finding *finding, const char *format, ...);
