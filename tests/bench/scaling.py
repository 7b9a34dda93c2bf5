"""Times each command on a small input, and on inputs ten and a hundred times larger.

Work that is linear in its input takes at most ten times as long at each step. Everything runs with
its address space capped, as graders cap it."""
import argparse
import contextlib
import resource
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import print_row, run_once

ADDRESS_SPACE = 1_000_000 * 1024  # ulimit -v 1000000
SCALES = (1, 10, 100)
WORST_GROWTH = 15  # for ten times the input; the rest is allowed for caches and noise

MAIN = ".global main\nmain: push {r4-r6, lr}\n"
RETURN = "done: mov r0, #0\npop {r4-r6, pc}\n"


def repeat(template: str, count: int) -> str:
    return "".join(template.replace("#N", str(i)) for i in range(count))


def loop(count: int, body: str) -> str:
    return f"ldr r4, ={count}\nb again\n.ltorg\nagain: {body}\nsubs r4, r4, #1\nbne again\n"


def program(body: str, rest: str = "") -> dict[str, str]:
    return {"main.s": MAIN + body + RETURN + rest}


def routines(count: int) -> dict[str, str]:
    routine = "f#N: push {r4, lr}\nmov r4, #1\ncmp r4, #0\nbeq e#N\nmov r0, r4\ne#N: pop {r4, pc}\n"
    return program(repeat("bl f#N\n", count), repeat(routine, count))


def variables(count: int) -> dict[str, str]:
    use = "movw r0, #:lower16:v#N\nmovt r0, #:upper16:v#N\nbl puts\n"
    return program(repeat(use, count), ".data\n" + repeat('v#N: .asciz "#N"\n', count))


def files(count: int) -> dict[str, str]:
    others = {f"f{i}.s": f".global f{i}\nf{i}: mov r0, #1\nbx lr\n" for i in range(count)}
    return program(repeat("bl f#N\n", count)) | others


def functions(count: int) -> dict[str, str]:
    main = "int main(void) {\nint sum = 0;\n" + repeat("sum += f#N(sum);\n", count) + "}\n"
    return {"main.c": repeat("int f#N(int x) { return x & #N; }\n", count) + main}


def table(size: int) -> dict[str, str]:
    return program("", f".data\ntable: .fill {size}, 1, 7\n")


def recursion(depth: int) -> dict[str, str]:
    deeper = "deeper: push {r4, lr}\nsubs r0, r0, #1\nblne deeper\nbottom: pop {r4, pc}\n"
    return program(f"ldr r0, ={depth}\nbl deeper\n", deeper)


def heap(size: int) -> dict[str, str]:
    allocate = f"ldr r0, ={size}\nbl malloc\nmov r5, r0\n"
    return program(allocate + loop(size // 4, "str r4, [r5], #4"))


def blocks(count: int) -> dict[str, str]:
    free = "release: mov r0, r5\nldr r5, [r0]\nbl free\ncmp r5, #0\nbne release\n"
    return program(
        "mov r5, #0\n" + loop(count, "mov r0, #8\nbl malloc\nstr r5, [r0]\nmov r5, r0") + free
    )


def large_blocks(count: int) -> dict[str, str]:
    return program(loop(count, "mov r0, #0x10000\nbl malloc\nstr r4, [r0]\nbl free"))


def warnings(count: int) -> dict[str, str]:
    return program(repeat("bl f#N\n", count), repeat("f#N: mov r7, r0\nbx lr\n", count))


def output(lines: int) -> dict[str, str]:
    return program(loop(lines, "ldr r0, =text\nmov r1, r4\nbl printf"), 'text: .asciz "%d\\n"\n')


def counting(passes: int) -> dict[str, str]:
    return program(loop(passes, "str r4, [sp, #-8]!\nldr r5, [sp], #8"))


def straight(length: int) -> dict[str, str]:
    return program("mov r5, #0\n" + loop(100, repeat("add r5, r5, r4\neor r6, r5, r4\n", length)))


def self_modifying(passes: int) -> dict[str, str]:
    patch = "ldr r0, =patched\nldr r1, [r0]\neor r1, r1, #1\nstr r1, [r0]\npatched: mov r5, #0"
    return program(loop(passes, patch))


def text_variable(passes: int) -> dict[str, str]:
    return program(loop(passes, "ldr r0, total\nadd r0, r0, #1\nstr r0, total"), "total: .word 0\n")


def board_memory(passes: int) -> dict[str, str]:
    return program("mov r5, #0x20000000\n" + loop(passes, "str r4, [r5]\nldr r6, [r5]"))


def cases(count: int) -> dict[str, str]:
    suite = {f"cases/{i}.{end}": "1\n" for i in range(count) for end in ("in", "out")}
    return output(1) | suite


def large_cases(count: int) -> dict[str, str]:
    return routines(count) | {f"cases/{i}.out": "" for i in range(100)}


def long_case(lines: int) -> dict[str, str]:
    return output(lines) | {"cases/long.out": "".join(f"{i}\n" for i in range(lines, 0, -1))}


def debug(*commands: str) -> list[str]:
    words = (word for command in commands for word in ("-ex", command))
    return ["debug", "program", "-nx", "--batch", *words]


def with_script(sources: dict[str, str], script: str) -> dict[str, str]:
    return sources | {"script.gdb": script}


def breakpoints(count: int) -> dict[str, str]:
    script = repeat("break f#N\n", count) + "continue\n" * 10
    return with_script(routines(count), script)


def reverse_steps(count: int) -> dict[str, str]:
    return with_script(counting(1_000_000), f"break done\ncontinue\nreverse-stepi {count}\n")


@dataclass(frozen=True)
class Work:
    label: str
    make: Callable[[int], dict[str, str]]  # the files, by name, for a size
    smallest: int
    words: Sequence[str]  # `program` is what was built, and `SOURCES` stands for its files


BUILD = ["build", "SOURCES", "-o", "rebuilt"]
RUN = ["run", "program"]
TRACE, CALLS, PROFILE = ([*RUN, flag] for flag in ("--trace", "--trace=calls", "--profile"))
WRITABLE_CODE = [*RUN, "--check", "readonly=off"]
SCRIPT = debug("source script.gdb")
WORK = [
    Work("build: routines", routines, 200, BUILD),
    Work("build: variables", variables, 200, BUILD),
    Work("build: files", files, 3, BUILD),
    Work("build: bytes of data", table, 500_000, BUILD),
    Work("run: routines", routines, 200, RUN),
    Work("run: variables", variables, 200, RUN),
    Work("run: C functions", functions, 50, RUN),
    Work("run: bytes of data", table, 500_000, RUN),
    Work("run: depth of recursion", recursion, 10_000, RUN),
    Work("run: bytes of heap", heap, 2_000_000, RUN),
    Work("run: heap blocks", blocks, 10_000, RUN),
    Work("run: large blocks", large_blocks, 200, RUN),
    Work("run: warnings", warnings, 50, RUN),
    Work("run: lines of output", output, 10_000, RUN),
    Work("run: straight code", straight, 1_000, RUN),
    Work("run: changes to code", self_modifying, 10_000, WRITABLE_CODE),
    Work("run: stores in .text", text_variable, 100_000, WRITABLE_CODE),
    Work("run: stores in --map", board_memory, 100_000, [*RUN, "--map", "0x20000000:64K"]),
    Work("--trace: passes", counting, 1_000, TRACE),
    Work("--trace: routines", routines, 200, TRACE),
    Work("--trace: files", files, 3, TRACE),
    Work("--trace=calls: routines", routines, 200, CALLS),
    Work("--trace=calls: depth", recursion, 1_000, CALLS),
    Work("--trace=calls: heap blocks", blocks, 200, CALLS),
    Work("--profile: files", files, 5, PROFILE),
    Work("--profile: passes", counting, 10_000, PROFILE),
    Work("--profile: routines", routines, 200, PROFILE),
    Work("--profile: C functions", functions, 50, PROFILE),
    Work("--profile: depth", recursion, 10_000, PROFILE),
    Work("map: variables", variables, 200, ["map", "program"]),
    Work("map: routines", routines, 200, ["map", "program"]),
    Work("debug's start: routines", routines, 200, debug()),
    Work("debug's start: variables", variables, 200, debug()),
    Work("debug's start: files", files, 3, debug()),
    Work("debug: bytes of heap", heap, 2_000_000, debug("break done", "continue")),
    Work("debug: breakpoints", breakpoints, 10, SCRIPT),
    Work("bt: depth", recursion, 20, debug("break bottom", "continue", "bt")),
    Work("reverse steps", reverse_steps, 5, SCRIPT),
    Work("test: cases", cases, 20, ["test", "cases", "SOURCES"]),
    Work("test: routines in each case", large_cases, 50, ["test", "cases", "SOURCES"]),
    Work("test: lines of output", long_case, 5_000, ["test", "cases", "SOURCES"]),
]


def seconds_for(armlet: Path, work: Work, size: int, repeats: int) -> float:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        made = work.make(size)
        for name, text in made.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        sources = [name for name in made if name.endswith((".s", ".c"))]
        subprocess.run([armlet, "build", *sources, "-o", "program"], check=True)
        words = [part for word in work.words for part in (sources if word == "SOURCES" else [word])]
        return min(run_once([armlet, *words], quiet=True).seconds for _ in range(repeats))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--armlet", type=Path, required=True)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--only", default="", help="the rows whose label holds this text")
    options = parser.parse_args()
    armlet = options.armlet.resolve()
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    print_row("Scaling, CPU time", [*(f"{scale}x" for scale in SCALES), "growth", "growth"])
    for work in (work for work in WORK if options.only in work.label):
        times = [seconds_for(armlet, work, work.smallest * n, options.repeats) for n in SCALES]
        growth = [larger / smaller for smaller, larger in zip(times, times[1:])]
        cells = [f"{time * 1000:.1f} ms" for time in times] + [f"{step:.1f}" for step in growth]
        verdict = ["too steep"] if max(growth) > WORST_GROWTH else []
        print_row(f"{work.label} ({work.smallest:,})", cells + verdict)


if __name__ == "__main__":
    main()
