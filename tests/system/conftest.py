"""Fixtures for tests that use armlet as its users do."""
import os
import subprocess
import textwrap
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
ARMLET = Path(os.environ.get("ARMLET", ROOT / "build" / "armlet"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Folder:
    """A user's working directory."""

    def __init__(self, path):
        self.path = path

    def write(self, name, contents):
        """Saves text (dedented, without a leading blank line) or bytes, and returns the name."""
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, str):
            contents = textwrap.dedent(contents).removeprefix("\n").encode()
        file.write_bytes(contents)
        return name

    def command(self, *words, stdin="", timeout=120, **options):
        """Runs any command here. Output is text, with line ends and stray bytes kept."""
        done = subprocess.run(
            [str(word) for word in words],
            cwd=self.path,
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            timeout=timeout,
            **options,
        )
        done.stdout = done.stdout.decode(errors="surrogateescape")
        done.stderr = done.stderr.decode(errors="surrogateescape")
        return done

    def armlet(self, *words, **options):
        return self.command(ARMLET, *words, **options)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
