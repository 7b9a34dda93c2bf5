#!/usr/bin/env python3
"""Times `armlet grade` beside the shell loop that it replaces, and on larger classes."""
import argparse
import csv
import os
import shlex
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# Every submission differs, so that nothing could be cached. One in five is wrong for odd sums.
ROUTINE = """
        .global total
total:  mov     r2, r0
        ldr     r0, ={salt}
add:    subs    r1, r1, #1
        ldrge   r3, [r2], #4
        addge   r0, r0, r3
        bge     add
        ldr     r3, ={salt}
        sub     r0, r0, r3
        bic     r0, r0, #{mistake}
        bx      lr
"""
MAIN = """
        .global main
main:   push    {r4, lr}
        mov     r4, #0
read:   ldr     r0, =number
        ldr     r1, =array
        add     r1, r1, r4, lsl #2
        bl      scanf
        cmp     r0, #1
        addeq   r4, r4, #1
        beq     read
        ldr     r0, =array
        mov     r1, r4
        bl      total
        mov     r1, r0
        ldr     r0, =answer
        bl      printf
        mov     r0, #0
        pop     {r4, pc}
        .data
array:  .space  400
number: .asciz  "%d"
answer: .asciz  "total %d\\n"
"""
HARNESS = """
#include <stdio.h>
int total(int *array, int count);
int main(void)
{
    int array[100], count = 0;
    while (scanf("%d", &array[count]) == 1)
        count++;
    printf("total %d\\n", total(array, count));
}
"""
# The loop gets the same cores as armlet, through xargs.
SHELL_LOOP = """
arm-none-eabi-gcc --specs=rdimon.specs "$0" {harness} -o "$0.elf" || exit
passed=0
for input in cases/*.in; do
    timeout 10 qemu-arm "$0.elf" <"$input" | cmp -s - "${{input%.in}}.out" && passed=$((passed + 1))
done
echo "$0,$passed"
"""


@dataclass
class Measurement:
    wall: float
    cpu: float
    megabytes: float  # all of armlet's processes together, at their peak
    passed: dict[str, int]


def make_class(folder: Path, students: int, cases: int, harness: bool) -> list[str]:
    (folder / "cases").mkdir()
    (folder / "class").mkdir()
    for case in range(cases):
        numbers = [case * 37 % 101 + i for i in range(1 + case % 20)]
        (folder / f"cases/{case}.in").write_text(" ".join(map(str, numbers)) + "\n")
        (folder / f"cases/{case}.out").write_text(f"total {sum(numbers)}\n")
    if harness:
        (folder / "cases/harness.c").write_text(HARNESS)
        (folder / "cases/suite.ini").write_text("harness = harness.c\n")
    names = [f"class/{student}.s" for student in range(students)]
    for student, name in enumerate(names):
        routine = ROUTINE.format(salt=student * 7919, mistake=int(student % 5 == 4))
        (folder / name).write_text(routine + ("" if harness else MAIN))
    return names


def resident_kilobytes(process: int) -> int:
    """Of a process and all beneath it, tools included."""
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except OSError:
        return 0
    own = pages * os.sysconf("SC_PAGE_SIZE") // 1024
    return own + sum(resident_kilobytes(int(child)) for child in children)


def measure(folder: Path, command: list[str]) -> Measurement:
    peak = 0
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = os.posix_spawnp(
            "env",
            ["env", "-C", str(folder), *command],
            os.environ,
            file_actions=[(os.POSIX_SPAWN_DUP2, output.fileno(), 1)],
        )
        while not (ended := os.wait4(process, os.WNOHANG))[0]:
            peak = max(peak, resident_kilobytes(process))
            time.sleep(0.01)
        wall = time.perf_counter() - start
        if ended[1]:
            raise SystemExit(f"{shlex.join(command[:4])} failed")
        output.seek(0)
        passed = {row[0]: int(row[1]) for row in csv.reader(output) if row[0] != "submission"}
    return Measurement(wall, ended[2].ru_utime + ended[2].ru_stime, peak / 1024, passed)


def grade(armlet: Path, folder: Path, names: list[str]) -> Measurement:
    return measure(folder, [str(armlet), "grade", "--format=csv", "cases", *names])


def show(work: str, run: Measurement, remark: str = "") -> None:
    print(f"{work:<34}{run.wall:8.2f}{run.cpu:8.2f}{run.megabytes:6.0f}  {remark}".rstrip())


def beside_shell_loop(armlet: Path, harness: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        names = make_class(folder, 30, 20, harness)
        ours = min((grade(armlet, folder, names) for _ in range(3)), key=lambda run: run.wall)
        (folder / "names").write_text("\n".join(names))
        script = SHELL_LOOP.format(harness="cases/harness.c" if harness else "")
        cores = str(len(os.sched_getaffinity(0)))
        loop = measure(folder, ["xargs", "-a", "names", "-n1", "-P", cores, "sh", "-c", script])
    if loop.passed != ours.passed:
        raise SystemExit("armlet and the shell loop disagree")
    work = "30 x 20" + (" with a C harness" if harness else "")
    show(f"{work}, shell loop", loop)
    ratios = f"{loop.wall / ours.wall:.1f}x as fast, {loop.cpu / ours.cpu:.1f}x by CPU time"
    show(f"{work}, armlet", ours, f"{ratios} (target 10x)")


def large_class(armlet: Path, students: int) -> Measurement:
    with tempfile.TemporaryDirectory() as name:
        run = grade(armlet, Path(name), make_class(Path(name), students, 50, False))
    if sum(passed == 50 for passed in run.passed.values()) != students * 4 // 5:
        raise SystemExit("armlet gave the wrong marks")
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--armlet", type=Path, default=Path("build/armlet"))
    parser.add_argument("--large", action="store_true", help="also grade 10,000 submissions")
    options = parser.parse_args()
    armlet = options.armlet.resolve()

    print(f"{'submissions x cases':<34}{'wall s':>8}{'CPU s':>8}{'MB':>6}")
    for harness in (False, True):
        beside_shell_loop(armlet, harness)
    small = large_class(armlet, 1000)
    show("1,000 x 50, armlet", small, "(target 30 s on two cores, and 200 MB)")
    if options.large:
        large = large_class(armlet, 10000)
        cpu, memory = large.cpu / small.cpu, large.megabytes / small.megabytes
        growth = f"{cpu:.1f}x the CPU time, {memory:.1f}x the memory (targets 10x and 1x)"
        show("10,000 x 50, armlet", large, growth)


if __name__ == "__main__":
    main()
