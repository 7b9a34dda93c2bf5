/* What differs on a 32-bit ARM, and so cannot be compared with the build machine's glibc. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wformat-extra-args"

#define SHOW(...) printf(" -> %d\n", printf(__VA_ARGS__))

static void relay(const char *format, ...)
{
    va_list arguments, copy;
    va_start(arguments, format);
    va_copy(copy, arguments);
    char text[12];
    int length = vsnprintf(text, sizeof text, format, copy);
    vprintf(format, arguments);
    printf(" %d [%s]\n", length, text);
    va_end(copy);
    va_end(arguments);
}

static void print(void)
{
    SHOW("%d %lld %d %f %d %Lg %zu %td %jd", 1, -2LL, 3, 4.5, 6, 7.25L, sizeof(long), -8, -9LL);
    SHOW("%ld %lu %lx %hhd %hu", INT32_MIN, -1, -1, 200, -1);
    SHOW("%3$s %1$.*2$f %4$lld %3$s", 3.14159, 2, "x", 1LL << 40);
    SHOW("%2$*1$d|%%|%2$#x", -6, 255);
    SHOW("%La %a %F %p %10p|%-8p|", 1.0L, 0.1, 1 / 0.0, NULL, (void *)0x1234, NULL);
    SHOW("%ls|%5.2ls|%lc|%C", L"wide", L"wide", L'w', L'W');
    SHOW("before %ls", L"\x20ac");
    SHOW("100%\n");
    SHOW("ends with %");
    SHOW("%2147483648d", 1);
    SHOW("%b %#B %'d %s %.3s|", 5, 6, 1234567, NULL, NULL);
    SHOW("%c%c|%5c", 'a' + 256, 0, 'b');
    SHOW("%.300f %e", 1e-290, 1e308);
    errno = ENOENT;
    SHOW("%m|%.6m|%#m");
    int count = 0;
    signed char small[2] = {9, 9};
    printf("abc%n%300d%hhn", &count, 1, small);
    printf("%d %d %d\n", count, small[0], small[1]);
    relay("%s %d %f", "a longer one", 2, 3.0);
    char *text;
    count = asprintf(&text, "%05d|%s", 42, "heap");
    printf("%d %s %d\n", count, text, snprintf(NULL, 0, "%d", 12345));
}

static void scan(void)
{
    static const char *const numbers[] = {"2147483648",  "-2147483649",          "4294967296", "-1",
                                          "-4294967295", "99999999999999999999", "0x1g",       "-"};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        int a = 7, c = 7;
        unsigned long b = 7;
        long long d = 7;
        short e = 7;
        errno = 0;
        int items = sscanf(numbers[i], "%d", &a);
        printf("%d %d %d ", items, a, errno == ERANGE);
        sscanf(numbers[i], "%lu", &b);
        sscanf(numbers[i], "%i", &c);
        sscanf(numbers[i], "%lld", &d);
        sscanf(numbers[i], "%hd", &e);
        printf("%lu %d %lld %d\n", b, c, d, e);
    }
    int first = 0, second = 0;
    void *pointers[2] = {&first, &first};
    char *word = NULL, *rest = NULL;
    wchar_t wide[8];
    long double real;
    printf("%d ", sscanf("1 2", "%2$d %1$d", &first, &second));
    printf("%d ", sscanf("(nil) 0xbeef", "%p %p", &pointers[0], &pointers[1]));
    printf("%d ", sscanf("one two three", "%ms %m[^\n]", &word, &rest));
    printf("%d ", sscanf("wide 0x1.8p1", "%ls %Lf", wide, &real));
    printf("%d %d %p %p %s|%s %ls %Lf\n", first, second, pointers[0], pointers[1], word, rest, wide,
           real);
    printf("%d %d %d\n", sscanf("", "%d", &first), sscanf(" ", " "), sscanf("a", "%[b", rest));
}

int main(void)
{
    print();
    scan();
    return 0;
}
