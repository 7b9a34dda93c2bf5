/* From low addresses to high: the image, the heap, any dynamic linker, a gap and the stack. They
 * lie close together so that one window covers them all. */
#include "loader/layout.h"

enum {
    MIB = 1 << 20,
    STACK_GAP = 4 * MIB, /* wide enough that a large local array cannot step over it */
};

static uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

Extent whole_pages(uint32_t start, uint32_t size)
{
    uint64_t end = align_up((uint64_t)start + size, MEM_PAGE_SIZE);
    return (Extent){start & -(uint32_t)MEM_PAGE_SIZE, MIN(end, -(uint32_t)MEM_PAGE_SIZE)};
}

static void take(GArray *taken, uint32_t start, uint32_t size)
{
    Extent extent = {start, MIN((uint64_t)start + size, UINT32_MAX)};
    if (size)
        g_array_append_val(taken, extent);
}

/* The first free stretch at or above an address. */
static uint64_t find_room(GArray *taken, uint64_t from, uint64_t size, uint64_t alignment)
{
    sort_by_address(taken);
    uint64_t start = align_up(from, alignment);
    FOR_EACH (Extent, extent, taken)
        if (extent->start < start + size && extent->end > start)
            start = align_up(extent->end, alignment);
    return start;
}

/* Likewise, but going round to low memory if there is none. False if that is full too. */
static bool place(GArray *taken, uint32_t from, uint64_t size, uint32_t alignment, uint32_t *start)
{
    uint64_t top = SYSTEM_ADDRESSES;
    uint64_t found = find_room(taken, from, size, alignment);
    if (found + size > top)
        found = find_room(taken, MIB, size, alignment);
    if (found + size > top)
        return false;
    *start = found;
    take(taken, found, size);
    return true;
}

/* Where the C library expects its heap: after the last data, or the last code if there is none. */
static uint32_t data_end(const Image *image)
{
    uint32_t end = 0;
    FOR_EACH (Segment, segment, image->file.segments)
        if (segment->permissions & PERMIT_WRITE)
            end = segment->address + segment->size;
    return end ? end : elf_file_end(&image->file);
}

static Extent script_ram(const Image *image, const LaunchOptions *options)
{
    uint32_t end = image->ram_end;
    const Segment *below = end ? last_up_to(image->file.segments, end - 1) : NULL;
    if (!below || below->address + below->size >= end)
        return (Extent){0, 0};
    /* It reaches down to the data, unless that is far away in another kind of memory. */
    uint32_t start = below->address + below->size;
    if (start >> 28 != (end - 1) >> 28)
        start = MAX(end - MIN(options->stack_size, end), (end - 1) & 0xf0000000);
    return (Extent){start, end};
}

/* A stock library's sbrk starts at the end of the data, whatever it is told. */
static void place_fixed_heap(const Image *image, const LaunchOptions *options, Plan *plan)
{
    uint32_t start = data_end(image);
    uint64_t end = (uint64_t)start + options->heap_size;
    /* Where RAM lies far from flash, its end is real, and a full heap would not fit the window. */
    if (plan->script_ram.end > start && end - plan->window.start > MODEST_WINDOW_SIZE)
        end = MIN(end, plan->script_ram.end);
    FOR_EACH (Segment, segment, image->file.segments) {
        if (segment->address >= start)
            end = MIN(end, segment->address);
        if (segment->file_size && segment->load_address >= start)
            end = MIN(end, segment->load_address);
    }
    plan->layout.heap_start = start;
    plan->layout.heap_end = MAX(start, MIN(end, UINT32_MAX) & ~7u);
}

static bool place_heap(const Image *image, const LaunchOptions *options, GArray *taken, Plan *plan)
{
    Layout *layout = &plan->layout;
    if (image->runtime != RUNTIME_ARMLET && image->runtime != RUNTIME_LINUX) {
        place_fixed_heap(image, options, plan);
        take(taken, layout->heap_start, layout->heap_end - layout->heap_start);
        return true;
    }
    uint64_t size = align_up(options->heap_size, MEM_PAGE_SIZE);
    if (!place(taken, data_end(image), size, MEM_PAGE_SIZE, &layout->heap_start))
        return false;
    layout->heap_end = layout->heap_start + size;
    return !image->interpreter.elf ||
           place(taken, layout->heap_end,
                 align_up(elf_file_end(&image->interpreter), MEM_PAGE_SIZE), MEM_PAGE_SIZE,
                 &layout->interpreter);
}

/* The stack ends on a round address, with unmapped memory on both sides. */
static bool place_stack(const LaunchOptions *options, GArray *taken, Layout *layout)
{
    uint64_t size = align_up(options->stack_size, 8);
    uint64_t room = STACK_GAP + align_up(size, MIB);
    uint32_t start;
    if (!place(taken, layout->heap_end, room + MIB, MIB, &start))
        return false;
    layout->stack_end = start + room;
    layout->stack_start = layout->stack_end - size;
    return true;
}

/* Everything if that is modest. Otherwise the heap and stack, with whatever of the image is near.
 */
static void choose_window(const Image *image, Plan *plan)
{
    const Layout *layout = &plan->layout;
    uint32_t start = MIN(layout->heap_start, layout->stack_start), end = layout->stack_end;
    uint32_t reach = MAX(MODEST_WINDOW_SIZE, MIN((uint64_t)end - start + 64 * MIB, UINT32_MAX));
    FOR_EACH (Segment, segment, image->file.segments)
        if (segment->address < start && end - segment->address <= reach)
            start = segment->address;
    plan->window = whole_pages(start, end - start);
}

static Extent hull(const GArray *taken)
{
    Extent all = {UINT32_MAX, 0};
    FOR_EACH (Extent, extent, taken)
        all = (Extent){MIN(all.start, extent->start), MAX(all.end, extent->end)};
    return whole_pages(all.start, all.end - all.start);
}

bool layout_plan(const Image *image, const LaunchOptions *options, Plan *plan, GError **error)
{
    *plan = (Plan){.script_ram = script_ram(image, options),
                   .window.start = g_array_index(image->file.segments, Segment, 0).address};
    g_autoptr(GArray) taken = ARRAY_OF(Extent);
    FOR_EACH (Segment, segment, image->file.segments) {
        take(taken, segment->address, segment->size);
        take(taken, segment->load_address, segment->file_size);
    }
    take(taken, plan->script_ram.start, plan->script_ram.end - plan->script_ram.start);
    for (size_t i = 0; i < options->extra_count; i++) {
        const ExtraMemory *extra = &options->extra[i];
        if (extra->size > 0 && extra->size - 1 > UINT32_MAX - extra->start)
            return loader_fail(error, image->file.name,
                               "--map 0x%08x:0x%x runs past the end of memory; make it smaller",
                               extra->start, extra->size);
        take(taken, extra->start, extra->size);
    }

    if (!place_heap(image, options, taken, plan) || !place_stack(options, taken, &plan->layout))
        return loader_fail(error, image->file.name,
                           "the program, its heap and its stack do not fit in 32-bit memory; make "
                           "--heap-size, --stack-size or --map smaller");
    choose_window(image, plan);
    plan->everything = hull(taken);
    return true;
}
