"""ARMSim#'s swi calls. Expected values follow the source of its LegacySWIInstructions plugin."""
import pytest


def run(folder, code, data="", stdin=""):
    source = "\n".join([*code.split(";"), ".data", *data.split(";"), ""])
    return folder.armlet("run", folder.write("p.s", source), stdin=stdin)


def assert_prints(done, output):
    assert (done.stdout, done.stderr, done.returncode) == (output, "", 0)


PRINT_R0 = "mov r1, r0; mov r0, #1; swi 0x6b; mov r0, #' '; swi 0"


@pytest.mark.parametrize(
    "contents", [b"3 -4\n+5\n", b"3 -4\r\n+5\r\n", b"\xef\xbb\xbf3 -4\n+5", b"3,-4,5"]
)
def test_integers_are_read_until_carry_is_set(folder, contents):
    folder.write("my numbers.txt", contents)
    code = f"""ldr r0, =name; mov r1, #0; swi 0x66; bcs end; mov r4, r0
        next: mov r0, r4; swi 0x6c; bcs end; {PRINT_R0}; b next
        end: mov r0, r4; swi 0x68; swi 0x11"""
    assert_prints(run(folder, code, 'name: .asciz "my numbers.txt"'), "3 -4 5 ")


@pytest.mark.parametrize("lines", ["ab\n\ntoo long\nz\n", "\ufeffab\r\n\r\ntoo long\r\nz"])
def test_lines_are_read_without_their_ends(folder, lines):
    code = f"""next: mov r0, #0; ldr r1, =line; mov r2, #4; swi 0x6a; bcs end
        {PRINT_R0}; ldr r0, =line; swi 0x02; mov r0, #'|'; swi 0; b next
        end: swi 0x11"""
    assert_prints(run(folder, code, "line: .space 4", lines), "3 ab|1 |4 too|2 z|")


def test_files_are_written_and_appended_to_even_if_never_closed(folder):
    code = """ldr r0, =name; mov r1, #1; swi 0x66; ldr r1, =name; swi 0x69; swi 0x68
        ldr r0, =name; mov r1, #2; swi 0x66; mvn r1, #6; swi 0x6b; swi 0x11"""
    assert_prints(run(folder, code, 'name: .asciz "out"'), "")
    assert (folder.path / "out").read_text() == "out-7"


def test_a_file_that_cannot_be_opened_sets_carry(folder):
    code = f"ldr r0, =name; mov r1, #0; swi 0x66; bcc end; {PRINT_R0}; end: swi 0x11"
    assert_prints(run(folder, code, 'name: .asciz "absent"'), "-1 ")


def test_heap_blocks_are_checked(folder):
    code = f"""mvn r0, #0; swi 0x12; bcc end; {PRINT_R0}
        mov r0, #8; swi 0x12; bcs end; str r0, [r0, #4]; swi 0x13; ldr r1, [r0]; end: swi 0x11"""
    done = run(folder, code)
    assert (done.stdout, done.returncode) == ("0 ", 139)
    assert "freed block of 8 bytes" in done.stderr


LINUX_WRITE = "mov r0, #1; ldr r1, =text; mov r2, #2; mov r7, #4; swi 0"


@pytest.mark.parametrize(
    "code, output, status",
    [
        ("mov r7, #1; mov r0, #'A'; swi 0; swi 0x11", "A", 0),
        ("mov r7, #1; mov r0, #'A'; swi 0", "", 65),
        ("mov r0, #'A'; swi 0; b .", "A", 0),
        (LINUX_WRITE + "; swi 0x11", "hi", 0),
        (LINUX_WRITE + "; mov r0, #3; mov r7, #1; swi 1", "hi", 3),
    ],
)
def test_swi_0_is_told_from_a_linux_call(folder, code, output, status):
    done = run(folder, code, 'text: .ascii "hi"')
    assert (done.stdout, done.returncode) == (output, status)


@pytest.mark.parametrize("number, cause", [("0x55", "not a Linux"), ("0x201", "Embest board")])
def test_an_unknown_call_is_named_with_its_line(folder, number, cause):
    done = run(folder, f"mov r0, #0; swi {number}")
    assert done.returncode == 132
    assert done.stderr.startswith(f"p.s:2: error: swi {number}") and cause in done.stderr
