// The simulator's own controls. They are no ordinary entry points, so that they work when the settings are wrong.
#include "aclsim/binding.h"

#include <stdlib.h>

#include "aclsim/aclsim.h"
#include "base/settings.h"
#include "check/fault.h"
#include "check/handle.h"
#include "check/lock.h"
#include "check/process.h"
#include "check/site.h"
#include "runtime/errors.h"
#include "runtime/event.h"
#include "runtime/lifecycle.h"
#include "runtime/options.h"
#include "runtime/scheduler.h"
#include "runtime/transfer.h"
#include "runtime/upload.h"
#include "runtime/virtual_memory.h"
#include "runtime/wait.h"

static uint64_t read_locked(uint64_t (*read)(void))
{
    lock_acquire();
    uint64_t value = read();
    lock_release();
    return value;
}

aclError aclsimReset(void)
{
    lock_acquire();
    process_start();
    bool usable = !process_is_forked();
    if (usable) {
        Call call = {.name = "aclsimReset", .site = site_of_frames(NULL, 0)};
        findings_mute(true);
        contexts_reset(&call);
        mappings_reset();
        handles_reset();
        allocations_reset();
        devices_reset();
        streams_reset();
        events_reset();
        scheduler_reset();
        options_reset();
        lifecycle_reset();
        errors_reset();
        findings_reset();
        findings_mute(false);
        process_restart();
    }
    lock_release();
    return usable ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclsimReportLeaks(void)
{
    lock_acquire();
    process_start();
    process_report_leaks();
    lock_release();
    return ACL_SUCCESS;
}

uint64_t aclsimGetFindingCount(void)
{
    return read_locked(findings_count);
}

static pthread_key_t report_key;

static void create_report_key(void)
{
    pthread_key_create(&report_key, free);
}

const char *aclsimGetReport(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_report_key);
    Text report = {0};
    lock_acquire();
    findings_write_report(&report);
    lock_release();
    free(pthread_getspecific(report_key));
    pthread_setspecific(report_key, report.data);
    return report.failed ? NULL : report.data;
}

static uint64_t count_live(void)
{
    return handles_count() + allocations_unreleased() + lifecycle_is_initialised();
}

uint64_t aclsimGetLiveCount(void)
{
    return read_locked(count_live);
}

const void *aclsimInternSite(const aclsimFrame *frames, size_t count)
{
    Frame copies[MAX_SITE_DEPTH];
    count = MIN(count, MAX_SITE_DEPTH);
    for (size_t i = 0; i < count; i++) {
        copies[i] = (Frame){.file = frames[i].file, .function = frames[i].function, .line = frames[i].line};
    }
    lock_acquire();
    const Site *site = site_of_frames(copies, count);
    lock_release();
    return site;
}

void aclsimSetNextSite(const void *site)
{
    call_set_next_site(site);
}

void aclsimSetNextSourceDtype(aclDataType dtype)
{
    upload_set_next_dtype(dtype);
}

void aclsimSetHostQueries(aclsimHostQuery interrupted, aclsimHostQuery threadCount)
{
    lock_acquire();
    waits_set_host_queries(interrupted, threadCount);
    lock_release();
}

void aclsimSetSiteQuery(aclsimSiteQuery query)
{
    fault_set_site_query(query);
}

uint64_t aclsimGetLastCopy(void)
{
    return read_locked(transfers_last_of_thread);
}

uint64_t aclsimGetOldestCopy(void)
{
    return read_locked(transfers_oldest);
}

size_t aclsimGetPinnedBytes(const void *address)
{
    lock_acquire();
    const Allocation *allocation = allocation_at((uintptr_t)address);
    bool pinned = allocation != NULL && !allocation_is_on_device(allocation) && !allocation_is_freed(allocation);
    uint64_t end = pinned ? allocation->span.begin + allocation->history.size : 0;
    lock_release();
    return end > (uintptr_t)address ? end - (uintptr_t)address : 0;
}

const char *aclsimGetCallFinding(void)
{
    return findings_latest();
}

const char *aclsimGetSettingsProblem(void)
{
    lock_acquire();
    const char *problem = process_start();
    lock_release();
    return problem;
}

const char *aclsimGetSocNameAt(size_t index)
{
    return soc_at(index) != NULL ? soc_at(index)->name : NULL;
}
