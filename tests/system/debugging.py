"""What the debugger's tests share: small programs, and ways to run GDB on them."""
import contextlib
import re
import subprocess

from conftest import ARMLET

GDB = "gdb-multiarch"
GCC = ["arm-none-eabi-gcc", "--specs=rdimon.specs"]
BUILDERS = {
    "armlet": [ARMLET, "build"],
    "gcc": [*GCC, "-g"],
    "gcc-thumb1": [*GCC, "-g", "-mthumb"],
    "linux": ["arm-linux-gnueabi-gcc", "-g", "-no-pie", "-z", "noexecstack"],
}

# Adds 1..5 into `total`, by way of a routine.
SUM = """
            .global main
            .data
    total:  .word   0
    format: .asciz  "total %d\\n"
            .text
    main:   push    {r4, lr}
            mov     r4, #0
    again:  add     r4, r4, #1
            mov     r0, r4
    call:   bl      bump
    back:   cmp     r4, #5
            blt     again
            ldr     r0, =format
            ldr     r1, =total
    load:   ldr     r1, [r1]
            bl      printf
    done:   mov     r0, #7
            pop     {r4, pc}
    bump:   ldr     r1, =total
            ldr     r2, [r1]
            add     r0, r0, r2
    store:  str     r0, [r1]
    leave:  bx      lr
"""

# Reads two numbers, with a prompt for each, and prints their sum.
ASK = """
            .global main
            .data
    first:  .word   0
    second: .word   0
    prompt: .asciz  "Number? "
    number: .asciz  "%d"
    answer: .asciz  "sum %d\\n"
            .text
    main:   push    {r4, lr}
            ldr     r0, =prompt
            bl      printf
            ldr     r0, =number
            ldr     r1, =first
            bl      scanf
    half:   ldr     r0, =prompt
            bl      printf
            ldr     r0, =number
            ldr     r1, =second
            bl      scanf
            ldr     r3, =first
            ldm     r3, {r1, r2}
            add     r1, r1, r2
            ldr     r0, =answer
            bl      printf
    done:   mov     r0, #0
            pop     {r4, pc}
"""

SPIN = """
            .global main
            .data
    hello:  .asciz  "spinning"
            .text
    main:   ldr     r0, =hello
            bl      puts
            mov     r4, #0
    spin:   add     r4, r4, #1
            b       spin
"""


def in_thumb(source):
    return "    .syntax unified\n    .thumb" + source.replace("main:", ".thumb_func\n    main:")


def batch(commands):
    """GDB's options for running commands, given with semicolons between."""
    commands = f"set remotetimeout 60; {commands}"  # a busy machine may take more than 2 s
    return ["-nx", "--batch", *(word for c in commands.split(";") for word in ("-ex", c.strip()))]


def merged(folder, *words, **options):
    return folder.command("sh", "-c", 'exec "$@" 2>&1', "sh", *words, **options).stdout


def debug(folder, source, commands, *words, name="prog.s", **options):
    """All that `armlet debug` prints, in order."""
    file = folder.write(name, source) if source else name
    return merged(folder, ARMLET, "debug", file, *batch(commands), *words, **options)


def values(output):
    """What each `print` printed, without the addresses beside labels."""
    found = re.findall(r"\$\d+ = (.*)", output)
    return [re.sub(r"^(\(.*\) )?0x[0-9a-f]+ (<.*>)$", r"\2", value) for value in found]


def routines(output):
    """The name in each frame that was printed."""
    return re.findall(r"^#\d+ +(?:0x\w+ in )?(.+?) \(", output, re.M)


@contextlib.contextmanager
def serving(folder, *words):
    """A gdbserver that is listening, and the place where."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [ARMLET, "gdbserver", *words],
        cwd=folder.path,
        stdin=subprocess.DEVNULL,
        stdout=pipe,
        stderr=pipe,
        text=True,
    ) as server:
        try:
            for line in server.stderr:
                if line.startswith("Listening on "):
                    break
            yield server, line.split()[-1]
        finally:
            server.kill()
