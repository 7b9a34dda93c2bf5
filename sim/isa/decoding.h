/* An instruction on its way through a table, and the actions that any table may use. */
#ifndef SIM_ISA_DECODING_H
#define SIM_ISA_DECODING_H

#include "sim/isa/table.h"

struct Decoding {
    Insn *insn;
    uint32_t address;
    uint8_t it;
    bool thumb;
    bool undefined, unpredictable;
};

static inline void undefined_if(Decoding *decoding, bool condition)
{
    decoding->undefined |= condition;
}

static inline void unpredictable_if(Decoding *decoding, bool condition)
{
    decoding->unpredictable |= condition;
}

static inline bool in_it_block(const Decoding *decoding)
{
    return decoding->it != 0;
}

static inline void outside_it_block(Decoding *decoding)
{
    unpredictable_if(decoding, in_it_block(decoding));
}

/* None of the core registers may be pc. ARMv7 also bars sp from most of T32, but its processors
 * run such code, and ARMv8 allows it. */
static inline void no_pc(Decoding *decoding)
{
    const Insn *insn = decoding->insn;
    unpredictable_if(decoding, insn->rd == REG_PC || insn->rn == REG_PC || insn->rm == REG_PC ||
                                   insn->ra == REG_PC);
}

/* An immediate offset from rn, where a base of pc is Align(PC, 4). */
static inline void offset(Decoding *decoding, bool add, uint32_t magnitude)
{
    Insn *insn = decoding->insn;
    insn->imm = add ? magnitude : -magnitude;
    if (insn->rn == REG_PC)
        insn->imm -= decoding->address & 2;
}

#endif
