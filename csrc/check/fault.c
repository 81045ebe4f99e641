#include "check/fault.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <ucontext.h>

#include "check/call.h"
#include "check/guard.h"
#include "check/lock.h"
#include "check/unwind.h"

enum { MAX_DISPLACED = 8, FRUITLESS_RETURNS = 1000 };

// The handlers that ours displaced, oldest first.
typedef struct Chain {
    int signal, count;
    struct sigaction displaced[MAX_DISPLACED];
} Chain;

// How far the thread's current fault has been passed down the chain.
typedef struct Passing {
    uintptr_t frame; // of the handler that is passing it on, or 0
    int depth;
    void *address;
    int returns;
} Passing;

typedef struct Trial {
    sigjmp_buf recovery;
    Crash *crash;
} Trial;

static Chain bad_address = {.signal = SIGSEGV}, bad_mapping = {.signal = SIGBUS}, bad_division = {.signal = SIGFPE};
static _Thread_local Trial *volatile trial;
static _Atomic(const FaultOwner *) fault_owner;
static _Atomic(const void *(*)(void)) site_query;
static _Thread_local Passing passing;

static uintptr_t faulting_instruction(const ucontext_t *context)
{
#ifdef __x86_64__
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#else
    return (uintptr_t)context->uc_mcontext.pc;
#endif
}

static bool is_function(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

// A handler that displaced ours passes faults back to ours, by a call or by raising the signal again; one that has been
// switched off returns at once, and the fault repeats. In both cases the turn is the next older handler's.
static void pass_on(const Chain *chain, siginfo_t *info, void *context)
{
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (frame < passing.frame) {
        passing.depth++;
    } else {
        passing.returns = passing.address == info->si_addr ? passing.returns + 1 : 0;
        passing.address = info->si_addr;
        passing.depth = passing.returns / FRUITLESS_RETURNS;
    }
    const struct sigaction *next =
        passing.depth < chain->count ? &chain->displaced[chain->count - 1 - passing.depth] : NULL;
    if (next == NULL || !is_function(next)) {
        (void)signal(chain->signal, SIG_DFL);
        if (info->si_code <= 0) {
            (void)raise(chain->signal); // It was sent, so it would not come again.
        }
        return;
    }
    if (next->sa_flags & SA_RESETHAND) {
        (void)signal(chain->signal, SIG_DFL);
    }
    passing.frame = frame;
    if (next->sa_flags & SA_SIGINFO) {
        next->sa_sigaction(chain->signal, info, context);
    } else {
        next->sa_handler(chain->signal);
    }
    passing.frame = 0;
}

static bool mend(const FaultOwner *owner, uint64_t address, uintptr_t instruction)
{
    // The library itself gets here through an argument that lies in protected memory.
    bool inside_call = lock_is_mine();
    const void *(*query)(void) = site_query;
    const Site *site = query != NULL && !inside_call ? query() : NULL;
    if (!inside_call) {
        lock_acquire();
        findings_next_occasion();
    } else if (call_current() != NULL) {
        site = call_current()->site;
    }
    bool mended = owner->handle(address, site != NULL ? site : unwind_fault(instruction));
    if (!inside_call) {
        lock_release();
    }
    return mended;
}

static void abandon_trial(int signal, uintptr_t address, uintptr_t instruction)
{
    // A jump to nowhere leaves no frame to unwind from.
    bool can_unwind = signal == SIGFPE || address != instruction;
    lock_acquire();
    *trial->crash = (Crash){signal, address, can_unwind ? unwind_fault(instruction) : NULL};
    lock_release();
    siglongjmp(trial->recovery, 1);
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    if (info->si_code > 0) {
        const FaultOwner *owner = fault_owner;
        uint64_t address = (uintptr_t)info->si_addr;
        uintptr_t instruction = faulting_instruction(context);
        if (signal == SIGSEGV && owner != NULL && owner->owns(address) && address != instruction &&
            mend(owner, address, instruction)) {
            errno = saved_errno;
            return;
        }
        guard_recover();
        if (trial != NULL && !lock_is_mine()) {
            abandon_trial(signal, address, instruction);
        }
    }
    errno = saved_errno;
    pass_on(signal == SIGSEGV ? &bad_address : signal == SIGBUS ? &bad_mapping : &bad_division, info, context);
}

static void remember(Chain *chain, const struct sigaction *action)
{
    int kept = 0;
    for (int i = 0; is_function(action) && i < chain->count; i++) {
        if (chain->displaced[i].sa_handler != action->sa_handler && kept < MAX_DISPLACED - 1) {
            chain->displaced[kept++] = chain->displaced[i];
        }
    }
    chain->displaced[kept] = *action;
    chain->count = kept + 1;
}

static void install(Chain *chain)
{
    const struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    struct sigaction current;
    if (sigaction(chain->signal, NULL, &current) == 0 && current.sa_sigaction != on_fault) {
        remember(chain, &current);
        sigaction(chain->signal, &ours, NULL);
    }
}

void fault_install(void)
{
    install(&bad_address);
    install(&bad_mapping);
}

void fault_install_for_tries(void)
{
    fault_install();
    install(&bad_division);
}

bool fault_try(void (*run)(void *), void *argument, Crash *crash)
{
    Trial here = {.crash = crash};
    Trial *outer = trial;
    if (sigsetjmp(here.recovery, 0) != 0) {
        trial = outer;
        return false;
    }
    trial = &here;
    run(argument);
    trial = outer;
    return true;
}

void fault_set_owner(const FaultOwner *owner)
{
    fault_owner = owner;
}

void fault_set_site_query(const void *(*query)(void))
{
    site_query = query;
}
