/* Where Unicorn 2.0 cannot be the judge, and why. tests/unit holds these to the manual instead. */
#include "tests/conformance/differential/judge.h"

#include "sim/compiler.h"
#include "sim/exec/vfp/fpscr.h"

typedef enum Where { IN_A32 = 1, IN_IT_BLOCK = 2, IN_T32 = IN_IT_BLOCK | 4 } Where;

static const struct {
    Where where;
    uint32_t mask, bits;
} settled[] = {
    /* ARMv8.1-M is too new for it. */
    {IN_T32, 0xfff0c000, 0xea508000}, /* CSEL, CSINC, CSINV, CSNEG */
    {IN_T32, 0xffff0000, 0xe89f0000}, /* CLRM */
    {IN_T32, 0xff80d001, 0xf000c001}, /* WLS, LE */
    {IN_T32, 0xfff0f001, 0xf040e001}, /* DLS */
    /* Its ARMv8-M processor is in the secure state, which armlet does not have. */
    {IN_T32, 0xfff0f000, 0xe840f000}, /* TT */
    {IN_T32, 0xffffffff, 0xe97fe97f}, /* SG */
    /* It reports YIELD and WFE as undefined. They are hints. */
    {IN_A32, 0x0fff00fc, 0x03200000},
    {IN_T32, 0xffffffcf, 0x0000bf00},
    {IN_T32, 0xfffffffc, 0xf3af8000},
    /* It obeys HLT's condition. The manual makes HLT unconditional, like BKPT. */
    {IN_IT_BLOCK, 0xffffffc0, 0x0000ba80},
    /* It does not advance ITSTATE properly past ISB, a banked MSR or MRS, or a write to ACTLR. */
    {IN_IT_BLOCK, 0xffff0fff, 0xee010f30},
    {IN_IT_BLOCK, 0xfffffff0, 0xf3bf8f60},
    {IN_IT_BLOCK, 0xff80d020, 0xf3808020},
    /* It traps unallocated cache and TLB operations, which the manual leaves unpredictable. */
    {IN_A32 | IN_T32, 0x0fff0f10, 0x0e070f10},
    {IN_A32 | IN_T32, 0x0fff0f10, 0x0e080f10},
    /* It takes LDC and STC for MRRC and MCRR. Coprocessor 15 has no LDC or STC. */
    {IN_A32 | IN_T32, 0x0e000e00, 0x0c000e00},
    /* It runs VMUL.F32 with bit 21 set, which is unallocated (DDI 0406C, A7.4.1). */
    {IN_A32, 0xffa00f10, 0xf3200d10},
    {IN_T32, 0xffa00f10, 0xff200d10},
    /* It runs VQDMULL with U set, which is unallocated (A7.4.2). */
    {IN_A32, 0xff800f50, 0xf3800d00},
    {IN_T32, 0xff800f50, 0xff800d00},
    /* It runs stores based on pc. They are undefined (DDI 0406C, A6.3.10). */
    {IN_T32, 0xff1f0000, 0xf80f0000},
    /* What MVFR0-MVFR2 hold, and what FPEXC lets software change, is up to each processor. */
    {IN_A32 | IN_T32, 0x0ffc0f10, 0x0ef40a10},
    {IN_A32 | IN_T32, 0x0fff0f10, 0x0ee80a10},
    /* It does not advance ITSTATE properly past a move of FPSID. */
    {IN_IT_BLOCK, 0x0fef0f10, 0x0ee00a10},
};

bool is_settled(const Trial *trial)
{
    const Cpu *cpu = &trial->before.cpu;
    /* It converts from fixed point in FPSCR's rounding mode. The manual always rounds to nearest.
     */
    if (trial->insn.op == OP_VCVT_FROM_FIXED && cpu->fpscr & FPSCR_ROUNDING)
        return true;
    Where where = !cpu->thumb ? IN_A32 : cpu->it ? IN_IT_BLOCK : IN_T32 & ~IN_IT_BLOCK;
    for (size_t i = 0; i < COUNT_OF(settled); i++)
        if (settled[i].where & where && (trial->encoding & settled[i].mask) == settled[i].bits)
            return true;
    return false;
}
