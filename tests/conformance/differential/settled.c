/* Where Unicorn cannot be the judge, and why. tests/unit checks these against the manual. */
#include "tests/conformance/differential/judge.h"

bool is_settled(const Trial *trial)
{
    switch (trial->insn.op) {
    /* ARMv8.1-M is newer than Unicorn 2.0. */
    case OP_CSEL:
    case OP_CSINC:
    case OP_CSINV:
    case OP_CSNEG:
    case OP_CLRM:
    case OP_WLS:
    case OP_LE:
        return true;
    default:
        return false;
    }
}
