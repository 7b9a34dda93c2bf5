"""workout.c, for every multilib but MVE at every optimisation level, against a native build."""
import subprocess
import sys
import tempfile
from pathlib import Path

from runner import COMPILER, Outcome, Program, Runner, parse_options, run

SOURCE = Path(__file__).resolve().with_name("workout.c")
LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os", "-Og", "-Ofast"]
BUILDS = [
    *(f"--specs=rdimon.specs {level}" for level in LEVELS),
    "--specs=rdimon.specs --specs=nano.specs -u _printf_float -Os",
    "--specs=picolibc.specs --oslib=semihost --crt0=semihost -Os",
]

# These share another target's libraries, but have instructions of their own.
MORE_TARGETS = [
    "-marm -march=armv6",
    "-marm -march=armv7ve+simd -mfloat-abi=hard",
    "-marm -march=armv8-a+crc+simd -mfloat-abi=hard",
    "-mthumb -march=armv8.1-m.main",
    "-mthumb -march=armv8.1-m.main+dsp+fp.dp -mfloat-abi=hard",
]


def targets() -> list[list[str]]:
    lines = run(COMPILER, "-print-multi-lib").stdout.decode().splitlines()
    multilibs = [line.partition(";")[2].replace("@", " -") for line in lines if "mve" not in line]
    return [target.split() for target in multilibs + MORE_TARGETS]


def native_output() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        native = Path(folder, "workout")
        subprocess.run(["cc", SOURCE, "-lm", "-o", native], check=True)
        return subprocess.check_output([native])


def main() -> bool:
    options = parse_options(__doc__)
    expected = native_output()
    programs = [
        Program(SOURCE, (*target, *build.split())) for target in targets() for build in BUILDS
    ]
    totals = Runner(options, lambda _elf: expected).judge_all(programs)
    return set(totals) == {Outcome.PASSED}


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
