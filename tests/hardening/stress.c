// Eight threads on two devices create, launch, synchronise and destroy at random: `stress SECONDS`. The program is
// correct, so every call must succeed, every result must be right, and nothing may be found.
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "aclnnop/aclnn_cummax.h"
#include "aclsim/aclsim.h"
#include "harness.h"

enum { THREADS = 8, DEVICES = 2, SMALL = 256, LARGE = 1 << 19 };

typedef struct Job {
    int64_t count;
    size_t bytes;
    float *host, *input, *values;
    int32_t *indices;
    aclrtStream streams[2];
    aclrtEvent event;
    atomic_int callbacks;
} Job;

static time_t deadline;

static void count_callback(void *job)
{
    ((Job *)job)->callbacks++;
}

static void open_job(Job *job)
{
    job->count = below(50) == 0 ? LARGE : 1 + (int64_t)below(SMALL);
    job->bytes = (size_t)job->count * sizeof(float);
    MUST(aclrtMallocHost((void **)&job->host, job->bytes));
    MUST(aclrtMalloc((void **)&job->input, job->bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    MUST(aclrtMalloc((void **)&job->values, job->bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    MUST(aclrtMalloc((void **)&job->indices, job->bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    MUST(aclrtCreateStream(&job->streams[0]));
    MUST(aclrtCreateStream(&job->streams[1]));
    MUST(below(2) == 0 ? aclrtCreateEvent(&job->event) : aclrtCreateEventWithFlag(&job->event, ACL_EVENT_SYNC));
    for (int64_t i = 0; i < job->count; i++) {
        job->host[i] = (float)(i % 100);
    }
}

static void launch_scan(const Job *job, aclrtStream stream)
{
    void *data[] = {job->input, job->values, job->indices};
    aclTensor *tensors[3];
    for (int i = 0; i < 3; i++) {
        tensors[i] = aclCreateTensor(&job->count, 1, i < 2 ? ACL_FLOAT : ACL_INT32, NULL, 0, ACL_FORMAT_ND, &job->count,
                                     1, data[i]);
    }
    uint64_t size = 0;
    aclOpExecutor *executor = NULL;
    MUST(aclnnCummaxGetWorkspaceSize(tensors[0], 0, tensors[1], tensors[2], &size, &executor));
    MUST(aclnnCummax(NULL, size, executor, stream));
    for (int i = 0; i < 3; i++) {
        MUST(aclDestroyTensor(tensors[i]));
    }
}

static void await_stream(aclrtStream stream)
{
    aclrtStreamStatus status = ACL_STREAM_STATUS_NOT_READY;
    if (below(2) == 0) {
        MUST(aclrtSynchronizeStream(stream));
        return;
    }
    while (status != ACL_STREAM_STATUS_COMPLETE) {
        MUST(aclrtStreamQuery(stream, &status));
    }
}

static void run_job(Job *job)
{
    aclrtStream second = below(4) == 0 ? NULL : job->streams[1]; // The default stream is shared with other threads.
    int callbacks = (int)below(2);
    MUST(aclrtMemcpyAsync(job->input, job->bytes, job->host, job->bytes, ACL_MEMCPY_HOST_TO_DEVICE, job->streams[0]));
    if (callbacks > 0) {
        MUST(aclrtLaunchHostFunc(job->streams[0], count_callback, job));
    }
    MUST(aclrtRecordEvent(job->event, job->streams[0]));
    MUST(aclrtStreamWaitEvent(second, job->event));
    launch_scan(job, second);
    MUST(aclrtMemcpyAsync(job->host, job->bytes, job->values, job->bytes, ACL_MEMCPY_DEVICE_TO_HOST, second));
    if (below(8) == 0) {
        MUST(aclrtSynchronizeDevice());
    } else {
        await_stream(second);
    }
    MUST(job->callbacks != callbacks);
    for (int64_t i = 0; i < job->count; i++) {
        MUST(job->host[i] != (float)(i < 100 ? i : 99));
    }
}

static void close_job(const Job *job)
{
    MUST(aclrtDestroyEvent(job->event));
    MUST(aclrtDestroyStream(job->streams[0]));
    MUST(aclrtDestroyStreamForce(job->streams[1]));
    MUST(aclrtFree(job->input));
    MUST(aclrtFree(job->values));
    MUST(aclrtFree(job->indices));
    MUST(aclrtFreeHost(job->host));
}

static void *work(void *number)
{
    seed_thread((uintptr_t)number);
    while (time(NULL) < deadline) {
        int32_t device = (int32_t)below(DEVICES);
        aclrtContext own = NULL;
        MUST(below(3) == 0 ? aclrtCreateContext(&own, device) : aclrtSetDevice(device));
        for (uint64_t jobs = below(4); jobs > 0; jobs--) {
            Job job = {0};
            open_job(&job);
            run_job(&job);
            close_job(&job);
        }
        MUST(own != NULL ? aclrtDestroyContext(own) : aclrtResetDevice(device));
    }
    return NULL;
}

int main(int argc, char **argv)
{
    deadline = time(NULL) + 1 + (argc > 1 ? strtol(argv[1], NULL, 10) : 0);
    MUST(aclInit(NULL));
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++) {
        MUST(pthread_create(&threads[i], NULL, work, (void *)i));
    }
    for (int i = 0; i < THREADS; i++) {
        MUST(pthread_join(threads[i], NULL));
    }
    MUST(aclFinalize());
    MUST(aclsimReportLeaks());
    MUST(aclsimGetFindingCount() > 0);
    return EXIT_SUCCESS;
}
