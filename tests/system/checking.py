"""What the tests of the checks share: one way to write a program, and several ways to build it.

In a program, ";" separates lines. `@here` marks the line that a message must name, and `@origin`
an earlier line that a note must name. The routines are main, f, g and h. TB is 1 in Thumb, for
addresses of code that are worked out by hand.
"""
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from conftest import Folder

DATA = """
.data
number: .asciz "%d\\n"
two: .asciz "%d %d\\n"
string: .asciz "%s\\n"
real: .asciz "%f\\n"
wide: .asciz "%lld\\n"
ask: .asciz "%d"
word: .asciz "%s"
text: .asciz "text"
.balign 8
cell: .word 0, 0
array: .word 3, 1, 4, 2
buffer: .space 256
"""
SHORTHANDS = {
    "ENTER": "main: push {r4-r6, lr}",
    "RETURN": "pop {r4-r6, pc}",
    "LEAVE": "mov r0, #0; pop {r4-r6, pc}",
    "CALLS_F": "main: push {r4, lr}; bl f; mov r0, #0; pop {r4, pc}",
    "PUTS": "ldr r0, =text; bl puts",
    "BLOCK": "mov r0, #8; bl malloc @origin; mov r4, r0",
    # Calls f(9999) down to f(0), so that the fast path is running by the time that r0 is 0.
    "HOT": "main: push {r4-r6, lr}; ldr r6, =9999; again: mov r0, r6; bl f; subs r6, #1; bpl again;"
    "mov r0, #0; pop {r4-r6, pc}",
}
WAYS = ["arm", "thumb", "stock-arm", "stock-thumb"]
STOCK = "arm-none-eabi-gcc -g --specs=rdimon.specs -march=armv7ve+simd -mfloat-abi=hard"
IMPLICIT_IT = "-Wa,-mimplicit-it=always"
MESSAGE = re.compile(r"^(\S+?):(?:(\d+):)? (warning|error|note): (.*?)(?: \[([a-z-]+)\])?$", re.M)


@dataclass
class Message:
    line: int
    kind: str
    check: str


def read_programs(name: str) -> dict[str, list[str]]:
    """For each program's name: its text, and then the other fields of its heading."""
    text = (Path(__file__).parent / "checks" / name).read_text()
    programs = {}
    for entry in text.split("\n== ")[1:]:
        heading, program = entry.split("\n", 1)
        title, *fields = [field.strip() for field in heading.split("|")]
        programs[title] = [program, *fields]
    return programs


def source_of(program: str, way: str) -> str:
    """The file as a student would save it. Only a stock build needs its routines declared."""
    program = re.sub("|".join(SHORTHANDS), lambda found: SHORTHANDS[found[0]], program)
    lines = [line.strip() for line in re.split(r"[;\n]", program) if line.strip()]
    text = "\n".join([".syntax unified", ".thumb" if "thumb" in way else ".arm", *lines])
    if way != "arm":
        text = re.sub(r"^(main|f|g|h):", r".type \1, %function; \1:", text, flags=re.M)
    return f".global main; .equ TB, {int('thumb' in way)}\n{text}\n{DATA}"


def marked(source: str, marker: str) -> list[int]:
    return [number for number, line in enumerate(source.splitlines(), 1) if marker in line]


def run(
    folder: Folder, source: str, way: str, *options: str, others: tuple[str, ...] = ()
) -> "subprocess.CompletedProcess[str]":
    files = [folder.write("p.s", source), *others]
    if "stock" in way:
        built = folder.command(*STOCK.split(), IMPLICIT_IT, *files, "-o", "p.elf")
        assert built.returncode == 0, built.stderr
        files = ["p.elf"]
    elif "thumb" in way:
        files.append(IMPLICIT_IT)
    done: "subprocess.CompletedProcess[str]" = folder.armlet(
        "run", "--max-instructions=2e7", *options, *files, stdin="12 averylongwordindeed\n"
    )
    return done


def messages(said: str) -> list[Message]:
    return [Message(int(m[2] or 0), m[3], m[5] or "") for m in MESSAGE.finditer(said)]
