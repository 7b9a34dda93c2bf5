"""armlet passes over watchpoint hits that GDB would. Whole sessions must read the same as in a GDB
that cannot run armlet's script, and so tests every condition itself."""
import re

import pexpect
import pytest
from conftest import ARMLET
from debugging import GDB, batch, debug, merged, values

NO_SCRIPT = "-iex 'python del gdb.events'"

COUNTING = """
            .global main
            .data
    total:  .word   0
    thrice: .word   0
    slow:   .word   0
    number: .word   0
    format: .asciz  "%d"
            .text
    main:   push    {r4, r5, r6, lr}
            mov     r4, #0
            ldr     r5, =total
    again:  add     r4, r4, #1
    call:   bl      bump
            add     r0, r4, r4, lsl #1
            str     r0, [r5, #4]
            mov     r0, r4, lsr #5
            str     r0, [r5, #8]
            cmp     r4, #100
            blt     again
    read:   ldr     r0, =format
            ldr     r1, =number
            bl      scanf
            cmp     r0, #1
            beq     read
    done:   mov     r0, #0
            pop     {r4, r5, r6, pc}
    bump:   ldr     r0, [r5]
            add     r0, r0, #1
    store:  str     r0, [r5]
    leave:  bx      lr
"""

COMPILED = """
    struct pair { int plain, bits : 12; } pair, *chosen = &pair, other;
    int total, row[3];
    float real; enum { EVEN, ODD, LATE } phase;
    void *mark;
    __attribute__((noipa)) void add(int *to, int amount) { *to += amount; }
    __attribute__((noipa)) int sum_to(int limit, int depth)
    {
        int sum = 0;
        for (int i = 0; i < limit; i++) {
            add(&sum, i); /* 10 */
            add(&total, 1);
            if (i == 30 && depth > 0)
                sum_to(limit - 10, depth - 1);
        }
        return sum;
    }
    int main(void)
    {
        for (int i = 0; i < 100; i++) {
            chosen->plain++; /* 20 */
            pair.bits--;
            row[i % 3] = i;
            real += 1, phase = i > 80 ? LATE : i % 2;
            chosen = i < 50 ? &pair : &other;
            mark = (void *)(20 - i);
        }
        for (int i = 0; i < 100; i++) total++;
        sum_to(70, 1); /* 28 */
        return 0;
    }
"""

# In each of these, GDB is spared most of its stops.
SPARED = {
    "changed": "watch total if total == 20; c; cond 1 total % 20 == 0; ignore 1 2; c; cond 1; c",
    "toggled": "watch total if total % 45 == 0; break leave if $r4 == 60; c; c; disable 1; next 9;"
    "enable 1; c; delete 1; watch total; c",
    "several": "watch total if total == 30; watch total if $r4 == 60;"
    "watch thrice if thrice == total * 3 && total == 90; c; c; c; cond 1; rc",
    "reads": "rwatch total if total == 40; c; delete; awatch -l *(int *) $r5 if $r0 == 90; c; c; c",
    "backwards": "break read; c; watch total if total % 45 == 0; watch thrice if thrice == 90;"
    "rc; rc; rc; c; rc; cond 2; rc; rc",
    "restart": "watch total if total == 50; c; run; c; p bump(); set var total = 20; c",
    "scanf": "watch number if number == 80; c; rc; rc; c",
}
SPARED_COMPILED = {
    "pointer": "watch chosen->plain if other.plain == 40; c",
    "parts": "watch row if row[1] == 70; watch pair.bits if pair.bits == -30; c; c",
    "enum": "watch phase if phase == LATE; c",
    "one line": "break 27; c; watch total if total < 0; next; cond 2; c",
    "local": "break 10; c; delete; watch sum if i == 60; c; c",
    "finish": "break 10; c; delete; watch total if i == 400; finish; cond 2; rc",
    "radix": "set radix 16; break 10; c; delete; watch -l total if i == 3c; c",
    "recursion": "break add; c; delete; up; watch total if i == 55; c; bt; c; bt",
}
# And these it must see for itself.
LEFT = {
    "doubtful": "set $n = 10; watch total if total == $n; c; cond 1 1 / (total - 20) > 5; c;"
    "cond 1 total > 30 && *(int *) 4; c; delete; watch thrice if bump() > 50; c",
    "shared": "watch total if total == 0; watch total + 1 if $_isvoid($x) && total == 30; c",
    "new radix": "watch total if total == 70; set radix 16; c",
    "until": "watch total if total == 20; tbreak 19; c; until",
}
LEFT_COMPILED = {
    "types": "watch real if real > 15.5; c; delete; watch mark if mark == (void *) -20; c",
    "scopes": "break 20; c; delete; watch total if i == 20; c; disable; tbreak 10; c; enable;"
    "cond 2 i == 20; c",
}


def with_and_without(folder, name, source, commands, *words, gdb_options=""):
    """Returns what both sessions printed, and the share of GDB's stops that the script left."""
    folder.write("input", " ".join(map(str, range(1, 101))))
    assert folder.armlet("build", folder.write(name, source), "-o", "prog", *words).returncode == 0
    outputs, stops = [], []
    for options in gdb_options, f"{gdb_options} {NO_SCRIPT}":
        wrapper = f"#!/bin/sh\nexec {GDB} -iex 'set remotelogfile log' {options} \"$@\"\n"
        (folder.path / folder.write("gdb", wrapper)).chmod(0o755)
        session = f"{commands}; info watchpoints; p $pc"
        output = debug(folder, None, session, "--gdb", "./gdb", "--input", "input", name="prog")
        outputs.append(re.sub(r"/\S*/prog.elf", "prog.elf", output))
        stops.append((folder.path / "log").read_text().count("watch:"))
    assert outputs[0] == outputs[1]
    assert "Python" not in outputs[0] and "alue = " in outputs[0]
    return stops[0] / stops[1]


@pytest.mark.parametrize("case", [*SPARED, *LEFT])
def test_assembly(folder, case):
    share = with_and_without(folder, "prog.s", COUNTING, {**SPARED, **LEFT}[case])
    assert share < 0.5 or case in LEFT


@pytest.mark.parametrize("case", [*SPARED_COMPILED, *LEFT_COMPILED])
def test_compiled(folder, case):
    share = with_and_without(folder, "prog.c", COMPILED, {**SPARED_COMPILED, **LEFT_COMPILED}[case])
    assert share < 0.5 or case in LEFT_COMPILED


def test_variables_in_registers(folder):
    commands = "break 10; c; delete; watch total if i == 55; c; c"
    assert with_and_without(folder, "prog.c", COMPILED, commands, "-O2") < 0.5


def test_the_name_of_a_type_is_no_command(folder):
    name, command = b"a_name_that_is_just_so_long", b"int)\nshell touch touched\n#"
    source = COMPILED.replace("int sum = 0", "typedef int {0}; {0} sum = 0".format(name.decode()))
    folder.armlet("build", folder.write("prog.c", source), "-o", "prog")
    folder.write("prog", (folder.path / "prog").read_bytes().replace(name, command + b" "))
    commands = "break 10; c; delete; watch total if sum == 1830; c"
    assert "New value = 221" in debug(folder, None, commands, name="prog")
    assert not (folder.path / "touched").exists()


def test_machine_interface(folder):
    commands = 'interpreter-exec mi "-break-watch total"; cond 1 total == 80; c; cond 1; c'
    assert with_and_without(folder, "prog.s", COUNTING, commands, gdb_options="-i=mi") < 0.5


def test_any_gdb_is_spared_stores_that_change_nothing(folder):
    server = f"{ARMLET} gdbserver --stdio {folder.write('prog.s', COUNTING)}"
    commands = f"set remotelogfile log; target remote | {server}; watch slow; c; p $r4; c; p $r4"
    output = merged(folder, GDB, *batch(commands + "; rc; p $r4; rc; p $r4"))
    assert values(output) == ["32", "64", "64", "32"]
    assert re.findall(r"value = (\d)", output) == [*"01122110"]
    assert (folder.path / "log").read_text().count("watch:") < 30


def test_your_own_gdb_can_load_the_script(folder):
    folder.write("armlet.py", folder.armlet("gdbserver", "--script").stdout)
    server = f"{ARMLET} gdbserver --stdio {folder.write('prog.s', COUNTING)}"
    commands = f"source armlet.py; set remotelogfile log; target remote | {server};"
    output = merged(folder, GDB, *batch(commands + "watch total if total == 90; c"))
    assert "Old value = 89\nNew value = 90" in output
    assert (folder.path / "log").read_text().count("watch:") < 30


def test_ctrl_c_stops_where_the_program_was_and_gdb_has_the_value(folder):
    source = COUNTING.replace(
        "    read: ", "    ldr r0, =format\n mov r1, #77\n bl printf\n read: "
    )
    words = ["debug", "-nx", folder.write("prog.s", source), "-ex", "watch total if total < 0"]
    with pexpect.spawn(str(ARMLET), words, cwd=folder.path, encoding="utf-8", timeout=60) as gdb:
        gdb.sendline("continue")
        gdb.expect("77")
        gdb.sendintr()
        gdb.expect(r"SIGINT[\s\S]*\(gdb\)")
        for command in "bt", "condition 1", "reverse-continue":
            gdb.sendline(command)
        gdb.expect(r"scanf[\s\S]*Old value = 100\s+New value = 99")
