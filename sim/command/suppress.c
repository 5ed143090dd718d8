/* Reads the files of --suppress. */
#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>

#include "command/command.h"
#include "common/suppressions.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void add_suppressions(struct options *options, const char *lines)
{
    char *old = options->suppressions;
    if (asprintf(&options->suppressions, "%s%s\n", old ? old : "", lines) < 0)
        error(EXIT_CANNOT_SIMULATE, errno, "cannot keep the suppressions");
    free(old);
}

static void read_line(struct options *options, const char *path, unsigned number, const char *line)
{
    struct suppression suppression = {0};
    char *pieces = strdup(line);
    const char *problem = pieces ? suppression_parse(pieces, &suppression) : strerror(errno);
    if (problem)
        error(EXIT_USAGE, 0, "%s:%u: %s: '%.200s'", path, number, problem, line);
    else if (suppression.checks)
        add_suppressions(options, line);
    free(pieces);
}

void read_suppressions(struct options *options, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        error(0, errno, "cannot read '%s'", path);
        exit(EXIT_USAGE);
    }
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length;
    for (unsigned number = 1; (length = getline(&line, &capacity, file)) >= 0; number++) {
        if (strlen(line) != (size_t)length)
            error(EXIT_USAGE, 0, "%s:%u: this is not UTF-8 text", path, number);
        while (length > 0 && strchr("\r\n", line[length - 1]))
            line[--length] = '\0';
        const char *unmarked = after_prefix(line, BYTE_ORDER_MARK);
        read_line(options, path, number, unmarked ? unmarked : line);
    }
    if (ferror(file))
        error(EXIT_USAGE, errno, "cannot read '%s'", path);
    free(line);
    fclose(file);
}
