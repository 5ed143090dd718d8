/* SPDX-License-Identifier: MIT */
/* Works out everything that follows from the choice of a tile. */
#include "job.h"

static struct divisor make_divisor(uint32_t value)
{
    return (struct divisor){value, UINT32_MAX / value + 1};
}

/* How far past a boundary `start` can lie, after any number of the steps ORed into `steps`. */
static size_t worst_misalignment(const char *start, size_t steps, size_t boundary)
{
    size_t fixed = common_power(steps, boundary);

    return boundary - fixed + ((uintptr_t)start & (fixed - 1));
}

static size_t source_misalignment(const struct job *job, struct extent tile)
{
    size_t next_tile = tile.cols < job->cols ? tile.cols * job->element_size : 0;

    return worst_misalignment(job->src.start, job->src.pitch | job->src.stride | next_tile,
                              VECTOR_BYTES);
}

static size_t column_misalignment(const struct job *job, size_t boundary)
{
    return worst_misalignment(job->dst.start, job->dst.pitch | job->dst.stride, boundary);
}

/* In place, a tile must write exactly the rows that its mirror image has read. */
static bool shifts_segments(const struct job *job, struct extent tile)
{
    return tile.rows < job->rows && !is_in_place(job);
}

static bool is_paired(const struct job *job, struct extent tile)
{
    return tile.rows < job->rows && is_in_place(job);
}

size_t hipsi_halo_rows(const struct job *job, size_t alignment)
{
    return column_misalignment(job, alignment) / job->element_size;
}

static size_t halo_rows(const struct job *job, const struct tile_choice *choice)
{
    return shifts_segments(job, choice->tile) ? hipsi_halo_rows(job, choice->alignment) : 0;
}

/*
 * The least pitch that keeps the source's alignment and gives no vector to two rows. Rows that lie
 * closer than that are loaded as one, except for the strips kernel, which swizzles each by itself.
 */
static size_t shared_pitch(const struct job *job, const struct tile_choice *choice)
{
    size_t least = choice->tile.cols * job->element_size + source_misalignment(job, choice->tile);

    if (job->src.pitch <= least && choice->kernel != STRIPS_KERNEL)
        return job->src.pitch;
    return least + (job->src.pitch - least) % VECTOR_BYTES;
}

static size_t loaded_bytes(const struct job *job, const struct tile_choice *choice)
{
    struct extent tile = choice->tile;
    size_t rows = (size_t)tile.rows * tile.batch + halo_rows(job, choice);

    return source_misalignment(job, tile) + (rows - 1) * shared_pitch(job, choice) +
           tile.cols * job->element_size;
}

static void plan_columns(const struct job *job, const struct tile_choice *choice,
                         struct tile_plan *plan)
{
    size_t bytes = choice->tile.rows * job->element_size;

    if (shifts_segments(job, choice->tile)) {
        plan->alignment_mask = choice->alignment - 1;
    } else {
        plan->alignment_mask = VECTOR_BYTES - 1;
        bytes += column_misalignment(job, VECTOR_BYTES);
    }
    plan->segment = make_divisor(larger(2, divide_up(bytes, VECTOR_BYTES)));
}

/* Only whole sets of `repeat` threads store. Adds a wave if that would leave a third of them idle.
 */
static void plan_storing_threads(struct tile_plan *plan, size_t repeat)
{
    size_t threads = larger(plan->threads, round_up(repeat, WAVE_THREADS));

    if (3 * (threads % repeat) >= threads && round_up(threads, repeat) <= threads + WAVE_THREADS &&
        threads + WAVE_THREADS <= MAX_THREADS)
        threads += WAVE_THREADS;
    plan->threads = threads;
    plan->run.threads = round_down(threads, repeat);
}

/* Takes the longest pattern that a block can repeat, so that seams are rare. */
static void plan_period(struct tile_plan *plan, size_t element_size)
{
    struct run *run = &plan->run;
    size_t most_threads = smaller(MAX_THREADS, plan->threads + WAVE_THREADS);

    if (repeat_vectors(run->matrix.value, element_size) <= most_threads) {
        run->period = run->matrix;
        run->seam = make_divisor(run->matrix.value * plan->tiling.tile.batch);
    } else if (repeat_vectors(run->column.value, element_size) <= most_threads) {
        run->period = run->column;
        run->seam = run->matrix;
    } else {
        run->period = make_divisor(VECTOR_BYTES);
        run->seam = run->column;
    }
    plan_storing_threads(plan, repeat_vectors(run->period.value, element_size));
}

/* Sixteen columns of bytes make as many vectors as there are rows. */
static void plan_strips(struct tile_plan *plan)
{
    size_t rows = plan->tiling.tile.rows;

    plan_storing_threads(plan, rows);
    plan->run.strip_cols = plan->run.threads / rows * VECTOR_BYTES;
    plan->run.seam = plan->run.matrix;
}

static void plan_run(struct tile_plan *plan, size_t element_size)
{
    struct extent tile = plan->tiling.tile;
    uint32_t column_bytes = tile.rows * plan->pitch.value;

    plan->alignment_mask = CACHE_LINE_BYTES - 1;
    plan->run.column = make_divisor(tile.rows);
    plan->run.matrix = make_divisor(tile.rows * tile.cols);
    plan->run.column_jump = element_size - column_bytes;
    plan->run.matrix_jump = column_bytes - tile.cols * element_size;
    if (plan->kernel == STRIPS_KERNEL)
        plan_strips(plan);
    else
        plan_period(plan, element_size);
}

static struct launch_size tile_launch(const struct tile_plan *plan)
{
    struct extent job = plan->tiling.job, tile = plan->tiling.tile;
    uint32_t down = divide_up(job.rows + plan->halo, tile.rows);
    uint32_t across = divide_up(job.cols, tile.cols);
    uint32_t tiles = plan->paired ? 2 : 1;

    return (struct launch_size){
        .blocks = {plan->walk_across ? across : down, plan->walk_across ? down : across,
                   divide_up(job.batch, tile.batch)},
        .threads = {plan->threads, tiles, 1},
        .shared_bytes = tiles * plan->shared_bytes,
    };
}

bool hipsi_plan_tiles(const struct job *job, const struct tile_choice *choice,
                      struct tile_plan *plan, struct launch_size *size)
{
    size_t loaded = loaded_bytes(job, choice), pitch = shared_pitch(job, choice);

    *plan = (struct tile_plan){
        .tiling = make_tiling(job, choice->tile),
        .row_gap = job->src.pitch - pitch,
        .pitch = make_divisor(pitch),
        .threads = round_up(divide_up(loaded, (size_t)choice->loads * VECTOR_BYTES), WAVE_THREADS),
        .halo = halo_rows(job, choice),
        .walk_across = choice->walk_across,
        .paired = is_paired(job, choice->tile),
        .ragged = (row_starts(&job->dst) | job->rows * job->element_size) % VECTOR_BYTES != 0,
        .kernel = choice->kernel,
    };
    if (plan->kernel == COLUMNS_KERNEL)
        plan_columns(job, choice, plan);
    else
        plan_run(plan, job->element_size);

    bool spreads_well = hipsi_choose_swizzle(plan, job->element_size);
    size_t padding = plan->kernel == STRIPS_KERNEL ? multiply_high(loaded, plan->swizzle.scale) : 0;
    plan->shared_bytes = round_up(loaded + padding, BANK_ROW_BYTES);
    *size = tile_launch(plan);
    return spreads_well;
}
