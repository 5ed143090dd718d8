#include "check/barriers/source_order.h"

#include "common/intern.h"

uint64_t site_key(const struct site *site)
{
    uint64_t key = 0;
    for (unsigned level = 0; level <= site->callers; level++)
        key = key * UINT64_C(0x9e3779b97f4a7c15) + site_pc(site, level);
    return key;
}

/* Empty unless each frame has a line. Code that the compiler merged from two places has none. */
static struct frames exact_frames(const struct site *site)
{
    struct frames frames = {0};
    add_site_frames(&frames, site);
    for (unsigned i = 0; i < frames.count; i++) {
        const struct frame *frame = &frames.each[i];
        bool is_in_library = !frame->path && i + 1 < frames.count;
        if (!is_in_library && (frame->line == 0 || frame->is_guess))
            frames_free(&frames);
    }
    return frames;
}

static bool share_file(const struct frame *a, const struct frame *b)
{
    return a->path && b->path && strcmp(a->path, b->path) == 0;
}

static int order_in_file(const struct frame *a, const struct frame *b)
{
    return a->line != b->line ? a->line - b->line : a->column - b->column;
}

/* Calls part at their outermost frames that differ. */
static int order_in_source(const struct frames *a, const struct frames *b)
{
    int order = 0;
    for (unsigned i = a->count, j = b->count;
         !order && i-- > 0 && j-- > 0 && share_file(&a->each[i], &b->each[j]);)
        order = order_in_file(&a->each[i], &b->each[j]);
    return order;
}

static struct relation find_relation(const struct site *site, const struct site *other)
{
    struct frames own = exact_frames(site), others = exact_frames(other);
    struct relation relation = {0};
    if (own.count && others.count) {
        const struct frame *a = frames_foremost(&own), *b = frames_foremost(&others);
        bool has_all_calls = site->callers < CALLERS_KEPT && other->callers < CALLERS_KEPT;
        int order = has_all_calls ? order_in_source(&own, &others) : 0;
        relation = (struct relation){
            .is_other_statement = a->path && b->path && (!share_file(a, b) || order_in_file(a, b)),
            .is_earlier = order<0, .is_later = order> 0,
        };
    }
    frames_free(&own);
    frames_free(&others);
    return relation;
}

/* Reading the debugging information is slow, and waves ask the same again and again. */
struct relation relation_in_source(const struct site *site, const struct site *other)
{
    static struct intern_table answers, relations;
    const uint64_t key[] = {site->code_serial, site_key(site), site_key(other)};
    struct interned *answer = intern(&answers, key, sizeof key);
    if (!answer->value) {
        struct relation relation = find_relation(site, other);
        answer->value = intern(&relations, &relation, sizeof relation)->key;
    }
    return *(const struct relation *)answer->value;
}
