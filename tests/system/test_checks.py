"""Each check fires once, on the right line, and names the earlier line that did the damage."""
import pytest
from checking import WAYS, marked, messages, read_programs, run, source_of
from debugging import debug, values

MISTAKES = read_programs("mistakes.txt")
# One for each check, which can go on to a normal end if the check lets it.
SURVIVABLE = {
    "a return to other code": 139,
    "r4 changed every time": 139,
    "a load from below sp": 139,
    "a double with sp odd": 135,
    "a counter in r2": 139,
    "a local is left unset late": 139,
    "a long loop goes one too far": 139,
    "a format with no zero": 139,
    "udiv by zero late": 136,
    "a misaligned word late": 135,
    "a store to code": 139,
    "main runs off its end": 139,
}


def reports(done):
    return [message for message in messages(done.stderr) if message.kind != "note"]


@pytest.mark.parametrize(
    "name, way",
    [
        (name, way)
        for name in MISTAKES
        for way in WAYS[:3]
        if "stock" not in way or MISTAKES[name][-1] != "own"
    ],
)
def test_mistake(folder, name, way):
    program, check, status, words, *_ = MISTAKES[name]
    source = source_of(program, way)
    done = run(folder, source, way)
    found = [(message.line, message.check) for message in reports(done)]
    assert found == [(*marked(source, "@here"), check)], done.stderr
    notes = {message.line for message in messages(done.stderr) if message.kind == "note"}
    assert set(marked(source, "@origin")) <= notes, done.stderr
    assert words in done.stderr
    assert done.returncode == int(status), done.stderr


@pytest.mark.parametrize("name", SURVIVABLE)
def test_levels_and_waivers(folder, name):
    program, check, *_ = MISTAKES[name]
    source = source_of(program, "arm")
    routine = "f" if "\nf:" in source else "main"
    built = folder.armlet("build", folder.write("p.s", source), "-o", "p.elf")
    assert built.returncode == 0, built.stderr

    def outcome(*options):
        done = folder.armlet("run", *options, "p.elf")
        return [(m.kind, m.check) for m in reports(done)], done.returncode, done.stdout

    kinds, *unchecked = outcome("--check=all=off")
    assert kinds == [] and unchecked[0] < 124
    assert outcome(f"--check={check}=off") == ([], *unchecked)
    assert outcome("--check=all=stop", f"--waive={check}:{routine}") == ([], *unchecked)
    assert outcome("--check=all=warn") == ([("warning", check)], *unchecked)
    stopped = outcome("--check=all=off", f"--check={check}=stop")
    assert stopped[:2] == ([("error", check)], SURVIVABLE[name])


def test_a_waiver_covers_one_routine(folder):
    program = "ENTER; bl f; bl g; LEAVE; f: add r4, #1; bx lr; g: add r5, #1; bx lr @here"
    source = source_of(program, "arm")
    done = run(folder, source, "arm", "--waive=callee-saved:f")
    assert [message.line for message in reports(done)] == marked(source, "@here")


def test_a_careless_routine_does_not_put_the_blame_on_its_callers(folder):
    program = "CALLS_F; f: push {r3, lr}; bl g; pop {r3, pc}; g: add r9, #1; bx lr @here"
    source = source_of(program, "arm")
    done = run(folder, source, "arm")
    assert [message.line for message in reports(done)] == marked(source, "@here")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_only_the_assembly_is_judged_beside_c(folder, way, level):
    caller = folder.write(
        "caller.c",
        """
        int f(int), zero;
        int twice(int n) { volatile int unset; return unset == 12345 ? n / zero : 2 * n; }
        int main(void) { for (int i = 5000; i >= 0; i--) f(i); return 0; }
        """,
    )
    program = """f: push {r4, lr}; bl twice; cmp r0, #0; addeq r10, #1 @origin; pop {r4, pc} @here
        .global f; .type f, %function"""
    source = source_of(program, way).replace(".global main;", "")
    done = run(folder, source, way, others=(caller, level))
    found = [(message.line, message.check) for message in messages(done.stderr)]
    assert found == [(*marked(source, "@here"), "callee-saved"), (*marked(source, "@origin"), "")]
    assert "called from main (caller.c:3)" in done.stderr


@pytest.mark.parametrize(
    "way, program, words",
    [
        ("thumb", "ENTER; ldr r0, =to + 1; blx r0 @here; LEAVE; .arm; to: bx lr", "to is ARM code"),
        ("thumb", "ENTER; bl to @here; LEAVE; .arm; to: bx lr", ".type to, %function"),
        ("arm", "ENTER; bl to @here; LEAVE; .thumb; to: bx lr", "to is Thumb code"),
        ("arm", "ENTER; ldr r0, =to; blx r0 @here; LEAVE; .thumb; to: bx lr", ".type to"),
        ("thumb", "ENTER; adr lr, back; b f; back: LEAVE; f: bx lr @here", "label + 1"),
        ("arm", "ENTER; blx to; LEAVE; .thumb; .thumb_func; to: mov pc, lr @here", "use bx"),
        ("arm", "main: mov r0, #0; .thumb; nop @here; bx lr", "only the assembler"),
        ("thumb", "HOT; f: cmp r0, #0; bne 1f; b to @here; 1: bx lr; .arm; to: bx lr", "ARM code"),
    ],
)
def test_code_entered_in_the_wrong_state(folder, way, program, words):
    source = source_of(program, way)
    done = run(folder, source, way)
    assert [message.line for message in reports(done)] == marked(source, "@here"), done.stderr
    assert words in done.stderr and done.returncode == 132


def test_a_thumb_library_entering_an_untyped_main_is_not_blamed(folder):
    done = run(folder, ".global main\nmain: mov r0, #0\nbx lr\n", "stock")
    assert done.stderr.startswith("p.s:2: error: main is ARM code, but would be run as Thumb")
    assert ".type main, %function" in done.stderr


@pytest.mark.parametrize("name", ["r4 changed late", "a local is left unset late"])
def test_the_debugger_halts_on_the_instruction(folder, name):
    program, check, *_ = MISTAKES[name]
    source = source_of(program, "arm")
    said = debug(folder, source, "continue; info line *$pc; print $r6", f"--check={check}=stop")
    assert f"Line {marked(source, '@here')[0]} of" in said and values(said) == ["0"], said


@pytest.mark.parametrize(
    "name", ["r1 handed to a tail call", "a local is printed", "r4 changed late", "sdiv by zero"]
)
def test_no_warning_repeats_on_replay(folder, name):
    program, check, *_ = MISTAKES[name]
    commands = "break exit; continue; reverse-continue; continue; continue; continue"
    said = debug(folder, source_of(program, "arm"), commands)
    assert said.count(f"[{check}]") == 1 and "exited normally" in said, said


@pytest.mark.parametrize("way", WAYS[:2])
def test_the_entry_point_runs_on_into_a_routine(folder, way):
    program = ".thumb_func;" * (way == "thumb") + "_start: bl f; mov r1, #1; f: bx lr @here"
    source = source_of(program, way).replace(".global main", ".global _start")
    done = run(folder, source, way)
    assert [message.line for message in reports(done)] == marked(source, "@here")
    assert "_start ran on into f" in done.stderr and done.returncode == 139


def test_callers_that_inherit_a_wrong_sp_point_to_its_cause(folder):
    program = """CALLS_F; f: push {r4, lr}; bl g; pop {r4, pc} @here
        g: mov r0, #1; push {r0, r1} @origin; bx lr"""
    source = source_of(program, "arm")
    found = messages(run(folder, source, "arm").stderr)
    assert [message.check for message in found] == ["stack-balance", "", "return", ""]
    assert [message.line for message in found[1:3]] == [
        *marked(source, "@origin"),
        *marked(source, "@here"),
    ]
    assert found[3].line == found[1].line
