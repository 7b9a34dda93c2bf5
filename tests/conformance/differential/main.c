/* The differential test: single instructions on armlet and on Unicorn, from the same state.
 *
 * It compares r0-r15, the status register, d0-d31, FPSCR and memory, and fails if any row of the
 * decode tables goes untried. The same options and seed give the same trials. */
#include "sim/compiler.h"
#include "tests/conformance/differential/judge.h"

#include <capstone/capstone.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const Table *const tables[] = {&a32_table,          &t16_table, &t32_table,
                                      &coprocessor_table,  &vfp_table, &neon_table,
                                      &neon_transfer_table};

/* Each row's first disagreements are enough to go on. */
enum { REPORTS_FOR_A_ROW = 2 };

typedef struct Tally {
    const Table *table;
    unsigned verdicts[VERDICT_COUNT];
} Tally;

typedef struct Run {
    Judge *judge;
    GRand *random;
    GHashTable *tallies; /* by Row */
    GString *report;
    const char *only;
    Trial trial;
} Run;

static Tally *tally_of(const Run *run, const Row *row)
{
    return g_hash_table_lookup(run->tallies, row);
}

static bool is_chosen(const Run *run, const Table *table)
{
    return !run->only || strstr(table->path, run->only);
}

static void print_disassembly(const Trial *trial)
{
    const Cpu *cpu = &trial->before.cpu;
    csh handle;
    cs_insn *text;
    cs_open(CS_ARCH_ARM, (cpu->thumb ? CS_MODE_THUMB : CS_MODE_ARM) | CS_MODE_V8, &handle);
    if (cs_disasm(handle, &trial->before.ram[cpu->r[REG_PC] - RAM_START], trial->insn.size,
                  cpu->r[REG_PC], 1, &text)) {
        printf(" %s %s", text->mnemonic, text->op_str);
        cs_free(text, 1);
    }
    cs_close(&handle);
}

static void print_disagreement(const Run *run)
{
    const Trial *trial = &run->trial;
    const Cpu *cpu = &trial->before.cpu;
    printf("%s:%u: %s %08x", tally_of(run, trial->row)->table->path, trial->row->line,
           cpu->thumb ? "T32" : "A32", trial->encoding);
    print_disassembly(trial);
    printf("\n%s  from status=%08x fpscr=%08x", run->report->str, cpu_status(cpu), cpu->fpscr);
    for (unsigned reg = 0; reg < REG_PC; reg++)
        if (insn_reads(&trial->insn) >> reg & 1)
            printf(" r%u=%x", reg, cpu->r[reg]);
    if (op_unit(trial->insn.op) >= UNIT_VFP)
        for (unsigned i = 0; i < COUNT_OF(cpu->d); i++)
            printf("%sd%u=%016" PRIx64, i % 4 ? " " : "\n    ", i, cpu->d[i]);
    printf("\n");
}

static void try_encoding(Run *run, uint32_t encoding, bool thumb)
{
    trial_prepare(&run->trial, run->random, encoding, thumb);
    Tally *tally = tally_of(run, run->trial.row);
    if (!tally)
        g_error("the table that decodes %08x is missing from `tables`", encoding);
    if (!is_chosen(run, tally->table))
        return;
    Verdict verdict = judge_trial(run->judge, &run->trial, run->random, run->report);
    if (++tally->verdicts[verdict] <= REPORTS_FOR_A_ROW && verdict == VERDICT_DISAGREED)
        print_disagreement(run);
}

static unsigned conclusive(const Tally *tally)
{
    const unsigned *verdicts = tally->verdicts;
    return verdicts[VERDICT_AGREED] + verdicts[VERDICT_REFUSED] + verdicts[VERDICT_SETTLED] +
           verdicts[VERDICT_DISAGREED];
}

static void try_row(Run *run, const Table *table, const Row *row, unsigned count)
{
    enum { PATIENCE = 5000 }; /* for a row that few of its pattern's encodings suit */
    const Tally *tally = tally_of(run, row);
    for (unsigned i = 0; i < count || (i < PATIENCE && !conclusive(tally)); i++) {
        bool thumb;
        uint32_t encoding = encoding_like(run->random, table, row, &thumb);
        try_encoding(run, encoding, thumb);
    }
}

static void try_each_row(Run *run, unsigned count)
{
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (unsigned i = 0; i < tables[t]->count && is_chosen(run, tables[t]); i++)
            try_row(run, tables[t], &tables[t]->rows[i], count);
}

static void try_all_16_bit(Run *run)
{
    enum { STATES = 16 };
    for (uint32_t encoding = 0; !t32_is_wide(encoding); encoding++)
        for (unsigned i = 0; i < STATES; i++)
            try_encoding(run, encoding, true);
}

static void try_random(Run *run, unsigned count)
{
    while (count--) {
        bool thumb;
        uint32_t encoding = any_encoding(run->random, &thumb);
        try_encoding(run, encoding, thumb);
    }
}

/* Returns whether all is well. */
static bool print_summary(const Run *run, const Table *table, bool expect_every_row)
{
    unsigned totals[VERDICT_COUNT] = {0}, agreed = 0, refused = 0, settled = 0;
    for (const Row *row = table->rows; row < table->rows + table->count; row++) {
        const Tally *tally = tally_of(run, row);
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            totals[verdict] += tally->verdicts[verdict];
        if (tally->verdicts[VERDICT_AGREED])
            agreed++;
        else if (tally->verdicts[VERDICT_SETTLED])
            settled++;
        else if (tally->verdicts[VERDICT_REFUSED])
            refused++;
        else if (expect_every_row && !conclusive(tally))
            printf("%s:%u: this row went untested\n", table->path, row->line);
    }
    printf("%s: of %u rows, %u agree, %u are beyond Unicorn, %u are out of scope\n", table->path,
           table->count, agreed, settled, refused);
    printf("  trials: %u agree, %u beyond Unicorn, %u out of scope, %u with no defined result, "
           "%u disagree\n",
           totals[VERDICT_AGREED] + totals[VERDICT_SKIPPED_ALIKE], totals[VERDICT_SETTLED],
           totals[VERDICT_REFUSED], totals[VERDICT_NO_RESULT], totals[VERDICT_DISAGREED]);
    return totals[VERDICT_DISAGREED] == 0 &&
           (!expect_every_row || agreed + settled + refused == table->count);
}

static Run *run_create(unsigned seed, const char *only)
{
    Run *run = g_new0(Run, 1);
    run->judge = judge_create();
    run->random = g_rand_new_with_seed(seed);
    run->tallies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    run->report = g_string_new(NULL);
    run->only = only;
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (unsigned i = 0; i < tables[t]->count; i++)
            g_hash_table_insert(run->tallies, (void *)&tables[t]->rows[i],
                                g_memdup2(&(Tally){.table = tables[t]}, sizeof(Tally)));
    trial_fill_memory(&run->trial, run->random);
    return run;
}

static void run_destroy(Run *run)
{
    judge_destroy(run->judge);
    g_rand_free(run->random);
    g_hash_table_destroy(run->tallies);
    g_string_free(run->report, true);
    g_free(run);
}

int main(int argc, char **argv)
{
    int seed = 1, each_row = 0, random = 0;
    gboolean all_16_bit = false;
    g_autofree char *only = NULL;
    const GOptionEntry options[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Vary the trials", "N"},
        {"each-row", 0, 0, G_OPTION_ARG_INT, &each_row, "Try N encodings like each row", "N"},
        {"random", 0, 0, G_OPTION_ARG_INT, &random, "Try N random 32-bit encodings", "N"},
        {"all-16-bit", 0, 0, G_OPTION_ARG_NONE, &all_16_bit, "Try every 16-bit encoding", NULL},
        {"only", 0, 0, G_OPTION_ARG_STRING, &only, "Keep to tables with NAME in their path",
         "NAME"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return 2;
    }

    Run *run = run_create(seed, only);
    if (each_row > 0)
        try_each_row(run, each_row);
    if (all_16_bit)
        try_all_16_bit(run);
    try_random(run, MAX(random, 0));

    bool passed = true;
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        if (is_chosen(run, tables[t]))
            passed &= print_summary(run, tables[t], each_row > 0);
    run_destroy(run);
    return !passed;
}
