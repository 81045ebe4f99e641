// A string that grows. Zeroed memory is an empty one.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/macros.h"

typedef struct Text {
    char *data;
    size_t length, capacity;
    bool failed; // The host ran out of memory, and something is missing.
} Text;

void text_append(Text *text, const char *data, size_t bytes);
PRINTF_LIKE(2) void text_format(Text *text, const char *format, ...);
// Appends a JSON string, or null.
void text_quote(Text *text, const char *string);
// Appends all that can be read from a file, up to `limit` bytes. Gives 0 or an errno value, EFBIG past the limit.
int text_read(Text *text, int descriptor, size_t limit);
int text_read_file(Text *text, const char *path, size_t limit);
// Never NULL.
const char *text_string(const Text *text);
void text_free(Text *text);

// In a variadic function whose last named parameter is `format`: formats its arguments into an array.
#define FORMAT_ARGUMENTS(array, format)                                                                                \
    do {                                                                                                               \
        va_list arguments_;                                                                                            \
        va_start(arguments_, format);                                                                                  \
        (void)vsnprintf(array, sizeof(array), format, arguments_);                                                     \
        va_end(arguments_);                                                                                            \
    } while (0)
