"""Times whole commands side by side, and prints the results as tables."""
import math
import os
import subprocess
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


def run_once(command: Command, stdin: Path | None, cpu_time: bool) -> Result:
    with tempfile.TemporaryFile() as output, open(stdin or os.devnull, "rb") as source:
        started = time.perf_counter()
        child = subprocess.Popen(command, stdin=source, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        elapsed = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            raise SystemExit(f"status {child.returncode} from {' '.join(map(str, command))}")
        output.seek(0)
        return Result(usage.ru_utime + usage.ru_stime if cpu_time else elapsed, output.read())


def compare(
    commands: Sequence[Command], repeats: int, stdin: Path | None = None, cpu_time: bool = True
) -> list[float]:
    """The best time of each command, run in turns. They must all print the same."""
    rounds = [[run_once(command, stdin, cpu_time) for command in commands] for _ in range(repeats)]
    outputs = {result.output for results in rounds for result in results}
    if len(outputs) != 1:
        raise SystemExit(f"outputs differ for {' '.join(map(str, commands[0]))}")
    return [min(result.seconds for result in results) for results in zip(*rounds)]


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))


def print_row(label: str, cells: Sequence[str]) -> None:
    print(f"{label:<44}" + "".join(f"{cell:>13}" for cell in cells), flush=True)
