"""The command line, and the options of `armlet run`."""
import os
import re

import pexpect
import pytest
from conftest import ARMLET, ROOT

COUNT = """
    _start: mov r0, #5
            mov r7, #1
            svc #0
    """
MISALIGNED = """
    .data
    .byte 1
    word: .word 42
    .text
    fetch: ldr r0, =word
           ldr r0, [r0]
           bx lr
    main:  push {r4, lr}
           bl fetch
           pop {r4, pc}
    """
SHOW = """
    #include <stdio.h>
    int main(int argc, char **argv, char **envp) {
        while (*argv) printf("[%s]", *argv++);
        while (*envp) printf("{%s}", *envp++);
    }
    """


def commands(folder):
    return re.findall(r"^  ([a-z]+)  ", folder.armlet("--help").stdout, re.M)


def test_every_command_has_help(folder):
    assert {"run", "build", "debug", "gdbserver", "test", "grade", "map"} == set(commands(folder))
    for command in commands(folder):
        run = folder.armlet(command, "--help")
        assert (run.returncode, run.stderr) == (0, "")
        assert run.stdout.startswith(f"Usage: armlet {command} ")
        assert max(map(len, run.stdout.splitlines())) <= 100
        assert folder.armlet("help", command).stdout == run.stdout


def test_version(folder):
    assert re.fullmatch(r"armlet \d+\.\d+\.\d+\n", folder.armlet("--version").stdout)
    assert folder.armlet("run", "--version").stdout == folder.armlet("--version").stdout


@pytest.mark.parametrize(
    "words, said",
    [
        ("", "a command is missing"),
        ("walk", "there is no command 'walk'"),
        ("p.s", "armlet run p.s"),
        ("run", "a file name is missing"),
        ("run absent.elf", "absent.elf"),
        ("run p.s 12", "p.s -- 12"),
        ("run p.elf 12", "p.elf -- 12"),
        ("run p.s --verbose", "arguments go after --"),
        ("run p.s --stack-size", "--stack-size"),
        ("run p.s --stack-size lots", "--stack-size: 'lots' is not a size"),
        ("run p.s --stack-size 1", "at least 4K"),
        ("run p.s --heap-size 4G", "under 4G"),
        ("run p.s --max-instructions -1", "not a count"),
        ("run p.s --max-instructions 0", "at least 1"),
        ("run p.s --check align", "NAME=off"),
        ("run p.s --check allign=off", "choose from align, readonly"),
        ("run p.s --check align=on", "off, warn or stop"),
        ("run p.s --waive align", "CHECK:ROUTINE"),
        ("run p.s --waive align:absent", "no routine named 'absent'"),
        ("run p.s --map 0xffffff00:4K", "past the top"),
        ("run p.s --allow-dir absent", "'absent' is not a folder"),
        ("run p.s --env =1", "NAME=VALUE"),
        ("run p.s --trace=all", "--trace=calls"),
        ("run p.s --cflags '", "quotation mark"),
        ("run p.s p.s --raw 0", "--raw takes one file"),
    ],
)
def test_usage_error(folder, words, said):
    folder.write("p.s", COUNT)
    run = folder.armlet(*words.split())
    assert (run.returncode, run.stdout) == (125, "")
    assert run.stderr.startswith("armlet: ") and said in run.stderr


def test_arguments_and_environment_arrive_as_bytes_in_any_locale(folder):
    folder.write("show.c", SHOW)
    assert folder.armlet("run", "show.c").stdout == "[show]"
    run = folder.armlet(
        *["run", "--env", "A=1", "show.c", "--env=B=é\udcff", "--env", "A=2", "--env", "MINE"],
        *["--", "--help", "", "-O2", "--", "é\udcff"],
        env={**os.environ, "LC_ALL": "C", "MINE": "yes"},
    )
    assert run.stdout == "[show][--help][][-O2][--][é\udcff]{A=2}{B=é\udcff}{MINE=yes}"


def test_the_limit_is_exact(folder):
    folder.write("p.s", "start: mov r0, #0\n1: add r0, r0, #1\nb 1b\n")
    counts = []
    for limit in (1_000_000, 1_000_002):
        run = folder.armlet("run", "p.s", "--max-instructions", limit, "--registers", "--stats")
        assert run.returncode == 124
        assert re.search(rf"^instructions +{limit:,}$", run.stderr, re.M)
        counts.append(int(re.search(r"^r0 +\S+ +(\d+)", run.stderr, re.M)[1]))
    assert counts[1] == counts[0] + 1


@pytest.mark.parametrize(
    "options, status, said",
    [
        ("", 135, "error"),
        ("--check align=warn", 42, "warning"),
        ("--check ALIGN=Off", 42, None),
        ("--check all=off", 42, None),
        ("--check all=off,align=stop", 135, "error"),
        ("--check align=off --check all=warn", 42, "warning"),
        ("--waive align:fetch", 42, None),
        ("--waive all:fetch", 42, None),
        ("--waive align:main", 135, "error"),
    ],
)
def test_check_settings(folder, options, status, said):
    run = folder.armlet("run", folder.write("p.s", MISALIGNED), *options.split())
    assert run.returncode == status
    assert f"p.s:6: {said}" in run.stderr if said else run.stderr == ""


def test_stack_and_heap_sizes(folder):
    source = """
        #include <stdlib.h>
        int main(void) { volatile char local[100000]; local[0] = 0; return !malloc(2 << 20); }
        """
    folder.write("p.c", source)
    assert folder.armlet("run", "p.c").returncode == 0
    assert folder.armlet("run", "p.c", "--heap-size", "1M").returncode == 1
    assert "all 64 KiB" in folder.armlet("run", "p.c", "--stack-size=64k").stderr


def test_map_adds_memory(folder):
    folder.write(
        "p.s", "main: ldr r1, =0xff200ffc\nmov r0, #9\nstr r0, [r1]\nldr r0, [r1]\nbx lr\n"
    )
    assert folder.armlet("run", "p.s", "--map", "0xff200000:4K").returncode == 9
    assert folder.armlet("run", "p.s", "--map", "0xff200000:4092").returncode == 139


@pytest.mark.parametrize("cap", ["unlimited", "1000000"])
@pytest.mark.parametrize("start", [0x20000000, 0xFF200000, 0xFFFFF000])
def test_a_hot_loop_ends_at_the_edge_of_added_memory(folder, start, cap):
    fill = f"main: ldr r1, ={start}\nagain: mov r0, #9\nstrb r0, [r1], #1\nb again\n"
    folder.armlet("build", folder.write("p.s", fill), "-o", "p", check=True)
    capped = ["sh", "-c", f'ulimit -v {cap}; exec "$@"', "sh"]
    run = folder.command(*capped, ARMLET, "run", "p", "--map", f"{start:#x}:4000")
    assert run.returncode == 139
    assert f"{start + 4000:#010x}" in run.stderr


def test_hot_code_and_its_variables_can_change_under_readonly_off(folder):
    """The mov alternates between 1 and 0, a thousand passes at a time."""
    folder.write(
        "p.s",
        """
        main:    mov r3, #10
        outer:   mov r2, #1000
        patched: mov r1, #1
                 ldr r0, total
                 add r0, r0, r1
                 str r0, total
                 subs r2, r2, #1
                 bne patched
                 ldr r1, patched
                 eor r1, r1, #1
                 str r1, patched
                 subs r3, r3, #1
                 bne outer
                 bx lr
        total:   .word 0
        """,
    )
    assert folder.armlet("run", "p.s", "--check", "readonly=off").returncode == 5000 % 256


def test_allow_dir(folder, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (elsewhere / "data").write_text("x")
    folder.write(
        "p.c", '#include <stdio.h>\nint main(int c, char **v) { return !fopen(v[1], "r"); }'
    )
    assert folder.armlet("run", "p.c", "--", elsewhere / "data").returncode == 1
    allowed = folder.armlet("run", "p.c", "--allow-dir", elsewhere, "--", elsewhere / "data")
    assert allowed.returncode == 0


def test_raw_binary_and_entry(folder):
    words = [0xE3A00003, 0xE2800004, 0xE3A07001, 0xEF000000]  # r0 = 3; r0 += 4; exit
    folder.write("p.bin", bytes(4) + b"".join(word.to_bytes(4, "little") for word in words))
    assert folder.armlet("run", "--raw", "0x1000", "--entry", "0x1004", "p.bin").returncode == 7


def test_a_raw_binary_may_end_at_a_branch_to_itself(folder):
    run = folder.armlet("run", "--raw", "0x1000", folder.write("p.bin", b"\xfe\xff\xff\xea"))
    assert run.returncode == 0 and "halts here" in run.stderr


@pytest.mark.parametrize(
    "order", ["main.c twice.s b.c", "main.c -lm b.c twice.s", "main.c twice.s -lc b.c"]
)
def test_every_source_of_a_stock_build_is_the_users(folder, order):
    folder.write(
        "main.c",
        """
        #include <math.h>
        #include <stdio.h>
        int twice(int), bump(int);
        int main(int count) { return printf("%d", twice(bump(cbrt(count)))) < 0; }
        """,
    )
    folder.write("b.c", "int bump(int x) { return x + 1; }")
    folder.write("twice.s", ".global twice\ntwice: add r0, r0, r0\nbx lr\n")
    folder.command("arm-none-eabi-gcc", "-g", "--specs=rdimon.specs", *order.split(), "-lm")
    trace = folder.armlet("run", "a.out", "--trace").stderr
    assert all(f"{name}:" in trace for name in ("main.c", "b.c", "twice.s"))


def test_flags_reach_the_tools(folder):
    folder.write("my headers/two.h", "#define TWO 2\n")
    folder.write("my headers/four.inc", ".equ FOUR, 4\n")
    folder.write(
        "a.s", '.include "four.inc"\n.global rest\nrest: ldr r0, =FOUR + EIGHT + SIXTEEN\nbx lr\n'
    )
    source = """
        #include <two.h>
        #if defined __OPTIMIZE__ && defined __thumb__
        int rest(void);
        int main(void) { return ONE + TWO + rest(); }
        #endif
        """
    folder.write("p.c", source)
    as_gcc = ["-O2", "-mthumb", "-DONE=1", "-I", "my headers", "-Wa,--defsym,EIGHT=8", "-lm"]
    assert folder.armlet("run", *as_gcc, "-Wl,--defsym=SIXTEEN=16", "p.c", "a.s").returncode == 31
    run = folder.armlet(
        *["run", "p.c", "a.s", "--cflags", "-O2 -mthumb -DONE=1 -I'my headers'"],
        *["--asflags", "--defsym EIGHT=8 -I'my headers'", "--ldflags=--defsym=SIXTEEN=16"],
    )
    assert run.returncode == 31


@pytest.mark.parametrize("ending", ["bx lr", "bl exit", "b .", "mov r7, #1; svc #0", ""])
def test_registers_are_those_that_the_program_left(folder, ending):
    source = (
        f"main: mov r0, #0\nmvn r1, #3\nldr r2, =sum\nvmov.f64 d1, #2.5\ncmp r0, #0\n{ending}\n"
    )
    run = folder.armlet("run", "--registers", folder.write("p.s", source + ".data\nsum: .word 0\n"))
    assert (run.returncode, run.stdout) == (0, "")
    for line in [r"r1 +0xfffffffc +-4$", r"r2 .* sum$", r"cpsr .* nZCv$", r"d1 .*\(2\.5\)"]:
        assert re.search("^" + line, run.stderr, re.M), run.stderr


def test_nosys_is_told_why_it_is_silent(folder):
    folder.write("p.c", '#include <stdio.h>\nint main(void) { puts("hi"); return 3; }\n')
    folder.command("arm-none-eabi-gcc", "--specs=nosys.specs", "p.c", "-o", "p.elf", check=True)
    run = folder.armlet("run", "p.elf")
    assert (run.returncode, run.stdout) == (3, "")
    assert "nosys.specs" in run.stderr and "rdimon.specs" in run.stderr


@pytest.mark.parametrize(
    "variables, coloured",
    [({}, True), ({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)],
)
def test_colour_on_a_terminal(folder, variables, coloured):
    folder.write("p.s", MISALIGNED)
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm", **variables}
    shown = pexpect.run(f"'{ARMLET}' run p.s", cwd=folder.path, env=environment, timeout=120)
    assert b"p.s:6: " in shown
    assert (b"\x1b[" in shown) == coloured


EXAMPLES = {
    "argv.s": "argv[0] is argv\nargv[1] is two words\n",
    "linkage.s": "registers 8, memory 25, stack -2\n",
    "recursion.s": "4! = 24\n",
    "scanf_printf.s": "Numbers, then Ctrl-D: The sum is 9\n",
    "sections.s": "start 40, total 42\n",
    "sized_loads.s": "ldrb 254, ldrsb -2\nldrh 61694, ldrsh -3842\nafter strb, ldr 0x7734f0fe\n",
    "strings.s": "LOAD AND STORE has 14 characters\n",
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(folder, name):
    folder.write(name, (ROOT / "examples" / name).read_bytes())
    run = folder.armlet("run", "--check", "all=stop", name, "--", "two words", stdin="12 -3\n")
    assert (run.returncode, run.stdout, run.stderr) == (0, EXAMPLES[name], "")
