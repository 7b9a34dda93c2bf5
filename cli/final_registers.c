#include "cli/final_registers.h"

#include "cli/explain/names.h"

static bool run_to_any(Session *session, const uint32_t *addresses, size_t count)
{
    for (size_t i = 0; i < count; i++)
        breakpoint_add(session->machine, addresses[i] & ~1u);
    bool arrived = session_run(session)->reason == STOP_BREAKPOINT;
    for (size_t i = 0; i < count; i++)
        breakpoint_remove(session->machine, addresses[i] & ~1u);
    return arrived;
}

bool run_to_user_entry(Session *session)
{
    return run_to_any(session, &(uint32_t){image_user_entry(session->image)}, 1);
}

bool run_until_leaving(Session *session)
{
    const Machine *m = session->machine;
    uint32_t exits[3];
    size_t count = 0;
    if (call_stack_depth(&m->calls))
        exits[count++] = m->calls.top->return_address;
    for (const char *const *name = (const char *[]){"exit", "_exit", NULL}; *name; name++) {
        const Symbol *exit = symbol_named(session->image, *name);
        if (exit && !code_is_users(&m->config.code, exit->address))
            exits[count++] = exit->address;
    }
    return run_to_any(session, exits, count);
}

const Stop *run_for_final_registers(Session *session, Cpu *final)
{
    const Machine *m = session->machine;
    bool left = run_to_user_entry(session) && run_until_leaving(session);
    *final = m->cpu;
    if (left && !stop_is_exit(session_run(session)))
        *final = m->cpu;
    return &m->stop;
}

char *describe_registers(Image *image, const Cpu *cpu)
{
    Text out = {g_string_new(NULL), false};
    for (unsigned reg = 0; reg <= REG_PC; reg++) {
        uint32_t value = cpu->r[reg];
        const Symbol *label = symbol_at(image, value);
        bool named = label && label->users && (reg >= REG_LR || !label->code);
        text_add(&out, "%-5s 0x%08x %11d%s%s\n", name_of_register(reg).text, value, (int32_t)value,
                 named ? "  " : "", named ? name_of_address(image, value).text : "");
    }
    text_add(&out, "%-5s 0x%08x %11s\n", cpu->system.profile == PROFILE_M ? "xpsr" : "cpsr",
             cpu_status(cpu), name_of_flags(cpu).text);
    for (unsigned i = 0; i < G_N_ELEMENTS(cpu->d); i++) {
        if (!cpu->d[i])
            continue;
        text_add(&out, "d%-4u %s", i, name_of_double(cpu->d[i]).text);
        for (unsigned half = 2 * i; i < 16 && half < 2 * i + 2; half++)
            text_add(&out, "  s%u %s", half, name_of_single(cpu->s[half]).text);
        text_add(&out, "\n");
    }
    return g_string_free(out.string, FALSE);
}
