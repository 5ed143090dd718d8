#include "assembler.h"

#include <errno.h>
#include <error.h>
#include <llvm/Config/llvm-config.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rig.h"

enum {
    TROUBLE = 99, /* Automake's status for a test that could not be run */
    STREAMS = 3,
};

static void *or_exit(void *resource)
{
    if (!resource)
        error(TROUBLE, errno, "cannot assemble");
    return resource;
}

size_t snippets_add(struct snippets *batch, const char *format, ...)
{
    if (batch->count == batch->capacity) {
        batch->capacity = 2 * batch->capacity + 64;
        batch->items = or_exit(reallocarray(batch->items, batch->capacity, sizeof *batch->items));
    }
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    batch->items[batch->count] = (struct snippet){.text = or_exit(length < 0 ? NULL : text)};
    return batch->count++;
}

void snippets_free(struct snippets *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        free(batch->items[i].text);
        free(batch->items[i].error);
        free(batch->items[i].words);
    }
    free(batch->items);
    *batch = (struct snippets){0};
}

bool assembler_names_halves(void)
{
    return rig.major >= 11 && LLVM_VERSION_MAJOR >= 21;
}

/* Its listing goes on after an error, where an object file would not be written. */
static void run_assembler(FILE *streams[STREAMS])
{
    char processor[32], features[64];
    snprintf(processor, sizeof processor, "-mcpu=%s", rig.target);
    snprintf(features, sizeof features, "-mattr=+wavefrontsize%u,-wavefrontsize%u%s", rig.lanes,
             rig.lanes == 32 ? 64 : 32, assembler_names_halves() ? ",+real-true16" : "");
    char *command[] = {LLVM_MC, "-triple=amdgcn-amd-amdhsa", "-show-encoding", processor, features,
                       NULL};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    pid_t child;
    int status = 0, failure = posix_spawn(&child, LLVM_MC, &actions, NULL, command, environ);
    if (failure || waitpid(child, &status, 0) != child || !WIFEXITED(status))
        error(TROUBLE, failure, "%s failed for %s", LLVM_MC, rig.target);
    posix_spawn_file_actions_destroy(&actions);
}

static void append_word(struct snippet *snippet, uint32_t word)
{
    snippet->words = or_exit(reallocarray(snippet->words, snippet->word_count + 1, sizeof word));
    snippet->words[snippet->word_count++] = word;
}

/* Takes "[0x00,0x00,0x81,0xbf]". */
static void append_encoding(struct snippet *snippet, char *bytes)
{
    while (*bytes == '[' || *bytes == ',') {
        uint32_t word = 0;
        for (unsigned shift = 0; shift < 32; shift += 8)
            word |= (uint32_t)strtoul(bytes + 1, &bytes, 16) << shift;
        append_word(snippet, word);
    }
    if (*bytes != ']')
        error(TROUBLE, 0, "a snippet names a symbol: %s", snippet->text);
}

static void read_listing(struct snippets *batch, FILE *listing)
{
    struct snippet *snippet = batch->items;
    for (char line[512], *found; fgets(line, sizeof line, listing);) {
        if (strncmp(line, "snippet", strlen("snippet")) == 0)
            snippet = &batch->items[strtoul(line + strlen("snippet"), NULL, 10)];
        else if ((found = strstr(line, "encoding: [")))
            append_encoding(snippet, strchr(found, '['));
        else if ((found = strstr(line, ".long")))
            append_word(snippet, (uint32_t)strtoll(found + strlen(".long"), NULL, 0));
    }
}

static size_t count_lines(const char *text)
{
    size_t lines = 1;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

/* They come in order, as "<stdin>:LINE:COLUMN: error: WHY". */
static bool read_errors(struct snippets *batch, FILE *errors)
{
    size_t next = 0, lines_before_next = 0;
    for (char line[512]; fgets(line, sizeof line, errors);) {
        if (strstr(line, "not a recognized processor"))
            return false;
        const char *why = strstr(line, "error: ");
        if (!why)
            continue;
        size_t number = strtoul(line + strcspn(line, ":") + 1, NULL, 10);
        while (lines_before_next < number && next < batch->count)
            lines_before_next += count_lines(batch->items[next++].text);
        if (number == 0 || number > lines_before_next)
            error(TROUBLE, 0, "%s: %s", LLVM_MC, line);
        if (!batch->items[next - 1].error)
            batch->items[next - 1].error = or_exit(strndup(why, strcspn(why, "\n")));
    }
    return true;
}

bool snippets_assemble(struct snippets *batch)
{
    FILE *streams[STREAMS];
    for (int i = 0; i < STREAMS; i++)
        streams[i] = or_exit(tmpfile());
    for (size_t i = 0; i < batch->count; i++)
        fprintf(streams[STDIN_FILENO], "snippet%zu: %s\n", i, batch->items[i].text);
    if (fflush(streams[STDIN_FILENO]))
        error(TROUBLE, errno, "cannot write for the assembler");
    rewind(streams[STDIN_FILENO]);

    run_assembler(streams);
    rewind(streams[STDOUT_FILENO]);
    rewind(streams[STDERR_FILENO]);
    bool known = read_errors(batch, streams[STDERR_FILENO]);
    if (known)
        read_listing(batch, streams[STDOUT_FILENO]);
    for (int i = 0; i < STREAMS; i++)
        fclose(streams[i]);
    return known;
}

bool target_lacks(const struct snippet *snippet)
{
    return snippet->error && (strstr(snippet->error, "invalid instruction") ||
                              strstr(snippet->error, "instruction not supported on this GPU"));
}
