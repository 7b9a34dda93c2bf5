"""--trace, --trace=calls, --profile and `armlet map`."""
import re

import pytest
from conftest import ARMLET, ROOT

RECURSION = (ROOT / "examples" / "recursion.s").read_bytes()


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_trace_shows_source_conditions_and_changes(folder):
    source = """
        main:   ldr     r1, =total      @ a comment
                mvn     r0, #4
                strh    r0, [r1, #2]
                adds    r0, r0, #5
                movne   r0, #1
                moveq   r2, #7
                vmov.f32 s1, #1.5
                bx      lr
                .data
        total:  .word   0
        """
    run = folder.armlet("run", "--trace", folder.write("p.s", source))
    assert (run.returncode, run.stdout) == (0, "")
    assert re.fullmatch(
        r"p.s:1 main: ldr r1, =total \| \w+ r1, .* r1 = \w+ \(total\)", rows(run.stderr)[0]
    )
    assert rows(run.stderr)[1:] == [
        "p.s:2 mvn r0, #4 | mvn r0, #4 r0 = 0xfffffffb (-5)",
        "p.s:3 strh r0, [r1, #2] | strh r0, [r1, #2] [total+2] = 0xfffb (65531)",
        "p.s:4 adds r0, r0, #5 | adds r0, r0, #5 r0 = 0, flags = nZCv",
        "p.s:5 movne r0, #1 | movne r0, #1 skipped",
        "p.s:6 moveq r2, #7 | moveq r2, #7 passed, r2 = 7",
        "p.s:7 vmov.f32 s1, #1.5 | vmov.f32 s1, #1.500000e+00 s1 = 0x3fc00000 (1.5)",
        "p.s:8 bx lr | bx lr",
    ]


def test_trace_knows_the_conditions_of_an_it_block(folder):
    source = (
        ".syntax unified\n.thumb\nmain: movs r0, #0\nite ne\nmovne r0, #1\nmoveq r1, #2\nbx lr\n"
    )
    trace = rows(folder.armlet("run", "--trace", folder.write("p.s", source)).stderr)
    assert trace[2:4] == [
        "p.s:5 movne r0, #1 | movne r0, #1 skipped",
        "p.s:6 moveq r1, #2 | moveq r1, #2 passed, r1 = 2",
    ]


def test_trace_keeps_its_order_with_the_output(folder):
    folder.write("r.s", RECURSION)
    trace = rows(folder.command("sh", "-c", '"$0" run --trace r.s 2>&1', ARMLET).stdout)
    at = trace.index("4! = 24")
    assert "| bl printf" in trace[at - 1]
    assert trace[at + 1] == "(printf returns r0 = 8)"


def test_call_tree(folder):
    run = folder.armlet("run", "--trace=calls", folder.write("r.s", RECURSION))
    assert run.stderr.splitlines() == [
        "main()",
        "  factorial(4)  from r.s:23",
        "    factorial(3)  from r.s:17",
        "      factorial(2)  from r.s:17",
        "        factorial(1)  from r.s:17",
        "        factorial returns 1",
        "      factorial returns 2",
        "    factorial returns 6",
        "  factorial returns 24",
        "  printf(report, 4, 24)  from r.s:27",
        "  printf returns 8",
        "main returns 0",
    ]


def test_tail_calls_remainders_and_blocks_are_shown(folder):
    source = """
        main:   push {r4, lr}
                bl divide
                bl malloc
                pop {r4, pc}
        divide: mov r0, #17
                mov r1, #5
                b __aeabi_idivmod
        """
    tree = folder.armlet("run", "--trace=calls", folder.write("t.s", source)).stderr.splitlines()
    assert tree[1:6] == [
        "  divide()  from t.s:2",
        "    __aeabi_idivmod(17, 5)  from t.s:7",
        "    __aeabi_idivmod returns 3, remainder 2",
        "  divide returns 3",
        "  malloc(3)  from t.s:3",
    ]
    assert tree[6].startswith("  malloc returns 0x")
    assert (
        "(__aeabi_idivmod returns r0 = 3, r1 = 2)" in folder.armlet("run", "--trace", "t.s").stderr
    )


def test_call_tree_follows_callbacks_and_longjmp(folder):
    source = """
        #include <setjmp.h>
        #include <stdlib.h>
        #include <string.h>
        jmp_buf back;
        int key = 5;
        int compare(const void *a, const void *b) { return 0; }
        void leave(void) { longjmp(back, 3); }
        int main(void) {
            void *(*volatile search)() = bsearch;
            search(&key, &key, 1, 4, compare);
            if (!setjmp(back)) leave();
            return atoi("12");
        }
        """
    run = folder.armlet("run", "--trace=calls", folder.write("p.c", source))
    tree = [line.partition("  from")[0] for line in run.stderr.splitlines()]
    assert tree[2:5] == ["    compare(key, key)", "    compare returns 0", "  bsearch returns key"]
    assert tree[-5:] == [
        "    longjmp is left",
        "  leave is left",
        '  atoi("12")',
        "  atoi returns 12",
        "main returns 12",
    ]


def test_a_deep_tree_stops_indenting(folder):
    folder.write("r.s", RECURSION.replace(b"r0, #4", b"r0, #1024"))
    tree = folder.armlet("run", "--trace=calls", "r.s").stderr
    assert "[1024] factorial(1)" in tree and max(map(len, tree.splitlines())) < 120


def test_profile_counts_lines_and_routines(folder):
    source = """
        @ Three passes.
        down:   subs    r0, r0, #1
                bne     down
                bx      lr
        unused: bx      lr
        main:   push    {r4, lr}
                mov     r0, #3
                bl      down
                pop     {r4, pc}
        """
    report = rows(folder.armlet("run", "--profile", folder.write("p.s", source)).stderr)
    assert report[2:8] == [
        "1 | @ Three passes.",
        "3 2 | down: subs r0, r0, #1",
        "3 3 | bne down",
        "1 4 | bx lr",
        "never 5 | unused: bx lr",
        "1 6 | main: push {r4, lr}",
    ]
    totals = [re.sub(r" \S+%", "", row) for row in report if "%" in row]
    assert totals[:2] == ["7 1 down", "4 1 main"] and totals[-1].endswith("(the library)")


@pytest.mark.parametrize(
    "start, line_end", [(b"\xef\xbb\xbf", b"\r\n"), (b"", b"\r"), (b"", b"\r\r\n")]
)
def test_line_ends_change_nothing(folder, start, line_end):
    clean = folder.armlet("run", "--trace", "--profile", folder.write("r.s", RECURSION))
    folder.write("r.s", start + RECURSION.rstrip().replace(b"\n", line_end))
    assert folder.armlet("run", "--trace", "--profile", "r.s").stderr == clean.stderr


def test_profile_covers_c_and_survives_a_fault(folder):
    folder.write("a.s", ".global crash\ncrash: udf #0\n")
    folder.write("p.c", "void crash(void);\nint main(void) {\ncrash();\nreturn 1;\n}\n")
    run = folder.armlet("run", "--profile", "--trace", "p.c", "a.s")
    assert run.returncode == 132
    assert {"1 3 | crash();", "never 4 | return 1;"} < set(rows(run.stderr))


@pytest.mark.parametrize("option", ["--trace", "--profile"])
def test_watching_needs_to_know_the_users_code(folder, option):
    folder.write("p.c", "int main(void) { return 0; }\n")
    folder.command("arm-none-eabi-gcc", "--specs=rdimon.specs", "p.c", "-o", "p.elf", check=True)
    run = folder.armlet("run", option, "p.elf")
    assert run.returncode == 125 and "-g" in run.stderr


def test_map_agrees_with_binutils(folder):
    folder.write("s.s", (ROOT / "examples" / "sections.s").read_bytes())
    folder.armlet("build", "s.s", "-o", "s.elf", check=True)
    run = folder.armlet("map", "s.elf", "--stack-size", "1M", "--map", "0xff200000:4K")
    assert (run.returncode, run.stderr) == (0, "")
    picture = rows(run.stdout)
    headers = folder.command("arm-none-eabi-readelf", "-SW", "s.elf").stdout
    for name, access in [(".text", "r-x"), (".rodata", "r--"), (".data", "rw-"), (".bss", "rw-")]:
        fields = re.search(rf" \{name} +\w+ +(\w+) (\w+) (\w+)", headers).groups()
        address, offset, size = (int(field, 16) for field in fields)
        in_file = "-" if name == ".bss" else f"0x{offset:06x}"
        assert f"0x{address:08x} {in_file} {size:,} {access} {name}" in picture
        assert re.search(rf"0x{address:08x} - 0x{address + size - 1:08x} .* \{name}", run.stdout)
    total = re.search(r"(\w+) . total", folder.command("arm-none-eabi-nm", "s.elf").stdout)[1]
    assert f"0x{total} - 4 total (s.s:13)" in picture
    assert "0xff200000 - 0xff200fff 4 KiB" in "\n".join(picture)
    assert re.search(r"1 MiB +rw- +stack.*256 MiB +rw- +heap", run.stdout, re.S)
    assert "start 40" not in run.stdout
