/* The processes that the program has started. We adopt their orphans, so all stay below us. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "command/command.h"

static void visit_below(pid_t parent, void (*visit)(pid_t, void *), void *context)
{
    char pattern[48], *word = NULL;
    size_t capacity = 0;
    glob_t threads;
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/children", parent);
    if (glob(pattern, GLOB_NOSORT, NULL, &threads) != 0)
        return;

    for (size_t i = 0; i < threads.gl_pathc; i++) {
        FILE *children = fopen(threads.gl_pathv[i], "re");
        while (children && getdelim(&word, &capacity, ' ', children) > 1) {
            pid_t child = (pid_t)strtol(word, NULL, 10);
            visit_below(child, visit, context);
            visit(child, context);
        }
        if (children)
            fclose(children);
    }
    free(word);
    globfree(&threads);
}

static void for_each_descendant(void (*visit)(pid_t, void *), void *context)
{
    visit_below(getpid(), visit, context);
}

static void send_signal(pid_t process, void *number)
{
    kill(process, *(int *)number);
}

void signal_descendants(int number)
{
    for_each_descendant(send_signal, &number);
}

/* For the caller to free. NULL if it cannot be read. */
static char *read_about(pid_t process, const char *name, int end)
{
    char path[48], *text = NULL;
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    if (getdelim(&text, &(size_t){0}, end, file) < 0) {
        free(text);
        text = NULL;
    }
    fclose(file);
    return text;
}

static void note_core(pid_t process, void *found)
{
    char *maps = read_about(process, "maps", '\0');
    *(bool *)found |= maps && strstr(maps, CORE_LIBRARY);
    free(maps);
}

bool descendant_has_gpu(void)
{
    bool found = false;
    for_each_descendant(note_core, &found);
    return found;
}

static void print_name(pid_t process, void *out)
{
    char *name = read_about(process, "comm", '\n');
    if (name)
        fprintf(out, "%s%.*s (%d)", ftell(out) ? ", " : "", (int)strcspn(name, "\n"), name,
                process);
    free(name);
}

char *list_descendants(void)
{
    char *list = NULL;
    size_t length;
    FILE *out = open_memstream(&list, &length);
    if (out) {
        for_each_descendant(print_name, out);
        fclose(out);
    }
    return list;
}
