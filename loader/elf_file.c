#include "loader/elf_file.h"

#include "loader/extents.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_MIB = 1024, MAX_SEGMENTS = 256, MAX_SECTIONS = 65000 };

#define REBUILD "; build or copy it again"
#define USE_CROSS_COMPILER "; build it with arm-none-eabi-gcc, or give armlet the source files"

bool loader_fail(GError **error, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(error, g_quark_from_static_string("armlet-loader"), 0, "%s: %s", name, cause);
    return false;
}

static bool truncated(const ElfFile *file, const char *part, GError **error)
{
    return loader_fail(
        error, file->name,
        "the file is truncated: it ends after %zu bytes, before the end of %s" REBUILD, file->size,
        part);
}

static bool inconsistent(const ElfFile *file, const char *cause, GError **error)
{
    return loader_fail(error, file->name, "inconsistent ELF file: %s" REBUILD, cause);
}

static bool holds(const ElfFile *file, uint64_t offset, uint64_t size)
{
    return size == 0 || offset + size <= file->size;
}

static bool map_descriptor(ElfFile *file, int descriptor, GError **error)
{
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) < 0)
        return loader_fail(error, file->name, "cannot open it: %s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return loader_fail(error, file->name, "it is a directory; name the files in it");
    if (!S_ISREG(status.st_mode))
        return loader_fail(error, file->name, "not a regular file; save the program in one");
    if (status.st_size == 0)
        return loader_fail(error, file->name, "the file is empty" REBUILD);
    if (status.st_size > (off_t)MAX_FILE_MIB << 20)
        return loader_fail(error, file->name, "the file is larger than the limit of %d MiB",
                           MAX_FILE_MIB);

    /* Writable and private, because libelf edits the headers of sections that it decompresses. */
    file->mapping = g_mapped_file_new_from_fd(descriptor, true, NULL);
    if (!file->mapping)
        return loader_fail(error, file->name, "there is not enough memory to read it");
    file->bytes = (const uint8_t *)g_mapped_file_get_contents(file->mapping);
    file->size = g_mapped_file_get_length(file->mapping);
    return true;
}

static bool map_file(ElfFile *file, const char *path, const char *name, GError **error)
{
    *file = (ElfFile){
        .name = g_strdup(name), .segments = ARRAY_OF(Segment), .sections = ARRAY_OF(Section)};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool mapped = map_descriptor(file, descriptor, error);
    if (descriptor >= 0)
        close(descriptor);
    return mapped;
}

static const char *machine_name(unsigned machine)
{
    switch (machine) {
    case EM_386:
        return "x86";
    case EM_X86_64:
        return "x86-64";
    case EM_AARCH64:
        return "AArch64";
    case EM_RISCV:
        return "RISC-V";
    case EM_MIPS:
        return "MIPS";
    default:
        return "another processor";
    }
}

/* libelf says only "invalid" of a file that it dislikes, so the header is judged here first. */
static bool check_identity(const ElfFile *file, GError **error)
{
    if (memcmp(file->bytes, ELFMAG, MIN(file->size, SELFMAG)) != 0)
        return loader_fail(error, file->name,
                           "not an ELF file; source needs a name that ends in .s, .S, .asm or .c, "
                           "and a raw binary needs --raw ADDRESS");
    if (file->size < sizeof(Elf32_Ehdr))
        return truncated(file, "its ELF header", error);

    const Elf32_Ehdr *header = (const void *)file->bytes;
    if (header->e_ident[EI_DATA] == ELFDATA2MSB)
        return loader_fail(error, file->name,
                           "a big-endian program, but armlet runs little-endian ARM; build it with "
                           "arm-none-eabi-gcc -mlittle-endian");
    if (header->e_ident[EI_CLASS] == ELFCLASS64)
        return loader_fail(error, file->name,
                           "a 64-bit program for %s, not for 32-bit ARM" USE_CROSS_COMPILER,
                           machine_name(header->e_machine));
    if (header->e_ident[EI_CLASS] != ELFCLASS32 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
        header->e_ident[EI_VERSION] != EV_CURRENT)
        return inconsistent(file, "its class, byte order or version is unknown", error);
    if (header->e_machine != EM_ARM)
        return loader_fail(error, file->name, "a program for %s, not for ARM" USE_CROSS_COMPILER,
                           machine_name(header->e_machine));
    if (header->e_type == ET_REL)
        return loader_fail(error, file->name,
                           "an object file that has not been linked; give it a name that ends in "
                           ".o, and armlet will link it");
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return loader_fail(error, file->name, "an ELF file, but not an executable program");
    return true;
}

static bool check_tables(const ElfFile *file, GError **error)
{
    const Elf32_Ehdr *header = (const void *)file->bytes;
    if (header->e_phnum > MAX_SEGMENTS || header->e_shnum > MAX_SECTIONS)
        return loader_fail(error, file->name,
                           "it has too many segments or sections: the limits are %d and %d" REBUILD,
                           MAX_SEGMENTS, MAX_SECTIONS);
    if ((header->e_phnum && (header->e_phentsize != sizeof(Elf32_Phdr) || header->e_phoff % 4)) ||
        (header->e_shnum && (header->e_shentsize != sizeof(Elf32_Shdr) || header->e_shoff % 4)))
        return inconsistent(file, "its header tables have the wrong size or alignment", error);
    if (!holds(file, header->e_phoff, header->e_phnum * sizeof(Elf32_Phdr)))
        return truncated(file, "its program headers", error);
    if (!holds(file, header->e_shoff, header->e_shnum * sizeof(Elf32_Shdr)))
        return truncated(file, "its section headers", error);
    if (header->e_shnum ? header->e_shstrndx >= header->e_shnum : header->e_shoff != 0)
        return inconsistent(file, "its header miscounts its sections", error);
    return true;
}

static bool add_segment(ElfFile *file, const Elf32_Phdr *header, GError **error)
{
    if (header->p_filesz > header->p_memsz)
        return inconsistent(file, "a segment is larger in the file than in memory", error);
    if (!holds(file, header->p_offset, header->p_filesz))
        return truncated(file, "a segment", error);
    if ((uint64_t)header->p_vaddr + file->bias + header->p_memsz > UINT32_MAX)
        return inconsistent(file, "a segment runs past the end of memory", error);
    if (header->p_memsz == 0)
        return true;

    Segment segment = {
        .address = header->p_vaddr + file->bias,
        .size = header->p_memsz,
        .load_address = header->p_paddr + file->bias,
        .file_offset = header->p_filesz ? header->p_offset : MIN(header->p_offset, file->size),
        .file_size = header->p_filesz,
        .permissions = PERMIT_READ | (header->p_flags & PF_W ? PERMIT_WRITE : 0) |
                       (header->p_flags & PF_X ? PERMIT_EXECUTE : 0),
    };
    if ((uint64_t)segment.load_address + segment.file_size > UINT32_MAX)
        return inconsistent(file, "a segment loads past the end of memory", error);
    uint32_t headers_offset = elf32_getehdr(file->elf)->e_phoff - segment.file_offset;
    if (headers_offset < segment.file_size)
        file->headers_address = segment.address + headers_offset;
    g_array_append_val(file->segments, segment);
    return true;
}

static bool read_interpreter(ElfFile *file, const Elf32_Phdr *header, GError **error)
{
    if (!holds(file, header->p_offset, header->p_filesz))
        return truncated(file, "the name of its dynamic linker", error);
    if (header->p_filesz < 2 || file->bytes[header->p_offset + header->p_filesz - 1] != '\0')
        return inconsistent(file, "the name of its dynamic linker is malformed", error);
    file->interpreter = (const char *)file->bytes + header->p_offset;
    file->for_linux = true;
    return true;
}

/* glibc's start-up code carries this note. */
static bool has_linux_note(const ElfFile *file, const Elf32_Phdr *header)
{
    Elf_Data *notes =
        elf_getdata_rawchunk(file->elf, header->p_offset, header->p_filesz, ELF_T_NHDR);
    GElf_Nhdr note;
    size_t offset = 0, owner, descriptor;
    while (notes && (offset = gelf_getnote(notes, offset, &note, &owner, &descriptor)))
        if (note.n_type == NT_GNU_ABI_TAG && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp((const char *)notes->d_buf + owner, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            return true;
    return false;
}

static bool read_program_headers(ElfFile *file, GError **error)
{
    const Elf32_Phdr *headers = elf32_getphdr(file->elf);
    for (const Elf32_Phdr *h = headers; headers && h < headers + file->header_count; h++) {
        if (h->p_type == PT_LOAD && !add_segment(file, h, error))
            return false;
        if (h->p_type == PT_INTERP && !read_interpreter(file, h, error))
            return false;
        if (h->p_type == PT_NOTE && h->p_offset % 4 == 0)
            file->for_linux = file->for_linux || has_linux_note(file, h);
    }
    if (file->segments->len == 0)
        return loader_fail(error, file->name, "it has no code or data to load" REBUILD);

    sort_by_address(file->segments);
    uint32_t end = 0;
    FOR_EACH (Segment, segment, file->segments) {
        if (segment->address < end)
            return inconsistent(file, "two of its segments overlap", error);
        end = segment->address + segment->size;
    }
    return true;
}

static const char *section_name(const ElfFile *file, const Elf32_Shdr *header)
{
    const char *name = elf_strptr(file->elf, elf32_getehdr(file->elf)->e_shstrndx, header->sh_name);
    return name ? name : "";
}

static void add_section(ElfFile *file, Elf_Scn *scn, const Elf32_Shdr *header)
{
    Section section = {
        .address = header->sh_addr + file->bias,
        .size = header->sh_size,
        .name = section_name(file, header),
        .file_offset = header->sh_offset,
        .in_file = header->sh_type != SHT_NOBITS,
        .permissions = PERMIT_READ | (header->sh_flags & SHF_WRITE ? PERMIT_WRITE : 0) |
                       (header->sh_flags & SHF_EXECINSTR ? PERMIT_EXECUTE : 0),
        .index = elf_ndxscn(scn),
    };
    /* .tbss is a template that takes no room at its address. */
    bool takes_room = section.size && (section.in_file || !(header->sh_flags & SHF_TLS));
    const Segment *segment = elf_file_segment_at(file, section.address);
    if (takes_room && segment && section.size <= segment->address + segment->size - section.address)
        g_array_append_val(file->sections, section);
}

static bool read_sections(ElfFile *file, GError **error)
{
    for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
        const Elf32_Shdr *header = elf32_getshdr(scn);
        if (!header)
            return inconsistent(file, "a section header is unreadable", error);
        if (header->sh_type != SHT_NOBITS && !holds(file, header->sh_offset, header->sh_size))
            return truncated(file, "a section", error);
        if (header->sh_flags & SHF_ALLOC)
            add_section(file, scn, header);
        if (header->sh_type == SHT_SYMTAB)
            file->symbols = elf_file_symbol_table(file, scn);
    }

    sort_by_address(file->sections);
    uint32_t end = 0;
    FOR_EACH (Section, section, file->sections) {
        if (section->address < end)
            return inconsistent(file, "two of its sections overlap", error);
        end = section->address + section->size;
    }
    return true;
}

bool elf_file_open(ElfFile *file, const char *path, const char *name, uint32_t bias, GError **error)
{
    if (!map_file(file, path, name, error) || !check_identity(file, error) ||
        !check_tables(file, error))
        return false;

    elf_version(EV_CURRENT);
    file->elf = elf_memory(g_mapped_file_get_contents(file->mapping), file->size);
    const Elf32_Ehdr *header = file->elf ? elf32_getehdr(file->elf) : NULL;
    if (!header)
        return inconsistent(file, elf_errmsg(-1), error);
    file->for_linux = header->e_type == ET_DYN;
    file->bias = header->e_type == ET_DYN ? bias : 0;
    file->entry = header->e_entry + file->bias;
    file->header_count = header->e_phnum;
    return read_program_headers(file, error) && read_sections(file, error);
}

bool elf_file_open_raw(ElfFile *file, const char *path, const char *name, uint32_t address,
                       GError **error)
{
    if (!map_file(file, path, name, error))
        return false;
    if (file->size >= SELFMAG && memcmp(file->bytes, ELFMAG, SELFMAG) == 0)
        return loader_fail(error, name, "an ELF file, not a raw binary; leave out --raw");
    if (file->size > UINT32_MAX - address)
        return loader_fail(error, name, "its %zu bytes do not fit in memory above 0x%08x",
                           file->size, address);
    Segment whole = {.address = address,
                     .size = file->size,
                     .load_address = address,
                     .file_size = file->size,
                     .permissions = PERMIT_READ | PERMIT_WRITE | PERMIT_EXECUTE};
    g_array_append_val(file->segments, whole);
    file->entry = address;
    return true;
}

void elf_file_close(ElfFile *file)
{
    elf_end(file->elf);
    g_clear_pointer(&file->mapping, g_mapped_file_unref);
    g_clear_pointer(&file->segments, g_array_unref);
    g_clear_pointer(&file->sections, g_array_unref);
    g_free(file->name);
    *file = (ElfFile){0};
}

Elf_Data *elf_file_section_data(const ElfFile *file, const char *name)
{
    for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
        if (strcmp(section_name(file, elf32_getshdr(scn)), name) == 0) {
            Elf_Data *data = elf_getdata(scn, NULL);
            return data && data->d_buf ? data : NULL;
        }
    }
    return NULL;
}

SymbolTable elf_file_symbol_table(const ElfFile *file, Elf_Scn *section)
{
    const Elf32_Shdr *header = elf32_getshdr(section);
    if (!header)
        return (SymbolTable){0};
    Elf_Data *entries = elf_getdata(section, NULL);
    Elf_Data *names = elf_getdata(elf_getscn(file->elf, header->sh_link), NULL);
    if (!entries || entries->d_type != ELF_T_SYM || !names || !names->d_buf || !names->d_size ||
        ((const char *)names->d_buf)[names->d_size - 1] != '\0')
        return (SymbolTable){0};
    size_t count = entries->d_size / sizeof(Elf32_Sym);
    return (SymbolTable){entries->d_buf, count, MIN(header->sh_info, count), names->d_buf,
                         names->d_size};
}

const Segment *elf_file_segment_at(const ElfFile *file, uint32_t address)
{
    const Segment *segment = last_up_to(file->segments, address);
    return segment && address - segment->address < segment->size ? segment : NULL;
}

const uint8_t *elf_file_bytes_at(const ElfFile *file, uint32_t address, uint32_t size)
{
    const Segment *segment = elf_file_segment_at(file, address);
    if (!segment || (uint64_t)(address - segment->address) + size > segment->file_size)
        return NULL;
    return file->bytes + segment->file_offset + (address - segment->address);
}

bool elf_file_word_at(const ElfFile *file, uint32_t address, uint32_t *word)
{
    const uint8_t *bytes = elf_file_bytes_at(file, address, sizeof *word);
    if (bytes)
        memcpy(word, bytes, sizeof *word);
    return bytes;
}

uint32_t elf_file_end(const ElfFile *file)
{
    const Segment *last = &g_array_index(file->segments, Segment, file->segments->len - 1);
    return last->address + last->size;
}
