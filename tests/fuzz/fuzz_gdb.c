/* GDB packets and condition bytecode. Each input is tried as bytecode, as raw bytes on the wire,
 * and as one packet's body for each line. The guest is a short raw program that cannot open files,
 * however it is rewritten, because its host refuses every call. */
#include "cli/session.h"
#include "gdbstub/condition.h"
#include "gdbstub/packet.h"
#include "gdbstub/stub.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static const uint32_t program[] = {
    0xe3a04010, /*       mov  r4, #16 */
    0xeb000002, /* loop: bl   work */
    0xe2544001, /*       subs r4, r4, #1 */
    0x1afffffc, /*       bne  loop */
    0xe1200070, /*       bkpt */
    0xe52de004, /* work: push {lr} */
    0xef000000, /*       svc  0 */
    0xe49df004, /*       pop  {pc} */
};

static Image *image;
static Session *session;
static int nowhere;

static int file_of(const void *bytes, size_t size)
{
    int file = memfd_create("fuzz", 0);
    g_assert(file >= 0);
    ssize_t written = pwrite(file, bytes, size, 0);
    g_assert(written == (ssize_t)size);
    return file;
}

int LLVMFuzzerInitialize(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file_of(program, sizeof program));
    image = image_open(path, &(ImageOptions){.raw = true, .raw_address = 0x8000}, NULL);
    g_assert(image);
    nowhere = open("/dev/null", O_WRONLY);
    return 0;
}

static bool refuse_call(void *context G_GNUC_UNUSED, Machine *m, const Insn *insn)
{
    m->cpu.r[0] = UINT32_MAX;
    return insn->op == OP_SVC || machine_stop(m, (Stop){.reason = STOP_BKPT});
}

static bool start(void *context G_GNUC_UNUSED, char *const *arguments G_GNUC_UNUSED,
                  Console console, StubProgram *started, GError **error)
{
    SessionConfig config = session_default_config();
    config.machine.record_registers = true;
    config.machine.instruction_limit = 5000;
    config.launch.stack_size = config.launch.heap_size = 1 << 16;
    config.host.console = console;
    session = session_start(image, &config, error);
    g_assert(session);
    session->machine->hooks = (Hooks){.trap = refuse_call};
    *started = (StubProgram){session->machine, session->host, session->layout};
    return true;
}

static void end(void *context G_GNUC_UNUSED)
{
    session_end(session);
}

static int open_input(void *context G_GNUC_UNUSED, const char *path G_GNUC_UNUSED,
                      GError **error G_GNUC_UNUSED)
{
    return STUB_INPUT_FROM_GDB;
}

static char *explain(void *context G_GNUC_UNUSED, const Stop *stop G_GNUC_UNUSED)
{
    return g_strdup("");
}

static void complain(void *context G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED)
{
}

static bool never(void)
{
    return false;
}

static void serve(const void *stream, size_t size)
{
    g_autoptr(GBytes) symbols = g_bytes_new_static(program, sizeof program);
    StubConfig config = {.image = image,
                         .symbols = symbols,
                         .symbols_name = STUB_FILE_PREFIX "p",
                         .monitors = &(Monitor){0},
                         .start = start,
                         .end = end,
                         .open_input = open_input,
                         .explain = explain,
                         .complain = complain,
                         .cancelled = never};
    g_autoptr(Stub) stub = stub_create(&config);
    bool launched = stub_launch(stub, NULL);
    g_assert(launched);
    int input = file_of(stream, size);
    stub_serve(stub, input, nowhere);
    close(input);
    stub_finish(stub);
}

static uint32_t read_even_pages(void *context G_GNUC_UNUSED, uint32_t address, void *buffer,
                                uint32_t size)
{
    memset(buffer, (int)address, size);
    return address & MEM_PAGE_SIZE ? 0 : size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Cpu cpu;
    cpu_reset(&cpu, size % 2 ? PROFILE_A : PROFILE_M);
    condition_evaluate(data, size, &(ConditionWorld){&cpu, .read = read_even_pages},
                       &(uint64_t){0});

    g_autoptr(GString) stream = g_string_new("$");
    uint8_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n') {
            reply_hex(g_string_append_c(stream, '#'), &sum, 1);
            g_string_append_c(stream, '$');
            sum = 0;
        } else {
            g_string_append_c(stream, data[i]);
            sum += data[i];
        }
    }
    g_string_append_len(stream, (const char *)data, (gssize)size);
    serve(stream->str, stream->len);
    return 0;
}
