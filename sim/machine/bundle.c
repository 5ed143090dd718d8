/* The formats are those of "Clang Offload Bundler", in clang's manual. */
#include "machine/bundle.h"

#include <stdio.h>
#include <zstd.h>

#include "common/fatal.h"

/* A bundle starts with the list of its entries. */
#define LONGEST_LIST 8192

static void add_target(struct code_targets *targets, const char *name)
{
    for (unsigned i = 0; i < targets->count; i++)
        if (strcmp(targets->names[i], name) == 0)
            return;
    if (targets->count < LENGTH(targets->names))
        snprintf(targets->names[targets->count++], sizeof *targets->names, "%s", name);
}

void add_targets_named_in(struct code_targets *targets, const char *bytes, size_t size)
{
    static const char triple[] = "amdgcn-amd-amdhsa-";
    const char *next = bytes, *end = bytes + size;
    while ((next = memmem(next, (size_t)(end - next), triple, strlen(triple)))) {
        next += strlen(triple);
        char rest[64], name[sizeof *targets->names];
        snprintf(rest, sizeof rest, "%.*s", (int)MIN(end - next, 63), next);

        /* A name is not terminated: binary data follows at once. */
        const char *start = after_any_prefix(rest, "- unknown-");
        if (start && sscanf(start, "%47[a-z0-9:+-]", name) == 1 && after_prefix(name, "gfx"))
            add_target(targets, name);
    }
}

static void add_compressed(struct code_targets *targets, const char *bundle, size_t size)
{
    static const size_t header_bytes[] = {[1] = 20, [2] = 24, [3] = 32};
    uint16_t version;
    memcpy(&version, bundle + 4, sizeof version);
    size_t start = header_bytes[MIN(version, LENGTH(header_bytes) - 1)];

    char list[LONGEST_LIST];
    ZSTD_outBuffer out = {list, sizeof list, 0};
    ZSTD_DStream *stream = must(ZSTD_createDStream());
    ZSTD_DCtx_setParameter(stream, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    ZSTD_decompressStream(stream, &out, &(ZSTD_inBuffer){bundle, size, start});
    ZSTD_freeDStream(stream);
    add_targets_named_in(targets, list, out.pos);
}

void add_targets_of_bundle(struct code_targets *targets, const char *bundle, size_t size)
{
    if (size > 32 && memcmp(bundle, "CCOB", 4) == 0)
        add_compressed(targets, bundle, size);
    else
        add_targets_named_in(targets, bundle, MIN(size, LONGEST_LIST));
}
