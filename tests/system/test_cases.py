"""`armlet test`: how a case is judged, and how the result is reported."""
import json
import os
import shutil

import junitparser
import pytest
import tap.parser
from conftest import ARMLET
from submissions import doubler, doubling_suite, program, results, summaries

AWKWARD = '=a,"b" <&> # TODO\n\x1b[2J\udcff\uffff\''


def reproduce(folder, case, *commands):
    """Runs a report's command through the shell, as its reader would."""
    path = f"{ARMLET.parent}{os.pathsep}{os.environ['PATH']}"
    line = case["reproduce"] + " --batch --nx" + "".join(f" -ex '{c}'" for c in commands)
    done = folder.command("sh", "-c", line, env={**os.environ, "PATH": path})
    return done.stdout + done.stderr


def test_status_and_text(folder):
    doubling_suite(folder)
    assert folder.armlet("test", "cases", folder.write("right.s", doubler())).returncode == 0
    done = folder.armlet("test", "cases", folder.write("square.s", doubler("mul r1, r1, r1")))
    assert (done.returncode, done.stderr) == (1, "")
    for part in ['"21\\n"', 'expected  "42\\n"', 'got       "441\\n"', "1 of 2 cases passed"]:
        assert part in done.stdout
    done = folder.armlet("test", "cases", folder.write("broken.s", doubler("dbl r1")))
    assert done.returncode == 1 and "broken.s:9" in done.stdout
    assert sorted(os.listdir(folder.path)) == ["broken.s", "cases", "right.s", "square.s"]


def test_an_exit_status_counts_only_on_request_and_is_no_fault(folder):
    for name, settings in [("any", ""), ("same", "status = 139"), ("other", "status = 0")]:
        folder.write(f"cases/{name}.out", "")
        folder.write(f"cases/{name}.ini", settings)
    assert summaries(folder, folder.write("exits.s", program("mov r0, #139"))) == {
        "any": "passed",
        "other": "wrong exit status",
        "same": "passed",
    }
    cases = results(folder, folder.write("faults.s", program("mov r0, #0\nldr r0, [r0]")))
    assert {case["result"] for case in cases.values()} == {"fault"}
    assert "faults.s:4: error" in cases["same"]["details"]


def test_a_suite_can_make_a_warning_fail(folder):
    doubling_suite(folder)
    folder.write("cases/21.ini", "[checks]\ndiv-zero = fail\n")
    step = "mov r2, #0; udiv r2, r1, r2; add r1, r1, r1"
    cases = results(folder, folder.write("a.s", doubler(step)))
    assert [case["result"] for case in cases.values()] == ["passed", "warning"]
    assert all("[div-zero]" in case["warnings"][0] for case in cases.values())


@pytest.mark.parametrize("ending", ["bx lr", "end: b end", "", "mov r7, #1\nsvc 0", "bl exit"])
def test_an_answer_in_registers_however_the_program_ends(folder, ending):
    label = "main:" if "b" in ending.split(":")[0] else ""
    body = "ldr r3, =x\nldr r2, [r3]\nadd r2, r2, r1\nstr r2, [r3, #4]"
    folder.write("a.s", f".data\nx: .word 1\nsum: .word 0\n.text\n{label}\n{body}\n{ending}\n")
    setting = "[set]\nr1 = 40\nx = 2\n[expect]\n"
    folder.write("cases/right.ini", setting + "r2 = 42\nsum = 42\n")
    folder.write("cases/wrong.ini", setting + "r2 = 41\n")
    folder.write("cases/lacks.ini", setting + "total = 42\n")
    folder.write("cases/small.ini", "[set]\nx = 1, 2\n[expect]\nr2 = 0\n")
    cases = results(folder, "a.s")
    assert cases["right"]["passed"]
    assert "r2: expected 41 (0x00000029), got 42" in cases["wrong"]["details"]
    assert "no label total" in cases["lacks"]["details"]
    assert "room for 4" in cases["small"]["details"]


@pytest.mark.parametrize(
    "name, source, summary",
    [
        ("local.s", "abs: cmp r0, #0\nrsblt r0, r0, #0\nmov pc, lr\n", "passed"),
        ("second.s", "other: bx lr\nabs: push {lr}\nneg r0, r0\npop {pc}\n", "passed"),
        ("thumb.s", ".thumb\nabs: neg r0, r0\nbx lr\n", "passed"),
        ("plain.c", "int abs(int x) { return x < 0 ? -x : x; }\n", "passed"),
        ("wrong.s", "abs: bx lr\n", "wrong register or memory"),
        ("zeros.s", "abs: sub r0, r4, r0\nbx lr\n", "wrong register or memory"),
        ("halts.s", "abs: neg r0, r0\nb .\n", "the routine did not return"),
        ("no-return.s", "abs: neg r0, r0\n", "the routine did not return"),
        ("library.s", "main: b abs\n", "a label is missing or too small"),
    ],
)
def test_calling_a_routine_with_no_main(folder, name, source, summary):
    folder.write("cases/a.ini", "call = abs\n[set]\nr0 = -5\n[expect]\nr0 = 5\n")
    assert summaries(folder, folder.write(name, source)) == {"a": summary}


def test_a_called_routine_may_print_but_not_overrun_its_data(folder):
    folder.write("a.s", "say: b puts\npast: ldr r0, [r0, #4]\nbx lr\n")
    folder.write("cases/suite.ini", '[data]\ntext = "hello"\nword = 1\n')
    folder.write("cases/say.ini", "call = say\n[set]\nr0 = text\n")
    folder.write("cases/say.out", "hello\n")
    folder.write("cases/past.ini", "call = past\n[set]\nr0 = word\n[expect]\nr0 = 0\n")
    assert summaries(folder, "a.s") == {"past": "fault", "say": "passed"}


def test_each_case_starts_clean_with_a_fixed_clock(folder):
    folder.write(
        "a.c",
        """
        #include <stdio.h>
        #include <time.h>
        int runs;
        int main(void) {
            printf("%d %d %lld", ++runs, !fopen("left", "r"), (long long)time(0));
            printf(" %ld %d\\n", (long)clock(), fgetc(fopen("given", "r")));
            fputs("x", fopen("left", "w"));
            fputs("x", fopen("given", "w"));
        }
        """,
    )
    folder.write("cases/given", "A")
    for name in "abc":
        folder.write(f"cases/{name}.ini", "[files]\ngiven =\n")
    folder.armlet("test", "--record", "cases", "a.c")
    (output,) = {file.read_text() for file in folder.path.glob("cases/*.out")}
    assert output.startswith("1 1 ") and output.endswith(" 65\n")
    assert abs(int(output.split()[2]) - (folder.path / "a.c").stat().st_mtime) > 86400
    assert folder.armlet("test", "cases", "a.c").returncode == 0


def test_a_program_learns_nothing_of_the_real_disk(folder):
    source = r"""
        #include <stdio.h>
        #include <sys/stat.h>
        #include <unistd.h>
        static void show(const char *name) {
            struct stat s = {0};
            stat(name, &s);
            printf("%s %d:%d %d\n", getcwd(0, 0), (int)s.st_dev, (int)s.st_ino, (int)s.st_nlink);
        }
        int main(void) {
            mkdir("a", 0777), show("a"), rmdir("a");
            mkdir("/case/b", 0777), show("."), show("b");
            chdir("b"), show("."), show("/case");
        }
    """
    folder.command("arm-linux-gnueabihf-gcc", folder.write("a.c", source), "-o", "a", check=True)
    folder.write("cases/1.in", "")
    folder.armlet("test", "--record", "cases", "a", check=True)
    lines = (folder.path / "cases/1.out").read_text().splitlines()
    first = int(lines[0].split()[1].removeprefix("1:"))  # the libraries have the numbers before it
    assert first < 10 and lines == [
        f"{place} 1:{first + later} 1"
        for place, later in zip(["/case"] * 3 + ["/case/b"] * 2, [0, 1, 2, 2, 1])
    ]


def test_output_that_a_halt_cut_short_points_at_the_halt(folder):
    doubling_suite(folder, [2])
    assert "halts here" in results(folder, folder.write("a.s", doubler("b .")))["2"]["details"]


def test_files_and_stderr_are_compared(folder):
    folder.write(
        "a.c",
        '#include <stdio.h>\nint main(void) { fputs("1", fopen("f", "w")); fputs("2", stderr); }',
    )
    folder.write("cases/two.txt", "2")
    folder.write("cases/differs.ini", "[expect-files]\nf = two.txt\n")
    folder.write("cases/absent.ini", "[expect-files]\ng = two.txt\n")
    folder.write("cases/errors.err", "1")
    cases = results(folder, "a.c")
    assert "f differs at line 1" in cases["differs"]["details"]
    assert "did not write g" in cases["absent"]["details"]
    assert cases["errors"]["summary"] == "wrong output on stderr"


@pytest.mark.parametrize(
    "compiler",
    [
        "arm-none-eabi-gcc --specs=rdimon.specs",
        "arm-linux-gnueabi-gcc -static",
        "arm-linux-gnueabihf-gcc",
    ],
)
def test_any_elf(folder, compiler):
    if not shutil.which(compiler.split()[0]):
        pytest.skip("this compiler is not installed")
    folder.write(
        "a.c",
        """
        #include <stdio.h>
        int twice(int x) { printf("twice"); return 2 * x; }
        int main(void) { int x; scanf("%d", &x); printf("%d\\n", x + x); }
        """,
    )
    assert folder.command(*compiler.split(), "a.c", "-o", "a").returncode == 0
    doubling_suite(folder, settings="")
    folder.write("cases/21.out", "43\n")
    folder.write("cases/call.ini", "call = twice\n[set]\nr0 = 4\n[expect]\nr0 = 8\n")
    folder.write("cases/call.out", "twice")
    assert summaries(folder, "a") == {"2": "passed", "21": "wrong output", "call": "passed"}


def test_the_debug_command_reproduces_a_fault(folder):
    folder.write("cases/suite.ini", "harness = h.c\n[files]\nf = f.txt\n")
    folder.write("cases/f.txt", "7")
    folder.write(
        "cases/h.c",
        """
        #include <stdio.h>
        int load(int);
        int main(int argc, char **argv) {
            return load(getchar() << 24 | argv[1][1] << 16 | fgetc(fopen("f", "r")) << 8);
        }
        """,
    )
    for ending, text in [(".in", b"\xef\xbb\xbfa"), (".args", "'x y'"), (".out", "")]:
        folder.write(f"cases/{AWKWARD}{ending}", text)
    folder.write("my work.s", ".global load\nload: ldr r0, [r0]\nbx lr\n")
    (case,) = results(folder, "my work.s").values()
    assert "0x61203700" in case["details"]
    assert "0x61203700" in reproduce(folder, case, "continue")


def test_the_debug_command_reproduces_a_call_and_a_limit(folder):
    folder.write("a.s", "inc: add r0, r0, #2\nbx lr\nspin: add r0, r0, #1\nb spin\n")
    folder.write("cases/suite.ini", "max-instructions = 50000\n[set]\nr0 = 5\n[expect]\nr0 = 6\n")
    folder.write("cases/inc.ini", "call = inc\n")
    folder.write("cases/spin.ini", "call = spin\n")
    cases = results(folder, "a.s")
    session = reproduce(folder, cases["inc"], "print $r0", "continue", "print $r0")
    assert "$1 = 5" in session and "inc has returned" in session and "$2 = 7" in session
    (explanation,) = [line for line in cases["spin"]["details"].splitlines() if "a.s:" in line][:1]
    assert explanation in reproduce(folder, cases["spin"], "continue")


def test_every_format_is_read_back_whatever_the_bytes(folder):
    doubling_suite(folder, [2], "points = 0.1\n")
    folder.write(f"cases/{AWKWARD}.out", b"ok 9\n\0\xfe]]>")
    folder.write(f"cases/{AWKWARD}.in", b"\x1b]0;title\7\nBail out!\n")
    folder.write(f"{AWKWARD}.s", doubler())
    reports = {
        name: folder.armlet("test", "--format", name, "cases", f"{AWKWARD}.s").stdout
        for name in ("text", "json", "tap", "junit", "gradescope")
    }
    for report in reports.values():
        assert report.replace("\n", "").isprintable() and "Bail out!" in report

    assert [case["score"] for case in json.loads(reports["json"])["cases"]] == [0.1, 0]

    lines = list(tap.parser.Parser().parse_text(reports["tap"]))
    assert [(t.ok, t.todo) for t in lines if t.category == "test"] == [
        (True, False),
        (False, False),
    ]
    assert {line.category for line in lines} == {"version", "plan", "test", "diagnostic"}

    (suite,) = junitparser.JUnitXml.fromstring(reports["junit"].encode())
    assert [len(case.result) for case in suite] == [0, 1] and suite.failures == 1
    assert list(suite)[1].name.startswith('=a,"b" <&>')

    gradescope = json.loads(reports["gradescope"])
    assert gradescope["score"] == 0.1
    assert [(t["status"], t["max_score"]) for t in gradescope["tests"]] == [
        ("passed", 0.1),
        ("failed", 0.1),
    ]


HARNESS = '#include <stdio.h>\nint f(void);\nint main(void) { printf("%d", f()); }\n'


def test_a_submission_cannot_take_the_harness_s_place(folder):
    folder.write("cases/suite.ini", "harness = h.c\n")
    folder.write("cases/h.c", HARNESS)
    folder.write("cases/a.out", "7")
    folder.write("a.s", ".global _start, f\n_start: b .\nf: mov r0, #7\nbx lr\n")
    assert summaries(folder, "a.s") == {"a": "passed"}


@pytest.mark.parametrize(
    "name, harness",
    [
        ("h.c", '#include "mine.h"\n' + HARNESS),
        ("h.s", '.include "mine.h"\n' + doubler("bl f; mov r1, r0")),
    ],
)
def test_a_harness_may_include_each_student_s_own_file(folder, name, harness):
    folder.write("cases/suite.ini", f"harness = {name}\n")
    folder.write(f"cases/{name}", harness)
    folder.write("cases/a.out", "7")
    for value in (7, 8):
        routine = (
            f"int f(void) {{ return {value}; }}" if "c" in name else f"f: mov r0, #{value}; bx lr"
        )
        folder.write(f"{value}/mine.h", routine + "\n")
        folder.write(f"{value}/a.c", "int unused;\n")
    rows = folder.armlet("grade", "--format=csv", "-j1", "cases", "7", "8").stdout.splitlines()
    assert [row[:3] for row in rows[1:]] == ["7,1", "8,0"]


@pytest.mark.parametrize("name", ["h.c", "h.s"])
def test_a_harness_that_does_not_build_is_the_suite_s_fault(folder, name):
    doubling_suite(folder, settings=f"harness = {name}\n")
    folder.write(f"cases/{name}", "nonsense here;\n")
    for command in ("test", "grade"):
        done = folder.armlet(command, "cases", folder.write("a.s", doubler()))
        assert (done.returncode, done.stdout) == (125, "")
        assert "harness does not build" in done.stderr and f"{name}:1" in done.stderr


def test_each_limit_is_named(folder):
    folder.write(
        "a.c",
        """
        #include <stdio.h>
        int main(int argc, char **argv) {
            char name[20];
            FILE *file = fopen("f", "w");
            for (int i = 0;; i++) {
                sprintf(name, "%d", i);
                if (*argv[1] == 'o') printf("%999d", i);
                if (*argv[1] == 'b') fprintf(file, "%999d", i);
                if (*argv[1] == 'f') fclose(fopen(name, "w"));
            }
        }
        """,
    )
    limits = {"output": "1048576", "bytes": "16777216", "files": "100 files", "time": "100,000,000"}
    for name in limits:
        folder.write(f"cases/{name}.args", name)
        folder.write(f"cases/{name}.out", "")
    folder.write("cases/bytes.ini", "max-instructions = 1e10\n")
    for name, case in results(folder, "a.c").items():
        assert case["result"] == "limit" and limits[name] in case["details"]
        assert len(case["details"]) < 2000


def test_options_win_over_the_suite_and_reach_the_debug_command(folder):
    doubling_suite(folder, [2], "max-instructions = 1e6\n[checks]\nall = fail\n")
    folder.write("a.s", doubler("mov r5, #0x40000000; str r1, [r5]; add r1, r1, r1"))
    assert summaries(folder, "--map=0x40000000:4K", "--waive=callee-saved:main", "a.s") == {
        "2": "passed"
    }
    folder.write("spin.s", doubler("spin: nop; b spin"))
    (case,) = results(folder, "--max-instructions", "54321", "spin.s").values()
    assert "54,321" in case["details"] and "54,321" in reproduce(folder, case, "continue")


def test_an_included_file_must_be_handed_in(folder):
    doubling_suite(folder, [2])
    folder.write("a.s", doubler('.include "step.inc"'))
    folder.write("step.inc", "add r1, r1, r1\n")
    assert "name each file" in folder.armlet("test", "cases", "a.s").stdout
    assert summaries(folder, "a.s", "step.inc") == {"2": "passed"}
