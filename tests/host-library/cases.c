#include "cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char *const layout_names[LAYOUT_KINDS] = {"packed", "strided", "in place"};

size_t random_below(size_t limit)
{
    size_t high = lrand48();

    return (high << 31 | lrand48()) % limit;
}

size_t random_size(size_t most)
{
    size_t limit = (size_t)2 << random_below(64 - __builtin_clzl(most));

    return 1 + random_below(limit < most ? limit : most);
}

/* Round sizes take other paths than odd ones, and chance alone would seldom pick them. */
static size_t sometimes_rounded(size_t size)
{
    size_t step = random_below(3) == 0 ? (size_t)2 << random_below(7) : 1;

    return size < step ? size : size - size % step;
}

static size_t random_padding(size_t element_size)
{
    return random_below(3) == 0 ? 0 : sometimes_rounded(random_size(100)) * element_size;
}

static struct layout random_layout(const struct transposition *t, size_t rows, size_t cols,
                                   bool strided)
{
    size_t size = t->element_size;
    struct layout layout = {random_padding(size), cols * size, rows * cols * size};

    if (!strided)
        return layout;
    if (random_below(5) == 0) {
        /* The matrices lie side by side. */
        layout.stride = cols * size + random_padding(size) % 32;
        layout.pitch = t->batch * layout.stride + random_padding(size);
    } else {
        /* Short rows get short gaps, or these would take up most of the memory. */
        layout.pitch += random_padding(size) % ((4 * cols + 1) * size);
        layout.stride = rows * layout.pitch + random_padding(size) % ((4 * cols + 1) * size);
    }
    return layout;
}

static void choose_shape(struct transposition *t, size_t elements)
{
    size_t side = (size_t)sqrt((double)elements);
    size_t first = sometimes_rounded(random_below(2) ? random_size(side) : 1 + random_below(side));
    size_t longest = elements / first;
    size_t second = sometimes_rounded(random_below(2) ? random_size(longest) : longest);
    bool tall = random_below(2);

    t->rows = tall && !t->in_place ? second : first;
    t->cols = tall || t->in_place ? first : second;
    t->batch = t->rows * t->cols > 1 ? elements / (t->rows * t->cols) : elements;
}

struct transposition random_transposition(enum layout_kind kind, size_t element_size,
                                          size_t most_elements)
{
    struct transposition t = {.element_size = element_size, .in_place = kind == IN_PLACE};
    bool strided = kind == STRIDED || (t.in_place && random_below(2));

    choose_shape(&t, random_below(4) == 0 ? random_size(most_elements) : most_elements);
    t.src = random_layout(&t, t.rows, t.cols, strided && random_below(4) > 0);
    t.dst = t.in_place ? t.src : random_layout(&t, t.cols, t.rows, strided && random_below(4) > 0);
    /* One source may serve the whole batch. */
    if (kind == STRIDED && random_below(10) == 0)
        t.src.stride = 0;
    return t;
}

static size_t layout_end(const struct transposition *t, struct layout layout, size_t rows,
                         size_t cols)
{
    return layout.offset + (t->batch - 1) * layout.stride + (rows - 1) * layout.pitch +
           cols * t->element_size;
}

size_t source_end(const struct transposition *t)
{
    return layout_end(t, t->src, t->rows, t->cols);
}

size_t destination_end(const struct transposition *t)
{
    return layout_end(t, t->dst, t->cols, t->rows);
}

static bool is_packed(const struct transposition *t, struct layout layout, size_t cols)
{
    return layout.pitch == cols * t->element_size &&
           layout.stride == t->rows * t->cols * t->element_size;
}

hips_status call_transpose(const struct transposition *t, char *dst, const char *src, void *stream)
{
    dst += t->dst.offset;
    src += t->src.offset;
    if (is_packed(t, t->src, t->cols) && is_packed(t, t->dst, t->rows))
        return hips_transpose(dst, src, t->rows, t->cols, t->element_size, t->batch, stream);
    return hips_transpose_strided(dst, t->dst.pitch, t->dst.stride, src, t->src.pitch,
                                  t->src.stride, t->rows, t->cols, t->element_size, t->batch,
                                  stream);
}

const char *describe(const struct transposition *t)
{
    static char text[300];

    snprintf(text, sizeof(text),
             "%zux%zux%zu of %zu bytes%s; offset, pitch and stride %zu %zu %zu to %zu %zu %zu",
             t->batch, t->rows, t->cols, t->element_size, t->in_place ? " in place" : "",
             t->src.offset, t->src.pitch, t->src.stride, t->dst.offset, t->dst.pitch,
             t->dst.stride);
    return text;
}
