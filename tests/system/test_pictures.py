"""The pictures of the stack and of memory, as GDB's monitor commands draw them."""
import re


def draw(folder, source, picture):
    commands = ["-ex", "continue", "-ex", f"monitor {picture}"]
    run = folder.armlet("debug", folder.write("p.s", source), "--batch", *commands)
    return [" ".join(line.split()) for line in run.stderr.splitlines()]


def frames(lines):
    """The rows of the stack picture, without the addresses and values."""
    rows = [re.sub(r"0x\w+ \| 0x\w+ \||\+-+\+", "|", line) for line in lines]
    return [row for row in rows if re.match(r"(sp |fp )*(-> )?[|:]", row)][:-1]


def test_the_stack_names_each_word(folder):
    source = """
        leaf:   udf     #0
        middle: push    {r5, fp, lr}
                add     fp, sp, #8
                sub     sp, sp, #12
                str     r4, [sp, #8]
                ldr     r0, =table
                str     r0, [sp]
                bl      leaf
        main:   str     lr, [sp, #-4]!
                mov     r4, #44
                mov     r5, #55
                mov     fp, #11
                bl      middle
                .data
        table:  .word   0
        """
    assert frames(draw(folder, source, "stack")) == [
        "| #2 main (p.s:13)",
        "| saved lr: return to the library",
        "| #1 middle (p.s:8)",
        "fp -> | saved lr: return to main (p.s:13)",
        "| saved r11: 11",
        "| saved r5: 55",
        "| saved r4: 44",
        "| (never set)",
        "sp -> | table",
        "| #0 leaf (p.s:1), with nothing on the stack",
    ]


def test_the_stack_shows_what_was_overwritten(folder):
    source = "main: push {r4, lr}\nmov r0, #7\nmov r1, #7\nstm sp, {r0, r1}\nudf #0\n"
    assert frames(draw(folder, source, "stack"))[1:] == [
        "| saved lr, since overwritten",
        "sp -> | saved r4, since overwritten",
    ]


def test_a_deep_stack_and_a_large_frame_are_folded(folder):
    source = """
        main: push {r4, lr}; ldr r0, =5000; bl down
        down: push {r4, lr}; subs r0, r0, #1; beq 1f; bl down
        1:    sub sp, sp, #4096; udf #0
        """
    rows = frames(draw(folder, source, "stack"))
    assert rows[0] == "| #5000 main (p.s:1)"
    assert ": : 4,989 more frames" in rows and ": : 978 more words" in rows
    assert len(rows) < 100


def test_the_map_shows_the_heap_and_the_stack_as_they_are(folder):
    source = "main: sub sp, sp, #0x20000\nmov r0, #0x300000\nbl malloc\nudf #0\n"
    picture = "\n".join(draw(folder, source, "map"))
    assert re.search(r"8 MiB rw- stack \(grows down; 131,\d+ bytes in use\) <- sp", picture)
    assert re.search(r"256 MiB rw- heap \(grows up; 3[ ,].* taken\)", picture)
    assert re.search(r"r-x \.text <- pc", picture)
