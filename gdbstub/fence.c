#include "gdbstub/fence.h"

static void post_unless_seen(GHashTable *posts, GHashTable *seen, uint32_t address)
{
    if (!g_hash_table_contains(seen, GUINT_TO_POINTER(address)))
        g_hash_table_add(posts, GUINT_TO_POINTER(address & ~1u));
}

GHashTable *fence_around(const Machine *m, GHashTable *seen)
{
    GHashTable *posts = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, seen);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        uint32_t address = GPOINTER_TO_UINT(key), encoding;
        Insn insn;
        bool decoded = machine_decode(m, address, 0, &insn, &encoding);
        bool direct = decoded && (insn.op == OP_B || insn_tests_for_zero(&insn));
        if (direct)
            post_unless_seen(posts, seen, (insn.imm & ~1u) | (address & 1));
        if (direct || (decoded && !(insn_writes(&insn) & register_set(REG_PC))))
            post_unless_seen(posts, seen, address + insn.size);
        else
            g_hash_table_add(posts, GUINT_TO_POINTER(address & ~1u));
    }
    return posts;
}
