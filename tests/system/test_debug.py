"""`armlet debug`, through real GDB. test_frames.py has bt, next, finish and labels."""
import os
import re

import pytest
from debugging import ASK, SUM, batch, debug, in_thumb, routines, values

BOTH_STATES = pytest.mark.parametrize("source", [SUM, in_thumb(SUM)], ids=["arm", "thumb"])

ARGUMENTS = """
    #include <stdio.h>
    int main(int argc, char **argv)
    {
        for (int i = 1; i < argc; i++)
            printf("[%s]", argv[i]);
        printf(" %d\\n", getchar());
        return argc;
    }
"""


@BOTH_STATES
def test_starts_at_main_and_reports_the_exit_code(folder, source):
    output = debug(folder, source, "p $pc; continue; p $_exitcode")
    assert values(output) == ["<main>", "7"]
    assert "total 15\n" in output and "exited with code 07" in output
    assert "warning" not in output


def test_registers_flags_and_memory(folder):
    output = debug(
        folder,
        SUM,
        "break load; continue; p $cpsr; set $d1 = 2.5; set $s0 = -1; set $cpsr = 0x80000013;"
        "set $q1.f32[3] = 8; set {int} &total = 40; stepi;"
        "p $s7; p $cpsr; p $r1; p $d1; p $s0; p $q0.f64[1]; p $fpscr;"
        "x/x 0; set {int} 0 = 1; continue",
    )
    assert values(output) == ["[ Z C ]", "8", "[ N ]", "40", "2.5", "-1", "2.5", "0"]
    assert output.count("Cannot access memory at address 0x0") == 2
    assert "total 40\n" in output


@BOTH_STATES
def test_watchpoints_stop_after_the_access(folder, source):
    output = debug(
        folder,
        source,
        "watch total; continue; continue; p $pc == &leave; p total; delete; rwatch total; continue;"
        "p $r2; delete; awatch total; continue; p total; continue; p total",
    )
    assert values(output) == ["1", "3", "3", "6", "6"]
    assert "Old value = 1\nNew value = 3" in output


@pytest.mark.parametrize(
    "reader", ["bl printf", "bl puts", "mov r1, r0\nmov r0, #1\nmov r2, #3\nmov r7, #4\nsvc 0"]
)
def test_a_read_watchpoint_sees_the_host_in_both_directions(folder, reader):
    source = f""".data\nword: .asciz "@@\\n"\nother: .word 0\n.text
        main: push {{r7, lr}}\nldr r0, =word\n{reader}\nnop\ndone: mov r0, #0\npop {{r7, pc}}\n"""
    commands = (
        "rwatch other; rwatch word[1]; continue; delete 2; tbreak done; continue; rwatch word[1];"
        "reverse-continue; delete; continue"
    )
    output = debug(folder, source, commands)
    assert output.count("Value = 64 '@'") == output.count("Value = ") == 2
    assert output.count("@@\n") == 1 and "exited normally" in output


def test_a_backtrace_ends_cleanly_in_a_program_with_no_symbols(folder):
    folder.write("prog.s", ".global _start\n_start: bl inner\nb .\ninner: bx lr\n")
    folder.command("arm-none-eabi-gcc", "-nostdlib", "-s", "prog.s", "-o", "prog")
    folder.command("arm-none-eabi-objcopy", "-O", "binary", "prog", "raw")
    for name, words in ("prog", []), ("raw", ["--raw", "0x8000", "--entry", "0x8000"]):
        output = debug(folder, None, "stepi; bt", *words, name=name)
        assert routines(output) == ["??", "??", "<loader>"] and "#1  0x00008004" in output
        assert "Backtrace stopped" not in output


@BOTH_STATES
def test_a_case_is_the_caller_of_its_routine_and_the_end_of_the_run(folder, source):
    folder.write("cases/one.ini", "[case]\ncall = bump\n[set]\nr0 = 5\n[expect]\nr0 = 5\n")
    output = debug(folder, source, "bt; finish; continue; continue", "--case", "cases/one.ini")
    assert routines(output) == ["bump", "<test case>"] and values(output) == ["5"]
    assert "bump has returned" in output and "exited normally" in output
    assert "Backtrace stopped" not in output and "error" not in output


def test_conditions_and_steps_are_the_stubs_work(folder):
    output = debug(
        folder,
        SUM,
        "break store if $r4 % 2 == 0 && total > 2; set debug remote 1; continue;"
        "set debug remote 0; p $r4",
    )
    assert values(output) == ["4"]
    assert output.count("Packet received: T05") == 1

    one_line = "int main(void)\n{\nfor (volatile int i = 0; i < 9999; i++);\nreturn 0;\n}\n"
    output = debug(folder, one_line, "next; set debug remote 1; next", name="loop.c")
    assert "4\treturn 0;" in output
    assert output.count("Packet received: T05") < 20


@pytest.mark.parametrize("state", ["-marm", "-mthumb"])
def test_a_long_line_is_left_by_paths_that_it_had_not_taken(folder, state):
    source = """
        volatile int i, seen;
        void late(void) { seen = i; }
        int main(void)
        {
            for (i = 0; i < 99999; i++) { if (i == 30000) late(); if (i == 60000) goto out; }
            i = -1;
        out:
            return 0;
        }
    """
    commands = "break 5; continue; delete; step; p i; finish; next; p i"
    output = debug(folder, source, commands, f"--cflags={state}", name="prog.c")
    assert values(output) == ["30000", "60000"] and "late () at prog.c:2" in output
    assert re.search(r"^[578]\t", output.split("$1")[1], re.M) and "i = -1" not in output


def test_until_leaves_a_loop_that_recurses_in_the_frame_where_it_began(folder):
    source = """
        main:   mov     r0, #9
        walk:   push    {r4, lr}
                movs    r4, r0
                beq     out
        child:  sub     r0, r4, #1
                bl      walk
                subs    r4, r4, #1
        test:   bne     child
        out:    pop     {r4, pc}
    """
    commands = "tbreak test if $r4 == 8; continue; set $was = $sp; until; p $pc == &out"
    assert values(debug(folder, source, f"{commands}; p $sp == $was")) == ["1", "1"]


def test_a_false_condition_does_not_hide_a_watchpoint(folder):
    output = debug(folder, SUM, "break store if $r4 == 99; watch total; continue; p total")
    assert values(output) == ["1"]


def test_many_breakpoints_and_watchpoints(folder):
    source = ".data\ntable: .space 400\n.text\nmain: ldr r1, =table\n" + "nop\n" * 300
    source += "str r1, [r1, #396]\nmov r0, #0\nbx lr\n"
    points = [f"hbreak *main + {4 * i} if $r1 == 1" for i in range(1, 300)]
    points += [f"watch ((int *) &table)[{i}]" for i in range(100)]
    folder.write("points.gdb", "\n".join([*points, "continue", "p $pc"]))
    assert values(debug(folder, source, "source points.gdb")) == [f"<main+{4 * 302}>"]


@BOTH_STATES
def test_running_backwards(folder, source):
    output = debug(
        folder,
        source,
        "tbreak done; continue; reverse-next; p $r1; watch total; reverse-continue;"
        "p $pc == &store; p total; delete; reverse-finish; p $pc == &call; p $r4;"
        "tbreak back if $r4 == 2; reverse-continue; p total; reverse-step; p $pc == &leave;"
        "reverse-continue; p $pc; continue",
    )
    assert values(output) == ["15", "1", "10", "1", "5", "3", "1", "<main>"]
    assert "No more reverse-execution history" in output
    assert output.count("total 15") == 1 and "exited with code 07" in output


def test_replay_reads_nothing_again_and_watches_scanf(folder):
    output = debug(
        folder,
        ASK,
        "watch second; continue; p second; tbreak done; continue; reverse-continue; p second; bt;"
        "delete; reverse-continue; p first; continue",
        stdin="3 4 5 6",
    )
    assert values(output) == ["4", "0", "0"]
    assert re.search(r"#\d+ .* main \(\) at prog.s:19", output)
    assert output.count("Number? ") == 2 and re.findall(r"sum \d+", output) == ["sum 7"]


def test_an_edit_in_the_past_makes_a_new_future_from_the_same_input(folder):
    folder.write("in.txt", "3 4 5 6")
    output = debug(
        folder,
        ASK,
        "break done; continue; tbreak half; reverse-continue; set var first = 30; continue;"
        "reverse-continue; continue; p first",
        "--input=in.txt",
    )
    assert re.findall(r"sum \d+", output) == ["sum 7", "sum 34"]
    assert values(output) == ["30"]


def test_files_and_the_heap_go_back_too(folder):
    folder.write("data.txt", "10 20 30")
    source = """
        #include <stdio.h>
        #include <stdlib.h>
        int main(void)
        {
            int a, *b = malloc(4);
            FILE *file = fopen("data.txt", "r");
            fscanf(file, "%d", &a);
            fscanf(file, "%d", b);
            fclose(file);
            printf("sum %d\\n", a + *b);
            free(b);
            return 0;
        }
    """
    commands = "tbreak 12; continue; tbreak 8; reverse-continue; set var a = 1; continue"
    output = debug(folder, source, commands, name="prog.c")
    assert re.findall(r"sum \d+", output) == ["sum 30", "sum 21"]
    assert "exited normally" in output


@BOTH_STATES
def test_a_call_from_gdb_leaves_frames_and_history_sound(folder, source):
    output = debug(
        folder,
        source,
        "tbreak store if $r4 == 2; continue; p bump(100); bt; reverse-stepi; p total; stepi;"
        "p total; p $pc == &store; finish; p $pc == &back; continue",
    )
    assert values(output)[:4] == ["101", "1", "101", "1"]
    assert values(output)[-1] == "1"
    assert routines(output) == ["bump", "main"]
    assert "total 15" in output and "warning" not in output


def test_stopping_inside_a_call_and_forcing_a_return(folder):
    output = debug(
        folder,
        SUM,
        "tbreak again; continue; tbreak store; p bump(100); bt; continue; p $pc == &again;"
        "tbreak store; continue; return; bt; continue",
    )
    assert "#1  <function called from gdb>\n#2  main" in output
    assert values(output) == ["1"]
    assert "total 114" in output and "warning" not in output


@pytest.mark.parametrize(
    "instruction, signal",
    [("ldr r0, [r4]", "SIGSEGV"), ("ldm r5, {r0, r1}", "SIGBUS"), ("udf #0", "SIGILL")],
)
def test_a_fault_is_explained_and_can_be_left_backwards(folder, instruction, signal):
    source = f"main: mov r4, #0\nadd r5, pc, #1\nfault: {instruction}\nbx lr\n"
    explanation = folder.armlet("run", folder.write("prog.s", source)).stderr
    output = debug(
        folder, source, "continue; p $pc == &fault; reverse-stepi; p $pc; continue; continue"
    )
    assert "prog.s:3: error" in explanation and output.count(explanation) == 2
    assert values(output) == ["1", "<main+4>"]
    assert f"received signal {signal}" in output and f"terminated with signal {signal}" in output


def test_a_mended_fault_goes_on(folder):
    source = "main: mov r1, #0\nldr r0, [r1]\nmov r0, #3\nbx lr\n"
    assert "exited with code 03" in debug(folder, source, "continue; set $r1 = $pc; continue")


def test_a_warning_shows_once_and_a_check_can_stop(folder):
    source = "main: push {lr}\nbl spoil\npop {pc}\nspoil: mov r0, #0\nmov r5, #1\nout: bx lr\n"
    output = debug(folder, source, "tbreak 3; continue; reverse-continue; continue")
    assert output.count("prog.s:6: warning") == 1
    output = debug(folder, source, "continue; p $pc == &out", "--check", "callee-saved=stop")
    assert "[callee-saved]" in output and values(output) == ["1"]


def test_a_halt_and_a_bkpt_stop_with_the_registers_in_view(folder):
    source = "_start: mov r2, #5\nbkpt\nmov r2, #6\nb .\n"
    output = debug(folder, source, "continue; p $r2; continue; p $r2; continue")
    assert values(output) == ["5", "6"]
    assert "exited normally" in output


def test_the_instruction_limit_stops_the_program(folder):
    assert "SIGXCPU" in debug(folder, SUM, "continue", "--max-instructions", "20")


def test_run_again_with_arguments_and_input(folder):
    folder.write("a.txt", "A")
    folder.write("b c.txt", "B")
    commands = "continue; run; run 'x y' '' < 'b c.txt'; run < gone; run > out; run <a.txt"
    output = debug(folder, ARGUMENTS, commands, "--input=a.txt", "--", "one", name="prog.c")
    runs = re.findall(r"^\[.*\] \d+$", output, re.M)
    assert runs == ["[one] 65", "[one] 65", "[x y][] 66", "[one] 65"]
    assert "cannot read the input gone" in output and "cannot redirect output" in output


def test_load_kill_and_detach(folder):
    output = debug(
        folder,
        SUM,
        "break done; continue; load; p total; continue; kill; run; delete; run;"
        "tbreak back; run; detach",
    )
    assert values(output) == ["0"] and "killed]" in output and "detached]" in output
    assert output.count("total 15") == 5 and "warning" not in output


def test_pictures(folder):
    output = debug(folder, SUM, "break store; continue; stack; map; monitor nonsense; kill; stack")
    in_order = r"main.*saved r4.*bump.*\.data.*\.text.*monitor stack.*The program is not running"
    assert re.search(in_order, output.split("Breakpoint 1,")[1], re.S)


def test_the_m_profile_has_its_own_registers(folder):
    folder.write("prog.c", "int main(void) { return 4; }")
    flags = ["-g", "-mcpu=cortex-m4", "--specs=rdimon.specs"]
    assert folder.command("arm-none-eabi-gcc", *flags, "prog.c", "-o", "prog").returncode == 0
    output = debug(folder, None, "p $xpsr; p $msp == $sp; p $control; continue", name="prog")
    assert re.fullmatch(r"\[.* T \]", values(output)[0]) and values(output)[1:] == ["1", "0"]
    assert "exited with code 04" in output


@pytest.mark.parametrize("linking", ["-static", "-pie"])
def test_linux_programs(folder, linking):
    folder.write("prog.c", ARGUMENTS)
    built = folder.command("arm-linux-gnueabihf-gcc", "-g", linking, "prog.c", "-o", "prog")
    assert built.returncode == 0
    commands = "break getchar; continue; bt; up; p argv[1]; reverse-continue; delete; run"
    output = debug(folder, None, commands, "--", "word", name="prog", stdin="A")
    assert re.search(r"#1 .* main \(argc=2, .*prog.c:6", output)
    assert values(output)[0].endswith('"word"')
    assert "[word] 65" in output and "exited with code 02" in output


def test_odd_names_and_nothing_left_behind(folder):
    temporary = folder.path / ('a "long" folder\'s: name ' * 6).strip()
    temporary.mkdir()
    name = "my 'first' $prog.s"
    saved = b"\xef\xbb\xbf" + SUM.lstrip("\n").replace("\n", "\r\n").encode()
    environment = {**os.environ, "TMPDIR": str(temporary)}
    output = debug(folder, saved, "break 22; continue; p $pc == &store", name=name, env=environment)
    assert values(output) == ["1"] and f"at {name}:22" in output
    assert {file.name for file in folder.path.rglob("*")} == {name, temporary.name}


@pytest.mark.parametrize(
    "words, status, message",
    [
        (["--gdb", "no-such-gdb"], 125, "Install the package gdb-multiarch"),
        (["--gdb", "true"], 125, "ended without connecting"),
        (["--input", "missing"], 125, "cannot read the input missing"),
        (["--tui"], 125, "needs a terminal"),
        (batch("shell kill -KILL $PPID"), 137, "ended by a signal"),
        (batch("quit 3"), 3, ""),
    ],
)
def test_trouble_with_gdb(folder, words, status, message):
    done = folder.armlet("debug", folder.write("prog.s", SUM), *words)
    assert done.returncode == status and message in done.stderr


def test_no_gdb_is_installed(folder):
    folder.armlet("build", folder.write("prog.s", SUM), "-o", "prog")
    done = folder.armlet("debug", "prog", env={"PATH": str(folder.path)})
    assert done.returncode == 125 and "Install the package gdb-multiarch" in done.stderr
