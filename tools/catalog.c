#include "catalog.h"

#include <string.h>

#include "commands.h"
#include "text.h"

const struct catalog_entry catalog[] = {
#include "generated-catalog.h"
    {NULL, NULL, false},
};

const struct catalog_entry *find_sample(struct argp_state *state, const char *name)
{
    struct suggestion nearest = {.typed = name};
    for (const struct catalog_entry *sample = catalog; sample->name; sample++) {
        if (strcasecmp(name, sample->name) == 0)
            return sample;
        consider_suggesting(&nearest, sample->name);
    }
    argp_error(state, "there is no sample '%s'; did you mean '%s'? See hip-samples list.", name,
               nearest.name);
    return NULL;
}

int list_main(int argc, char **argv)
{
    argp_parse(&(struct argp){.doc = "Name the samples, one a line, in the order of the course."},
               argc, argv, 0, NULL, NULL);

    int width = 0;
    for (const struct catalog_entry *sample = catalog; sample->name; sample++)
        if ((int)strlen(sample->name) > width)
            width = (int)strlen(sample->name);
    for (const struct catalog_entry *sample = catalog; sample->name; sample++)
        printf("%-*s  %s\n", width, sample->name, sample->summary);
    return STATUS_PASSED;
}
