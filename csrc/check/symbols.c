#include "check/symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

enum { MAX_INLINED = 16, OUTPUT_LIMIT = 1 << 24 };

// What one return address stands for.
typedef struct Symbol {
    HashLink link;
    uintptr_t address;
    const char *module; // NULL for code that is not the user's
    uint64_t offset;
    bool looked_up;
    size_t frame_count;
    Frame frames[MAX_INLINED];
} Symbol;

static HashTable symbols;

static bool is_system_module(const char *path)
{
    static const char *const names[] = {"libc.so",  "libc-",   "libpthread", "libstdc++",  "libc++",      "libgcc_s",
                                        "ld-linux", "libasan", "libtsan",    "linux-vdso", "libascendcl", "vgpreload_"};
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strncmp(name, names[i], strlen(names[i])) == 0) {
            return true;
        }
    }
    return false;
}

static int match_module(struct dl_phdr_info *module, size_t size, void *argument)
{
    (void)size;
    Symbol *symbol = argument;
    uint64_t offset = symbol->address - 1 - module->dlpi_addr;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz) {
            if (!is_system_module(module->dlpi_name)) {
                symbol->module = realpath(*module->dlpi_name != '\0' ? module->dlpi_name : "/proc/self/exe", NULL);
            }
            symbol->offset = offset;
            return 1;
        }
    }
    return 0;
}

static Symbol *symbol_at(uintptr_t address)
{
    uint64_t hash = hash_mix(0, address);
    for (HashLink *link = hash_table_chain(&symbols, hash); link != NULL; link = link->next) {
        if (((Symbol *)link)->address == address) {
            return (Symbol *)link;
        }
    }
    Symbol *symbol = calloc(1, sizeof(*symbol));
    if (symbol == NULL || !hash_table_insert(&symbols, &symbol->link, hash)) {
        free(symbol);
        return NULL;
    }
    symbol->address = address;
    dl_iterate_phdr(match_module, symbol);
    return symbol;
}

const char *symbols_module(uintptr_t return_address, uint64_t *offset)
{
    const Symbol *symbol = symbol_at(return_address);
    *offset = symbol != NULL ? symbol->offset : 0;
    return symbol != NULL ? symbol->module : NULL;
}

static void capture_output(char *const *command, Text *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    int error = posix_spawnp(&child, command[0], &actions, NULL, command, (char *[]){"LC_ALL=C", NULL});
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error == 0) {
        text_read(output, ends[0], OUTPUT_LIMIT);
    }
    close(ends[0]);
    while (error == 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
}

// In such a module addr2line names the nearest exported function, which is seldom the right one.
static bool is_stripped(const char *module)
{
    Text sections = {0};
    capture_output((char *[]){"readelf", "-SW", (char *)module, NULL}, &sections);
    bool stripped = sections.data != NULL && strstr(sections.data, " SYMTAB ") == NULL;
    text_free(&sections);
    return stripped;
}

// `place` is "FILE:LINE", perhaps followed by a discriminator. What is unknown is written as question marks.
static void add_frame(Symbol *symbol, const char *function, char *place)
{
    char *colon = strrchr(place, ':');
    if (colon == NULL || symbol->frame_count == MAX_INLINED) {
        return;
    }
    *colon = '\0';
    int line = (int)strtol(colon + 1, NULL, 10);
    bool is_named = *function != '?' && (line > 0 || !is_stripped(symbol->module));
    symbol->frames[symbol->frame_count++] = (Frame){.file = line > 0 ? strdup(place) : NULL,
                                                    .function = is_named ? strdup(function) : NULL,
                                                    .line = line,
                                                    .module = symbol->module,
                                                    .offset = symbol->offset};
}

// For each address, the output has a line that repeats it, then two lines for each frame.
static void parse_output(char *output, Symbol *const *batch, size_t count)
{
    size_t seen = 0;
    while (output != NULL && strchr(output, '\n') != NULL) {
        const char *line = strsep(&output, "\n");
        if (strncmp(line, "0x", 2) == 0) {
            seen++;
        } else if (seen >= 1 && seen <= count) {
            add_frame(batch[seen - 1], line, strsep(&output, "\n"));
        }
    }
}

// Looks up the first symbol, and those after it that lie in the same module.
static void look_up(Symbol *const *pending, size_t count)
{
    enum { OPTIONS = 3 };
    char *command[OPTIONS + MAX_SITE_DEPTH + 1] = {"addr2line", "-aCfie", (char *)pending[0]->module};
    char offsets[MAX_SITE_DEPTH][sizeof("0x") + 16];
    Symbol *batch[MAX_SITE_DEPTH];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (!pending[i]->looked_up && strcmp(pending[i]->module, pending[0]->module) == 0) {
            pending[i]->looked_up = true;
            (void)snprintf(offsets[size], sizeof(offsets[size]), "0x%" PRIx64, pending[i]->offset);
            command[OPTIONS + size] = offsets[size];
            batch[size++] = pending[i];
        }
    }
    Text output = {0};
    capture_output(command, &output);
    parse_output(output.data, batch, size);
    text_free(&output);
    for (size_t i = 0; i < size; i++) {
        if (batch[i]->frame_count == 0) {
            batch[i]->frames[batch[i]->frame_count++] = (Frame){.module = batch[i]->module, .offset = batch[i]->offset};
        }
    }
}

// The start-up code and the templates of the standard library (thread, unique_ptr) say nothing about the program.
static bool is_noise(const Frame *frame)
{
    if (frame->file != NULL) {
        return strstr(frame->file, "/include/c++/") != NULL || strncmp(frame->file, "/usr/include/", 13) == 0;
    }
    return frame->function != NULL && strcmp(frame->function, "_start") == 0;
}

Frame *symbols_resolve(const uintptr_t *return_addresses, size_t depth, size_t *count)
{
    int saved_errno = errno;
    Symbol *own[MAX_SITE_DEPTH];
    size_t own_count = 0;
    for (size_t i = 0; i < depth; i++) {
        Symbol *symbol = symbol_at(return_addresses[i]);
        if (symbol != NULL && symbol->module != NULL) {
            own[own_count++] = symbol;
        }
    }
    size_t most = 1;
    for (size_t i = 0; i < own_count; i++) {
        if (!own[i]->looked_up) {
            look_up(own + i, own_count - i);
        }
        most += own[i]->frame_count;
    }
    Frame *frames = malloc(most * sizeof(*frames));
    *count = 0;
    for (size_t i = 0; frames != NULL && i < own_count; i++) {
        for (size_t j = 0; j < own[i]->frame_count; j++) {
            if (!is_noise(&own[i]->frames[j])) {
                frames[(*count)++] = own[i]->frames[j];
            }
        }
    }
    errno = saved_errno;
    return frames;
}
