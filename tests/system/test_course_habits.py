"""What works on the machine that a course uses works here, or the message says how it can."""
import pytest

SHOW = "ldr r0, =two; bl printf"
SHOW_REAL = "mov r2, r0; mov r3, r1; ldr r0, =real; bl printf"
DATA = """
.data
sixteen: .double 16
now:     .word 0
after:   .word 77
pause:   .word 0, 1000, -1
status:  .space 88
two:     .asciz "%d %d\\n"
real:    .asciz "%g\\n"
digits:  .asciz "2.5"
source:  .asciz "p.s"
"""

LINUX_HABITS = {
    "one-word time": f"ldr r0, =now; bl time; ldr r0, =now; bl gmtime; ldr r1, [r0, #20]; "
    f"lsr r1, #6; ldr r2, =after; ldr r2, [r2]; cmp r1, #0; movne r1, #1; {SHOW}",
    "timespec": f"ldr r0, =pause; mov r1, #0; bl nanosleep; mov r1, r0; mov r2, #0; {SHOW}",
    "stat": f"ldr r0, =source; ldr r1, =status; bl stat; ldr r0, =status; ldr r1, [r0, #44]; "
    f"ldr r2, [r0, #16]; lsr r2, #12; {SHOW}",
    "unseeded rand": f"bl rand; mov r4, r0; bl random; mov r1, r4; mov r2, r0; {SHOW}",
    "seeded rand": "mvn r0, #4; bl srand; mov r4, #99; 1: bl rand; subs r4, #1; bne 1b; "
    f"mov r1, r0; mov r2, #0; {SHOW}",
    "mmap": "mvn r0, #0; mov r1, #0; push {r0, r1}; mov r0, #0; mov r1, #8192; mov r2, #3; "
    "mov r3, #0x22; bl mmap; add sp, #8; ldr r4, [r0, #4092]; str r4, [r0]; mov r1, #8192; "
    f"bl munmap; mov r1, r0; mov r2, r4; {SHOW}",
    "brk": "mov r0, #0; bl sbrk; mov r4, r0; add r0, #64; bl brk; str r0, [r4, #60]; "
    f"mov r0, #0; bl sbrk; sub r1, r0, r4; ldr r2, [r4, #60]; {SHOW}",
    "doubles in r0 and r1": f"ldr r0, =digits; bl atof; bl floor; {SHOW_REAL}",
    "softfp": ".fpu vfp; ldr r2, =sixteen; ldm r2, {r0, r1}; bl sqrt\n vmov d0, r0, r1; "
    f"vadd.f64 d0, d0, d0; vmov r0, r1, d0; {SHOW_REAL}",
}


def run(folder, source, *words, name="p.s", **options):
    done = folder.armlet("run", folder.write(name, source), *words, **options)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("habit", LINUX_HABITS)
def test_assembly_prints_what_it_does_with_glibc(folder, habit):
    code = LINUX_HABITS[habit]
    source = f".global main\nmain: push {{r4, lr}}\n{code}\nmov r0, #0; pop {{r4, pc}}\n{DATA}"
    ours = run(folder, source)
    folder.command("arm-linux-gnueabi-gcc", "-static", "p.s", "-lm", check=True)
    assert ours == (0, folder.command("qemu-arm", "a.out", check=True).stdout, "")


def test_newlibs_listing_keeps_newlibs_time(folder):
    source = "#include <time.h>\nint main(void) { time_t t = -1; time(&t); return t >> 32; }\n"
    folder.command("arm-none-eabi-gcc", "-S", folder.write("p.c", source), check=True)
    assert folder.armlet("run", "p.s").returncode == 0


def test_start_written_as_glibcs(folder):
    source = "_start: pop {r1}; mov r2, sp; adr r0, body; bl __libc_start_main\nbody: bx lr\n"
    assert run(folder, source, "--", "a", "b") == (3, "", "")


def test_call_numbers_from_the_kernels_header(folder):
    source = "#include <asm/unistd.h>\n_start: mov r0, #__NR_write; mov r7, #__NR_exit; svc 0\n"
    assert run(folder, source, name="p.S") == (4, "", "")


def test_thumb_call_with_a_number_in_the_svc(folder):
    assert run(folder, ".thumb\n_start: mov r0, #9; mov r7, #1; svc #1\n") == (9, "", "")


def test_descriptors_0_and_1_mixed_up(folder):
    source = """
        _start: mov r0, #1; ldr r1, =line; mov r2, #8; mov r7, #3; svc 0
                mov r2, r0; mov r0, #0; mov r7, #4; svc 0
                mov r7, #1; svc 0
        .lcomm line, 8
    """
    assert run(folder, source, stdin="abc") == (3, "abc", "")


def test_cortex_m_code_enables_its_fpu(folder):
    source = """
        .cpu cortex-m4
        main:   ldr r1, =0xe000ed88; ldr r0, [r1]; orr r0, #0xf00000; str r0, [r1]
                movs r0, #0; bx lr
    """
    assert run(folder, source) == (0, "", "")


def test_thumb_only_instruction_with_no_header(folder):
    assert run(folder, "main: movs r0, #0\ncbz r0, 1f\nmovs r0, #3\n1: bx lr\n") == (0, "", "")


def test_section_that_is_only_executable(folder):
    source = '.section VECTORS, "x"\nreset: mov r0, #5; mov r7, #1; svc 0\n'
    assert run(folder, source) == (5, "", "")


@pytest.mark.parametrize(
    "source, option",
    [
        ("_start: ldr sp, =0x20000\npush {r0}\nb .\n", "--map 0x00010000:64K"),
        ("_start: mvn sp, #3\npush {r0}\nb .\n", "--map 0xffff0000:64K"),
        ("_start: mov r0, #0x100\nstr r0, [r0]\nb .\n", "--map 0:64K"),
        ("_start: adr r0, total\nstr r0, [r0]\nb .\ntotal: .word 0\n", "--check readonly=off"),
    ],
)
def test_board_habit_is_told_the_option_that_runs_it(folder, source, option):
    status, _, errors = run(folder, source)
    assert status == 139 and option in errors
    assert run(folder, source, *option.split())[0] == 0


@pytest.mark.parametrize("target", ["arm-none-eabi", "arm-linux-gnueabi"])
def test_program_from_as_and_ld_is_hand_written_without_lines(folder, target):
    folder.write("p.s", ".global _start\n_start: mov r0, #1\nstop: b stop\n")
    folder.command(f"{target}-as", "p.s", "-o", "p.o", check=True)
    folder.command(f"{target}-ld", "p.o", "-o", "p", check=True)
    done = folder.armlet("run", "p")
    assert done.returncode == 0 and "halts here" in done.stderr


def test_a_makefiles_flags(folder):
    flags = "-static -no-pie -pedantic -flto -O2 --specs=rdimon.specs -lm".split()
    assert run(folder, "int main(void) { return 6; }\n", *flags, name="p.c") == (6, "", "")


def test_sysroot_as_qemu_spells_it(folder):
    folder.command("arm-linux-gnueabi-gcc", folder.write("p.c", "int main(void) { return 6; }"))
    assert folder.armlet("run", "-L", "/usr/arm-linux-gnueabi", "a.out").returncode == 6
    assert "/absent/lib" in folder.armlet("run", "-L", "/absent", "a.out").stderr


def test_uncaught_exception_is_named_at_the_users_line(folder):
    source = "#include <vector>\nint main() {\n    return std::vector<int>().at(3);\n}\n"
    status, _, errors = run(folder, source, name="p.cpp")
    assert status == 134 and "std::out_of_range" in errors and "\np.cpp:3: error: " in errors


@pytest.mark.parametrize(
    "source",
    [
        "main: nop\n.word 0xe1a00000, 0xe1a00000\n@ nothing\n.word 0xe7f000f0\nbx lr\n",
        ".thumb\nmain: nop\n.hword 0x46c0\n.hword 0xde00\nbx lr\n",
    ],
)
def test_instruction_written_as_data_has_its_own_line(folder, source):
    status, _, errors = run(folder, source)
    assert status == 132 and errors.startswith("p.s:4: error: undefined instruction")


@pytest.mark.parametrize("pattern", ["boot.o", "build/boot.o", "*/boot.o", "*boot.o"])
@pytest.mark.parametrize("flag", [[], ["-T"]])
def test_linker_script_names_the_makefiles_objects_and_libraries(folder, pattern, flag):
    folder.write("other.s", "filler: nop\n")
    folder.write(
        "board.ld",
        f"""
        GROUP(libgcc.a libc.a)
        SECTIONS {{
            . = 0x4200;
            .text : {{ {pattern} (.text) *(.text) }}
            /DISCARD/ : {{ libc.a ( * ) libm.a ( * ) }}
        }}
        """,
    )
    folder.write("boot.s", "_start: adr r0, _start; lsr r0, #4; mov r7, #1; svc 0\n")
    done = folder.armlet("run", "other.s", "boot.s", *flag, "board.ld")
    assert (done.returncode, done.stderr) == (0x20, "")


def test_error_in_a_linker_script_names_it(folder):
    script = folder.write("board.ld", "SECTIONS {\n. = ;\n}\n")
    assert "says: board.ld:2: syntax error" in run(folder, "_start: b .\n", script)[2]


def test_file_that_is_both_included_and_named(folder):
    folder.write("more.s", ".global helper\nhelper: bx lr\n")
    status, _, errors = run(folder, '.include "more.s"\nmain: b helper\n', "more.s")
    assert status == 125 and "more.s:2: error: this file is in the program twice" in errors


def test_start_and_main_on_one_instruction_may_return(folder):
    assert run(folder, ".global _start, main\n_start:\nmain: mov r0, #4\nbx lr\n") == (4, "", "")
