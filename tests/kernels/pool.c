#include "base/pool.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "driver.h"

enum { COUNT = 1000, GRAIN = 7, ROUNDS = 200 };

static void add_indices(int64_t begin, int64_t end, void *arguments)
{
    EXPECT(begin % GRAIN == 0 && end == MIN(begin + GRAIN, COUNT), "a range does not follow the grain");
    volatile int64_t *scratch = pool_scratch();
    for (*scratch = begin; *scratch < end; ++*scratch) {
        ((int64_t *)arguments)[*scratch] += *scratch;
    }
}

static void *every_index_runs_once(void *unused)
{
    int64_t sums[COUNT] = {0};
    for (int round = 1; round <= ROUNDS; round++) {
        pool_for(COUNT, GRAIN, add_indices, sums);
        if (round % 20 == 0) {
            usleep(500); // the workers fall asleep
        }
        if (round % 70 == 0) {
            pool_stop();
        }
    }
    for (int64_t i = 0; i < COUNT; i++) {
        EXPECT(sums[i] == ROUNDS * i, "index %d did not run once a round", (int)i);
    }
    return unused;
}

static void run_nested(int64_t block, int64_t block_count, void *arguments)
{
    every_index_runs_once(NULL);
}

typedef struct Meeting {
    pthread_t host;
    atomic_int arrived;
} Meeting;

// Ends only if every block has a thread of its own.
static void meet(int64_t block, int64_t block_count, void *arguments)
{
    Meeting *meeting = arguments;
    volatile float tiny = 1e-20F;
    EXPECT(1 + tiny == 1, "a kernel rounds as the host does");
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    EXPECT(sigismember(&blocked, SIGINT) == !pthread_equal(meeting->host, pthread_self()), "SIGINT reaches a worker");
    EXPECT(!sigismember(&blocked, SIGSEGV), "faults are blocked");
    for (meeting->arrived++; meeting->arrived < block_count;) {
        usleep(100);
    }
}

static void threads_follow_the_settings(void)
{
    EXPECT(pool_thread_count() == 0, "workers started before they were needed");
    fesetround(FE_UPWARD);
    for (test_settings.threads = 1; test_settings.threads <= 64; test_settings.threads *= 4) {
        pool_run(test_settings.threads, meet, &(Meeting){.host = pthread_self()});
        EXPECT(pool_thread_count() == test_settings.threads - 1, "there are %d workers", pool_thread_count());
    }
    volatile float tiny = 1e-20F;
    EXPECT(1 + tiny > 1, "the host's rounding mode was not restored");
    fesetround(FE_TONEAREST);
    test_settings.threads = 5;
}

static void idle_workers_sleep(void)
{
    usleep(50000);
    clock_t before = clock();
    usleep(100000);
    EXPECT(clock() - before < CLOCKS_PER_SEC / 50, "idle workers use the CPU");
}

int main(void)
{
    threads_follow_the_settings();
    idle_workers_sleep();

    pthread_t other;
    pthread_create(&other, NULL, every_index_runs_once, NULL);
    every_index_runs_once(NULL);
    pthread_join(other, NULL);

    pool_run(3, run_nested, NULL);
    pool_stop();
    EXPECT(pool_thread_count() == 0, "workers outlived pool_stop");
    return failures > 0;
}
