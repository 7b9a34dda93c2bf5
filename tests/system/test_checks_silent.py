"""Correct code stays silent with every check set to stop, and gives the right answer."""
from pathlib import Path

import pytest
from checking import WAYS, read_programs, run, source_of

CORRECT = read_programs("correct.txt")
TARGETS = {
    "arm": "-marm -march=armv7ve+simd -mfloat-abi=hard",
    "thumb": "-mthumb -march=armv7ve+simd -mfloat-abi=hard",
    "soft arm": "-marm",
    "soft thumb": "-mthumb",
}


@pytest.mark.parametrize("way", ["arm", "thumb", WAYS[-1]])
@pytest.mark.parametrize("name", CORRECT)
def test_correct(folder, name, way):
    done = run(folder, source_of(CORRECT[name][0], way), way, "--check=all=stop")
    assert (done.stderr, done.returncode) == ("", 42)


@pytest.mark.parametrize("level", ["-O0", "-O1", "-O2", "-O3", "-Os"])
@pytest.mark.parametrize("target", TARGETS)
def test_a_compilers_listing_taken_for_hand_written(folder, target, level):
    gcc = ["arm-none-eabi-gcc", *TARGETS[target].split()]
    source = Path(__file__).parent / "checks" / "idioms.c"
    assert folder.command(*gcc, level, "-w", "-S", source, "-o", "p.s").returncode == 0
    program = "p.elf" if "soft" in target else "p.s"
    if "soft" in target:
        built = folder.command(*gcc, "-g", "--specs=rdimon.specs", "p.s", "-o", program)
        assert built.returncode == 0, built.stderr
    done = folder.armlet("run", "--check=all=stop", program)
    assert (done.stderr, done.stdout, done.returncode) == ("", "2.5 1099511627776\n", 0)
