// npu-smi: the simulated devices, in the layouts that build scripts pick apart.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "acl/acl.h"

#define RULE "+-----------------------------+---------------+-------------------------------------------------+"
#define DOUBLE_RULE "+=============================+===============+=================================================+"

enum { BAD_USAGE = 2 };

typedef struct Machine {
    const char *chip; // the SoC's name without "Ascend"
    uint32_t devices;
    long long memory_mib;
} Machine;

static void print_row(const char *first, const char *second, const char *third)
{
    printf("| %-27s | %-13s | %-47s |\n", first, second, third);
}

// Scripts take the chip from the third word of the seventh line.
static void print_table(const Machine *machine)
{
    puts(RULE);
    printf("| %-93s |\n", "npu-smi of pyacl-sim: these devices are simulated on the CPU");
    puts(RULE);
    print_row("NPU   Name", "Health", "Power(W)    Temp(C)       Hugepages-Usage(page)");
    print_row("Chip", "Bus-Id", "AICore(%)   Memory-Usage(MB)      HBM-Usage(MB)");
    puts(DOUBLE_RULE);
    for (uint32_t id = 0; id < machine->devices; id++) {
        char name[64];
        char bus[32];
        char usage[64];
        (void)snprintf(name, sizeof(name), "%-5u %s", id, machine->chip);
        (void)snprintf(bus, sizeof(bus), "0000:%02X:00.0", id);
        (void)snprintf(usage, sizeof(usage), "0           0    / 0              0    / %lld", machine->memory_mib);
        print_row(name, "OK", "0.0         0             0    / 0");
        print_row("0", bus, usage);
        puts(DOUBLE_RULE);
    }
}

static void print_list(const Machine *machine)
{
    printf("\t%-30s : %u\n", "Total Count", machine->devices);
    for (uint32_t id = 0; id < machine->devices; id++) {
        printf("\n\t%-30s : %u\n\t%-30s : 1\n", "NPU ID", id, "Chip Count");
    }
}

static int print_board(const Machine *machine, const char *id)
{
    char *end = NULL;
    unsigned long number = strtoul(id, &end, 10);
    if (end == id || *end != '\0' || number >= machine->devices) {
        (void)fprintf(stderr, "npu-smi: there is no device %s; the ids are 0 to %u\n", id, machine->devices - 1);
        return BAD_USAGE;
    }
    printf("\t%-30s : %lu\n\t%-30s : 0\n", "NPU ID", number, "Chip ID");
    printf("\t%-30s : Ascend\n\t%-30s : %s\n", "Chip Type", "Chip Name", machine->chip);
    printf("\t%-30s : simulated by pyacl-sim\n", "Board Type");
    return EXIT_SUCCESS;
}

static int refuse(void)
{
    (void)fputs("npu-smi: for the devices that pyacl-sim simulates, it answers only these:\n"
                "  npu-smi info\n  npu-smi info -l\n  npu-smi info -t board -i ID [-c 0]\n",
                stderr);
    return BAD_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2 || strcmp(argv[1], "info") != 0) {
        return refuse();
    }
    const char *topic = NULL;
    const char *id = "0";
    bool lists = false;
    for (int option = 0; (option = getopt(argc - 1, argv + 1, "lt:i:c:")) != -1;) {
        if (option == '?' || (option == 't' && strcmp(optarg, "board") != 0)) {
            return refuse();
        }
        topic = option == 't' ? optarg : topic;
        id = option == 'i' ? optarg : id;
        lists = lists || option == 'l';
    }

    // The driver's tool sees every device, and is no program under test.
    unsetenv("ASCEND_RT_VISIBLE_DEVICES");
    unsetenv("PYACL_SIM_REPORT");
    Machine machine = {0};
    int64_t bytes = 0;
    if (aclrtGetDeviceCount(&machine.devices) != ACL_SUCCESS ||
        aclrtGetDeviceInfo(0, ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE, &bytes) != ACL_SUCCESS) {
        return BAD_USAGE; // The library has said why.
    }
    machine.chip = aclrtGetSocName() + strlen("Ascend");
    machine.memory_mib = bytes >> 20;
    if (topic != NULL) {
        return print_board(&machine, id);
    }
    (lists ? print_list : print_table)(&machine);
    return EXIT_SUCCESS;
}
