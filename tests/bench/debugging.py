#!/usr/bin/env python3
"""Times GDB sessions on armlet, beside the same sessions on qemu-arm where it can do them."""
import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from measure import compare, print_row, run_once

# Five instructions a pass, with a store beside the word that is watched.
LOOP = """
        .global main, result
        .data
total:  .word   0
result: .word   0
        .text
main:   ldr     r1, =total
        ldr     r2, ={passes}
again:  ldr     r0, [r1]
        add     r0, r0, #1
        str     r0, [r1]
        cmp     r0, r2
        bne     again
        str     r0, [r1, #4]
        mov     r0, #0
        bx      lr
"""
RECURSION = """
        .global main
main:   mov     r0, #100
deeper: push    {r4, lr}
        subs    r0, r0, #1
        blne    deeper
bottom: pop     {r4, pc}
"""
RUNAWAY = """
        .global main
main:   bl      deeper
deeper: push    {r4, lr}
        bl      deeper
"""
COMPILED = """
int main(void)
{
    int sum = 0;
    for (int i = 0; i < 10000; i++)
        sum += i | 1;
    return 0;
}
"""
ECHO = """
#include <stdio.h>
int main(void)
{
    for (int number; scanf("%d", &number) == 1;)
        printf("%d\\n", number);
}
"""
WATCH = "watch *(int *) &result"
CLOCK = "shell date +@%s.%N"


def options(*commands: str) -> list[str]:
    return ["-nx", "--batch", *(word for command in commands for word in ("-ex", command))]


def expect(output: bytes, wanted: str) -> None:
    if wanted.encode() not in output:
        raise SystemExit(f"GDB did not print {wanted!r}:\n{output.decode()}")


class Bench:
    def __init__(self, armlet: Path, repeats: int) -> None:
        self.armlet = armlet
        self.repeats = repeats

    def best(self, wanted: str, *words: str) -> float:
        results = [run_once([self.armlet, *words], None, False) for _ in range(self.repeats)]
        expect(results[0].output, wanted)
        return min(result.seconds for result in results)

    def last_command(self, wanted: str, program: str, *commands: str) -> float:
        """The longest that it took, with a few milliseconds for reading the clock."""
        words = options(*commands[:-1], CLOCK, commands[-1], CLOCK)
        times = []
        for _ in range(self.repeats):
            output = run_once([self.armlet, "debug", program, *words], None, False, True).output
            expect(output, wanted)
            start, end = map(float, re.findall(rb"@([\d.]+)\n", output))
            times.append(end - start)
        return max(times)

    def beside_qemu(self, label: str, passes: int, *commands: str) -> None:
        program = build(LOOP.format(passes=passes))
        self.with_both(label, program, f"$1 = {passes}\n", *commands, "continue", "print $r0")

    def with_both(self, label: str, program: str, wanted: str, *commands: str) -> None:
        ours = self.best(wanted, "debug", program, *options(*commands))
        theirs = qemu_session(program, wanted, *commands)
        print_row(label, [f"{ours:.3f} s", f"{theirs:.1f} s", f"{theirs / ours:.0f}x", ">= 20x"])


def build(source: str, name: str = "program.s") -> str:
    Path(name).write_text(source)
    compiler = ["arm-none-eabi-gcc", "-g", "--specs=rdimon.specs"]
    subprocess.run([*compiler, name, "-o", "program"], check=True)
    return "program"


def qemu_session(program: str, wanted: str, *commands: str) -> float:
    """It listens on a Unix socket, because its TCP port would be open to the network."""
    socket = Path("qemu.socket")
    socket.unlink(missing_ok=True)
    connect = (
        f"target remote {socket}",
        "tbreak *main",
        "continue",
        "set can-use-hw-watchpoints 0",
    )
    started = time.perf_counter()
    with subprocess.Popen(["qemu-arm", "-g", socket, program], stderr=subprocess.DEVNULL) as qemu:
        try:
            while not socket.exists() and qemu.poll() is None:
                time.sleep(0.001)
            gdb = ["gdb-multiarch", program, *options(*connect, *commands, "kill")]
            expect(run_once(gdb, None, False, True).output, wanted)
        finally:
            qemu.kill()
    return time.perf_counter() - started


def measure(bench: Bench) -> None:
    print_row("Debugging", ["armlet", "reference", "ratio", "target"])
    bench.beside_qemu("Condition false 20,000 times; qemu-arm", 20_001, "break 11 if $r0 == 20001")
    bench.beside_qemu("Watch for 20,000 instructions; qemu-arm", 4_000, WATCH)
    conditional = "watch *(int *) &total if *(int *) &total == 4000"
    bench.beside_qemu("Watch with 4,000 false conditions; qemu-arm", 4_000, conditional)
    program = build(COMPILED, "program.c")
    for label, last, commands in [
        ("In C, condition on a local; qemu-arm", 9999, ["break 6 if i == 9999"]),
        ("In C, watch a local if another; qemu-arm", 299, ["advance 6", "watch sum if i == 299"]),
    ]:
        bench.with_both(label, program, f"$1 = {last}\n", *commands, "continue", "print i")

    program = build(LOOP.format(passes=200_000_000))
    plain = bench.best("", "run", program)
    watched = bench.best("New value = 200000000", "debug", program, *options(WATCH, "continue"))
    cells = [f"{watched:.3f} s", f"{plain:.3f} s", f"{watched / plain:.2f}x", "<= 2x"]
    print_row("Watch for 10^9 instructions; armlet run", cells)

    Path("echo.c").write_text(ECHO)
    Path("numbers").write_text("".join(f"{number}\n" for number in range(2_000_000)))
    (plain,) = compare([[bench.armlet, "run", "echo.c"]], bench.repeats, Path("numbers"), False)
    echoed = bench.best("1999999", "debug", "echo.c", "--input", "numbers", *options("continue"))
    cells = [f"{echoed:.3f} s", f"{plain:.3f} s", f"{echoed / plain:.2f}x", "<= 2x"]
    print_row("scanf and printf in GDB; armlet run", cells)

    back = bench.last_command("bne ", program, "break 14", "continue", "reverse-stepi")
    print_row("Reverse step after 10^9 instructions", [f"{back * 1e3:.0f} ms", "", "", "< 50 ms"])
    trace = bench.last_command("#99 ", build(RECURSION), "break bottom", "continue", "bt")
    print_row("bt through 100 frames", [f"{trace * 1e3:.0f} ms", "", "", "< 500 ms"])
    ends = bench.last_command("main ()", build(RUNAWAY), "continue", "bt -2")
    print_row("bt -2 after a runaway recursion", [f"{ends * 1e3:.0f} ms", "", "", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--armlet", type=Path, required=True)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    bench = Bench(arguments.armlet.resolve(), arguments.repeats)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        measure(bench)


if __name__ == "__main__":
    main()
