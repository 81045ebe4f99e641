#include "runtime/address_space.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/macros.h"
#include "base/os.h"
#include "base/settings.h"

#define MOST_BYTES (UINT64_C(1) << 42)
#define LEAST_BYTES (UINT64_C(1) << 22)
#define USUAL_BYTES (UINT64_C(1) << 32)

AddressSpace device_space, shared_space;

static uint64_t limit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

static char *map_shared(AddressSpace *space, uint64_t bytes)
{
    char *views[2];
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        views[i] = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, space->file, 0);
    }
    bool mapped = views[0] != MAP_FAILED && views[1] != MAP_FAILED && ftruncate(space->file, (off_t)bytes) == 0;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        if (mapped) {
            madvise(views[i], bytes, MADV_DONTDUMP);
        } else if (views[i] != MAP_FAILED) {
            munmap(views[i], bytes);
        }
    }
    space->alias = views[1];
    return mapped ? views[0] : NULL;
}

bool space_open(AddressSpace *space)
{
    if (space->end != 0) {
        return true;
    }
    // Several times what the devices hold, so that addresses come round again late; but under `ulimit -v`, a share.
    bool shared = space == &shared_space;
    uint64_t bytes = MAX(USUAL_BYTES, (shared ? 2 : 4) * (uint64_t)settings()->devices * settings()->memory_bytes);
    bytes = MIN(bytes, MIN(MOST_BYTES, limit_of(RLIMIT_AS) / (shared ? 8 : 4)));
    if (shared) {
        bytes = MIN(bytes, limit_of(RLIMIT_FSIZE));
        space->file = memfd_create("pyacl-sim", MFD_CLOEXEC);
    }
    for (; bytes >= LEAST_BYTES && space->file >= 0; bytes /= 2) {
        bytes = ROUND_DOWN(bytes, LEAST_BYTES);
        char *range = shared ? map_shared(space, bytes) : os_map(bytes, PROT_NONE);
        if (range != NULL) {
            space->begin = space->cursor = (uintptr_t)range;
            space->end = (uintptr_t)range + bytes;
            return true;
        }
    }
    if (shared && space->file >= 0) {
        close(space->file);
    }
    return false;
}
