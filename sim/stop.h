/* The record of why the machine stopped, or of what a check warns about. It holds facts only:
 * cli/ puts them into words. */
#ifndef SIM_STOP_H
#define SIM_STOP_H

#include <stdbool.h>
#include <stdint.h>

/* X(id, name, default level) */
#define ALL_CHECKS(X)                                                                              \
    X(ALIGN, "align", STOP)                                                                        \
    X(READONLY, "readonly", STOP)                                                                  \
    X(FALL_OFF, "fall-off", WARN)                                                                  \
    X(RETURN, "return", GRAVE)                                                                     \
    X(CALLEE_SAVED, "callee-saved", WARN)                                                          \
    X(STACK_BALANCE, "stack-balance", WARN)                                                        \
    X(STACK_ALIGN, "stack-align", WARN)                                                            \
    X(SCRATCH, "scratch", WARN)                                                                    \
    X(UNINIT, "uninit", WARN)                                                                      \
    X(HEAP, "heap", STOP)                                                                          \
    X(FORMAT, "format", WARN)                                                                      \
    X(DIV_ZERO, "div-zero", WARN)

typedef enum Check {
#define X(id, name, level) CHECK_##id,
    ALL_CHECKS(X)
#undef X
        CHECK_COUNT,
    CHECK_NONE = CHECK_COUNT,
} Check;

typedef enum Level {
    LEVEL_OFF,
    LEVEL_WARN,
    LEVEL_GRAVE, /* stops when the program cannot go on sensibly, and otherwise warns */
    LEVEL_STOP,
} Level;

typedef enum Access { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE } Access;

/* What an unset value was about to do. */
typedef enum Use { USE_OPERAND, USE_BRANCH, USE_ADDRESS, USE_ARGUMENT } Use;

/* X(id, check, exit status). A comment lists the fields of Stop that the reason fills in. */
#define ALL_REASONS(X)                                                                             \
    X(NONE, NONE, 0) /* the requested instructions ran */                                          \
    X(BREAKPOINT, NONE, 0)                                                                         \
    X(WATCHPOINT, NONE, 0) /* address, access; value is the WatchKind */                           \
    X(INTERRUPTED, NONE, 130)                                                                      \
    /* The program is over. */                                                                     \
    X(EXIT, NONE, 0)          /* value is the status */                                            \
    X(HALT, NONE, 0)          /* hand-written code branches to itself */                           \
    X(ENDED_OFF_END, NONE, 0) /* after the RAN_OFF_END warning */                                  \
    /* Limits. */                                                                                  \
    X(INSTRUCTION_LIMIT, NONE, 124)                                                                \
    X(ENDLESS_LOOP, NONE, 124) /* compiled code branches to itself */                              \
    X(HOST_LIMIT, NONE, 124)   /* text */                                                          \
    /* Faults. */                                                                                  \
    X(UNDEFINED, NONE, 132)         /* value is the encoding; size */                              \
    X(UNPREDICTABLE, NONE, 132)     /* likewise */                                                 \
    X(UNSUPPORTED, NONE, 132)       /* text: what the program needs and armlet lacks */            \
    X(BKPT, NONE, 133)              /* value is its number */                                      \
    X(ABORT, NONE, 134)             /* text, if the cause is known */                              \
    X(SIGNAL, NONE, 128)            /* value is the signal, which adds to the status; text */      \
    X(HOST_ERROR, NONE, 125)        /* text: armlet itself cannot go on */                         \
    X(MISALIGNED_ALWAYS, NONE, 135) /* address, size, access; expected is the alignment */         \
    X(UNMAPPED, NONE, 139)          /* address, size, access */                                    \
    X(PROTECTED, NONE, 139)         /* likewise: mapped, but not for this access */                \
    X(STACK_OVERFLOW, NONE, 139)    /* likewise */                                                 \
    X(NOT_CODE, NONE, 139)          /* address is the target; it equals pc if no jump led there */ \
    X(WRONG_STATE, NONE, 132)     /* likewise, for code that was assembled for the other state */  \
    X(RAN_OFF_ROUTINE, NONE, 139) /* pc is the last instruction, address the end */                \
    /* Checks. A finding at a jump to the library has that routine in `callee`. */                 \
    /* A bad return has the target in address, and sp less its value at the call in */             \
    /* value; expected is the right target. */                                                     \
    X(MISALIGNED, ALIGN, 135)         /* as MISALIGNED_ALWAYS */                                   \
    X(READ_ONLY, READONLY, 139)       /* as PROTECTED */                                           \
    X(RAN_OFF_END, FALL_OFF, 139)     /* as RAN_OFF_ROUTINE, in the outermost routine */           \
    X(RETURN_LOST_LR, RETURN, 139)    /* origin is the call that overwrote lr */                   \
    X(RETURN_UNBALANCED, RETURN, 139) /* origin is the unmatched push or pop, if known */          \
    X(RETURN_SMASHED, RETURN, 139)    /* origin is the store over the saved address */             \
    X(RETURN_ELSEWHERE, RETURN, 139)  /* origin is the last write to lr, if known */               \
    X(CALLEE_SAVED, CALLEE_SAVED,                                                                  \
      139)                            /* registers; for the first: reg, value, expected, origin */ \
    X(SP_CHANGED, STACK_BALANCE, 139) /* value and origin as for RETURN_UNBALANCED */              \
    X(BELOW_SP, STACK_BALANCE, 139)   /* address, size */                                          \
    X(SP_MISALIGNED, STACK_ALIGN, 135) /* value is sp at the call; text is the conversion */       \
    X(SCRATCH, SCRATCH, 139)           /* reg, use; origin is the call, address its callee */      \
    X(UNINIT, UNINIT,                                                                              \
      139) /* reg, use; origin loaded it from address, or else value is the unset register */      \
    X(HEAP_BOUNDS, HEAP, 139)        /* address, size, access; the block: see host/heap.h */       \
    X(HEAP_BAD_FREE, HEAP, 139)      /* address */                                                 \
    X(FORMAT, FORMAT, 139)           /* text, address */                                           \
    X(DIVIDE_BY_ZERO, DIV_ZERO, 136) /* registers hold the divisor */

typedef enum Reason {
#define X(id, check, status) STOP_##id,
    ALL_REASONS(X)
#undef X
} Reason;

/* Values of Stop.reg beyond the core registers. */
enum { STOP_REG_FLAGS = 16, STOP_REG_MEMORY = 17, STOP_REG_D0 = 32 };

typedef struct Stop {
    Reason reason;
    uint32_t pc; /* the instruction at fault, which has changed nothing */
    uint32_t address, size;
    Access access;
    Use use;
    unsigned reg;
    uint32_t registers; /* a RegisterSet */
    uint32_t value, expected;
    uint32_t origin; /* the earlier instruction that did the damage, or 0 */
    uint32_t callee;
    /* The host's part of the story, where it knows one: a clause such as "scanf's %d was given
     * 0, which is not an address", and what to do about it. */
    char text[200], hint[160];
} Stop;

const char *check_name(Check check);
Check stop_check(const Stop *stop);
int stop_exit_status(const Stop *stop);

/* Whether the program came to an end of its own, with no fault and no limit. */
static inline bool stop_is_exit(const Stop *stop)
{
    return stop->reason >= STOP_EXIT && stop->reason <= STOP_ENDED_OFF_END;
}

#endif
