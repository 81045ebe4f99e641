#include "check/inject.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/settings.h"
#include "check/site.h"
#include "opdev/op_errno.h"

// Wherever a module is loaded, these bits of its addresses stay the same.
enum { STABLE_ADDRESS_BITS = 0xFFF };

static bool active;
static int log_file = -1;
static uint64_t matching_calls;

void inject_restart(void)
{
    if (log_file >= 0) {
        close(log_file);
    }
    const char *path = settings()->call_log;
    log_file = path != NULL ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    matching_calls = 0;
    active = log_file >= 0 || settings()->fail_ordinal > 0;
}

static bool has_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

// The same for one call stack in every run of a program.
static uint64_t fingerprint(const Site *site)
{
    if (site == NULL) {
        return 0;
    }
    uint64_t hash = site->depth == 0 ? site->link.hash : 0;
    for (size_t i = 0; i < site->depth; i++) {
        hash = hash_mix(hash, site->return_addresses[i] & STABLE_ADDRESS_BITS);
    }
    return hash;
}

// The lowest byte of each is not 0, so a program that returns it from main has failed.
static aclError likely_status(const char *name)
{
    if (has_prefix(name, "aclnn")) {
        return ACLNN_ERR_INNER;
    }
    if (has_prefix(name, "aclrt")) {
        return strstr(name, "Malloc") != NULL ? ACL_ERROR_RT_MEMORY_ALLOCATION : ACL_ERROR_RT_INTERNAL_ERROR;
    }
    return ACL_ERROR_INTERNAL_ERROR;
}

void inject_consider(Call *call)
{
    if (!active || has_prefix(call->name, "aclsim")) {
        return;
    }
    if (log_file >= 0) {
        dprintf(log_file, "%s %" PRIx64 " %d %" PRIxPTR "\n", call->name, fingerprint(call_origin(call).site),
                (int)getpid(), (uintptr_t)pthread_self());
    }
    if (strcmp(call->name, settings()->fail_function) == 0 && ++matching_calls == settings()->fail_ordinal) {
        call_refuse(call, likely_status(call->name), "it was made to fail, by --fail-call or PYACL_SIM_FAIL_CALL");
    }
}
