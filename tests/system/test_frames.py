"""Frames and labels in real GDB, on assembly with no .type and no CFI."""
import re
from dataclasses import dataclass

import pytest
from conftest import ARMLET, ROOT
from debugging import BUILDERS, debug, in_thumb, merged, routines, values

CASES = ROOT / "tests" / "cases"
HERE = ROOT / "tests" / "system" / "frames"

# Each program's files, and the labels that its author meant as routines.
PROGRAMS = {
    "nested_frames": ([CASES / "nested_frames/prog.s"], "leaf middle outer main"),
    "recursion": ([CASES / "recursion/prog.s"], "triangle main"),
    "three_linkages": ([CASES / "three_linkages/prog.s"], "by_regs by_area by_stack main"),
    "linkages": (
        [HERE / "linkages.s"],
        "double in_register in_memory count_down framed last pops_first main",
    ),
    "thumb": ([HERE / "thumb.s"], "sum clamp main in_arm"),
    "callback": ([HERE / "callback.s"], "main compare fetch"),
    "mixed": ([HERE / "mixed.c", HERE / "mixed.s"], "in_assembly relay in_c main"),
}

LIBRARY = "(library)"


def build(folder, program, builder="armlet"):
    files = [folder.write(path.name, path.read_bytes()) for path in PROGRAMS[program][0]]
    done = folder.command(*BUILDERS[builder], *files, "-o", "prog.elf")
    assert done.returncode == 0, done.stderr
    return "prog.elf"


def run_script(folder, elf, commands):
    script = folder.write("script.gdb", "\n".join(commands))
    words = ["debug", elf, "--check", "all=off", "-nx", "--batch", "-x", script]
    return merged(folder, ARMLET, *words, timeout=600)


@dataclass
class Instruction:
    address: int
    size: int
    routine: str
    file: str
    line: int
    calls: bool
    returns: bool


def disassemble(folder, elf, routines):
    """The user's instructions by address, according to objdump and the source's comments."""
    symbols = folder.command("arm-none-eabi-nm", elf).stdout
    starts = {
        int(address, 16) & ~1: name
        for address, name in re.findall(r"(\w{8}) [tT] (\w+)", symbols)
        if name in routines
    }
    limits = f"--start-address={min(starts)}", f"--stop-address={max(starts) + 256}"
    found, file, line = {}, "", 0
    for text in folder.command("arm-none-eabi-objdump", "-dl", *limits, elf).stdout.splitlines():
        if place := re.match(r"\S*/([\w.-]+):(\d+)", text):
            file, line = place[1], int(place[2])
        elif re.match(r"\w+\(\):", text):
            file = ""
        elif (parts := re.match(r" +(\w+):\t([\w ]+)\t(\w.*)", text)) and file:
            if not (folder.path / file).exists():
                continue
            address, operation = int(parts[1], 16), parts[3]
            source = (folder.path / file).read_text().splitlines()[line - 1]
            returns = re.match(r"bx\tlr|mov\tpc, lr|pop\t.*pc|bx\tr\d$", operation)
            calls = bool(re.match(r"blx?\t", operation)) or source.endswith("@ call")
            found[address] = Instruction(
                address,
                len(parts[2].replace(" ", "")) // 2,
                starts[max(start for start in starts if start <= address)],
                file,
                line,
                calls,
                not calls and bool(returns or source.endswith("@ return")),
            )
    return found


@dataclass
class Moment:
    """About to run an instruction. `callers` has each call's moment, or None for qsort."""

    instruction: Instruction
    sp: int
    r4: int
    callers: list


def trace(folder, elf, instructions):
    """Every moment in the user's code. GDB only reads registers; the calls are matched up here."""
    show = 'printf "at %u %u %u\\n", $pc, $sp, $r4'
    breaks = [f"break *{address}" for address in instructions]
    output = run_script(
        folder, elf, [*breaks, "while $_isvoid($_exitcode)", show, "continue", "end"]
    )
    moments, callers = [], []
    for pc, sp, r4 in re.findall(r"^at (\d+) (\d+) (\d+)", output, re.M):
        instruction, last = instructions[int(pc)], moments[-1] if moments else None
        if last and last.instruction.calls:
            callers = [*callers, last]
        elif last and last.instruction.returns:
            callers = callers[:-1]
        if last and callers and (last.instruction.calls or last.callers[-1:] == [None]):
            call = callers[-1].instruction if callers[-1] else None
            if call and instruction.address == call.address + call.size:
                callers = callers[:-1]
            elif call and instruction.routine == "compare":
                callers = [*callers, None]
        moments.append(Moment(instruction, int(sp), int(r4), callers))
    return moments


def expected_backtrace(moment):
    frames = [moment, *reversed(moment.callers)]
    return [(m.instruction.routine, m.instruction.line, m.r4) if m else LIBRARY for m in frames]


def parse_backtrace(output):
    """From `frame apply all`. Each run of frames with no source becomes LIBRARY."""
    frames = []
    pattern = r"^#\d+ +(?:0x\w+ in )?(\S+) \(.*?\)(?: at \S+:(\d+))?.*\nr4 (\d+)"
    for routine, line, r4 in re.findall(pattern, output, re.M):
        frame = (routine, int(line), int(r4)) if line else LIBRARY
        if frames[-1:] != [frame] or line:
            frames.append(frame)
    return frames


def ends_until(start, moment):
    """As for `next`, except that it goes on after a jump back within the same frame."""
    depth, instruction = len(start.callers), start.instruction
    looped = (
        len(moment.callers) == depth
        and moment.instruction.routine == instruction.routine
        and moment.instruction.address <= instruction.address
        and not instruction.returns
    )
    return len(moment.callers) <= depth and not looped


def check_info_frame(moment, report):
    """The frame's return address and its caller's sp, from `info frame`, `up` and `down`."""
    call = moment.callers[-1] if moment.callers else None
    if call:
        told = re.findall(r"saved pc = (0x\w+).*?Previous frame's sp is (0x\w+)", report, re.S)
        back = call.instruction.address + call.instruction.size
        assert [(int(pc, 16), int(sp, 16)) for pc, sp in told] == [(back, call.sp)], report
        moves = re.findall(r"^(?:up|down) (\d+) (\d+)", report, re.M)
        assert [(int(pc), int(sp)) for pc, sp in moves] == [
            (back, call.sp),
            (moment.instruction.address, moment.sp),
        ], report


def probes(moments, index):
    """The commands to try at a moment, and the moment at which each should stop."""
    here = moments[index]
    depth = len(here.callers)
    returns_to_library = here.callers[-1:] in ([], [None])
    later = moments[index + 1 :]
    if not (returns_to_library and here.instruction.returns):
        after = next(m for m in later if len(m.callers) <= depth)
        in_assembly = all(m.instruction.file.endswith(".s") for m in (here, after))
        yield "next" if in_assembly else "nexti", after
        if in_assembly:
            yield "until", next(m for m in later if ends_until(here, m))
    if not returns_to_library:
        yield "finish", next(m for m in later if len(m.callers) < depth)


@pytest.mark.parametrize(
    "program, builder",
    [
        *((program, "armlet") for program in PROGRAMS),
        ("nested_frames", "gcc"),
        ("mixed", "gcc-thumb1"),
        ("callback", "linux"),
    ],
)
def test_frames_and_stepping_at_every_instruction(folder, program, builder):
    elf = build(folder, program, builder)
    instructions = disassemble(folder, elf, PROGRAMS[program][1].split())
    moments = trace(folder, elf, instructions)
    assert {m.instruction.routine for m in moments} == set(PROGRAMS[program][1].split())

    # The program is run again to the same moment for each command.
    commands = ["set confirm off", "kill"]
    for index, moment in enumerate(moments):
        address = moment.instruction.address
        visits = sum(m.instruction.address == address for m in moments[:index])
        arrive = [f"tbreak *{address}", f"ignore $bpnum {visits}", "run"]
        look = ['frame apply all printf "r4 %u\\n", $r4']
        if moment.callers and moment.callers[-1]:
            look.append("info frame")
            for move in "up", "down":
                look += [f"{move}-silently", f'printf "{move} %u %u\\n", $pc, $sp']
        commands.append("echo @@@\\n")
        for command, _ in list(probes(moments, index)) or [("echo", None)]:
            commands += [*arrive, *look, command, 'printf "stop %u %u\\n", $pc, $sp']
            look = []
    reports = run_script(folder, elf, commands).split("@@@\n")[1:]

    assert len(reports) == len(moments), reports[-1]
    for index, (moment, report) in enumerate(zip(moments, reports)):
        assert parse_backtrace(report) == expected_backtrace(moment), report
        assert "Backtrace stopped" not in report
        check_info_frame(moment, report)
        stops = re.findall(r"^stop (\d+) (\d+)", report, re.M)
        assert len(stops) == max(len(list(probes(moments, index))), 1), report
        for (command, expected), (pc, sp) in zip(probes(moments, index), stops):
            assert (int(pc), int(sp)) == (expected.instruction.address, expected.sp), (
                command,
                report,
            )


def test_both_ends_of_a_runaway_recursion_can_be_seen(folder):
    source = """
                .global main
        main:   mov     r4, #0
                bl      deeper
        deeper: push    {r4, lr}
                add     r4, r4, #1
                bl      deeper
    """
    output = debug(folder, source, "c; bt -2; frame 999; p $r4; down 2; p $r4; frame 500")
    assert routines(output) == ["deeper", "main", "main", "deeper", "<calls left out>"]
    assert values(output) == ["0", "2"]


@pytest.mark.parametrize("in_state", [str, in_thumb], ids=["arm", "thumb"])
def test_outer_frames_have_their_own_d8_to_d15(folder, in_state):
    source = """
                .fpu    vfpv3
                .global main
        main:   vmov.f64 d8, #1.0
                vmov.f32 s31, #5.0
                bl      plain
        plain:  push    {r4, lr}
                bl      late
        late:   push    {r4, lr}
                bl      early
                vmov.f64 d8, #4.0
        early:  vpush   {d8-d15}
                vmov.f64 d8, #2.0
                vmov.f32 s31, #6.0
        stop:   bx      lr
    """
    commands = "break stop; c; p $d8; p $s31" + "; up; p $d8; p $s31" * 3
    assert values(debug(folder, in_state(source), commands)) == ["2", "6"] + ["1", "5"] * 3
