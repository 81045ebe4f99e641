// An intrusive hash table that only grows. Zeroed memory is an empty one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct HashLink {
    struct HashLink *next;
    uint64_t hash;
} HashLink;

typedef struct HashTable {
    HashLink **buckets;
    size_t bucket_count, count;
} HashTable;

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes);

// The start of the chain that holds every item with this hash, among others.
static inline HashLink *hash_table_chain(const HashTable *table, uint64_t hash)
{
    return table->buckets == NULL ? NULL : table->buckets[hash & (table->bucket_count - 1)];
}

// False if the host is out of memory.
bool hash_table_insert(HashTable *table, HashLink *link, uint64_t hash);
// Forgets the items without freeing them.
void hash_table_clear(HashTable *table);
