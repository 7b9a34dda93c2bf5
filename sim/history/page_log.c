#include "sim/history/page_log.h"

#include <stdlib.h>
#include <string.h>

static bool is_uniform(const uint8_t *page)
{
    return memcmp(page, page + 1, MEM_PAGE_SIZE - 1) == 0;
}

static size_t packed_size(bool uniform)
{
    return uniform ? 1 : MEM_PAGE_SIZE;
}

static size_t saved_size(const SavedPage *page)
{
    return sizeof *page + packed_size(page->uniform_data) + packed_size(page->uniform_shadow);
}

static void push(PageLog *log, SavedPage *page)
{
    page->older = log->newest;
    log->newest = page;
    log->bytes += saved_size(page);
}

bool page_log_save(PageLog *log, Memory *mem, uint32_t page_address)
{
    PageCopy copy;
    mem_save_page(mem, page_address, &copy);
    SavedPage head = {NULL, page_address, is_uniform(copy.data), is_uniform(copy.shadow)};
    SavedPage *page = malloc(saved_size(&head));
    if (!page)
        return false;
    *page = head;
    size_t data_size = packed_size(head.uniform_data);
    memcpy(page->bytes, copy.data, data_size);
    memcpy(page->bytes + data_size, copy.shadow, packed_size(head.uniform_shadow));
    push(log, page);
    return true;
}

static void unpack(uint8_t *page, const uint8_t *packed, bool uniform)
{
    if (uniform)
        memset(page, *packed, MEM_PAGE_SIZE);
    else
        memcpy(page, packed, MEM_PAGE_SIZE);
}

void page_log_restore(const PageLog *log, Memory *mem)
{
    for (const SavedPage *page = log->newest; page; page = page->older) {
        PageCopy copy;
        copy.address = page->address;
        unpack(copy.data, page->bytes, page->uniform_data);
        unpack(copy.shadow, page->bytes + packed_size(page->uniform_data), page->uniform_shadow);
        mem_restore_page(mem, &copy);
    }
}

static uint8_t *byte_for(PageSet *set, const SavedPage *page)
{
    return &set->bits[page->address >> (MEM_PAGE_BITS + 3)];
}

static uint8_t bit_for(const SavedPage *page)
{
    return 1 << (page->address >> MEM_PAGE_BITS & 7);
}

void page_log_absorb(PageLog *log, PageLog *later, PageSet *scratch)
{
    for (const SavedPage *page = log->newest; page; page = page->older)
        *byte_for(scratch, page) |= bit_for(page);

    SavedPage *oldest_first = NULL;
    for (SavedPage *page = later->newest, *next; page; page = next) {
        next = page->older;
        page->older = oldest_first;
        oldest_first = page;
    }
    *later = (PageLog){0};
    for (SavedPage *page = oldest_first, *next; page; page = next) {
        next = page->older;
        if (*byte_for(scratch, page) & bit_for(page)) {
            free(page);
        } else {
            *byte_for(scratch, page) |= bit_for(page);
            push(log, page);
        }
    }

    for (const SavedPage *page = log->newest; page; page = page->older)
        *byte_for(scratch, page) = 0;
}

void page_log_clear(PageLog *log)
{
    for (SavedPage *page = log->newest, *next; page; page = next) {
        next = page->older;
        free(page);
    }
    *log = (PageLog){0};
}
