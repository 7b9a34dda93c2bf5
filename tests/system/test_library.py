"""The C library of programs that armlet builds, and those of stock toolchains."""
import os
import pty
import select
import subprocess
from pathlib import Path

import pytest
from conftest import ARMLET

PROGRAMS = Path(__file__).parent / "programs" / "library"
INPUT = "12 rest\n34abc xyzzy and more\nsecond\r\n\nlast"


def c_main(body, headers="stdio.h stdlib.h string.h unistd.h"):
    includes = "".join(f"#include <{header}>\n" for header in headers.split())
    return f"{includes}int main(void) {{\n{body}\nreturn 0; }}\n"


def assembly_main(code, data=""):
    """Line N of `code` is line N + 1 of the file."""
    lines = ["main: push {r4, lr}", *code.split(";"), "mov r0, #0", "pop {r4, pc}", ".data"]
    return "\n".join(lines + data.split(";")) + "\n"


def run_assembly(folder, code, data="", stdin=""):
    return folder.armlet("run", folder.write("p.s", assembly_main(code, data)), stdin=stdin)


@pytest.mark.parametrize("name", ["formats.c", "streams.c"])
def test_output_is_that_of_glibc_on_arm(folder, name):
    source = PROGRAMS / name
    folder.command("arm-linux-gnueabihf-gcc", "-w", "-static", source, "-o", "glibc", check=True)
    expected = folder.command("qemu-arm", "glibc", stdin=INPUT, check=True)
    # With hand-written code in the program, malloc is the checked one.
    for extra in [], [folder.write("empty.s", ".global nothing\nnothing: bx lr\n")]:
        done = folder.armlet("run", source, *extra, stdin=INPUT)
        assert (done.stdout, done.returncode) == (expected.stdout, 0)


@pytest.mark.parametrize("ending, status", [("*(volatile int *)0 = 1;", 139), ("for (;;) ;", 124)])
def test_nothing_printed_is_lost(folder, ending, status):
    body = """
        FILE *file = fopen("log", "w");
        setvbuf(file, NULL, _IOFBF, 4096);
        printf("a%d", 1); putchar('b'); fputs("c", stdout); fwrite("de", 1, 2, stdout);
        fprintf(file, "f%d", 2); fputc('g', file); putw(0x68686868, file); fputwc(L'i', file);
    """
    source = folder.write("p.c", c_main(body + ending, "stdio.h wchar.h"))
    done = folder.armlet("run", source)
    assert (done.stdout, done.returncode) == ("a1bcde", status)
    assert (folder.path / "log").read_text() == "f2ghhhhi"


def test_the_two_streams_and_raw_writes_keep_their_order(folder):
    body = 'printf("1"); fputs("2", stderr); putchar(51); write(1, "4", 1); perror(""); puts("6");'
    folder.write("p.c", c_main(body))
    done = folder.command("sh", "-c", '"$0" run p.c 2>&1', ARMLET)
    assert done.stdout == "1234Success\n6\n"


def read_until(descriptor, ending):
    seen = b""
    while not seen.endswith(ending):
        assert select.select([descriptor], [], [], 60)[0], seen
        seen += os.read(descriptor, 100)
    return seen


@pytest.mark.parametrize("terminal", [False, True])
def test_a_prompt_shows_before_its_answer_is_read(folder, terminal):
    body = 'int n; printf("n? "); scanf("%d", &n); printf("%d!", 2 * n);'
    folder.write("p.c", c_main(body))
    ours, theirs = pty.openpty() if terminal else os.pipe()
    with subprocess.Popen(
        [ARMLET, "run", "p.c"], cwd=folder.path, stdin=subprocess.PIPE, stdout=theirs, bufsize=0
    ) as process:
        assert read_until(ours, b"? ") == b"n? "
        process.stdin.write(b"21\n")
        assert read_until(ours, b"!") == b"42!"
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("body", ['puts("once");', 'for (;;) puts("again");'])
def test_a_closed_pipe_and_a_full_disk_are_reported(folder, body):
    folder.armlet("build", folder.write("p.c", c_main(body)), "-o", "p", check=True)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as closed, open("/dev/full", "w") as full:
        for output, status, cause in (closed, 141, "Broken pipe"), (full, 125, "No space left"):
            done = subprocess.run(
                [ARMLET, "run", "p"], cwd=folder.path, stdout=output, stderr=subprocess.PIPE
            )
            assert done.returncode == status
            assert f"standard output: {cause}" in done.stderr.decode()


def test_functions_that_newlib_lacks_are_supplied(folder):
    body = r"""
        struct timespec before, after;
        struct stat status;
        char *line = NULL;
        size_t size = 0;
        void *block;
        printf("%zd ", getdelim(&line, &size, ',', stdin));
        clock_gettime(CLOCK_MONOTONIC, &before);
        nanosleep(&(struct timespec){0, 2000000}, NULL);
        clock_gettime(CLOCK_MONOTONIC, &after);
        printf("%d ", (after.tv_sec - before.tv_sec) * 1e9 + after.tv_nsec - before.tv_nsec >= 2e6);
        printf("%d ", posix_memalign(&block, 256, 10) + (int)block % 256);
        printf("%d ", (int)aligned_alloc(64, 64) % 64);
        printf("%d ", mkdir("made", 0777) == 0 && stat("made", &status) == 0);
        printf("%d ", S_ISDIR(status.st_mode) && rmdir("made") == 0);
        printf("%d %d ", fork(), system("true"));
        __sync_synchronize();
        write(dup(1), line, 3);
    """
    headers = "stdio.h stdlib.h time.h unistd.h sys/stat.h"
    done = folder.armlet("run", folder.write("p.c", c_main(body, headers)), stdin="ab,c")
    assert (done.stdout, done.stderr) == ("3 1 0 0 1 1 -1 -1 ab,", "")


def test_a_program_may_define_a_name_that_the_library_has(folder):
    source = '#include <stdio.h>\nint puts(const char *s) { return printf("<%s>", s); }\n'
    folder.write("p.c", source + 'int main(void) { puts("a"); return putchar(98) - 98; }\n')
    assert folder.armlet("run", "p.c").stdout == "<a>b"


def test_glibcs_streams_exist_without_start_up_code(folder):
    code = "_start: adr r0, text; ldr r1, =stdout; ldr r1, [r1]; bl fputs; mov r0, #0; bl exit\n"
    assert folder.armlet("run", folder.write("p.s", code + 'text: .asciz "hi"\n')).stdout == "hi"


def test_a_listing_from_a_linux_compiler_runs(folder):
    body = r"""
        char word[16];
        int n;
        assert(scanf("%d ", &n) == 1 && fgets(word, n, stdin));
        for (char *c = word; *c; c++)
            putc(isdigit(*c) ? '#' : toupper(*c), stdout);
        int file = open("new", O_WRONLY | O_CREAT | O_EXCL, 0644);
        n = write(file, word, 2) + open("absent", O_RDONLY);
        printf(" %d %d\n", n, errno);
        fprintf(stderr, "%s", word);
        assert(n == 0);
    """
    folder.write("p.c", c_main(body, "assert.h ctype.h errno.h fcntl.h stdio.h unistd.h"))
    flags = ["-O2", "-D_FORTIFY_SOURCE=2", "-fno-pie", "-marm"]
    folder.command("arm-linux-gnueabihf-gcc", "-S", *flags, "p.c", check=True)
    done = folder.armlet("run", "p.s", stdin="5 ab1cdef")
    assert (done.stdout, done.returncode) == ("AB#C 1 2\n", 134)
    assert done.stderr.startswith('ab1cassertion "n == 0" failed')
    assert (folder.path / "new").read_text() == "ab"


@pytest.mark.parametrize(
    "flags",
    [
        "--specs=rdimon.specs",
        "--specs=rdimon.specs --specs=nano.specs -mcpu=cortex-m3 -mthumb",
        "--specs=picolibc.specs --oslib=semihost --crt0=semihost -mcpu=cortex-m3 -mthumb",
    ],
)
def test_stock_libraries_reach_the_console_and_files(folder, flags):
    body = """
        int n;
        char word[8];
        scanf("%d", &n);
        FILE *file = fopen("note", "w");
        fprintf(file, "n%d", n + 1);
        fclose(file);
        fscanf(fopen("note", "r"), "%7s", word);
        printf("%s %d %d", word, remove("note"), !fopen("../note", "w"));
        exit(n);
    """
    folder.write("work/p.c", c_main(body))
    folder.path /= "work"
    folder.command("arm-none-eabi-gcc", *flags.split(), "p.c", "-o", "p", check=True)
    done = folder.armlet("run", "p", stdin="41\n")
    assert (done.stdout, done.stderr, done.returncode) == ("n42 0 1", "", 41)


@pytest.mark.parametrize("target", ["-marm", "-mcpu=cortex-m0", "-mcpu=cortex-m4"])
def test_picolibc_sees_the_end_of_the_input(folder, target):
    body = 'int n = 0; while (getchar() != EOF) n++; printf("%d %d", n, !!feof(stdin));'
    flags = "--specs=picolibc.specs --oslib=semihost --crt0=semihost".split()
    folder.command("arm-none-eabi-gcc", *flags, target, folder.write("p.c", c_main(body)))
    done = folder.armlet("run", "a.out", stdin=b"a\xffb")
    assert (done.stdout, done.stderr, done.returncode) == ("3 1", "", 0)


NUMBER = 'f: .asciz "%d"'
STRING = 'f: .asciz "%s"'
REAL = 'f: .asciz "%.1f"'
ONE = "mov r2, #0; ldr r3, =0x3ff00000"

# code, data, input, status, what stderr names
MISTAKES = {
    "scanf given a value": (
        "ldr r0, =f; mov r1, #5; bl scanf", NUMBER, "1", 139, ["p.s:4", "scanf's %d", "given 5"],
    ),
    "scanf given a value, and no input": (
        "ldr r0, =f; mov r1, #5; bl scanf", NUMBER, "", 0, ["p.s:4", "[format]", "scanf's %d"],
    ),
    "%s given a number": (
        "ldr r0, =f; mov r1, #42; bl printf", STRING, "", 139, ["p.s:4", "printf's %s", "42"],
    ),
    "%s given 0": ("ldr r0, =f; mov r1, #0; bl printf", STRING, "", 0, ["[format]", "%s"]),
    "%s given a word": (
        "ldr r0, =f; ldr r1, =n; bl printf", STRING + ";.balign 4;n: .word 7", "", 0,
        ["[format]", "n, which is not a string"],
    ),
    "a number for a format": ("mov r0, #7; bl printf", "", "", 139, ["p.s:3", "printf was given"]),
    "a number for puts": ("mov r0, #7; bl puts", "", "", 139, ["p.s:3", "string"]),
    "no terminating zero": (
        "ldr r0, =f; bl printf", 'f: .ascii "a";g: .asciz "b"', "", 0, ["p.s:3", "[format]"],
    ),
    "a word overruns its buffer": (
        "ldr r0, =f; ldr r1, =b; bl scanf", STRING + ";b: .space 4;c: .space 8", "long", 0,
        ["[format]", "5 bytes in b", "room for 4"],
    ),
    "a line overruns its buffer": (
        "ldr r0, =b; bl gets", "b: .space 4;c: .space 8", "long\n", 0, ["[format]", "gets"],
    ),
    "%d into a byte": (
        "ldr r0, =f; ldr r1, =b; bl scanf", "b: .byte 0;c: .space 3;" + NUMBER, "1", 0,
        ["[format]", "4 bytes in b"],
    ),
    "%f with sp misaligned": (
        f"push {{r4}}; ldr r0, =f; {ONE}; bl printf; pop {{r4}}", REAL, "", 0,
        ["p.s:6", "[stack-align]", "%.1f"],
    ),
    "a scratch register is printed": (
        "mov r1, #1; ldr r0, =f; bl printf; ldr r0, =f; bl printf", NUMBER, "", 0,
        ["p.s:6", "[scratch]", "r1"],
    ),
    "an unset byte is printed": (
        "mov r0, #4; bl malloc; ldrb r0, [r0]; bl putchar", "", "", 0, ["[uninit]", "p.s:4"],
    ),
    "an unset string is printed": (
        "mov r0, #4; bl malloc; bl puts", "", "", 0, ["[uninit]", "p.s:4"],
    ),
    "input overruns a block": (
        "mov r0, #4; bl malloc; mov r1, r0; ldr r0, =f; bl scanf", STRING, "long", 139,
        ["[heap]", "p.s:6", "p.s:3"],
    ),
    "strcpy overruns a block": (
        "mov r0, #2; bl malloc; ldr r1, =f; bl strcpy", STRING, "", 139,
        ["[heap]", "p.s:5", "p.s:3"],
    ),
    "a read past strdup's block": (
        "ldr r0, =f; bl strdup; ldrb r0, [r0, #3]", STRING, "", 139, ["[heap]", "p.s:4", "p.s:3"],
    ),
    "a double free": (
        "mov r0, #4; bl malloc; mov r4, r0; bl free; mov r0, r4; bl free", "", "", 139,
        ["[heap]", "p.s:7", "p.s:5", "p.s:3"],
    ),
    "the old block after realloc": (
        "mov r0, #4; bl malloc; mov r4, r0; mov r1, #8; bl realloc; str r0, [r4]", "", "", 139,
        ["[heap]", "p.s:7", "p.s:6"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_in_a_library_call_is_named(folder, name):
    code, data, stdin, status, names = MISTAKES[name]
    done = run_assembly(folder, code, data, stdin)
    assert done.returncode == status
    assert [name for name in names if name not in done.stderr] == [], done.stderr


# code, data, input, output
NEAR_MISSES = {
    "%d with sp misaligned": (
        "push {r4}; ldr r0, =f; mov r1, #3; bl printf; pop {r4}", NUMBER, "", "3",
    ),
    "%f leaves r1 unused": (f"bl getchar; ldr r0, =f; {ONE}; bl printf", REAL, "", "1.0"),
    "a labelled terminator": ("ldr r0, =f; bl printf", 'f: .ascii "a";end: .byte 0', "", "a"),
    "a word that just fits": (
        "ldr r0, =f; ldr r1, =b; bl scanf; ldr r0, =f; ldr r1, =b; bl printf",
        STRING + ";.balign 4;b: .word 0;c: .word 1", "abc", "abc",
    ),
    "control characters in a string": (
        "ldr r0, =f; ldr r1, =s; bl printf", STRING + r';s: .asciz "\033[m"', "", "\033[m",
    ),
    "calloc's bytes are set": ("mov r0, #1; mov r1, #4; bl calloc; bl puts", "", "", "\n"),
    "a block that is just large enough": (
        "mov r0, #3; bl malloc; ldr r1, =f; bl strcpy; bl puts", STRING, "", "%s\n",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_correct_calls_are_silent(folder, name):
    code, data, stdin, output = NEAR_MISSES[name]
    done = run_assembly(folder, code, data, stdin)
    assert (done.stdout, done.stderr, done.returncode) == (output, "", 0)
