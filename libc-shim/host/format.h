/* printf and scanf, which run on the host.
 *
 * Debian's newlib lacks C99's formats, and formatting in guest instructions is slow and counts
 * against a student's limit. The host walks the format and fetches each argument from the guest's
 * real va_list, so a misaligned sp garbles %f just as on hardware, and the same walk knows when an
 * argument is wrong. A guest's format never reaches the host's own printf or scanf. */
#ifndef LIBC_SHIM_HOST_FORMAT_H
#define LIBC_SHIM_HOST_FORMAT_H

#include "libc-shim/abi.h"
#include "libc-shim/host/trap.h"

/* SHIM_PRINT and SHIM_SCAN. */
Result format_print(Host *host, uint32_t request);
Result format_scan(Host *host, uint32_t request);

/* The rest is what those two share. */

enum { FORMAT_POSITIONS = 4096 }; /* glibc's NL_ARGMAX */

typedef struct FormatCall {
    Host *host;
    ShimFormat request;
    const Frame *frame; /* the call, if hand-written code made it */
    const char *start;  /* of the conversion in hand, at its % */
    const char *at;     /* how far the format has been read */
    uint32_t next;      /* the address of the next argument */
    bool garbled;       /* sp was misaligned, so the arguments are not where they were put */
    char subject[64];
} FormatCall;

/* Reads the request and its format. Each function here that returns false has stopped the
 * machine. */
bool format_start(FormatCall *call, Host *host, uint32_t request);

/* Reads digits, if there are any. A number too large for an int is -1. */
static inline int format_number(FormatCall *call)
{
    int64_t number = 0;
    for (; g_ascii_isdigit(*call->at); call->at++)
        number = MIN(number * 10 + (*call->at - '0'), INT32_MAX + INT64_C(1));
    return number > INT32_MAX ? -1 : (int)number;
}

/* Reads "N$" and returns N, or returns 0. */
static inline unsigned format_position(FormatCall *call)
{
    const char *digits = call->at;
    int position = format_number(call);
    if (position > 0 && position <= FORMAT_POSITIONS && *call->at == '$') {
        call->at++;
        return position;
    }
    call->at = digits;
    return 0;
}

/* What a conversion's letter stands for, where printf and scanf agree. */
typedef enum Kind {
    KIND_OTHER,
    KIND_INTEGER,
    KIND_REAL,
    KIND_CHARACTER,
    KIND_STRING,
    KIND_POINTER,
    KIND_COUNT
} Kind;

static inline Kind format_kind(char letter)
{
    /* clang-format off */
    switch (letter) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X':
        return KIND_INTEGER;
    case 'f': case 'F': case 'e': case 'E': case 'g': case 'G': case 'a': case 'A':
        return KIND_REAL;
    case 'c': case 'C':
        return KIND_CHARACTER;
    case 's': case 'S':
        return KIND_STRING;
    case 'p':
        return KIND_POINTER;
    case 'n':
        return KIND_COUNT;
    default:
        return KIND_OTHER;
    }
    /* clang-format on */
}

/* Reads a length modifier, and returns the size in bytes that it gives an integer. */
typedef struct Length {
    uint8_t size;
    bool is_long; /* l, ll or L: a wide character, or a double for scanf */
} Length;

Length format_length(FormatCall *call);

/* Where the next argument of 4 or 8 bytes is, as va_arg would find it. */
uint32_t format_next_argument(FormatCall *call, unsigned size);
bool format_fetch(FormatCall *call, uint32_t address, unsigned size, uint64_t *value);

/* The function's name, or with a conversion in hand, words such as "scanf's %d". */
const char *format_subject(FormatCall *call);

/* The `format` check. */
bool format_report(FormatCall *call, uint32_t address, const char *hint, const char *text, ...)
    G_GNUC_PRINTF(4, 5);

/* Explains the fault that using `value` as an address has just caused. Returns false. */
bool format_bad_address(FormatCall *call, uint32_t value, const char *hint);

#endif
