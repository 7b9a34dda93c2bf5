"""Runs the commands that README.md and docs/ show, and compares their output with the page.
Also follows their links, and looks in them for every option.

Each ```console block is a transcript. A line that starts with "$ " is a command for bash, which
goes on to the next line after a backslash. The lines up to the next command are what it prints, on
stdout and stderr together.

- A page's blocks run in order in one folder, which starts with a copy of examples/ (so write
  `armlet run examples/recursion.s`). `cd` lasts to the end of its block, and `echo $?` works.
  `armlet` is on the PATH, and stdin is empty.
- In output, "..." within a line stands for any text, and a line of only "..." for any lines.
  Addresses move with the toolchain's version, so any 0x number of five or more digits matches any
  other. Runs of spaces and tabs count as one space, and blank lines do not count.
- A block of any language that follows a line `<!-- file: NAME -->` is saved under that name, for
  later commands to use.
- Put what must not run here (installing, an interactive session) in a ```sh or ```text block.
"""
import os
import re
import shutil

import pytest
from conftest import ARMLET, ROOT

BLOCK = re.compile(r"^(?:<!-- file: ([^\n]+) -->\n+)?```(\w*)\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)
SEPARATOR = "\x1e"
LINK = re.compile(r"\]\(([^)#:]*)(?:#([^)]*))?\)")
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [page for page in MANUAL if "```console" in page.read_text()]


def tidy(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def line_pattern(line):
    if line == "...":
        return r"(?:.*\n)*?"
    pattern = ".*".join(re.escape(part) for part in line.split("..."))
    return re.sub(r"0x[0-9a-f]{5,}", "0x[0-9a-f]+", pattern) + r"\n"


def matches(shown, printed):
    pattern = "".join(line_pattern(line) for line in tidy(shown))
    return re.fullmatch(pattern, "".join(line + "\n" for line in tidy(printed))) is not None


def check_transcript(folder, transcript):
    before, *parts = COMMAND.split(transcript)
    assert not before, "a console block starts with a command"
    commands, outputs = parts[0::2], parts[1::2]
    script = "exec 2>&1\n" + "".join(
        f"{command}\nstatus=$?; printf '{SEPARATOR}'; (exit $status)\n" for command in commands
    )
    path = f"{ARMLET.parent}{os.pathsep}{os.environ['PATH']}"
    done = folder.command("bash", "-c", script, env={**os.environ, "PATH": path})
    printed = done.stdout.split(SEPARATOR)[:-1]
    for command, shown, actual in zip(commands, outputs, printed, strict=True):
        assert matches(shown, actual), f"$ {command}\n{actual}\nbut the page shows:\n{shown}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(folder, page):
    shutil.copytree(ROOT / "examples", folder.path / "examples")
    for name, language, text in BLOCK.findall(page.read_text()):
        if name:
            folder.write(name, text.encode())
        elif language == "console":
            check_transcript(folder, text)


def test_a_transcript_that_is_wrong_fails(folder):
    check_transcript(folder, "$ seq 4; false\n1\n...\n4\n$ echo $? 0x00008000\n1 0x00009abc\n")
    for wrong in ["$ seq 2\n1\n", "$ seq 2\n...\n3\n", "$ echo 0x10\n0x11\n", "$ true\n1\n"]:
        with pytest.raises(AssertionError):
            check_transcript(folder, wrong)


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for path, anchor in LINK.findall(prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page.name}: {path}#{anchor}"


def test_links_lead_somewhere():
    pages = [*MANUAL, *ROOT.glob("examples/**/*.md")]
    assert [link for page in pages for link in broken_links(page)] == []


def test_a_broken_link_is_found(folder):
    folder.write("a.md", "# [A] and B\n[1](#a-and-b) [2](a.md#c) [3](b.md) [4](a.md)\n")
    assert list(broken_links(folder.path / "a.md")) == ["a.md: a.md#c", "a.md: b.md#"]


def test_the_readme_lists_every_page():
    readme, *pages = MANUAL
    assert [page.name for page in pages if f"(docs/{page.name})" not in prose(readme)] == []


def test_the_manual_has_every_option(folder):
    manual = "".join(page.read_text() for page in MANUAL)
    commands = re.findall(r"^  ([a-z]+)  ", folder.armlet("--help").stdout, re.M)
    assert "run" in commands
    for command in commands:
        text = folder.armlet(command, "--help").stdout
        for short, long in re.findall(r"^  (?:(-.), )?-(-[a-z-]+)", text, re.M):
            spellings = "|".join(filter(None, [short, long]))
            assert re.search(rf"[` ]-?({spellings})(?![\w-])", manual), f"{command} -{long}"
