"""Runs each program in tests/cases as a student would, and compares with what it should do.

A case is a folder with prog.s or prog.c; optionally `stdin`, `args` (quoted as for a shell) and
`expected` (its exact stdout); and `about`, which opens with these lines:

    Status: the exit status, or "any"
    Options: options for `armlet run`
    Stderr: empty
    Names: text that stderr must contain, in any letter case (repeatable)
"""
import email
import re
import shlex

import pytest
from conftest import ROOT

CASES = sorted(about.parent for about in ROOT.glob("tests/cases/*/about"))


def contents(path):
    return path.read_bytes() if path.exists() else b""


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(folder, case):
    about = email.message_from_string((case / "about").read_text())
    source = next(case.glob("prog.*"))
    run = folder.armlet(
        "run",
        *shlex.split(about.get("Options", "")),
        folder.write(source.name, source.read_bytes()),
        "--",
        *shlex.split(contents(case / "args").decode()),
        stdin=contents(case / "stdin"),
    )
    assert run.returncode >= 0
    assert about["Status"] in ("any", str(run.returncode)), run.stderr
    if (case / "expected").exists():
        assert run.stdout == contents(case / "expected").decode()
    if "Stderr" in about:
        assert run.stderr == ""
    for name in about.get_all("Names", []):
        assert re.search(re.escape(name) + r"(?!\d)", run.stderr, re.IGNORECASE), run.stderr
    assert [file.name for file in folder.path.iterdir()] == [source.name]
