"""Builds programs with the stock toolchain, and holds armlet to a reference's results on them.

Each ELF, the reference's output for it, and the armlet binary that last passed it are kept on disk,
so an interrupted run resumes, and a rebuilt armlet only repeats its own part.
"""
import argparse
import hashlib
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

COMPILER = "arm-none-eabi-gcc"
TIMEOUT_SECONDS = 300

# Each machine puts the stack where it likes.
ADDRESS = re.compile(rb"0x[0-9a-f]{5,8}\b")


@dataclass(frozen=True)
class Program:
    source: Path
    flags: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.source} {' '.join(self.flags)}"


class Outcome(Enum):
    PASSED = "pass"
    FAILED = "fail"
    NOT_BUILT = "do not build"
    NO_REFERENCE = "fail on the reference"


# What an ELF must print, or None if the reference cannot run it to a successful end.
Reference = Callable[[Path], bytes | None]


def run(*command: str | Path) -> subprocess.CompletedProcess[bytes]:
    """Runs a command in a folder of its own, with no input."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            return subprocess.run(
                command, cwd=folder, input=b"", capture_output=True, timeout=TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, -signal.SIGKILL, b"", b"timed out")


def save(path: Path, contents: bytes) -> None:
    """Writes the whole file or nothing."""
    partial = path.with_suffix(".partial")
    partial.write_bytes(contents)
    partial.replace(path)


def parse_options(description: str | None) -> argparse.Namespace:
    def absolute(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("armlet", type=absolute)
    parser.add_argument("cache", type=absolute, help="folder for sources, ELFs and results")
    parser.add_argument("--sample", type=float, default=1, metavar="RATE", help="share to run")
    parser.add_argument("--seed", type=int, default=1, help="chooses the sample")
    parser.add_argument("--only", default="", metavar="TEXT", help="in the file's name or flags")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


class Runner:
    def __init__(self, options: argparse.Namespace, reference: Reference) -> None:
        self.options = options
        self.reference = reference
        self.armlet_digest = hashlib.sha256(options.armlet.read_bytes()).digest()
        self.compiler_version = run(COMPILER, "--version").stdout

    def elf_path(self, program: Program) -> Path:
        inputs = self.compiler_version + str(program).encode() + program.source.read_bytes()
        folder: Path = self.options.cache / "programs" / program.source.stem
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{hashlib.sha256(inputs).hexdigest()[:16]}.elf"

    def prepare(self, program: Program, elf: Path) -> Outcome | None:
        """Builds the ELF and saves its expected output, or says why armlet cannot be judged."""
        expected = elf.with_suffix(".expected")
        if expected.exists():
            return None
        linking = ("-Wl,--gc-sections,--strip-debug", "-lm", "-o", elf)
        if run(COMPILER, *program.flags, program.source, *linking).returncode != 0:
            return Outcome.NOT_BUILT
        output = self.reference(elf)
        if output is None:
            return Outcome.NO_REFERENCE
        save(expected, output)
        return None

    def judge(self, program: Program) -> Outcome:
        elf = self.elf_path(program)
        if excuse := self.prepare(program, elf):
            return excuse
        passed_by = elf.with_suffix(".passed")
        if passed_by.exists() and passed_by.read_bytes() == self.armlet_digest:
            return Outcome.PASSED
        # newlib's tmpnam() makes its names in /tmp.
        done = run(self.options.armlet, "run", "--allow-dir", "/tmp", elf)
        expected = elf.with_suffix(".expected").read_bytes()
        same_output = ADDRESS.sub(b"", done.stdout) == ADDRESS.sub(b"", expected)
        if done.returncode == 0 and same_output:
            save(passed_by, self.armlet_digest)
            return Outcome.PASSED
        problem = f"status {done.returncode}" if done.returncode else "different output"
        print(f"{program}\n{elf}: {problem}\n{done.stderr.decode(errors='replace')}", flush=True)
        return Outcome.FAILED

    def judge_all(self, programs: Sequence[Program]) -> Counter[Outcome]:
        """Judges the sample that the options choose, and prints the totals."""
        chosen = [program for program in programs if self.options.only in str(program)]
        count = round(len(chosen) * min(self.options.sample, 1))
        sample = random.Random(self.options.seed).sample(chosen, count)
        pool = ThreadPoolExecutor(self.options.jobs)
        try:
            totals = Counter(pool.map(self.judge, sample))
        finally:
            pool.shutdown(cancel_futures=True)
        parts = ", ".join(f"{totals[outcome]} {outcome.value}" for outcome in Outcome)
        print(f"{Path(sys.argv[0]).stem}: of {count} programs, {parts}")
        return totals
