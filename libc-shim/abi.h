/* The calls that armlet's own C library glue (guest/) makes on the host (host/).
 *
 * They are semihosting traps in the range that the specification leaves to applications. r0 holds
 * the operation and r1-r3 its arguments. The result comes back in r0, and a failure is minus one of
 * newlib's errno values. r1-r3 and r12 come back holding junk, as they would from a real library.
 */
#ifndef LIBC_SHIM_ABI_H
#define LIBC_SHIM_ABI_H

#include <stdint.h>

typedef enum ShimCall {
    SHIM_EXIT = 0x100, /* status */
    SHIM_SIGNAL,       /* signal, in newlib's numbering */
    SHIM_SBRK,         /* increment: the old break, or 0 */
    SHIM_CLOCK,        /* ShimClock, address of a ShimTime */
    SHIM_SLEEP,        /* seconds, nanoseconds */
    SHIM_RANDOM,       /* buffer, size */

    SHIM_OPEN,           /* path, newlib's flags, mode */
    SHIM_OPEN_DIRECTLY,  /* likewise, from open(), to which assembly passes Linux's flags */
    SHIM_OPEN_TEMPORARY, /* no arguments */
    SHIM_CLOSE,          /* descriptor */
    SHIM_DUPLICATE,      /* descriptor */
    SHIM_DUPLICATE_TO,   /* descriptor, the copy's number */
    SHIM_READ,           /* descriptor, buffer, size */
    SHIM_WRITE,          /* descriptor, buffer, size */
    SHIM_SEEK,           /* descriptor, offset, whence */
    SHIM_TRUNCATE,       /* descriptor, size */
    SHIM_IS_TERMINAL,    /* descriptor */
    SHIM_FSTAT,          /* descriptor, address of a ShimStat */
    SHIM_STAT,           /* path, address of a ShimStat */
    SHIM_UNLINK,         /* path */
    SHIM_RENAME,         /* path, new path */
    SHIM_MKDIR,          /* path, mode */
    SHIM_RMDIR,          /* path */

    /* Streams are buffered on the host, so that a fault loses nothing. */
    SHIM_PUT_CHAR,   /* descriptor, the caller's r0: the character */
    SHIM_PUT_STRING, /* descriptor, string, whether to add a newline: the count */
    SHIM_GET_CHAR,   /* descriptor: the character, or SHIM_END */
    SHIM_GET_BLOCK,  /* descriptor, buffer, size: the count */
    SHIM_GET_LINE,   /* address of a ShimLine: the count, with the delimiter; 0 at the end */
    SHIM_UNGET,      /* descriptor, bytes, count */
    SHIM_PRINT,      /* address of a ShimFormat: the count */
    SHIM_SCAN,       /* address of a ShimScan: the number of items, or SHIM_END */

    /* The checked heap. A failure is 0. */
    SHIM_ALLOCATE,       /* size, alignment */
    SHIM_ALLOCATE_ZEROS, /* size */
    SHIM_REALLOCATE,     /* block, size */
    SHIM_FREE,           /* block */
    SHIM_BLOCK_SIZE,     /* block */
} ShimCall;

enum { SHIM_END = 0x7fffffff };

typedef enum ShimClock { SHIM_CLOCK_CALENDAR, SHIM_CLOCK_RUNNING } ShimClock;

typedef struct ShimTime {
    uint32_t seconds, nanoseconds;
} ShimTime;

typedef struct ShimStat {
    uint32_t mode, size, inode, modified;
} ShimStat;

/* The host stores a zero after the line, and `size` counts it. */
typedef struct ShimLine {
    uint32_t function; /* its name, for messages */
    int32_t descriptor;
    uint32_t buffer, size;
    uint8_t delimiter;
    uint8_t drop_delimiter;
    uint8_t ended; /* the host sets it if the input ran out */
} ShimLine;

/* Values of ShimFormat.descriptor for text in memory. */
enum {
    SHIM_STRING = -1,  /* printf: a buffer of `size` bytes. scanf: a string */
    SHIM_BYTES = -2,   /* scanf: `size` bytes, after which the input ends */
    SHIM_PARTIAL = -3, /* scanf: `size` bytes, and more can be had */
};

typedef struct ShimFormat {
    uint32_t function; /* its name, for messages */
    uint32_t format;
    uint32_t arguments; /* a va_list */
    int32_t descriptor;
    uint32_t text, size;
    uint32_t error; /* printf: errno, for %m */
} ShimFormat;

/* A scan that lacks something changes nothing, and is repeated once the guest has supplied it. */
enum {
    SHIM_SCAN_NEEDS_INPUT = SHIM_END - 1, /* more than SHIM_PARTIAL gave */
    SHIM_SCAN_NEEDS_BLOCK = SHIM_END - 2, /* for %m: one more, of `outcome.count` bytes */
    SHIM_SCAN_BLOCKS = 32,
};

typedef struct ShimScanOutcome {
    uint32_t count; /* of bytes used */
    uint16_t error; /* an errno value, or 0 */
    uint8_t ended;  /* the input ran out */
    uint8_t failed; /* it could not be read */
} ShimScanOutcome;

typedef struct ShimScan {
    ShimFormat call;
    ShimScanOutcome outcome;
    uint32_t block_count;
    uint32_t blocks[SHIM_SCAN_BLOCKS];
} ShimScan;

#endif
