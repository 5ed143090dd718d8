/* SPDX-License-Identifier: MIT */
/*
 * Chooses a tile. It should read and write long stretches of memory, give every thread a full
 * share of vectors, and leave room for several blocks on a compute unit. The figures come from
 * sweeps on an H100; hardware.h keeps the result within what each platform has.
 */
#include "job.h"

/* How many threads a block aims for, and how many vectors each of them loads. */
struct block {
    size_t threads, loads;
};

/* Small elements take more set-up, so their threads are fewer and do more. */
static const struct habits {
    struct block run;      /* for whole matrices or whole columns */
    struct block narrow;   /* for whole rows */
    struct block general;  /* for neither */
    size_t segment_bytes;  /* the height of a general tile */
    size_t longest_column; /* in bytes, that a tile takes whole */
} habits_by_size[] = {
    {{128, 6}, {128, 4}, {256, 6}, 96, MAX_RUN_ROWS_OF_BYTES}, /* 1 byte */
    {{192, 4}, {256, 4}, {256, 5}, 128, 850},                  /* 2 */
    {{256, 3}, {384, 3}, {384, 4}, 384, 850},                  /* 4 */
    {{384, 3}, {384, 3}, {320, 3}, 512, 1100},                 /* 8 */
    {{384, 3}, {384, 3}, {320, 3}, 512, 1100},                 /* 16 */
};

enum {
    MIB = 1 << 20,
    /* Full-sized tiles would leave compute units idle on a smaller job. */
    SMALL_JOB_BYTES = 12 * MIB,
    SMALL_JOB_THREADS = 192,
    /* Narrower tiles waste too much on the vectors that their rows only touch. */
    MIN_WIDTH_BYTES = 40,
    /* The most that a row gains in shared memory: misalignment, and rounding up to its pitch. */
    ROW_SLACK_BYTES = 2 * (VECTOR_BYTES - 1),
    /* Long columns get a larger block, so that their rows are not cut too short. */
    LONG_COLUMN_BYTES = 200,
    LONG_COLUMN_THREADS = 320,
    MIN_STRIPS_MATRIX_BYTES = 2000,
    USUAL_STRIPS_THREADS = 150,
    MAX_STRIPS_THREADS = 512,
    /* Blocks walk down the matrix, so that writes follow one another, unless rows are this short.
     */
    ACROSS_COLS = 2048
};

static struct block fit_to_job(struct block block, const struct job *job)
{
    size_t bytes = job_bytes(job);

    if (bytes >= SMALL_JOB_BYTES)
        return block;
    return (struct block){smaller(block.threads, SMALL_JOB_THREADS),
                          smaller(block.loads, 2 + (bytes > MIB) + (bytes > 3 * (size_t)MIB))};
}

/* Makes the threads a multiple of `repeat`, if that is not far off. */
static struct block fit_to_repeat(struct block block, size_t repeat)
{
    size_t threads = larger(repeat, round_down(block.threads + repeat / 2, repeat));

    if (repeat <= 2 * block.threads && threads <= MAX_THREADS - WAVE_THREADS)
        block.threads = threads;
    return block;
}

/* The bytes of tile that a block can hold, leaving room for misalignment and rounding. */
static size_t capacity(struct block block)
{
    return smaller(block.threads * block.loads * VECTOR_BYTES,
                   MAX_SHARED_BYTES - 2 * BANK_ROW_BYTES);
}

/* At least the shared pitch of a tile that holds whole rows. */
static size_t whole_row_pitch(const struct job *job)
{
    return smaller(job->src.pitch, job->cols * job->element_size + ROW_SLACK_BYTES);
}

/* Cuts `bytes` into equal parts of at most `most`, each a multiple of `step`. Returns their size.
 */
static size_t even_part(size_t bytes, size_t most, size_t step)
{
    /* With many parts, a short last one matters less than whole cache lines do. */
    if (step >= SECTOR_BYTES && most >= 2 * (size_t)CACHE_LINE_BYTES && bytes >= 8 * most)
        step = CACHE_LINE_BYTES;

    size_t parts = divide_up(bytes, larger(step, round_down(most, step)));
    return round_up(divide_up(bytes, parts), step);
}

/* The columns of a tile that has `pitch` bytes of shared memory for each row. 0 if too few. */
static size_t fitting_cols(const struct job *job, size_t pitch)
{
    size_t size = job->element_size, row_bytes = job->cols * size;
    size_t step = common_power(row_starts(&job->src), SECTOR_BYTES);

    if (pitch < MIN_WIDTH_BYTES + VECTOR_BYTES - 1)
        return 0;

    size_t width = pitch - (pitch - job->src.pitch) % VECTOR_BYTES;
    if (step < VECTOR_BYTES) {
        /* Rows are misaligned anyway, so any width will do. */
        width -= VECTOR_BYTES - size;
        step = size;
    }
    if (width >= row_bytes)
        return job->cols;
    return even_part(row_bytes, width, step <= width ? step : VECTOR_BYTES) / size;
}

static bool choose_strips(const struct job *job, struct tile_choice *choice)
{
    size_t rows = job->rows;

    if (job->element_size != 1 || rows < VECTOR_BYTES || rows > MAX_STRIPS_THREADS ||
        job->cols < MIN_WIDTH_BYTES || rows * job->cols < MIN_STRIPS_MATRIX_BYTES)
        return false;

    /* Each team of `rows` threads stores sixteen columns at a time. */
    size_t teams =
        larger(2 * rows <= MAX_STRIPS_THREADS ? 2 : 1, (USUAL_STRIPS_THREADS + rows / 2) / rows);
    struct block block = {round_up(teams * rows, WAVE_THREADS),
                          fit_to_job((struct block){0, STRIP_LOADS}, job).loads};
    size_t pitch = smaller(capacity(block) / rows, (teams * block.loads + 1) * VECTOR_BYTES - 1);
    size_t padded_pitch = (MAX_SHARED_BYTES - BANK_ROW_BYTES) / rows - BANK_BYTES;
    size_t cols = fitting_cols(job, smaller(pitch, padded_pitch));

    *choice = (struct tile_choice){STRIPS_KERNEL, {rows, cols, 1}, block.loads, 0, true};
    return cols > 0;
}

static bool choose_matrices(const struct job *job, struct block block, struct tile_choice *choice)
{
    size_t repeat = repeat_vectors(job->rows * job->cols, job->element_size);

    if (repeat > 2 * block.threads)
        repeat = repeat_vectors(job->rows, job->element_size);

    size_t fitting = capacity(fit_to_repeat(block, repeat)) / (job->rows * whole_row_pitch(job));
    size_t batch = smaller(fitting, matrices_adjoin(job) ? job->batch : 1);

    *choice = (struct tile_choice){RUN_KERNEL, {job->rows, job->cols, batch}, block.loads, 0, true};
    return batch > 0;
}

static bool choose_whole_columns(const struct job *job, const struct habits *habits,
                                 struct tile_choice *choice)
{
    size_t column_bytes = job->rows * job->element_size;
    struct block block = habits->run;

    if (column_bytes > habits->longest_column)
        return false;
    if (column_bytes >= LONG_COLUMN_BYTES)
        block = (struct block){LONG_COLUMN_THREADS, MAX_LOADS(job->element_size)};
    block = fit_to_repeat(fit_to_job(block, job), repeat_vectors(job->rows, job->element_size));
    block.threads = round_up(block.threads, WAVE_THREADS);

    size_t cols = fitting_cols(job, capacity(block) / job->rows);
    *choice = (struct tile_choice){RUN_KERNEL, {job->rows, cols, 1}, block.loads, 0, true};
    return cols > 0;
}

/* Gives a tile at most `most_bytes` of each column. Returns the rows it holds with its halo. */
static size_t choose_rows(const struct job *job, size_t most_bytes, struct tile_choice *choice)
{
    /* A halo is nearly as high as the alignment, so short segments may settle for less. */
    size_t alignment = most_bytes >= 3 * (size_t)SECTOR_BYTES ? SECTOR_BYTES : 2 * VECTOR_BYTES;
    size_t size = job->element_size, halo = hipsi_halo_rows(job, alignment);
    size_t rows = even_part((job->rows + halo) * size, most_bytes, alignment) / size;

    choice->alignment = alignment;
    choice->tile.rows = smaller(rows, job->rows);
    return rows < job->rows ? rows + halo : job->rows;
}

static bool choose_whole_rows(const struct job *job, const struct habits *habits,
                              struct block block, struct tile_choice *choice)
{
    size_t size = job->element_size, halo = hipsi_halo_rows(job, SECTOR_BYTES);

    block = fit_to_job(block, job);
    size_t rows = capacity(block) / whole_row_pitch(job);
    if (rows * size < smaller(habits->segment_bytes, 2 * (size_t)CACHE_LINE_BYTES) + halo * size)
        return false;

    *choice = (struct tile_choice){COLUMNS_KERNEL, {0, job->cols, 1}, block.loads, 0, false};
    choose_rows(job, (rows - halo) * size, choice);
    return true;
}

static struct tile_choice choose_general(const struct job *job, const struct habits *habits)
{
    size_t size = job->element_size, bytes = job_bytes(job), line = CACHE_LINE_BYTES / size;
    size_t height = bytes >= SMALL_JOB_BYTES       ? habits->segment_bytes
                    : bytes >= SMALL_JOB_BYTES / 2 ? CACHE_LINE_BYTES
                                                   : CACHE_LINE_BYTES / 2;
    struct block block = fit_to_job(habits->general, job);
    struct tile_choice choice = {.kernel = COLUMNS_KERNEL, .tile.batch = 1, .loads = block.loads};
    size_t cols = fitting_cols(job, capacity(block) / choose_rows(job, height, &choice));

    if (row_starts(&job->src) % SECTOR_BYTES == 0 && cols > line && job->cols >= 4 * cols)
        cols = round_down(cols, line);
    choice.tile.cols = cols;
    choice.walk_across = cols < job->cols && job->cols <= ACROSS_COLS;
    return choice;
}

/* Square tiles, two to a block, with sides of whole vectors. */
static struct tile_choice choose_in_place(const struct job *job)
{
    size_t size = job->element_size, step = 2 * (size_t)VECTOR_BYTES;
    size_t side = smaller(CACHE_LINE_BYTES, 4 * (size_t)CACHE_LINE_BYTES / size);
    struct block block = {MAX_THREADS - 2 * WAVE_THREADS, MAX_LOADS(size)};

    while (2 * side * (side * size + ROW_SLACK_BYTES) > capacity(block))
        side -= step / size;
    side = smaller(even_part(job->rows * size, side * size, step) / size, job->rows);
    return (struct tile_choice){COLUMNS_KERNEL, {side, side, 1}, block.loads, 0, false};
}

struct tile_choice hipsi_choose_tile(const struct job *job, bool allow_strips)
{
    const struct habits *habits = &habits_by_size[__builtin_ctzl(job->element_size)];
    bool packed = columns_adjoin(job);
    struct tile_choice choice;

    if (allow_strips && packed && !is_in_place(job) && choose_strips(job, &choice))
        return choice;
    if (packed && choose_matrices(job, fit_to_job(habits->run, job), &choice))
        return choice;
    if (is_in_place(job))
        return choose_in_place(job);
    if (packed && choose_whole_columns(job, habits, &choice))
        return choice;
    if (choose_whole_rows(job, habits, habits->narrow, &choice) ||
        choose_whole_rows(job, habits, habits->general, &choice))
        return choice;
    return choose_general(job, habits);
}
