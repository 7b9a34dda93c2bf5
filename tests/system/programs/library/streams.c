/* printf and scanf among the rest of stdio. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Every way of reading takes up where the last left off. */
static void read_mixed(FILE *in)
{
    char line[16], word[16], *whole = NULL;
    size_t capacity = 0;
    int number, items = fscanf(in, "%d", &number);
    printf("%d %d [%s]", items, number, fgets(line, sizeof line, in));
    ungetc(getc(in), in);
    ungetc('9', in);
    items = fscanf(in, "%d%15s", &number, word);
    printf("%d %d %s %d ", items, number, word, fgetc(in));
    printf("%d ", fscanf(in, "%d", &number));
    printf("%c ", getc_unlocked(in));
    printf("%zu %.4s ", fread(line, 2, 2, in), line);
    ungetc('<', in);
    printf("[%s]", fgets(line, 6, in));
    for (ssize_t length; (length = getline(&whole, &capacity, in)) >= 0;)
        printf("%zd [%s] %d\n", length, whole, !!feof(in));
    items = fscanf(in, "%d", &number);
    printf("%d %d %d %d\n", items, getc(in), !!feof(in), !!ferror(in));
    ungetc('5', in);
    items = fscanf(in, "%d", &number);
    printf("%d %d %d\n", items, number, !!feof(in));
    free(whole);
}

static const char text[] = "12 rest\n34abc xyzzy and more\n"
                           "0123456789012345678901234567890123456789012345678901234567890123456789"
                           "0123456789012345678901234567890123456789012345678901234567890123456789"
                           "\n\nno newline";

static void use_file(void)
{
    FILE *file = fopen("scratch.txt", "w+");
    fputs(text, file);
    printf("%ld\n", ftell(file));
    rewind(file);
    read_mixed(file);

    int number;
    fseek(file, 0, SEEK_SET);
    printf("%d ", fscanf(file, "%d", &number));
    printf("%ld ", ftell(file));
    fseek(file, 1, SEEK_CUR);
    fprintf(file, "%s", "RE");
    fputc('S', file);
    printf("%ld ", ftell(file));
    fseek(file, -4, SEEK_CUR);
    printf("%c", fgetc(file) + 1);
    ungetc('!', file);
    printf(" %ld\n", ftell(file));
    fclose(file);

    char line[16];
    file = fopen("scratch.txt", "a+");
    rewind(file);
    printf("%s", fgets(line, sizeof line, file));
    fseek(file, 0, SEEK_END);
    fwrite("!?", 1, 2, file);
    fseek(file, -5, SEEK_END);
    printf("%s\n", fgets(line, sizeof line, file));
    fclose(file);

    printf("%d ", rename("scratch.txt", "renamed.txt"));
    file = fopen("renamed.txt", "r");
    number = fprintf(file, "x");
    printf("%d %d %d ", number, errno == EBADF, !!ferror(file));
    fclose(file);
    printf("%d ", remove("renamed.txt"));
    file = fopen("renamed.txt", "r");
    printf("%d %s\n", file == NULL, strerror(errno));
}

static void use_other_streams(void)
{
    FILE *stream = fmemopen((void *)text, strlen(text), "r");
    read_mixed(stream);
    fclose(stream);

    char *built;
    size_t size;
    stream = open_memstream(&built, &size);
    fprintf(stream, "%zu-%s", sizeof size, "memory");
    fputs("+", stream);
    fputc('.', stream);
    fclose(stream);
    printf("%zu %s\n", size, built);

    double real;
    stream = tmpfile();
    fprintf(stream, "%a", 0.1);
    rewind(stream);
    printf("%d ", fscanf(stream, "%lf", &real));
    printf("%d\n", real == 0.1);
}

int main(void)
{
    static char buffer[64];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    putchar('a');
    printf("%c", 'b');
    fputs("c", stdout);
    putchar_unlocked('d');
    fwrite("ef", 2, 1, stdout);
    puts("g");
    fflush(stdout);
    dprintf(1, "%d\n", 8);
    read_mixed(stdin);
    use_file();
    use_other_streams();

    FILE *file = freopen("moved.txt", "w+", stdin);
    fputs("77", file);
    rewind(file);
    int number;
    printf("%d ", scanf("%d", &number));
    printf("%d\n", number);
    return remove("moved.txt");
}
