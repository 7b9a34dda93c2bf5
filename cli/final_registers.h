/* The registers that a program's author would call final. A program that returns from main, or
 * calls exit, runs on through the library's clean-up, which overwrites them all; so they are taken
 * as it leaves, at breakpoints, which cost nothing while it runs. */
#ifndef CLI_FINAL_REGISTERS_H
#define CLI_FINAL_REGISTERS_H

#include "cli/session.h"

/* The two stages of such a run. Each is false if the program stopped before it got there. */
bool run_to_user_entry(Session *session);
bool run_until_leaving(Session *session);

/* As session_run, on a machine that has not started and has no breakpoints. */
const Stop *run_for_final_registers(Session *session, Cpu *final);

/* A line for each core register, in hex and signed decimal; the flags; and any VFP register that
 * is not 0. To be freed with g_free. */
char *describe_registers(Image *image, const Cpu *cpu);

#endif
