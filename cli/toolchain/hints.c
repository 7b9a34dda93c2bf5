#include "cli/toolchain/hints.h"

#define CURLY_QUOTE "\\xe2\\x80[\\x98-\\x9f]|(?<![\\x80-\\xff])[\\x91-\\x94]"
#define STATEMENT "^\\h*+(?:[\\w.$]++:)?\\h*+"

static const char straight_quotes[] =
    "type them again as straight quotes, \" or ', in a plain text editor";

static const char needs_linux[] = "armlet's own library lacks it; build with "
                                  "arm-linux-gnueabihf-gcc, and give armlet the result";
static const char needs_devices[] = "it drives a board's pins, and armlet has no peripherals";
static const char needs_threads[] = "armlet runs one thread, with no network or other processes";

/* The first row whose two patterns match is used. */
static const struct {
    const char *complaint, *code;
    Advice advice;
} assembler_advice[] = {
    {"",
     CURLY_QUOTE,
     {"this line has curly quotes, as a word processor or PDF writes them", straight_quotes}},
    {"",
     "\\xc2\\xa0|\\xe2\\x80[\\x80-\\x8b\\xaf]|\\xef\\xbb\\xbf",
     {"this line has a no-break or invisible space, as text copied from a web page does",
      "delete the spaces in this line and type them again"}},
    {"",
     "\\xe2\\x80[\\x90-\\x95]|\\xe2\\x88\\x92",
     {"this line has a typographic dash where a minus sign belongs", "type it again as -"}},
    {"", "[\\x80-\\xff]", {NULL, "outside strings and comments, use only ASCII characters"}},
    {"Too many open files|nested too deeply",
     "",
     {"this file or macro uses itself without end", "remove the use, or put it under an .if"}},
    {"^arm-none-eabi-as: ", "", {NULL, "check the flags that were passed to the assembler"}},
    {"symbol type", "", {NULL, "on ARM, @ starts a comment; write %function or %object"}},
    {"can't open|file not found",
     "",
     {NULL, "check the name; the file may be beside this one, in the working directory, or in a "
            "folder given with -I"}},
    {"non-zero value in section|non-empty string in section",
     "",
     {NULL, ".bss holds only zeros; put a variable that has a value in .data"}},
    {"undefined symbol .* immediate",
     "",
     {NULL, "check its spelling; a constant is defined with .equ NAME, VALUE"}},
    {"junk|garbage|bad expression|shift expression",
     "[^,\\s]\\h+#\\h*[a-z]\\w*\\h*(\\h\\w|$)",
     {NULL, "# starts a comment only at the start of a line; after an instruction, use @"}},
    {"unknown pseudo-op",
     "",
     {NULL, "check its spelling; the usual ones are .text, .data, .global, .word, .byte, "
            ".asciz, .space, .balign and .equ"}},
    {"bad instruction",
     STATEMENT "(asci[iz]|word|byte|space|skip|globa?l|text|data|align|equ)\\b",
     {NULL, "a directive begins with a dot, as in .word"}},
    {"bad instruction",
     STATEMENT "(div|mod|rem)\\b",
     {NULL, "divide with sdiv or udiv, and take a remainder with mls"}},
    {"bad instruction",
     STATEMENT "(ret|call|jmp)\\b",
     {NULL, "on ARM, b jumps, bl calls, and bx lr returns"}},
    {"bad instruction",
     "^\\h*\\w+\\h*$|^\\h*\\w+\\h+\\.[a-z]|^\\h*\\w+\\h+[a-z]{1,7}\\h+[^,\\s]",
     {NULL, "if this begins with a label, put a colon after it"}},
    {"bad instruction", "", {NULL, "check the instruction's spelling; a comment begins with @"}},
    {"invalid constant|immediate (value|expression).* (range|large)",
     STATEMENT "(mov|mvn)",
     {NULL, "this constant does not fit in an instruction; load it with ldr REGISTER, =VALUE"}},
    {"invalid constant",
     "",
     {NULL, "this constant does not fit in an instruction; first load it into a register with "
            "ldr REGISTER, =VALUE"}},
    {"pool needs to be closer",
     "",
     {NULL, "put .ltorg after a return or a branch within 4 KiB of this line"}},
    {"",
     STATEMENT "(ldr|str)\\w*\\h+\\w+\\h*,\\h*(#|r\\d+\\b)",
     {NULL,
      "an address goes in brackets, as in ldr r0, [r1]; mov copies a register or a constant"}},
    {"internal_relocation|different section|cannot represent",
     "",
     {"this label is not defined, or is in another section and so out of this instruction's reach",
      "check its spelling; to reach a variable, use ldr r1, =LABEL and then ldr r0, [r1]"}},
    {"already defined", "", {NULL, "each label can be defined once in a file; rename one of them"}},
    {"does not support|not supported in|selected (processor|FPU)",
     "",
     {NULL, "change or remove the .cpu, .arch, .fpu or .thumb line that rules this out; ARMv8's "
            "additions need .arch armv8-a and .fpu neon-fp-armv8"}},
    {"cannot honor width suffix",
     "",
     {NULL, "a Cortex-M0 has only Thumb's short forms: use r0 to r7, small constants, and the "
            "forms that set the flags, such as movs and adds"}},
    {"unknown (cpu|arch|floating)", "", {NULL, "remove this line: armlet needs no such header"}},
    {"",
     STATEMENT "(mul|mla|[su]div)\\w*\\h.*[#]",
     {NULL, "this instruction takes only registers; mov the constant into one first"}},
    {"",
     STATEMENT "(push|pop)\\w*\\h+[^{\\s]",
     {NULL, "put the registers in braces, as in push {r4, lr}"}},
    {"",
     STATEMENT "(?!ldr)\\w+\\h.*,\\h*=",
     {NULL, "only ldr takes =VALUE; an immediate is written #VALUE"}},
    {"",
     STATEMENT "(?!ld|st|vld|vst)\\w+\\h.*\\[",
     {NULL, "only loads and stores reach memory; ldr the value into a register first"}},
    {"register expected|expected register",
     "",
     {NULL, "the registers are r0 to r12, fp, ip, sp, lr and pc"}},
    {"branch out of range",
     "",
     {NULL, "the label is too far for this kind of branch; cbz and cbnz reach only forwards, and "
            "less far than cmp and beq"}},
    {"offset|out of range", "", {NULL, "put the value in a register, and use that instead"}},
    {"junk|garbage|comma|bad arguments",
     "",
     {NULL, "operands are separated by commas, strings go in double quotes, and a comment begins "
            "with @"}},
    {"", "", {NULL, "compare this line with the form that the manual gives"}},
};

Advice advice_for_assembler(const char *complaint, const char *code)
{
    size_t row = 0;
    while (row + 1 < G_N_ELEMENTS(assembler_advice) &&
           !(matches(assembler_advice[row].complaint, complaint) &&
             matches(assembler_advice[row].code, code)))
        row++;
    return assembler_advice[row].advice;
}

static const struct {
    const char *pattern;
    Advice advice;
    bool for_arm;
} languages[] = {
    {"(?i)^\\h*(AREA\\h+[\\w|]|(EXPORT|IMPORT)\\h+\\w+\\h*(;|$)|PRESERVE8\\b|"
     "\\w+\\h+(DC[BWD]|DEF[BWS]|EQU|FILL|RN)\\h)|"
     "\\A(?![^.]*+(?<![^\\s:])\\.)(?s:.*)^\\h+\\KEND\\h*(;.*)?\\s*\\z",
     {"this is armasm (Keil or VisUAL) syntax, and armlet builds with the GNU assembler",
      "write .text or .data for AREA, .global for EXPORT, .word for DCD, .byte for DCB, .equ for "
      "EQU and .end for END, and put a colon after each label"},
     true},
    {"^\\h*define\\(\\w+,",
     {"this is an m4 macro, which the assembler cannot read",
      "expand the macros first, as in m4 FILE.asm > FILE.s, and give armlet the result"},
     true},
    {"(?i)" STATEMENT "(mov[zk]?|ld[rp]b?|st[rp]b?|adrp?|add|sub|cmp)\\h+[xw]([12]?\\d|30)\\h*,",
     {"this is AArch64 (64-bit ARM) source, and armlet simulates 32-bit ARM",
      "use the registers r0 to r12, or run it with aarch64-linux-gnu-gcc and qemu-aarch64"},
     false},
    {"(?i)" STATEMENT "(mov|push|xor)[lq]?\\h+(\\$\\w+,\\h*)?%?[er]([abcd]x|[sd]i|bp)\\b",
     {"this is x86 source, and armlet simulates 32-bit ARM",
      "if a compiler wrote it, compile again with arm-none-eabi-gcc -S"},
     false},
    {"(?i)" STATEMENT "(li|la|addiu?|lw|sw)\\h+\\$?([astv]\\d|sp|ra)\\h*,",
     {"this is MIPS or RISC-V source, and armlet simulates 32-bit ARM",
      "check that this is the file that you meant"},
     false},
};

Advice advice_for_language(const InputFile *source, unsigned *line)
{
    *line = 0;
    /* Its author may have named a register x1 or w2. */
    if (input_search(source, "(?i)\\.req\\b"))
        return (Advice){0};
    /* One such line among many for 32-bit ARM is only a slip. */
    bool arm = input_search(source, "(?i)" STATEMENT "[a-z]+\\h+r[0-7]\\h*,");
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        *line = arm && !languages[i].for_arm ? 0 : input_search(source, languages[i].pattern);
        if (*line)
            return languages[i].advice;
    }
    return (Advice){0};
}

const char *hint_for_undefined(const InputFile *source, const char *name)
{
    static const struct {
        const char *pattern, *hint;
    } kinds[] = {
        {"^_*(e?stack(_?(top|end|start|base))?|[se]i?(data|bss)|(bss|data)_(start|end))_*$",
         "a linker script usually defines this name; give armlet the project's .ld file too"},
        {"^(wiringPi|pinMode$|digital(Read|Write)$|gpio[A-Z]|bcm2835_|softPwm)", needs_devices},
        {"^(pthread_\\w+|socket|connect|bind|listen|accept|pipe|waitpid|popen|exec[lv]p?)$",
         needs_threads},
        {"^(opendir|readdir|closedir|chdir|regcomp|tc[gs]etattr|sigaction|uname|sysconf)$",
         needs_linux},
        {"^_(printf|scanf|puts|putchar|getchar|malloc|free|strlen)$",
         "the library's names have no leading underscore here, as they do on macOS"},
        {"(?-i)^(PRINTF|SCANF|PUTS|PUTCHAR|GETCHAR|Printf|Scanf)$",
         "capitals matter: the library's names are in lower case"},
        {"^__(ubsan|asan|gcov|gnu_mcount)",
         "build without -fsanitize, --coverage and -pg; armlet has --check and --profile"},
    };
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *defined = g_strdup_printf("(?-i)^\\h*#\\h*define\\h+%s\\b", escaped);
    if (source && !g_str_has_suffix(source->name, ".c") && matches(defined, source->text))
        return "#define is a comment in a .s file; write .equ NAME, VALUE, or rename the file to "
               "end in .S";
    g_autofree char *cut_off =
        g_strdup_printf("^\\h*(?i:\\.end)\\h*$(?s:.*?)^\\h*%s\\h*:", escaped);
    if (source && input_search(source, cut_off))
        return "its label comes after .end, where the assembler stops reading; move .end to the "
               "bottom";
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (matches(kinds[i].pattern, name))
            return kinds[i].hint;
    return NULL;
}

const char *hint_for_compiler(const char *output)
{
    if (matches("stray '\\\\342'|extended character", output) &&
        matches(CURLY_QUOTE "|U0000201[89cd]|U\\+201[89cd]", output))
        return "the source has curly quotes; type them again as straight ones, \" or '";
    if (matches("stray '\\\\[23]", output))
        return "outside strings and comments, use only ASCII characters";
    if (matches("fatal error: (std\\w+\\.h|[a-z_]+): No such file", output))
        return "on Debian or Ubuntu: sudo apt install libnewlib-arm-none-eabi "
               "libstdc++-arm-none-eabi-newlib";
    if (matches("fatal error: (wiringPi|pigpio|bcm2835)", output))
        return needs_devices;
    if (matches("fatal error: (sys/socket|netinet/|arpa/|semaphore)", output))
        return needs_threads;
    if (matches("fatal error: (sys|linux|asm)/\\S+: No such file|<dirent.h> not supported", output))
        return needs_linux;
    if (matches("No such file", output))
        return "check the name; -I adds a folder to look in";
    if (matches("^arm-none-eabi-gcc: |^cc1\\w*: error", output))
        return "check the flags that were passed to the compiler";
    return "mend the first error first: the others may follow from it";
}
