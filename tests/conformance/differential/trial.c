#include "tests/conformance/differential/trial.h"

#include "sim/compiler.h"
#include "sim/exec/vfp/fpscr.h"

#include <string.h>

/* NZCV, QC, AHP, DN, FZ and the rounding mode. */
#define FPSCR_CONTROLS 0xffc00000

static uint32_t below(GRand *random, uint32_t limit)
{
    return g_rand_int(random) % limit;
}

static bool one_in(GRand *random, uint32_t count)
{
    return below(random, count) == 0;
}

static uint64_t any_bits(GRand *random, unsigned bits)
{
    uint64_t high = bits > 32 ? g_rand_int(random) : 0;
    return (high << 32 | g_rand_int(random)) & UINT64_MAX >> (64 - bits);
}

/* Near zero, near a power of two, or near a limit of the signed or unsigned range. */
static uint64_t edge_integer(GRand *random, unsigned bits)
{
    uint64_t centres[] = {0, 1ULL << (bits - 1), 1ULL << below(random, bits), below(random, 66)};
    uint64_t value = centres[below(random, COUNT_OF(centres))] + below(random, 3) - 1;
    return (one_in(random, 4) ? -value : value) & UINT64_MAX >> (64 - bits);
}

/* Zeros, subnormals, infinities and NaNs; the ends of the range, and of narrower formats' ranges;
 * and numbers that are near integers, or halfway between two. */
static uint64_t edge_float(GRand *random, unsigned bits)
{
    unsigned fraction_bits = bits == 64 ? 52 : bits == 32 ? 23 : 10;
    uint64_t top = (1U << (bits - 1 - fraction_bits)) - 1, bias = top / 2;
    uint64_t exponents[] = {
        0,
        top,
        below(random, 3),
        top - below(random, 3),
        bias - 2 + below(random, 6),
        bias - 26 + below(random, 61),
        bias - 126 - below(random, 26),
        bias + 126 + below(random, 3),
    };
    uint64_t exponent = exponents[below(random, COUNT_OF(exponents))] & top;
    uint64_t fraction =
        one_in(random, 2) ? edge_integer(random, fraction_bits) : any_bits(random, fraction_bits);
    unsigned dropped = one_in(random, 2) ? below(random, fraction_bits + 1) : 0;
    fraction = fraction >> dropped << dropped;
    return any_bits(random, 1) << (bits - 1) | exponent << fraction_bits | fraction;
}

static uint64_t lanes(GRand *random, uint64_t (*make)(GRand *, unsigned), unsigned lane_bits,
                      unsigned bits)
{
    uint64_t value = 0;
    for (unsigned at = 0; at < bits; at += lane_bits)
        value |= make(random, lane_bits) << at;
    return value;
}

static uint32_t edge_word(GRand *random)
{
    switch (below(random, 8)) {
    case 0:
    case 1:
        return g_rand_int(random);
    case 2:
        return DATA_START + below(random, DATA_SIZE);
    case 3:
    case 4:
        return lanes(random, edge_integer, 8 << below(random, 2), 32);
    default:
        return edge_integer(random, 32);
    }
}

static uint64_t edge_doubleword(GRand *random)
{
    switch (below(random, 8)) {
    case 0:
        return any_bits(random, 64);
    case 1:
    case 2:
    case 3:
        return lanes(random, edge_integer, 8 << below(random, 4), 64);
    case 4:
    case 5:
        return lanes(random, edge_float, one_in(random, 8) ? 16 : 32, 64);
    default:
        return edge_float(random, 64);
    }
}

void trial_fill_memory(Trial *trial, GRand *random)
{
    for (unsigned at = 0; at < RAM_SIZE; at += sizeof(uint32_t)) {
        uint32_t word = edge_word(random);
        memcpy(&trial->before.ram[at], &word, sizeof word);
    }
}

static void place_and_decode(Trial *trial)
{
    const Cpu *cpu = &trial->before.cpu;
    uint32_t address = cpu->r[REG_PC], encoding = trial->encoding;
    trial->row = cpu->thumb ? decode_t32(&trial->insn, encoding, address, cpu->it)
                            : decode_a32(&trial->insn, encoding, address);
    if (cpu->thumb && trial->insn.size == 4)
        encoding = encoding << 16 | encoding >> 16;
    memcpy(&trial->before.ram[address - RAM_START], &encoding, trial->insn.size);
}

static void choose_status(Cpu *cpu, GRand *random)
{
    static const uint8_t modes[] = {MODE_USER, MODE_SUPERVISOR, MODE_SYSTEM, MODE_FIQ, MODE_IRQ};
    uint32_t flags_and_masks = g_rand_int(random) & (0xf80f0000 | CPSR_MASKS);
    cpu_set_status(cpu, flags_and_masks | modes[below(random, COUNT_OF(modes))]);
    cpu->fpscr = one_in(random, 2) ? g_rand_int(random) & FPSCR_CONTROLS : 0;
    cpu->fpscr |= one_in(random, 8) ? g_rand_int(random) & FPSCR_EXCEPTIONS : 0;
    /* The host's arithmetic is used far more once this is set. */
    cpu->fpscr |= one_in(random, 3) ? FPSCR_INEXACT : 0;
}

static bool is_for_m_profile(Op op)
{
    return op == OP_MRS_SPECIAL || op == OP_MSR_SPECIAL || op == OP_TT;
}

void trial_prepare(Trial *trial, GRand *random, uint32_t encoding, bool thumb)
{
    Cpu *cpu = &trial->before.cpu;
    cpu_reset(cpu, PROFILE_A);
    choose_status(cpu, random);
    cpu->thumb = thumb;
    if (thumb && one_in(random, 4))
        cpu->it = below(random, COND_AL) << 4 | (one_in(random, 2) ? 8 : 1 + below(random, 15));
    for (unsigned reg = 0; reg < REG_PC; reg++)
        cpu->r[reg] = edge_word(random);
    cpu->r[REG_PC] = CODE_ADDRESS + (thumb ? 2 * below(random, 2) : 0);

    trial->encoding = encoding;
    place_and_decode(trial);

    bool uses_vectors = op_unit(trial->insn.op) >= UNIT_VFP;
    for (unsigned i = 0; i < COUNT_OF(cpu->d); i++) {
        /* Equal operands are an edge too. */
        bool repeat = i > 0 && (!uses_vectors || one_in(random, 8));
        cpu->d[i] = repeat ? cpu->d[i / 2] + !uses_vectors : edge_doubleword(random);
    }
    if (is_for_m_profile(trial->insn.op)) {
        cpu->system = (SystemRegisters){.profile = PROFILE_M, .mode = MODE_SUPERVISOR};
        /* The manual gives the stack pointers no low bits, and Unicorn keeps them. */
        cpu->r[REG_SP] &= ~3U;
        if (trial->insn.imm == SPECIAL_MSP)
            cpu->r[trial->insn.rm] &= ~3U;
        cpu->fpscr = 0;
    }
}

/* The T32 form of a coprocessor, VFP or NEON encoding. */
static uint32_t shared_in_t32(uint32_t encoding)
{
    uint32_t top = encoding >> 24;
    if (top >> 1 == 0x79)
        top = 0xef | (top & 1) << 4;
    else if (top == 0xf4)
        top = 0xf9;
    else if (top < 0xf0)
        top = 0xe0 | (top & 15);
    return top << 24 | (encoding & 0xffffff);
}

uint32_t encoding_like(GRand *random, const Table *table, const Row *row, bool *thumb)
{
    /* Fields of all zeros or all ones are where the special cases are. */
    uint32_t encoding = g_rand_int(random);
    if (one_in(random, 4))
        encoding &= g_rand_int(random);
    else if (one_in(random, 8))
        encoding |= g_rand_int(random);
    bool has_condition = table != &t16_table && table != &t32_table;
    if (has_condition && one_in(random, 2))
        encoding = (encoding & 0x0fffffff) | (uint32_t)COND_AL << 28;
    if (!one_in(random, 32))
        encoding = (encoding & ~row->should_mask) | row->should_bits;
    encoding = (encoding & ~row->mask) | row->bits;

    *thumb = !has_condition || (table != &a32_table && one_in(random, 2));
    if (!*thumb)
        return encoding;
    if (table == &t16_table)
        return (encoding & 0xffff) % 0xe800;
    if (has_condition)
        encoding = shared_in_t32(encoding);
    return t32_is_wide(encoding >> 16) ? encoding : encoding | 0xe8000000;
}

uint32_t any_encoding(GRand *random, bool *thumb)
{
    *thumb = one_in(random, 2);
    return *thumb ? 0xe8000000 + below(random, 0x18000000) : g_rand_int(random);
}
