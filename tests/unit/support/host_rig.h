/* A host on a bare machine, for tests that make its calls directly. */
#ifndef TESTS_UNIT_SUPPORT_HOST_RIG_H
#define TESTS_UNIT_SUPPORT_HOST_RIG_H

#include "libc-shim/host/host.h"

enum {
    RIG_CODE = 0x8000,
    RIG_CODE_SIZE = 0x1000,
    RIG_DATA = 0x10000,
    RIG_DATA_SIZE = 0x10000,
    RIG_HEAP = 0x100000,
    RIG_HEAP_SIZE = 32 << 20,
    RIG_SEMIHOSTING = 0x123456,
};

typedef struct HostRig {
    Machine *m;
    Host *host;
    CodeRange code;
    uint32_t unused;   /* the first free byte of data */
    const char *input; /* what is left of it; a \3 is a read that is interrupted */
    size_t read_size;  /* the most that one read gives */
    GString *seen;     /* output; stderr's is in <>, and each read adds `read_mark` */
    const char *read_mark;
    int write_error;
} HostRig;

/* Fills in the configuration's console and memory. The code counts as hand-written. */
HostRig *rig_start(HostConfig config, const char *input);
void rig_end(HostRig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostRig, rig_end)

/* These copy into the guest's data, on a multiple of 8, and return the address. */
uint32_t rig_bytes(HostRig *rig, const void *bytes, size_t size);
uint32_t rig_string(HostRig *rig, const char *text);
#define RIG_WORDS(rig, ...)                                                                        \
    rig_bytes(rig, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

uint32_t rig_word_at(const HostRig *rig, uint32_t address);

/* Valid until the next call. */
const char *rig_string_at(const HostRig *rig, uint32_t address);

/* Runs `swi number`, and returns r0. m->stop says whether it stopped. */
int32_t rig_swi(HostRig *rig, uint32_t number, uint32_t r0, uint32_t r1, uint32_t r2, uint32_t r3);

static inline int32_t rig_call(HostRig *rig, uint32_t r0, uint32_t r1, uint32_t r2, uint32_t r3)
{
    return rig_swi(rig, RIG_SEMIHOSTING, r0, r1, r2, r3);
}

/* Flushes, and returns all that has been seen. */
const char *rig_output(HostRig *rig);

#endif
