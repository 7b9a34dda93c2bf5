/* Saved copies of guest pages. Data or shadow that is one value throughout takes no room, so a
 * fresh heap or stack costs almost nothing to remember. */
#ifndef SIM_HISTORY_PAGE_LOG_H
#define SIM_HISTORY_PAGE_LOG_H

#include "sim/memory.h"

typedef struct SavedPage {
    struct SavedPage *older;
    uint32_t address;
    bool uniform_data, uniform_shadow;
    uint8_t bytes[]; /* the data and then the shadow: a page of each, or one byte if uniform */
} SavedPage;

typedef struct PageLog {
    SavedPage *newest;
    size_t bytes;
} PageLog;

bool page_log_save(PageLog *log, Memory *mem, uint32_t page_address);

/* Where a page was saved twice, the older copy wins. */
void page_log_restore(const PageLog *log, Memory *mem);

/* A bit for each page of the address space. */
typedef struct PageSet {
    uint8_t bits[1 << (32 - MEM_PAGE_BITS - 3)];
} PageSet;

/* Empties `later` into `log`, keeping only the pages that `log` lacks. The scratch set must be
 * empty, and is left so. */
void page_log_absorb(PageLog *log, PageLog *later, PageSet *scratch);

void page_log_clear(PageLog *log);

#endif
