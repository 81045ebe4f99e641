// The fuzzer's sources of arguments.
#pragma once

#include "harness.h"

// Other kinds are the types of handle, numbered by fuzz_calls.py.
enum { ZEROS = -2, INTEGERS = -1, MEMORY_KIND = 0, MAX_KINDS = 40 };

typedef void (*Callback)(void);

typedef struct Target {
    bool (*call)(void); // says whether it succeeded
    uint64_t weight;
} Target;

extern const Target targets[];
extern const size_t target_count;

int64_t any_integer(void);
int64_t any_size(void);
double any_real(void);
void *any_handle(int kind);
void *any_memory(void);
// Room for a typed pointer, filled with values of this kind.
void *any_cell(int kind);
aclrtPhysicalMemProp *any_properties(void);
char *any_string(void);
Callback any_callback(void);
uint64_t any_thread(void);

// What a call has made is offered to later ones.
void keep(int kind, const void *handle);
void keep_from_cell(int kind, aclError status, const void *cell);
