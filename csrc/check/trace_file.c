#include "check/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "base/os.h"
#include "base/settings.h"

// Both closings are equally long, so that a full disk still has room for the second.
#define CLOSING "\n], \"complete\": true }]}\n"
#define CLOSING_EARLY "\n], \"complete\": false}]}\n"

enum { MAX_KEPT_BUFFER = 1 << 20, MAX_COMMAND_BYTES = 1 << 16, SHARE_OF_ROOM = 4 };

bool trace_is_on;

static Text pending; // each event after ",\n"
static uint64_t began, room, number;
static int listener = -1;
static struct {
    char target[PATH_MAX]; // a file or a folder
    bool wanted, is_folder;
    int descriptor;
    off_t end; // where the closing begins
} file = {.descriptor = -1};

static void hang_up(int *descriptor)
{
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
}

static void connect_listener(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof(address.sun_path), "%s", settings()->narrator);
    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 && connect(listener, (struct sockaddr *)&address, sizeof(address)) != 0) {
        hang_up(&listener);
    }
}

static void begin(bool wants_file)
{
    hang_up(&file.descriptor);
    hang_up(&listener);
    text_free(&pending);
    file.wanted = wants_file;
    if (settings()->narrator != NULL) {
        connect_listener();
    }
    number++;
    began = os_now();
    room = wants_file ? settings()->trace_data_bytes : 0;
    trace_is_on = wants_file || listener >= 0;
}

void trace_restart(void)
{
    const char *target = settings()->trace != NULL ? settings()->trace : "";
    if (number > 0 && strcmp(target, file.target) == 0) {
        return;
    }
    TRACE(trace_flush());
    (void)snprintf(file.target, sizeof(file.target), "%s", target);
    struct stat status;
    file.is_folder = stat(target, &status) == 0 && S_ISDIR(status.st_mode);
    begin(*target != '\0');
}

void trace_disown(void)
{
    TRACE(begin(file.wanted));
}

uint64_t trace_file_number(void)
{
    return number;
}

uint64_t trace_time(void)
{
    return os_now() - began;
}

uint64_t trace_take_room(uint64_t bytes)
{
    uint64_t taken = MIN(bytes, room / SHARE_OF_ROOM);
    room -= taken;
    return taken;
}

Text *trace_event(const char *kind)
{
    text_format(&pending, ",\n{\"event\":\"%s\"", kind);
    return &pending;
}

static bool write_at(off_t offset, const char *data, size_t bytes)
{
    for (ssize_t written = 0; bytes > 0; offset += written, data += written, bytes -= (size_t)written) {
        written = pwrite(file.descriptor, data, bytes, offset);
        if (written < 0) {
            return false;
        }
    }
    return true;
}

static void give_up(int error)
{
    dprintf(STDERR_FILENO, "pyacl-sim: the trace %s ends early, since it cannot be written: %s\n", file.target,
            strerror(error));
    if (file.descriptor >= 0 && file.end > 0 && ftruncate(file.descriptor, file.end + (off_t)strlen(CLOSING)) == 0) {
        write_at(file.end, CLOSING_EARLY, strlen(CLOSING_EARLY));
    }
    hang_up(&file.descriptor);
    file.wanted = false;
}

// A file that another process is tracing to is left to it, and this one writes beside it.
static int open_own_file(void)
{
    if (!file.is_folder) {
        int descriptor = open(file.target, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
        if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
            (void)!ftruncate(descriptor, 0);
            return descriptor;
        }
        close(descriptor);
    }
    Text path = {0};
    text_format(&path, "%s%c%d-XXXXXX.json", file.target, file.is_folder ? '/' : '.', (int)getpid());
    int descriptor = path.failed ? -1 : mkostemps(path.data, strlen(".json"), O_CLOEXEC);
    text_free(&path);
    return descriptor;
}

static void write_opening(Text *opening)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t started = (int64_t)now.tv_sec * (int64_t)NANOSECONDS_PER_SECOND + now.tv_nsec - (int64_t)trace_time();
    text_format(opening, "{\"format\": 1, \"kind\": \"pyacl-sim trace\", \"processes\": [\n");
    text_format(opening, "{\"pid\": %d, \"started\": %lld, \"soc\": \"%s\", \"command\": [", (int)getpid(),
                (long long)started, settings()->soc->name);
    Text command = {0};
    text_read_file(&command, "/proc/self/cmdline", MAX_COMMAND_BYTES);
    for (size_t at = 0; at < command.length; at += strlen(command.data + at) + 1) {
        text_format(opening, "%s", at > 0 ? ", " : "");
        text_quote(opening, command.data + at);
    }
    text_free(&command);
    text_format(opening, "], \"events\": [\n{\"event\":\"start\"}" CLOSING);
}

// `text` ends with the closing, which the next write replaces.
static void append(const Text *text)
{
    if (text->failed) {
        give_up(ENOMEM);
    } else if (write_at(file.end, text->data, text->length)) {
        file.end += (off_t)(text->length - strlen(CLOSING));
    } else {
        give_up(errno);
    }
}

static void create_file(void)
{
    file.end = 0;
    file.descriptor = open_own_file();
    if (file.descriptor < 0) {
        give_up(errno);
        return;
    }
    Text opening = {0};
    write_opening(&opening);
    append(&opening);
    text_free(&opening);
}

// The program waits for the answer, so that what the listener prints stays in step with its own output.
static bool tell_listener(void)
{
    size_t bytes = pending.length + 1; // A zero ends the message.
    for (size_t sent = 0; sent < bytes;) {
        ssize_t more = send(listener, pending.data + sent, bytes - sent, MSG_NOSIGNAL);
        if (more < 0 && errno != EINTR) {
            return false;
        }
        sent += (size_t)MAX(more, 0);
    }
    ssize_t answered = 0;
    do {
        answered = read(listener, &(char){0}, 1);
    } while (answered < 0 && errno == EINTR);
    return answered == 1;
}

void trace_flush(void)
{
    if (pending.length == 0 && !pending.failed) {
        return;
    }
    int saved_errno = errno;
    if (listener >= 0 && (pending.failed || !tell_listener())) {
        hang_up(&listener);
    }
    if (file.wanted && file.descriptor < 0) {
        create_file();
    }
    if (file.wanted) {
        text_append(&pending, CLOSING, strlen(CLOSING));
        append(&pending);
    }
    pending.length = 0;
    if (pending.capacity > MAX_KEPT_BUFFER || pending.failed) {
        text_free(&pending);
    }
    if (!file.wanted && listener < 0) {
        trace_is_on = false;
    }
    errno = saved_errno;
}
