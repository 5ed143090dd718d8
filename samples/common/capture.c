/* Redirects standard output into a file, where the runtime's device printf also lands. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sample.h"

static FILE *capture;
static int real_output;

static void require(bool succeeded)
{
    if (!succeeded)
        sample_fail("cannot capture standard output: %s", strerror(errno));
}

void start_capturing_output(void)
{
    fflush(stdout);
    capture = tmpfile();
    require(capture != NULL);
    real_output = dup(STDOUT_FILENO);
    require(real_output >= 0 && dup2(fileno(capture), STDOUT_FILENO) >= 0);
}

char *stop_capturing_output(void)
{
    fflush(stdout);
    require(dup2(real_output, STDOUT_FILENO) >= 0);
    close(real_output);

    off_t size = lseek(fileno(capture), 0, SEEK_END);
    require(size >= 0);
    char *text = host_buffer((size_t)size + 1);
    require(pread(fileno(capture), text, (size_t)size, 0) == size);
    text[size] = '\0';
    fclose(capture);
    return text;
}
