/* malloc on the host's checked heap; see host/heap.h.
 *
 * This is not part of the library. It is linked ahead of it, in place of newlib's malloc, when a
 * program has hand-written code. The rest of newlib allocates through the names that end in _r. */
#include "libc-shim/guest/shim.h"

#include <malloc.h>
#include <stdlib.h>

INLINE void *allocate(ShimCall call, uint32_t first, uint32_t second)
{
    void *block = (void *)(uintptr_t)(uint32_t)shim_trap(call, first, second, 0);
    if (!block && (call != SHIM_REALLOCATE || second))
        __errno_r(_REENT) = ENOMEM;
    return block;
}

PUBLIC void *malloc(size_t size)
{
    return allocate(SHIM_ALLOCATE, size, 0);
}

PUBLIC void *_malloc_r(struct _reent *reent UNUSED, size_t size)
{
    return allocate(SHIM_ALLOCATE, size, 0);
}

PUBLIC void free(void *block)
{
    shim_trap(SHIM_FREE, WORD(block), 0, 0);
}

PUBLIC void _free_r(struct _reent *reent UNUSED, void *block)
{
    shim_trap(SHIM_FREE, WORD(block), 0, 0);
}

PUBLIC void *_calloc_r(struct _reent *reent UNUSED, size_t count, size_t size)
{
    size_t total;
    return allocate(SHIM_ALLOCATE_ZEROS,
                    __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, 0);
}

PUBLIC void *_realloc_r(struct _reent *reent UNUSED, void *block, size_t size)
{
    return allocate(SHIM_REALLOCATE, WORD(block), size);
}

PUBLIC void *_memalign_r(struct _reent *reent UNUSED, size_t alignment, size_t size)
{
    return allocate(SHIM_ALLOCATE, size, alignment);
}

PUBLIC size_t _malloc_usable_size_r(struct _reent *reent UNUSED, void *block)
{
    return shim_trap(SHIM_BLOCK_SIZE, WORD(block), 0, 0);
}
