/* The checked heap. */
#include "libc-shim/abi.h"
#include "libc-shim/host/heap.h"
#include "tests/unit/support/host_rig.h"
#include "tests/unit/support/suite.h"

static uint32_t allocate(HostRig *rig, uint32_t size)
{
    return rig_call(rig, SHIM_ALLOCATE, size, 0, 0);
}

static void release(HostRig *rig, uint32_t block)
{
    rig_call(rig, SHIM_FREE, block, 0, 0);
}

static ShadowSummary shadow(HostRig *rig, uint32_t address, uint32_t size)
{
    return mem_shadow(&rig->m->memory, address, size);
}

/* Plain tests here and below: Check records the place of each assertion, which is slow. */
static bool is_fenced(HostRig *rig, uint32_t block, uint32_t size)
{
    return shadow(rig, block - 8, 8).all & shadow(rig, block + size, 8).all & SHADOW_POISON &&
           !(shadow(rig, block, size).any & SHADOW_POISON);
}

START_TEST(a_block_is_unset_and_fenced_and_then_poisoned)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    uint32_t block = allocate(rig, 13), next = allocate(rig, 13);
    ck_assert(is_fenced(rig, block, 13) && shadow(rig, block, 13).all & SHADOW_UNSET);
    release(rig, block);
    ck_assert(shadow(rig, block, 13).all & SHADOW_POISON);
    ck_assert_uint_ne(allocate(rig, 13), block);

    HeapBlock found;
    ck_assert(heap_find_block(rig->host, block + 30, &found));
    ck_assert(found.start == block && found.size == 13 && found.freed);
    ck_assert(found.allocated_at == RIG_CODE && found.freed_at == RIG_CODE);
    ck_assert(heap_find_block(rig->host, next - 4, &found) && found.start == next && !found.freed);
    ck_assert(!heap_find_block(rig->host, RIG_DATA, &found));
}

START_TEST(a_bad_free_is_named)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    uint32_t block = allocate(rig, 64), live = allocate(rig, 64);
    release(rig, block);
    release(rig, 0);
    ck_assert_int_eq(rig->m->stop.reason, STOP_NONE);
    const uint32_t bad[] = {block, live + 8, RIG_DATA + 64, 4};
    release(rig, bad[_i]);
    ck_assert_int_eq(rig->m->stop.reason, STOP_HEAP_BAD_FREE);
    ck_assert_ptr_nonnull(strstr(rig->m->stop.text, _i ? "not an address" : "already"));
}

START_TEST(realloc_keeps_which_bytes_were_set)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    uint32_t block = allocate(rig, 16);
    mem_poke(&rig->m->memory, block + 4, "abc", 4);
    uint32_t moved = rig_call(rig, SHIM_REALLOCATE, block, 32, 0);
    ck_assert_str_eq(rig_string_at(rig, moved + 4), "abc");
    ck_assert(!(shadow(rig, moved + 4, 4).any & SHADOW_UNSET));
    ck_assert(shadow(rig, moved, 4).all & shadow(rig, moved + 8, 24).all & SHADOW_UNSET);
    ck_assert(shadow(rig, block, 16).all & SHADOW_POISON);
}

START_TEST(a_growing_block_is_seldom_moved)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    uint32_t block = 0, moves = 0;
    for (uint32_t size = 1000; size < 3 << 20; size += 64) {
        uint32_t grown = rig_call(rig, SHIM_REALLOCATE, block, size, 0);
        moves += grown != block;
        block = grown;
    }
    ck_assert_uint_ne(block, 0);
    ck_assert_uint_lt(moves, 100);
}

START_TEST(freed_small_blocks_make_room_for_a_large_one)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t block; (block = allocate(rig, 4000));)
        g_array_append_val(blocks, block);
    ck_assert_uint_gt(blocks->len, RIG_HEAP_SIZE / 4200);
    for (unsigned i = 0; i < blocks->len; i++)
        release(rig, g_array_index(blocks, uint32_t, i));
    ck_assert_uint_eq(allocate(rig, RIG_HEAP_SIZE), 0);
    ck_assert_uint_eq(allocate(rig, UINT32_MAX), 0);
    ck_assert_uint_ne(allocate(rig, RIG_HEAP_SIZE - 100000), 0);
}

START_TEST(a_fragmented_heap_is_not_swept_again_and_again)
{
    enum { COUNT = 24000, LATER = 100 };
    g_autoptr(HostRig) rig = rig_start((HostConfig){.repeatable = true}, "");
    static uint32_t blocks[COUNT];
    for (int i = 0; i < COUNT; i++)
        blocks[i] = allocate(rig, i % 2 ? 8 : 1500);
    for (int i = 0; i < COUNT; i += 2)
        release(rig, blocks[i]);
    ck_assert_uint_ne(allocate(rig, 20000), 0);
    uint64_t before = rig->m->progress.charged;
    for (int i = 0; i < LATER; i++)
        ck_assert_uint_ne(allocate(rig, 20000), 0);
    ck_assert_uint_lt((rig->m->progress.charged - before) / LATER, COUNT);
}

typedef struct Held {
    uint32_t block, size, tag;
} Held;

static Held allocate_somehow(HostRig *rig, GRand *random, Held old)
{
    uint32_t largest =
        g_rand_int_range(random, 0, 200) ? 300 : 1 << g_rand_int_range(random, 9, 22);
    Held held = {0, g_rand_int_range(random, 4, (int)largest), g_rand_int(random)};
    uint32_t alignment = 8, way = g_rand_int_range(random, 0, 8);
    if (way == 0 && old.block) {
        held.block = rig_call(rig, SHIM_REALLOCATE, old.block, held.size, 0);
        g_assert(rig_word_at(rig, held.block) == old.tag);
    } else if (release(rig, old.block), way == 1) {
        held.block = rig_call(rig, SHIM_ALLOCATE_ZEROS, held.size, 0, 0);
        g_assert(!rig_word_at(rig, held.block) && !rig_word_at(rig, held.block + held.size - 4));
    } else {
        alignment = way == 2 ? 1 << g_rand_int_range(random, 0, 12) : 8;
        held.block = rig_call(rig, SHIM_ALLOCATE, held.size, alignment, 0);
    }
    g_assert(rig->m->stop.reason == STOP_NONE && held.block && held.block % alignment == 0);
    return held;
}

START_TEST(blocks_stay_apart_through_any_mix_of_calls)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    Held held[500] = {0};
    for (int round = 0; round < 100000; round++) {
        Held *slot = &held[g_rand_int_range(random, 0, G_N_ELEMENTS(held))];
        if (slot->block && (rig_word_at(rig, slot->block) != slot->tag ||
                            !is_fenced(rig, slot->block, slot->size)))
            ck_abort_msg("round %d: a block of %u bytes was disturbed", round, slot->size);
        *slot = allocate_somehow(rig, random, *slot);
        mem_poke(&rig->m->memory, slot->block + slot->size - 4, &slot->tag, 4);
        mem_poke(&rig->m->memory, slot->block, &slot->tag, 4);
        if (round % 10000 == 0)
            ck_assert_int_ne(rig_call(rig, SHIM_SBRK, 1 + round / 1000, 0, 0), 0);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_block_is_unset_and_fenced_and_then_poisoned);
    tcase_add_loop_test(tests, a_bad_free_is_named, 0, 4);
    tcase_add_test(tests, realloc_keeps_which_bytes_were_set);
    tcase_add_test(tests, a_growing_block_is_seldom_moved);
    tcase_add_test(tests, freed_small_blocks_make_room_for_a_large_one);
    tcase_add_test(tests, a_fragmented_heap_is_not_swept_again_and_again);
    tcase_add_test(tests, blocks_stay_apart_through_any_mix_of_calls);
}
