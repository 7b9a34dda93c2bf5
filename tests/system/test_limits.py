"""The rows of docs/limits.md that no one part's tests cover."""
import os
import subprocess

import pytest
from conftest import ARMLET
from submissions import doubler, doubling_suite, program, results

COUNT_DOWN = "sum: push {r4, lr}\nmovs r4, r0\nsubne r0, #1\nblne sum\nmov r0, r4\npop {r4, pc}\n"
LEAK = program("more: mov r0, #4096; bl malloc; str r0, [r0]; b more")


def test_a_program_file(folder):
    folder.armlet("build", folder.write("p.s", program("")), "-o", "p", check=True)
    os.truncate(folder.path / "p", (1 << 30) + 1)
    done = folder.armlet("run", "p")
    assert done.returncode == 125 and "limit of 1024 MiB" in done.stderr


@pytest.mark.parametrize(
    "words, said",
    [
        (["--stack-size=64K", "--", "x" * 65536], "--stack-size"),
        (["--stack-size=2G", "--heap-size=2G"], "--heap-size"),
    ],
    ids=["arguments", "addresses"],
)
def test_what_must_fit_in_memory(folder, words, said):
    done = folder.armlet("run", folder.write("p.s", program("")), *words)
    assert done.returncode == 125 and said in done.stderr


@pytest.mark.parametrize(
    "body, most, said",
    [
        ("for (int i = 0; i < N; i++) ungetc('a', stdin); getchar();", 256 << 10, "256 KiB"),
        (
            "static char format[4 * N + 1], text[N + 1], c; memset(text, 'a', N);"
            'for (int i = 0; i < N; i++) memcpy(format + 4 * i, "%1$c", 4);'
            "sscanf(text, format, &c);",
            4096,
            "4096 items",
        ),
    ],
    ids=["ungetc", "scanf"],
)
def test_what_the_library_will_hold(folder, body, most, said):
    source = folder.write("p.c", f"#include <stdio.h>\n#include <string.h>\nint main() {{{body}}}")
    assert folder.armlet("run", f"-DN={most}", source).returncode == 0
    done = folder.armlet("run", f"-DN={most + 1}", source)
    assert done.returncode == 124 and said in done.stderr


@pytest.mark.parametrize(
    "settings, said",
    [
        ("max-output = 67108865", "64M"),
        ("max-file-bytes = 67108865", "64M"),
        ("max-files = 10001", "10000"),
        ("[data]\nx = .space 16777217", "16 MiB"),
        ("stack-size = 2G\nheap-size = 2G", "lower stack-size or heap-size"),
        pytest.param(f"stack-size = 4K\nenv = A={'x' * 4096}", "raise stack-size", id="env"),
        (f"[case {'*' * 44}]\npoints = 2", "48 characters"),
    ],
)
def test_a_suites_settings(folder, settings, said):
    doubling_suite(folder, [2], settings)
    done = folder.armlet("test", "cases", folder.write("a.s", doubler()))
    assert done.returncode == 125 and said in done.stderr


def test_a_full_heap_is_named(folder):
    doubling_suite(folder, [2], "")
    case = results(folder, folder.write("a.s", LEAK))["2"]
    assert case["summary"] == "memory limit reached"
    assert "32768 KiB" in case["details"] and "malloc may have returned 0" in case["details"]


def test_a_program_may_survive_a_full_heap(folder):
    doubling_suite(folder, [2], "")
    step = "add r4, r1, r1; mov r0, #1 << 25; bl malloc; add r1, r4, r0"
    assert results(folder, folder.write("a.s", doubler(step)))["2"]["passed"]


def test_calls_that_are_forgotten_return_in_peace(folder):
    folder.write(
        "cases/deep.ini",
        "call = sum\n[checks]\nall = fail\n[set]\nr0 = 300000\n[expect]\nr0 = 300000\n",
    )
    assert results(folder, folder.write("a.s", COUNT_DOWN))["deep"]["warnings"] == []


@pytest.mark.parametrize("source", [LEAK, program("deeper: push {lr}; bl deeper")], ids=range(2))
def test_a_runaway_takes_under_100_mb_of_the_machine(folder, source):
    if b"__asan_init" in ARMLET.read_bytes():
        pytest.skip("AddressSanitizer takes memory of its own")
    doubling_suite(folder, [2], "")
    command = [ARMLET, "test", "cases", folder.write("a.s", source)]
    process = subprocess.Popen(command, cwd=folder.path, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 1 and usage.ru_maxrss < 100_000
