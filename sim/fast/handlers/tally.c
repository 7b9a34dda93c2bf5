/* The handlers with which a scout learns how its code behaves. */
#include "sim/exec/alu.h"
#include "sim/fast/handlers/handlers.h"

int64_t count_run(STATE_PARAMETERS)
{
    if (slot->imm == 0)
        return pause_at(STATE);
    writable_slot(m, slot)->imm--;
    return dispatch(STATE_AT(slot + 1));
}

static void note(Tally *tally, bool passed)
{
    /* Halving lets what is recent outweigh what is old. */
    if (tally->runs == 1 << 12) {
        tally->runs /= 2;
        tally->passes /= 2;
    }
    tally->runs++;
    tally->passes += passed;
}

int64_t add_to_tally(STATE_PARAMETERS)
{
    const Fetched *about = &slot_info(m, slot)->fetched;
    Question question = about->insn.imm;
    uint32_t key = tally_key(about->address, question), value = m->cpu.r[about->insn.rn];
    Tally *tally = tally_place(m->cache->tallies, key);
    if (tally->key != key || (question == ASK_TARGET && tally->passes < tally->runs / 4))
        *tally = (Tally){key, .value = value};
    if (question == ASK_INDEX && value > tally->value)
        tally->value = value;
    note(tally,
         question == ASK_CONDITION ? branch_is_taken(&m->cpu, about->insn) : value == tally->value);
    return dispatch(STATE_AT(slot + 1));
}
