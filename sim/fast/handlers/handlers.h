/* The handlers that are not instantiated from a kind. "+1" marks one that has an extension. */
#ifndef SIM_FAST_HANDLERS_HANDLERS_H
#define SIM_FAST_HANDLERS_HANDLERS_H

#include "sim/fast/block.h"

/* Any operation of their units, from its SlotInfo. */
Handler general_alu, general_media;

/* Leave unless the `aux` bytes at window offset rn + imm are ordinary. */
Handler test_for_load, test_for_store;

/* Tests FPSCR for the next `imm` slots. If it is not as usual, the second makes them general. */
Handler expect_usual_fpscr, expect_any_fpscr;

/* Answers the Question in its SlotInfo. */
Handler add_to_tally;

/* A NEON operation that stays in registers. rd, rn and rm are vd, vn and vm; aux is the rounding.
 */
Handler *neon_handler(const Insn *insn);

/* VLDM, VSTM, or a NEON load or store, at rn + imm with no writeback. rd is vd, and aux has the
 * address bits that must be 0. */
Handler *vector_transfer_handler(const Insn *insn);

/* +1. Calls to imm, which go on to the next slot. Those between compiled routines record no
 * registers, and are among call_kinds. */
Handler call_recorded; /* leaves if rn and rm, the callee's divisor, are both 0 */
Handler call_hand;     /* between hand-written routines */

/* +1. Calls to rm, which go to its block. */
Handler call_light_register, call_recorded_register;

/* To rm, plus aux for Thumb, after the `rd` instructions that it counts; adds imm to rn. */
Handler jump_register, return_register, hand_jump_register, hand_return_register;

/* To entry rm of the table at rn, where imm is pc: TBB, TBH, a load of pc, and an addition to it.
 * rd counts instructions, and aux says that the target must be hand-written. */
Handler switch_by_byte, switch_by_halfword, switch_by_address, switch_by_position;

/* Push and pop. imm is the list, aux how many words sp moves, and rd counts instructions. In
 * hand-written code they are +1. */
typedef enum StackOp {
    STACK_PUSH,
    STACK_POP,
    STACK_POP_INLINE, /* returns to the next slot */
} StackOp;

/* A pop that lists both lr and pc stands for a pop of lr, and then bx lr. */
Handler *stack_handler(StackOp op, RegisterSet list);
Handler *hand_stack_handler(StackOp op, RegisterSet list);

/* sp = rn + imm, in hand-written code. */
Handler hand_move_sp;

#endif
