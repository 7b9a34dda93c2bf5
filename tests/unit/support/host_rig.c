#include "tests/unit/support/host_rig.h"

#include <errno.h>
#include <string.h>

static ssize_t read_input(void *context, void *buffer, size_t size)
{
    HostRig *rig = context;
    g_string_append(rig->seen, rig->read_mark);
    if (*rig->input == '\3') {
        rig->input++;
        errno = EINTR;
        return -1;
    }
    size = MIN(MIN(size, rig->read_size), strcspn(rig->input, "\3"));
    memcpy(buffer, rig->input, size);
    rig->input += size;
    return (ssize_t)size;
}

static ssize_t write_output(void *context, int stream, const void *bytes, size_t size)
{
    HostRig *rig = context;
    if (rig->write_error) {
        errno = rig->write_error;
        return -1;
    }
    g_string_append(rig->seen, stream == 2 ? "<" : "");
    g_string_append_len(rig->seen, bytes, (gssize)size);
    g_string_append(rig->seen, stream == 2 ? ">" : "");
    return (ssize_t)size;
}

HostRig *rig_start(HostConfig config, const char *input)
{
    HostRig *rig = g_new(HostRig, 1);
    *rig =
        (HostRig){.code = {.start = RIG_CODE, .end = RIG_CODE + RIG_CODE_SIZE, .kind = CODE_HAND},
                  .unused = RIG_DATA,
                  .input = input,
                  .read_size = SIZE_MAX,
                  .seen = g_string_new(NULL),
                  .read_mark = ""};
    MachineConfig machine = machine_default_config();
    machine.window_size = RIG_HEAP + RIG_HEAP_SIZE;
    machine.code = (CodeMap){.ranges = &rig->code, .range_count = 1};
    rig->m = machine_create(&machine);
    Memory *memory = &rig->m->memory;
    mem_map(memory, RIG_CODE, RIG_CODE_SIZE, PERMIT_READ | PERMIT_EXECUTE, REGION_IMAGE);
    mem_map(memory, RIG_DATA, RIG_DATA_SIZE, PERMIT_READ | PERMIT_WRITE, REGION_IMAGE);
    machine_start(rig->m, RIG_CODE, RIG_DATA + RIG_DATA_SIZE);

    config.console = (Console){read_input, write_output, rig, config.console.interactive};
    config.heap_start = RIG_HEAP;
    config.heap_end = RIG_HEAP + RIG_HEAP_SIZE;
    rig->host = host_create(rig->m, &config, NULL);
    return rig;
}

void rig_end(HostRig *rig)
{
    host_destroy(rig->host);
    machine_destroy(rig->m);
    g_string_free(rig->seen, TRUE);
    g_free(rig);
}

uint32_t rig_bytes(HostRig *rig, const void *bytes, size_t size)
{
    uint32_t address = rig->unused;
    g_assert(address + size <= RIG_DATA + RIG_DATA_SIZE);
    mem_poke(&rig->m->memory, address, bytes, size);
    rig->unused += (size + 7) & ~(size_t)7;
    return address;
}

uint32_t rig_string(HostRig *rig, const char *text)
{
    return rig_bytes(rig, text, strlen(text) + 1);
}

uint32_t rig_word_at(const HostRig *rig, uint32_t address)
{
    uint32_t word = 0;
    mem_peek(&rig->m->memory, address, &word, sizeof word);
    return word;
}

const char *rig_string_at(const HostRig *rig, uint32_t address)
{
    static char text[256];
    text[mem_peek(&rig->m->memory, address, text, sizeof text - 1)] = '\0';
    return text;
}

int32_t rig_swi(HostRig *rig, uint32_t number, uint32_t r0, uint32_t r1, uint32_t r2, uint32_t r3)
{
    Machine *m = rig->m;
    uint32_t swi = 0xef000000 | number;
    if (rig_word_at(rig, RIG_CODE) != swi)
        mem_poke(&m->memory, RIG_CODE, &swi, sizeof swi);
    memcpy(m->cpu.r, (uint32_t[]){r0, r1, r2, r3}, 4 * sizeof r0);
    m->cpu.r[REG_PC] = RIG_CODE;
    m->cpu.thumb = false;
    m->cpu.it = 0;
    machine_registers_edited(m, 0xffff);
    machine_run(m, 1);
    return (int32_t)m->cpu.r[0];
}

const char *rig_output(HostRig *rig)
{
    host_flush(rig->host, NULL);
    return rig->seen->str;
}
