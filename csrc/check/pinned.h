// Watches host memory while a copy uses it: whole pages by protection, the rest of an upload by a digest.
#pragma once

#include "check/record.h"

typedef enum PageState { PAGE_OPEN, PAGE_READ_ONLY, PAGE_CLOSED } PageState;

// Makes the pages that a range touches as protected as the history's records demand.
void pinned_refresh(History *history, uint64_t begin, uint64_t end);
PageState pinned_page_state(const History *history, uint64_t address);
bool pinned_covers_pages(const Record *record);
// Whether the record is among those that protect this address.
bool pinned_protects(const Record *record, uint64_t address);
// Gives up protecting an allocation.
void pinned_open(History *history);

uint64_t pinned_digest(const Record *record);
