"""GCC's gcc.c-torture/execute, with ieee: what passes under qemu-arm must pass under armlet."""
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from runner import Outcome, Program, Runner, parse_options, run

TARGETS = [
    "-marm -mfloat-abi=soft",
    "-marm -march=armv7ve+simd -mfloat-abi=hard",
    "-mthumb -march=armv7-a -mfloat-abi=soft",
    "-mthumb -march=armv7ve+simd -mfloat-abi=hard",
]
LEVELS = ["-O0", "-O1", "-O2", "-O3"]

# A test's own options, where they are not for some other target only.
DIRECTIVE = re.compile(r'dg-(?:additional-)?options\s+(?:\{\s*)?"([^"]*)"\s*\}')
SCRIPT_FLAGS = re.compile(r"^lappend additional_flags (.*)", re.MULTILINE)


def unpack(cache: Path) -> Path:
    """Takes the tests from Debian's gcc-12-source, once."""
    suite = cache / "testsuite"
    if not suite.exists():
        tarballs = sorted(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz"))
        if not tarballs:
            sys.exit("the torture tests come from the package gcc-12-source: install it")
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            members = ["--wildcards", "--strip-components=2", "*/gcc.c-torture/execute/*"]
            subprocess.run(["tar", "-xf", tarballs[-1], "-C", folder, *members], check=True)
            Path(folder, "testsuite").rename(suite)
    return suite / "gcc.c-torture" / "execute"


def own_flags(source: Path) -> list[str]:
    flags = " ".join(DIRECTIVE.findall(source.read_text(encoding="latin-1"))).split()
    if source.parent.name == "ieee":
        flags.append("-fno-inline")  # as ieee.exp does
    if (script := source.with_suffix(".x")).exists():
        flags += shlex.split(" ".join(SCRIPT_FLAGS.findall(script.read_text())))
    return flags


def variants(source: Path) -> list[Program]:
    extra = own_flags(source)
    return [
        Program(source, (*target.split(), level, "-w", "--specs=rdimon.specs", *extra))
        for target in TARGETS
        for level in LEVELS
    ]


def under_qemu(elf: Path) -> bytes | None:
    done = run("qemu-arm", elf)
    return done.stdout if done.returncode == 0 else None


def main() -> bool:
    options = parse_options(__doc__)
    tests = unpack(options.cache)
    sources = sorted([*tests.glob("*.c"), *tests.glob("ieee/*.c")])
    programs = [program for source in sources for program in variants(source)]
    totals = Runner(options, under_qemu).judge_all(programs)
    return totals[Outcome.PASSED] > 0 and totals[Outcome.FAILED] == 0


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
