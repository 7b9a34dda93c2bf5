"""What a suite's files mean, and what is said when they are wrong."""
import json
import re
import shutil

import pytest
from conftest import ROOT
from submissions import doubler, doubling_suite, program, results, summaries

STORED = ROOT / "tests" / "system" / "suite-format-1"
ECHO = """
    #include <stdio.h>
    int main(int argc, char **argv) {
        for (int i = 0; i < argc; i++) printf("[%s]", argv[i]);
        for (int c; (c = getchar()) != EOF;) printf(" %d", c);
    }
"""


def test_the_stored_suite_of_format_1_still_passes(folder):
    done = folder.armlet("test", "--format", "json", STORED / "cases", STORED / "student")
    report = json.loads(done.stdout)
    assert [case for case in report["cases"] if not case["passed"]] == []
    assert (done.returncode, report["total"], report["score"]) == (0, 11, 20.5)


def test_every_key_is_in_the_stored_suite_and_the_manual(folder):
    folder.write("cases/suite.ini", "nonsense = 1\n")
    keys = folder.armlet("test", "cases", "a.s").stderr.split("are:")[1].split()
    stored = "".join(file.read_text() for file in (STORED / "cases").glob("*.ini"))
    manual = (ROOT / "docs" / "grading.md").read_text()
    assert len(keys) > 25
    assert [key for key in keys if not re.search(rf"^{key} =", stored, re.M)] == []
    assert [key for key in keys if f"`{key}`" not in manual] == []


def test_the_stored_suite_as_windows_saves_it(folder):
    shutil.copytree(STORED / "cases", folder.path / "cases")
    for file in list((folder.path / "cases").glob("*.*")):
        if file.name not in ("bytes.in", "flags.out", "flags.err"):  # these are exact
            text = file.read_bytes().rstrip(b"\n").replace(b"\n", b"\r\n")
            file.unlink()
            file.with_suffix(file.suffix.upper()).write_bytes(b"\xef\xbb\xbf" + text)
    folder.write("cases/desktop.ini", "[.ShellClassInfo]\nIconIndex=1\n")
    folder.write("cases/._plain.out", b"\0\5\x16\7")
    assert list(summaries(folder, STORED / "student").values()) == ["passed"] * 11


def test_arguments_and_input_reach_the_program(folder):
    folder.write("echo.c", ECHO)
    folder.write("cases/10.args", b"'a b' \"\" $HOME * #5\r\nnext\r\n")
    folder.write("cases/10.out", "[program][a b][][$HOME][*][#5][next]")
    folder.write("cases/2.in", b"\xef\xbb\xbfa\r\n")
    folder.write("cases/2.ans", "[program] 97 10")
    folder.write("cases/binary.in", b"\0\r\n")
    folder.write("cases/binary.out", "[program] 0 13 10")
    assert list(summaries(folder, "echo.c").items()) == [
        (name, "passed") for name in ("2", "10", "binary")
    ]


def test_a_long_line_is_read_whole(folder):
    numbers = ", ".join(map(str, range(5000)))
    folder.write("a.s", program("", f"table: .word {numbers}"))
    folder.write("cases/right.ini", f"[expect]\n    table = .word {numbers}\n    table+4 = 1\n")
    folder.write("cases/wrong.ini", f"[expect]\ntable = .word {numbers}9\n")
    cases = results(folder, "a.s")
    assert cases["right"]["passed"]
    assert "table[4999]: expected 49999" in cases["wrong"]["details"]


def test_a_file_that_a_case_uses_is_not_a_case(folder):
    doubling_suite(folder, [2], "[files]\nnumbers.in =\n")
    folder.write("cases/numbers.in", "1 2 3\n")
    folder.write("cases/a.out", b"\x7fELF\1\1\1")
    assert summaries(folder, folder.write("a.s", doubler())) == {"2": "passed"}


@pytest.mark.parametrize(
    "name, text, said",
    [
        ("suite.ini", "; note\n\npionts = 2\n", "suite.ini:3: pionts: unknown key"),
        ("2.ini", "a = \\\n b\nbroken\n", "2.ini:3: this is neither"),
        ("2.ini", "[limit]\nx = 1\n", "2.ini:2: x: unknown section [limit]"),
        ("2.ini", "points = 1\npoints = 2\n", "2.ini:2: points is given twice"),
        ("2.ini", "points = 1,5\n", "2.ini:1: points: found '1,5'"),
        ("2.ini", "points = -1\n", "2.ini:1: points"),
        ("2.ini", "hidden = yse\n", "2.ini:1: hidden: 'yse' is not one of"),
        ("2.ini", "status = 256\n", "2.ini:1: status"),
        ("2.ini", "max-instructions = 0\n", "2.ini:1: max-instructions"),
        ("2.ini", "stack-size = 16\n", "2.ini:1: stack-size"),
        ("2.ini", "harness = 2.in\n", "2.ini:1: harness: this key is for the whole suite"),
        ("2.ini", "[checks]\nuninti = fail\n", "2.ini:2: uninti"),
        ("2.ini", "[set]\npoints = 2\nr0 = 1.5\n", "2.ini:3: r0"),
        ("2.ini", "[files]\n../x = 2.in\n", "2.ini:2: ../x"),
        ("2.ini", "[files]\nx = gone\n", "2.ini:2: x: cannot read cases/gone"),
        ("2.ini", 'call = "f"\n', "2.ini:1: call: '\"f\"' is not a label"),
        ("2.ini", "call = f\nstatus = 0\n", "has no exit status"),
        (
            "suite.ini",
            "[suite]\npoints = 2\n",
            "suite.ini:2: points: this key belongs under [case]",
        ),
        ("suite.ini", "new-key = 1\nformat = 2\n", "suite.ini:2: format: this armlet reads"),
        ("suite.ini", "[case secert*]\nhidden = yes\n", "suite.ini:2: no case's name matches"),
        ("suite.ini", f"[case {'*' * 60}x]\nhidden = yes\n", "suite.ini:2: this key's section"),
        ("suite.ini", "harness = gone.c\n", "suite.ini:1: harness: cannot read cases/gone.c"),
        ("suite.ini", "points = 2\n".encode("utf-16"), "suite.ini: the file is UTF-16"),
        ("2.out", "4\n".encode("utf-16"), "2.out: the file is UTF-16"),
        pytest.param("2.ini", ";" * (1 << 20) + "\n", "over the limit of 1 MiB", id="long"),
        ("2.args", "it's\n", "2.args: a quote is never closed"),
        ("2.ans", "4\n", "do the same job"),
        ("3.in", "3\n", "cases/3.in: case 3 expects nothing"),
    ],
)
def test_a_wrong_suite_names_the_place(folder, name, text, said):
    doubling_suite(folder, [2])
    folder.write(f"cases/{name}", text)
    for command in ("test", "grade"):
        done = folder.armlet(command, "cases", "a.s")
        assert (done.returncode, done.stdout) == (125, "")
        assert said in done.stderr


def test_a_suite_with_no_cases_or_a_huge_file_is_refused(folder):
    folder.write("cases/notes.txt", "")
    for suite, said in [("cases", "cases has no cases"), ("absent", "absent")]:
        done = folder.armlet("test", suite, "a.s")
        assert done.returncode == 125 and said in done.stderr
    with open(folder.path / "cases" / "big.out", "wb") as file:
        file.truncate((64 << 20) + 1)
    assert "64 MiB" in folder.armlet("test", "cases", "a.s").stderr


def test_recording_overwrites_only_when_told(folder):
    doubling_suite(folder, [2], "")
    folder.write("cases/2.out", "mine\n")
    folder.write("cases/5.in", "5\n")
    folder.write("model.s", doubler())
    outputs = [folder.path / "cases" / name for name in ("2.out", "5.out")]
    done = folder.armlet("test", "--record", "cases", "model.s")
    assert done.returncode == 0 and "kept   cases/2.out" in done.stdout
    assert [file.read_text() for file in outputs] == ["mine\n", "10\n"]
    folder.armlet("test", "--record", "--overwrite", "cases", "model.s")
    assert [file.read_text() for file in outputs] == ["4\n", "10\n"]


def test_recording_takes_files_and_leaves_out_a_failure(folder):
    folder.write(
        "model.c",
        """
        #include <stdio.h>
        int main(int argc, char **argv) {
            fputs("kept", fopen("made.txt", "w"));
            return argc > 1 ? *(volatile int *)0 : 0;
        }
        """,
    )
    folder.write("cases/good.ini", "[expect-files]\nmade.txt = wanted/good.txt\n")
    folder.write("cases/bad.args", "crash")
    done = folder.armlet("test", "--record", "cases", "model.c")
    assert done.returncode == 1 and "bad was not recorded: fault" in done.stdout
    assert (folder.path / "cases/wanted/good.txt").read_text() == "kept"
    assert not list(folder.path.glob("cases/*.out"))


@pytest.mark.parametrize("name", ["suite.ini.txt", "2.in.TXT"])
def test_an_ending_that_notepad_added_is_not_passed_over(folder, name):
    doubling_suite(folder, [2])
    folder.write(f"cases/{name}", "hidden = yes\n")
    done = folder.armlet("test", "cases", folder.write("a.s", doubler()))
    assert done.returncode == 125 and f"cases/{name}: " in done.stderr
    folder.write("cases/2.ini", f"[files]\ndata = {name}\n")
    assert folder.armlet("test", "cases", "a.s").returncode == 0


@pytest.mark.parametrize("key", ["cflags", "asflags", "ldflags"])
def test_a_mistyped_flag_is_the_suites_fault(folder, key):
    doubling_suite(folder, [2], f"{key} = --mistyped\n")
    done = folder.armlet("grade", "cases", folder.write("a.s", doubler()))
    assert (done.returncode, done.stdout) == (125, "") and "--mistyped" in done.stderr


def test_recording_makes_no_case_that_any_answer_would_pass(folder):
    folder.write("cases/1.ini", "call = twice\n[set]\nr0 = 2\n")
    done = folder.armlet("test", "--record", "cases", folder.write("a.s", "twice: bx lr\n"))
    assert done.returncode == 1 and "[expect]" in done.stdout
    assert not (folder.path / "cases/1.out").exists()
