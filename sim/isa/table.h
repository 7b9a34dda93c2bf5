/* The compiled form of the encoding tables; see tables/README.md. */
#ifndef SIM_ISA_TABLE_H
#define SIM_ISA_TABLE_H

#include "sim/isa/insn.h"

struct Row {
    uint32_t mask, bits;               /* what must match */
    uint32_t should_mask, should_bits; /* the manual's (0) and (1) */
    unsigned line;                     /* in the table's file */
};

typedef struct Decoding Decoding;

typedef struct Table {
    const char *path;
    const Row *rows;
    unsigned count;
    const Row *(*decode)(Decoding *decoding, uint32_t encoding);
} Table;

extern const Table a32_table, t16_table, t32_table, coprocessor_table, vfp_table;
extern const Table neon_table, neon_transfer_table;

static inline bool row_matches(const Row *row, uint32_t encoding)
{
    return (encoding & row->mask) == row->bits;
}

#endif
