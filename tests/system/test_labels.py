"""What real GDB makes of the user's labels, whoever built the program."""
import re

import pytest
from conftest import ARMLET, ROOT
from debugging import debug, in_thumb, values

BUILDERS = {
    "armlet": [ARMLET, "build"],
    "gcc": ["arm-none-eabi-gcc", "--specs=rdimon.specs", "-g"],
    "gcc-dwarf4-compressed": ["arm-none-eabi-gcc", "--specs=rdimon.specs", "-gdwarf-4", "-gz"],
    "linux-pie": ["arm-linux-gnueabi-gcc", "-g", "-pie", "-fpie", "-z", "noexecstack"],
    "gcc-without-g": ["arm-none-eabi-gcc", "--specs=rdimon.specs"],
}
WITH_LINES = [builder for builder in BUILDERS if builder != "gcc-without-g"]

# A declaration, and what `print` shows for its label.
DATA = [
    ("count: .word 7 @ no table, though padding follows\n .balign 16", "7"),
    ("table: .word 1, 2, 3\n .WORD 4, -5", "{1, 2, 3, 4, -5}"),
    ("repeated: .rept 3\n .word 9\n .endr", "{9, 9, 9}"),
    ('message: .asciz "a, b; c: @\\n"\n .balign 8', '"a, b; c: @\\n"'),
    ("pi:\n .double 3.25", "3.25"),
    ("big: .quad 1 << 40", "1099511627776"),
    ("floats: .float 1.5, 2.5", "{1.5, 2.5}"),
    ("halves: .hword 1, -2", "{1, -2}"),
    ("filled: .fill 3, 2, 7", "{7, 7, 7}"),
    ("bytes: .byte 1, 2, 200", "{1, 2, 200}"),
    ("deltas: .byte -1, 2", "{-1, 2}"),
    ("letters: .byte 'o', 'k', 0", '"ok"'),
    ("grade: .byte 65", "65 'A'"),
    (".bss\nline: .space 3\n .balign 4", '"\\000\\000"'),
    ("cell: .space 4", "0"),
    ("slots: .skip 3 * 4", "{0, 0, 0}"),
    (".comm shared, 4, 4", "0"),
    (".text\nin_text: .word 12", "12"),
]

CALLS = """
            .global main, second
    main:   push    {r4, lr}
            mov     r4, #3
    spin:   subs    r4, r4, #1
            bne     spin
            bl      greet
    second: bl      greet
            mov     r0, #4
            bl      twice
            bl      fails
    greet:  adr     r0, text
            b       puts
    twice:  push    {r4, lr}
    memset: sub     sp, sp, #8
            add     r0, r0, r0
            add     sp, sp, #8
            pop     {r4, pc}
    fails:  push    {r4, lr}
            mov     r4, #99
            mov     r0, #0
            bl      strlen
            pop     {r4, pc}
            .balign 4
    text:   .asciz  "hello"
"""


def session(folder, builder, source, commands):
    done = folder.command(*BUILDERS[builder], folder.write("prog.s", source), "-o", "prog.elf")
    assert done.returncode == 0, done.stderr
    return debug(folder, None, commands, "--check", "all=off", name="prog.elf")


def frames(output):
    return re.findall(r"^#\d+ +(?:0x\w+ in )?(\w+) \(\)(?: at prog.s:(\d+))?", output, re.M)


def lines_shown(output):
    return [int(line) for line in re.findall(r"^(\d+)\t", output, re.M)]


@pytest.mark.parametrize("builder", WITH_LINES)
def test_data_labels_are_typed_from_their_directives(folder, builder):
    names = [re.search(r"(\w+):|comm (\w+)", text) for text, _ in DATA]
    source = "\n".join([".global main, table\n.data", *(text for text, _ in DATA), "main: bx lr\n"])
    commands = ";".join(f"print {name[1] or name[2]}" for name in names)
    assert values(session(folder, builder, source, commands)) == [shown for _, shown in DATA]


def test_data_labels_can_be_set_and_watched(folder):
    source = """
                .global main
                .data
        names:  .word   first, second
        count:  .word   1
        bytes:  .byte   1, 2
        first:  .asciz  "one"
        second: .asciz  "two"
                .text
        main:   ldr     r1, =count
                ldr     r0, [r1]
                add     r0, r0, #1
                str     r0, [r1]
                bx      lr
    """
    commands = "set var count = 40; set var bytes[1] = 250; watch count; continue; print bytes"
    output = debug(folder, source, commands + "; print names[1]; print bytes[0] + bytes[1]")
    assert "Old value = 40\nNew value = 41" in output
    assert re.fullmatch(r'\{1, 250\} 0x\w+ "two" 251', " ".join(values(output)))


def test_each_file_has_its_own_labels(folder):
    folder.write("data.s", ".global shared\n.data\nshared: .float 1.5\n")
    folder.write("included.inc", ".data\nhidden: .hword 3, 4\n")
    folder.write("other.s", '.global other\n.data\nvalue: .asciz "text"\n.text\nother: bx lr\n')
    source = '.include "included.inc"\n.data\nvalue: .word 5\n.text\nmain: b other\n'
    commands = "print value; print hidden; print shared; step; print value"
    output = debug(folder, source, commands, "other.s", "data.s")
    assert values(output) == ["5", "{3, 4}", "1.5", '"text"']


@pytest.mark.parametrize("builder", BUILDERS)
def test_break_lands_on_the_label_and_frames_name_the_routine(folder, builder):
    stop = "continue; print $pc == {0}; bt; "
    # The last is a name in the library too. Only a shared library's copy is beyond armlet's reach.
    labels = ["second", "twice", "inside" if "linux" in builder else "memset"]
    commands = "".join(f"break {label}; " for label in labels)
    commands += "".join(stop.format(f"&{label}") for label in labels) + "delete; print twice(21)"
    output = session(folder, builder, CALLS.replace("memset", labels[-1]), commands)
    assert values(output) == ["1", "1", "1", "42"], output
    assert [name for name, _ in frames(output)] == ["main", "twice", "main", "twice", "main"]


@pytest.mark.parametrize("source", [CALLS, in_thumb(CALLS)], ids=["arm", "thumb"])
def test_step_passes_over_the_library_even_by_a_tail_call(folder, source):
    output = debug(folder, source, "next; next; next; until; step; step; step; next")
    first = lines_shown(output)[0]
    assert [line - first for line in lines_shown(output)] == [0, 1, 2, 3, 4, 9, 10, 5, 6]


@pytest.mark.parametrize("builder", WITH_LINES)
def test_a_fault_in_the_library_has_the_users_frames_above_it(folder, builder):
    commands = "break 7; continue; continue; bt; up; print $r4; up; print $r4; info frame"
    output = session(folder, builder, CALLS, commands)
    assert "Breakpoint 1, main () at prog.s:7" in output and "SIGSEGV" in output
    assert [frame for frame in frames(output) if frame[1]][:2] == [("fails", "21"), ("main", "10")]
    assert values(output) == ["99", "0"]
    assert "Stack level 2," in output


def test_step_goes_from_one_callback_to_the_next(folder):
    source = (ROOT / "tests/system/frames/callback.s").read_bytes()
    output = debug(folder, source, "break 22; continue; delete; step")
    assert lines_shown(output)[-2:] == [22, 18]


def test_frames_on_both_sides_of_a_call_from_gdb(folder):
    source = (ROOT / "tests/cases/recursion/prog.s").read_bytes()
    commands = (
        "break bottom; continue; print triangle(1); bt; frame 4; print $r4; frame 6; print $r4"
    )
    output = debug(folder, source, commands)
    lines = [int(line) for _, line in frames(output)][:8]
    assert lines == [13, 16, 13, 16, 16, 16, 16, 26]
    assert "#2  <function called from gdb>" in output
    assert values(output) == ["1", "3"]


def test_the_backtrace_ends_at_the_entry_and_follows_a_moved_stack(folder):
    source = """
        _start: ldr     sp, =top
                bl      outer
                b       .
        outer:  push    {lr}
                bl      inner
        inner:  nop
                .bss
                .space  64
        top:
    """
    output = debug(folder, source, "break inner; continue; bt")
    assert frames(output) == [("inner", "6"), ("outer", "5"), ("_start", "2")]
    assert "??" not in output and "Backtrace stopped" not in output


def test_a_backtrace_costs_the_same_for_each_frame(folder):
    source = (ROOT / "tests/cases/recursion/prog.s").read_text()
    packets = []
    for depth in (20, 120, 220):
        deep = source.replace("r0, #4", f"r0, #{depth}")
        output = debug(folder, deep.encode(), "break bottom; continue; set debug remote 1; bt")
        assert f"#{depth + 1} " in output and f"#{depth + 2} " not in output
        packets.append(output.count("Sending packet"))
    assert 0 < packets[2] - packets[1] == packets[1] - packets[0]


def test_gdb_knows_where_a_routine_starts_from_beyond_a_label(folder):
    output = debug(folder, CALLS, "tbreak memset; continue; next; disassemble; reverse-finish")
    assert "Dump of assembler code for function twice:" in output
    assert len(re.findall(r"<\+\d+>:", output)) == 5
    assert lines_shown(output)[-1] == 9


@pytest.mark.parametrize("builder", ["armlet", "gcc"])
def test_each_file_has_its_own_constants(folder, builder):
    folder.write("other.s", ".global other\n.equ STEP, -3\nother: bx lr\n")
    source = """
            .global main
            .equ    STEP, 7
            .data
    text:   .ascii  "hello"
    length = . - text
            .text
    main:   b       other
    """
    files = folder.write("prog.s", source), "other.s"
    assert folder.command(*BUILDERS[builder], *files, "-o", "prog").returncode == 0
    commands = "p STEP; p text[length - 1]; stepi; p STEP; p length"
    assert values(debug(folder, None, commands, name="prog")) == ["7", "111 'o'", "-3", "5"]
