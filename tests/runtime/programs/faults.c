// Faults of the simulator's and of the program's own, in the order that the arguments give.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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
        } else {
            touch(strcmp(argv[i], "device") == 0 ? device : (char *)OWN_ADDRESS);
        }
    }
    aclrtFree(device);
    aclrtFreeHost(pinned);
    return EXIT_SUCCESS;
}
