"""A build that fails names the line, the cause and a cure, and leaves nothing behind."""
import os
import signal
import subprocess
import time

import pytest
from conftest import ARMLET


def errors_of(folder, *words, **options):
    done = folder.armlet("run", *words, **options)
    assert (done.returncode, done.stdout) == (125, "")
    return done.stderr


@pytest.mark.parametrize(
    "line, words",
    [
        ("mvo r0, #1", "spelling"),
        ("mov r0, #0x12345678", "ldr REGISTER, =VALUE"),
        ("mul r0, r1, #3", "only registers"),
        ("push lr", "braces"),
        ("b . + 0x4000000", "too far"),
        ("mov r0, =5", "only ldr"),
        ("add r0, r0, [r1]", "only loads and stores"),
        ("ldr r0, r1", "brackets"),
        ("mov r16, #1", "r0 to r12"),
        ("loop add r0, r0, #1", "colon"),
        ("main: nop", "defined once"),
        ("ret", "bx lr"),
        ('.asciiz "x"', ".asciz"),
        ("ldr r0, count", "ldr r1, =LABEL"),
        ("ldr r0, =cuont", "cuont is not defined"),
        ("ldr r0, =Count", "did you mean count"),
        ("bl elsewhere", "name that file too"),
        ('.include "absent.s"', "absent.s"),
        (".asciz “hello”", "curly quotes"),
        ('.asciz "hello”', "never closed"),
        (".type main, @function", "%function"),
        ("mov r0, #‘a’", "curly quotes"),
        ("mov\u00a0r0, #1", "no-break"),
        ("mov r0, #\u20131", "dash"),
        ("AREA demo, CODE, READONLY", "armasm"),
        ("stp x29, x30, [sp, #-16]!", "AArch64"),
        ("table DEFW 1", "armasm"),
        ("define(total, r4)", "m4"),
        ("mov r1, #2 # the count", "use @"),
        ("mov r0, #LIMIT", ".equ"),
        ("ldr sp, =stack_top", "linker script"),
        ("bl digitalWrite", "no peripherals"),
        ("bl pthread_create", "one thread"),
        ("bl opendir", "arm-linux-gnueabihf-gcc"),
        ("bl _printf", "underscore"),
        ("bl PRINTF", "lower case"),
        ("movl $1, %eax", "x86"),
    ],
)
def test_error_names_the_line_and_gives_a_hint(folder, line, words):
    folder.write("p.s", f"main: nop\n  {line}\nnop\nbx lr\n.data\ncount: .word 0\n")
    lines = errors_of(folder, "p.s").splitlines()
    assert len(lines) == 3
    assert lines[0].startswith("p.s:2: error: ")
    assert lines[1] == f"    2 |   {line}"
    assert lines[2].startswith("hint: ")
    assert words in lines[0] + lines[2]


@pytest.mark.parametrize("text", ['.asciz "ab"', '.asciz "a"'])
@pytest.mark.parametrize("before", [".text", "nop"])
def test_instructions_after_a_string(folder, before, text):
    folder.write("p.s", f"{before}\nname: {text}\n.global main\nmain:\n  mov r0, #0\n  bx lr\n")
    errors = errors_of(folder, "p.s")
    assert errors.startswith("p.s:5: error: ") and ".balign 4" in errors


def test_instructions_in_data(folder):
    folder.write("p.s", ".data\nx: .word 1\n.global main\nmain: bx lr\n")
    errors = errors_of(folder, "p.s")
    assert errors.startswith("p.s:4: error: main is in .data") and ".text" in errors


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["p.s", "p.c"])
def test_utf16(folder, name, encoding):
    folder.write(name, "main: bx lr\n".encode(encoding))
    errors = errors_of(folder, name)
    assert name in errors and "UTF-16" in errors and "UTF-8" in errors


def test_names_across_files(folder):
    folder.write("a.s", ".global main\nmain: b helper\n")
    folder.write("b.s", "\n\nhelper: bx lr\n")
    folder.write("c.c", "int main(void);\n\nint main(void) { return 0; }\n")
    folder.write("d.c", "int absent(void);\nint helper(void)\n{\n    return absent();\n}\n")
    assert "b.s keeps helper to itself; add .global helper" in errors_of(folder, "a.s", "b.s")
    assert errors_of(folder, "a.s", "c.c").startswith(
        "c.c:3: error: main is defined twice, here and in a.s:2\n"
    )
    assert errors_of(folder, "a.s", "d.c").startswith("d.c:4: error: absent is not defined")
    assert "no main" in errors_of(folder, "d.c")


@pytest.mark.parametrize(
    "name, source, line, words",
    [
        ("p.s", "#define N 5\nmain: mov r0, #N\n", 2, "end in .S"),
        ("p.s", "#define N 5\nmain: ldr r0, =N\n", 2, "end in .S"),
        ("p.s", "  MOV R0, #5\nloop SUBS R0, R0, #1\n  END\n", 3, "armasm"),
        ("p.s", ".text\nmain: nop\n  end\n", 3, "colon"),
        ("p.s", '.include "absent.s"\nmain: mov r0, #FROM_THERE\n', 1, "absent.s"),
        ("p.s", ".text\nmain:\n.data\nmov r0, #1\n", 2, "no instructions after it"),
        ("p.s", "main: nop\n.bss\n.word 5\n", 3, ".data"),
        ("p.s", "main: bl f\n.end\nf: bx lr\n", 1, "after .end"),
        ("p.c", "#include <wiringPi.h>\n", 1, "no peripherals"),
        ("p.c", "#include <sys/ioctl.h>\n", 1, "arm-linux-gnueabihf-gcc"),
    ],
)
def test_one_error_names_the_cause(folder, name, source, line, words):
    errors = errors_of(folder, folder.write(name, source))
    assert errors.startswith(f"{name}:{line}:") and errors.count("error: ") == 1
    assert words in errors


def test_a_whole_program_is_no_object_and_takes_no_flags(folder):
    folder.armlet("build", folder.write("p.s", "main: bx lr\n"), "-o", "p", check=True)
    assert "p -- -f" in errors_of(folder, "p", "-f")
    (folder.path / "p").rename(folder.path / "p.o")
    assert "whole program" in errors_of(folder, "p.o")


def test_compiler_errors(folder):
    folder.write("p.c", "int main(void)\n{\n    return x;\n}\n")
    folder.write("q.c", "int puts();\nint main(void) { puts(“hi”); }\n")
    errors = errors_of(folder, "p.c")
    assert (
        "p.c:3:12: error: " in errors and "    3 |     return x;" in errors and "hint: " in errors
    )
    assert "curly quotes" in errors_of(folder, "q.c")


def test_a_flood_of_errors_is_cut_short(folder):
    folder.write("p.s", "wrong\n" * 5000)
    assert errors_of(folder, "p.s").count(": error: ") == 10


def test_source_text_cannot_drive_the_terminal(folder):
    folder.write("p.s", "\x1b[2Jwrong\n")
    assert "\x1b" not in errors_of(folder, "p.s")


def test_files_that_cannot_be_built(folder):
    os.mkfifo(folder.path / "pipe.s")
    (folder.path / "folder.s").mkdir()
    folder.write("empty.s", "")
    folder.write("script.o", "INPUT(/etc/passwd)\n")
    folder.write("binary.s", b"\x7fELF\1\1\1\0\0\0")
    folder.write("endless.s", '.include "/dev/zero"\n')
    folder.write("nothing.many.s", "")
    spellings = (f"{n:b}".replace("0", "./").replace("1", ".//") for n in range(5000))
    folder.write("many.s", "".join(f'.include "{way}nothing.many.s"\n' for way in spellings))
    with open(folder.path / "huge.s", "wb") as huge:
        huge.truncate(65 << 20)
    for name, cause in [
        ("absent.s", "No such file"),
        ("pipe.s", "not an ordinary file"),
        ("folder.s", "folder"),
        ("empty.s", "no main"),
        ("script.o", "not a sound object file"),
        ("binary.s", "not a text file"),
        ("huge.s", "64 MiB"),
        ("many.s", "4096 files"),
    ]:
        errors = errors_of(folder, name, timeout=20)
        assert name in errors and cause in errors
    assert "not an ordinary file" in errors_of(folder, "endless.s", timeout=20)


def test_a_damaged_object_is_blamed_and_not_the_disk(folder):
    folder.write("p.s", "main: bx lr\n")
    folder.command("arm-none-eabi-as", "p.s", "-o", "p.o")
    damaged = bytearray((folder.path / "p.o").read_bytes())
    section_table = int.from_bytes(damaged[32:36], "little")
    first_sections_alignment = section_table + 40 + 32
    damaged[first_sections_alignment] = 7
    folder.write("p.o", bytes(damaged))
    assert errors_of(folder, "p.o").startswith("p.o: error: ")


def test_objects_with_two_floating_point_conventions(folder):
    folder.write("a.c", "int main(void) { return 0; }")
    folder.write("b.c", "int b;")
    folder.command("arm-none-eabi-gcc", "-c", "a.c")
    folder.command("arm-none-eabi-gcc", "-c", "-mcpu=cortex-a7", "-mfloat-abi=hard", "b.c")
    assert "-mfloat-abi" in errors_of(folder, "a.o", "b.o")


def test_output_is_never_a_source_and_survives_a_failure(folder):
    folder.write("good.s", "main: bx lr\n")
    folder.write("bad.s", "wrong\n")
    folder.write("old", "old")
    for words in (["good.s", "-o", "good.s"], ["bad.s", "-o", "old"], ["good.s", "-o", "no/such"]):
        assert folder.armlet("build", *words).returncode == 125
    assert (folder.path / "good.s").read_text() == "main: bx lr\n"
    assert (folder.path / "old").read_text() == "old"
    done = folder.armlet("build", "good.s", "-o", "/dev/full")
    assert done.returncode == 125 and "No space left" in done.stderr


def test_missing_toolchain_and_temporary_folder(folder):
    folder.write("p.s", "main: bx lr\n")
    assert "apt install gcc-arm-none-eabi" in errors_of(folder, "p.s", env={"PATH": "/absent"})
    assert "TMPDIR" in errors_of(folder, "p.s", env={**os.environ, "TMPDIR": "/absent"})


def with_linker(folder, script):
    """An environment in which this shell script is the linker."""
    folder.write("p.s", "main: bx lr\n")
    folder.write("bin/arm-none-eabi-ld", f"#!/bin/sh\n{script}\n")
    (folder.path / "bin/arm-none-eabi-ld").chmod(0o755)
    (folder.path / "tmp").mkdir()
    return {"PATH": f"{folder.path}/bin:{os.environ['PATH']}", "TMPDIR": f"{folder.path}/tmp"}


def test_killed_linker(folder):
    errors = errors_of(folder, "p.s", env=with_linker(folder, "kill -9 $$"))
    assert "arm-none-eabi-ld was killed by signal 9" in errors
    assert not any((folder.path / "tmp").iterdir())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_during_a_build(folder, number):
    environment = with_linker(folder, "echo $$ > new; mv new started; exec sleep 60")
    with subprocess.Popen(
        [ARMLET, "run", "p.s"],
        cwd=folder.path,
        env=environment,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as armlet:
        while not (folder.path / "started").exists():
            assert armlet.poll() is None
            time.sleep(0.01)
        armlet.send_signal(number)
        assert armlet.wait(timeout=30) == 128 + number
        assert armlet.stderr.read().startswith(b"armlet: ")
    assert not any((folder.path / "tmp").iterdir())
    assert not os.path.exists("/proc/" + (folder.path / "started").read_text().strip())
