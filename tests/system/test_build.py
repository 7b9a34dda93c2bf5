"""Source files as courses write them build and run unchanged."""
import shutil

import pytest
from conftest import ARMLET

GREETER = """
        .global main
main:   push {r4, lr}
        ldr r0, =text
        bl puts
        mov r0, #7
        pop {r4, pc}
        .data
text:   .asciz "hello"
"""


def exit_with(status):
    return f"mov r0, #{status}\nmov r7, #1\nsvc 0\n"


def run(folder, *words, **options):
    done = folder.armlet("run", *words, **options)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    "header",
    [
        ".global main\nmain:",
        "main:",
        "Main:",
        ".global _start\n_start:",
        "_start:",
        "start:",
        ".section .startup\n_start:",
        ".global _main\n_main:",
    ],
)
def test_entry_label_is_found_below_other_code(folder, header):
    folder.write("p.s", f"{exit_with(1)}{header}\n{exit_with(9)}")
    assert run(folder, "p.s") == (9, "", "")


def test_with_no_label_the_first_instruction_runs_with_clear_registers(folder):
    adds = "".join(f"add r0, r0, r{n}\n" for n in range(1, 13))
    folder.write("p.s", f"start = 4\n.word -1\n{adds}add r0, r0, #3\nmov r7, #1\nsvc 0\n")
    assert run(folder, "--check", "uninit=off", "p.s") == (3, "", "")


def test_global_main_wins_over_a_loop_or_variable_named_start(folder):
    folder.write("a.s", ".global main\nmain: mov r0, #2\nstart: add r0, r0, #1\nbx lr\n")
    folder.write("b.s", f".data\nstart: .word 1\n.text\n{exit_with(4)}")
    assert run(folder, "a.s")[0] == 3
    assert run(folder, "b.s")[0] == 4


def test_entry_option_calls_any_routine(folder):
    folder.write("p.s", "main: mov r0, #1\nbx lr\nother: add r0, r0, #40\nbx lr\n")
    assert run(folder, "--entry", "other", "p.s", "--", "x") == (42, "", "")
    status, _, errors = run(folder, "--entry", "absent", "p.s")
    assert status == 125 and "absent" in errors


def test_start_sees_the_initial_stack_and_may_call_the_library(folder):
    folder.write(
        "p.s",
        """
                .global _start
        _start: ldr r4, [sp]
                ldr r0, [sp, #8]
                bl strdup
                mov r2, r0
                mov r1, r4
                ldr r0, =form
                bl printf
                mov r0, #0
                bl exit
        form:   .asciz "%d %s\\n"
        """,
    )
    assert run(folder, "p.s", "--", "a b") == (0, "2 a b\n", "")


def test_main_may_wreck_sp_and_every_register(folder):
    wreck = "".join(f"mov r{n}, #1\n" for n in (*range(1, 13), 13))
    folder.write(
        "p.s",
        f"main: mov r4, lr\nldr r0, =last\nbl atexit\nmov lr, r4\n{wreck}mov r0, #5\nbx lr\n"
        'last: adr r0, text\nb puts\ntext: .asciz "bye"\n',
    )
    assert run(folder, "p.s")[:2] == (5, "bye\n")


def test_main_gets_the_environment(folder):
    folder.write(
        "p.c",
        """
        #include <stdio.h>
        #include <stdlib.h>
        __attribute__((constructor)) static void first(void) { puts(getenv("A")); }
        __attribute__((destructor)) static void last(void) { puts("last"); }
        int main(int argc, char **argv, char **envp) { puts(envp[0]); return argc; }
        """,
    )
    assert run(folder, "--env", "A=b", "p.c", "--", "1", "2") == (3, "b\nA=b\nlast\n", "")


@pytest.mark.parametrize(
    "header",
    [
        ".cpu arm7tdmi",
        ".cpu arm1176jzf-s\n.fpu vfp",
        ".cpu cortex-a72\n.fpu neon-fp-armv8\n.syntax unified",
        ".arch armv8-a",
        ".cpu cortex-m0\n.thumb",
        ".cpu cortex-m4\n.fpu fpv4-sp-d16\n.syntax unified\n.thumb",
        ".cpu cortex-m3",
        ".code 16",
        '.arch armv6\n.eabi_attribute 26, 2\n.eabi_attribute 18, 4\n.file "p.c"',
        "# 1. Print a line\n# if it works, return 7\n.func one\n.func two",
    ],
)
def test_any_header(folder, header):
    folder.write("p.s", header + GREETER)
    assert run(folder, "p.s") == (7, "hello\n", "")


@pytest.mark.parametrize("load", ["ldreqb r0, [r1]", "ldrbeq r0, [r1]\nadd r0, r0, 0"])
def test_divided_and_unified_syntax_need_no_directive(folder, load):
    folder.write("p.s", f"main: adr r1, six\ncmp r0, r0\n{load}\nbx lr\nsix: .word 0x106\n")
    assert run(folder, "p.s") == (6, "", "")


@pytest.mark.parametrize(
    "name", ["p.asm", "P.ASM", "P.S", "my prog.s", "./-p.s", "@p.s", 'a"b\\c.s', "é/х.s"]
)
def test_any_name(folder, name):
    folder.write(name, "main: mov r0, #7 ; the status\nbx lr\n")
    assert run(folder, name)[0] == 7
    folder.write(name, "# if in doubt, print" + GREETER)
    assert run(folder, name) == (7, "hello\n", "")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").rstrip(),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.replace(b"@", b";"),
        lambda text: text.replace(b"@", b"@ caf\xe9"),
        lambda text: text.replace(b".text", b'.file "other.c"'),
    ],
)
def test_debug_information_has_the_users_file_and_lines(folder, save):
    folder.write("src/p.s", save(b'.text\nmain: nop @ a comment\n\n.include "i.inc"\nbx lr\n'))
    folder.write("src/i.inc", save(b"@ another one\nnop\n"))
    assert folder.armlet("build", "src/p.s", "-o", "p.elf").returncode == 0
    lines = folder.command("arm-none-eabi-addr2line", "-e", "p.elf", "10000", "10004", "10008")
    source = folder.path.resolve() / "src"
    assert lines.stdout.split() == [f"{source}/p.s:2", f"{source}/i.inc:2", f"{source}/p.s:5"]
    assert b"armlet-" not in (folder.path / "p.elf").read_bytes().replace(bytes(source.parent), b"")


def test_semicolons_keep_gnus_meaning_where_the_file_assembles(folder):
    folder.write("p.s", "main: mov r0, #1 ; add r0, r0, #2\nbx lr\n")
    assert run(folder, "p.s") == (3, "", "")


def test_semicolons_are_comments_where_it_assembles_only_so(folder):
    folder.write(
        "p.s",
        """
        ; Don't panic: "this /* is a comment
        main:   push {r4, lr}       ; Step 1:
                ldr r0, =text       ; r0 = text
                mov r1, #';'        ; b holds it
        ;       mov r1, #'!'
                bl printf           ; bl prints the line
                mov r0, #0          ; b stays
                pop {r4, pc}
        text:   .asciz "a;b%c\\n"   ; the format
        """,
    )
    status, output, errors = run(folder, "p.s")
    assert (status, output) == (0, "a;b;\n")
    assert errors.count("\n") == 1 and errors.startswith("p.s:1: note: ")


def test_semicolons_used_both_ways_are_refused(folder):
    folder.write("p.s", "main: mov r0, #1 ; first number\nmov r1, #2; add r0, r0, r1\nbx lr\n")
    status, _, errors = run(folder, "p.s")
    assert status == 125 and errors.startswith("p.s:2: error: ") and "p.s:1" in errors


def test_included_file_has_its_own_semicolons(folder):
    folder.write(
        "lab/inc/two.inc", '.include "one.inc"\n.macro two\nmov r0, #ONE; add r0, r0\n.endm\n'
    )
    folder.write("lab/inc/one.inc", ".equ ONE, 1\n")
    folder.write("lab/data.bin", b"\x28")
    folder.write(
        "lab/p.s",
        '.include "inc/two.inc" ; the macros\nmain: two\nldrb r1, byte\nadd r0, r1\nbx lr\n'
        'byte: .incbin "data.bin"\n',
    )
    assert run(folder, "lab/p.s")[0] == 42


def test_capital_s_is_preprocessed(folder):
    folder.write("n.h", "#define BASE 40\n")
    folder.write("p.S", '#include "n.h"\nmain: mov r0, #(BASE + MORE) ; it\'s the answer\nbx lr\n')
    status, _, errors = run(folder, "-DMORE=2", "p.S")
    assert status == 42 and errors.startswith("p.S:2: note: ")


def test_users_names_do_not_replace_the_librarys(folder):
    folder.write(
        "own.s",
        """
                .global strlen, memcpy, exit, stdout
        strlen: mov r0, #2
                bx lr
        memcpy:
        exit:   udf
                .comm time, 4, 4
                .data
        stdout: .word 0
        """,
    )
    folder.write(
        "p.c",
        """
        int puts(const char *), strlen(const char *);
        char *strdup(const char *);
        extern int time;
        int malloc = 30;
        int main(void) { time = 10; puts(strdup("whole")); return strlen("four") + malloc + time; }
        """,
    )
    assert run(folder, "-fno-builtin", "p.c", "own.s") == (42, "whole\n", "")
    folder.armlet("build", "-fno-builtin", "p.c", "own.s", "-o", "p.elf")
    symbols = folder.command("arm-none-eabi-nm", "p.elf").stdout
    assert "mark" not in symbols and symbols.count(" strlen\n") == 2


def test_one_files_string_does_not_misalign_the_next_files_word(folder):
    folder.write("a.s", '.data\n.ascii "odd"\n.section .rodata\n.byte 1\n.bss\n.space 1\n')
    folder.write(
        "b.s",
        ".data\nx: .word 1\n.section .rodata\ny: .word 2\n.bss\nz: .space 4\n.section mine\n"
        "w: .word 4\n.text\nmain: mov r0, #0\n.irp name, x, y, z, w\nldr r1, =\\name\n"
        "ldr r1, [r1]\nadd r0, r0, r1\n.endr\nbx lr\n",
    )
    assert run(folder, "a.s", "b.s") == (7, "", "")


@pytest.mark.parametrize("last", ["nop", "b end\nend:"])
def test_the_end_of_one_file_does_not_lead_into_the_next(folder, last):
    folder.write("a.s", f"main: mov r0, #0\n{last}\n")
    folder.write("b.s", exit_with(99))
    status, _, errors = run(folder, "a.s", "b.s")
    assert status == 0 and "a.s:2" in errors


CALLER = """
#include <math.h>
#include <stdio.h>
int twice(int);
volatile double nine = 9;
int main(void) { printf("%d %.1f\\n", twice(21), sqrt(nine)); }
"""


@pytest.mark.parametrize(
    "state, flags",
    [
        (".thumb", []),
        (".arm", ["-mthumb", "-O2"]),
        (".thumb", ["-mcpu=cortex-m4", "-mthumb"]),
        (".thumb", ["-mcpu=cortex-m0", "-mthumb"]),
        (".arm", ["-mcpu=arm7tdmi"]),
        (".arm", ["-mfloat-abi=soft", "-lm", "-Wl,-s,--gc-sections"]),
    ],
)
def test_c_with_untyped_assembly_under_the_users_flags(folder, state, flags):
    folder.write("P.C", CALLER)
    folder.write("twice.s", f"{state}\n.global twice\ntwice: add r0, r0, r0\nbx lr\n")
    assert run(folder, *flags, "P.C", "twice.s") == (0, "42 3.0\n", "")


@pytest.mark.parametrize("flags", [[], ["-mcpu=cortex-a7", "-mfloat-abi=hard"]])
def test_objects_bring_their_floating_point_convention(folder, flags):
    folder.write("p.c", CALLER)
    folder.write("twice.s", ".global twice\ntwice: add r0, r0, r0\nbx lr\n")
    assert folder.command("arm-none-eabi-gcc", *flags, "-c", "p.c", "twice.s").returncode == 0
    before = (folder.path / "p.o").read_bytes()
    assert run(folder, "p.o", "twice.o") == (0, "42 3.0\n", "")
    assert (folder.path / "p.o").read_bytes() == before
    folder.command("arm-none-eabi-ar", "rc", "libtwice.a", "twice.o")
    assert run(folder, "p.o", "libtwice.a") == (0, "42 3.0\n", "")


@pytest.mark.parametrize("compiler", ["arm-linux-gnueabi-gcc", "arm-linux-gnueabihf-gcc"])
def test_a_linux_compilers_listing(folder, compiler):
    folder.write("p.c", CALLER + 'int twice(int n) { fputs("x", stdout); return n / 1 * 2; }')
    assert folder.command(compiler, "-S", "-fstack-protector-all", "p.c").returncode == 0
    assert run(folder, "p.s") == (0, "x42 3.0\n", "")


def test_thread_local_variables(folder):
    folder.write(
        "p.c",
        """
        _Thread_local int set = 30, clear;
        int plain = 10;
        int main(void) { clear += 2; return set + clear + plain; }
        """,
    )
    assert run(folder, "p.c") == (42, "", "")


def test_cpp_with_exceptions_and_constructors(folder):
    folder.write(
        "p.cpp",
        """
        #include <iostream>
        #include <stdexcept>
        struct Loud {
            std::string name;
            ~Loud() { std::cout << "~" << name << '\\n'; }
        } global{"global"};
        static void fail() { Loud local{"local"}; throw std::runtime_error("thrown"); }
        int main() {
            try { fail(); } catch (const std::exception &e) { std::cout << e.what() << std::endl; }
        }
        """,
    )
    assert run(folder, "p.cpp") == (0, "~local\nthrown\n~global\n", "")


@pytest.mark.parametrize("how", [["-T", "board.ld"], ["-Tboard.ld"], ["board.ld"]])
def test_own_linker_script(folder, how):
    folder.write(
        "board.ld",
        """
        ENTRY(reset)
        MEMORY { ROM : ORIGIN = 0x08000000, LENGTH = 64K  RAM : ORIGIN = 0x20000000, LENGTH = 16K }
        SECTIONS {
            .text : { *(.text*) *(.rodata*) } > ROM
            .data : { *(.data*) } > RAM AT > ROM
            .bss : { *(.bss*) } > RAM
            /DISCARD/ : { *(.note*) }
        }
        answer = 42;
        """,
    )
    folder.write(
        "p.s",
        """
        main:   udf
        reset:  ldr r0, =form
                adr r1, main
                mov r2, r0
                bl printf
                ldr r0, =answer
                bl exit
                .data
        form:   .asciz "%x %x"
        """,
    )
    assert run(folder, *how, "p.s") == (42, "8000000 20000000", "")


def test_build_keeps_only_the_program(folder):
    temporary = folder.path / "tmp dir"
    temporary.mkdir()
    folder.write("p.s", GREETER)
    environment = {"TMPDIR": str(temporary), "PATH": "/usr/bin:/bin"}
    done = folder.armlet("build", "p.s", "-o", "p.elf", env=environment)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert run(folder, "p.s", env=environment) == run(folder, "p.elf") == (7, "hello\n", "")
    assert sorted(path.name for path in folder.path.rglob("*")) == ["p.elf", "p.s", "tmp dir"]


def test_runtime_is_found_under_a_prefix_with_a_space(folder):
    prefix = folder.path / "my prefix"
    (prefix / "bin").mkdir(parents=True)
    shutil.copy(ARMLET, prefix / "bin")
    folder.write("p.s", GREETER)
    done = folder.command(prefix / "bin/armlet", "run", "p.s")
    assert done.returncode == 125 and "guest runtime" in done.stderr

    ignore = shutil.ignore_patterns("cpp.a")
    shutil.copytree(ARMLET.parent / "lib", prefix / "lib", ignore=ignore)
    folder.write("cases/one.out", "hello\n")
    assert folder.command(prefix / "bin/armlet", "run", "p.s").stdout == "hello\n"
    assert folder.command(prefix / "bin/armlet", "test", "cases", "p.s").returncode == 0

    folder.write("p.cpp", "int main() { delete new int; }\n")
    done = folder.command(prefix / "bin/armlet", "run", "p.cpp")
    assert done.returncode == 125 and "install libstdc++-arm-none-eabi-newlib" in done.stderr
