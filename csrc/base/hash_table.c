#include "base/hash_table.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BUCKET_COUNT = 64 };

uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes)
{
    const char *next = data;
    uint64_t word = 0;
    for (; bytes >= sizeof(word); bytes -= sizeof(word), next += sizeof(word)) {
        memcpy(&word, next, sizeof(word));
        hash = hash_mix(hash, word);
    }
    word = 0;
    memcpy(&word, next, bytes);
    return hash_mix(hash + bytes, word);
}

static void push(HashTable *table, HashLink *link)
{
    HashLink **bucket = &table->buckets[link->hash & (table->bucket_count - 1)];
    link->next = *bucket;
    *bucket = link;
}

static void grow(HashTable *table)
{
    HashTable larger = {.bucket_count = table->buckets == NULL ? FIRST_BUCKET_COUNT : 2 * table->bucket_count,
                        .count = table->count};
    larger.buckets = (HashLink **)calloc(larger.bucket_count, sizeof(HashLink *));
    if (larger.buckets == NULL) {
        return;
    }
    for (size_t i = 0; table->buckets != NULL && i < table->bucket_count; i++) {
        for (HashLink *link = table->buckets[i], *next = NULL; link != NULL; link = next) {
            next = link->next;
            push(&larger, link);
        }
    }
    hash_table_clear(table);
    *table = larger;
}

bool hash_table_insert(HashTable *table, HashLink *link, uint64_t hash)
{
    if (table->count >= table->bucket_count) {
        grow(table);
    }
    if (table->buckets == NULL) {
        return false;
    }
    link->hash = hash;
    push(table, link);
    table->count++;
    return true;
}

void hash_table_clear(HashTable *table)
{
    free((void *)table->buckets);
    *table = (HashTable){0};
}
