/* The standard names for memalign. */
#include "libc-shim/guest/shim.h"

#include <malloc.h>
#include <stdlib.h>

PUBLIC int posix_memalign(void **block, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *found = _memalign_r(_REENT, alignment, size);
    if (!found)
        return ENOMEM;
    *block = found;
    return 0;
}

PUBLIC void *aligned_alloc(size_t alignment, size_t size)
{
    return _memalign_r(_REENT, alignment, size);
}
