// A user's kernel writes to copies with margins, so that a block that runs over the end gives a finding and does not
// damage the host's heap.
#include <stdlib.h>

#include "nnop/custom.h"

enum { MARGIN_BYTE = 0xA7, ALIGNMENT = 64 };

void margin_fill(void *margin)
{
    memset(margin, MARGIN_BYTE, CUSTOM_MARGIN_BYTES);
}

// Looks from the far end of a margin, given as its byte next to the data and the direction away from that.
static int reach_into(const unsigned char *nearest, ptrdiff_t direction)
{
    int reach = CUSTOM_MARGIN_BYTES;
    while (reach > 0 && nearest[(reach - 1) * direction] == MARGIN_BYTE) {
        reach--;
    }
    return reach;
}

int margin_reach(const void *margin)
{
    const unsigned char *bytes = margin;
    bool is_intact = bytes[0] == MARGIN_BYTE && memcmp(bytes, bytes + 1, CUSTOM_MARGIN_BYTES - 1) == 0;
    return is_intact ? 0 : reach_into(bytes, 1);
}

Fenced fence(const char *name, void **data, size_t bytes)
{
    void *block = NULL;
    if (*data == NULL || posix_memalign(&block, ALIGNMENT, bytes + (size_t)2 * CUSTOM_MARGIN_BYTES) != 0) {
        return (Fenced){0};
    }
    Fenced fenced = {name, *data, (unsigned char *)block + CUSTOM_MARGIN_BYTES, bytes};
    margin_fill(block);
    margin_fill(fenced.copy + bytes);
    *data = memcpy(fenced.copy, fenced.original, bytes);
    return fenced;
}

void unfence(const Fenced *fenced, char message[ACLSIM_MAX_MESSAGE_SIZE])
{
    if (fenced->copy == NULL) {
        return;
    }
    unsigned char *block = fenced->copy - CUSTOM_MARGIN_BYTES;
    int after = margin_reach(fenced->copy + fenced->bytes);
    if (message[0] == '\0' && (after > 0 || margin_reach(block) > 0)) {
        (void)snprintf(message, ACLSIM_MAX_MESSAGE_SIZE, "the kernel writes %d bytes %s of %s, which has %zu",
                       after > 0 ? after : reach_into(fenced->copy - 1, -1),
                       after > 0 ? "past the end" : "before the start", fenced->name, fenced->bytes);
    }
    memcpy(fenced->original, fenced->copy, fenced->bytes);
    free(block);
}
