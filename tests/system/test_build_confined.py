"""A submission's build can read only its own files, and cannot run away."""
import os

import pytest

SECRET = "swordfish"
PRINTER = "main: adr r0, text\nb puts\n"


@pytest.fixture
def verdict(folder):
    """Tests one file, and returns all that is said."""
    folder.write("cases/one.out", "right\n")
    folder.write("outside/answer", SECRET + "\n")
    os.mkfifo(folder.path / "outside/pipe")

    def check(name, text):
        folder.write(f"work/{name}", text.replace("OUTSIDE", f"{folder.path}/outside"))
        done = folder.armlet("test", "cases", f"work/{name}", timeout=60)
        return done.returncode, done.stdout + done.stderr

    return check


@pytest.mark.parametrize(
    "name, text",
    [
        ("p.s", PRINTER + 'text: .incbin "OUTSIDE/answer"\n.byte 0\n'),
        ("p.s", '.include "OUTSIDE/answer"\n'),
        ("p.s", '.include "../../../../../../../../../..OUTSIDE/answer"\n'),
        ("p.s", '.macro get a, b\n.inc\\a "OUTSIDE/ans\\b"\n.endm\nget lude, wer\n'),
        ("p.s", '.incbin "OUTSIDE/pipe"\n'),
        ("p.s", '.include "OUTSIDE/pipe"\n'),
        ("p.s", '.include "/dev/zero"\n'),
        ("p.S", '#include "OUTSIDE/answer"\n'),
        ("p.c", '#define WHERE "OUTSIDE/answer"\n#include WHERE\n'),
        ("p.c", '#include "OUTSIDE/pipe"\n'),
        ("p.c", '#line 1 "OUTSIDE/answer"\nint main(void) { return absent; }\n'),
        ("p.c", 'asm(".incbin \\"OUTSIDE/answer\\"");\nint main(void) { return 0; }\n'),
    ],
)
def test_outside_files_are_refused(verdict, name, text):
    status, said = verdict(name, text)
    assert status == 1 and "refused to read" in said and SECRET not in said


@pytest.mark.parametrize(
    "line", ["wrong", "main: udf", '.warning "x"\nmain: bx lr', "main: b absent"]
)
def test_a_message_does_not_quote_an_outside_file(verdict, line):
    status, said = verdict("p.s", f'# 1 "OUTSIDE/answer"\n{line}\n')
    assert status == 1 and SECRET not in said


@pytest.mark.parametrize(
    "name, text",
    [
        ("p.s", '.file 1 "OUTSIDE/answer"\n.loc 1 1\nmain: udf\n'),
        ("p.c", '#line 1 "OUTSIDE/answer"\nint main(void) { return *(int *)0; }\n'),
    ],
)
def test_a_fault_does_not_quote_an_outside_file(verdict, name, text):
    status, said = verdict(name, text)
    assert status == 1 and "answer:1: error" in said and SECRET not in said


@pytest.mark.parametrize(
    "name, text",
    [
        ("p.s", PRINTER + 'text: .asciz "right"\n'),
        ("p.c", '#include <stdio.h>\n#include <limits.h>\nint main() { puts("right"); }\n'),
        ("p.cpp", '#include <cstdio>\nint main() { std::puts("right"); }\n'),
    ],
)
def test_the_toolchains_headers_are_allowed(verdict, name, text):
    assert verdict(name, text)[0] == 0


@pytest.mark.parametrize(
    "text", [".data\n.space 1000000000, 1\n", ".rept 2000000000\nnop\n.endr\n"]
)
def test_a_runaway_build_fails_only_itself(verdict, text):
    status, said = verdict("p.s", "main: bx lr\n" + text)
    assert status == 1 and "the build passed its limits" in said
