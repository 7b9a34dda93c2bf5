"""Small programs for the tests of `armlet test` and `armlet grade`."""
import json
import textwrap

PRELUDE = ".global main\nmain: push {r4, lr}\n"


def program(body, data=""):
    """A whole program whose main runs `body` and returns r0."""
    return f"{PRELUDE}{textwrap.dedent(body)}\npop {{r4, pc}}\n.data\n{data}\n"


def doubler(step="add r1, r1, r1"):
    """Reads a number into r1, runs `step`, and prints r1."""
    return program(
        f"""
        ldr r0, =reading
        ldr r1, =number
        bl scanf
        ldr r1, =number
        ldr r1, [r1]
        {step}
        ldr r0, =writing
        bl printf
        """,
        'number: .word 0\nreading: .asciz "%d"\nwriting: .asciz "%d\\n"',
    )


def doubling_suite(folder, numbers=(2, 21), settings="max-instructions = 200000\n"):
    folder.write("cases/suite.ini", settings)
    for number in numbers:
        folder.write(f"cases/{number}.in", f"{number}\n")
        folder.write(f"cases/{number}.out", f"{2 * number}\n")


def results(folder, *operands):
    """Each case of `armlet test cases OPERANDS`, by name."""
    done = folder.armlet("test", "--format", "json", "cases", *operands)
    assert done.returncode in (0, 1), done.stderr
    return {case["name"]: case for case in json.loads(done.stdout)["cases"]}


def summaries(folder, *operands):
    return {name: case["summary"] for name, case in results(folder, *operands).items()}
