// Small things that C lacks.
#pragma once

#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

// These evaluate their arguments twice.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CEIL_DIV(value, unit) (((value) + (unit) - 1) / (unit))
#define ROUND_UP(value, unit) (CEIL_DIV(value, unit) * (unit))
#define ROUND_DOWN(value, unit) ((value) / (unit) * (unit))
