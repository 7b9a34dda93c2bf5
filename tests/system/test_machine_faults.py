"""Faults around the commands that build a program and do something other than run it."""
import contextlib
import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import ARMLET
from submissions import doubler, doubling_suite

COMMANDS = {
    "build": ["build", "a.s", "-o", "a.elf"],
    "map": ["map", "a.s"],
    "test": ["test", "cases", "a.s"],
    "record": ["test", "--record", "cases", "a.s"],
    "grade": ["grade", "cases", "a.s", "a.s"],
    "debug": ["debug", "--batch", "a.s"],
    "gdbserver": ["gdbserver", "--stdio", "--case", "cases/2.in", "a.s"],
}
each_command = pytest.mark.parametrize("words", COMMANDS.values(), ids=COMMANDS)


@pytest.fixture(autouse=True)
def nothing_is_left(folder, tmp_path_factory, monkeypatch):
    doubling_suite(folder, [2])
    folder.write("a.s", doubler())
    temporary = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(temporary))
    yield
    assert os.listdir(temporary) == []
    assert set(os.listdir(folder.path)) <= {"a.s", "a.elf", "a.c", "cases", "tools", "disk"}


def replace_tool(folder, monkeypatch, name, script):
    tool = folder.path / folder.write(f"tools/arm-none-eabi-{name}", f"#!/bin/sh\n{script}\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tool.parent}:{os.environ['PATH']}")


def assert_machine_is_blamed(done, said):
    assert done.returncode == 125 and said in done.stderr and "armlet: armlet:" not in done.stderr
    assert "FAIL" not in done.stdout and " 0/1" not in done.stdout


def test_a_tool_behind_a_wrapper_costs_no_marks(folder, monkeypatch):
    for name in ("gcc", "as", "ld"):
        real = shutil.which(f"arm-none-eabi-{name}")
        replace_tool(folder, monkeypatch, name, f'exec {shlex.quote(real)} "$@"')
    folder.write("a.c", '#include <stdio.h>\nint main(void) { puts("4"); }')
    assert [folder.armlet("test", "cases", name).returncode for name in ("a.s", "a.c")] == [0, 0]


@each_command
def test_a_killed_linker(folder, monkeypatch, words):
    replace_tool(folder, monkeypatch, "ld", "kill -9 $$")
    assert_machine_is_blamed(folder.armlet(*words), "arm-none-eabi-ld was killed")


@each_command
@pytest.mark.parametrize("variable, said", [("TMPDIR", "set TMPDIR"), ("PATH", "not installed")])
def test_a_missing_folder_or_toolchain(folder, words, variable, said):
    assert_machine_is_blamed(folder.armlet(*words, env={**os.environ, variable: "/absent"}), said)


@each_command
def test_a_low_limit_on_file_size(folder, words):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (16 << 10,) * 2)

    assert_machine_is_blamed(folder.armlet(*words, preexec_fn=limit), "ulimit -f")


def sleeper_under(pid):
    """The id of a descendant that is running `sleep`, or None."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        if Path(f"/proc/{pid}/comm").read_text() == "sleep\n":
            return pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return next(filter(None, map(sleeper_under, map(int, children))), None)


@each_command
def test_sigterm_during_the_build(folder, monkeypatch, words):
    replace_tool(folder, monkeypatch, "ld", "exec sleep 100")
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([ARMLET, *words], cwd=folder.path, text=True, **pipes) as process:
        while not (linker := sleeper_under(process.pid)):
            assert process.poll() is None
            time.sleep(0.01)
        process.terminate()
        assert process.wait(60) == 128 + signal.SIGTERM and "armlet: " in process.stderr.read()
    with pytest.raises(ProcessLookupError):
        os.kill(linker, 0)


@pytest.mark.parametrize("command", ["map", "test", "record", "grade"])
def test_output_to_a_full_disk(folder, command):
    done = folder.command("sh", "-c", '"$@" > /dev/full', "sh", ARMLET, *COMMANDS[command])
    assert_machine_is_blamed(done, "No space left")


def test_a_disk_that_fills_at_any_file_costs_no_marks(folder):
    if folder.command("unshare", "-rm", "true").returncode != 0:
        pytest.skip("mounting a small disk needs a user namespace")
    folder.write("a.c", '#include <stdio.h>\nint main() { puts(fopen("f", "w") ? "4" : "none"); }')
    (folder.path / "disk").mkdir()
    script = f"""for files in $(seq 2 12); do
        mount -t tmpfs -o nr_inodes=$files none disk &&
            TMPDIR=disk {shlex.quote(str(ARMLET))} test cases a.c >&2
        echo $?
    done"""
    assert set(folder.command("unshare", "-rm", "sh", "-c", script).stdout.split()) == {"125", "0"}


def test_a_submission_that_may_not_be_read_gets_no_score(folder):
    (folder.path / "a.s").chmod(0)
    unprivileged = [] if os.geteuid() else ["setpriv", "--bounding-set=-all"]
    done = folder.command(*unprivileged, ARMLET, "grade", "--format=json", "cases", "a.s")
    (row,) = json.loads(done.stdout)["submissions"]
    assert done.returncode == 125 and row["score"] is None and "denied" in row["problem"]


@pytest.mark.parametrize("command", ["test", "grade", "debug"])
def test_a_gigabyte_of_address_space_is_enough(folder, command):
    if b"__asan_init" in ARMLET.read_bytes():
        pytest.skip("AddressSanitizer reserves terabytes")
    done = folder.command("sh", "-c", 'ulimit -v 1000000; "$@"', "sh", ARMLET, *COMMANDS[command])
    assert (done.returncode, done.stderr) == (0, "") and " 0/1" not in done.stdout
