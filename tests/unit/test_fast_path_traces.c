/* The fast path against plain stepping, on random programs with the shape of real ones. Their
 * loops, calls and switches run often enough to become traces, which are then left by every way. */
#include "sim/compiler.h"
#include "tests/unit/support/pair.h"
#include "tests/unit/support/suite.h"

#include <string.h>

enum { ROUTINES = 8, HALF_SIZE = 0x4000, DEEPEST = 3, SLICES = 500 };

/* In a pattern, $ and a letter stand for one of its words, which is chosen afresh each time. $= is
 * the last register again, $? the last condition and $! its opposite. $1 to $5 are labels, $@ is a
 * routine that this one may call, and $* is a few more statements. r7 and r10 point to data. */
static const char *const words[] = {
    ['r'] = "r0 r0 r1 r1 r2 r3 r4 r5 r12",
    ['l'] = "r0 r1 r2 r3",
    ['c'] = "eq ne cs cc mi pl vs vc hi ls ge lt gt le",
    ['o'] = "add add adds sub subs and ands eor eors orr bic rsb adc adcs sbc sbcs",
    ['m'] = "mov movs mvn",
    ['h'] = "lsl lsr asr ror",
    ['t'] = "cmp cmp cmp cmn tst teq",
    ['i'] = "#0 #1 #1 #2 #7 #63 #255 #0x80000000 #0x3fc00",
    ['n'] = "#1 #2 #3 #5 #9",
    ['a'] = "ldr ldr str",
    ['b'] = "ldrb ldrh ldrsb ldrsh strb strh ldr str",
    ['w'] = "#0 #4 #8 #12",
    ['x'] = "#0 #4 #8 #16 #28 #32 #36",
    ['L'] = "{r0} {r0,r1} {r1,r3} {r0-r2} {r0-r3} {r1-r5} {r0,r2,r12}",
    ['v'] = "vadd vsub vmul vmla vmls vnmls vdiv vfma vfms vnmul",
    ['u'] = "vmov vneg vabs vsqrt",
    ['s'] = "s0 s1 s2 s3 s4",
    ['d'] = "d0 d1 d2 d3",
    ['f'] = "#0 #16 #16 #16 #16 #0x400000 #0xc00000 #0x1000000 #0x3000000",
};

typedef enum Needs { ANY_STATE, ONLY_A32, ONLY_THUMB } Needs;

typedef struct Pattern {
    int weight;
    const char *text;
    Needs needs;
} Pattern;

static const Pattern statements[] = {
    {20, "$o $r, $r, $r", ANY_STATE},
    {15, "$o $r, $=, $i", ANY_STATE},
    {8, "$o $r, $r, $r, $h $n", ANY_STATE},
    {8, "$m $r, $i", ANY_STATE},
    {5, "$hs $r, $r, $r", ANY_STATE},
    {3, "movw $r, #0x1234; movt $=, #0x8765", ANY_STATE},
    {3, "mla $r, $r, $r, $r; umull r0, r1, $r, $r", ANY_STATE},
    {2, "udiv $r, $r, r10; uxtb $r, $r; rrx $r, $r", ANY_STATE},
    {2, "mrs $r, apsr", ANY_STATE},
    {12,
     "ldr $r, [r10, #128]; add $=, $=, $=, lsl #2; add $=, #57; str $=, [r10, #128]; ror $=, $=, "
     "#13",
     ANY_STATE},

    {20, "$a $r, [sp, $w]", ANY_STATE},
    {6, "$a $r, [sp, $w]; $t $r, $i; $a $r, [sp, $w]; $a $r, [r7, $w]", ANY_STATE},
    {8, "$b $r, [r10, $x]", ANY_STATE},
    {4, "and $r, $r, #28; $b $l, [r10, $=]", ANY_STATE},
    {3, "mov r12, r10; $b $l, [r12], $w; $b $l, [r12, $w]!", ANY_STATE},
    {2, "ldrd r0, r1, [sp, #8]; strd r2, r3, [r10, $x]", ANY_STATE},
    {3, "stm r10, $L; mov $r, r10; ldm $=, $L", ANY_STATE},
    {3, "stmia r10!, {r0-r2}; ldmdb r10!, {r1,r3,r4}", ANY_STATE},
    {2, "push {r0-r2}; $*; pop {r1-r3}", ANY_STATE},
    {2, "ldr $r, $1; b $2; .align 2; $1: .word 0x12345678; $2:", ANY_STATE},

    {8, "$t $r, $i; add$c $r, $=, $i; $a$? $r, [r10, $x]; mov$! $r, $r", ANY_STATE},
    {5, "$t $r, $r; mov$c $r, $i; sub$? $r, $=, $r", ANY_STATE},
    {3, "$t $r, $i; cmp$c $r, $r; eor$? $r, $=, $i", ANY_STATE},
    {10, "$t $r, $i; b$c $1; $*; $1:", ANY_STATE},
    {8, "$t $r, $r; $a $r, [r10, $x]; b$c $1; $a $r, [r10, $x]; $*; b $2; $1: $*; $2:", ANY_STATE},
    {6, "cmp $r, $i; b$c $1; $a $r, [sp, $w]; b$c $1; $*; $1: cmp $r, $r", ANY_STATE},
    {4, "subs $r, $=, $n; $b $r, [r10, $x]; b$c $1; $a $r, [r10, $x]; $1: cmp $r, $i", ANY_STATE},
    {4, "cbz $l, $1; $o $r, $r, $r; $1: cbnz $l, $2; $a $r, [sp, $w]; $2:", ONLY_THUMB},
    {5,
     "push {r8, r9}; sub sp, #16; mov r9, $n; $1: $*; subs r9, #1; bne $1; add sp, #16; pop {r8, "
     "r9}",
     ANY_STATE},
    {5, "mov r8, #0; $1: $a $r, [r10, r8, lsl #2]; $o $r, $r, $r; add r8, #1; cmp r8, $n; blt $1",
     ANY_STATE},

    {8, "bl $@", ANY_STATE},
    {4, "cmp $r, $i; b$c $1; bl $@; $1: cmp $r, $r", ANY_STATE},
    {2, "$t $r, $i; bl$c $@", ANY_STATE},
    {3,
     "movw r3, #:lower16:$@; movt r3, #1; tst $r, $i; movweq r3, #:lower16:$@; movteq r3, #1; blx "
     "r3",
     ANY_STATE},
    {3, "movw r3, #:lower16:$@; movt r3, #1; mov lr, pc; bx r3", ONLY_A32},
    {1, "mov lr, pc; b $@", ONLY_A32},
    {1, "mov lr, pc; ldr pc, $1; b $2; $1: .word $@; $2:", ONLY_A32},

    {3,
     "and $l, $r, #3; cmp $=, #2; ldrls pc, [pc, $=, lsl #2]; b $4; .word $1, $2, $3;"
     "$1: $*; $2: $*; b $4; $3: $*; $4:",
     ONLY_A32},
    {3, "and $l, $r, #3; add pc, pc, $=, lsl #2; nop; b $1; b $2; b $3; $*; $1: $*; $2: $*; $3:",
     ONLY_A32},
    {3,
     "and $l, $r, #3; tbh [pc, $=, lsl #1]; $5: .hword ($1-$5)/2, ($2-$5)/2, ($3-$5)/2, ($4-$5)/2;"
     "$1: $*; $2: $*; b $4; $3: $*; $4:",
     ONLY_THUMB},
    {3, "and $l, $r, #1; tbb [pc, $=]; $5: .byte ($1-$5)/2, ($2-$5)/2; $1: $o $r, $r, $r; $2:",
     ONLY_THUMB},

    {6, "$v.f32 $s, $s, $s; $v.f32 $s, $s, $s; $u.f32 $s, $s", ANY_STATE},
    {6, "$v.f64 $d, $d, $d; $v.f64 $d, $d, $d", ANY_STATE},
    {5, "vmov s5, $r; vcvt.f32.s32 $s, s5; vcvt.f64.u32 $d, s5", ANY_STATE},
    {3, "vldr $s, [r10, $x]; vstr $d, [sp, #8]; vcvt.s32.f64 s6, $d; vmov $r, s6", ANY_STATE},
    {2, "vstmia r10!, {s1}; vldmdb r10!, {s2}; vpush {d8}; vmov.f64 d8, $d; vpop {d8}", ANY_STATE},
    {4,
     "vcmp.f32 $s, $s; vmrs APSR_nzcv, fpscr; vadd$c.f32 $s, $s, $s; b$c $1; $*; $1:", ANY_STATE},
    {2, "tst $r, $i; mov r12, $f; vmsr$c fpscr, r12; $v.f64 $d, $d, $d; vmrs $r, fpscr", ANY_STATE},
};

/* Some break the convention, so that the checks have a line to name. */
static const Pattern routines[] = {
    {10, "push {r4,r5,r8,lr}; sub sp, #16; $*; $*; add sp, #16; pop {r4,r5,r8,pc}", ANY_STATE},
    {6, "push {r3-r8,r11,lr}; sub sp, #16; $*; $*; add sp, #16; pop {r3-r8,r11,lr}; bx lr",
     ANY_STATE},
    {3,
     "push {r4,r5,r8,lr}; sub sp, #16; $*; add sp, #16; $t $r, $i; pop$c {r4,r5,r8,pc};"
     "pop {r4,r5,r8,lr}; b $@",
     ANY_STATE},
    {3, "push {r8,lr}; sub sp, #16; $*; $*; add sp, #16; pop {r8,pc}", ANY_STATE},
    {3, "cmp $l, $i; bx$c lr; $o $l, $l, $l; $a $l, [r10, $x]; cmp $l, $l; bx lr", ANY_STATE},
};

typedef struct Writer {
    GRand *random;
    GString *text;
    bool thumb;
    int routine, depth, labels;
} Writer;

static int below(Writer *writer, size_t limit)
{
    return g_rand_int_range(writer->random, 0, (int)limit);
}

static const char *choose_pattern(Writer *writer, const Pattern *patterns, size_t count)
{
    for (;;) {
        const Pattern *pattern = &patterns[below(writer, count)];
        if (below(writer, 20) < pattern->weight &&
            pattern->needs != (writer->thumb ? ONLY_A32 : ONLY_THUMB) &&
            (writer->depth < DEEPEST || !strstr(pattern->text, "$*")))
            return pattern->text;
    }
}

static void write_word(Writer *writer, char letter, int index)
{
    g_auto(GStrv) list = g_strsplit(words[(int)letter], " ", -1);
    g_string_append(writer->text, list[(unsigned)index % g_strv_length(list)]);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST */
static void write_pattern(Writer *writer, const char *pattern)
{
    int label = writer->labels++, reg = 0, cond = 0;
    char registers = 'r';
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            g_string_append_c(writer->text, *at == ';' ? '\n' : *at);
        } else if (g_ascii_isdigit(*++at)) {
            g_string_append_printf(writer->text, ".L%d_%c", label, *at);
        } else if (*at == '@') {
            int later = writer->routine + 1 + below(writer, ROUTINES - writer->routine);
            g_string_append_printf(writer->text, "routine%d", later);
        } else if (*at == '*') {
            writer->depth++;
            for (int i = below(writer, 4); i >= 0; i--) {
                write_pattern(writer, choose_pattern(writer, statements, COUNT_OF(statements)));
                g_string_append_c(writer->text, '\n');
            }
            writer->depth--;
        } else if (*at == '=') {
            write_word(writer, registers, reg);
        } else if (*at == '?' || *at == '!') {
            write_word(writer, 'c', cond ^ (*at == '!'));
        } else {
            int index = below(writer, G_MAXINT);
            write_word(writer, *at, index);
            /* Only the first register of an instruction is remembered. */
            if ((*at == 'r' || *at == 'l') && at[-3] != ',' && at[-2] != '[') {
                registers = *at;
                reg = index;
            }
            cond = *at == 'c' ? index : cond;
        }
    }
}

/* Each routine calls only later ones, and lies in either half of the code. */
static char *write_program(GRand *random, bool thumb)
{
    Writer writer = {random, g_string_new(""), thumb, .routine = -1};
    g_string_append_printf(writer.text, ".text 1; .balign %d; .text 2; .balign %d; .text 0\n",
                           HALF_SIZE, HALF_SIZE);
    write_pattern(&writer, "movw r7, #0x800; movt r7, #8; mov r10, r7;"
                           "$1: bl routine0; bl $@; bl $@; b $1");
    for (writer.routine = 0; writer.routine <= ROUTINES; writer.routine++) {
        g_string_append_printf(writer.text, "\n.text %d\n.type routine%d, %%function\nroutine%d:",
                               below(&writer, 3) == 0, writer.routine, writer.routine);
        write_pattern(&writer, writer.routine == ROUTINES
                                   ? "$o r0, $l, $l; bx lr"
                                   : choose_pattern(&writer, routines, COUNT_OF(routines)));
    }
    return g_string_free(writer.text, false);
}

START_TEST(structured_programs_run_alike)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autofree char *source = write_program(random, _i & WITH_THUMB);
    g_autoptr(Pair) pair = pair_assemble(_i, "-march=armv7ve+simd -mfloat-abi=softfp", source);
    for (int slice = 0; slice < SLICES; slice++) {
        pair_step_over_point(pair);
        for (int i = STEPPED; i <= FAST; i++)
            if (pair->machines[i]->stop.reason != STOP_NONE)
                machine_start(pair->machines[i], CODE | (_i & WITH_THUMB), STACK + 0x800);
        if (_i & WITH_DEBUGGER && slice % 4 == 0)
            pair_interfere(pair, g_rand_int(random));
        (slice % 8 ? pair_run_slice : pair_run)(pair, g_rand_int_range(random, 1, 600));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, structured_programs_run_alike, 0, pair_seed_count());
}
