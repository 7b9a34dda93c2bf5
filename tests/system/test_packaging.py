"""`make setup`, the manual page and completion. tests/install has the slow tests of installing."""
import os
import re
import shlex

import pexpect
import pytest
from conftest import ARMLET, ROOT

PACKAGING = ROOT / "cli" / "packaging"
CHECKS = re.findall(r'X\(\w+, "([a-z-]+)"', (ROOT / "sim" / "stop.h").read_text())


def set_up(folder, *goals, user_id=0, apt_status=0):
    """Runs make with stand-ins for the system's tools: gcc alone is installed."""
    tools = {
        "dpkg-query": 'for last; do :; done; [ "$last" = gcc ] && echo installed',
        "apt-get": f'echo "apt-get $*"; exit {apt_status}',
        "sudo": 'echo sudo; exec "$@"',
        "id": f"echo {user_id}",
    }
    for name, script in tools.items():
        (folder.path / folder.write(f"tools/{name}", f"#!/bin/sh\n{script}\n")).chmod(0o755)
    build = folder.path / "build"
    make = ["make", "-C", ROOT, f"BUILD={build}", "--eval=test-probe:; @echo probe", *goals]
    return folder.command(*make, env={"PATH": f"{folder.path}/tools:{os.environ['PATH']}"})


def test_setup_installs_only_what_is_missing(folder):
    words = set_up(folder, "setup").stdout.split()
    assert "libglib2.0-dev" in words
    assert not {"gcc", "python3-pytest", "sudo"} & set(words)


def test_setup_comes_before_the_tests_and_installs_their_packages(folder):
    for _ in range(2):
        words = set_up(folder, "test-probe", "setup", user_id=1000).stdout.split()
        assert words.index("sudo") < words.index("apt-get") < words.index("probe")
        assert words.count("update") == 1 and "python3-pytest" in words


def test_nothing_follows_a_failed_setup(folder):
    run = set_up(folder, "setup", "test-probe", apt_status=100)
    assert run.returncode != 0 and "probe" not in run.stdout


def test_a_dry_run_installs_nothing(folder):
    assert "apt-get" not in set_up(folder, "-n", "setup").stdout


def test_the_manual_has_every_option_and_check(folder):
    source = folder.command(PACKAGING / "manual.sh", ARMLET, PACKAGING / "armlet.1.in").stdout
    page = folder.command("groff", "-man", "-ww", "-Tascii", "-P-cbou", stdin=source)
    assert (page.returncode, page.stderr) == (0, "")
    for command in ["run", "build", "debug", "gdbserver", "test", "grade", "map"]:
        section = re.search(rf"^   armlet {command}\n(.*?)^ {{0,3}}\S", page.stdout, re.M | re.S)[1]
        for option in re.findall(r"--[a-z-]+", folder.armlet(command, "--help").stdout):
            assert option in section
    assert len(CHECKS) > 10
    for check in CHECKS:
        assert re.search(rf"^ {{7}}{check}\b", page.stdout.partition("\nCHECKS")[2], re.M)


SHELLS = {
    "bash": ("bash --norc", f"source {shlex.quote(str(PACKAGING / 'armlet.bash'))}"),
    "zsh": ("zsh -f", "fpath=($PWD/functions $fpath); autoload compinit; compinit -D -u"),
}
COMPLETIONS = {
    "gd": "gdbserver",
    "run --reg": "run --registers",
    "run rec": "run recursion.s",
    "run --trace=c": "run --trace=calls",
    "run --trace rec": "run --trace recursion.s",
    "run --check align=w": "run --check align=warn",
    "run --check=heap=o": "run --check=heap=off",
    "test --format ju": "test --format junit",
    "grade --format=c": "grade --format=csv",
    "run --waive scr": "run --waive scratch:",
    **{f"run --check {check[:-1]}\to\t": f"run --check {check}=off" for check in CHECKS},
}


@pytest.mark.parametrize("name", SHELLS)
def test_completion(folder, name):
    folder.write("recursion.s", "")
    folder.write("functions/_armlet", (PACKAGING / "armlet.zsh").read_bytes())
    command, load = SHELLS[name]
    environment = {
        "PATH": f"{ARMLET.parent}:/usr/bin:/bin",
        "TERM": "dumb",
        "HOME": str(folder.path),
    }
    with pexpect.spawn(command, cwd=folder.path, env=environment, encoding="utf-8") as shell:
        shell.delaybeforesend = None
        shell.sendline(f'{load}; show() {{ echo "<$*>"; }}; show ready')
        shell.expect_exact("<ready>")
        for typed, completed in COMPLETIONS.items():
            shell.send(f"armlet {typed.rstrip()}\t\x01show \n")  # Ctrl-A goes to the line's start
            shell.expect("<armlet ([^>]*)>")
            assert shell.match[1] == completed
