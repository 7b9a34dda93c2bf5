"""What armlet says when a program goes wrong: the line, the values, the callers and the hint."""
import re
import textwrap

import pytest

MAIN = ".global main; .text; main: push {r4, lr}\n"
END = "mov r0, #0; pop {r4, pc}\n"


def run_main(folder, body, rest="", *options, stdin=""):
    """The body's first line is line 2. `rest` follows main's one-line ending."""
    source = MAIN + textwrap.dedent(body).strip() + "\n" + END + textwrap.dedent(rest).strip()
    return folder.armlet("run", *options, folder.write("p.s", source + "\n"), stdin=stdin)


def assert_says(run, status, *pieces):
    """The pieces come in this order. In them, @ stands for an address."""
    patterns = [re.escape(piece).replace("@", "0x[0-9a-f]{8}") for piece in pieces]
    assert re.search(".*".join(patterns), run.stderr, re.S), run.stderr
    assert run.returncode == status


def test_the_whole_form(folder):
    source = """
                .global main
                .data
        text:   .asciz  "four"
        level:  .word   1234
                .text
        total:  ldr     r2, =level
                ldr     r1, [r2]
                bx      lr
        main:   push    {r4, lr}
                bl      total
                pop     {r4, pc}
        """
    run = folder.armlet("run", folder.write("sum.s", source))
    assert re.sub("0x[0-9a-f]{8}", "@", run.stderr).splitlines() == [
        "sum.s:7: error: word load from @, which is not a multiple of 4 [align]",
        "    7 |         ldr     r1, [r2]",
        "      r2 = @, the address of level (sum.s:4, in .data)",
        "      in total, called from main (sum.s:10)",
        "hint: put .balign 4 before level",
    ]
    assert run.returncode == 135


TABLE = ".data; table: .word 1, 2, 3"
FORMAT = '.data; format: .asciz "%d\\n"'
# name: (body, the rest, status, what is said)
MISTAKES = {
    "unscaled index": (
        "ldr r0, =table; mov r1, #1\nldr r2, [r0, r1]",
        TABLE,
        135,
        ["p.s:3: error: word load", "the address of table", "r1 = 1", "table+1", "lsl #2"],
    ),
    "word store through a string": (
        "ldr r0, =table + 2\nstr r0, [r0]",
        TABLE,
        135,
        ["p.s:3: error: word store to", "table+2", "strb"],
    ),
    "odd sp": ("sub sp, sp, #2\npush {r0}", "", 135, ["p.s:3:", "multiples of 4"]),
    "ldm": (
        "ldr r0, =table + 1\nldm r0, {r1, r2}",
        TABLE,
        135,
        ["p.s:3: error: 2-word load", "on every ARM"],
    ),
    "variable in .text": (
        "ldr r0, =hits\nstr r0, [r0]",
        "hits: .word 0",
        139,
        ["p.s:3: error: word store", "read-only [readonly]", "hits is in .text", ".data"],
    ),
    "constant": (
        "ldr r0, =limit\nstrb r0, [r0]",
        ".section .rodata; limit: .byte 9",
        139,
        ["byte store", "limit (p.s:5, in .rodata)", ".data"],
    ),
    "store over code": ("ldr r0, =main\nstr r0, [r0]", "", 139, ["overwrite code", "readonly=off"]),
    "value for address": (
        "ldr r1, =table\nldr r1, [r1, #8]\nldr r2, [r1, #1]",
        TABLE,
        139,
        ["p.s:4: error", "0x00000004", "r1 = 3", "p.s:3: note: r1 got its value", "ldr r1, =label"],
    ),
    "text for address": (
        "ldr r1, =word\nldr r1, [r1]\nldrb r2, [r1]",
        '.data; word: .asciz "Hello"',
        139,
        ['is "Hell"', "p.s:3: note", "contents of a string"],
    ),
    "device": (
        "ldr r0, =0xff200040\nldr r0, [r0]",
        "",
        139,
        ["0xff200040", "DE1-SoC", "--map 0xff200000:4K"],
    ),
    "wild address": ("mov r0, #0xa0000000\nldr r0, [r0]", "", 139, ["--map 0xa0000000:4K"]),
    "wild offset": (
        "ldr r0, =table; mov r1, #0xa0000000\nldr r0, [r0, r1]",
        TABLE,
        139,
        ["r1 = 0xa0000000", "check the offset"],
    ),
    "overrun": (
        "ldr r0, =table\n1: ldr r1, [r0], #4\nb 1b",
        TABLE,
        139,
        ["p.s:3: error", "past the end of", "ends the loop"],
    ),
    "too many pops": ("1: pop {r0}\nb 1b", "", 139, ["end of the stack", "more has been popped"]),
    "null in the library": (
        "mov r0, #0\nbl strlen",
        "",
        139,
        [
            "p.s:3: error: strlen's load",
            "bl strlen",
            "in strlen, called from main (p.s:3)",
            "value",
        ],
    ),
    "null in a tail call": (
        "bl length",
        "length: mov r0, #0\nb strlen",
        139,
        ["p.s:5: error: strlen's", "called from length (p.s:5)", "called from main (p.s:2)"],
    ),
    "pushing in a loop": (
        "1: push {r0-r7}\nb 1b",
        "",
        139,
        ["p.s:2: error: stack overflow: all 8 MiB", "push in a loop"],
    ),
    "routine in .data": (
        "bl helper",
        ".data; helper: bx lr",
        139,
        ["p.s:2: error: call to @, which is not code", "helper is in .data", ".text"],
    ),
    "null call": (
        "mov r3, #0\nblx r3",
        "",
        139,
        ["p.s:3: error: call to 0x00000000", "r3 = 0", "p.s:2: note"],
    ),
    "wild jump": ("mov r3, #64\nbx r3", "", 139, ["p.s:3: error", "sp is 8 bytes too low"]),
    "address lost in a call": (
        "ldr r0, =format; mov r1, r0; bl printf\nldr r0, [r1]",
        FORMAT,
        139,
        ["[scratch]", "p.s:3: error", "junk", "keep the address in one of r4-r11"],
    ),
    "no return": (
        "bl helper",
        "helper: mov r0, #1",
        139,
        ["p.s:4: error: helper runs past its last instruction", "from main (p.s:2)", "bx lr"],
    ),
    "lost lr": (
        "bl helper",
        "helper: bl rand\nbx lr",
        139,
        ["p.s:5: error: helper does not return", "[return]", "p.s:4: note: this call overwrote lr"],
    ),
    "unbalanced": (
        "bl helper",
        "helper: push {lr}; mov r0, #20\npush {r0}\npop {pc}",
        139,
        ["p.s:6: error", "0x00000014", "sp is 4 bytes too low", "p.s:5: note", "push {r0}"],
    ),
    "smashed": (
        "mov r0, #0\nstr r0, [sp, #4]",
        "",
        139,
        ["p.s:4: error: main does not return", "overwritten", "p.s:3: note: this overwrote it"],
    ),
    "lr as a variable": (
        "bl helper",
        "helper: mov lr, #8\nbx lr",
        139,
        ["p.s:5: error", "sp is as it was", "p.s:4: note: lr got its value here"],
    ),
    "callee-saved": (
        "mov r4, #7; bl helper",
        "helper: mov r4, #9\nbx lr",
        0,
        ["p.s:5: warning: helper returns without restoring r4", "was 7", "now 9", "p.s:4: note"],
    ),
    "several callee-saved": (
        "mov r5, #91\nmov r6, #92\nmov r8, #93",
        "",
        0,
        ["without restoring r5, r6 and r8 [callee-saved]", "push them"],
    ),
    "d8": ("vmov.f64 d9, #1.0", "", 0, ["restoring d9", "p.s:2: note", "vpush {d9}"]),
    "sp changed": (
        "bl helper\nadd sp, sp, #8",
        "helper: sub sp, sp, #8\nbx lr",
        0,
        ["p.s:6: warning: sp is 8 bytes too low when helper returns", "p.s:5: note"],
    ),
    "below sp": (
        "ldr r0, [sp, #-8]",
        "",
        0,
        ["p.s:2: warning: word load from @, which is 8 bytes below sp [stack-balance]"],
    ),
    "stack-align": (
        "ldr r0, =real; mov r2, #0; mov r3, #0; push {r0}\nbl printf\npop {r0}",
        '.data; real: .asciz "%f"',
        0,
        ["p.s:3: warning: sp is not a multiple of 8", "%f", "[stack-align]", "even number"],
    ),
    "scratch": (
        "mov r2, #1\nbl rand\nadd r0, r2, #1",
        "",
        0,
        ["p.s:4: warning: r2 is used here, but the call to rand", "p.s:3: note", "r4-r11"],
    ),
    "scratch flags": (
        "cmp r0, #0\nbl rand\nmoveq r0, #1",
        "",
        0,
        ["p.s:4: warning: the flags", "p.s:3: note", "compare after the call"],
    ),
    "unset local": (
        "sub sp, sp, #8\nldr r1, [sp]\nldr r0, =format\nbl printf\nadd sp, sp, #8",
        FORMAT,
        0,
        ["p.s:5: warning", "given to printf [uninit]", "r1", "p.s:3: note", "stack space"],
    ),
    "unset register": (
        "cmp r7, #0\nbeq 1f\n1:",
        "",
        0,
        ["warning: a value that was never set decides this branch [uninit]", "p.s:2: note"],
    ),
    "unset heap": (
        "mov r0, #4; bl malloc\nldr r0, [r0]\ncmp r0, #0\nmovne r0, #1",
        "",
        0,
        ["[uninit]", "p.s:3: note", "a part of a malloc'd block", "calloc"],
    ),
    "past a block": (
        "mov r0, #8\nbl malloc\nstr r0, [r0, #8]",
        "",
        139,
        ["p.s:4: error", "just past the end of a block of 8 bytes [heap]", "p.s:3: note"],
    ),
    "before a block": (
        "mov r0, #8; bl malloc\nldr r0, [r0, #-4]",
        "",
        139,
        ["4 bytes before the start", "below 0"],
    ),
    "after free": (
        "mov r0, #8; bl malloc\nmov r4, r0; bl free\nldr r0, [r4]",
        "",
        139,
        ["p.s:4: error", "freed block", "p.s:3: note: the block was freed", "p.s:2: note"],
    ),
    "double free": (
        "mov r0, #8; bl malloc\nmov r4, r0; bl free\nmov r0, r4; bl free",
        "",
        139,
        ["p.s:4: error", "already been freed", "p.s:3: note", "p.s:2: note"],
    ),
    "value for a string": (
        "ldr r0, =format; mov r1, #7\nbl printf",
        '.data; format: .asciz "%s"',
        139,
        ["p.s:3: error: printf's %s", "in printf, called from main (p.s:3)", "hint:"],
    ),
    "sdiv": (
        "mov r1, #0\nsdiv r0, r0, r1",
        "",
        0,
        ["p.s:3: warning: division by zero", "r1, is 0"],
    ),
    "undefined": ("udf #0", "", 132, ["p.s:2: error: undefined instruction 0xe7f000f0", "hint"]),
    "unpredictable": (".inst 0xe00f0190", "", 132, ["p.s:2: error", "0xe00f0190 unpredictable"]),
    "bkpt": ("bkpt #3", "", 133, ["p.s:2: error", "bkpt 3", "armlet debug"]),
    "abort": ("bl abort", "", 134, ["p.s:2: error: the program aborted", "in abort"]),
    "unknown call": ("swi 0x77", "", 132, ["p.s:2: error: swi 0x77", "hint:"]),
    "halt": ("b .", "", 0, ["p.s:2: note: the program halts here"]),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_mistake(folder, name):
    body, rest, status, pieces = MISTAKES[name]
    assert_says(run_main(folder, body, rest), status, *pieces)


def test_a_value_that_depends_on_the_path_is_blamed_on_no_line(folder):
    run = run_main(folder, "mov r1, #4; cmp r0, #1; beq 1f\nmov r1, #8\n1: ldr r0, [r1]")
    assert_says(run, 139, "p.s:4: error", "r1 = 4")
    assert "note" not in run.stderr


def test_mutual_recursion_is_folded(folder):
    routines = """
        even: push {r4, lr}; subs r0, r0, #1; ldreq r0, [r0]
              bl odd
        odd:  push {r4, lr}
              bl even
        """
    run = run_main(folder, "ldr r0, =1501; bl even", routines)
    assert run.stderr.splitlines()[3:6] == [
        "      in even, called from odd (p.s:7), 1,500 times",
        "        called from even (p.s:5), 1,500 times",
        "        called from main (p.s:2)",
    ]


def test_a_long_chain_of_callers_keeps_both_ends(folder):
    chain = "".join(f"f{i}: push {{r4, lr}}; bl f{i + 1}; pop {{r4, pc}}\n" for i in range(100))
    run = run_main(folder, "bl f0", chain + "f100: udf #0")
    assert_says(run, 132, "in f100, called from f99", "85 more callers", "from main (p.s:2)")
    assert len(run.stderr.splitlines()) < 25


def test_a_callback_is_traced_through_the_library(folder):
    body = "ldr r0, =table; mov r1, #3; mov r2, #4; ldr r3, =compare\nbl qsort"
    run = run_main(folder, body, "compare: udf #0\n" + TABLE)
    assert_says(run, 132, "in compare, called from qsort (in the library)\n", "from main (p.s:3)")


def test_the_limit_names_the_loop(folder):
    run = run_main(folder, "1: add r0, r0, #1; b 1b", "", "--max-instructions", "1e5")
    assert_says(run, 124, "p.s:2: error", "100,000 instructions", "--max-instructions")


@pytest.mark.parametrize(
    "statement, status, said",
    [
        ("*(volatile int *)0 = 1;", 139, "a pointer is null"),
        ('*(volatile char *)"text" = 1;', 139, "string literals"),
        ("for (;;);", 124, "endless loop"),
        ("volatile char big[1 << 24]; big[0] = 1;", 139, "large arrays"),
    ],
)
def test_c_gets_hints_about_c(folder, statement, status, said):
    run = folder.armlet("run", folder.write("p.c", f"int main(void) {{\n{statement}\n}}\n"))
    assert_says(run, status, "p.c:", said)


def test_a_smashed_return_in_c_counts_the_pop(folder):
    source = "#include <string.h>\nint main(int n) { char b[8]; memset(b, 'A', 40 * n); }\n"
    run = folder.armlet("run", folder.write("p.c", source))
    assert_says(run, 139, "p.c:2: error: jump to 0x41414141", "sp is as it was", "local array")


def test_a_program_without_lines_shows_instructions(folder):
    folder.write("p.c", "int f(int *p) { return *p; }\nint main(void) { return f(0); }\n")
    folder.command("arm-none-eabi-gcc", "--specs=rdimon.specs", "p.c", "-o", "p.elf", check=True)
    run = folder.armlet("run", "p.elf")
    assert_says(
        run, 139, "p.elf: error: word load", "| ldr r3, [r3]", "in f, called from main", "-g"
    )


def test_source_text_cannot_drive_the_terminal(folder):
    source = b"main: udf #0 @ \x1b]0;title\x07 \xff \xe2\x80\xae caf\xc3\xa9 " + b"x" * 5000 + b"\n"
    run = folder.armlet("run", folder.write("p\x1b[2J.s", source))
    assert_says(run, 132, "p\\x1b[2J.s:1: error", "\\x1b]0;title\\x07 \\xff \\u202e café")
    assert "\x1b" not in run.stderr and len(run.stderr) < 1000


def test_cpp_names_are_as_the_user_wrote_them(folder):
    source = """
        struct Stack { int *top; int pop() { return *top; } };
        namespace course { int peek(Stack s) { return s.pop(); } }
        int main() { return course::peek(Stack{}); }
        """
    errors = folder.armlet("run", folder.write("p.cpp", source), "--profile").stderr
    assert "in Stack::pop, called from course::peek (p.cpp:2)" in errors and "_Z" not in errors


def test_a_name_that_would_demangle_for_ever_is_left_alone(folder):
    doublings = "".join(f"S0_IS{n}_S{n}_E" for n in "123456789ABCDEFGHIJKLMNOPQRSTUVWXY")
    name = f"_Z1fI1AIiiE{doublings}Evv"
    source = f"main: bl {name}\n{name}: mov r0, #0\nldr r0, [r0]\n"
    assert_says(folder.armlet("run", folder.write("p.s", source)), 139, "in _Z1fI1AIiiE")


def test_a_program_with_no_label_is_not_called_start(folder):
    errors = folder.armlet("run", folder.write("p.s", "mov r0, #1\nbx lr\n"), "--profile").stderr
    assert "label its first instruction main" in errors and "_start" not in errors
