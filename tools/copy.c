/* hip-samples copy: hands out a sample's installed source, with its Makefile. */
#include <dirent.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "catalog.h"
#include "child.h"
#include "commands.h"
#include "paths.h"

struct request {
    const struct catalog_entry *sample;
    const char *folder;
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;
    if (key == ARGP_KEY_ARG && state->arg_num == 0)
        request->sample = find_sample(state, text);
    else if (key == ARGP_KEY_ARG && state->arg_num == 1)
        request->folder = text;
    else if (key == ARGP_KEY_END && !request->folder)
        argp_error(state, "name a sample, and a folder to copy it into");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Other files would be at risk, and the Makefile would build every source that it finds. */
static void require_empty(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        err(STATUS_FAILED, "cannot copy into '%s'", folder);
    for (struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            errx(STATUS_FAILED, "'%s' is not empty, so nothing was copied: name a new folder",
                 folder);
    closedir(listing);
}

static void run_or_stop(char *const *command)
{
    struct ending ending = child_wait(child_start(command, DEFAULT_TIME_LIMIT));
    if (!exited_with(&ending, 0))
        errx(STATUS_FAILED, "%.*s", (int)strcspn(ending.output, "\n"), ending.output);
    free(ending.output);
}

int copy_main(int argc, char **argv)
{
    static const struct argp parser = {
        .parser = parse_option,
        .args_doc = "NAME DIR",
        .doc = "Copy a sample's source into DIR, where `make' builds it and `make run' runs it."
               "\vDIR must be new or empty. Nothing is ever overwritten.",
    };
    struct request request = {NULL, NULL};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    if (!is_installed())
        errx(STATUS_FAILED, "a copy builds against the installed package: run `make install', "
                            "then the installed hip-samples");

    char *source = source_path(request.sample->name), *folder = (char *)request.folder;
    if (access(source, R_OK | X_OK) != 0)
        err(STATUS_FAILED, "cannot read the sample's source in %s", source);
    run_or_stop((char *[]){"mkdir", "-p", "--", folder, NULL});
    require_empty(folder);
    run_or_stop((char *[]){"cp", "-RLn", "--no-preserve=mode", "--", format("%s/.", source),
                           source_path("common"), source_path("support"), folder, NULL});

    printf("Copied %s into %s. Start with README.md there; `make run' builds and runs it.\n",
           request.sample->name, folder);
    return STATUS_PASSED;
}
