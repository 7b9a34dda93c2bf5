/* Reading and writing guest memory and its shadow, by ranges of addresses. */
#include "sim/pages.h"

/* A load this large is taken for a library or a large table. */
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
            page_list_add(mem, &mem->decoded, piece.address);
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
