"""The benchmark's programs, and how each is compiled."""
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).parent / "programs"
ZLIB = "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil"
LIBIBERTY_FLAGS = (
    "-DHAVE_STDLIB_H",
    "-DHAVE_STRING_H",
    "-DHAVE_LIMITS_H",
    "-DSTDC_HEADERS",
    "-DHAVE_STDINT_H",
)


@dataclass(frozen=True)
class Program:
    name: str
    tuned: bool = False  # whether the interpreter was tuned on it
    borrowed: tuple[str, ...] = ()  # files from Debian's gdb-source
    flags: tuple[str, ...] = ()


def libiberty(*names: str) -> tuple[str, ...]:
    return tuple(f"libiberty/{name}.c" for name in names)


LONG = [
    Program("recursion", tuned=True),
    Program("callbacks", tuned=True),
    Program("bytes", tuned=True),
    Program("hashing", True, libiberty("sha1", "md5", "crc32"), LIBIBERTY_FLAGS),
    Program("machine", tuned=True),
    Program("orbits", tuned=True, flags=("-DSCALE=1",)),
    Program("compress", True, tuple(f"zlib/{name}.c" for name in ZLIB.split())),
    Program("containers", True, libiberty("splay-tree", "hashtab", "fibheap"), LIBIBERTY_FLAGS),
    Program("formats", tuned=True),
    Program("sorts", tuned=True),
    Program("spectrum", tuned=True, flags=("-DSCALE=1",)),
    Program("queens"),
    Program("tree"),
    Program("words"),
    Program("distance"),
    Program("integers"),
    Program("fractal", flags=("-DSCALE=1",)),
    Program("regex", False, libiberty("regex"), (*LIBIBERTY_FLAGS, "-DREGEX_MALLOC")),
    Program("demangle", False, libiberty("cp-demangle"), LIBIBERTY_FLAGS),
]
HARD_FLOAT = [Program(name, flags=("-DSCALE=25",)) for name in ("orbits", "fractal", "spectrum")]
HAND_WRITTEN = [Program(name) for name in ("hand_recursion", "hand_sort", "hand_primes")]

# ARMulator stops at ARMv5, so the A32 builds do too.
TARGETS = {
    "a32-O2": "-O2 -marm",
    "t32-O2": "-O2 -mthumb -march=armv7-a",
    "a32-O0": "-O0 -marm",
    "t32-O0": "-O0 -mthumb -march=armv7-a",
    "hard-float": "-O2 -mthumb -march=armv7-a+fp -mfloat-abi=hard",
    "neon": "-O3 -march=armv7-a+simd -mfloat-abi=hard",
    "course": "-g -marm -march=armv5te+fp -mfloat-abi=hard",
}


def source_of(program: Program) -> Path:
    return next(SOURCES.glob(f"{program.name}.[cs]"))


def compile_stock(program: Program, target: str, folder: Path) -> Path:
    """An ELF from the stock toolchain, which every simulator can run."""
    elf = folder / target / f"{program.name}.elf"
    source = source_of(program)
    if elf.exists() and elf.stat().st_mtime > source.stat().st_mtime:
        return elf
    elf.parent.mkdir(parents=True, exist_ok=True)
    gdb = folder / "gdb"
    command = ["arm-none-eabi-gcc", "-w", "--specs=rdimon.specs", *TARGETS[target].split()]
    command += [*program.flags, f"-I{gdb}/include", f"-I{gdb}/zlib", f"-I{SOURCES}", str(source)]
    command += [str(gdb / name) for name in program.borrowed]
    subprocess.run([*command, "-lm", "-o", elf], check=True)
    return elf
