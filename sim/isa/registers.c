/* Which registers and flags a decoded instruction uses. */
#include "sim/isa/insn.h"

RegisterSet condition_reads(Condition cond)
{
    static const RegisterSet by_pair[] = {
        [COND_EQ / 2] = SET_NZ,         [COND_CS / 2] = SET_C,
        [COND_MI / 2] = SET_NZ,         [COND_VS / 2] = SET_V,
        [COND_HI / 2] = SET_NZ | SET_C, [COND_GE / 2] = SET_NZ | SET_V,
        [COND_GT / 2] = SET_NZ | SET_V, [COND_AL / 2] = 0,
    };
    return by_pair[cond / 2];
}

RegisterSet insn_reads(const Insn *insn)
{
    unsigned uses = op_uses(insn->op);
    RegisterSet set = register_set(insn->rn) | register_set(insn->rm);
    if (uses & READS_RD)
        set |= register_set(insn->rd);
    if (uses & READS_RA || insn->operand == OPERAND_SHIFTED_BY_REG)
        set |= register_set(insn->ra);
    if (uses & READS_CARRY || (insn->operand == OPERAND_SHIFTED && insn->shift == SHIFT_RRX))
        set |= SET_C;
    if (insn->op == OP_STM)
        set |= insn->imm;
    if ((insn->op >= OP_CSEL && insn->op <= OP_CSNEG) || insn->op == OP_VSEL)
        set |= condition_reads(insn->imm);
    return set;
}

static RegisterSet flags_written(const Insn *insn)
{
    if (!insn->set_flags)
        return 0;
    if (op_uses(insn->op) & SETS_CV)
        return SET_FLAGS;
    bool shifter_carries = insn->imm_rotated || insn->operand >= OPERAND_SHIFTED;
    return SET_NZ | (shifter_carries ? SET_C : 0);
}

RegisterSet insn_writes(const Insn *insn)
{
    unsigned uses = op_uses(insn->op);
    RegisterSet set = flags_written(insn);
    if (!(uses & KEEPS_RD))
        set |= register_set(insn->rd);
    if (uses & WRITES_RA)
        set |= register_set(insn->ra);
    if (insn->writeback)
        set |= register_set(insn->rn);
    if (insn->op == OP_LDM || insn->op == OP_CLRM)
        set |= insn->imm;
    if (insn->op == OP_BL || insn->op == OP_BLX)
        set |= register_set(REG_LR);
    if (op_unit(insn->op) == UNIT_BRANCH)
        set |= register_set(REG_PC);
    if (op_unit(insn->op) >= UNIT_VFP && insn_writes_d8_d15(insn))
        set |= SET_D8_D15;
    return set;
}

static bool overlaps_d8_d15(unsigned offset, unsigned size)
{
    return offset < 16 * sizeof(uint64_t) && offset + size > 8 * sizeof(uint64_t);
}

bool insn_writes_d8_d15(const Insn *insn)
{
    switch (insn->op) {
    case OP_VSTR:
    case OP_VSTM:
    case OP_NEON_VST1:
    case OP_NEON_STORE:
    case OP_NEON_STORE_LANE:
        return false;
    case OP_NEON_LOAD:
    case OP_NEON_LOAD_LANE:
    case OP_NEON_LOAD_ALL_LANES:
        return overlaps_d8_d15(insn->vd, (insn->members - 1) * insn->spacing +
                                             (insn->imm + insn->members - 1) / insn->members);
    case OP_NEON_SWP:
    case OP_NEON_TRN:
    case OP_NEON_UZP:
    case OP_NEON_ZIP:
        return overlaps_d8_d15(insn->vd, 1) || overlaps_d8_d15(insn->vm, 1);
    case OP_NEON_VLD1:
    case OP_VLDM:
        return overlaps_d8_d15(insn->vd, insn->imm);
    case OP_VMOV_FROM_CORE:
        return overlaps_d8_d15(insn->vd, width_bytes(insn->width));
    default:
        return overlaps_d8_d15(insn->vd, 1);
    }
}
