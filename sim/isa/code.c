#include "isa/code.h"

#include <obstack.h>
#include <pthread.h>
#include <stdlib.h>

#include "common/fatal.h"

enum {
    BUCKET_BITS = 13,
    CONSTANT_BITS = 9,
};

struct block {
    uint64_t address;
    uint32_t mode;
    const struct step *steps;
    const struct block *next;
};

struct code {
    const struct gpu *gpu;
    block_translator *translate;
    uint64_t serial;
    atomic_uint users;
    pthread_mutex_t translating;
    struct obstack storage;
    const row *constants[1 << CONSTANT_BITS];
    const struct block *_Atomic buckets[1 << BUCKET_BITS]; /* read without the lock */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct code *current[MAX_GPUS];

static struct code *create(const struct gpu *gpu, block_translator *translate)
{
    static uint64_t created;
    struct code *code = must(calloc(1, sizeof *code));
    code->serial = ++created;
    code->gpu = gpu;
    code->translate = translate;
    code->users = 1;
    pthread_mutex_init(&code->translating, NULL);
    obstack_specify_allocation(&code->storage, 64 * 1024, 64, malloc, free);
    return code;
}

struct code *code_acquire(const struct gpu *gpu, block_translator *translate)
{
    pthread_mutex_lock(&lock);
    if (!current[gpu->index])
        current[gpu->index] = create(gpu, translate);
    struct code *code = current[gpu->index];
    code->users++;
    pthread_mutex_unlock(&lock);
    return code;
}

void code_release(struct code *code)
{
    if (code && --code->users == 0) {
        obstack_free(&code->storage, NULL);
        free(code);
    }
}

void code_invalidate(const struct gpu *gpu)
{
    pthread_mutex_lock(&lock);
    code_release(current[gpu->index]);
    current[gpu->index] = NULL;
    pthread_mutex_unlock(&lock);
}

uint64_t code_serial(const struct code *code)
{
    return code->serial;
}

static size_t hash(uint64_t key, unsigned bits)
{
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

void *code_keep(struct code *code, const void *data, size_t size)
{
    return obstack_copy(&code->storage, data, (int)size);
}

void *code_keep_zeros(struct code *code, size_t size)
{
    return memset(obstack_alloc(&code->storage, (int)size), 0, size);
}

place code_constant_rows(struct code *code, uint64_t value)
{
    const row **known = &code->constants[hash(value, CONSTANT_BITS)];
    if (!*known || join_words((*known)[0][0], (*known)[1][0]) != value) {
        row rows[2];
        for (unsigned lane = 0; lane < MAX_LANES; lane++) {
            rows[0][lane] = (uint32_t)value;
            rows[1][lane] = (uint32_t)(value >> 32);
        }
        *known = code_keep(code, rows, sizeof rows);
    }
    return (place)*known;
}

static const struct step *search(const struct block *block, uint64_t address, uint32_t mode)
{
    while (block && (block->address != address || block->mode != mode))
        block = block->next;
    return block ? block->steps : NULL;
}

const struct step *code_find(struct code *code, uint64_t address, uint32_t mode)
{
    const struct block *_Atomic *bucket = &code->buckets[hash(address, BUCKET_BITS)];
    const struct step *steps = search(*bucket, address, mode);
    if (steps)
        return steps;

    pthread_mutex_lock(&code->translating);
    steps = search(*bucket, address, mode);
    if (!steps) {
        steps = code->translate(code, code->gpu, address, mode);
        struct block block = {address, mode, steps, *bucket};
        *bucket = code_keep(code, &block, sizeof block);
    }
    pthread_mutex_unlock(&code->translating);
    return steps;
}
