/* Recognises the start-up code and the C library that a program was linked with. */
#include "loader/internal.h"

#include "loader/scan.h"

#include <string.h>

enum { NEWLIB_ENOSYS = 88, MAX_STUB_SIZE = 32 };

/* Notes where linker scripts put the stack, which no segment covers. */
static void note_stack_top(Image *image, uint32_t address)
{
    if (address % 4 == 0)
        image->ram_end = MAX(image->ram_end, address);
}

static bool names_stack_top(const char *name, const Elf32_Sym *entry)
{
    /* ld's own script always offers _stack, at an address of no meaning. */
    return ELF32_ST_TYPE(entry->st_info) == STT_NOTYPE && strcasestr(name, "stack") &&
           !strcasestr(name, "size") && strcmp(name, "_stack") != 0;
}

/* libnosys's _write does nothing but set errno to ENOSYS. */
static bool is_failing_stub(const ElfFile *file, const Elf32_Sym *function)
{
    if (function->st_size > MAX_STUB_SIZE)
        return false;
    uint32_t start = elf_symbol_address(file, function);
    Insn insn;
    for (uint32_t at = start; at - start < function->st_size; at += insn.size) {
        if (!decode_in_file(file, at, function->st_value & 1, 0, &insn) || insn.op == OP_SVC ||
            insn.op == OP_BKPT)
            return false;
        if (insn.op == OP_MOV && insn.operand == OPERAND_IMM && insn.imm == NEWLIB_ENOSYS)
            return true;
    }
    return false;
}

/* picolibc cuts the result of SYS_READC to a byte, so getchar could never return EOF. This finds
 * the instruction that does it, which is left out when the program is loaded. */
static Extent find_getc_mask(const ElfFile *file, const Elf32_Sym *function)
{
    uint32_t start = elf_symbol_address(file, function);
    bool thumb = function->st_value & 1;
    Insn insn;
    for (uint32_t at = start; at - start < MIN(function->st_size, MAX_STUB_SIZE) &&
                              decode_in_file(file, at, thumb, 0, &insn);
         at += insn.size) {
        bool masks = insn.op == OP_UXTB ||
                     (insn.op == OP_AND && insn.operand == OPERAND_IMM && insn.imm == 0xff);
        if (masks && insn.rd == 0 && insn.size == (thumb ? 2 : 4))
            return (Extent){at, at + insn.size};
    }
    return (Extent){0, 0};
}

/* An untyped Thumb label has no Thumb bit, so the mapping symbol before it has to tell. */
static uint32_t with_thumb_bit(const Image *image, const Elf32_Sym *label)
{
    const SymbolTable *table = &image->file.symbols;
    uint32_t nearest = 0;
    bool thumb = false;
    for (size_t i = 0; !elf_symbol_is_function(label) && i < table->first_global; i++) {
        const Elf32_Sym *entry = &table->entries[i];
        if (entry->st_value < nearest || entry->st_value > label->st_value ||
            entry->st_shndx != label->st_shndx)
            continue;
        char kind = mapping_symbol_kind(symbol_table_name(table, entry));
        if (kind) {
            nearest = entry->st_value;
            thumb = kind == 't';
        }
    }
    return (label->st_value + image->file.bias) | thumb;
}

/* A C++ program has thousands of symbols, too many to compare each with every name below. */
static bool may_be_landmark(const Elf32_Sym *entry, const char *name)
{
    char letter = name[name[0] == '_'];
    return ELF32_ST_TYPE(entry->st_info) == STT_NOTYPE || letter == 'm' || letter == 'e' ||
           letter == 's' || letter == 'w';
}

static void read_landmarks(Image *image)
{
    const SymbolTable *table = &image->file.symbols;
    bool bare_metal = image->runtime != RUNTIME_LINUX;
    for (size_t i = table->first_global; i < table->count; i++) {
        const Elf32_Sym *entry = &table->entries[i];
        const char *name = symbol_table_name(table, entry);
        uint32_t address = elf_symbol_address(&image->file, entry);
        if (entry->st_shndx == SHN_UNDEF || !may_be_landmark(entry, name))
            continue;
        if (strcmp(name, "main") == 0)
            image->main = with_thumb_bit(image, entry);
        else if (!bare_metal)
            continue;
        else if (strcmp(name, "_exit") == 0)
            image->exit = (Extent){address, address + MAX(entry->st_size, 4)};
        else if (strcmp(name, "_mainCRTStartup") == 0)
            image->startup = STARTUP_NEWLIB;
        else if (strcmp(name, "sys_semihost_get_cmdline") == 0)
            image->startup = STARTUP_PICOLIBC;
        else if (strcmp(name, "sys_semihost_getc") == 0)
            image->getc_mask = find_getc_mask(&image->file, entry);
        else if (names_stack_top(name, entry))
            note_stack_top(image, entry->st_value);
        else if (image->runtime == RUNTIME_SEMIHOSTING && strcmp(name, "_write") == 0 &&
                 is_failing_stub(&image->file, entry))
            image->runtime = RUNTIME_NOSYS;
    }
}

static bool holds_string(const ElfFile *file, const char *string)
{
    FOR_EACH (Segment, segment, file->segments)
        if (memmem(file->bytes + segment->file_offset, segment->file_size, string,
                   strlen(string) + 1))
            return true;
    return false;
}

/* With no symbols, only each library's strings and sections give it away. */
static void identify_stripped(Image *image)
{
    const ElfFile *file = &image->file;
    if (holds_string(file, "program-name"))
        image->startup = STARTUP_PICOLIBC;
    else if (holds_string(file, ":tt") && holds_string(file, ":semihosting-features"))
        image->startup = STARTUP_NEWLIB;
    else if (elf_file_section_data(file, ".fini") && elf_file_section_data(file, ".init_array"))
        image->runtime = RUNTIME_NOSYS;
}

void runtime_identify(Image *image)
{
    read_landmarks(image);
    if (image->runtime == RUNTIME_SEMIHOSTING && image->file.symbols.count == 0)
        identify_stripped(image);

    /* A Cortex-M vector table opens with the initial sp, which lies in the SRAM region. */
    uint32_t word, first = g_array_index(image->file.segments, Segment, 0).address;
    if (image->attributes.profile == PROFILE_M && elf_file_word_at(&image->file, first, &word) &&
        word >> 24 == 0x20)
        note_stack_top(image, word);
}
