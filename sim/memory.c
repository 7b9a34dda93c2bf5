/* The contents of guest memory and their shadow, page by page. */
#include "sim/compiler.h"
#include "sim/pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* A directory holds tables, which hold pages. Both are small, since a short run pays more for
     * each page of the host's that it touches than for a level of look-up. */
    TABLE_SIZE = 1 << 6,
    DIRECTORY_SIZE = 1 << 7,
    TABLE_SPAN = TABLE_SIZE * MEM_PAGE_SIZE,
    DIRECTORY_SPAN = DIRECTORY_SIZE * TABLE_SPAN,
    MOSTLY_UNUSED_SIZE = 64 << 10, /* of a load that is taken for a library or a large table */
    OFFSET_MASK = MEM_PAGE_SIZE - 1,
    PERMISSION_BITS = SHADOW_READ | SHADOW_WRITE,
    /* The bits that belong to the program's state, and so to its history. */
    STATE_BITS = SHADOW_UNSET | SHADOW_POISON | SHADOW_LINK,
};

struct Page {
    uint8_t *data;   /* NULL until the page is touched */
    uint8_t *shadow; /* NULL until it is needed */
    bool clean, decoded;
};

typedef struct Directory {
    Page *tables[DIRECTORY_SIZE];
} Directory;

/* The part of a range of addresses that lies in one page. */
typedef struct Piece {
    uint32_t address, offset, size;
    uint64_t end; /* of the whole range */
} Piece;

static Piece piece_at(uint64_t address, uint64_t end)
{
    uint32_t offset = address & OFFSET_MASK, room = MEM_PAGE_SIZE - offset;
    return (Piece){address, offset, end - address < room ? end - address : room, end};
}

static Piece first_piece(uint32_t address, uint64_t size)
{
    uint64_t end = address + size, top = UINT64_C(1) << 32;
    return piece_at(address, end < top ? end : top);
}

static Piece next_piece(Piece piece)
{
    return piece_at((uint64_t)piece.address + piece.size, piece.end);
}

#define FOR_EACH_PIECE(piece, start, length)                                                       \
    for (Piece piece = first_piece(start, length); piece.size; piece = next_piece(piece))

static bool in_window(const Memory *mem, uint32_t address)
{
    return address - mem->window_start < mem->window_size;
}

/* One spare page lets the fast path read the shadow of an access that starts in the window and
 * ends beyond it. */
static size_t window_span(const Memory *mem)
{
    return (size_t)mem->window_size + MEM_PAGE_SIZE;
}

bool mem_init(Memory *mem, uint32_t window_start, uint32_t window_size)
{
    uint64_t end = ((uint64_t)window_start + window_size + OFFSET_MASK) & ~(uint64_t)OFFSET_MASK;
    *mem = (Memory){.window_start = window_start & ~OFFSET_MASK};
    mem->window_size = (uint32_t)(end - mem->window_start);
    for (unsigned bits = 0; bits < 3; bits++)
        mem->window_units[bits] = mem->window_size >> bits;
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
}

static void list_add(Memory *mem, PageList *list, uint32_t address)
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

static uint8_t any_byte(uint64_t word)
{
    word |= word >> 32;
    word |= word >> 16;
    return (uint8_t)(word | word >> 8);
}

/* These two go by doublewords, and then by a word since most accesses are one. */

ALWAYS_INLINE ShadowSummary summarise(const uint8_t *shadow, uint32_t size)
{
    uint64_t any = 0, missing = 0, wide;
    uint32_t word;
    for (; size >= sizeof wide; size -= sizeof wide, shadow += sizeof wide) {
        memcpy(&wide, shadow, sizeof wide);
        any |= wide;
        missing |= ~wide;
    }
    if (size >= sizeof word) {
        memcpy(&word, shadow, sizeof word);
        any |= word;
        missing |= ~word;
    }
    for (uint32_t i = size & sizeof word; i < size; i++) {
        any |= shadow[i];
        missing |= (uint8_t)~shadow[i];
    }
    return (ShadowSummary){.all = ~any_byte(missing), .any = any_byte(any)};
}

/* Returns the bits that any byte had. */
ALWAYS_INLINE unsigned edit_shadow(uint8_t *shadow, uint32_t size, unsigned set, unsigned clear)
{
    uint64_t any = 0, wide;
    uint32_t word;
    for (; size >= sizeof wide; size -= sizeof wide, shadow += sizeof wide) {
        memcpy(&wide, shadow, sizeof wide);
        any |= wide;
        wide = (wide & ~EACH_BYTE(clear)) | EACH_BYTE(set);
        memcpy(shadow, &wide, sizeof wide);
    }
    if (size >= sizeof word) {
        memcpy(&word, shadow, sizeof word);
        any |= word;
        word = (uint32_t)((word & ~EACH_BYTE(clear)) | EACH_BYTE(set));
        memcpy(shadow, &word, sizeof word);
    }
    for (uint32_t i = size & sizeof word; i < size; i++) {
        any |= shadow[i];
        shadow[i] = (shadow[i] & ~clear) | set;
    }
    return any_byte(any);
}

static Page *find_table(const Memory *mem, uint32_t address)
{
    const Directory *directory = mem->directories[address / DIRECTORY_SPAN];
    return directory ? directory->tables[address / TABLE_SPAN % DIRECTORY_SIZE] : NULL;
}

static inline Page *find_page(const Memory *mem, uint32_t address)
{
    Page *table = find_table(mem, address);
    Page *page = table ? &table[address / MEM_PAGE_SIZE % TABLE_SIZE] : NULL;
    return page && page->data ? page : NULL;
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
        list_add(mem, &mem->changed, address);
}

static Page *create_page(Memory *mem, uint32_t address)
{
    address &= ~OFFSET_MASK;
    Directory **directory = &mem->directories[address / DIRECTORY_SPAN];
    if (!*directory && !(*directory = calloc(1, sizeof **directory)))
        return NULL;
    Page **table = &(*directory)->tables[address / TABLE_SPAN % DIRECTORY_SIZE];
    if (!*table && !(*table = calloc(TABLE_SIZE, sizeof **table)))
        return NULL;
    Page *page = &(*table)[address / MEM_PAGE_SIZE % TABLE_SIZE];
    page->data = in_window(mem, address) ? mem_in_window(mem, address) : calloc(2, MEM_PAGE_SIZE);
    if (!page->data)
        return NULL;
    set_clean(mem, page, address, mem->tracking);
    return page;
}

static inline Page *touch_page(Memory *mem, uint32_t address)
{
    Page *page = find_page(mem, address);
    if (!page && !(page = create_page(mem, address)))
        mem->exhausted = true;
    return page;
}

static Page *page_to_change(Memory *mem, uint32_t address)
{
    Page *page = touch_page(mem, address);
    if (page && page->clean) {
        if (mem->before_change)
            mem->before_change(mem->change_context, address & ~OFFSET_MASK);
        set_clean(mem, page, address, false);
    }
    return page;
}

static void create_shadow(const Memory *mem, Page *page, uint32_t address)
{
    page->shadow = page->data + (in_window(mem, address) ? window_span(mem) : MEM_PAGE_SIZE);
    grant_permissions(mem, page, first_piece(address & ~OFFSET_MASK, MEM_PAGE_SIZE), true);
    if (page->clean)
        edit_shadow(page->shadow, MEM_PAGE_SIZE, SHADOW_CLEAN, 0);
}

static inline uint8_t *shadow_of(const Memory *mem, Page *page, uint32_t address)
{
    if (!page->shadow)
        create_shadow(mem, page, address);
    return page->shadow + (address & OFFSET_MASK);
}

/* For when the bytes, or the right to use them, change under the decoded cache. */
static void invalidate(Memory *mem, Page *page, Piece piece, unsigned clear)
{
    if (page->shadow &&
        edit_shadow(page->shadow + piece.offset, piece.size, 0, clear) & SHADOW_DECODED)
        mem->decoded_changed = true;
}

void pages_refresh_permissions(Memory *mem, uint32_t start, uint32_t last)
{
    FOR_EACH_TOUCHED (piece, mem, start, last) {
        Page *page = find_page(mem, piece.address);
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

static NEVER_INLINE uint32_t peek_pages(const Memory *mem, uint32_t address, void *buffer,
                                        uint32_t size)
{
    size = mem_extent(mem, address, size, 0);
    FOR_EACH_PIECE (piece, address, size) {
        const Page *page = find_page(mem, piece.address);
        uint8_t *to = (uint8_t *)buffer + (piece.address - address);
        if (page)
            memcpy(to, page->data + piece.offset, piece.size);
        else
            memset(to, 0, piece.size);
    }
    return size;
}

uint32_t mem_peek(const Memory *mem, uint32_t address, void *buffer, uint32_t size)
{
    if (size == sizeof(uint32_t) && mem_is_plain(mem, address, sizeof(uint32_t), SHADOW_READ, 0))
        memcpy(buffer, mem_in_window(mem, address), sizeof(uint32_t));
    else if (mem_is_plain(mem, address, size, SHADOW_READ, 0))
        memcpy(buffer, mem_in_window(mem, address), size);
    else
        return peek_pages(mem, address, buffer, size);
    return size;
}

uint32_t mem_poke(Memory *mem, uint32_t address, const void *buffer, uint32_t size)
{
    size = mem_extent(mem, address, size, 0);
    FOR_EACH_PIECE (piece, address, size) {
        Page *page = page_to_change(mem, piece.address);
        if (!page)
            return piece.address - address;
        /* A shadow left for later is read before it is written, which costs a second page fault. */
        if (size < MOSTLY_UNUSED_SIZE)
            shadow_of(mem, page, piece.address);
        invalidate(mem, page, piece, SHADOW_UNSET | SHADOW_LINK);
        memcpy(page->data + piece.offset, (const uint8_t *)buffer + (piece.address - address),
               piece.size);
    }
    return size;
}

ShadowSummary mem_shadow(Memory *mem, uint32_t address, uint32_t size)
{
    bool wraps = (uint64_t)address + size > UINT64_C(1) << 32;
    ShadowSummary summary = {.all = wraps ? 0 : 0xff};
    FOR_EACH_PIECE (piece, address, size) {
        Page *page = touch_page(mem, piece.address);
        if (!page) {
            summary.all = 0;
            continue;
        }
        ShadowSummary part = summarise(shadow_of(mem, page, piece.address), piece.size);
        summary.all &= part.all;
        summary.any |= part.any;
    }
    return summary;
}

bool mem_is_marked(const Memory *mem, uint32_t address, uint32_t size, unsigned bits)
{
    FOR_EACH_PIECE (piece, address, size) {
        const Page *page = find_page(mem, piece.address);
        if (page && page->shadow && summarise(page->shadow + piece.offset, piece.size).any & bits)
            return true;
    }
    return false;
}

static NEVER_INLINE void mark_pages(Memory *mem, uint32_t address, uint32_t size, unsigned set,
                                    unsigned clear)
{
    FOR_EACH_PIECE (piece, address, size) {
        Page *page = (set | clear) & STATE_BITS ? page_to_change(mem, piece.address)
                                                : touch_page(mem, piece.address);
        if (!page)
            return;
        /* A constant folded into decoded code is no longer loaded, so it could not be watched. */
        if (set & SHADOW_WATCHED)
            invalidate(mem, page, piece, 0);
        edit_shadow(shadow_of(mem, page, piece.address), piece.size, set, clear);
        if (set & SHADOW_DECODED && !page->decoded) {
            page->decoded = true;
            list_add(mem, &mem->decoded, piece.address);
        }
    }
}

void mem_mark(Memory *mem, uint32_t address, uint32_t size, unsigned set, unsigned clear)
{
    /* Neighbouring code has been decoded, so its page is on the list already. */
    uint32_t offset = address & OFFSET_MASK;
    const Page *page = set == SHADOW_DECODED && !clear ? find_page(mem, address) : NULL;
    if (page && page->decoded && size <= MEM_PAGE_SIZE - offset)
        edit_shadow(page->shadow + offset, size, SHADOW_DECODED, 0);
    else if (!((set | clear) & ~STATE_BITS) &&
             mem_is_plain(mem, address, size, SHADOW_WRITE, SHADOW_CLEAN))
        edit_shadow(mem->window_shadow + (address - mem->window_start), size, set, clear);
    else
        mark_pages(mem, address, size, set, clear);
}

void mem_forget_decoded(Memory *mem)
{
    for (size_t i = 0; i < mem->decoded.count; i++) {
        Page *page = find_page(mem, mem->decoded.addresses[i]);
        edit_shadow(page->shadow, MEM_PAGE_SIZE, 0, SHADOW_DECODED);
        page->decoded = false;
    }
    mem->decoded.count = 0;
    mem->decoded_changed = false;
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
    for (size_t i = 0; page->decoded && i < MEM_PAGE_SIZE; i++)
        if (page->shadow[i] & SHADOW_DECODED && page->data[i] != copy->data[i])
            mem->decoded_changed = true;
    memcpy(page->data, copy->data, MEM_PAGE_SIZE);
    uint8_t *restrict shadow = shadow_of(mem, page, copy->address);
    for (size_t i = 0; i < MEM_PAGE_SIZE; i++)
        shadow[i] = (shadow[i] & ~STATE_BITS) | (copy->shadow[i] & STATE_BITS);
}
