/* Real code: libiberty's regular expressions. */
#include "random.h"

#include <stdio.h>
#include <string.h>
#include <sys/types.h>
#include <xregex.h>

static char text[1 << 18];

int main(void)
{
    regex_t pattern;
    int matches = 0;
    random_text(text, sizeof text);
    regcomp(&pattern, "([a-f]+[g-m]|[n-z]{3}) ([a-z]*[aeiou])+ \\1", REG_EXTENDED);
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
        matches += regexec(&pattern, line, 0, NULL, 0) == 0;
    printf("%d\n", matches);
    return 0;
}
