#include "gdbstub/frames/debug_info.h"
#include "gdbstub/frames/frames.h"
#include "gdbstub/frames/queries.h"
#include "gdbstub/frames/unwind_rules.h"

#include <string.h>

/* With no debug information, a local label in assembly is the best sign of the user. */
static bool is_users_label(Image *image, const Symbol *symbol)
{
    return symbol->users ||
           (image->runtime != RUNTIME_ARMLET && !symbol->global && !symbol->typed && symbol->code &&
            code_is_from_assembly(image, symbol->address));
}

static GHashTable *users_names(Image *image)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t count;
    const Symbol *symbols = image_symbols(image, &count);
    for (size_t i = 0; i < count; i++)
        if (is_users_label(image, &symbols[i]))
            g_hash_table_add(names, (char *)symbols[i].name);
    return names;
}

/* Whether `break NAME` would find this symbol of the library as well as the user's own label. */
static bool clashes(Image *image, GHashTable *users, const char *name, uint32_t address)
{
    const Symbol *own = g_hash_table_contains(users, name) ? symbol_at(image, address) : NULL;
    return own && !is_users_label(image, own);
}

/* GDB might show <__bss_start> or the like in place of the label. */
static bool is_marker_on_users_label(Image *image, const char *name, uint32_t address)
{
    const Symbol *marker = symbol_named(image, name), *label = symbol_at(image, address);
    return marker && !marker->users && marker->address == address && label && label->users &&
           label->address == address;
}

/* Unless a routine's symbol has a size, GDB takes the nearest label for the start of the function
 * in reverse-finish and disassemble, whatever the debug information says. */
static void size_routine(Image *image, Elf32_Sym *entry, const char *name, uint32_t address)
{
    const Symbol *routine = entry->st_size ? NULL : symbol_routine_at(image, address);
    if (routine && routine->address == address && strcmp(routine->name, name) == 0)
        entry->st_size = routine->size;
}

static void edit_symbols(Image *image, ElfCopy *copy)
{
    const SymbolTable *table = &image->file.symbols;
    if (table->count == 0)
        return;
    GByteArray *entries = elf_copy_section(copy, ".symtab");
    GByteArray *names = elf_copy_section(copy, ".strtab");
    g_autoptr(GHashTable) users = users_names(image);
    for (size_t i = 0; i < MIN(table->count, entries->len / sizeof(Elf32_Sym)); i++) {
        Elf32_Sym *entry = (Elf32_Sym *)(void *)entries->data + i;
        const char *name = symbol_table_name(table, entry);
        uint32_t address = elf_symbol_address(&image->file, entry);
        if (!elf_symbol_is_address(entry))
            continue;
        size_routine(image, entry, name, address);
        if (is_marker_on_users_label(image, name, address)) {
            entry->st_name = 0;
        } else if (clashes(image, users, name, address)) {
            g_autofree char *renamed = g_strconcat("__library_", name, NULL);
            entry->st_name = names->len;
            put_string(names, renamed);
        }
    }
}

bool frames_need_enriching(Image *image)
{
    return image->runtime == RUNTIME_ARMLET || image->hand_parts ||
           (image->file.symbols.count > 0 && code_is_from_assembly(image, image->user_entry & ~1u));
}

GBytes *frames_enriched_elf(Image *image, const Outsider *caller)
{
    const Outsider *outsider = caller ? caller : &(Outsider){"<loader>", LOADER_ADDRESS};
    ElfCopy *copy = elf_copy_begin(image);
    edit_symbols(image, copy);
    debug_info_write(image, copy, outsider);
    unwind_rules_write(image, copy, outsider);
    return elf_copy_finish(copy);
}
