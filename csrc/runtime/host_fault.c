#include "runtime/host_fault.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "base/os.h"
#include "check/fault.h"
#include "check/process.h"
#include "runtime/address_space.h"
#include "runtime/allocation.h"
#include "runtime/scheduler.h"

static bool owns(uint64_t address)
{
    return space_holds(&device_space, address) || space_holds(&shared_space, address);
}

static void report_dereference(uint64_t address, const Site *site)
{
    const Allocation *allocation = allocation_at(address);
    Finding finding = {.rule = RULE_HOST_DEREFERENCE, .origin = {"host access", site}};
    if (allocation == NULL) {
        finding_raise(&finding, "host code loads or stores through 0x%" PRIx64 ", a device address", address);
        return;
    }
    finding.related[0] = (Related){"allocated", allocation->history.allocated};
    finding.related[1] = (Related){"freed", allocation->history.freed};
    finding_raise(&finding,
                  "host code loads or stores through a device address, byte %" PRIu64 " of a %" PRIu64
                  "-byte allocation",
                  address - allocation->span.begin, allocation->history.size);
}

static void report_use_after_free(const History *history, uint64_t address, const Site *site)
{
    Finding finding = {.rule = RULE_USE_AFTER_FREE,
                       .origin = {"host access", site},
                       .related = {{"freed", history->freed}, {"allocated", history->allocated}}};
    finding_raise(&finding, "the host touches byte %" PRIu64 " of a %" PRIu64 "-byte allocation that %s has released",
                  address - history->begin, history->size, history->freed.call);
}

static bool handle(uint64_t address, const Site *site)
{
    if (space_holds(&device_space, address)) {
        report_dereference(address, site);
        return false; // The program crashes, as it would beside a card.
    }
    Allocation *allocation = allocation_at(address);
    if (allocation != NULL && !process_is_forked() && allocation_unseal(allocation)) {
        report_use_after_free(&allocation->history, address, site);
        return true;
    }
    if (allocation == NULL || allocation_is_freed(allocation) || process_is_forked()) {
        return mprotect((void *)ROUND_DOWN(address, os_page_bytes()), os_page_bytes(), PROT_READ | PROT_WRITE) == 0;
    }
    if (access_judge_fault(&allocation->history, address, site)) {
        scheduler_hurry(); // The program may be spinning until the copy lands.
    }
    return true;
}

void host_faults_watch(void)
{
    static const FaultOwner owner = {owns, handle};
    fault_set_owner(&owner);
    fault_install();
}
