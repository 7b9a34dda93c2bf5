/* The format is in "Addenda to, and Errata in, the ABI for the Arm Architecture", section 3. */
#include "loader/attributes.h"

#include <string.h>

enum {
    TAG_FILE = 1,
    TAG_CPU_RAW_NAME = 4,
    TAG_CPU_NAME = 5,
    TAG_CPU_ARCH = 6,
    TAG_CPU_ARCH_PROFILE = 7,
    TAG_ABI_FP_NUMBER_MODEL = 23,
    TAG_ABI_ENUM_SIZE = 26,
    TAG_ABI_VFP_ARGS = 28,
    TAG_COMPATIBILITY = 32,
    TAG_CPU_UNALIGNED_ACCESS = 34,
};

enum { ARCH_V6T2 = 8, ARCH_V6K = 9, ARCH_V6_M = 11, ARCH_V6S_M = 12, ARCH_V8_M_BASELINE = 16 };

typedef struct Reader {
    const uint8_t *next, *end;
} Reader;

static uint32_t read_number(Reader *reader)
{
    uint32_t value = 0;
    for (unsigned shift = 0; reader->next < reader->end; shift += 7) {
        uint8_t byte = *reader->next++;
        if (shift < 32)
            value |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

static const char *read_string(Reader *reader)
{
    const char *string = (const char *)reader->next;
    const uint8_t *zero = memchr(string, '\0', reader->end - reader->next);
    reader->next = zero ? zero + 1 : reader->end;
    return zero ? string : "";
}

/* Takes a block whose length word counts itself and the `counted` bytes before it. */
static Reader read_block(Reader *reader, size_t counted)
{
    uint32_t length = 0;
    size_t left = reader->end - reader->next;
    if (left >= sizeof length)
        memcpy(&length, reader->next, sizeof length);
    if (length < sizeof length + counted || length - counted > left) {
        reader->next = reader->end;
        return *reader;
    }
    Reader block = {reader->next + sizeof length, reader->next + length - counted};
    reader->next = block.end;
    return block;
}

static void read_tags(Reader tags, Attributes *attributes)
{
    while (tags.next < tags.end) {
        uint32_t tag = read_number(&tags);
        bool is_string =
            tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME || (tag > TAG_COMPATIBILITY && tag % 2);
        uint32_t value = is_string ? 0 : read_number(&tags);
        if (is_string || tag == TAG_COMPATIBILITY)
            read_string(&tags);
        if (tag == TAG_CPU_ARCH_PROFILE && value == 'M')
            attributes->profile = PROFILE_M;
        if (tag == TAG_ABI_FP_NUMBER_MODEL)
            attributes->floating_point = value != 0;
        if (tag == TAG_ABI_ENUM_SIZE)
            attributes->small_enums = value == 1;
        if (tag == TAG_ABI_VFP_ARGS)
            attributes->vfp_arguments = value != 0;
        if (tag == TAG_CPU_ARCH)
            attributes->thumb2 = value >= ARCH_V6T2 && value != ARCH_V6K && value != ARCH_V6_M &&
                                 value != ARCH_V6S_M && value != ARCH_V8_M_BASELINE;
        if (tag == TAG_CPU_UNALIGNED_ACCESS)
            attributes->unaligned_access = value != 0;
    }
}

Attributes attributes_parse(const Elf_Data *data)
{
    Attributes attributes = {.profile = PROFILE_A};
    if (!data)
        return attributes;
    Reader section = {data->d_buf, (const uint8_t *)data->d_buf + data->d_size};
    if (read_number(&section) != 'A')
        return attributes;

    while (section.next < section.end) {
        Reader vendor = read_block(&section, 0);
        if (strcmp(read_string(&vendor), "aeabi") != 0)
            continue;
        while (vendor.next < vendor.end) {
            uint8_t scope = *vendor.next++;
            Reader tags = read_block(&vendor, sizeof scope);
            if (scope == TAG_FILE)
                read_tags(tags, &attributes);
        }
    }
    return attributes;
}

Attributes attributes_read(const ElfFile *file)
{
    return attributes_parse(elf_file_section_data(file, ".ARM.attributes"));
}
