/* Hashing: libiberty's SHA-1, MD5 and CRC-32. */
#include "random.h"

#include <libiberty.h>
#include <md5.h>
#include <sha1.h>
#include <stdio.h>

static char text[1 << 18];

int main(void)
{
    random_text(text, sizeof text);
    unsigned crc = 0;
    for (int round = 0; round < 40; round++) {
        sha1_buffer(text, sizeof text, text);
        md5_buffer(text, sizeof text, text + 32);
        crc = xcrc32((const unsigned char *)text, sizeof text, crc);
    }
    printf("%08x\n", crc);
    return 0;
}
