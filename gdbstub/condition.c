#include "gdbstub/condition.h"

#include "gdbstub/registers.h"

#include <string.h>

/* X(name, opcode, bytes of operand, values popped) */
#define ALL_BYTECODES(X)                                                                           \
    X(ADD, 0x02, 0, 2)                                                                             \
    X(SUB, 0x03, 0, 2)                                                                             \
    X(MUL, 0x04, 0, 2)                                                                             \
    X(DIV_SIGNED, 0x05, 0, 2)                                                                      \
    X(DIV_UNSIGNED, 0x06, 0, 2)                                                                    \
    X(REM_SIGNED, 0x07, 0, 2)                                                                      \
    X(REM_UNSIGNED, 0x08, 0, 2)                                                                    \
    X(LSH, 0x09, 0, 2)                                                                             \
    X(RSH_SIGNED, 0x0a, 0, 2)                                                                      \
    X(RSH_UNSIGNED, 0x0b, 0, 2)                                                                    \
    X(TRACE, 0x0c, 0, 2)                                                                           \
    X(TRACE_QUICK, 0x0d, 1, 1)                                                                     \
    X(LOG_NOT, 0x0e, 0, 1)                                                                         \
    X(BIT_AND, 0x0f, 0, 2)                                                                         \
    X(BIT_OR, 0x10, 0, 2)                                                                          \
    X(BIT_XOR, 0x11, 0, 2)                                                                         \
    X(BIT_NOT, 0x12, 0, 1)                                                                         \
    X(EQUAL, 0x13, 0, 2)                                                                           \
    X(LESS_SIGNED, 0x14, 0, 2)                                                                     \
    X(LESS_UNSIGNED, 0x15, 0, 2)                                                                   \
    X(EXT, 0x16, 1, 1)                                                                             \
    X(REF8, 0x17, 0, 1)                                                                            \
    X(REF16, 0x18, 0, 1)                                                                           \
    X(REF32, 0x19, 0, 1)                                                                           \
    X(REF64, 0x1a, 0, 1)                                                                           \
    X(IF_GOTO, 0x20, 2, 1)                                                                         \
    X(GOTO, 0x21, 2, 0)                                                                            \
    X(CONST8, 0x22, 1, 0)                                                                          \
    X(CONST16, 0x23, 2, 0)                                                                         \
    X(CONST32, 0x24, 4, 0)                                                                         \
    X(CONST64, 0x25, 8, 0)                                                                         \
    X(REG, 0x26, 2, 0)                                                                             \
    X(END, 0x27, 0, 1)                                                                             \
    X(DUP, 0x28, 0, 1)                                                                             \
    X(POP, 0x29, 0, 1)                                                                             \
    X(ZERO_EXT, 0x2a, 1, 1)                                                                        \
    X(SWAP, 0x2b, 0, 2)                                                                            \
    X(PICK, 0x32, 1, 0)                                                                            \
    X(ROT, 0x33, 0, 3)

enum {
#define X(name, opcode, operand_size, popped) AX_##name = opcode,
    ALL_BYTECODES(X)
#undef X
};

static const struct Shape {
    const char *name;
    uint8_t operand_size, popped;
} shapes[UINT8_MAX + 1] = {
#define X(name, opcode, operand_size, popped) [opcode] = {#name, operand_size, popped},
    ALL_BYTECODES(X)
#undef X
};

enum { MAX_DEPTH = 64, MAX_STEPS = 4096 };

typedef struct Evaluation {
    const ConditionWorld *world;
    size_t next, depth;
    uint64_t stack[MAX_DEPTH];
} Evaluation;

static bool push(Evaluation *e, uint64_t value)
{
    if (e->depth == MAX_DEPTH)
        return false;
    e->stack[e->depth++] = value;
    return true;
}

static uint64_t extend(uint64_t value, uint64_t bits, bool is_signed)
{
    if (bits == 0 || bits >= 64)
        return bits ? value : 0;
    uint64_t sign = is_signed ? UINT64_C(1) << (bits - 1) : 0;
    return ((value & ((UINT64_C(1) << bits) - 1)) ^ sign) - sign;
}

static bool load(Evaluation *e, uint32_t address, uint32_t size)
{
    uint64_t value = 0;
    return e->world->read(e->world->context, address, &value, size) == size && push(e, value);
}

static bool trace(const Evaluation *e, uint32_t address, uint32_t size)
{
    return e->world->trace && e->world->trace(e->world->context, address, size);
}

/* GDB's compiler leaves a negative number with 64 bits when it casts it to a pointer, and divides
 * the difference of two pointers as unsigned. Its evaluator does neither. */
static bool is_doubtful(uint8_t opcode, uint64_t a, uint64_t b)
{
    if (opcode == AX_EQUAL)
        return (a ^ b) == (uint64_t)UINT32_MAX << 32;
    return (opcode == AX_DIV_UNSIGNED || opcode == AX_LESS_UNSIGNED) && (int64_t)(a | b) < 0;
}

/* a, b and c are the values popped, deepest first. */
static bool perform(Evaluation *e, uint8_t opcode, uint64_t operand, const uint64_t popped[3])
{
    uint64_t a = popped[0], b = popped[1], c = popped[2];
    switch (opcode) {
    case AX_ADD:
        return push(e, a + b);
    case AX_SUB:
        return push(e, a - b);
    case AX_MUL:
        return push(e, a * b);
    case AX_DIV_SIGNED:
        return b && push(e, b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b));
    case AX_DIV_UNSIGNED:
        return b && push(e, a / b);
    case AX_REM_SIGNED:
        return b && push(e, b == UINT64_MAX ? 0 : (int64_t)a % (int64_t)b);
    case AX_REM_UNSIGNED:
        return b && push(e, a % b);
    case AX_LSH:
        return b < 64 && push(e, a << b);
    case AX_RSH_SIGNED:
        return b < 64 && push(e, (int64_t)a >> b);
    case AX_RSH_UNSIGNED:
        return b < 64 && push(e, a >> b);
    case AX_TRACE:
        return trace(e, a, b);
    case AX_TRACE_QUICK:
        return trace(e, a, operand) && push(e, a);
    case AX_LOG_NOT:
        return push(e, !a);
    case AX_BIT_AND:
        return push(e, a & b);
    case AX_BIT_OR:
        return push(e, a | b);
    case AX_BIT_XOR:
        return push(e, a ^ b);
    case AX_BIT_NOT:
        return push(e, ~a);
    case AX_EQUAL:
        return push(e, a == b);
    case AX_LESS_SIGNED:
        return push(e, (int64_t)a < (int64_t)b);
    case AX_LESS_UNSIGNED:
        return push(e, a < b);
    case AX_EXT:
    case AX_ZERO_EXT:
        return push(e, extend(a, operand, opcode == AX_EXT));
    case AX_REF8:
    case AX_REF16:
    case AX_REF32:
    case AX_REF64:
        return load(e, a, 1u << (opcode - AX_REF8));
    case AX_IF_GOTO:
    case AX_GOTO:
        if (a || opcode == AX_GOTO)
            e->next = operand;
        return true;
    case AX_REG:
        return register_size(e->world->cpu, operand) &&
               push(e, register_read(e->world->cpu, operand));
    case AX_DUP:
        e->depth++;
        return push(e, a);
    case AX_POP:
        return true;
    case AX_SWAP:
        return push(e, b) && push(e, a);
    case AX_PICK:
        return operand < e->depth && push(e, e->stack[e->depth - 1 - operand]);
    case AX_ROT:
        return push(e, c) && push(e, a) && push(e, b);
    default: /* the constants */
        return push(e, operand);
    }
}

bool condition_evaluate(const uint8_t *code, size_t size, const ConditionWorld *world,
                        uint64_t *result)
{
    Evaluation e; /* clearing the stack would take longer than most conditions do */
    e.world = world;
    e.next = e.depth = 0;
    for (int steps = 0; steps < MAX_STEPS && e.next < size; steps++) {
        uint8_t opcode = code[e.next++];
        struct Shape shape = shapes[opcode];
        if (!shape.name || shape.operand_size > size - e.next || shape.popped > e.depth)
            return false;
        uint64_t operand = 0, popped[3] = {0};
        for (int i = 0; i < shape.operand_size; i++)
            operand = operand << 8 | code[e.next++];
        e.depth -= shape.popped;
        memcpy(popped, &e.stack[e.depth], shape.popped * sizeof *popped);
        if (opcode == AX_END) {
            *result = popped[0];
            return true;
        }
        if (is_doubtful(opcode, popped[0], popped[1]) || !perform(&e, opcode, operand, popped))
            return false;
    }
    return false;
}

/* 0, which is no opcode, if it is unknown. */
static uint8_t opcode_named(const char *name)
{
    for (unsigned opcode = 0; opcode < G_N_ELEMENTS(shapes); opcode++)
        if (shapes[opcode].name && g_ascii_strcasecmp(shapes[opcode].name, name) == 0)
            return opcode;
    return 0;
}

GByteArray *condition_assemble(Packet *listing)
{
    GByteArray *code = g_byte_array_new();
    while (!packet_done(listing) && g_ascii_isalpha(*listing->at)) {
        const char *comma = memchr(listing->at, ',', listing->end - listing->at);
        if (!comma)
            break;
        g_autofree char *name = g_strndup(listing->at, comma - listing->at);
        listing->at = comma + 1;
        char *space = strchr(name, ' ');
        uint64_t operand = space ? g_ascii_strtoull(space, NULL, 10) : 0;
        uint8_t opcode = opcode_named(g_strdelimit(name, " ", '\0'));
        g_byte_array_append(code, &opcode, 1);
        for (int i = shapes[opcode].operand_size; i-- > 0;)
            g_byte_array_append(code, &(uint8_t){operand >> 8 * i}, 1);
    }
    return code;
}
