#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 4096 };

// Makes room for `bytes` more and a terminator.
static bool reserve(Text *text, size_t bytes)
{
    if (text->capacity > text->length + bytes) {
        return true;
    }
    size_t capacity = 2 * (text->length + bytes) + 64;
    char *data = realloc(text->data, capacity);
    if (data == NULL) {
        text->failed = true;
        return false;
    }
    data[text->length] = '\0';
    text->data = data;
    text->capacity = capacity;
    return true;
}

void text_append(Text *text, const char *data, size_t bytes)
{
    if (reserve(text, bytes)) {
        memcpy(text->data + text->length, data, bytes);
        text->length += bytes;
        text->data[text->length] = '\0';
    }
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int bytes = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (bytes > 0 && reserve(text, (size_t)bytes)) {
        va_start(arguments, format);
        text->length += (size_t)vsnprintf(text->data + text->length, (size_t)bytes + 1, format, arguments);
        va_end(arguments);
    }
}

void text_quote(Text *text, const char *string)
{
    if (string == NULL) {
        text_format(text, "null");
        return;
    }
    text_append(text, "\"", 1);
    for (; *string != '\0'; string++) {
        if (*string == '"' || *string == '\\') {
            text_format(text, "\\%c", *string);
        } else if ((unsigned char)*string < ' ') {
            text_format(text, "\\u%04x", *string);
        } else {
            text_append(text, string, 1);
        }
    }
    text_append(text, "\"", 1);
}

int text_read(Text *text, int descriptor, size_t limit)
{
    while (text->length <= limit) {
        if (!reserve(text, READ_BYTES)) {
            return ENOMEM;
        }
        ssize_t bytes = read(descriptor, text->data + text->length, READ_BYTES);
        if (bytes == 0) {
            return 0;
        }
        if (bytes > 0) {
            text->length += (size_t)bytes;
            text->data[text->length] = '\0';
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return EFBIG;
}

int text_read_file(Text *text, const char *path, size_t limit)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return errno;
    }
    int error = text_read(text, descriptor, limit);
    close(descriptor);
    return error;
}

const char *text_string(const Text *text)
{
    return text->data != NULL ? text->data : "";
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}
