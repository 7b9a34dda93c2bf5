#include "libc-shim/host/armsim.h"

#include "libc-shim/host/allocator.h"
#include "libc-shim/host/clock.h"
#include "libc-shim/host/numerals.h"
#include "libc-shim/host/output.h"
#include "sim/checks/checks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>

static Result print_char(Host *host, const uint32_t *r)
{
    if (!check_argument_register(host->m, 0))
        return STOPPED;
    return output_write_bytes(host, 1, &(uint8_t){(uint8_t)r[0]}, 1);
}

static Result print_string(Host *host, const uint32_t *r)
{
    return output_write_string(host, 1, r[0], "");
}

static Result halt(Host *host, const uint32_t *r G_GNUC_UNUSED)
{
    return host_exit(host, 0);
}

static Result allocate(Host *host, const uint32_t *r)
{
    Result block = heap_allocate(host, r[0], 0);
    return block ? block : -ENOMEM;
}

static Result free_all(Host *host, const uint32_t *r G_GNUC_UNUSED)
{
    return heap_free_all(host);
}

/* ARMSim# takes the character from the address in r1. */
static Result write_char(Host *host, const uint32_t *r)
{
    return output_write(host, r[0], r[1], 1);
}

static Result read_char(Host *host, const uint32_t *r)
{
    Result byte = input_read_byte(host, r[0]);
    return byte == INPUT_END ? UINT32_MAX : byte;
}

static Result read_bytes(Host *host, const uint32_t *r)
{
    return input_read_stream(host, r[0], r[1], r[2]);
}

static Result write_bytes(Host *host, const uint32_t *r)
{
    return output_write(host, r[0], r[1], r[2]);
}

static Result open_file(Host *host, const uint32_t *r)
{
    static const int modes[] = {O_RDONLY, O_WRONLY | O_CREAT | O_TRUNC,
                                O_WRONLY | O_CREAT | O_APPEND};
    char path[PATH_MAX];
    Result named = host_read_path(host, r[0], path);
    if (named < 0)
        return named;
    return r[1] < G_N_ELEMENTS(modes) ? file_open(host, path, modes[r[1]], 0666, 3) : -EINVAL;
}

static Result close_file(Host *host, const uint32_t *r)
{
    return file_close(host, r[0]);
}

static Result write_string(Host *host, const uint32_t *r)
{
    return output_write_string(host, r[0], r[1], "");
}

/* It reads a file as text, in which a byte-order mark is not a character. */
static void skip_byte_order_mark(Reader *reader)
{
    if (reader_peek(reader) == 0xef && !numeral_read_word(reader, 3, "\xef\xbb\xbf"))
        reader->count = 0;
    reader_commit(reader);
}

/* A whole line is read, and what fits is stored without its line end. The count includes the 0. */
static Result read_line(Host *host, const uint32_t *r)
{
    if (r[2] == 0)
        return 0;
    Reader reader = reader_start(host, r[0]);
    skip_byte_order_mark(&reader);
    bool whole = reader_pass_line(&reader, '\n', SIZE_MAX);
    if (reader.failure || !reader.count)
        return reader.failure ? reader.failure : -ENODATA;
    size_t length = reader.count - whole;
    length -= length && reader_text(&reader)[length - 1] == '\r';
    length = MIN(length, r[2] - 1);
    if (!input_store_line(&reader, "swi 0x6a", r[1], length))
        return STOPPED;
    reader_commit(&reader);
    return (Result)length + 1;
}

static Result write_integer(Host *host, const uint32_t *r)
{
    char digits[16];
    if (!check_argument_register(host->m, 1))
        return STOPPED;
    host->work += COST_CONVERSION;
    return output_write_bytes(host, r[0], digits,
                              g_snprintf(digits, sizeof digits, "%d", (int32_t)r[1]));
}

/* The character that ends the number is used up with it, so commas can separate numbers. */
static Result read_integer(Host *host, const uint32_t *r)
{
    Reader reader = reader_start(host, r[0]);
    Integer integer;
    skip_byte_order_mark(&reader);
    numeral_skip_space(&reader);
    int error = numeral_read_integer(&reader, INT_MAX, 10, &integer) ? 0 : EINVAL;
    uint32_t value = (uint32_t)numeral_fit(&integer, 4, true, &error);
    int end = reader_peek(&reader);
    reader.count += end != EOF;
    reader.count += end == '\r' && reader_peek(&reader) == '\n';
    if (reader.failure)
        return reader.failure;
    host->work += COST_CONVERSION + reader.count;
    reader_commit(&reader);
    return error ? -error : (Result)value;
}

static Result read_timer(Host *host, const uint32_t *r G_GNUC_UNUSED)
{
    return (uint32_t)(clock_running(host) / (NANOSECONDS / 1000));
}

enum {
    SETS_R0 = 1 << 0,
    SETS_CARRY = 1 << 1, /* to say that it failed */
    FAILS_WITH_0 = 1 << 2,
    FAILS_WITH_MINUS_1 = 1 << 3,
};

typedef struct Call {
    Result (*answer)(Host *host, const uint32_t *r);
    unsigned results;
} Call;

static const Call calls[] = {
    [0x00] = {print_char, 0},
    [0x02] = {print_string, 0},
    [0x11] = {halt, 0},
    [0x12] = {allocate, SETS_R0 | SETS_CARRY | FAILS_WITH_0},
    [0x13] = {free_all, 0},
    [0x60] = {write_char, SETS_CARRY},
    [0x61] = {read_char, SETS_R0 | SETS_CARRY},
    [0x62] = {read_bytes, SETS_R0 | SETS_CARRY | FAILS_WITH_0},
    [0x63] = {write_bytes, SETS_R0 | SETS_CARRY | FAILS_WITH_0},
    [0x66] = {open_file, SETS_R0 | SETS_CARRY | FAILS_WITH_MINUS_1},
    [0x68] = {close_file, SETS_CARRY},
    [0x69] = {write_string, SETS_CARRY},
    [0x6a] = {read_line, SETS_R0 | SETS_CARRY | FAILS_WITH_0},
    [0x6b] = {write_integer, SETS_CARRY},
    [0x6c] = {read_integer, SETS_R0 | SETS_CARRY},
    [0x6d] = {read_timer, SETS_R0},
};

static bool is_known(uint32_t number)
{
    return number < G_N_ELEMENTS(calls) && calls[number].answer;
}

static Result refuse(Host *host, uint32_t number)
{
    enum { FIRST_BOARD_CALL = 0x200, LAST_BOARD_CALL = 0x208 };
    if (number >= FIRST_BOARD_CALL && number <= LAST_BOARD_CALL)
        return host_stop(host, STOP_UNSUPPORTED, "run it in ARMSim#: armlet has no peripherals",
                         "swi 0x%x drives the lights, buttons or display of ARMSim#'s Embest board",
                         number);
    return host_stop(host, STOP_UNSUPPORTED,
                     "a Linux call is svc 0 with its number in r7; library.md in the manual lists "
                     "ARMSim#'s",
                     "swi 0x%x is not a Linux, semihosting or ARMSim# call that armlet knows",
                     number);
}

bool armsim_call(Host *host, uint32_t number)
{
    Cpu *cpu = &host->m->cpu;
    Result result = is_known(number) ? calls[number].answer(host, cpu->r) : refuse(host, number);
    if (result == STOPPED)
        return false;
    if (number)
        host->dialect = DIALECT_ARMSIM; /* for a program whose code could not be searched */
    unsigned results = calls[number].results;
    if (results & SETS_CARRY)
        cpu->c = result < 0;
    if (result >= 0 && results & SETS_R0)
        cpu->r[0] = (uint32_t)result;
    else if (results & (FAILS_WITH_0 | FAILS_WITH_MINUS_1))
        cpu->r[0] = results & FAILS_WITH_0 ? 0 : UINT32_MAX;
    return true;
}

/* Whether the user's assembly has a call that only ARMSim# has. ARMSim# runs A32 code only. */
static bool has_own_calls(const Machine *m)
{
    const CodeMap *code = &m->config.code;
    for (size_t i = 0; i < code->range_count; i++) {
        const CodeRange *range = &code->ranges[i];
        for (uint32_t at = range->start; range->kind == CODE_HAND && at + 4 <= range->end;
             at += 4) {
            Insn insn;
            uint32_t encoding;
            if (machine_decode(m, at & ~3u, 0, &insn, &encoding) && insn.op == OP_SVC && insn.imm &&
                is_known(insn.imm))
                return true;
        }
    }
    return false;
}

/* Whether the instructions that lead straight to this one load r7 with a constant. */
static bool follows_call_number(const Machine *m)
{
    enum { REACH = 8 };
    for (uint32_t back = 1; back <= REACH; back++) {
        Insn insn;
        uint32_t encoding;
        if (!machine_decode(m, m->cpu.r[REG_PC] - 4 * back, 0, &insn, &encoding) ||
            insn.op == OP_SVC || insn_writes(&insn) & 1u << REG_PC)
            return false;
        if (insn_writes(&insn) & 1u << 7)
            return (insn.op == OP_MOV && insn.operand == OPERAND_IMM) || insn.rn == REG_PC;
    }
    return false;
}

static bool is_text(uint32_t value)
{
    return value < 0x80 && (g_ascii_isprint(value) || g_ascii_isspace(value));
}

bool armsim_claims(Host *host, uint32_t number)
{
    enum { OLD_LINUX_BASE = 0x900000, LAST_LINUX_CALL = 511 };
    const Machine *m = host->m;
    const uint32_t *r = m->cpu.r;
    if (number >= OLD_LINUX_BASE)
        return false;
    /* Linux itself ignores the number, so some programs write one. */
    if (number && m->cpu.thumb)
        return is_known(number) || r[7] == 0 || r[7] > LAST_LINUX_CALL;
    if (number)
        return is_known(number) || !follows_call_number(m);
    if (m->cpu.thumb)
        return false;
    if (host->dialect == DIALECT_UNKNOWN)
        host->dialect = has_own_calls(m) ? DIALECT_ARMSIM : DIALECT_LINUX;
    if (host->dialect == DIALECT_ARMSIM)
        return is_text(r[0]) || !follows_call_number(m);
    /* No program means Linux's call 0, which is for the kernel's own use. */
    return r[7] == 0 && is_text(r[0]);
}
