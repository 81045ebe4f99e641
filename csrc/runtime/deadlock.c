#include "runtime/deadlock.h"

#include "runtime/queue.h"

enum { MAX_TOLD_LINKS = 6 };

// Tells what the stream's first task waits for. Gives the stream that would release it, if there is one.
static Stream *describe_blocker(const Task *task, Text *story)
{
    const char *name = task->stream->now.actor->name;
    if (task->kind == TASK_VALUE_WAIT) {
        text_format(story, "%s waits for a value that nothing writes", name);
        return NULL;
    }
    if (task->kind != TASK_WAIT) {
        text_format(story, "%s waits for a callback that its thread does not get to finish", name);
        return NULL;
    }
    const Task *record = task->mark == NULL ? queues_find_deferred_record(task->signal) : NULL;
    Stream *releaser = task->mark != NULL ? task->mark->stream : record != NULL ? record->stream : NULL;
    text_format(story, "%s waits for %s that ", name, task->signal != NULL ? task->signal->noun : "an event");
    if (releaser == NULL) {
        text_format(story, "nothing records");
    } else {
        text_format(story, "%s has yet to record", releaser->now.actor->name);
    }
    return releaser;
}

static bool is_among(Stream *const *streams, size_t count, const Stream *stream)
{
    for (size_t i = 0; i < count; i++) {
        if (streams[i] == stream) {
            return true;
        }
    }
    return false;
}

void deadlock_report(Call *call, Stream *stream, aclError status)
{
    static const char *const roles[MAX_RELATED] = {"waits", "then waits", "next waits", "last waits"};
    Finding finding = {.rule = RULE_DEADLOCK};
    Text story = {0};
    Stream *chain[MAX_TOLD_LINKS];
    size_t length = 0;
    if (stream == NULL) {
        text_format(&story, "no callback is queued for this thread, and no other thread can launch one");
    }
    while (stream != NULL && length < MAX_TOLD_LINKS && !is_among(chain, length, stream)) {
        const Task *task = LIST_ITEM(stream->tasks.first, Task, link);
        if (length < MAX_RELATED) {
            finding.related[length] = (Related){roles[length], task->origin};
        }
        text_format(&story, "%s", length > 0 ? ", and " : "");
        stream->deadlocked = true;
        chain[length++] = stream;
        stream = describe_blocker(task, &story);
    }
    const char *ending = stream == NULL                    ? ""
                         : is_among(chain, length, stream) ? ", which closes a cycle"
                                                           : ", and so on";
    call_report(call, status, finding, "%s can never return: %s%s", call->name, text_string(&story), ending);
    text_free(&story);
}
