/* What the loader makes of hand-written code: its routines, its data and its library calls. */
#include "tests/unit/support/linked.h"
#include "tests/unit/support/suite.h"

#include <string.h>

#define START ".syntax unified\n.global _start\n"

/* Each line of instructions names its routine in a comment. A line with no comment is data. */
static const char *const programs[] = {
    /* Labels, global or not, do not start routines, nor does a branch over a return. */
    START ".global inner\n"
          "_start: bl f @ _start\n"
          "stop:   b stop @ _start\n"
          "f:      cmp r0, #0; bne deeper @ f\n"
          "        bx lr @ f\n"
          "deeper: push {lr} @ f\n"
          "inner:  bl f; b done @ f\n"
          "dead:   mov r0, #1 @ f\n"
          "        b . @ f\n"
          "done:   pop {pc} @ f\n",
    /* A loop that is entered at its test. */
    START "_start: bl f; b . @ _start\n"
          "f:      b test @ f\n"
          "body:   sub r0, #1 @ f\n"
          "test:   cmp r0, #0; bne body; bx lr @ f\n",
    /* A needless branch to the next line. */
    START "_start: bl f; b . @ _start\n"
          "f:      mov r1, #0; b loop @ f\n"
          "loop:   subs r0, #1; bne loop; bx lr @ f\n",
    /* Calls made by hand. */
    START "_start: mov lr, pc; b one @ _start\n"
          "        adr lr, back; b two @ _start\n"
          "back:   ldr r3, =three; mov lr, pc; bx r3 @ _start\n"
          "        ldr lr, =last; ldr pc, =four @ _start\n"
          "last:   b . @ _start\n"
          "one:    nop @ one\n"
          "two:    nop @ two\n"
          "three:  nop @ three\n"
          "four:   mov pc, lr @ four\n",
    /* Tail calls: after restoring lr, from a wrapper, and to code that lies elsewhere. */
    START "far:    bx lr @ far\n"
          "_start: bl f; bl wrap; bl leaf; b . @ _start\n"
          "f:      push {r4, lr}; bl leaf; pop {r4, lr}; b tail @ f\n"
          "tail:   bx lr @ tail\n"
          "wrap:   mov r1, #2; b work @ wrap\n"
          "work:   bx lr @ work\n"
          "leaf:   cmp r0, #0; bxeq lr; b far @ leaf\n",
    /* Parts of a routine that lie before it and beyond another. */
    START "base:   mov r0, #1; bx lr @ f\n"
          "f:      cmp r0, #0; beq base; push {lr}; b extra @ f\n"
          "join:   pop {pc} @ f\n"
          "_start: bl f; b finish @ _start\n"
          "extra:  add r0, #1; b join @ f\n"
          "finish: b . @ _start\n",
    /* Callbacks, one of them after a call that does not return, and a routine nobody uses. */
    START "_start: ldr r0, =first; adr r1, second; bl quit @ _start\n"
          "first:  bx lr @ first\n"
          "second: bx lr @ second\n"
          "unused: bx lr @ unused\n"
          "quit:   b . @ quit\n",
    /* The cases of a switch. */
    START "_start: bl f; b . @ _start\n"
          "f:      adr r1, table; ldr pc, [r1, r0, lsl #2] @ f\n"
          "table:  .word zero, one\n"
          "zero:   mov r0, #5; bx lr @ f\n"
          "one:    mov r0, #6; bx lr @ f\n"
          "other:  push {lr}; pop {pc} @ other\n",
    /* The default of a switch, and lr used as a spare register: neither is a tail call. */
    START "_start: bl f; bl g; b . @ _start\n"
          "f:      cmp r0, #0; ldrls pc, [pc, r0, lsl #2]; b none @ f\n"
          "        .word only\n"
          "only:   bx lr @ f\n"
          "none:   bx lr @ f\n"
          "g:      push {lr}; ldr lr, [r0]; cmp lr, #0; beq zero; pop {pc} @ g\n"
          "zero:   pop {pc} @ g\n",
    /* Thumb, with an IT block, a table branch and a typed routine that is never called. */
    START ".thumb\n.thumb_func\n"
          "_start: bl f; b . @ _start\n"
          "f:      cmp r0, #2; it hs; bxhs lr @ f\n"
          "next:   cbz r1, one; tbb [pc, r0] @ f\n"
          "table:  .byte (zero - table) / 2, (one - table) / 2\n"
          "zero:   bx lr @ f\n"
          "one:    nop @ f\n"
          ".thumb_func\n"
          "typed:  bx lr @ typed\n",
    /* Hand-encoded instructions among variables and a literal pool. */
    START "before: .word 0xe1a00000\n"
          "_start: ldr r0, =0xe1a01234 @ _start\n"
          "        .word 0xe3a01005 @ _start\n"
          "        .word 0x03a01006 @ _start\n"
          "        svc 0 @ _start\n"
          "count:  .word 5\n"
          "        nop; .word 0xe7f000f0 @ _start\n"
          "        .ltorg\n"
          "after:  nop @ after\n"
          "result: .word -1\n"
          "text:   .asciz \"abc\"\n",
};

/* gas gives data no lines, so a label marks the start of each line. */
static char *label_every_line(const char *source)
{
    g_auto(GStrv) lines = g_strsplit(source, "\n", 0);
    GString *labelled = g_string_new("");
    guint count = g_strv_length(lines);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(labelled, ".Lline%u: %s\n", i, lines[i]);
    g_string_append(labelled, ".data\n.balign 4\nline_starts:\n");
    for (guint i = 0; i < count; i++)
        g_string_append_printf(labelled, ".word .Lline%u\n", i);
    return g_string_free(labelled, false);
}

START_TEST(each_instruction_is_in_its_routine)
{
    g_autofree char *source = label_every_line(programs[_i]);
    g_autoptr(Linked) linked = linked_assembly(source);
    g_auto(GStrv) lines = g_strsplit(programs[_i], "\n", 0);
    MachineConfig config = machine_default_config();
    Layout layout;
    Machine *m =
        image_launch(linked->image, &config, &(LaunchOptions){.stack_size = 4096}, &layout, NULL);

    uint32_t table = symbol_named(linked->image, "line_starts")->address;
    for (guint i = 0; lines[i + 1]; i++) {
        uint32_t range[2];
        mem_peek(&m->memory, table + 4 * i, range, sizeof range);
        const char *comment = strstr(lines[i], "@ ");
        for (uint32_t at = range[0] & ~1u; at < (range[1] & ~1u); at += 2) {
            ck_assert_msg(code_kind(&m->config.code, at) == (comment ? CODE_HAND : CODE_DATA),
                          "wrong kind: %s", lines[i]);
            const Symbol *routine = symbol_routine_at(linked->image, at);
            ck_assert_msg(!comment || (routine && g_str_equal(routine->name, comment + 2)),
                          "in %s: %s", routine ? routine->name : "nothing", lines[i]);
        }
    }
    machine_destroy(m);
}
END_TEST

START_TEST(a_waiver_covers_every_part_of_one_routine)
{
    g_autoptr(Linked) linked = linked_assembly(programs[5]);
    Image *image = linked->image;
    ck_assert(image_waive(image, "f", CHECK_SCRATCH));
    ck_assert(!image_waive(image, "join", CHECK_SCRATCH));
    ck_assert(!image_waive(image, "missing", CHECK_SCRATCH));
    const char *const labels[] = {"base", "f", "extra", "_start", "finish"};
    for (unsigned i = 0; i < G_N_ELEMENTS(labels); i++) {
        const Routine *routine =
            code_routine(image_code(image), symbol_named(image, labels[i])->address);
        ck_assert_uint_eq(routine->waived, i < 3 ? 1u << CHECK_SCRATCH : 0);
    }
}
END_TEST

static const char *const compilers[] = {
    "arm-none-eabi-gcc -g --specs=rdimon.specs",
    "arm-linux-gnueabi-gcc -g -no-pie -z noexecstack",
};

/* From the procedure call standard and the run-time ABI. */
START_TEST(library_routines_keep_their_results)
{
    enum { R1 = 1 << 1, R2_R3 = 3 << 2, REST = 1 << REG_IP | SET_FLAGS };
    static const struct {
        const char *name;
        RegisterSet scratch;
        Role role;
    } calls[] = {
        {"puts", R1 | R2_R3 | REST, ROLE_PLAIN},
        {"atoll", R2_R3 | REST, ROLE_PLAIN},
        {"atof", R2_R3 | REST, ROLE_PLAIN},
        {"__aeabi_idiv", R1 | R2_R3 | REST, ROLE_DIVIDE},
        {"__aeabi_uidivmod", R2_R3 | REST, ROLE_DIVIDE},
        {"__aeabi_ldivmod", REST, ROLE_DIVIDE_LONG},
        {"__aeabi_cdcmple", 0, ROLE_PLAIN},
        {"setjmp", 0, ROLE_PLAIN},
    };
    g_autoptr(GString) source = g_string_new(".global main\nmain:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        g_string_append_printf(source, "bl %s\n", calls[i].name);
    g_autoptr(Linked) linked = linked_build(compilers[_i], "p.s", source->str);
    Image *image = linked_open(linked);

    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        uint32_t address = symbol_named(image, calls[i].name)->address;
        const Routine *routine = code_routine(image_code(image), address);
        ck_assert_msg((routine ? routine->scratch : 0) == calls[i].scratch, "%s", calls[i].name);
        ck_assert_int_eq(routine ? routine->role : ROLE_PLAIN, calls[i].role);
        ck_assert_int_eq(code_kind(image_code(image), address), CODE_LIBRARY);
    }
}
END_TEST

START_TEST(routines_have_names_without_debug_information)
{
    bool compiled = _i;
    g_autofree char *source = g_strconcat(compiled ? ".ident \"cc\"\n" : "", programs[0], NULL);
    g_autoptr(Linked) linked = linked_build("arm-none-eabi-gcc -nostdlib", "p.s", source);
    Image *image = linked_open(linked);
    uint32_t label = symbol_named(image, "done")->address;
    ck_assert_int_eq(code_kind(image_code(image), label), compiled ? CODE_LIBRARY : CODE_HAND);
    ck_assert_str_eq(symbol_routine_at(image, label)->name, "f");
    ck_assert(!line_of_instruction(image, label, &(SourceLine){0}));
}
END_TEST

START_TEST(labels_have_their_lines)
{
    g_autoptr(Linked) linked = linked_assembly(".global _start, table\r\n"
                                               "/* table: is not here\r\n"
                                               "   nor here: */ .data\r\n"
                                               "text:   .asciz \"@ table: ;\" @ table:\r\n"
                                               "table :\r\n"
                                               "        .byte 1, 2, 3\r\n"
                                               "        .comm shared, 8\r\n"
                                               "        .text\r\n"
                                               "_start:\r\n"
                                               "        b .");
    Image *image = linked->image;
    static const struct {
        const char *name;
        unsigned line;
    } labels[] = {{"text", 4}, {"table", 5}, {"shared", 7}, {"_start", 9}};
    SourceLine line;
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        const Symbol *symbol = symbol_named(image, labels[i].name);
        ck_assert(symbol->users && line_of_symbol(image, symbol, &line));
        ck_assert_str_eq(line.file, "p.s");
        ck_assert_uint_eq(line.number, labels[i].line);
    }
    ck_assert_str_eq(line_text(image, &line), "_start:");
    ck_assert(line_of_instruction(image, image_user_entry(image), &line));
    ck_assert_str_eq(line_text(image, &line), "        b .");

    const Symbol *text = symbol_named(image, "text");
    ck_assert_uint_eq(text->size, sizeof "@ table: ;");
    ck_assert_ptr_eq(symbol_at(image, text->address), text);
    ck_assert_str_eq(symbol_at(image, text->address + text->size + 2)->name, "table");
}
END_TEST

START_TEST(no_source_is_read_from_outside_the_allowed_folder)
{
    g_autoptr(Linked) linked = linked_assembly(programs[1]);
    g_autoptr(Linked) other = linked_assembly(programs[1]);
    const char *folders[] = {linked->folder, other->folder};
    for (int i = 0; i < 2; i++) {
        g_autoptr(Image) image =
            image_open(linked->path, &(ImageOptions){.source_directory = folders[i]}, NULL);
        SourceLine line;
        ck_assert(line_of_instruction(image, image_user_entry(image), &line));
        ck_assert_int_eq(line_text(image, &line) != NULL, i == 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_instruction_is_in_its_routine, 0, G_N_ELEMENTS(programs));
    tcase_add_test(tests, a_waiver_covers_every_part_of_one_routine);
    tcase_add_loop_test(tests, library_routines_keep_their_results, 0, G_N_ELEMENTS(compilers));
    tcase_add_loop_test(tests, routines_have_names_without_debug_information, 0, 2);
    tcase_add_test(tests, labels_have_their_lines);
    tcase_add_test(tests, no_source_is_read_from_outside_the_allowed_folder);
}
