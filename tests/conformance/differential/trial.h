/* One instruction with the state that it starts from, and how such trials are made up. */
#ifndef TESTS_CONFORMANCE_DIFFERENTIAL_TRIAL_H
#define TESTS_CONFORMANCE_DIFFERENTIAL_TRIAL_H

#include "sim/isa/table.h"

#include <glib.h>

/* The only memory that can be read or written. Any literal offset from the code stays inside it. */
enum {
    RAM_START = 0x10000,
    RAM_SIZE = 0x4000,
    CODE_ADDRESS = RAM_START + 0x1800,
    DATA_START = RAM_START + 0x3000,
    DATA_SIZE = 0xe00, /* leaves room for the longest access */
};

typedef struct State {
    Cpu cpu;
    uint8_t ram[RAM_SIZE];
} State;

typedef struct Trial {
    uint32_t encoding;
    Insn insn;
    const Row *row;
    State before;
} Trial;

/* Fills memory with awkward values. The trials that follow all share them. */
void trial_fill_memory(Trial *trial, GRand *random);

/* Gives the encoding a place, registers and flags, and in Thumb perhaps an IT block. */
void trial_prepare(Trial *trial, GRand *random, uint32_t encoding, bool thumb);

/* An encoding that fits the row's pattern, though an earlier row may claim it. */
uint32_t encoding_like(GRand *random, const Table *table, const Row *row, bool *thumb);

/* Any 32-bit encoding. */
uint32_t any_encoding(GRand *random, bool *thumb);

#endif
