/* The guest's sparse 32-bit address space, with a shadow byte beside each byte.
 *
 * Regions say what is mapped. A page's shadow is filled in from them when it is first
 * needed, so untouched memory costs nothing. One window of addresses is laid out flat in the
 * host for the fast path; other pages are reached through the directory alone. */
#ifndef SIM_MEMORY_H
#define SIM_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MEM_PAGE_BITS = 12, MEM_PAGE_SIZE = 1 << MEM_PAGE_BITS };

enum { PERMIT_READ = 1, PERMIT_WRITE = 2, PERMIT_EXECUTE = 4 };

enum {
    SHADOW_READ = PERMIT_READ,
    SHADOW_WRITE = PERMIT_WRITE,
    SHADOW_UNSET = 1 << 2,   /* reserved on the stack or heap, and not written since */
    SHADOW_POISON = 1 << 3,  /* beside a heap block, or freed */
    SHADOW_LINK = 1 << 4,    /* a saved return address */
    SHADOW_WATCHED = 1 << 5, /* under a watchpoint */
    SHADOW_DECODED = 1 << 6, /* the decoded cache depends on it */
    SHADOW_CLEAN = 1 << 7,   /* its page has not changed since mem_track_changes */
    /* A write to a byte with any of these is more than a copy. */
    SHADOW_HEEDS_WRITES =
        SHADOW_UNSET | SHADOW_LINK | SHADOW_WATCHED | SHADOW_DECODED | SHADOW_CLEAN,
};

/* The same shadow bits in all eight bytes of a doubleword. */
#define EACH_BYTE(bits) (UINT64_C(0x0101010101010101) * (uint8_t)(bits))

typedef enum RegionKind {
    REGION_IMAGE,
    REGION_HEAP,
    REGION_STACK,
    REGION_MAPPING, /* mmap, or RAM that the user added */
    REGION_SYSTEM,  /* kernel helpers and system control registers */
} RegionKind;

typedef struct Region {
    uint32_t start, last; /* inclusive, so that a region can end at the top of memory */
    uint8_t permissions;
    uint8_t kind;
} Region;

typedef struct PageCopy {
    uint32_t address;
    uint8_t data[MEM_PAGE_SIZE], shadow[MEM_PAGE_SIZE];
} PageCopy;

typedef struct Page Page;

typedef struct PageList {
    uint32_t *addresses;
    size_t count, capacity;
} PageList;

typedef struct Memory {
    uint32_t window_start, window_size;
    uint8_t *window_data, *window_shadow;
    Region *regions; /* sorted and disjoint */
    size_t region_count;
    struct Directory *directories[1 << 7];
    bool decoded_changed; /* the decoded cache is stale */
    bool exhausted;       /* the host ran out of memory */
    /* Called before a page first changes, once mem_track_changes has started an interval. */
    void (*before_change)(void *context, uint32_t page_address);
    void *change_context;
    bool tracking;
    bool image_writable; /* the shadow lets the image be written, whatever its regions say */
    PageList changed, decoded, lent;
} Memory;

bool mem_init(Memory *mem, uint32_t window_start, uint32_t window_size);
void mem_release(Memory *mem);

/* Byte-exact. Mapping replaces what was there with zeros; protecting keeps the contents. */
bool mem_map(Memory *mem, uint32_t start, uint32_t size, unsigned permissions, RegionKind kind);
bool mem_protect(Memory *mem, uint32_t start, uint32_t size, unsigned permissions);
bool mem_unmap(Memory *mem, uint32_t start, uint32_t size);
const Region *mem_region(const Memory *mem, uint32_t address);

/* How many bytes from `address`, up to `size`, are mapped with all these permissions. */
uint32_t mem_extent(const Memory *mem, uint32_t address, uint32_t size, unsigned permissions);

/* For loaders and debuggers: no permissions and no watchpoints. Both end at the first unmapped
 * byte, and return how many they moved. */
uint32_t mem_peek(const Memory *mem, uint32_t address, void *buffer, uint32_t size);
uint32_t mem_poke(Memory *mem, uint32_t address, const void *buffer, uint32_t size);

/* Like mem_poke, but untouched whole pages are copied only once they are changed or their shadow is
 * needed. A short run reads little of its libraries. `bytes` must last until mem_end_loans. */
void mem_lend(Memory *mem, uint32_t address, const uint8_t *bytes, uint32_t size);
void mem_end_loans(Memory *mem);

/* Whether each shadow byte has all the `required` bits and no `forbidden` one. It may look at up to
 * seven bytes more. */
static inline bool shadow_is_plain(const uint8_t *shadow, uint32_t size, uint8_t required,
                                   uint8_t forbidden)
{
    for (;; shadow += 8, size -= 8) {
        uint64_t wrong;
        __builtin_memcpy(&wrong, shadow, sizeof wrong);
        wrong = (wrong & EACH_BYTE(required | forbidden)) ^ EACH_BYTE(required);
        if (size <= 8)
            return wrong << (64 - 8 * size) == 0;
        if (wrong)
            return false;
    }
}

/* A quick test: whether a range lies in the window, and each of its bytes has all the
 * `required` shadow bits (which include a permission) and no `forbidden` one. If so, window_data
 * holds it. If not, the long way round may still find it in order. */
static inline bool mem_is_plain(const Memory *mem, uint32_t address, uint32_t size,
                                uint8_t required, uint8_t forbidden)
{
    uint32_t offset = address - mem->window_start;
    return offset < mem->window_size && size - 1 < mem->window_size - offset &&
           shadow_is_plain(mem->window_shadow + offset, size, required, forbidden);
}

static inline uint8_t *mem_in_window(const Memory *mem, uint32_t address)
{
    return mem->window_data + (address - mem->window_start);
}

/* The same test for a range that lies in one page, anywhere. Its bytes, or else NULL. */
uint8_t *mem_plain_bytes(const Memory *mem, uint32_t address, uint32_t size, uint8_t required,
                         uint8_t forbidden);

/* The bytes of a range in one page that is still lent, and so is readable and has no marks. */
const uint8_t *mem_lent_bytes(const Memory *mem, uint32_t address, uint32_t size);

/* The shadow bits that every byte of a range has, and those that any has. */
typedef struct ShadowSummary {
    uint8_t all, any;
} ShadowSummary;

ShadowSummary mem_shadow(Memory *mem, uint32_t address, uint32_t size);
void mem_mark(Memory *mem, uint32_t address, uint32_t size, unsigned set, unsigned clear);
/* The same, but false with nothing done unless the whole range is mapped. */
bool mem_mark_mapped(Memory *mem, uint32_t address, uint32_t size, unsigned set, unsigned clear);

/* Whether mem_mark has left any of these bits in a range. Unlike mem_shadow, it fills nothing in.
 */
bool mem_is_marked(const Memory *mem, uint32_t address, uint32_t size, unsigned bits);

typedef struct PageBytes {
    uint8_t *data, *shadow;
} PageBytes;

/* Where an address lies in the host, for a decoder that marks SHADOW_DECODED itself. The pointers
 * serve for the rest of the page, until mem_forget_decoded or mem_end_loans. A lent page has no
 * shadow, and counts as all decoded. Both are NULL if the host is out of memory. */
PageBytes mem_open_for_decoding(Memory *mem, uint32_t address);

/* Clears SHADOW_DECODED everywhere, once the decoded cache is empty. */
void mem_forget_decoded(Memory *mem);

/* For history. Starts a new interval, in which before_change is called once for each page. */
void mem_track_changes(Memory *mem);
void mem_save_page(Memory *mem, uint32_t page_address, PageCopy *copy);
/* To go back, restore the regions and then every page that changed since. Neither calls
 * before_change, and both keep today's watchpoints. */
bool mem_restore_regions(Memory *mem, const Region *regions, size_t count);
void mem_restore_page(Memory *mem, const PageCopy *copy);

#endif
