// Where findings go: standard error, and a JSON file that is complete at every moment, so that a crash loses nothing.
#pragma once

#include <sys/types.h>

#include "check/finding.h"

#define REPORT_OPENING "{\"format\": 1, \"findings\": ["
#define REPORT_CLOSING "\n]}\n"

typedef struct ReportEntry {
    Text json;          // empty if the host was out of memory
    off_t count_offset; // in the file; 0 if the entry is not there
} ReportEntry;

// Follows the settings: starts an empty report if they name a file that is not the current one.
void report_open(void);
// In the child of a fork: leaves the parent's file to the parent.
void report_disown(void);

void report_add(ReportEntry *entry, const Finding *finding, const char *message);
void report_set_count(ReportEntry *entry, uint64_t count);
