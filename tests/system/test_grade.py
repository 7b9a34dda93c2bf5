"""`armlet grade`: a class with every kind of broken submission, and faults around the run."""
import csv
import io
import json
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pexpect
import pytest
from conftest import ARMLET
from submissions import doubler, doubling_suite, program, results

SPIN = "spin: add r1, r1, #1; b spin"


def in_c(body):
    return f"#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ {body} }}\n"


# Each with the results that it earns for the inputs 2 and 21.
CLASS = {
    "right.s": (doubler(), "passed passed"),
    "square.s": (doubler("mul r1, r1, r1"), "passed wrong"),
    "silent.s": (program(""), "wrong wrong"),
    "loops.s": (doubler(SPIN), "limit limit"),
    "floods.s": (doubler("again: ldr r0, =writing; bl printf; mov r1, #1; b again"), "limit limit"),
    "recurses.s": (doubler("deeper: push {r0-r12, lr}; bl deeper"), "fault fault"),
    "null.s": (doubler("mov r1, #0; ldr r1, [r1]"), "fault fault"),
    "undefined.s": (doubler("udf #0"), "fault fault"),
    "late-fault.s": (doubler().replace("bl printf", "bl printf; udf #0"), "fault fault"),
    "huge.s": (doubler() + ".bss\n.space 300 << 20\n", "limit limit"),
    "aborts.c": (in_c("abort();"), "fault fault"),
    "fills.c": (in_c('FILE *f = fopen("f", "w"); for (;;) fprintf(f, "%999d", 1);'), "limit limit"),
    "syntax.s": (doubler("dbl r1"), "not-built not-built"),
    "unlinked.s": (doubler("bl absent"), "not-built not-built"),
    "empty.s": ("", "not-built not-built"),
    "binary.s": (bytes(range(256)), "not-built not-built"),
    "report.pdf": ("%PDF-1.4\n", "not-built not-built"),
    "no-sources/readme.txt": ("sorry\n", "not-built not-built"),
    "wrapped/lab 1/a.s": (doubler(), "passed passed"),
}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text), strict=True))


def test_a_class_with_every_kind_of_broken_submission(folder):
    doubling_suite(folder, settings="max-instructions = 200000\nstack-size = 64K\npoints = 1.5\n")
    expected = {"absent.s": "not-built not-built"}
    for name, (source, earned) in CLASS.items():
        expected[folder.write(name, source).split("/")[0]] = earned
    done = folder.armlet("grade", "--format", "json", "--feedback", "out", "cases", *expected)
    assert (done.returncode, done.stderr) == (0, "")
    report = json.loads(done.stdout)
    assert {
        row["submission"]: " ".join(case["result"] for case in row["cases"])
        for row in report["submissions"]
    } == expected
    assert [row["score"] for row in report["submissions"][:4]] == [0, 3, 1.5, 0]
    assert [case["passed"] for case in report["cases"]] == [3, 2] and report["complete"]
    assert sorted(os.listdir(folder.path / "out")) == sorted(f"{name}.txt" for name in expected)
    feedback = (folder.path / "out" / "null.s.txt").read_text()
    assert feedback == folder.armlet("test", "cases", "null.s").stdout


def test_the_table_ends_with_pass_rates(folder):
    doubling_suite(folder)
    names = [folder.write(name, CLASS[name][0]) for name in ("right.s", "square.s")]
    lines = [line.split() for line in folder.armlet("grade", "cases", *names).stdout.splitlines()]
    assert ["square.s", "1/2", "1/2", "wrong", "output", "(1)"] in lines
    assert ["2", "2/2", "100%"] in lines and ["21", "1/2", "50%"] in lines


def test_names_stay_text_and_reports_stay_apart(folder):
    doubling_suite(folder, [2])
    names = ['=cmd|"a,b".s', "@x;+1.s", "new\nline\x1b\udcff.s", "a/b.s", "a_b.s", "A_B.s"]
    for name in names:
        folder.write(name, doubler())
    done = folder.armlet("grade", "--format", "csv", "--feedback", "out", "cases", *names)
    assert done.stdout.startswith("submission,passed,total,score,")
    assert [(row["submission"], row["score"]) for row in rows_of(done.stdout)] == [
        (name, "1")
        for name in ['\'=cmd|"a,b".s', "'@x;'+1.s", "new\\nline\\x1b\\xff.s", *names[3:]]
    ]
    assert len({name.lower() for name in os.listdir(folder.path / "out")}) == len(names)


@pytest.mark.parametrize("seed", [1, 2])
def test_serial_and_parallel_grading_agree(folder, seed):
    chance = random.Random(seed)
    numbers = chance.sample(range(100), 6)
    doubling_suite(folder, numbers, "max-instructions = 100000\n")
    mistakes = ["mov r1, #-1", SPIN, "mov r1, #0; str r1, [r1]", "mov r0, #1; bl exit"]
    passes = {}
    for index in range(10):
        bound = chance.randrange(100)
        step = f"cmp r1, #{bound}; blt fine; {chance.choice(mistakes)}; fine: add r1, r1, r1"
        passes[folder.write(f"class/{index}.s", doubler(step))] = sum(n < bound for n in numbers)

    def grade(jobs, names):
        out = folder.path / f"out{jobs}"
        done = folder.armlet(
            "grade", "--format=csv", "-j", jobs, "--feedback", out, "cases", *names
        )
        rows = rows_of(done.stdout)
        assert [row["submission"] for row in rows] == names
        feedback = {file.name: file.read_text() for file in out.iterdir()}
        return {row["submission"]: row for row in rows}, feedback

    serial = grade(1, list(passes))
    assert serial == grade(chance.randrange(2, 7), chance.sample(list(passes), len(passes)))
    assert {name: int(row["passed"]) for name, row in serial[0].items()} == passes


def test_what_is_built_from_a_folder(folder):
    doubling_suite(folder, [2], "harness = main.s\nheaders = step.inc\n")
    folder.write("cases/main.s", doubler("bl twice"))
    folder.write("cases/step.inc", ".equ SHIFT, 1\n")
    folder.write("work/src/twice.s", '.include "step.inc"\n.include "body.s"\n')
    folder.write("work/src/body.s", ".global twice\ntwice: lsl r1, r1, #SHIFT\nbx lr\n")
    for name in ("main.s", "step.inc/x", "src/twice.o", "src/old/twice.s", "src/._twice.s"):
        folder.write(f"work/{name}", "not to be used\n")
    assert results(folder, "work")["2"]["passed"]


def test_staff_and_student_learn_why_a_folder_did_not_build(folder):
    doubling_suite(folder, [2])
    for name in ("twice/a.s", "twice/a-old.s", "renamed/a.s.txt"):
        folder.write(name, doubler())
    table = folder.armlet("grade", "--feedback", "out", "cases", "twice", "renamed").stdout
    assert "did not build: a.s:2: error: main is defined twice" in table
    assert "did not build: renamed: there is no source file" in table
    assert "made from a-old.s, a.s;" in (folder.path / "out/twice.txt").read_text()
    assert "it holds a.s.txt" in (folder.path / "out/renamed.txt").read_text()


def test_an_oversized_submission_is_refused(folder):
    doubling_suite(folder, [2])
    for name in ("big/a.s", "many/a.s", "deep/a.s", "deep/" + "d/" * 17 + "f"):
        folder.write(name, doubler())
    with open(folder.path / "big" / "video", "wb") as file:
        file.truncate(65 << 20)
    for index in range(2000):
        folder.write(f"many/.{index}", "")
    for name, said in [("big", "64 MiB"), ("many", "2000 files"), ("deep", "16 deep")]:
        done = folder.armlet("test", "cases", name)
        assert done.returncode == 1 and said in done.stdout


def test_progress_shows_on_a_terminal(folder):
    doubling_suite(folder)
    folder.write("a.s", doubler())
    screen = pexpect.run(f"'{ARMLET}' grade cases a.s a.s", cwd=folder.path, timeout=120)
    assert b"\rgraded 1 of 2" in screen and b"pass rate" in screen


class Running:
    """A run whose second submission goes on until it is stopped."""

    def __init__(self, folder, *words, stdout=subprocess.PIPE):
        doubling_suite(folder, [2], "max-instructions = 1e15\n")
        folder.write("slow.s", doubler(SPIN))
        for name in ("first.s", "last.s"):
            folder.write(name, doubler())
        self.temporary = folder.path / "tmp"
        self.temporary.mkdir()
        self.process = subprocess.Popen(
            [ARMLET, *words],
            cwd=folder.path,
            env={**os.environ, "TMPDIR": str(self.temporary)},
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()

    def wait_until(self, condition):
        deadline = time.monotonic() + 100
        while not condition():
            assert time.monotonic() < deadline and self.process.poll() is None
            time.sleep(0.01)

    def workers(self):
        pid = self.process.pid
        return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def finish(self):
        output, errors = self.process.communicate(timeout=100)
        assert os.listdir(self.temporary) == []
        with pytest.raises(ProcessLookupError):
            os.killpg(self.process.pid, 0)
        return self.process.returncode, output, errors


THREE = ["-j", "2", "--feedback", "out", "cases", "first.s", "slow.s", "last.s"]


@pytest.mark.parametrize(
    "form, send, number",
    [("csv", os.killpg, signal.SIGINT), ("json", os.kill, signal.SIGTERM)],
)
def test_an_interrupted_run_keeps_its_rows(folder, form, send, number):
    with Running(folder, "grade", "--format", form, *THREE) as run:
        run.wait_until((folder.path / "out" / "last.s.txt").exists)
        send(run.process.pid, number)
        status, output, errors = run.finish()
    assert status == 128 + number and "interrupted; 2 of 3" in errors
    rows = rows_of(output) if form == "csv" else json.loads(output)["submissions"]
    assert [(row["submission"], int(row["score"])) for row in rows] == [
        ("first.s", 1),
        ("last.s", 1),
    ]
    assert sorted(os.listdir(folder.path / "out")) == ["first.s.txt", "last.s.txt"]


def test_an_interrupted_test_writes_no_report(folder):
    with Running(folder, "test", "--format", "junit", "cases", "slow.s") as run:
        run.wait_until(lambda: list(run.temporary.iterdir()))
        run.process.send_signal(signal.SIGINT)
        assert run.finish() == (130, "", "armlet: interrupted\n")


def test_a_worker_that_is_killed_costs_one_submission(folder):
    with Running(folder, "grade", "--format", "csv", *THREE) as run:
        run.wait_until(
            lambda: (folder.path / "out/last.s.txt").exists() and len(run.workers()) == 1
        )
        os.kill(run.workers()[0], signal.SIGKILL)
        status, output, errors = run.finish()
    assert status == 125 and "slow.s was not graded" in errors
    assert [(row["score"], row["status"]) for row in rows_of(output)] == [
        ("1", "graded"),
        ("", "not-graded"),
        ("1", "graded"),
    ]


def test_a_closed_pipe_ends_the_run(folder):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed, Running(folder, "grade", *THREE, stdout=closed) as run:
        status, _, errors = run.finish()
    assert status == 125 and "Broken pipe" in errors


@pytest.mark.parametrize("command", ["test", "grade"])
def test_a_full_disk_leaves_only_whole_rows(folder, command):
    doubling_suite(folder)
    names = [folder.write("a.s", doubler())] * (3 if command == "grade" else 1)
    limit = 16 << 20
    start = limit - (100 if command == "grade" else 10)
    with open(folder.path / "report", "w+b") as report:
        report.truncate(start)
        report.seek(start)
        done = subprocess.run(
            [ARMLET, command, *(["--format=csv"] if command == "grade" else []), "cases", *names],
            cwd=folder.path,
            stdout=report,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )
    assert done.returncode == 125 and b"cannot write to standard output" in done.stderr
    kept = (folder.path / "report").read_text()[start:]
    assert kept.splitlines(True)[1:] == ["a.s,2,2,2,2,graded,1,1\n"] if names[1:] else kept == ""


@pytest.mark.parametrize(
    "environment, said", [({"PATH": "/absent"}, "arm-none-eabi"), ({"TMPDIR": "/absent"}, "TMPDIR")]
)
def test_a_broken_machine_gives_nobody_zero(folder, environment, said):
    doubling_suite(folder)
    folder.write("a.s", doubler())
    for words in (["test"], ["grade", "--format", "csv"]):
        done = folder.armlet(*words, "cases", "a.s", env={**os.environ, **environment})
        assert done.returncode == 125 and said in done.stderr
        assert all(row["score"] == "" for row in rows_of(done.stdout))


@pytest.mark.parametrize("option", ["-j0", "--jobs=257", "--format=tap"])
def test_a_bad_option_is_named(folder, option):
    done = folder.armlet("grade", option, "cases", "a.s")
    assert done.returncode == 125 and ("--format" if "tap" in option else "--jobs") in done.stderr
