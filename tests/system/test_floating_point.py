"""VFP and NEON in whole programs: what one instruction beside Unicorn cannot show."""
import shutil
from pathlib import Path

import pytest

VECTORS = Path(__file__).with_name("programs") / "vectors.c"


def run(folder, body, data="", state="arm"):
    """Runs the instructions as the body of main, which returns r0."""
    lines = [".syntax unified", f".{state}", ".global main", ".type main, %function", "main:"]
    lines += [*body.splitlines(), "bx lr", ".ltorg", ".data", ".balign 32", data, ""]
    return folder.armlet("run", folder.write("prog.s", "\n".join(lines)))


def result(folder, body, data="", state="arm"):
    done = run(folder, body, data, state)
    assert done.stderr == ""
    return done.returncode


def short_vector(folder, fpscr, instruction):
    """The registers s24-s31 after the instruction, when each sN starts as N."""
    done = run(
        folder,
        f"""
        push {{r4, r5, r6, lr}}
        vpush {{d8-d15}}
        ldr r4, =numbers
        vldm r4, {{s0-s31}}
        mov r0, #{fpscr}
        vmsr fpscr, r0
        {instruction}
        mov r0, #0
        vmsr fpscr, r0
        vstm r4, {{s24-s31}}
        vpop {{d8-d15}}
        mov r5, #8
    1:  vldm r4!, {{s0}}
        vcvt.s32.f32 s0, s0
        vmov r1, s0
        ldr r0, =format
        bl printf
        subs r5, #1
        bne 1b
        mov r0, #0
        pop {{r4, r5, r6, lr}}
        """,
        f"numbers: .float {', '.join(map(str, range(32)))}\nformat: .asciz \"%d \"",
    )
    assert (done.returncode, done.stderr) == (0, "")
    return [int(word) for word in done.stdout.split()]


@pytest.mark.parametrize(
    "fpscr, instruction, expected",
    [
        (0x030000, "vadd.f32 s24, s8, s16", [24, 26, 28, 30, 28, 29, 30, 31]),
        (0x030000, "vmul.f32 s24, s8, s2", [16, 18, 20, 22, 28, 29, 30, 31]),
        (0x030000, "vmov.f32 s30, s15", [9, 10, 26, 27, 28, 29, 15, 8]),
        (0x320000, "vneg.f32 s24, s9", [-9, 25, -11, 27, -13, 29, 30, 31]),
        (0x010000, "vmov.f64 d13, d4", [24, 25, 8, 9, 10, 11, 30, 31]),
        (0x070000, "vadd.f32 s0, s8, s9; vmov.f32 s24, s1", [1] * 8),
    ],
    ids=["vectors", "by-scalar", "wrap", "stride", "doubles", "scalar-bank"],
)
def test_short_vectors(folder, fpscr, instruction, expected):
    assert short_vector(folder, fpscr, instruction) == expected


def test_fixed_point_converts_to_nearest_in_any_mode(folder):
    body = """
        mov r0, #0xc00000
        vmsr fpscr, r0
        mvn r0, #0
        vmov s0, r0
        vcvt.f32.u32 s0, s0, #28
        vcvt.u32.f32 s0, s0
        vmov r0, s0
    """
    assert result(folder, body) == 16


@pytest.mark.parametrize("state", ["arm", "thumb"])
def test_fstmx_takes_one_more_word(folder, state):
    body = "mov r0, sp\n fstmfdx sp!, {d8-d9}\n mov r1, sp\n sub r0, r1\n fldmfdx sp!, {d8-d9}"
    assert result(folder, body, state=state) == 20


def test_the_unit_says_that_it_is_on_and_has_32_registers(folder):
    body = """
        vmrs r1, fpexc
        vmsr fpexc, r1
        vmrs r0, mvfr0
        and r0, r0, #15
        orr r0, r0, r1, lsr #24
    """
    assert result(folder, body) == 0x42


@pytest.mark.parametrize(
    "instruction, offset, status",
    [
        ("vldr d0, [r1]", 4, 0),
        ("vldr s0, [r1]", 2, 135),
        ("vstm r1, {d0-d1}", 1, 135),
        ("vld1.8 {q0}, [r1]", 1, 0),
        ("vld1.32 {q0}, [r1]", 2, 135),
        ("vst1.64 {q0}, [r1]", 4, 0),
        ("vld1.8 {q0}, [r1:128]", 16, 0),
        ("vld1.8 {q0}, [r1:128]", 8, 135),
        ("vst2.16 {d0[1], d1[1]}, [r1:32]", 2, 135),
    ],
)
def test_alignment(folder, instruction, offset, status):
    done = run(
        folder, f"ldr r1, =buffer + {offset}\n {instruction}\n mov r0, #0", "buffer: .space 64"
    )
    assert done.returncode == status
    assert ("prog.s:7:" in done.stderr) == (status != 0)


@pytest.mark.parametrize(
    "instruction, named",
    [("vmov.i8 q4, #1", "d8"), ("vswp d0, d15", "d15"), ("vld2.8 {d6, d8}, [sp]", "d8")],
)
def test_neon_must_keep_d8_to_d15(folder, instruction, named):
    setup = "push {r4, lr}\n vmov.i8 d0, #7\n mvn r0, #0\n push {r0, lr}\n push {r0, lr}"
    finish = "add sp, #16\n mov r0, #0\n pop {r4, pc}"
    done = run(folder, f"{setup}\n bl helper\n {finish}\n helper: {instruction}")
    assert "[callee-saved]" in done.stderr and named in done.stderr


def test_cryptography_is_named_as_missing(folder):
    done = run(folder, ".inst 0xf3b00302 @ aese.8 q0, q1")
    assert done.returncode == 132 and "AES" in done.stderr


@pytest.mark.skipif(not shutil.which("qemu-arm"), reason="needs qemu-arm")
@pytest.mark.parametrize("target", ["-marm -march=armv7ve+simd", "-mthumb -march=armv8-a+simd"])
def test_vectorised_c_agrees_with_qemu(folder, target):
    flags = f"{target} -mfloat-abi=hard -O3 -ffast-math --specs=rdimon.specs".split()
    built = folder.command("arm-none-eabi-gcc", *flags, VECTORS, "-lm", "-o", "vectors")
    assert built.returncode == 0, built.stderr
    expected = folder.command("qemu-arm", "vectors")
    done = folder.armlet("run", "vectors")
    assert expected.returncode == 0 and expected.stdout
    assert (done.returncode, done.stdout, done.stderr) == (0, expected.stdout, "")
