// Faults of the simulator's and of the program's own, in the order that the arguments give.
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "acl/acl.h"

enum { BYTES = 4096, OWN_ADDRESS = 64 };

static sigjmp_buf recovery;
static void *device;
static char *pinned;

static void recover(int signal)
{
    siglongjmp(recovery, signal);
}

static void open_device(void)
{
    aclInit(NULL);
    aclrtSetDevice(0);
    aclrtMalloc(&device, BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMallocHost((void **)&pinned, BYTES);
}

static void touch(volatile char *address)
{
    if (sigsetjmp(recovery, 1) == 0) {
        *address = 1; // the fault
        puts("went on");
    } else {
        puts("recovered");
    }
}

static void use_after_fork(void)
{
    if (fork() == 0) {
        printf("child %d\n", aclrtSynchronizeDevice() != ACL_SUCCESS);
        exit(EXIT_SUCCESS);
    }
    wait(NULL);
    printf("parent %d\n", aclrtSynchronizeDevice() != ACL_SUCCESS);
}

static void clean_up(int signal)
{
    (void)signal;
    aclrtResetDevice(0);
    exit(aclrtSetDevice(0) == ACL_SUCCESS || aclGetRecentErrMsg() != NULL ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void work_until_a_signal(size_t bytes)
{
    void *target = NULL;
    aclrtMalloc(&target, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = clean_up}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
    for (;;) {
        aclrtMemsetAsync(target, bytes, 1, bytes, NULL);
        aclrtSynchronizeStream(NULL);
    }
}

static void *await_reports(void *unused)
{
    while (aclrtProcessReport(-1) != ACL_SUCCESS) {
    }
    return unused;
}

static void cancel_a_blocked_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, await_reports, NULL);
    aclrtSubscribeReport(thread, NULL);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    printf("%d\n", aclrtUnSubscribeReport(thread, NULL));
}

static void poll_for_a_download(void)
{
    *pinned = 0;
    aclrtMemset(device, BYTES, 1, BYTES);
    aclrtMemcpyAsync(pinned, 1, device, 1, ACL_MEMCPY_DEVICE_TO_HOST, NULL);
    while (*(volatile char *)pinned == 0) {
    }
    puts("arrived");
    aclrtSynchronizeDevice();
}

int main(int argc, char **argv)
{
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "handler") == 0) {
            sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, NULL);
        } else if (strcmp(argv[i], "open") == 0) {
            open_device();
        } else if (strcmp(argv[i], "pinned") == 0) {
            aclrtMemcpyAsync(pinned, BYTES, device, BYTES, ACL_MEMCPY_DEVICE_TO_HOST, NULL);
            touch(pinned);
            aclrtSynchronizeDevice();
        } else if (strcmp(argv[i], "fork") == 0) {
            use_after_fork();
        } else if (strcmp(argv[i], "signal") == 0) {
            work_until_a_signal(strtoul(argv[++i], NULL, 10));
        } else if (strcmp(argv[i], "cancel") == 0) {
            cancel_a_blocked_thread();
        } else if (strcmp(argv[i], "poll") == 0) {
            poll_for_a_download();
        } else {
            touch(strcmp(argv[i], "device") == 0 ? device : (char *)OWN_ADDRESS);
        }
    }
    aclrtFree(device);
    aclrtFreeHost(pinned);
    return EXIT_SUCCESS;
}
