/* brk and mmap share the heap's addresses, one from each end, so --heap-size bounds both. All that
 * they know is in the memory map, which goes back in time with the machine. */
#include "libc-shim/host/break.h"
#include "libc-shim/host/files.h"
#include "libc-shim/host/linux/calls.h"

#include <errno.h>

enum { MAPPING_SHARED = 0x01, MAPPING_FIXED = 0x10, MAPPING_ANONYMOUS = 0x20 };
enum { REMAP_MAY_MOVE = 1 };
enum { MOST_REGIONS = 8192, PIECE_SIZE = 64 << 10 };

static uint64_t whole_pages(uint64_t size)
{
    return (size + MEM_PAGE_SIZE - 1) & -(uint64_t)MEM_PAGE_SIZE;
}

/* PROT_READ, PROT_WRITE and PROT_EXEC have the PERMIT_ values. ARM can read whatever it can use. */
static uint8_t permissions_of(uint32_t protection)
{
    protection &= PERMIT_READ | PERMIT_WRITE | PERMIT_EXECUTE;
    return protection ? protection | PERMIT_READ : 0;
}

static bool is_sound(uint32_t address, uint64_t size)
{
    return address % MEM_PAGE_SIZE == 0 && size && size <= UINT32_MAX - address;
}

static bool is_mapped(const Host *host, uint32_t address, uint32_t size)
{
    return mem_extent(&host->m->memory, address, size, 0) == size;
}

static bool in_heap(const Host *host, uint32_t address, uint64_t size)
{
    return address >= host->config.heap_start && address + size <= host->config.heap_end;
}

static Result change(Host *host, EffectKind kind, uint32_t address, uint32_t size,
                     uint8_t permissions)
{
    size_t regions = host->m->memory.region_count;
    if (regions >= MOST_REGIONS + (kind == EFFECT_UNMAP ? MOST_REGIONS : 0))
        return -ENOMEM;
    host->work += COST_SYSTEM_CALL + regions + size / MEM_PAGE_SIZE;
    Effect effect = {kind, address, size, .permissions = permissions,
                     .region_kind = REGION_MAPPING};
    return guest_apply(host->m, &effect) ? 0 : STOPPED;
}

/* The highest free stretch that ends at or below `end`, and no lower than `lowest`; or 0. */
static uint32_t find_room(const Host *host, uint32_t lowest, uint32_t end, uint64_t size)
{
    const Memory *memory = &host->m->memory;
    for (size_t i = memory->region_count; i-- && lowest + size <= end;) {
        const Region *region = &memory->regions[i];
        if (region->last < end - size)
            break;
        end = MIN(end, region->start & -(uint32_t)MEM_PAGE_SIZE);
    }
    return lowest + size <= end ? end - size : 0;
}

static uint32_t find_room_in_heap(Host *host, uint64_t size)
{
    uint32_t address = find_room(host, host->config.heap_start,
                                 host->config.heap_end & -(uint32_t)MEM_PAGE_SIZE, size);
    host->heap_was_full |= !address;
    return address;
}

static Result fill(Host *host, uint32_t address, const void *bytes, uint32_t size)
{
    Effect effect = {.kind = EFFECT_WRITE, .address = address, .size = size, .bytes = bytes};
    return guest_apply(host->m, &effect) ? 0 : STOPPED;
}

static Result fill_from_file(Host *host, uint32_t address, uint32_t size, uint32_t descriptor,
                             int64_t offset)
{
    char *piece = g_string_set_size(host->text, PIECE_SIZE)->str;
    for (uint32_t done = 0; done < size; done += PIECE_SIZE) {
        Result count =
            file_read_at(host, descriptor, piece, MIN(size - done, PIECE_SIZE), offset + done);
        if (count <= 0)
            return count;
        if (fill(host, address + done, piece, count) == STOPPED)
            return STOPPED;
    }
    return 0;
}

Result linux_brk(Host *host, const uint32_t *a)
{
    return break_set(host, a[0]) == STOPPED ? STOPPED : (Result)break_get(host);
}

static Result check_mappable(Host *host, const File *file, uint32_t protection, uint32_t flags)
{
    if (!file)
        return -EBADF;
    if (file->kind != FILE_DISK && file->kind != FILE_ZEROS)
        return -ENODEV;
    if (!file->readable)
        return -EACCES;
    if (file->kind != FILE_DISK || !(flags & MAPPING_SHARED) || !(protection & PERMIT_WRITE))
        return 0;
    if (!file->writable)
        return -EACCES;
    return host_stop(host, STOP_UNSUPPORTED, "map it with MAP_PRIVATE, and save changes with write",
                     "mmap cannot share a file that is to be written: changes would not reach it");
}

Result linux_mmap2(Host *host, const uint32_t *a)
{
    uint32_t address = a[0], protection = a[2], flags = a[3];
    uint64_t size = whole_pages(a[1]);
    const File *file = flags & MAPPING_ANONYMOUS ? NULL : file_at(host, a[4]);
    Result result = flags & MAPPING_ANONYMOUS ? 0 : check_mappable(host, file, protection, flags);
    if (result < 0)
        return result;
    if (!size || (flags & MAPPING_FIXED && !is_sound(address, size)))
        return -EINVAL;
    if (!(flags & MAPPING_FIXED))
        address = find_room_in_heap(host, size);
    else if (!in_heap(host, address, size) && !is_mapped(host, address, size))
        address = 0;
    if (!address)
        return -ENOMEM;

    result = change(host, EFFECT_MAP, address, size, permissions_of(protection));
    if (result == 0 && file && file->kind == FILE_DISK)
        result = fill_from_file(host, address, size, a[4], (int64_t)a[5] * MEM_PAGE_SIZE);
    return result < 0 ? result : address;
}

Result linux_munmap(Host *host, const uint32_t *a)
{
    uint64_t size = whole_pages(a[1]);
    return is_sound(a[0], size) ? change(host, EFFECT_UNMAP, a[0], size, 0) : -EINVAL;
}

Result linux_mprotect(Host *host, const uint32_t *a)
{
    enum { GROWS_DOWN = 0x01000000 };
    uint64_t size = whole_pages(a[1]);
    if (!is_sound(a[0], size))
        return size ? -EINVAL : 0;
    /* The images that armlet builds are mapped by bytes, so a page may be only partly there. */
    uint32_t mapped = mem_extent(&host->m->memory, a[0], size, 0);
    if (whole_pages(mapped) < size)
        return -ENOMEM;
    /* ld.so asks this for the stack, where compiled code may run its trampolines anyway. */
    return a[2] & GROWS_DOWN ? 0 : change(host, EFFECT_PROTECT, a[0], mapped, permissions_of(a[2]));
}

static Result move(Host *host, uint32_t from, uint32_t size, uint64_t new_size, uint8_t permissions)
{
    uint32_t to = find_room_in_heap(host, new_size);
    Result result = to ? change(host, EFFECT_MAP, to, new_size, permissions) : -ENOMEM;
    char *piece = g_string_set_size(host->text, PIECE_SIZE)->str;
    for (uint32_t done = 0; result == 0 && done < size; done += PIECE_SIZE) {
        uint32_t count =
            mem_peek(&host->m->memory, from + done, piece, MIN(size - done, PIECE_SIZE));
        host->work += count / BYTES_PER_COST;
        result = fill(host, to + done, piece, count);
    }
    if (result == 0)
        result = change(host, EFFECT_UNMAP, from, size, 0);
    return result < 0 ? result : to;
}

Result linux_mremap(Host *host, const uint32_t *a)
{
    uint32_t address = a[0];
    uint64_t size = whole_pages(a[1]), new_size = whole_pages(a[2]);
    if (!is_sound(address, size) || !new_size || a[3] & ~REMAP_MAY_MOVE)
        return -EINVAL;
    if (!is_mapped(host, address, size))
        return -EFAULT;

    uint8_t permissions = mem_region(&host->m->memory, address)->permissions;
    Result result = 0;
    if (new_size < size)
        result = change(host, EFFECT_UNMAP, address + new_size, size - new_size, 0);
    else if (new_size == size)
        return address;
    else if (in_heap(host, address, new_size) &&
             find_room(host, address + size, address + new_size, new_size - size))
        result = change(host, EFFECT_MAP, address + size, new_size - size, permissions);
    else
        return a[3] ? move(host, address, size, new_size, permissions) : -ENOMEM;
    return result < 0 ? result : address;
}
