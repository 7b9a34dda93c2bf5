"""`armlet debug` on a real terminal, which GDB and the program share."""
import contextlib
import os
import signal
from pathlib import Path

import pexpect
from conftest import ARMLET
from debugging import ASK, SPIN

PROMPT = "(gdb) "


@contextlib.contextmanager
def terminal(folder, source, *words):
    temporary = folder.path / "tmp"
    temporary.mkdir()
    session = pexpect.spawn(
        str(ARMLET),
        ["debug", "-nx", *words, folder.write("prog.s", source)],
        cwd=folder.path,
        env={**os.environ, "TERM": "xterm" if words else "dumb", "TMPDIR": str(temporary)},
        dimensions=(50, 120),
        encoding="utf-8",
        timeout=60,
    )
    session.delaybeforesend = None
    with session:
        session.expect_exact("(gdb)")
        yield session
        session.expect(pexpect.EOF)
        session.wait()
    assert not list(temporary.iterdir())


def converse(session, *turns):
    for typed, shown in zip(turns[0::2], turns[1::2]):
        session.send(typed)
        session.expect_exact(shown)


def test_prompt_input_and_ctrl_c_while_waiting_for_it(folder):
    with terminal(folder, ASK) as session:
        converse(session, "continue\r", "Number? ", "39\x7f0\r", "Number? ")
        converse(session, "\x03", "received signal SIGINT", "", PROMPT)
        converse(session, "print first\r", "$1 = 30", "continue\r", "Continuing.")
        converse(session, "12\r", "sum 42", "", "exited normally", "", PROMPT)
        session.sendline("quit")
    assert session.exitstatus == 0


def test_ctrl_c_stops_a_loop_and_is_harmless_at_the_prompt(folder):
    with terminal(folder, SPIN) as session:
        converse(session, "\x03", "Quit", "", PROMPT, "continue\r", "spinning")
        converse(session, "\x03", "received signal SIGINT", "", PROMPT)
        converse(session, "reverse-continue\r", "No more reverse-execution history", "", PROMPT)
        converse(session, "quit\r", "(y or n)", "y\r", "")
    assert session.exitstatus == 0


def test_full_screen(folder):
    with terminal(folder, ASK, "--tui") as session:
        assert "Register group" in session.before and "prog.s" in session.before
        converse(session, "continue\r", "Number?")
        converse(session, "30\r12\r", "sum 42", "", "exited normally", "quit\r", "")
    assert session.exitstatus == 0


def test_full_screen_keeps_a_line_that_the_program_has_not_finished(folder):
    with terminal(folder, ASK, "--tui") as session:
        converse(session, "set logging enabled on\r", "gdb.txt", "next 3\r", "Number?")
        converse(session, "quit\r", "(y or n)", "y\r", "")
    assert "Number? \n" in (folder.path / "gdb.txt").read_text()


def test_sigterm_ends_gdb_too(folder):
    with terminal(folder, SPIN) as session:
        converse(session, "shell echo gdb=$PPID.\r", PROMPT)
        gdb = session.before.rsplit("gdb=", 1)[1].split(".")[0]
        converse(session, "continue\r", "spinning")
        assert Path("/proc", gdb).exists()
        session.kill(signal.SIGTERM)
        session.expect_exact("armlet: stopped by a signal")
    assert session.exitstatus == 143 and not Path("/proc", gdb).exists()
