#include "cli/grading/case_start.h"

#include "cli/grading/files.h"
#include "loader/symbols.h"

enum { BKPT_ARM = 0xe1200070, BKPT_THUMB = 0xbe00 };

/* With the default heap, this keeps a runaway program to under 100 MB of the machine's memory. */
enum { CALL_DEPTH = 1 << 18 };

void case_configure(const TestCase *test, const char *folder, SessionConfig *config)
{
    config->machine.instruction_limit = test->instruction_limit;
    config->machine.call_depth = CALL_DEPTH;
    memcpy(config->machine.levels, test->levels, sizeof test->levels);
    config->launch.argv = test->argv;
    if (test->environment)
        config->launch.envp = test->environment;
    config->launch.stack_size = test->stack_size;
    config->launch.heap_size = test->heap_size;
    config->launch.extra = (const ExtraMemory *)(void *)test->extra_memory->data;
    config->launch.extra_count = test->extra_memory->len;
    config->host.directory = folder;
    config->host.repeatable = true;
    config->host.limits = test->limits;
}

bool case_fill_folder(const TestCase *test, const char *folder, GError **error)
{
    return folder_empty(folder, error) && files_place(test->given_files, folder, error);
}

bool case_handles_state(const TestCase *test)
{
    return test->routine || test->data->len || test->set->len || test->expected_values->len;
}

static uint32_t data_address(const TestCase *test, unsigned index)
{
    uint32_t address = SUITE_MEMORY + 2 * MEM_PAGE_SIZE;
    for (unsigned i = 0; i < index; i++) {
        const Value *value = test->data->pdata[i];
        address += (value->bytes->len / MEM_PAGE_SIZE + 2) * MEM_PAGE_SIZE;
    }
    return address;
}

static bool find_label(const TestCase *test, Session *session, const char *name, Label *label,
                       GError **error)
{
    for (unsigned i = 0; i < test->data->len; i++) {
        const Value *value = test->data->pdata[i];
        *label = (Label){.address = data_address(test, i), .size = value->bytes->len};
        if (strcmp(value->label, name) == 0)
            return true;
    }
    const Symbol *symbol = symbol_named(session->image, name);
    if (symbol)
        *label = (Label){.address = symbol->address | symbol->thumb, .size = symbol->size};
    else
        g_set_error(error, GRADING_ERROR, 0,
                    "the program has no label %s, which this case needs; check its spelling", name);
    return symbol != NULL;
}

GBytes *case_resolve_value(const TestCase *test, Session *session, const Value *value,
                           GError **error)
{
    g_autofree uint8_t *bytes = g_memdup2(value->bytes->data, value->bytes->len);
    for (unsigned i = 0; i < value->references->len; i++) {
        const Reference *reference = &g_array_index(value->references, Reference, i);
        Label label;
        uint32_t word;
        if (!find_label(test, session, reference->label, &label, error))
            return NULL;
        memcpy(&word, bytes + reference->offset, sizeof word);
        word += label.address;
        memcpy(bytes + reference->offset, &word, sizeof word);
    }
    return g_bytes_new_take(g_steal_pointer(&bytes), value->bytes->len);
}

static void *register_of(Cpu *cpu, const Value *value)
{
    return value->home == HOME_CORE     ? (void *)&cpu->r[value->reg]
           : value->home == HOME_SINGLE ? (void *)&cpu->s[value->reg]
                                        : (void *)&cpu->d[value->reg];
}

GBytes *case_read_value(const TestCase *test, Session *session, const Value *value, GError **error)
{
    Machine *m = session->machine;
    uint32_t size = value->bytes->len;
    if (value->home == HOME_FLAGS)
        return g_bytes_new(&(uint8_t){cpu_nzcv(&m->cpu) >> 28}, 1);
    if (value->home != HOME_LABEL && value->home != HOME_POINTER)
        return g_bytes_new(register_of(&m->cpu, value), size);

    Label label = {.address = m->cpu.r[value->reg]};
    if (value->home == HOME_LABEL && !find_label(test, session, value->label, &label, error))
        return NULL;
    g_autofree uint8_t *bytes = g_malloc(size);
    if (mem_peek(&m->memory, label.address + value->offset, bytes, size) == size)
        return g_bytes_new_take(g_steal_pointer(&bytes), size);
    g_set_error(error, GRADING_ERROR, 0, "%s: the program does not have %u bytes at 0x%08x",
                value->name, size, label.address + value->offset);
    return NULL;
}

static void store(Machine *m, uint32_t address, Span bytes)
{
    mem_poke(&m->memory, address, bytes.data, (uint32_t)bytes.size);
    mem_mark(&m->memory, address, (uint32_t)bytes.size, 0, SHADOW_UNSET);
}

static bool set_memory(const TestCase *test, Session *session, const Value *value, Span bytes,
                       GError **error)
{
    Label label;
    if (!find_label(test, session, value->label, &label, error))
        return false;
    if ((uint64_t)value->offset + bytes.size > label.size)
        return grading_fail(error,
                            "this case puts %zu bytes at %s, which has room for %u; reserve more",
                            bytes.size, value->name, label.size - MIN(value->offset, label.size));
    store(session->machine, label.address + value->offset, bytes);
    return true;
}

static bool set_values(const TestCase *test, Session *session, const GPtrArray *values,
                       GError **error)
{
    Machine *m = session->machine;
    for (unsigned i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        g_autoptr(GBytes) resolved = case_resolve_value(test, session, value, error);
        Span bytes = span_of_bytes(resolved);
        if (!resolved)
            return false;
        if (value->home == HOME_LABEL) {
            if (!set_memory(test, session, value, bytes, error))
                return false;
        } else if (value->home == HOME_FLAGS) {
            cpu_set_nzcv(&m->cpu, (uint32_t)bytes.data[0] << 28);
            machine_registers_edited(m, SET_FLAGS);
        } else {
            memcpy(register_of(&m->cpu, value), bytes.data, bytes.size);
            if (value->home == HOME_CORE)
                machine_registers_edited(m, register_set(value->reg));
        }
    }
    return true;
}

static bool map_suite_memory(const TestCase *test, Machine *m, GError **error)
{
    uint32_t end = data_address(test, test->data->len);
    for (size_t i = 0; i < m->memory.region_count; i++)
        if (m->memory.regions[i].start < end && m->memory.regions[i].last >= SUITE_MEMORY)
            return grading_fail(
                error, "the program uses memory at 0x%08x, which this case needs for itself",
                MAX(m->memory.regions[i].start, SUITE_MEMORY));

    bool mapped =
        mem_map(&m->memory, SUITE_MEMORY, 4, PERMIT_READ | PERMIT_EXECUTE, REGION_MAPPING);
    for (unsigned i = 0; mapped && i < test->data->len; i++) {
        /* The library's string routines read whole aligned doublewords. */
        const Value *value = test->data->pdata[i];
        uint32_t unit = value->width == 1 ? 8 : 1, size = MAX(value->bytes->len, 1);
        mapped = mem_map(&m->memory, data_address(test, i), (size + unit - 1) / unit * unit,
                         PERMIT_READ | PERMIT_WRITE, REGION_MAPPING);
    }
    if (!mapped)
        g_set_error(error, GRADING_ERROR, 0, "there is no memory for this case's data");
    return mapped;
}

static bool call_routine(const TestCase *test, Session *session, GError **error)
{
    Machine *m = session->machine;
    /* A library routine of the same name must not earn the marks. */
    const Symbol *routine = symbol_named(session->image, test->routine);
    if (!routine || !routine->code ||
        (!routine->users && image_runtime(session->image) == RUNTIME_ARMLET))
        return grading_fail(
            error, "the program has no routine %s, which this case calls; check its spelling",
            test->routine);
    g_autoptr(GBytes) pushed = NULL;
    if (test->stack_arguments &&
        !(pushed = case_resolve_value(test, session, test->stack_arguments, error)))
        return false;
    Span arguments = span_of_bytes(pushed);
    uint32_t sp = (m->cpu.r[REG_SP] - (uint32_t)arguments.size) & ~7u;
    store(m, sp, arguments);

    uint32_t landing = routine->thumb ? BKPT_THUMB : BKPT_ARM;
    mem_poke(&m->memory, SUITE_MEMORY, &landing, sizeof landing);
    machine_start(m, SUITE_MEMORY | routine->thumb, sp); /* main is not the caller */
    /* A real caller has values of its own in r4-r11, so a routine cannot count on zeros there. */
    for (unsigned reg = 4; reg <= REG_FP; reg++)
        m->cpu.r[reg] = 0xca11ee00 | reg;
    machine_call(m, routine->address | routine->thumb, SUITE_MEMORY | routine->thumb, 0);
    return true;
}

bool case_enter(const TestCase *test, Session *session, GError **error)
{
    Machine *m = session->machine;
    if (((test->routine || test->data->len) && !map_suite_memory(test, m, error)) ||
        (test->routine && !call_routine(test, session, error)) ||
        !set_values(test, session, test->data, error) ||
        !set_values(test, session, test->set, error))
        return false;
    /* What the case has put in r4-r11 is what the routine must preserve. */
    memcpy(m->calls.top->saved, &m->cpu.r[4], sizeof m->calls.top->saved);
    return true;
}

bool case_call_returned(const TestCase *test, const Stop *stop)
{
    return test->routine && stop->reason == STOP_BKPT && stop->pc == SUITE_MEMORY;
}
