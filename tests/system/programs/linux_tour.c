/* Uses what coursework uses of glibc, and prints nothing that varies from run to run. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define SHOW(expression) printf("%s = %ld\n", #expression, (long)(expression))

static void use_files(void)
{
    char text[32] = "";
    struct stat status;
    SHOW(mkdir("made", 0777));
    SHOW(chdir("made"));
    FILE *file = fopen("b", "w+");
    SHOW(fputs("0123456789", file));
    SHOW(fseek(file, 4, SEEK_SET));
    SHOW(fgetc(file));
    SHOW(pwrite(fileno(file), "xy", 2, 1));
    SHOW(pread(fileno(file), text, 5, 0));
    puts(text);
    SHOW(ftruncate(fileno(file), 8));
    SHOW(memcmp(mmap(NULL, 8, PROT_READ, MAP_PRIVATE, fileno(file), 0), "0xy34567", 9));
    SHOW(fclose(file));

    int descriptor = open("a", O_WRONLY | O_CREAT | O_APPEND, 0644);
    SHOW(writev(descriptor, (struct iovec[]){{"ab", 2}, {"cde", 3}}, 2));
    SHOW(close(descriptor));
    SHOW(open("a", O_CREAT | O_EXCL, 0644) < 0 && errno == EEXIST);
    SHOW(rename("a", "c"));
    SHOW(stat("c", &status) + status.st_size);
    SHOW(access("a", F_OK) < 0 && errno == ENOENT);
    SHOW(chdir(".."));

    struct dirent **entries;
    int count = scandir("made", &entries, NULL, alphasort);
    for (int i = 0; i < count; i++)
        puts(entries[i]->d_name);
    SHOW(remove("made/b") + remove("made/c") + remove("made"));

    file = tmpfile();
    SHOW(fputs("kept", file));
    rewind(file);
    puts(fgets(text, sizeof text, file));
}

static void use_memory(void)
{
    char *block = NULL;
    long total = 0;
    for (size_t size = 100; size < 4000000; size *= 2) {
        block = realloc(block, size);
        block[size - 1] = 1;
        for (size_t earlier = 100; earlier <= size; earlier *= 2)
            total += block[earlier - 1];
    }
    free(block);
    SHOW(total);
    SHOW(sysconf(_SC_PAGESIZE));
}

int main(int argc, char **argv)
{
    int number = 0;
    printf("number? ");
    SHOW(scanf("%d", &number)); /* NOLINT */
    printf("%s %.3f\n", argv[argc - 1], cbrt(number));
    use_files();
    use_memory();
    SHOW(time(NULL) > 1000000000 && clock() >= 0 && usleep(1) == 0);
    SHOW(isatty(0));
    SHOW(signal(SIGUSR1, SIG_IGN) == SIG_DFL && raise(SIGUSR1) == 0);
    return 3;
}
