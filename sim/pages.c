/* Where pages come from and go to, and what history needs to know of their changes. */
#include "sim/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

/* A page outside the window has its data, its shadow, and room for shadow_is_plain to look on. */
enum { FAR_PAGE_SIZE = 2 * MEM_PAGE_SIZE + sizeof(uint64_t) };

static bool in_window(const Memory *mem, uint32_t address)
{
    return address - mem->window_start < mem->window_size;
}

/* One spare page lets the fast path read the shadow of an access that starts in the window and
 * ends beyond it. The skew keeps a byte and its shadow out of one set of the host's cache. */
static size_t window_span(const Memory *mem)
{
    enum { SKEW = 17 * 64 };
    return (size_t)mem->window_size + MEM_PAGE_SIZE + SKEW;
}

bool mem_init(Memory *mem, uint32_t window_start, uint32_t window_size)
{
    uint64_t end = ((uint64_t)window_start + window_size + OFFSET_MASK) & ~(uint64_t)OFFSET_MASK;
    *mem = (Memory){.window_start = window_start & ~OFFSET_MASK};
    mem->window_size = (uint32_t)(end - mem->window_start);
    uint8_t *arena = mmap(NULL, 2 * window_span(mem), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED)
        return false;
    mem->window_data = arena;
    mem->window_shadow = arena + window_span(mem);
    return true;
}

static void release_directory(Memory *mem, uint32_t start)
{
    Directory *directory = mem->directories[start / DIRECTORY_SPAN];
    for (uint32_t i = 0; directory && i < DIRECTORY_SIZE; i++) {
        for (uint32_t j = 0; directory->tables[i] && j < TABLE_SIZE; j++)
            if (!in_window(mem, start + i * TABLE_SPAN + j * MEM_PAGE_SIZE))
                free(directory->tables[i][j].data);
        free(directory->tables[i]);
    }
    free(directory);
}

void mem_release(Memory *mem)
{
    for (uint64_t start = 0; start <= UINT32_MAX; start += DIRECTORY_SPAN)
        release_directory(mem, start);
    if (mem->window_data)
        munmap(mem->window_data, 2 * window_span(mem));
    free(mem->regions);
    free(mem->changed.addresses);
    free(mem->decoded.addresses);
    free(mem->lent.addresses);
}

void page_list_add(Memory *mem, PageList *list, uint32_t address)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity * 2 + 32;
        uint32_t *grown = realloc(list->addresses, capacity * sizeof *grown);
        if (!grown) {
            mem->exhausted = true;
            return;
        }
        *list = (PageList){grown, list->count, capacity};
    }
    list->addresses[list->count++] = address & ~OFFSET_MASK;
}

/* The first piece from this one on whose page has been touched. Most of a heap never is. */
static Piece skip_untouched(const Memory *mem, Piece piece)
{
    while (piece.size && !find_page(mem, piece.address)) {
        uint32_t gap = find_table(mem, piece.address)                     ? MEM_PAGE_SIZE
                       : mem->directories[piece.address / DIRECTORY_SPAN] ? TABLE_SPAN
                                                                          : DIRECTORY_SPAN;
        uint64_t next = (uint64_t)(piece.address | (gap - 1)) + 1;
        piece = piece_at(next < piece.end ? next : piece.end, piece.end);
    }
    return piece;
}

#define FOR_EACH_TOUCHED(piece, mem, start, last)                                                  \
    for (Piece piece = skip_untouched(mem, first_piece(start, (uint64_t)(last) - (start) + 1));    \
         piece.size; piece = skip_untouched(mem, next_piece(piece)))

unsigned edit_long_shadow(uint8_t *shadow, uint32_t size, unsigned set, unsigned clear)
{
    typedef uint64_t Lanes __attribute__((vector_size(16)));
    Lanes any = {0}, lanes;
    for (const uint8_t *end = shadow + size; shadow < end; shadow += LONG_STRIDE) {
#pragma GCC unroll 4
        for (size_t i = 0; i < LONG_STRIDE; i += sizeof lanes) {
            memcpy(&lanes, shadow + i, sizeof lanes);
            any |= lanes;
            lanes = (lanes & ~EACH_BYTE(clear)) | EACH_BYTE(set);
            memcpy(shadow + i, &lanes, sizeof lanes);
        }
    }
    return any_byte(any[0] | any[1]);
}

/* A fresh shadow is only written: reading it first would cost a second page fault. */
static void grant_permissions(const Memory *mem, Page *page, Piece piece, bool fresh)
{
    uint32_t last = piece.address + (piece.size - 1);
    for (size_t i = regions_first_from(mem, piece.address);
         i < mem->region_count && mem->regions[i].start <= last; i++) {
        const Region *region = &mem->regions[i];
        uint32_t from = region->start > piece.address ? region->start : piece.address;
        uint32_t size = (region->last < last ? region->last : last) - from + 1;
        uint8_t *shadow = page->shadow + (from & OFFSET_MASK);
        bool opened = mem->image_writable && region->kind == REGION_IMAGE;
        unsigned granted = (region->permissions & PERMISSION_BITS) | (opened ? SHADOW_WRITE : 0);
        if (fresh)
            memset(shadow, (int)granted, size);
        else
            edit_shadow(shadow, size, granted, 0);
    }
}

static void set_clean(Memory *mem, Page *page, uint32_t address, bool clean)
{
    if (page->shadow && page->clean != clean)
        edit_shadow(page->shadow, MEM_PAGE_SIZE, clean ? SHADOW_CLEAN : 0, SHADOW_CLEAN);
    page->clean = clean;
    if (!clean)
        page_list_add(mem, &mem->changed, address);
}

static Page *entry_for(Memory *mem, uint32_t address)
{
    Directory **directory = &mem->directories[address / DIRECTORY_SPAN];
    if (!*directory && !(*directory = calloc(1, sizeof **directory)))
        return NULL;
    Page **table = &(*directory)->tables[address / TABLE_SPAN % DIRECTORY_SIZE];
    if (!*table && !(*table = calloc(TABLE_SIZE, sizeof **table)))
        return NULL;
    return &(*table)[address / MEM_PAGE_SIZE % TABLE_SIZE];
}

Page *page_create(Memory *mem, uint32_t address)
{
    address &= ~OFFSET_MASK;
    Page *page = entry_for(mem, address);
    if (!page)
        return NULL;
    page->data = in_window(mem, address) ? mem_in_window(mem, address) : calloc(1, FAR_PAGE_SIZE);
    if (!page->data)
        return NULL;
    set_clean(mem, page, address, mem->tracking);
    return page;
}

/* Only pages of the window are lent, so that ending a loan cannot fail. */
bool page_lend(Memory *mem, uint32_t address, const uint8_t *bytes)
{
    if (!in_window(mem, address) || find_page(mem, address) || mem->tracking ||
        mem_extent(mem, address, MEM_PAGE_SIZE, PERMIT_READ) < MEM_PAGE_SIZE)
        return false;
    Page *page = page_create(mem, address);
    if (!page)
        return false;
    page->data = (uint8_t *)bytes;
    page->lent = true;
    page_list_add(mem, &mem->lent, address);
    return true;
}

static void fill_shadow(const Memory *mem, Page *page, uint32_t address, unsigned marks)
{
    page->shadow = page->data + (in_window(mem, address) ? window_span(mem) : MEM_PAGE_SIZE);
    grant_permissions(mem, page, first_piece(address & ~OFFSET_MASK, MEM_PAGE_SIZE), true);
    if (page->clean || marks)
        edit_shadow(page->shadow, MEM_PAGE_SIZE, marks | (page->clean ? SHADOW_CLEAN : 0), 0);
}

static void end_loan(Memory *mem, Page *page, uint32_t address)
{
    if (!page->lent)
        return;
    page->data = memcpy(mem_in_window(mem, address & ~OFFSET_MASK), page->data, MEM_PAGE_SIZE);
    page->lent = false;
    if (page->decoded)
        fill_shadow(mem, page, address, SHADOW_DECODED);
}

void mem_end_loans(Memory *mem)
{
    for (size_t i = 0; i < mem->lent.count; i++)
        end_loan(mem, find_page(mem, mem->lent.addresses[i]), mem->lent.addresses[i]);
    mem->lent.count = 0;
}

Page *page_to_change(Memory *mem, uint32_t address)
{
    Page *page = touch_page(mem, address);
    if (page)
        end_loan(mem, page, address);
    if (page && page->clean) {
        if (mem->before_change)
            mem->before_change(mem->change_context, address & ~OFFSET_MASK);
        set_clean(mem, page, address, false);
    }
    return page;
}

void page_create_shadow(Memory *mem, Page *page, uint32_t address)
{
    end_loan(mem, page, address);
    if (!page->shadow)
        fill_shadow(mem, page, address, 0);
}

void pages_refresh_permissions(Memory *mem, uint32_t start, uint32_t last)
{
    FOR_EACH_TOUCHED (piece, mem, start, last) {
        Page *page = find_page(mem, piece.address);
        end_loan(mem, page, piece.address);
        invalidate(mem, page, piece, PERMISSION_BITS);
        if (page->shadow)
            grant_permissions(mem, page, piece, false);
    }
}

void pages_clear(Memory *mem, uint32_t start, uint32_t last)
{
    FOR_EACH_TOUCHED (piece, mem, start, last) {
        Page *page = page_to_change(mem, piece.address);
        invalidate(mem, page, piece, STATE_BITS);
        memset(page->data + piece.offset, 0, piece.size);
    }
}

void mem_track_changes(Memory *mem)
{
    for (size_t i = 0; i < mem->changed.count; i++) {
        uint32_t address = mem->changed.addresses[i];
        set_clean(mem, find_page(mem, address), address, true);
    }
    mem->changed.count = 0;
    mem->tracking = true;
}

void mem_save_page(Memory *mem, uint32_t page_address, PageCopy *copy)
{
    Page *page = find_page(mem, page_address);
    if (!page) {
        *copy = (PageCopy){.address = page_address};
        return;
    }
    copy->address = page_address;
    memcpy(copy->data, page->data, MEM_PAGE_SIZE);
    memcpy(copy->shadow, shadow_of(mem, page, page_address), MEM_PAGE_SIZE);
}

void mem_restore_page(Memory *mem, const PageCopy *copy)
{
    Page *page = touch_page(mem, copy->address);
    if (!page)
        return;
    end_loan(mem, page, copy->address);
    for (size_t i = 0; page->decoded && i < MEM_PAGE_SIZE; i++)
        if (page->shadow[i] & SHADOW_DECODED && page->data[i] != copy->data[i])
            mem->decoded_changed = true;
    memcpy(page->data, copy->data, MEM_PAGE_SIZE);
    uint8_t *restrict shadow = shadow_of(mem, page, copy->address);
    for (size_t i = 0; i < MEM_PAGE_SIZE; i++)
        shadow[i] = (shadow[i] & ~STATE_BITS) | (copy->shadow[i] & STATE_BITS);
}
