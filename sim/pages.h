/* The pages behind Memory. Only pages.c, memory.c and regions.c include this. */
#ifndef SIM_PAGES_H
#define SIM_PAGES_H

#include "sim/compiler.h"
#include "sim/memory.h"

#include <string.h>

enum {
    /* A directory holds tables, which hold pages. Both are small, since a short run pays more for
     * each page of the host's that it touches than for a level of look-up. */
    TABLE_SIZE = 1 << 6,
    DIRECTORY_SIZE = 1 << 7,
    TABLE_SPAN = TABLE_SIZE * MEM_PAGE_SIZE,
    DIRECTORY_SPAN = DIRECTORY_SIZE * TABLE_SPAN,
    OFFSET_MASK = MEM_PAGE_SIZE - 1,
    PERMISSION_BITS = SHADOW_READ | SHADOW_WRITE,
    /* The bits that belong to the program's state, and so to its history. */
    STATE_BITS = SHADOW_UNSET | SHADOW_POISON | SHADOW_LINK,
};

struct Page {
    uint8_t *data;   /* NULL until the page is touched */
    uint8_t *shadow; /* NULL until it is needed */
    bool clean, decoded;
    bool lent; /* `data` is someone else's, and there is no shadow */
};

typedef struct Directory {
    Page *tables[DIRECTORY_SIZE];
} Directory;

/* The part of a range of addresses that lies in one page. */
typedef struct Piece {
    uint32_t address, offset, size;
    uint64_t end; /* of the whole range */
} Piece;

static inline Piece piece_at(uint64_t address, uint64_t end)
{
    uint32_t offset = address & OFFSET_MASK, room = MEM_PAGE_SIZE - offset;
    return (Piece){address, offset, end - address < room ? end - address : room, end};
}

static inline Piece first_piece(uint32_t address, uint64_t size)
{
    uint64_t end = address + size, top = UINT64_C(1) << 32;
    return piece_at(address, end < top ? end : top);
}

static inline Piece next_piece(Piece piece)
{
    return piece_at((uint64_t)piece.address + piece.size, piece.end);
}

#define FOR_EACH_PIECE(piece, start, length)                                                       \
    for (Piece piece = first_piece(start, length); piece.size; piece = next_piece(piece))

/* NULL if the host is out of memory. */
Page *page_create(Memory *mem, uint32_t address);
void page_create_shadow(Memory *mem, Page *page, uint32_t address);

/* False if the page exists already, or cannot be lent. */
bool page_lend(Memory *mem, uint32_t address, const uint8_t *bytes);

/* Like touch_page, for a page that is about to change: history gets to see it first. */
Page *page_to_change(Memory *mem, uint32_t address);

void page_list_add(Memory *mem, PageList *list, uint32_t address);

/* Brings the shadow of the pages that exist in this range into line with the regions. */
void pages_refresh_permissions(Memory *mem, uint32_t start, uint32_t last);

/* Zeroes a range, and forgets what the checks knew of it. */
void pages_clear(Memory *mem, uint32_t start, uint32_t last);

/* The first region that ends at or after an address. */
size_t regions_first_from(const Memory *mem, uint32_t address);

static inline Page *find_table(const Memory *mem, uint32_t address)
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

static inline Page *touch_page(Memory *mem, uint32_t address)
{
    Page *page = find_page(mem, address);
    if (!page && !(page = page_create(mem, address)))
        mem->exhausted = true;
    return page;
}

static inline uint8_t *shadow_of(Memory *mem, Page *page, uint32_t address)
{
    if (!page->shadow)
        page_create_shadow(mem, page, address);
    return page->shadow + (address & OFFSET_MASK);
}

static inline uint8_t any_byte(uint64_t word)
{
    word |= word >> 32;
    word |= word >> 16;
    return (uint8_t)(word | word >> 8);
}

enum { LONG_STRIDE = 64 };

/* What edit_shadow does, for a multiple of LONG_STRIDE bytes. */
unsigned edit_long_shadow(uint8_t *shadow, uint32_t size, unsigned set, unsigned clear);

/* Returns the bits that any byte had. It goes by doublewords, and then by a word since most
 * accesses are one. */
ALWAYS_INLINE unsigned edit_shadow(uint8_t *shadow, uint32_t size, unsigned set, unsigned clear)
{
    uint64_t any = 0, wide;
    uint32_t word;
    if (size >= 4 * LONG_STRIDE) {
        any = edit_long_shadow(shadow, size - size % LONG_STRIDE, set, clear);
        shadow += size - size % LONG_STRIDE;
        size %= LONG_STRIDE;
    }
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

/* For when the bytes, or the right to use them, change under the decoded cache. */
static inline void invalidate(Memory *mem, Page *page, Piece piece, unsigned clear)
{
    if (page->shadow &&
        edit_shadow(page->shadow + piece.offset, piece.size, 0, clear) & SHADOW_DECODED)
        mem->decoded_changed = true;
}

#endif
