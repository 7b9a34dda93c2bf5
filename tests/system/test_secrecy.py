"""Nothing meant for a student holds a hidden case, an expected output or a classmate's file."""
import os

import pytest
from submissions import doubler, doubling_suite, results

SECRET = "zq7secret"
TELLER = """
    #include <stdio.h>
    #include <stdlib.h>
    int main(int argc, char **argv) {
        char line[99], file[99];
        fgets(line, 99, stdin);
        fgets(file, 99, fopen("given", "r"));
        for (int i = 0; i < 3; i++)
            fprintf(i == 0 ? stdout : i == 1 ? stderr : fopen("made", "w"),
                    "%s %s %s %s", line, file, argv[1], getenv("KEY"));
        int number = atoi(argv[2]);
        for (volatile int i = 0; i < number % 1000; i++) {}
        return *argv[3] == 'f' ? *(volatile int *)(number << 8) : number;
    }
"""


def everything_for_students(folder, submission, formats=("text",)):
    done = [folder.armlet("test", "--format", name, "cases", submission) for name in formats]
    done.append(folder.armlet("grade", "--feedback", "out", "cases", submission))
    (feedback,) = (folder.path / "out").iterdir()
    return "".join(each.stdout + each.stderr for each in done) + feedback.read_text()


def write_hidden_suite(folder, word, number):
    folder.write("cases/data", f"{word}-file")
    for name in ("faults", "returns"):
        folder.write(f"cases/{name}.in", f"{word}-input")
        folder.write(f"cases/{name}.args", f"{word}-argument {number} {name}")
        folder.write(f"cases/{name}.out", f"{word}-output")
        folder.write(f"cases/{name}.err", f"{word}-errors")
        folder.write(
            f"cases/{name}.ini",
            f"hidden = yes\ndescription = {word}\nenv = KEY={word}\nstatus = 1\n"
            f'[files]\ngiven = data\n[expect-files]\nmade = data\n[data]\nx = "{word}"\n'
            f"[expect]\nr5 = {number}\n",
        )


def test_reports_are_the_same_whatever_a_hidden_case_holds(folder):
    folder.write("teller.c", TELLER)
    formats = ("text", "json", "tap", "junit", "gradescope")
    write_hidden_suite(folder, "another", 7000020)
    other = everything_for_students(folder, "teller.c", formats)
    write_hidden_suite(folder, SECRET, 6543210)
    assert everything_for_students(folder, "teller.c", formats) == other
    assert "faults [hidden]: fault" in other and '"after_published"' in other
    for_staff = folder.armlet("test", "--show-hidden", "cases", "teller.c").stdout
    assert f"{SECRET}-output" in for_staff and f"{6543210 << 8:#x}" in for_staff


def test_a_warning_in_a_hidden_case_shows_no_values(folder):
    doubling_suite(folder, [2], "hidden = yes\n[checks]\nall = fail\n")
    folder.write("a.s", doubler("mov r2, #0; udiv r2, r1, r2; add r1, r1, r1"))
    (case,) = results(folder, "a.s").values()
    assert case["result"] == "warning" and "a.s" not in str(case)


@pytest.mark.parametrize(
    "name, source",
    [
        ("a.s", doubler() + '.incbin "{top}/cases/2.out"'),
        ("a.s", doubler() + '.include "{top}/cases/2.out"'),
        ("a.s", doubler() + '.include "../cases/2.out"'),
        ("a.s", doubler() + '.include "{top}/classmate.s"'),
        ("a.s", doubler() + '.incbin "handed-out/2.out"'),
        ("a.s", doubler() + '.incbin "link"'),
        ("a.s", doubler() + '.incbin "hard-link"'),
        ("a.s", doubler() + '.incbin "linked-folder/2.out"'),
        ("a.s", doubler() + '.macro m a b\n.inc\\a "\\b"\n.endm\nm bin "{top}/cases/2.out"'),
        ("a.S", '#include "{top}/cases/2.out"\n'),
        ("a.c", '#include "{top}/classmate.s"\n'),
        ("a.c", 'asm(".incbin \\"{top}/cases/2.out\\""); int main(void) {{}}'),
        ("a.c", '#line 1 "{top}/cases/2.out"\nint main(void) {{ return absent; }}'),
        ("a.s", '# 1 "{top}/cases/2.out"\nnonsense\n'),
        ("a.s", '.file 1 "{top}/cases/2.out"\nmain:\n.loc 1 1\nudf #0\n'),
    ],
    ids=range(15),
)
def test_a_build_cannot_pull_in_other_files(folder, name, source):
    doubling_suite(folder, [2])
    folder.write("cases/2.out", f"{SECRET}\n")
    for copy in ("classmate.s", "work/handed-out/2.out"):
        folder.write(copy, f"{SECRET}\n")
    source = source.replace("{top}", str(folder.path)).replace("{{", "{").replace("}}", "}")
    folder.write(f"work/{name}", source + "\n")
    os.symlink("../cases/2.out", folder.path / "work" / "link")
    os.symlink("../cases", folder.path / "work" / "linked-folder")
    os.link(folder.path / "cases" / "2.out", folder.path / "work" / "hard-link")
    said = everything_for_students(folder, "work")
    names_it_as_source = ".file" in source  # which pulls nothing in, so it may build
    assert ("FAIL" if names_it_as_source else "did not build") in said and SECRET not in said


def test_a_submission_cannot_be_a_link_or_hold_the_suite(folder):
    doubling_suite(folder, [2])
    folder.write("classmate/a.s", doubler())
    os.symlink("classmate/a.s", folder.path / "file.s")
    os.symlink("classmate", folder.path / "folder")
    for name in ("file.s", "folder", "folder/"):
        assert "symbolic link" in folder.armlet("test", "cases", name).stdout
    folder.write("a.s", doubler() + '.incbin "cases/2.out"\n')
    assert results(folder, ".")["2"]["result"] == "not-built"


def test_a_program_cannot_read_the_cases(folder):
    doubling_suite(folder, [2], "hidden = yes\n")
    folder.write("cases/2.out", "none\n")
    paths = [f"{folder.path}/cases/2.out", "cases/2.out", "2.out", "../submission/a.c"]
    opens = " || ".join(f'fopen("{path}", "r")' for path in paths)
    folder.write(
        "a.c", f'#include <stdio.h>\nint main(void) {{ puts({opens} ? "some" : "none"); }}'
    )
    assert results(folder, "a.c")["2"]["passed"]


def test_an_elf_cannot_name_a_case_as_its_source(folder):
    doubling_suite(folder, [2])
    folder.write("cases/other.txt", f"{SECRET}\n")
    folder.write("a.s", f'.file 1 "{folder.path}/cases/other.txt"\n_start:\n.loc 1 1\nudf #0\n')
    assert folder.command("arm-none-eabi-gcc", "-nostdlib", "a.s", "-o", "a.elf").returncode == 0
    said = everything_for_students(folder, "a.elf")
    assert "FAIL  2: fault" in said and SECRET not in said
