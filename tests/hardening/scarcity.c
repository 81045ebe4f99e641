// Fails each host allocation, mapping and thread creation of a scenario in turn, in a process of its own. Every call
// must give a status, whatever it made must be releasable, and the scenario must then work as if nothing had happened.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "aclnnop/aclnn_cummax.h"
#include "aclnnop/aclnn_nonzero.h"
#include "harness.h"

enum { COUNT = 1 << 20, BYTES = COUNT * sizeof(float), NEVER_REACHED = 7 };

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static atomic_long countdown;
static char *library_begin, *library_end;

static bool fails(const char *caller)
{
    errno = ENOMEM;
    return caller >= library_begin && caller < library_end && countdown > 0 && atomic_fetch_sub(&countdown, 1) == 1;
}

#define FAILS() fails(__builtin_return_address(0))

void *malloc(size_t size)
{
    return FAILS() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return FAILS() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    return FAILS() ? NULL : __libc_realloc(block, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return FAILS() ? NULL : __libc_memalign(alignment, size);
}

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    __typeof__(mmap) *real = dlsym(RTLD_NEXT, "mmap");
    return FAILS() ? MAP_FAILED : real(address, size, protection, flags, file, offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    return FAILS() ? EAGAIN : real(thread, attributes, run, argument);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)

typedef struct Things {
    bool device_set;
    float *host;
    void *memory[4];
    aclTensor *tensors[3];
    aclrtStream streams[2];
    aclrtEvent event;
    aclmdlRI model;
} Things;

static void do_nothing(void *unused)
{
    (void)unused;
}

static aclError make(Things *things)
{
    aclError status = aclrtSetDevice(0);
    things->device_set = status == ACL_SUCCESS;
    status = status || aclrtMallocHost((void **)&things->host, BYTES) || aclrtCreateStream(&things->streams[0]) ||
             aclrtCreateStream(&things->streams[1]) || aclrtCreateEventExWithFlag(&things->event, ACL_EVENT_SYNC);
    for (int i = 0; i < 4 && status == ACL_SUCCESS; i++) {
        status = aclrtMalloc(&things->memory[i], 3 * (size_t)BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    }
    for (int i = 0; i < 3 && status == ACL_SUCCESS; i++) {
        things->tensors[i] =
            aclCreateTensor(&(int64_t){COUNT}, 1, i < 2 ? ACL_FLOAT : ACL_INT64, &(int64_t){i == 0 ? 2 : 1}, 0,
                            ACL_FORMAT_ND, &(int64_t){2 * (int64_t)COUNT}, 1, things->memory[i]);
        status = things->tensors[i] == NULL;
    }
    return status;
}

static aclError use(Things *things)
{
    aclTensor **tensors = things->tensors;
    aclrtStream first = things->streams[0];
    aclrtStream second = things->streams[1];
    uint64_t size = 0;
    aclOpExecutor *executor = NULL;
    for (int i = 0; i < COUNT; i++) {
        things->host[i] = (float)(i % 7);
    }
    aclError status = aclmdlRICaptureBegin(first, ACL_MODEL_RI_CAPTURE_MODE_RELAXED);
    if (status == ACL_SUCCESS) {
        status = aclrtMemsetAsync(things->memory[0], 2 * (size_t)BYTES, 0, 2 * (size_t)BYTES, first);
        status = aclmdlRICaptureEnd(first, &things->model) || status;
    }
    status = status || aclmdlRIExecuteAsync(things->model, first) ||
             aclrtMemcpyAsync(things->memory[0], BYTES, things->host, BYTES, ACL_MEMCPY_DEFAULT, first) ||
             aclrtLaunchHostFunc(first, do_nothing, NULL) || aclrtRecordEvent(things->event, first) ||
             aclrtStreamWaitEvent(second, things->event) ||
             aclnnCummaxGetWorkspaceSize(tensors[0], 0, tensors[1], tensors[2], &size, &executor) ||
             aclnnCummax(things->memory[3], size, executor, second) ||
             aclnnNonzeroGetWorkspaceSize(tensors[1], tensors[2], &size, &executor) ||
             aclnnNonzero(things->memory[3], size, executor, second) ||
             aclrtMemcpyAsync(things->host, BYTES, things->memory[1], BYTES, ACL_MEMCPY_DEFAULT, second) ||
             aclrtSynchronizeDevice();
    MUST(status == ACL_SUCCESS && (things->host[1] != 2 || things->host[COUNT - 1] != 6));
    aclrtFree(&size); // A finding takes memory too.
    return status;
}

static void release(const Things *things)
{
    for (int i = 0; i < 2; i++) {
        MUST(things->streams[i] != NULL && aclrtDestroyStream(things->streams[i]));
    }
    MUST(things->model != NULL && aclmdlRIDestroy(things->model));
    MUST(things->event != NULL && aclrtDestroyEvent(things->event));
    for (int i = 0; i < 4; i++) {
        MUST(things->memory[i] != NULL && aclrtFree(things->memory[i]));
        MUST(i < 3 && aclDestroyTensor(things->tensors[i]));
    }
    MUST(things->host != NULL && aclrtFreeHost(things->host));
    MUST(things->device_set && aclrtResetDevice(0));
}

static aclError scenario(void)
{
    Things things = {0};
    aclError status = make(&things) || use(&things);
    release(&things);
    return status;
}

static int try_failing(long turn)
{
    countdown = turn;
    MUST(aclInit(NULL));
    scenario();
    bool reached = atomic_exchange(&countdown, 0) <= 0;
    MUST(scenario());
    return reached ? EXIT_SUCCESS : NEVER_REACHED;
}

static bool is_in_library(const char *address)
{
    Dl_info found;
    return dladdr(address, &found) != 0 && found.dli_fbase == library_begin;
}

int main(void)
{
    Dl_info library;
    MUST(dladdr(dlsym(RTLD_NEXT, "aclInit"), &library) == 0);
    for (library_end = library_begin = library.dli_fbase; is_in_library(library_end);) {
        library_end += getpagesize();
    }
    for (long turn = 1;; turn++) {
        if (fork() == 0) {
            _exit(try_failing(turn));
        }
        int status = 0;
        wait(&status);
        if (status != 0) {
            printf("%ld\n", turn);
            return WIFEXITED(status) && WEXITSTATUS(status) == NEVER_REACHED ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
}
