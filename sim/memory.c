/* Reading and writing guest memory and its shadow, by ranges of addresses. */
#include "sim/pages.h"

/* A copy this large is taken for a library or a large table. */
enum { MOSTLY_UNUSED_SIZE = 64 << 10 };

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

static const Page *page_holding(const Memory *mem, uint32_t address, uint32_t size)
{
    return size - 1 < MEM_PAGE_SIZE - (address & OFFSET_MASK) ? find_page(mem, address) : NULL;
}

uint8_t *mem_plain_bytes(const Memory *mem, uint32_t address, uint32_t size, uint8_t required,
                         uint8_t forbidden)
{
    const Page *page = page_holding(mem, address, size);
    uint32_t offset = address & OFFSET_MASK;
    bool plain =
        page && page->shadow && shadow_is_plain(page->shadow + offset, size, required, forbidden);
    return plain ? page->data + offset : NULL;
}

const uint8_t *mem_lent_bytes(const Memory *mem, uint32_t address, uint32_t size)
{
    const Page *page = page_holding(mem, address, size);
    return page && page->lent ? page->data + (address & OFFSET_MASK) : NULL;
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
    const uint8_t *bytes = mem_plain_bytes(mem, address, size, SHADOW_READ, 0);
    if (!bytes)
        return peek_pages(mem, address, buffer, size);
    memcpy(buffer, bytes, size);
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

void mem_lend(Memory *mem, uint32_t address, const uint8_t *bytes, uint32_t size)
{
    FOR_EACH_PIECE (piece, address, size) {
        const uint8_t *part = bytes + (piece.address - address);
        if (piece.size < MEM_PAGE_SIZE || !page_lend(mem, piece.address, part))
            mem_poke(mem, piece.address, part, piece.size);
    }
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

static void note_decoded(Memory *mem, Page *page, uint32_t address)
{
    if (!page->decoded)
        page_list_add(mem, &mem->decoded, address);
    page->decoded = true;
}

PageBytes mem_open_for_decoding(Memory *mem, uint32_t address)
{
    Page *page = touch_page(mem, address);
    if (!page)
        return (PageBytes){0};
    note_decoded(mem, page, address);
    uint8_t *shadow = page->lent ? NULL : shadow_of(mem, page, address);
    return (PageBytes){page->data + (address & OFFSET_MASK), shadow};
}

static NEVER_INLINE void mark_pages(Memory *mem, uint32_t address, uint32_t size, unsigned set,
                                    unsigned clear)
{
    FOR_EACH_PIECE (piece, address, size) {
        Page *page = (set | clear) & STATE_BITS ? page_to_change(mem, piece.address)
                                                : touch_page(mem, piece.address);
        if (!page)
            return;
        unsigned before = edit_shadow(shadow_of(mem, page, piece.address), piece.size, set, clear);
        /* A constant folded into decoded code is no longer loaded, so it could not be watched. */
        if (set & SHADOW_WATCHED && before & SHADOW_DECODED)
            mem->decoded_changed = true;
        if (set & SHADOW_DECODED)
            note_decoded(mem, page, piece.address);
    }
}

ALWAYS_INLINE bool mark_plainly(Memory *mem, uint32_t address, uint32_t size, unsigned set,
                                unsigned clear)
{
    /* Testing a long range would take longer than finding its pages. */
    if ((set | clear) & ~STATE_BITS || size > MEM_PAGE_SIZE / 8 ||
        !mem_is_plain(mem, address, size, SHADOW_WRITE, SHADOW_CLEAN))
        return false;
    edit_shadow(mem->window_shadow + (address - mem->window_start), size, set, clear);
    return true;
}

void mem_mark(Memory *mem, uint32_t address, uint32_t size, unsigned set, unsigned clear)
{
    if (!mark_plainly(mem, address, size, set, clear))
        mark_pages(mem, address, size, set, clear);
}

bool mem_mark_mapped(Memory *mem, uint32_t address, uint32_t size, unsigned set, unsigned clear)
{
    if (mark_plainly(mem, address, size, set, clear))
        return true;
    if (mem_extent(mem, address, size, 0) < size)
        return false;
    mark_pages(mem, address, size, set, clear);
    return true;
}

void mem_forget_decoded(Memory *mem)
{
    for (size_t i = 0; i < mem->decoded.count; i++) {
        Page *page = find_page(mem, mem->decoded.addresses[i]);
        if (page->shadow)
            edit_shadow(page->shadow, MEM_PAGE_SIZE, 0, SHADOW_DECODED);
        page->decoded = false;
    }
    mem->decoded.count = 0;
    mem->decoded_changed = false;
}
