#include "check/site.h"

#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "check/symbols.h"

static HashTable sites;

const Site *site_of_addresses(const uintptr_t *return_addresses, size_t depth)
{
    size_t bytes = depth * sizeof(*return_addresses);
    uint64_t hash = hash_bytes(0, return_addresses, bytes);
    for (HashLink *link = hash_table_chain(&sites, hash); link != NULL; link = link->next) {
        Site *site = (Site *)link;
        if (link->hash == hash && site->depth == depth &&
            memcmp(site->return_addresses, return_addresses, bytes) == 0) {
            return site;
        }
    }
    Site *site = calloc(1, sizeof(*site) + bytes);
    if (site == NULL || !hash_table_insert(&sites, &site->link, hash)) {
        free(site);
        return NULL;
    }
    site->depth = depth;
    memcpy(site->return_addresses, return_addresses, bytes);
    for (size_t i = 0; i < depth; i++) {
        symbols_module(return_addresses[i], &(uint64_t){0}); // Its library may be gone by the time of a finding.
    }
    return site;
}

static bool has_frames(const Site *site, const Frame *frames, size_t count)
{
    if (site->depth > 0 || site->frame_count != count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const Frame *own = &site->frames[i];
        if (own->line != frames[i].line || strcmp(own->file, frames[i].file) != 0 ||
            strcmp(own->function, frames[i].function) != 0) {
            return false;
        }
    }
    return true;
}

static const char *append_string(char **end, const char *string)
{
    char *copy = *end;
    *end = stpcpy(copy, string) + 1;
    return copy;
}

const Site *site_of_frames(const Frame *frames, size_t count)
{
    uint64_t hash = 0;
    size_t string_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        hash = hash_bytes(hash + (uint64_t)frames[i].line, frames[i].file, strlen(frames[i].file));
        string_bytes += strlen(frames[i].file) + strlen(frames[i].function) + 2;
    }
    for (HashLink *link = hash_table_chain(&sites, hash); link != NULL; link = link->next) {
        if (link->hash == hash && has_frames((Site *)link, frames, count)) {
            return (Site *)link;
        }
    }
    Site *site = calloc(1, sizeof(*site) + count * sizeof(Frame) + string_bytes);
    if (site == NULL || !hash_table_insert(&sites, &site->link, hash)) {
        free(site);
        return NULL;
    }
    site->resolved = true;
    site->frames = (Frame *)(site + 1);
    site->frame_count = count;
    char *strings = (char *)(site->frames + count);
    for (size_t i = 0; i < count; i++) {
        site->frames[i].line = frames[i].line;
        site->frames[i].file = append_string(&strings, frames[i].file);
        site->frames[i].function = append_string(&strings, frames[i].function);
    }
    return site;
}

const Frame *site_frames(const Site *site, size_t *count)
{
    if (site == NULL) {
        *count = 0;
        return NULL;
    }
    if (!site->resolved) {
        Site *cache = (Site *)site;
        cache->frames = symbols_resolve(site->return_addresses, site->depth, &cache->frame_count);
        cache->resolved = true;
    }
    *count = site->frame_count;
    return site->frames;
}
