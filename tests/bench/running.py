"""Times `armlet run` beside qemu-arm and GDB's ARMulator."""
import argparse
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measure import Command, compare, compare_short, geometric_mean, print_row
from programs import HAND_WRITTEN, HARD_FLOAT, LONG, TARGETS, Program, compile_stock, source_of

LONG_TARGETS = ["a32-O2", "t32-O2", "a32-O0", "t32-O0"]


@dataclass(frozen=True)
class Bench:
    armlet: Path
    folder: Path
    repeats: int

    def stock(self, program: Program, target: str) -> list[Command]:
        elf = compile_stock(program, target, self.folder)
        return [[self.armlet, "run", elf], ["qemu-arm", elf]]

    def own_builds(self, program: Program, *flags: str) -> list[Command]:
        """Each simulator gets the program as its own users would build it."""
        elf = self.folder / f"{program.name}.armlet"
        subprocess.run([self.armlet, "build", *flags, source_of(program), "-o", elf], check=True)
        return [[self.armlet, "run", elf], self.stock(program, "course")[1]]


def report(label: str, times: list[float], target: str) -> None:
    ours, theirs = times
    cells = [f"{ours * 1000:.2f} ms", f"{theirs * 1000:.2f} ms", f"{theirs / ours:.2f}x", target]
    print_row(label, cells)


def peak_memory(command: Command) -> float:
    done = subprocess.run(["/usr/bin/time", "-f%M", *command], capture_output=True, check=True)
    return int(done.stderr) / 1024


def short_work(bench: Bench) -> None:
    print_row("\nCourse work, elapsed time", ["armlet", "qemu-arm", "speed-up", "target"])
    hello = Program("hello")
    many = 20 * bench.repeats
    stock = bench.stock(hello, "a32-O2")
    report("hello world, stock ELF", compare_short(stock, many), "10x")
    report("hello world, armlet build", compare_short(bench.own_builds(hello), many), "10x")
    with_lines = bench.stock(hello, "course")
    report("hello world, stock ELF with -g", compare_short(with_lines, many), "10x")
    print_row("  peak memory", [f"{peak_memory(command):.1f} MB" for command in stock])

    source = source_of(Program("course"))
    elf = shlex.quote(str(bench.folder / "course.elf"))
    gcc = f"arm-none-eabi-gcc --specs=rdimon.specs {TARGETS['course']} {shlex.quote(str(source))}"
    both: list[Command] = [
        [bench.armlet, "run", source],
        ["sh", "-c", f"{gcc} -o {elf} && qemu-arm {elf}"],
    ]
    report("a 50-line .s, source to output", compare_short(both, many), "2x")

    numbers = bench.folder / "numbers.txt"
    numbers.write_text("".join(f"{i * 7919 % 100003} {-i}\n" for i in range(100000)))
    times = compare(bench.own_builds(Program("lines")), bench.repeats, numbers, False)
    report("100,000 lines through scanf and printf", times, "3x")

    for abi in ("gnueabi", "gnueabihf"):
        dynamic, system = bench.folder / f"hello.{abi}", f"arm-linux-{abi}"
        subprocess.run([f"{system}-gcc", source_of(hello), "-o", dynamic], check=True)
        both = [[bench.armlet, "run", dynamic], ["qemu-arm", "-L", f"/usr/{system}", dynamic]]
        report(f"hello world, dynamically linked, {abi}", compare_short(both, many), "2x")


def special_work(bench: Bench) -> None:
    print_row("\nOther long work, CPU time", ["armlet", "qemu-arm", "speed-up", "target"])
    for program in HARD_FLOAT:
        times = compare(bench.stock(program, "hard-float"), bench.repeats)
        report(f"{program.name}, hard-float", times, "2x")
    report("vectors, NEON", compare(bench.stock(Program("vectors"), "neon"), bench.repeats), "")
    for program in HAND_WRITTEN:
        times = compare(bench.own_builds(program), bench.repeats)
        report(f"{program.name}, every check on", times, "0.33x")


def long_work(bench: Bench, targets: list[str], armulator: bool, tuned_only: bool) -> None:
    print_row("\nLong programs: CPU time over qemu-arm's", targets + ["ARMulator"] * armulator)
    for tuned in (True,) if tuned_only else (True, False):
        rows = []
        for program in (program for program in LONG if program.tuned == tuned):
            times = [compare(bench.stock(program, target), bench.repeats) for target in targets]
            row = [ours / theirs for ours, theirs in times]
            if armulator:
                ours = bench.stock(program, "a32-O2")[0]
                _, theirs = compare([ours, [bench.folder / "armulator", ours[-1]]], 1)
                row.append(theirs / times[targets.index("a32-O2")][0])
            rows.append(row)
            print_row(f"  {program.name}", [f"{ratio:.2f}" for ratio in row])
        means = [f"{geometric_mean(column):.2f}" for column in zip(*rows)]
        print_row(f"geometric mean, {'tuned on' if tuned else 'held out'}", means)
    limits = ["<= 1.5" if "O2" in target else "<= 2.5" for target in targets]
    print_row("target", limits + [">= 12"] * armulator)
    if armulator:
        print("The last column is ARMulator's time over armlet's, on a32-O2.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--armlet", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True, help="from fetch-references.sh")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=["short", "special", *LONG_TARGETS], nargs="+")
    parser.add_argument("--tuned-only", action="store_true", help="leave the held-out half unseen")
    options = parser.parse_args()
    bench = Bench(options.armlet.resolve(), options.folder.resolve(), options.repeats)
    chosen = options.only or ["short", "special", *LONG_TARGETS]
    if "short" in chosen:
        short_work(bench)
    if "special" in chosen:
        special_work(bench)
    if targets := [target for target in LONG_TARGETS if target in chosen]:
        long_work(bench, targets, not options.only, options.tuned_only)


if __name__ == "__main__":
    main()
