#include "libc-shim/host/host.h"

#include "libc-shim/abi.h"
#include "libc-shim/host/armsim.h"
#include "libc-shim/host/clock.h"
#include "libc-shim/host/files.h"
#include "libc-shim/host/linux/linux.h"
#include "libc-shim/host/trap.h"

/* Semihosting 2.0, section 4. */
static bool is_semihosting(const Cpu *cpu, const Insn *insn)
{
    switch (insn->op) {
    case OP_SVC:
        return insn->imm == (cpu->thumb ? 0xab : 0x123456);
    case OP_HLT:
        return insn->imm == (cpu->thumb ? 0x3c : 0xf000);
    default:
        return insn->imm == 0xab && cpu->thumb;
    }
}

static bool dispatch(Host *host, const Insn *insn)
{
    const Cpu *cpu = &host->m->cpu;
    if (is_semihosting(cpu, insn))
        return cpu->r[0] >= SHIM_EXIT ? library_call(host) : semihosting_call(host);
    if (insn->op != OP_SVC)
        return machine_stop(host->m, (Stop){.reason = STOP_BKPT, .value = insn->imm});
    if (armsim_claims(host, insn->imm))
        return armsim_call(host, insn->imm);
    return linux_call(host, insn->imm);
}

static bool answer_trap(void *context, Machine *m, const Insn *insn)
{
    Host *host = context;
    host->work = COST_TRAP;
    if (!dispatch(host, insn))
        return false;
    if (!host->config.repeatable)
        return true;
    return guest_apply(m, &(Effect){.kind = EFFECT_CHARGE, .size = MIN(host->work, UINT32_MAX)});
}

Host *host_create(Machine *m, const HostConfig *config, GError **error)
{
    const char *const *allowed = (const char *const *)config->allowed_directories;
    for (; allowed && *allowed; allowed++) {
        if (!g_file_test(*allowed, G_FILE_TEST_IS_DIR)) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOTDIR,
                        "cannot let the program use %s: it is not a folder", *allowed);
            return NULL;
        }
    }
    Host *host = g_new0(Host, 1);
    host->m = m;
    host->config = *config;
    host->text = g_string_new(NULL);
    host->format = g_string_new(NULL);
    host->printed = g_string_new(NULL);
    files_start(host);
    clock_start(host);
    m->hooks.trap = answer_trap;
    m->hooks.trap_context = host;
    return host;
}

bool host_heap_was_full(const Host *host)
{
    return host->heap_was_full;
}

void host_destroy(Host *host)
{
    if (!host)
        return;
    linux_end(host);
    files_end(host);
    g_string_free(host->text, TRUE);
    g_string_free(host->format, TRUE);
    g_string_free(host->printed, TRUE);
    g_clear_pointer(&host->stores, g_array_unref);
    g_clear_pointer(&host->directories, g_ptr_array_unref);
    g_free(host->real_sysroot);
    g_clear_pointer(&host->inodes, g_hash_table_unref);
    g_clear_pointer(&host->random, g_rand_free);
    g_free(host);
}
