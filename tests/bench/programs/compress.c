/* Real code: zlib, there and back. */
#include "random.h"

#include <stdio.h>
#include <zlib.h>

/* With zlib's own tables, these must fit in ARMulator's 2 MiB. */
static unsigned char text[1 << 20], packed[1 << 19];

int main(void)
{
    uLong total = 0;
    random_text((char *)text, sizeof text);
    for (int level = 1; level < 9; level += 3) {
        uLongf packed_size = sizeof packed, size = sizeof text;
        compress2(packed, &packed_size, text, size, level);
        uncompress(text, &size, packed, packed_size);
        total += packed_size + adler32(1, text, size);
    }
    printf("%lu\n", total);
    return 0;
}
