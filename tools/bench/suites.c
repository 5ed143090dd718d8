/* Turns shapes and the names of suites into trials. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench.h"
#include "number.h"
#include "text.h"

#define MAX_TRIAL_BYTES ((size_t)1 << 35)

enum {
    /* Drawn shapes are batched to this many elements. */
    DRAWN_ELEMENTS = 48000000,
    ODD_SHAPES = 12,
    RANDOM_SHAPES = 75
};

static const size_t standard_shapes[][3] = {
    {1, 1024, 1024},  {1, 8192, 8192},  {1, 8191, 8193},  {1, 5000, 7001},  {1, 3, 16777216},
    {1, 16777216, 3}, {1, 16, 4194304}, {1, 4194304, 16}, {1, 100, 500000}, {1, 500000, 100},
    {4096, 49, 256},  {1048576, 8, 8},  {256, 50176, 3},
};

static const size_t small_shapes[][3] = {
    {1, 64, 64},     {1, 257, 255},   {1, 512, 512},  {1, 599, 601},
    {1, 1023, 1025}, {1, 2001, 2003}, {1, 3, 100000}, {1000, 13, 29},
};

static const struct trial layouts[] = {
    {NULL, STRIDED, 1, 8192, 8192, 0, 0},  {NULL, STRIDED, 256, 431, 433, 0, 0},
    {NULL, IN_PLACE, 1, 8192, 8192, 0, 0}, {NULL, IN_PLACE, 1, 8191, 8191, 0, 0},
    {NULL, IN_PLACE, 50000, 31, 31, 0, 0},
};

static const struct trial arrays[] = {
    {NULL, COPY, 1, 1, 1 << 28, 1, 0},   {NULL, COPY, 1, 1, 1 << 28, 1, 7},
    {NULL, COPY, 1, 1, 1 << 20, 1, 0},   {NULL, COPY, 1, 1, 1 << 20, 1, 7},
    {NULL, SQUARE, 1, 1, 1 << 26, 4, 0}, {NULL, SQUARE, 1, 1, 1 << 26, 4, 1},
};

/* What a suite adds its trials to. */
struct planner {
    struct results *plan;
    const char *suite;
    const struct element_sizes *sizes;
    unsigned short random[3];
};

static void add_trial(struct planner *planner, struct trial trial)
{
    struct results *plan = planner->plan;

    trial.suite = planner->suite;
    plan->items = grow(plan->items, plan->count, sizeof(*plan->items));
    plan->items[plan->count++] = (struct result){.trial = trial};
}

static void add_at_each_size(struct planner *planner, struct trial trial)
{
    for (size_t i = 0; i < planner->sizes->count; i++) {
        trial.element_size = planner->sizes->items[i];
        add_trial(planner, trial);
    }
}

static void add_shapes(struct planner *planner, const size_t shapes[][3], size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_at_each_size(planner,
                         (struct trial){.batch = shapes[i][0], shapes[i][1], shapes[i][2]});
}

static struct trial batched(size_t rows, size_t cols, size_t elements)
{
    return (struct trial){.batch = elements / (rows * cols), rows, cols};
}

static size_t random_side(unsigned short random[3])
{
    return (size_t)pow(2, 1 + 13 * erand48(random));
}

struct trial random_trial(unsigned short random[3], size_t elements)
{
    for (;;) {
        size_t rows = random_side(random), cols = random_side(random);

        if (rows * cols <= elements)
            return batched(rows, cols, elements);
    }
}

static void add_standard(struct planner *planner)
{
    add_shapes(planner, standard_shapes, LENGTH(standard_shapes));
}

static void add_small(struct planner *planner)
{
    add_shapes(planner, small_shapes, LENGTH(small_shapes));
}

static void add_odd(struct planner *planner)
{
    for (int i = 0; i < ODD_SHAPES; i++) {
        size_t rows = 61 + 2 * (nrand48(planner->random) % 270);
        size_t cols = 61 + 2 * (nrand48(planner->random) % 270);

        add_at_each_size(planner, batched(rows, cols, DRAWN_ELEMENTS));
    }
}

static void add_random(struct planner *planner)
{
    for (int i = 0; i < RANDOM_SHAPES; i++)
        add_at_each_size(planner, random_trial(planner->random, DRAWN_ELEMENTS));
}

static void add_layouts(struct planner *planner)
{
    for (size_t i = 0; i < LENGTH(layouts); i++)
        add_at_each_size(planner, layouts[i]);
}

static void add_arrays(struct planner *planner)
{
    for (size_t i = 0; i < LENGTH(arrays); i++)
        add_trial(planner, arrays[i]);
}

static const struct suite {
    const char *name;
    void (*add)(struct planner *planner);
} suites[] = {
    {"standard", add_standard}, {"odd", add_odd},         {"random", add_random},
    {"small", add_small},       {"layouts", add_layouts}, {"arrays", add_arrays},
};

const char *plan_suite(struct results *plan, const char *name, const struct element_sizes *sizes,
                       unsigned seed)
{
    for (size_t i = 0; i < LENGTH(suites); i++) {
        if (strcasecmp(name, suites[i].name) == 0) {
            struct planner planner = {plan, suites[i].name, sizes, {i, seed, seed >> 16}};

            suites[i].add(&planner);
            return NULL;
        }
    }
    return format("there is no suite '%s'", name);
}

/* Reads numbers joined by x into the end of `sides`. */
static bool read_sides(const char *text, size_t sides[3])
{
    for (int count = 1; count <= 3; count++) {
        memmove(sides, sides + 1, 2 * sizeof(*sides));
        text = read_number(text, &sides[2]);
        if (!text || !*text)
            return text && count > 1;
        if (tolower((unsigned char)*text++) != 'x')
            return false;
    }
    return false;
}

const char *plan_shape(struct results *plan, const char *text, const struct element_sizes *sizes)
{
    size_t sides[3] = {1, 1, 1};

    if (!read_sides(text, sides))
        return format("a shape is ROWSxCOLS or BATCHxROWSxCOLS, such as 8x100x300, not '%s'", text);
    if (sides[0] == 0 || sides[1] == 0 || sides[2] == 0)
        return format("%s is empty, so there is nothing to time", text);
    for (size_t i = 0; i < sizes->count; i++)
        if (MAX_TRIAL_BYTES / sizes->items[i] / sides[0] / sides[1] < sides[2])
            return format("%s of %zu-byte elements is past the limit of %zu GiB", text,
                          sizes->items[i], MAX_TRIAL_BYTES >> 30);

    add_shapes(&(struct planner){plan, "given", sizes, {0}}, (const size_t(*)[3])sides, 1);
    return NULL;
}
