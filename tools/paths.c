#include "paths.h"

#include <err.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "generated-paths.h"
#include "text.h"

static const char *own_folder(void)
{
    static char *program;
    if (!program) {
        program = realpath("/proc/self/exe", NULL);
        if (!program)
            err(STATUS_FAILED, "cannot find this program through /proc/self/exe");
        program = dirname(program);
    }
    return program;
}

bool is_installed(void)
{
    char *build_tree_marker = format("%s/config.status", own_folder());
    bool installed = access(build_tree_marker, F_OK) != 0;
    free(build_tree_marker);
    return installed;
}

char *helper_path(const char *name)
{
    return format("%s/%s/%s", own_folder(), is_installed() ? BINDIR_TO_HELPERS : "bin", name);
}

char *simulator_path(void)
{
    return format("%s/hip-sim", own_folder());
}

char *source_path(const char *name)
{
    return format("%s/%s/%s", own_folder(), BINDIR_TO_SOURCES, name);
}
