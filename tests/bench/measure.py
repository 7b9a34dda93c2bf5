"""Times whole commands side by side, and prints the results as tables."""
import math
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Result:
    seconds: float
    output: bytes


def run_once(
    command: Command, stdin: Path | None = None, cpu_time: bool = True, quiet: bool = False
) -> Result:
    """With `quiet`, what the command writes to stderr joins its output."""
    words = [os.fsencode(word) for word in command]
    program = shutil.which(words[0]) or words[0]
    environment = dict(os.environb)
    with tempfile.TemporaryFile() as output, open(stdin or os.devnull, "rb") as source:
        streams = [source, output, output] if quiet else [source, output]
        actions = [(os.POSIX_SPAWN_DUP2, file.fileno(), n) for n, file in enumerate(streams)]
        # subprocess would add as much time as a short program takes.
        started = time.perf_counter()
        child = os.posix_spawn(program, words, environment, file_actions=actions)
        _, status, usage = os.wait4(child, 0)
        elapsed = time.perf_counter() - started
        output.seek(0)
        result = Result(usage.ru_utime + usage.ru_stime if cpu_time else elapsed, output.read())
    if code := os.waitstatus_to_exitcode(status):
        ending = result.output[-500:].decode(errors="replace")
        raise SystemExit(f"{ending}\nstatus {code} from {' '.join(map(str, command))}")
    return result


def times_of(
    commands: Sequence[Command], repeats: int, stdin: Path | None, cpu_time: bool, burst: int = 1
) -> list[list[float]]:
    """Each command's times. They take turns of `burst` runs, and must all print the same."""
    results: list[list[Result]] = [[] for _ in commands]
    for _ in range(0, repeats, burst):
        for command, own in zip(commands, results):
            own += [run_once(command, stdin, cpu_time) for _ in range(burst)]
    if len({result.output for own in results for result in own}) != 1:
        raise SystemExit(f"outputs differ for {' '.join(map(str, commands[0]))}")
    return [[result.seconds for result in own] for own in results]


def compare(
    commands: Sequence[Command], repeats: int, stdin: Path | None = None, cpu_time: bool = True
) -> list[float]:
    """The best time of each command."""
    return [min(times) for times in times_of(commands, repeats, stdin, cpu_time)]


def compare_short(commands: Sequence[Command], repeats: int) -> list[float]:
    """The median elapsed time of each command, with the processor's caches warm for it."""
    return [statistics.median(times) for times in times_of(commands, repeats, None, False, 10)]


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))


def print_row(label: str, cells: Sequence[str]) -> None:
    print(f"{label:<44}" + "".join(f"{cell:>13}" for cell in cells), flush=True)
