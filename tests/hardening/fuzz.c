// Calls the whole API in any order, with live, stale, foreign, null and huge arguments: `fuzz SEED CALLS`.
// fuzz_calls.py writes one function for each of the API's, from the pieces here.
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "aclsim/aclsim.h"
#include "fuzz.h"

enum { REMEMBERED = 8, CALLS_PER_LIFE = 2000, PAGE = 4096, HOST_BYTES = 16 * PAGE, CELLS = 16, CELL_WORDS = 2048 };

// Further than any 32-bit count or pitch reaches, so that an overrun of the host buffer faults and harms nothing.
#define GUARD_BYTES (UINT64_C(1) << 41)

static void *pools[MAX_KINDS][REMEMBERED];
static char *host;
static uint64_t *cells[CELLS];
static size_t next_cell;

static bool rarely(void)
{
    return below(24) == 0;
}

int64_t any_integer(void)
{
    static const int64_t usual[] = {0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 8, 64, PAGE, 2 << 20};
    static const int64_t odd[] = {-1,   -2,        5,         9,          26,        32,        33,
                                  1000, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN, INT64_C(1) << 62};
    return below(12) == 0 ? odd[below(COUNT_OF(odd))] : usual[below(COUNT_OF(usual))];
}

int64_t any_size(void)
{
    static const int64_t usual[] = {8, 64, 64, PAGE, PAGE, 2 << 20, 2 << 20};
    return below(5) == 0 ? any_integer() : usual[below(COUNT_OF(usual))];
}

double any_real(void)
{
    static const double values[] = {0, 1, 2, 0.5, -1, 1e30, INFINITY, -INFINITY, NAN};
    return values[below(COUNT_OF(values))];
}

static void *garbage(void)
{
    void *const values[] = {NULL, NULL, (void *)8, (void *)UINTPTR_MAX, host + HOST_BYTES, pools[below(MAX_KINDS)][0]};
    return values[below(COUNT_OF(values))];
}

void *any_handle(int kind)
{
    return rarely() ? garbage() : pools[kind][below(2) == 0 ? 0 : below(REMEMBERED)];
}

void keep(int kind, const void *handle)
{
    if (handle != NULL) {
        pools[kind][below(REMEMBERED)] = pools[kind][0];
        pools[kind][0] = (void *)handle;
    }
}

void *any_memory(void)
{
    uintptr_t address = (uintptr_t)(below(6) == 0 ? host : any_handle(MEMORY_KIND));
    return (void *)(address + (below(6) == 0 ? 8 * below(PAGE / 4) + rarely() : 0));
}

// Cells end at a page that faults, since a count may be wrong by any amount.
void *any_cell(int kind)
{
    if (below(60) == 0) {
        return garbage();
    }
    uint64_t *cell = cells[next_cell++ % CELLS];
    memset(cell, 0, CELL_WORDS * sizeof(*cell));
    for (int i = 0; i < 10 && kind != ZEROS; i++) {
        cell[i] = kind == INTEGERS ? (rarely() ? (uint64_t)any_integer() : 1 + below(3)) : (uintptr_t)any_handle(kind);
    }
    return cell;
}

void keep_from_cell(int kind, aclError status, const void *cell)
{
    for (int i = 0; status == ACL_SUCCESS && i < CELLS; i++) {
        if (cell == cells[i]) {
            keep(kind, (void *)cells[i][0]);
        }
    }
}

aclrtPhysicalMemProp *any_properties(void)
{
    static aclrtPhysicalMemProp properties;
    properties =
        (aclrtPhysicalMemProp){.memAttr = ACL_HBM_MEM_HUGE, .location = {rarely(), ACL_MEM_LOCATION_TYPE_DEVICE}};
    return rarely() ? any_cell(INTEGERS) : &properties;
}

char *any_string(void)
{
    static char *const values[] = {"", "", "runtime", "/", "ij,jk->ik", "BNSD"};
    return rarely() ? garbage() : values[below(COUNT_OF(values))];
}

static void do_nothing(void)
{
}

Callback any_callback(void)
{
    return rarely() ? NULL : do_nothing;
}

uint64_t any_thread(void)
{
    return rarely() ? 1 : (uint64_t)pthread_self();
}

static char *map_guarded(size_t bytes, size_t guard)
{
    char *range = mmap(NULL, PAGE + bytes + guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    MUST(range == MAP_FAILED || mprotect(range + PAGE, bytes, PROT_READ | PROT_WRITE) != 0);
    return range + PAGE;
}

int main(int argc, char **argv)
{
    MUST(argc != 3);
    seed_thread(strtoull(argv[1], NULL, 10));
    host = map_guarded(HOST_BYTES, GUARD_BYTES);
    for (int i = 0; i < CELLS; i++) {
        cells[i] = (uint64_t *)map_guarded(CELL_WORDS * sizeof(uint64_t), (size_t)4 * PAGE);
    }
    uint64_t total_weight = 0;
    for (size_t i = 0; i < target_count; i++) {
        total_weight += targets[i].weight;
    }
    long successes = 0;
    for (long call = 0, calls = strtol(argv[2], NULL, 10); call < calls; call++) {
        if (call % CALLS_PER_LIFE == 0) {
            static const char *const schedules[] = {"eager", "lazy", "random"};
            setenv("PYACL_SIM_SCHEDULE", schedules[below(COUNT_OF(schedules))], 1);
            MUST(aclsimReset() || aclInit(NULL) || aclrtSetDevice(0));
        }
        const Target *target = targets;
        for (uint64_t rest = below(total_weight); rest >= target->weight; target++) {
            rest -= target->weight;
        }
        successes += target->call();
    }
    MUST(aclsimReset());
    printf("%ld\n", successes);
    return EXIT_SUCCESS;
}
