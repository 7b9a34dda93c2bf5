/* The expected values follow "Bytecode Descriptions" in GDB's manual. */
#include "gdbstub/condition.h"
#include "gdbstub/packet.h"
#include "tests/unit/support/suite.h"

static uint32_t read_memory(void *context G_GNUC_UNUSED, uint32_t address, void *buffer,
                            uint32_t size)
{
    if (address != 0x10)
        return 0;
    memcpy(buffer, "\x81\x82\x83\x84\x85\x86\x87\x88", size);
    return size;
}

static bool evaluate(const char *hex, uint64_t *result)
{
    uint8_t code[64];
    size_t size = 0;
    for (Packet text = {hex, hex + strlen(hex)}; packet_hex(&text, &code[size], 1); size++)
        packet_take(&text, " ");
    Cpu cpu;
    cpu_reset(&cpu, PROFILE_A);
    cpu.r[4] = 0xfffffff9; /* -7 */
    return condition_evaluate(code, size, &(ConditionWorld){&cpu, read_memory, NULL, NULL}, result);
}

#define MINUS_7 "260004 1620 "

static const struct {
    const char *code;
    int64_t result;
} good[] = {
    {"260004 27", 0xfffffff9},
    {MINUS_7 "27", -7},
    {MINUS_7 "2a08 27", 0xf9},
    {MINUS_7 "2202 02 27", -5},
    {MINUS_7 "2202 03 27", -9},
    {MINUS_7 "2202 04 27", -14},
    {MINUS_7 "2202 05 27", -3},
    {"260004 2202 06 27", INT32_MAX - 3},
    {MINUS_7 "2202 07 27", -1},
    {MINUS_7 "2202 08 27", 1},
    {MINUS_7 "2202 09 27", -28},
    {MINUS_7 "2201 0a 27", -4},
    {MINUS_7 "223c 0b 27", 15},
    {MINUS_7 "0e 27", 0},
    {"220c 220a 0f 27", 8},
    {"220c 220a 10 27", 14},
    {"220c 220a 11 27", 6},
    {MINUS_7 "12 27", 6},
    {"230100 2400000100 13 27", 1},
    {MINUS_7 "2202 14 27", 1},
    {"260004 2202 15 27", 0},
    {"2210 17 27", 0x81},
    {"2210 18 27", 0x8281},
    {"2210 19 27", 0x84838281},
    {"2210 1a 27", (int64_t)0x8887868584838281},
    {"2201 200008 2205 27 2206 27", 6},
    {"2200 200008 2205 27 2206 27", 5},
    {"210006 2205 27 2206 27", 6},
    {"2203 28 04 27", 9},
    {"2203 2204 29 27", 3},
    {"2203 2204 2b 03 27", 1},
    {"2201 2202 2203 3202 27", 1},
    {"2201 2202 2204 33 03 03 27", 5}, /* 1 2 4 becomes 4 1 2 */
    {"258000000000000000 22ff 1608 05 27", INT64_MIN},
};

START_TEST(bytecode_gives_its_value)
{
    uint64_t result;
    ck_assert(evaluate(good[_i].code, &result));
    ck_assert_int_eq((int64_t)result, good[_i].result);
}
END_TEST

static const char *const bad[] = {
    "", "27", "2201", "24ffff", "2201 02 27", "2201 2200 05 27", "210000", "2201 210000", "21ffff",
    "2200 19 27", "26ffff 27", "2201 3201 27", "2201 01 27", "2210 2204 0c 2200 27",
    /* GDB's evaluator would take -7 as a 32-bit pointer. */
    "22f9 1608 260004 13 27", "22f9 1608 2202 15 27", "22f9 1608 2204 06 27"};

START_TEST(bad_bytecode_has_no_value)
{
    ck_assert(!evaluate(bad[_i], &(uint64_t){0}));
}
END_TEST

START_TEST(a_listing_becomes_bytecode)
{
    const char *text = "reg 4,const32 65794,ext 8,getv 1,end,?";
    Packet listing = {text, text + strlen(text)};
    g_autoptr(GByteArray) code = condition_assemble(&listing);
    const uint8_t expected[] = {0x26, 0, 4, 0x24, 0, 1, 1, 2, 0x16, 8, 0, 0x27};
    ck_assert_uint_eq(code->len, sizeof expected);
    ck_assert_mem_eq(code->data, expected, sizeof expected);
    ck_assert_str_eq(listing.at, "?");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, bytecode_gives_its_value, 0, G_N_ELEMENTS(good));
    tcase_add_test(tests, a_listing_becomes_bytecode);
    tcase_add_loop_test(tests, bad_bytecode_has_no_value, 0, G_N_ELEMENTS(bad));
}
