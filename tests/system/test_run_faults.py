"""`armlet run` when the world around it fails: signals, closed pipes, full disks, missing tools."""
import contextlib
import os
import resource
import signal
import subprocess
import time

import pytest
from conftest import ARMLET, wait_until

START = """
    .data
    ready: .asciz "ready\\n"
    .text
    main:  ldr r0, =ready; bl printf; mov r0, #0; bl fflush
    """
SPIN = START + "1: add r0, r0, #1; b 1b\n"
WAIT = START + "bl getchar\nb .\n"
FLOOD = START + "b main\n"
ONCE = START + "mov r0, #0; bl exit\n"


@pytest.fixture
def temporary(tmp_path_factory, monkeypatch):
    """armlet's temporary folder, in which it must leave nothing."""
    path = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(path))
    yield path
    assert list(path.iterdir()) == []


def hear_signals():
    """A shell starts its background jobs with SIGINT ignored."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def started(folder, source, *options, **settings):
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [ARMLET, "run", *options, folder.write("p.s", source)]
    settings = {**streams, "preexec_fn": hear_signals, **settings}
    with subprocess.Popen(command, cwd=folder.path, text=True, **settings) as process:
        try:
            yield process
        finally:
            process.kill()


def is_asleep(process):
    with open(f"/proc/{process.pid}/stat") as status:
        return status.read().rpartition(")")[2].split()[0] == "S"


@pytest.mark.parametrize(
    "source, number",
    [(SPIN, signal.SIGINT), (SPIN, signal.SIGHUP), (WAIT, signal.SIGINT), (FLOOD, signal.SIGTERM)],
    ids=["running", "hung up", "reading", "writing"],
)
def test_a_signal_says_where_the_program_was(folder, temporary, source, number):
    with started(folder, source) as process:
        assert process.stdout.readline() == "ready\n"
        if source != SPIN:
            wait_until(lambda: is_asleep(process))
        process.send_signal(number)
        assert process.wait(60) == 128 + number
        said = process.stderr.read()
        assert said.startswith("p.s:") and "interrupted here" in said


def test_a_signal_at_any_moment_leaves_nothing(folder, temporary):
    for delay in range(0, 40, 2):
        with started(folder, WAIT) as process:
            time.sleep(delay / 1000)
            process.terminate()
            assert process.wait(60) in (128 + signal.SIGTERM, -signal.SIGTERM)


@pytest.mark.parametrize(
    "wait", ["bl getchar", "mov r0, #1; bl sleep", "ldr r0, =1 << 28; bl spin"]
)
def test_the_program_outlasts_its_file(folder, wait):
    source = f"""
        main:  mov r0, #2; adr r1, main; mov r2, #1; bl write
               {wait}
               ldr r0, =far; ldr r0, [r0]; bl exit
        spin:  subs r0, r0, #1; bne spin; bx lr
        .data
               .space 20000
        far:   .word 42
               .space 20000
        """
    folder.armlet("build", folder.write("p.s", source), "-o", "p")
    streams = dict.fromkeys(["stdin", "stderr"], subprocess.PIPE)
    with subprocess.Popen([ARMLET, "run", "p"], cwd=folder.path, **streams) as process:
        process.stderr.read(1)
        if "spin" not in wait:
            wait_until(lambda: is_asleep(process))
        os.truncate(folder.path / "p", 0)
    assert process.returncode == 42


def test_a_program_may_overwrite_its_own_file(folder):
    source = """
        #include <stdio.h>
        int table[9000] = {[5000] = 42};
        int main(void) { return fopen("p", "w") ? table[5000] : 1; }
        """
    folder.armlet("build", folder.write("p.c", source), "-o", "p")
    assert folder.armlet("run", "p").returncode == 42


def test_a_closed_pipe_ends_the_program(folder, temporary):
    with started(folder, FLOOD) as process:
        process.stdout.close()
        assert process.wait(60) == 128 + signal.SIGPIPE
        assert "Broken pipe" in process.stderr.read()


def test_a_closed_pipe_ends_a_trace(folder, temporary):
    with started(folder, SPIN, "--trace") as process:
        process.stderr.close()
        assert process.wait(60) == 128 + signal.SIGPIPE


@pytest.mark.parametrize("source", [ONCE, FLOOD], ids=["at the end", "midway"])
def test_a_full_disk_is_reported(folder, temporary, source):
    with open("/dev/full", "w") as full, started(folder, source, stdout=full) as process:
        assert process.wait(60) == 125
        assert "No space left on device" in process.stderr.read()


def test_a_report_that_cannot_be_written_is_a_failure(folder):
    with open("/dev/full", "w") as full, started(folder, ONCE, "--profile", stderr=full) as process:
        assert process.wait(60) == 125


@pytest.mark.parametrize("words", ["--help", "map p.s"])
def test_other_output_to_a_full_disk(folder, words):
    folder.write("p.s", ONCE)
    run = folder.command("sh", "-c", f'"$0" {words} >/dev/full', ARMLET)
    assert run.returncode == 125 and "No space left on device" in run.stderr


def test_closed_streams_are_not_taken_for_the_programs_files(folder):
    source = """
        #include <stdio.h>
        int main(void) {
            FILE *file = fopen("kept", "w");
            puts("for the console"), fflush(stdout), fputs("likewise", stderr);
            fputs("for the file", file);
        }
        """
    folder.command("sh", "-c", '"$0" run "$1" <&- >&- 2>&-', ARMLET, folder.write("p.c", source))
    assert (folder.path / "kept").read_text() in ("", "for the file")


def test_an_unusable_temporary_folder_is_named(folder, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(folder.path / "absent"))
    run = folder.armlet("run", folder.write("p.s", ONCE))
    assert run.returncode == 125 and "absent" in run.stderr and "TMPDIR" in run.stderr


def test_a_killed_linker_is_reported(folder, temporary, monkeypatch):
    linker = folder.path / folder.write("tools/arm-none-eabi-ld", "#!/bin/sh\nkill -9 $$\n")
    linker.chmod(0o755)
    monkeypatch.setenv("PATH", f"{linker.parent}:{os.environ['PATH']}")
    run = folder.armlet("run", folder.write("p.s", ONCE))
    assert run.returncode == 125 and "arm-none-eabi-ld" in run.stderr


def test_only_building_needs_the_toolchain(folder, temporary):
    folder.armlet("build", folder.write("p.s", ONCE), "-o", "p.elf", check=True)
    bare = {"PATH": str(folder.path), "TMPDIR": str(temporary)}
    assert folder.armlet("run", "p.elf", env=bare).stdout == "ready\n"
    run = folder.armlet("run", "p.s", env=bare)
    assert run.returncode == 125 and "-arm-none-eabi" in run.stderr


def test_it_runs_in_a_gigabyte_of_address_space(folder):
    if b"__asan_init" in ARMLET.read_bytes():
        pytest.skip("AddressSanitizer reserves terabytes")

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1_000_000 << 10,) * 2)

    assert folder.armlet("run", folder.write("p.s", ONCE), preexec_fn=limit).stdout == "ready\n"
