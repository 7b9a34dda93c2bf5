"""Whole programs in the styles that different courses teach."""


def test_raspberry_pi_tutorial_style(folder):
    folder.write(
        "Collatz Steps.s",
        r"""
        /* -- steps to reach 1 */
        .data
        .balign 4
        ask: .asciz "Start? "
        .balign 4
        pattern: .asciz "%d"
        .balign 4
        tell: .asciz "%d steps, %d each\n"
        .balign 4
        value: .word 0
        return: .word 0
        .text
        .global main
        .func main
        main:
            ldr r1, address_of_return
            str lr, [r1]
            ldr r0, =ask
            bl printf
            ldr r0, =pattern
            ldr r1, =value
            bl scanf
            ldr r2, =value
            ldr r2, [r2]
            mov r0, #0
        again:
            cmp r2, #1
            beq done
            add r0, r0, #1
            tst r2, #1
            moveq r2, r2, ASR #1
            addne r2, r2, r2, LSL #1
            addne r2, r2, #1
            b again
        done:
            stmfd sp!, {r0, r1}
            mov r1, #10
            bl __aeabi_idiv
            mov r2, r0
            ldmfd sp!, {r1, r3}
            ldr r0, =tell
            bl printf
            mov r0, #0
            ldr lr, address_of_return
            ldr lr, [lr]
            bx lr
        address_of_return : .word return
        .global printf
        .global scanf
        """,
    )
    done = folder.armlet("run", "Collatz Steps.s", stdin="27\n")
    assert (done.returncode, done.stdout, done.stderr) == (0, "Start? 111 steps, 11 each\n", "")


def test_sections_that_alternate_and_a_library_file(folder):
    folder.write(
        "convert.s",
        """
        #
        # Function: toFahrenheit
        #
        .global toFahrenheit
        .text
        toFahrenheit:
            # push the stack
            SUB sp, sp, #4
            STR lr, [sp, #0]
            ADD r0, r0, r0, LSL #3
            MOV r1, #5
            BL __aeabi_idiv
            ADD r0, r0, #32
            LDR lr, [sp, #0]
            ADD sp, sp, #4
            MOV pc, lr
        .data
        # END toFahrenheit
        """,
    )
    folder.write(
        "main.s",
        r"""
        # 1 argument is expected
        .text
        .global main
        main:
            SUB sp, sp, #4
            STR lr, [sp, #0]
            LDR r0, [r1, #4]
            BL atoi
            BL toFahrenheit
        .data
            output: .asciz "%d F\n"
        .text
            MOV r1, r0
            LDR r0, =output
            BL printf
            MOV r0, #0
            LDR lr, [sp, #0]
            ADD sp, sp, #4
            MOV pc, lr
        """,
    )
    done = folder.armlet("run", "convert.s", "main.s", "--", "-40")
    assert (done.returncode, done.stdout, done.stderr) == (0, "-40 F\n", "")


def test_system_calls_with_named_registers_and_dollar_immediates(folder):
    folder.write(
        "digits.asm",
        r"""
        count   .req r4
                .section .data
        line:   .ascii "?\n"
        length = . - line
                .section .text
                .globl _start
        _start: mov count, $'3
        1:      ldr %r1, =line
                strb count, [%r1]
                mov %r0, $1
                ldr %r2, =length
                mov %r7, $4
                swi $0
                sub count, #1
                cmp count, #'0'
                bgt 1b
                mov r0, #0 ; mov r7, #1 ; swi #0
                .end
        Notes for the marker go here.
        """,
    )
    done = folder.armlet("run", "digits.asm")
    assert (done.returncode, done.stdout, done.stderr) == (0, "3\n2\n1\n", "")


def test_microcontroller_routine_under_a_c_driver(folder):
    folder.write(
        "lab3.S",
        """
        // Counts the bits that are set
                .syntax unified
                .cpu cortex-m4
                .text
                .global Ones
                .thumb_func
                .align
        Ones:   MOVS R1, 0
        next:   CBZ R0, done
                LSRS R0, R0, 1
                IT CS
                ADDCS R1, R1, 1
                B next
        done:   MOV R0, R1
                BX LR
                .end
        """,
    )
    folder.write(
        "driver.c",
        r"""
        #include <stdint.h>
        #include <stdio.h>
        extern int Ones(uint32_t);
        int main(void) { printf("%d %d\n", Ones(0xf0f1), Ones(-1)); }
        """,
    )
    done = folder.armlet("run", "driver.c", "lab3.S")
    assert (done.returncode, done.stdout, done.stderr) == (0, "9 32\n", "")


def test_simulator_exercise_with_its_answer_in_a_register(folder):
    folder.write(
        "SUM.S",
        b";; sum of the list\r\n\t.data\r\nLIST:\t.word 3, 4, 0x23\t;the numbers\r\n\t.text\r\n"
        b"\tLDR R1,=LIST\t; R1 -> list\r\n\tLDMIA R1,{R2-R4}\r\n\tADD R0,R2,R3\t; R0 = R2 + R3\r\n"
        b"\tADD R0,R0,R4\t; that's all\r\n\tSWI 0x11\r\n",
    )
    done = folder.armlet("run", "--registers", "SUM.S")
    assert done.returncode == 0 and "0x0000002a" in done.stderr
