/* Lists the runs of arithmetic in some routines, for handlers/idioms.c to make a handler of each.
 *
 *     list-idioms FILE...
 *
 * Each file is raw code for address 0, and is Thumb if its name says so. */
#include "sim/fast/idiom.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIZE = 1 << 15, MAX_RUNS = 1 << 12 };

typedef struct Line {
    Insn insn;
    uint32_t encoding, address;
    bool in_it_block;
} Line;

typedef struct Run {
    Line lines[LONGEST_IDIOM];
    unsigned length;
    bool thumb;
    Condition tested;
} Run;

static Line lines[MAX_SIZE / 2 + 1];
static bool is_label[MAX_SIZE];
static Run runs[MAX_RUNS];
static size_t run_count;

static size_t decode_all(const uint8_t *code, size_t size, bool thumb)
{
    size_t count = 0;
    uint8_t it = 0;
    memset(is_label, 0, sizeof is_label);
    for (uint32_t address = 0; address + 4 <= size; address += lines[count++].insn.size) {
        Line *line = &lines[count];
        *line = (Line){.address = address, .in_it_block = it};
        line->encoding = decode_bytes(code + address, address | thumb, it, &line->insn);
        const Insn *insn = &line->insn;
        it = it_after(insn, it);
        if (op_unit(insn->op) == UNIT_BRANCH && insn->imm < MAX_SIZE)
            is_label[insn->imm & ~1U] = true;
    }
    lines[count] = (Line){.insn = {.op = OP_UNDEFINED, .cond = COND_AL}};
    return count;
}

static bool is_arithmetic(const Insn *insn)
{
    return insn->op == OP_IT || insn->op == OP_NOP ||
           (op_unit(insn->op) == UNIT_ALU && insn->op != OP_SDIV && insn->op != OP_UDIV &&
            !((insn_reads(insn) | insn_writes(insn)) & 1u << REG_PC));
}

/* An unrolled division is entered by a computed jump, at any of the comparisons after it. */
static void label_computed_targets(size_t count)
{
    bool computed = false;
    for (const Line *line = lines; line < lines + count; line++) {
        const Insn *insn = &line->insn;
        if (!is_arithmetic(insn))
            computed = op_unit(insn->op) == UNIT_ALU && insn->rd == REG_PC && insn->rm != REG_LR;
        else if (computed && insn->op == OP_CMP)
            is_label[line->address] = true;
    }
}

static int compare_runs(const void *left, const void *right)
{
    const Run *a = left, *b = right;
    for (unsigned i = 0; i < a->length && i < b->length; i++)
        if (a->lines[i].encoding != b->lines[i].encoding)
            return a->lines[i].encoding < b->lines[i].encoding ? -1 : 1;
    return a->length != b->length ? (int)b->length - (int)a->length : a->thumb - b->thumb;
}

/* Returns the line after the run, which ends outside any IT block. */
static const Line *add_run(const Line *first, bool thumb)
{
    const Line *end = first;
    for (const Line *line = first; line - first < LONGEST_IDIOM && is_arithmetic(&line->insn);) {
        if (!(++line)->in_it_block)
            end = line;
        if (is_label[line->address])
            break;
    }
    Run run = {.length = end - first, .thumb = thumb, .tested = insn_condition(&end->insn)};
    unsigned work = run.tested != COND_AL;
    for (unsigned i = 0; i < run.length; i++) {
        run.lines[i] = first[i];
        work += op_unit(first[i].insn.op) == UNIT_ALU;
    }
    /* The ordinary handlers do as well for a comparison and its branch. */
    bool passes_flags =
        first->insn.set_flags && first->insn.op != OP_CMP && first->insn.op != OP_SUB;
    if (work >= (passes_flags ? 2 : 3) && run_count < MAX_RUNS)
        runs[run_count++] = run;
    return end > first ? end : first + 1;
}

static void read_runs(const char *name)
{
    static uint8_t code[MAX_SIZE];
    FILE *file = fopen(name, "rb");
    if (!file) {
        perror(name);
        exit(EXIT_FAILURE);
    }
    bool thumb = strstr(strrchr(name, '/') ? strrchr(name, '/') : name, "thumb");
    size_t count = decode_all(code, fread(code, 1, sizeof code, file), thumb);
    fclose(file);
    label_computed_targets(count);
    for (const Line *line = lines; line < lines + count;)
        line = line->in_it_block ? line + 1 : add_run(line, thumb);
}

static void print_handler(const Run *run, size_t number)
{
    static const char *const names[] = {
#define X(name, unit, uses) #name,
        CORE_OPS(X)
#undef X
    };
    printf("static int64_t idiom_%zu(STATE_PARAMETERS)\n{\n", number);
    for (const Line *line = run->lines; line < run->lines + run->length; line++) {
        const Insn *i = &line->insn;
        if (op_unit(i->op) == UNIT_ALU)
            printf("    LINE(%s, %s, .cond = %u, .rd = %u, .rn = %u, .rm = %u, .ra = %u, "
                   ".operand = %u, .shift = %u, .amount = %u, .set_flags = %u, .imm_rotated = %u, "
                   ".imm = %#x);\n",
                   names[i->op],
                   i->cond == COND_AL ? "ALWAYS"
                   : i->set_flags     ? "IF"
                                      : "BRANCHLESS",
                   i->cond, i->rd, i->rn, i->rm, i->ra, i->operand, i->shift, i->amount,
                   i->set_flags, i->imm_rotated, i->imm);
    }
    printf("    return finish(STATE, %u);\n}\n", run->tested);
}

static bool is_repeat(size_t number)
{
    return number > 0 && compare_runs(&runs[number - 1], &runs[number]) == 0;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        read_runs(argv[i]);
    qsort(runs, run_count, sizeof *runs, compare_runs);
    for (size_t i = 0; i < run_count; i++)
        if (!is_repeat(i))
            print_handler(&runs[i], i);
    puts("static const Idiom idioms[] = {");
    for (size_t i = 0; i < run_count; i++) {
        if (is_repeat(i))
            continue;
        printf("    {idiom_%zu, %u, %u, %u, (const uint32_t[]){", i, runs[i].thumb, runs[i].length,
               runs[i].tested);
        for (unsigned j = 0; j < runs[i].length; j++)
            printf("%#x,", runs[i].lines[j].encoding);
        puts("}},");
    }
    puts("};");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
