"""Linux system calls, from hand-written code and from glibc."""
import pytest
from conftest import ROOT

TOUR = ROOT / "tests/system/programs/linux_tour.c"


def compile_for_linux(folder, text, *flags):
    folder.write("p.c", text)
    done = folder.command("arm-linux-gnueabihf-gcc", "-g", "-w", *flags, "p.c", "-o", "p")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("abi", ["gnueabi", "gnueabihf"])
@pytest.mark.parametrize("linking", ["-static", "-no-pie", "-pie"])
def test_glibc_program_does_what_it_does_under_qemu(folder, abi, linking):
    flags = [linking, "-D_FILE_OFFSET_BITS=64", "-lm"]
    assert folder.command(f"arm-linux-{abi}-gcc", TOUR, *flags, "-o", "p").returncode == 0
    expected = folder.command("qemu-arm", "-L", f"/usr/arm-linux-{abi}", "p", "a b", stdin="27\n")
    done = folder.armlet("run", "p", "--", "a b", stdin="27\n")
    assert expected.returncode == 3
    assert (done.returncode, done.stdout, done.stderr) == (3, expected.stdout, "")


def test_a_fault_names_the_line_and_loses_no_whole_line(folder):
    compile_for_linux(
        folder, 'int main()\n{\n    puts("before");\n    return strlen((char *)8);\n}\n'
    )
    done = folder.armlet("run", "p")
    assert (done.returncode, done.stdout) == (139, "before\n")
    assert done.stderr.startswith("p.c:4: error: ")


def test_failed_assertion(folder):
    compile_for_linux(folder, "#include <assert.h>\nint main() { assert(1 + 1 == 3); }\n")
    done = folder.armlet("run", "p")
    assert done.returncode == 134 and "1 + 1 == 3" in done.stderr and "p.c:2: error" in done.stderr


def test_processes_and_sockets_are_refused_and_named(folder):
    compile_for_linux(
        folder,
        """
        #include <stdio.h>
        #include <stdlib.h>
        #include <sys/socket.h>
        #include <unistd.h>
        int main()
        {
            printf("%d %d ", socket(AF_UNIX, SOCK_STREAM, 0), fork());
            printf("%d %d %d", system("touch made") != 0, execl("p", "p", NULL), nice(1));
        }
        """,
    )
    done = folder.armlet("run", "p")
    assert (done.returncode, done.stdout) == (0, "-1 -1 1 -1 -1")
    assert "(socket) is refused" in done.stderr and "(execve) is refused" in done.stderr
    assert "(getpriority) is not supported" in done.stderr
    assert not (folder.path / "made").exists()


def test_the_sysroot_is_read_only_and_the_rest_is_out_of_reach(folder):
    folder.write("root/etc/motd", "welcome")
    folder.write("outside", "private")
    compile_for_linux(
        folder,
        """
        #include <stdio.h>
        #include <fcntl.h>
        int main()
        {
            char text[16];
            puts(fgets(text, sizeof text, fopen("/etc/motd", "r")));
            printf("%d %d ", open("../root/etc/motd", O_WRONLY), unlink("../root/etc/motd"));
            printf("%d %d ", open("../outside", O_RDONLY), chdir(".."));
            printf("%d", openat(open(".", O_RDONLY), "../outside", O_RDONLY));
        }
        """,
        "-static",
    )
    (folder.path / "work").mkdir()
    folder.path /= "work"
    done = folder.armlet("run", "--sysroot", "../root", "../p")
    assert (done.stdout, done.stderr) == ("welcome\n-1 -1 -1 -1 -1", "")


def test_heap_size_bounds_mmap_too(folder):
    compile_for_linux(
        folder,
        "#include <stdlib.h>\nint main() { int n = 0; while (malloc(1 << 20)) n++; return n; }",
        "-static",
    )
    assert 12 <= folder.armlet("run", "--heap-size", "16M", "p").returncode < 16


def test_the_number_of_mappings_is_bounded(folder):
    compile_for_linux(
        folder,
        """
        #include <stdio.h>
        #include <sys/mman.h>
        int main()
        {
            int n = 0;
            while (mmap(0, 1, n % 2, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED)
                n++;
            printf("%d", n);
        }
        """,
        "-static",
    )
    assert 8100 < int(folder.armlet("run", "p").stdout) <= 8192


def test_calls_and_printf_keep_their_order_and_change_only_r0(folder):
    folder.write(
        "p.s",
        """
        main:   adr r0, text
                bl printf
                mov r0, #1
                adr r1, text + 1
                mov r2, #1
                mov r7, #4
                svc 0
                swi 0x900004            @ the old ABI, with r0 to r2 as the call left them
                adr r0, text
                bl printf
                mov r0, #9
                swi 0x900001
        text:   .asciz "ab"
        """,
    )
    done = folder.armlet("run", "p.s")
    assert (done.returncode, done.stdout, done.stderr) == (9, "abbbab", "")


def test_the_librarys_syscall(folder):
    folder.write(
        "p.c",
        """
        #include <errno.h>
        long syscall(long, ...);
        int main(void) { return syscall(4, 1, "hi", 2) == 2 && syscall(6, 77) == -1 ? errno : 0; }
        """,
    )
    done = folder.armlet("run", "p.c")
    assert (done.returncode, done.stdout) == (9, "hi")


def test_files_and_memory_from_assembly(folder):
    folder.write("in.txt", "from a file")
    folder.write(
        "p.s",
        """
        .macro  call number, a, b=#0, c=#0
                mov r2, \\c
                mov r1, \\b
                mov r0, \\a
                mov r7, #\\number
                svc 0
        .endm
        _start: call 45, #0
                mov r8, r0
                add r0, r0, #64
                call 45, r0
                adr r0, name
                call 5, r0
                mov r4, r0
                call 108, r4, r8
                ldr r5, [r8, #20]       @ st_size
                call 3, r4, r8, r5
                call 4, #1, r8, r0
                call 6, #77
                neg r0, r0
                call 248, r0
        name:   .asciz "in.txt"
        """,
    )
    done = folder.armlet("run", "p.s")
    bad_descriptor = 9
    assert (done.returncode, done.stdout, done.stderr) == (bad_descriptor, "from a file", "")


@pytest.mark.parametrize("number, words", [(21, "21 (mount)"), (999, "system call 999")])
def test_an_unknown_call_is_named_with_its_line(folder, number, words):
    folder.write("p.s", f"_start: ldr r7, ={number}\nsvc 0\n")
    done = folder.armlet("run", "p.s")
    assert (
        done.returncode == 132 and done.stderr.startswith("p.s:2: error") and words in done.stderr
    )
