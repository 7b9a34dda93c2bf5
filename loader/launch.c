/* Places an image in a new machine. */
#include "loader/initial_stack.h"
#include "loader/layout.h"

#include <sys/resource.h>

enum { READ_WRITE = PERMIT_READ | PERMIT_WRITE };

/* The Cortex-M System Control Block, through which start-up code enables the FPU and moves the
 * vector table. The timer and the interrupt controller stay unmapped, since nothing models them. */
static const Extent system_control = {0xe000ed00, 0xe000ef60};

/* Linux's kernel user helpers (Documentation/arm/kernel_user_helpers.rst), each 32 bytes long. */
static const uint32_t kernel_helpers_address = 0xffff0f60;
static const uint32_t kernel_helpers[] = {
    /* cmpxchg64 */
    0xe92d00f0, /* push   {r4-r7} */
    0xe8900030, /* ldm    r0, {r4, r5} */
    0xe89200c0, /* ldm    r2, {r6, r7} */
    0xe0343006, /* eors   r3, r4, r6 */
    0x00353007, /* eorseq r3, r5, r7 */
    0x08910030, /* ldmeq  r1, {r4, r5} */
    0x08820030, /* stmeq  r2, {r4, r5} */
    0xe2730000, /* rsbs   r0, r3, #0 */
    0xe8bd00f0, /* pop    {r4-r7} */
    0xe12fff1e, /* bx     lr */
    /* memory_barrier */
    [16] = 0xe12fff1e, /* bx lr */
    /* cmpxchg */
    [24] = 0xe5923000, /* ldr   r3, [r2] */
    0xe0533000,        /* subs  r3, r3, r0 */
    0x05821000,        /* streq r1, [r2] */
    0xe2730000,        /* rsbs  r0, r3, #0 */
    0xe12fff1e,        /* bx    lr */
    /* get_tls */
    [32] = 0xee1d0f70, /* mrc p15, 0, r0, c13, c0, 3 */
    0xe12fff1e,        /* bx  lr */
    /* version */
    [39] = 5,
};

static bool map_extent(Memory *memory, Extent extent, unsigned permissions, RegionKind kind)
{
    return extent.end <= extent.start ||
           mem_map(memory, extent.start, extent.end - extent.start, permissions, kind);
}

static void copy_segment(Memory *memory, const ElfFile *file, const Segment *segment,
                         uint32_t address)
{
    mem_lend(memory, address, file->bytes + segment->file_offset, segment->file_size);
}

/* As Linux does it, by whole pages: the dynamic linker uses the tail of its last one. */
static bool map_by_pages(Memory *memory, const ElfFile *file, uint32_t base)
{
    FOR_EACH (Segment, segment, file->segments)
        if (!map_extent(memory, whole_pages(base + segment->address, segment->size),
                        segment->permissions, REGION_IMAGE))
            return false;
    FOR_EACH (Segment, segment, file->segments)
        copy_segment(memory, file, segment, base + segment->address);
    return true;
}

static bool map_linux(Memory *memory, const Image *image, const Layout *layout)
{
    Extent helpers = whole_pages(kernel_helpers_address, sizeof kernel_helpers);
    return map_by_pages(memory, &image->file, 0) &&
           (!image->interpreter.elf ||
            map_by_pages(memory, &image->interpreter, layout->interpreter)) &&
           map_extent(memory, helpers, PERMIT_READ | PERMIT_EXECUTE, REGION_SYSTEM) &&
           mem_poke(memory, kernel_helpers_address, kernel_helpers, sizeof kernel_helpers);
}

/* Linkers lump sections together in a segment, so each section's own permissions decide. What lies
 * between sections can be read, and written too if the segment is all data. */
static bool map_by_bytes(Memory *memory, const ElfFile *file)
{
    FOR_EACH (Segment, segment, file->segments) {
        /* Start-up code copies data from here; it is also put in place for code that does not. */
        if (segment->file_size && segment->load_address != segment->address) {
            if (!mem_map(memory, segment->load_address, segment->file_size, PERMIT_READ,
                         REGION_IMAGE))
                return false;
            copy_segment(memory, file, segment, segment->load_address);
        }
    }
    FOR_EACH (Segment, segment, file->segments) {
        bool divided = file->sections->len > 0 && segment->permissions & PERMIT_EXECUTE;
        if (!mem_map(memory, segment->address, segment->size,
                     divided ? PERMIT_READ : segment->permissions, REGION_IMAGE))
            return false;
    }
    FOR_EACH (Section, section, file->sections)
        if (!mem_protect(memory, section->address, section->size, section->permissions))
            return false;
    FOR_EACH (Segment, segment, file->segments)
        copy_segment(memory, file, segment, segment->address);
    return true;
}

/* Later mappings replace earlier ones, so RAM that the user adds fills only what is left. */
static bool map_memory(Memory *memory, const Image *image, const LaunchOptions *options,
                       const Plan *plan)
{
    const Layout *layout = &plan->layout;
    bool fixed_heap = image->runtime != RUNTIME_ARMLET && image->runtime != RUNTIME_LINUX;
    Extent heap = {layout->heap_start, fixed_heap ? layout->heap_end : 0};
    if (!map_extent(memory, plan->script_ram, READ_WRITE, REGION_MAPPING) ||
        !map_extent(memory, heap, READ_WRITE, REGION_HEAP))
        return false;
    for (const ExtraMemory *extra = options->extra;
         extra && extra < options->extra + options->extra_count; extra++)
        if (extra->size && !mem_map(memory, extra->start, extra->size, READ_WRITE | PERMIT_EXECUTE,
                                    REGION_MAPPING))
            return false;
    if ((image->attributes.profile == PROFILE_M || image->system_control) &&
        !map_extent(memory, system_control, READ_WRITE, REGION_SYSTEM))
        return false;

    Extent stack = {layout->stack_start, layout->stack_end};
    if (!map_extent(memory, stack, READ_WRITE, REGION_STACK))
        return false;
    return image->runtime == RUNTIME_LINUX ? map_linux(memory, image, layout)
                                           : map_by_bytes(memory, &image->file);
}

static void remove_getc_mask(Memory *memory, Extent mask)
{
    static const uint32_t arm_nop = 0xe1a00000; /* mov r0, r0 */
    static const uint16_t thumb_nop = 0x46c0;   /* mov r8, r8 */
    if (mask.end - mask.start == sizeof arm_nop)
        mem_poke(memory, mask.start, &arm_nop, sizeof arm_nop);
    if (mask.end - mask.start == sizeof thumb_nop)
        mem_poke(memory, mask.start, &thumb_nop, sizeof thumb_nop);
}

static Machine *create_with_window(MachineConfig config, uint32_t start, uint32_t end)
{
    config.window_start = start;
    config.window_size = end - start;
    return machine_create(&config);
}

/* A window takes twice its size, and must leave room for the call stack and a debugger's history.
 */
static bool address_space_allows(Extent window)
{
    const uint64_t spare = 1 << 30;
    struct rlimit limit;
    return sizeof(void *) > sizeof(uint32_t) && getrlimit(RLIMIT_AS, &limit) == 0 &&
           limit.rlim_cur >= UINT64_C(2) * (window.end - window.start) + spare;
}

static Machine *create_machine(const Image *image, MachineConfig config, const Plan *plan)
{
    config.profile = image->attributes.profile;
    config.unaligned_library = image->attributes.unaligned_access;
    config.unknown_author = !image->file.elf;
    config.code = image->code;
    Machine *m = NULL;
    if (address_space_allows(plan->everything))
        m = create_with_window(config, plan->everything.start, plan->everything.end);
    /* If the host's address space is capped, a smaller window round the stack is only slower. */
    Extent window = plan->window;
    for (uint32_t size = window.end - window.start; !m && size >= MEM_PAGE_SIZE;
         size = MIN(size / 2, MODEST_WINDOW_SIZE) & -(uint32_t)MEM_PAGE_SIZE)
        m = create_with_window(config, window.end - size, window.end);
    return m;
}

Machine *image_launch(Image *image, const MachineConfig *config, const LaunchOptions *options,
                      Layout *layout, GError **error)
{
    Plan plan;
    if (!layout_plan(image, options, &plan, error))
        return NULL;
    Machine *m = create_machine(image, *config, &plan);
    bool ready = m && map_memory(&m->memory, image, options, &plan) && !m->memory.exhausted;
    if (!ready)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM,
                    "%s: there is not enough memory to load it", image->file.name);
    if (!ready || !initial_stack_build(image, options, m, &plan.layout, error)) {
        g_clear_pointer(&m, machine_destroy);
        return NULL;
    }

    remove_getc_mask(&m->memory, image->getc_mask);
    *layout = plan.layout;
    if (image->runtime == RUNTIME_LINUX && image->attributes.profile == PROFILE_A)
        cpu_set_status(&m->cpu, MODE_USER);
    uint32_t entry =
        image->interpreter.elf ? layout->interpreter + image->interpreter.entry : image->entry;
    machine_start(m, entry, layout->initial_sp);
    return m;
}
