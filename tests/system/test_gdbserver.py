"""`armlet gdbserver`: with GDB, as an editor drives it, and with clients that misbehave."""
import json
import os
import re
import shlex
import signal
import socket
import subprocess
from pathlib import Path

import pexpect
import pytest
from conftest import ARMLET, ROOT, wait_until
from debugging import (
    ASK,
    BUILDERS,
    GDB,
    SPIN,
    SUM,
    batch,
    in_thumb,
    merged,
    routines,
    serving,
    values,
)


def packet(body):
    return b"$%s#%02x" % (body, sum(body) % 256)


def replies(folder, stream):
    done = folder.armlet("gdbserver", "--stdio", folder.write("prog.s", SUM), stdin=stream)
    assert done.returncode == 0
    return re.findall(r"\$([^#]*)#..", done.stdout)


def test_replies_to_a_full_disk(folder):
    folder.write("prog.s", SUM)
    script = """printf '$?#3f' | "$0" gdbserver --stdio prog.s >/dev/full"""
    done = folder.command("sh", "-c", script, ARMLET)
    assert done.returncode == 125 and "standard output: No space left" in done.stderr


def connect(place):
    host, port = place.split(":")
    return socket.create_connection((host, int(port)), timeout=60)


def receive(client, wanted):
    received = b""
    while wanted not in received:
        more = client.recv(4096)
        assert more
        received += more


def over_stdio(file, target="remote"):
    return f"target {target} | {shlex.quote(str(ARMLET))} gdbserver --stdio {file}"


def test_stdio_carries_the_symbols_and_the_console(folder):
    folder.write("prog.s", ASK)
    commands = batch(f"{over_stdio('prog.s')}; break half; continue; print first; continue")
    output = merged(folder, GDB, *commands, stdin="30 12\n")
    assert values(output) == ["30"]
    assert "Number? sum 42\n" in output and "exited normally" in output
    assert "note" not in output


@pytest.mark.parametrize("builder", ["armlet", "gcc", "linux"])
def test_a_gdb_that_brings_its_own_file_gets_exact_frames(folder, builder):
    built = folder.command(*BUILDERS[builder], folder.write("prog.s", SUM), "-o", "prog")
    assert built.returncode == 0
    commands = (
        f"set sysroot /usr/arm-linux-gnueabi; break store; {over_stdio('prog')}; p $pc == &store;"
        "continue; bt; delete; finish; p $pc == &back; p total; continue"
    )
    output = merged(folder, GDB, "prog", *batch(commands))
    assert routines(output) == ["bump", "main"] and values(output) == ["0", "1", "1", "1"]
    assert "exited with code 07" in output and "Invalid remote reply" not in output


def test_a_compiled_program_keeps_the_file_that_gdb_brought(folder):
    source = folder.write("prog.c", "int main(void) { return 4; }")
    assert folder.command(*BUILDERS["gcc"], source, "-o", "prog").returncode == 0
    output = merged(folder, GDB, "prog", *batch(f"{over_stdio('prog')}; continue"))
    assert "exited with code 04" in output and "/armlet/prog.elf" not in output


def test_connecting_again_after_an_edit_brings_the_new_symbols(folder):
    folder.write("prog.s", SUM)
    folder.write("new.s", in_thumb(SUM).replace(".data", ".data\n.word 1, 2"))
    connect = over_stdio("prog.s", "extended-remote")
    commands = f"{connect}; break done; continue; shell mv new.s prog.s; {connect}; continue"
    assert values(merged(folder, GDB, *batch(f"{commands}; p total"))) == ["15"]


def test_a_client_that_ignores_the_offered_file_loses_no_step(folder):
    bodies = [b"qSupported:exec-events+", b"?", b"pf", b"s", b"pf"]
    _, stop, before, _, after = replies(folder, b"".join(map(packet, bodies)))
    assert stop.startswith("T05thread:1;exec:") and before != after


def test_the_program_opens_by_the_name_that_the_stub_gives(folder):
    (name,) = replies(folder, packet(b"qXfer:exec-file:read::0,100"))
    bodies = [b"vFile:open:%s,0,0" % name[1:].encode().hex().encode(), b"vFile:pread:3,4,0"]
    assert replies(folder, b"".join(map(packet, bodies))) == ["F3", "F4;\x7fELF"]


def test_tcp_is_on_loopback_and_detaching_lets_the_program_finish(folder):
    with serving(folder, "--port", "0", folder.write("prog.s", SUM)) as (server, place):
        port = place.split(":")[1]
        table = Path(f"/proc/{server.pid}/net/tcp").read_text()
        assert re.findall(rf"(\w+):{int(port):04X} \S+ 0A", table) == ["0100007F"]
        taken = folder.armlet("gdbserver", "--port", port, "prog.s")
        assert taken.returncode == 125 and f"cannot listen on port {port}" in taken.stderr
        connect(place).close()

        commands = f"target remote {place}; break load; continue; set var total = 9; detach"
        merged(folder, GDB, *batch(commands))
        assert server.wait(60) == 7 and server.stdout.read() == "total 9\n"


def test_a_unix_socket_serves_only_the_program(folder):
    folder.write("work/prog.s", SUM)
    folder.write("secret", "answers")
    folder.path /= "work"
    with serving(folder, "--socket", "stub", "prog.s") as (server, place):
        assert (folder.path / place).stat().st_mode & 0o077 == 0
        commands = (
            f"target extended-remote {place}; remote get ../secret a; remote get prog.s b;"
            "remote put prog.s c; remote delete prog.s; run < ../secret; run x; run < prog.s"
        )
        output = merged(folder, GDB, *batch(commands))
        assert output.count("exited with code 07") == 2
        assert server.wait(60) == 7 and "cannot read the input ../secret" in server.stderr.read()
    assert [file.name for file in folder.path.iterdir()] == ["prog.s"]


def test_bad_packets_get_errors(folder):
    malformed = [
        *b"m m0,4 m8000 m8000,zz m100008000,4 M8000,4:00 M8000,1:zz X8000,1:} G00".split(),
        *b"X8000,ffffffff:a p63 P0=1 P63=00000000 Z9,0,4 Z0,8000,4;Xffffffff,00 Z2,0,0".split(),
        *b"Z2,0,4000001 vCont;x vCont;r1 C c,, qRcmd,0 vRun;;00 vFile:open:zz".split(),
        *b"qXfer:features:read:other.xml:0,9 qXfer:features:read:target.xml:fffffff,9".split(),
        *b"Qarmlet.Watches; Qarmlet.Watches;0,1:end, Qarmlet.Watches;0:end,?0:end".split(),
        b"m" + b"0" * 200_000,
    ]
    unknown = [b"", b"vMustReplyEmpty", b"qNonsense", b"\x00\xff", b"gg", b"vFile:unlink:61"]
    noise = b"\xff+$?#00$cut short"
    stream = b"".join(map(packet, malformed + unknown)) + noise + packet(b"p0") + b"-"
    answers = replies(folder, stream)
    assert answers[:-2] == ["E01"] * len(malformed) + [""] * len(unknown)
    assert re.fullmatch("[0-9a-f]{8}", answers[-2]) and answers[-1] == answers[-2]


def test_a_greeting_that_gdb_repeated_while_it_waited_is_answered_once(folder):
    stream = b"+" + packet(b"qSupported:swbreak+") * 4 + b"--+" + packet(b"vMustReplyEmpty")
    assert [answer[:10] for answer in replies(folder, stream)] == ["PacketSize", ""]


def test_packets_with_no_program(folder):
    bodies = [b"!", b"vKill;1", b"g", b"c", b"bs", b"D", b"?", b"vRun;", b"s"]
    answers = [answer[:3] for answer in replies(folder, b"".join(map(packet, bodies)))]
    assert answers == ["OK", "OK", "E01", "E01", "E01", "E01", "W00", "T05", "T05"]


def test_a_step_leaves_a_breakpoint_and_a_continue_does_not(folder):
    (pc,) = replies(folder, packet(b"pf"))
    address = int.from_bytes(bytes.fromhex(pc), "little")
    bodies = [b"Z0,%x,4" % address, b"c", b"pf", b"s", b"pf"]
    _, _, after_continue, _, after_step = replies(folder, b"".join(map(packet, bodies)))
    assert after_continue == pc != after_step


@pytest.mark.parametrize("last_words", [b"$m80", packet(b"c")], ids=["mid-packet", "running"])
def test_a_client_that_vanishes_ends_the_server(folder, last_words):
    with serving(folder, "--port", "0", folder.write("prog.s", SPIN)) as (server, place):
        with connect(place) as client:
            client.sendall(packet(b"c") + b"\x03")
            receive(client, b"$T02")
            client.sendall(last_words)
        assert server.wait(60) == 0


def test_sigterm_ends_a_server_whose_input_never_pauses(folder):
    folder.armlet("build", folder.write("prog.s", SUM), "-o", "prog")
    words = [ARMLET, "gdbserver", "--stdio", folder.path / "prog"]
    with open("/dev/zero") as zeros, subprocess.Popen(words, stdin=zeros) as server:
        try:
            counts = Path(f"/proc/{server.pid}/io")
            wait_until(lambda: int(counts.read_text().split()[1]) > 1 << 20)
            server.terminate()
            assert server.wait(60) == 143
        finally:
            server.kill()


def test_sigterm_removes_the_socket(folder):
    with serving(folder, "--socket", "stub", folder.write("prog.s", SUM)) as (server, place):
        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 143 and not (folder.path / place).exists()


@pytest.mark.parametrize(
    "words, message",
    [
        ([], "exactly one of"),
        (["--stdio", "--port", "1"], "exactly one of"),
        (["--port", "65536"], "not a port"),
        (["--socket", "prog.s"], "File exists"),
        (["--socket", "s" * 200], "too long"),
    ],
)
def test_usage(folder, words, message):
    done = folder.armlet("gdbserver", *words, folder.write("prog.s", SUM))
    assert done.returncode == 125 and message in done.stderr
    assert (folder.path / "prog.s").exists()


def test_the_vs_code_configuration(folder):
    """Starts as the C/C++ extension does with launch.json, then uses each of its buttons."""
    file = str(folder.path / folder.write("my prog.s", SUM))
    text = (ROOT / "examples/.vscode/launch.json").read_text().replace("${file}", file)
    (launch,) = json.loads(text)["configurations"]
    address = launch["miDebuggerServerAddress"]
    words = shlex.split(launch["debugServerArgs"])
    assert words[:2] == ["armlet", "gdbserver"] and launch["serverStarted"] == "Listening on"
    words[words.index(address.split(":")[1])] = "0"

    with serving(folder, *words[2:]) as (server, place), pexpect.spawn(
        launch["miDebuggerPath"],
        ["-nx", "--interpreter=mi"],
        encoding="utf-8",
        timeout=60,
        env={**os.environ, "PATH": f"{ARMLET.parent}:{os.environ['PATH']}"},
    ) as gdb:
        gdb.delaybeforesend = None

        def ask(command, reply=r"\^(done|connected|error).*?\n"):
            gdb.sendline(command)
            gdb.expect(reply)
            assert "^error" not in gdb.before + gdb.after
            return gdb.after

        def go(command):
            return ask(command, r"(?s)\^running.*?\*stopped.*?\n")

        ask("-gdb-set mi-async on")
        ask("-gdb-set remotetimeout 60")
        for command in launch["customLaunchSetupCommands"]:
            ask(command["text"].replace(address, place))
        assert 'func="main"' in go("-" + launch["launchCompleteCommand"])
        ask(f'-break-insert -f -c "$r4 == 3" "{file}:22"')
        assert f'fullname="{file}",line="22"' in go("-exec-continue")
        assert 'id="1"' in ask("-thread-info")
        assert re.findall(r'func="(\w+)"', ask("-stack-list-frames 0 9")) == ["bump", "main"]
        ask("-stack-list-variables 0")
        assert '"r0","r1"' in ask("-data-list-register-names")
        assert 'value="0x6"' in ask("-data-list-register-values x 0")
        assert 'value="3"' in ask('-var-create - * "total"')
        assert 'contents="03000000"' in ask("-data-read-memory-bytes &total 4")
        assert 'line="23"' in go("-exec-step")
        assert 'func="main"' in go("-exec-finish")
        ask("-break-delete")
        assert 'line="10"' in go("-exec-next --reverse")
        assert "saved r4" in ask('-interpreter-exec console "monitor stack"', r"(?s)@.*?\^done")
        ask("-break-watch total")
        assert 'old="3",new="6"' in go("-exec-continue")
        ask("-break-delete")
        ask('-data-evaluate-expression "$r4 = -2000000000"')
        ask("-break-watch total")
        ask("-break-condition 4 $r4 == -1999700000")
        assert 'reason="watchpoint-trigger"' in go("-exec-continue")
        ask("-break-condition 4 $r4 == 0")
        ask("-exec-continue", r"\^running")
        assert "SIGINT" in ask("-exec-interrupt", r"\*stopped.*?\n")
        gdb.sendline("-gdb-exit")
        assert server.wait(60) == 0
