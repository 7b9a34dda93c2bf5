/* Guest memory and its regions. Each test runs twice: inside the flat window, and outside it. */
#include "sim/memory.h"
#include "tests/unit/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW = 0x10000, WINDOW_SIZE = 0x10000, PAGE = MEM_PAGE_SIZE };
enum { R = PERMIT_READ, RW = PERMIT_READ | PERMIT_WRITE };

static const uint32_t bases[] = {WINDOW, 0x20000000};
static Memory memory, *const mem = &memory;

static uint32_t start(int place)
{
    ck_assert(mem_init(mem, WINDOW, WINDOW_SIZE));
    return bases[place];
}

static void map(uint32_t address, uint32_t size, unsigned permissions)
{
    ck_assert(mem_map(mem, address, size, permissions, REGION_IMAGE));
}

static uint8_t byte_at(uint32_t address)
{
    uint8_t byte;
    ck_assert_uint_eq(mem_peek(mem, address, &byte, 1), 1);
    return byte;
}

START_TEST(bounds_are_exact_to_the_byte)
{
    uint32_t base = start(_i);
    map(base + 3, 6, RW);
    ck_assert(!mem_region(mem, base + 2) && !mem_region(mem, base + 9));
    ck_assert_uint_eq(mem_poke(mem, base + 3, "abcdefgh", 8), 6);
    char text[9] = "";
    ck_assert_uint_eq(mem_peek(mem, base + 5, text, 8), 4);
    ck_assert_str_eq(text, "cdef");
    ck_assert_uint_eq(mem_shadow(mem, base + 3, 6).all, RW);
    ck_assert_uint_eq(mem_shadow(mem, base + 3, 7).all, 0);
    ck_assert_uint_eq(mem_shadow(mem, base + 2, 2).any, RW);
    ck_assert(mem_is_plain(mem, base + 3, 6, SHADOW_WRITE, 0) == (base == WINDOW));
    ck_assert(!mem_is_plain(mem, base + 3, 7, SHADOW_WRITE, 0));
    mem_release(mem);
}

START_TEST(an_access_may_span_pages_and_the_windows_edge)
{
    uint32_t edge = start(_i) + WINDOW_SIZE;
    map(edge - 4, 8, RW);
    ck_assert_uint_eq(byte_at(edge), 0);
    ck_assert_uint_eq(mem_poke(mem, edge - 2, "abcd", 4), 4);
    char text[5] = "";
    ck_assert_uint_eq(mem_peek(mem, edge - 2, text, 4), 4);
    ck_assert_str_eq(text, "abcd");
    ck_assert(!mem_is_plain(mem, edge - 2, 4, SHADOW_READ, 0));
    mem_release(mem);
}

START_TEST(nothing_wraps_round_the_top_of_memory)
{
    start(_i);
    map(0, 16, RW);
    map(UINT32_MAX - 3, 4, RW);
    ck_assert(!mem_map(mem, UINT32_MAX - 3, 5, RW, REGION_IMAGE));
    ck_assert_uint_eq(mem_poke(mem, UINT32_MAX - 1, "abcd", 4), 2);
    ck_assert_uint_eq(byte_at(UINT32_MAX), 'b');
    ck_assert_uint_eq(byte_at(0), 0);
    ck_assert_uint_eq(mem_shadow(mem, UINT32_MAX - 1, 4).all, 0);
    mem_release(mem);
}

START_TEST(mapping_clears_and_protecting_keeps)
{
    uint32_t base = start(_i);
    map(base, 8, RW);
    mem_poke(mem, base, "abcdefgh", 8);
    mem_mark(mem, base, 8, SHADOW_POISON, 0);
    ck_assert(mem_protect(mem, base, 2, R));
    ck_assert(!mem_protect(mem, base + 4, 5, R));
    map(base + 6, 1, RW);
    ck_assert(byte_at(base) == 'a' && byte_at(base + 6) == 0 && byte_at(base + 7) == 'h');
    ck_assert_uint_eq(mem_shadow(mem, base, 2).any, R | SHADOW_POISON);
    ck_assert_uint_eq(mem_shadow(mem, base + 4, 2).all, RW | SHADOW_POISON);
    ck_assert_uint_eq(mem_shadow(mem, base + 6, 1).any, RW);
    mem_release(mem);
}

START_TEST(a_vast_mapping_reaches_each_page_that_was_touched)
{
    static const uint32_t places[] = {WINDOW, 0x3ffff, 0x40000, 0x1ffffff, 0x2000000, UINT32_MAX};
    start(0);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        map(places[i], 1, PERMIT_READ);
        ck_assert_uint_eq(mem_poke(mem, places[i], "x", 1), 1);
        ck_assert_uint_eq(mem_shadow(mem, places[i], 1).all, SHADOW_READ);
    }
    map(1, UINT32_MAX, PERMIT_READ | PERMIT_WRITE);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        ck_assert_uint_eq(byte_at(places[i]), 0);
        ck_assert_uint_eq(mem_shadow(mem, places[i], 1).all, SHADOW_READ | SHADOW_WRITE);
    }
    mem_release(mem);
}
END_TEST

START_TEST(a_large_load_takes_the_permissions_of_the_moment)
{
    static const uint8_t library[1 << 17] = {[0x5000] = 7};
    uint32_t base = start(_i);
    map(base, sizeof library, PERMIT_READ | PERMIT_WRITE);
    ck_assert_uint_eq(mem_poke(mem, base, library, sizeof library), sizeof library);
    ck_assert(mem_protect(mem, base + 0x1000, 0x5000, PERMIT_READ));
    ck_assert_uint_eq(byte_at(base + 0x5000), 7);
    ck_assert_uint_eq(mem_shadow(mem, base, 0x1000).all, SHADOW_READ | SHADOW_WRITE);
    ck_assert_uint_eq(mem_shadow(mem, base + 0x1000, 0x5000).any, SHADOW_READ);
    mem_release(mem);
}
END_TEST

START_TEST(a_write_sets_a_byte_and_makes_decoded_code_stale)
{
    uint32_t base = start(_i);
    map(base, 8, RW);
    mem_mark(mem, base, 4, SHADOW_UNSET | SHADOW_LINK | SHADOW_POISON, 0);
    mem_mark(mem, base + 4, 4, SHADOW_DECODED, 0);
    mem_poke(mem, base + 3, "a", 1);
    ck_assert_uint_eq(mem_shadow(mem, base + 3, 1).any, RW | SHADOW_POISON);
    ck_assert(mem_shadow(mem, base, 3).all & SHADOW_UNSET && !mem->decoded_changed);
    mem_poke(mem, base + 7, "a", 1);
    ck_assert(mem->decoded_changed);
    mem_forget_decoded(mem);
    ck_assert(!mem->decoded_changed && mem_shadow(mem, base + 4, 4).any == RW);
    mem_release(mem);
}

typedef struct Saved {
    PageCopy pages[2];
    unsigned count;
} Saved;

static void save_page(void *context, uint32_t address)
{
    Saved *saved = context;
    ck_assert_uint_lt(saved->count, 2);
    mem_save_page(mem, address, &saved->pages[saved->count++]);
}

START_TEST(changes_can_be_undone_and_watchpoints_stay)
{
    uint32_t base = start(_i);
    map(base, 3 * PAGE, RW);
    mem_poke(mem, base, "a", 1);
    mem_mark(mem, base + 1, 1, SHADOW_UNSET, 0);
    Region region = mem->regions[0];
    static Saved saved;
    saved.count = 0;
    mem->before_change = save_page;
    mem->change_context = &saved;
    mem_track_changes(mem);

    mem_mark(mem, base + 2 * PAGE, 1, SHADOW_WATCHED, 0);
    mem_mark(mem, base, 1, SHADOW_WATCHED, 0);
    mem_poke(mem, base, "xy", 2);
    mem_poke(mem, base + PAGE - 1, "zz", 2);
    ck_assert(mem_unmap(mem, base, 8));
    ck_assert_uint_eq(saved.count, 2);

    ck_assert(mem_restore_regions(mem, &region, 1));
    mem_restore_page(mem, &saved.pages[0]);
    mem_restore_page(mem, &saved.pages[1]);
    ck_assert(byte_at(base) == 'a' && byte_at(base + 1) == 0 && byte_at(base + PAGE) == 0);
    ck_assert_uint_eq(mem_shadow(mem, base, 1).any & ~SHADOW_CLEAN, RW | SHADOW_WATCHED);
    ck_assert_uint_eq(mem_shadow(mem, base + 1, 1).any & ~SHADOW_CLEAN, RW | SHADOW_UNSET);
    mem_release(mem);
}

enum { MODEL_SIZE = 64, UNMAPPED = 0xff };

/* One entry for each byte is too plain to be wrong. */
static void compare_with_model(uint32_t base, const uint8_t *model)
{
    size_t runs = 0;
    bool same = true;
    for (uint32_t i = 0; i < MODEL_SIZE; i++) {
        const Region *region = mem_region(mem, base + i);
        uint32_t readable = 0;
        while (i + readable < MODEL_SIZE && model[i + readable] != UNMAPPED &&
               model[i + readable] & R)
            readable++;
        runs += model[i] != UNMAPPED && (i == 0 || model[i] != model[i - 1]);
        same &= (region ? region->permissions : UNMAPPED) == model[i] &&
                mem_shadow(mem, base + i, 1).all == (region ? model[i] : 0) &&
                mem_extent(mem, base + i, MODEL_SIZE, R) == readable;
    }
    ck_assert(same);
    ck_assert_uint_eq(mem->region_count, runs);
}

START_TEST(regions_split_and_merge_like_a_map_of_bytes)
{
    uint32_t base = start(_i) + PAGE - MODEL_SIZE / 2;
    uint8_t model[MODEL_SIZE];
    memset(model, UNMAPPED, sizeof model);
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        uint32_t from = rand_r(&seed) % MODEL_SIZE, size = rand_r(&seed) % (MODEL_SIZE - from + 1);
        unsigned action = rand_r(&seed) % 4, permissions = rand_r(&seed) % 4;
        bool changes = true;
        if (action == 0) {
            ck_assert(mem_unmap(mem, base + from, size));
            permissions = UNMAPPED;
        } else if (action == 1) {
            changes = !memchr(model + from, UNMAPPED, size);
            ck_assert(mem_protect(mem, base + from, size, permissions) == changes);
        } else {
            map(base + from, size, permissions);
        }
        if (changes)
            memset(model + from, (int)permissions, size);
        compare_with_model(base, model);
    }
    mem_release(mem);
}

/* Four pages of which the first and last are partly filled, and byte n holds n / 256 + 1. */
static uint32_t lend(int place, uint8_t *bytes)
{
    uint32_t base = start(place);
    for (uint32_t i = 0; i < 4 * PAGE; i++)
        bytes[i] = i / 256 + 1;
    map(base, 4 * PAGE, RW);
    mem_lend(mem, base + 1, bytes + 1, 4 * PAGE - 2);
    return base;
}

START_TEST(lent_bytes_are_read_but_never_changed)
{
    uint8_t bytes[4 * PAGE];
    uint32_t base = lend(_i, bytes);
    ck_assert_uint_eq(byte_at(base), 0);
    ck_assert_uint_eq(byte_at(base + PAGE), 17);
    mem_poke(mem, base + PAGE, "x", 1);
    map(base + 2 * PAGE, 1, RW);
    ck_assert(byte_at(base + PAGE) == 'x' && byte_at(base + PAGE + 1) == 17);
    ck_assert(byte_at(base + 2 * PAGE) == 0 && byte_at(base + 2 * PAGE + 1) == 33);
    ck_assert(bytes[PAGE] == 17 && bytes[2 * PAGE] == 33);
    mem_release(mem);
}

START_TEST(a_loan_ends_with_a_copy_or_a_change_of_permissions)
{
    uint8_t bytes[4 * PAGE];
    uint32_t base = lend(_i, bytes);
    ck_assert(mem_protect(mem, base + PAGE, 1, 0));
    ck_assert_ptr_null(mem_lent_bytes(mem, base + PAGE, 1));
    mem_end_loans(mem);
    memset(bytes, 0, sizeof bytes);
    ck_assert(byte_at(base + PAGE) == 17 && byte_at(base + 2 * PAGE) == 33);
    mem_release(mem);
}

START_TEST(code_in_a_lent_page_goes_stale_too)
{
    uint8_t bytes[4 * PAGE];
    uint32_t address = lend(_i, bytes) + PAGE + 256;
    PageBytes code = mem_open_for_decoding(mem, address);
    ck_assert_uint_eq(*code.data, 18);
    if (code.shadow)
        *code.shadow |= SHADOW_DECODED;
    mem_poke(mem, address, "x", 1);
    ck_assert(mem->decoded_changed);
    mem_forget_decoded(mem);
    mem_poke(mem, address, "y", 1);
    ck_assert(!mem->decoded_changed);
    mem_release(mem);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_vast_mapping_reaches_each_page_that_was_touched);
    const TTest *all[] = {bounds_are_exact_to_the_byte,
                          an_access_may_span_pages_and_the_windows_edge,
                          nothing_wraps_round_the_top_of_memory,
                          mapping_clears_and_protecting_keeps,
                          a_large_load_takes_the_permissions_of_the_moment,
                          a_write_sets_a_byte_and_makes_decoded_code_stale,
                          changes_can_be_undone_and_watchpoints_stay,
                          lent_bytes_are_read_but_never_changed,
                          a_loan_ends_with_a_copy_or_a_change_of_permissions,
                          code_in_a_lent_page_goes_stale_too,
                          regions_split_and_merge_like_a_map_of_bytes};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        tcase_add_loop_test(tests, all[i], 0, 2);
}
