/* A sample's command line, and the sizes that follow from it. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "length.h"
#include "number.h"
#include "sample.h"

/* A vector is a matrix of one row. */
static const struct shape awkward_vectors[] = {{1, 10007}, {1, 1}, {1, 0}};
static const struct shape awkward_matrices[] = {{67, 131}, {1, 97}, {97, 1}, {0, 5}};

static struct {
    int device;
    bool is_matrix;
    bool size_given;
    struct shape size;
    size_t max_elements;
    size_t sizes_tried;
    const char *output;
} settings;

static bool within_limit(struct shape shape)
{
    return shape.rows == 0 || shape.cols <= settings.max_elements / shape.rows;
}

static struct shape parse_shape(struct argp_state *state, const char *text)
{
    struct shape shape = {0, 0};
    const char *rest = read_number(text, &shape.rows);
    shape.cols = shape.rows;
    if (rest && tolower((unsigned char)*rest) == 'x')
        rest = read_number(rest + 1, &shape.cols);
    if (!rest || *rest)
        argp_error(state, "--size takes N or ROWSxCOLS, such as 64 or 64x100, not '%s'", text);
    if (shape.rows > SAMPLE_MAX_SIDE || shape.cols > SAMPLE_MAX_SIDE || !within_limit(shape))
        argp_error(state, "--size %s is past the limit of %zu a side and %zu elements in all", text,
                   SAMPLE_MAX_SIDE, settings.max_elements);
    return shape;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    switch (key) {
    case 'd':
        settings.device = (int)option_number(state, "--device", text, 0, INT_MAX);
        return 0;
    case 's':
        settings.size_given = true;
        if (settings.is_matrix)
            settings.size = parse_shape(state, text);
        else
            settings.size.cols = option_number(state, "--size", text, 0, settings.max_elements);
        return 0;
    case 'o':
        if (access(text, F_OK) == 0)
            argp_error(state, "--output would replace '%s'; name a new file", text);
        settings.output = text;
        return 0;
    case ARGP_KEY_ARG:
        argp_error(state, "unexpected argument '%s'", text);
        return EINVAL;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static struct argp_option size_option(void)
{
    static char help[200];
    if (settings.is_matrix) {
        snprintf(help, sizeof(help),
                 "Try only this matrix; N means NxN (default: %zux%zu, then some awkward shapes; "
                 "at most %zu a side and %zu elements)",
                 settings.size.rows, settings.size.cols, SAMPLE_MAX_SIDE, settings.max_elements);
        return (struct argp_option){"size", 's', "ROWSxCOLS", 0, help, 0};
    }
    snprintf(help, sizeof(help),
             "Try only this size (default: %zu, then some awkward sizes; at most %zu)",
             settings.size.cols, settings.max_elements);
    return (struct argp_option){"size", 's', "N", 0, help, 0};
}

void sample_start(int argc, char **argv, const struct sample *sample)
{
    fail_on_lost_output();
    settings.is_matrix = sample->shape.rows > 0;
    settings.size = settings.is_matrix ? sample->shape : (struct shape){1, sample->count};
    settings.max_elements = sample->max_elements ? sample->max_elements : SAMPLE_MAX_ELEMENTS;

    struct argp_option options[4] = {{"device", 'd', "N", 0, "Run on GPU N (default: 0)", 0}};
    struct argp_option *next_option = &options[1];
    if (settings.size.cols > 0)
        *next_option++ = size_option();
    if (sample->output)
        *next_option = (struct argp_option){"output", 'o', "FILE", 0, sample->output, 0};
    char help[TAP_TEXT_SIZE];
    snprintf(help, sizeof(help),
             "%s\vPrints TAP. Exit status: 0 passed, 1 failed, 2 wrong usage, 77 cannot run here.",
             sample->purpose);
    argp_err_exit_status = STATUS_USAGE;
    argp_parse(&(struct argp){.options = options, .parser = parse_option, .doc = help}, argc, argv,
               0, NULL, NULL);

    select_device(settings.device);
}

bool sample_next_shape(struct shape *shape)
{
    const struct shape *awkward = settings.is_matrix ? awkward_matrices : awkward_vectors;
    size_t count = settings.is_matrix ? LENGTH(awkward_matrices) : LENGTH(awkward_vectors);
    if (settings.size_given)
        count = 0;

    while (settings.sizes_tried <= count) {
        size_t index = settings.sizes_tried++;
        *shape = index == 0 ? settings.size : awkward[index - 1];
        if (within_limit(*shape))
            return true;
    }
    return false;
}

bool sample_next_count(size_t *count)
{
    struct shape shape;
    if (!sample_next_shape(&shape))
        return false;
    *count = shape.cols;
    return true;
}

bool sample_at_first_size(void)
{
    return settings.sizes_tried <= 1;
}

void sample_write_output(const char *text)
{
    if (!settings.output)
        return;
    FILE *file = fopen(settings.output, "wx");
    if (!file || fputs(text, file) == EOF || fclose(file) != 0)
        sample_fail("cannot write '%s': %s", settings.output, strerror(errno));
    tap_comment("wrote %s", settings.output);
}
