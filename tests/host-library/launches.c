#include "launches.h"

struct launches launches;

hipError_t hipGetDeviceCount(int *count)
{
    *count = launches.devices;
    return launches.devices > 0 ? hipSuccess : hipErrorNoDevice;
}

/* 0 + 1 + ... + (count - 1) */
static uint64_t sum_below(uint64_t count)
{
    return count % 2 ? (count - 1) / 2 * count : count / 2 * (count - 1);
}

/* Of all addresses that are `start` plus fewer than counts[i] of each steps[i]. */
static uint64_t address_sum(const char *start, const uint64_t counts[3], const uint64_t steps[3])
{
    uint64_t sum = (uintptr_t)start * counts[0] * counts[1] * counts[2];

    for (int i = 0; i < 3; i++)
        sum += steps[i] * sum_below(counts[i]) * counts[(i + 1) % 3] * counts[(i + 2) % 3];
    return sum;
}

void add_coverage(struct coverage *coverage, struct matrices dst, struct matrices src,
                  const uint64_t sides[3], size_t element_size)
{
    coverage->elements += sides[0] * sides[1] * sides[2];
    coverage->sources +=
        address_sum(src.start, sides, (uint64_t[]){src.stride, src.pitch, element_size});
    coverage->destinations +=
        address_sum(dst.start, sides, (uint64_t[]){dst.stride, element_size, dst.pitch});
}

static hipError_t record(const struct launch_size *size)
{
    assert_in_range(size->blocks[0], 1, UINT32_MAX / size->threads[0]);
    assert_in_range(size->blocks[1], 1, 65535);
    assert_in_range(size->blocks[2], 1, 65535);
    assert_in_range(size->threads[2], 1, 64);
    assert_in_range(size->shared_bytes, 0, MAX_SHARED_BYTES);
    launches.count++;
    return launches.result;
}

static void record_tiling(const struct tiling *tiling, size_t element_size, uint32_t down,
                          uint32_t across, uint32_t deep)
{
    struct extent job = tiling->job, tile = tiling->tile;

    assert_true((uint64_t)down * tile.rows >= job.rows);
    assert_true((uint64_t)across * tile.cols >= job.cols);
    assert_true((uint64_t)deep * tile.batch >= job.batch);
    add_coverage(&launches.coverage, tiling->dst, tiling->src,
                 (uint64_t[]){job.batch, job.rows, job.cols}, element_size);
}

hipError_t hipsi_launch_array(const struct array_plan *plan, bool square,
                              const struct launch_size *size, hipStream_t stream)
{
    uint32_t body = plan->vectors * VECTOR_BYTES;
    uintptr_t first = (uintptr_t)plan->src + plan->head_bytes;

    (void)square, (void)stream;
    assert_in_range(plan->bytes - body, 0, ARRAY_THREADS);
    if (body > 0) {
        assert_int_equal(((uintptr_t)plan->dst + plan->head_bytes) % VECTOR_BYTES, 0);
        assert_true((first & -VECTOR_BYTES) >= (uintptr_t)plan->src);
        assert_true(((first + body - 1) | (VECTOR_BYTES - 1)) < (uintptr_t)plan->src + plan->bytes);
    }
    add_coverage(&launches.coverage, (struct matrices){plan->dst, 1, 0},
                 (struct matrices){(char *)plan->src, 1, 0}, (uint64_t[]){1, 1, plan->bytes}, 1);
    return record(size);
}

hipError_t hipsi_launch_direct(const struct tiling *tiling, size_t element_size, bool patches,
                               const struct launch_size *size, hipStream_t stream)
{
    (void)patches, (void)stream;
    assert_in_range(size->threads[0] * size->threads[1] * size->threads[2], 1, DIRECT_THREADS);
    record_tiling(tiling, element_size, size->blocks[0], size->blocks[1], size->blocks[2]);
    return record(size);
}

hipError_t hipsi_launch_tiled(const struct tile_plan *plan, size_t element_size,
                              const struct launch_size *size, hipStream_t stream)
{
    struct extent tile = plan->tiling.tile;
    size_t loads = plan->kernel == STRIPS_KERNEL ? STRIP_LOADS : MAX_LOADS(element_size);
    size_t bytes = ((size_t)tile.rows * tile.batch + plan->halo - 1) * plan->pitch.value +
                   tile.cols * element_size;

    (void)stream;
    assert_in_range(size->threads[0] * size->threads[1], WAVE_THREADS, MAX_THREADS);
    assert_int_equal(size->threads[0] % WAVE_THREADS, 0);
    assert_in_range(bytes, 1, plan->threads * loads * VECTOR_BYTES);
    assert_in_range(bytes, 1, plan->shared_bytes);
    assert_in_range(plan->pitch.value, 2, UINT16_MAX);
    assert_int_equal(plan->row_gap % VECTOR_BYTES, 0);
    record_tiling(&plan->tiling, element_size, size->blocks[plan->walk_across],
                  size->blocks[!plan->walk_across], size->blocks[2]);
    return record(size);
}
