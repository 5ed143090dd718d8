/* SPDX-License-Identifier: MIT */
/* Picks the kernel for a job, and splits a job that one launch cannot hold. */
#include "job.h"
#include "kernels.h"

enum {
    /* Up to these sizes, a short path to the first store matters more than wide accesses. */
    DIRECT_ELEMENTS = 1 << 17,
    DIRECT_PATCH_BYTES = 16 << 20,
    /* A patch is worth it on sides of this length. */
    MIN_PATCH_SIDE_BYTES = 64,
    /* A tile of one matrix, or a segment of one column, is not worth it below these. */
    MIN_TILE_BYTES = 2048,
    MIN_SEGMENT_BYTES = 32,
    /* A job is split at a multiple of this many elements, which keeps its halves aligned. */
    SPLIT_STEP = CACHE_LINE_BYTES
};

/* A packed row or column lies in memory just as its transpose does. */
static bool is_copy(const struct job *job)
{
    size_t size = job->element_size, bytes = job->rows * job->cols * size;
    bool adjoining = job->batch == 1 || (job->src.stride == bytes && job->dst.stride == bytes);

    return adjoining && ((job->rows == 1 && (job->cols == 1 || job->dst.pitch == size)) ||
                         (job->cols == 1 && job->src.pitch == size));
}

static bool suits_direct(const struct job *job, bool patches)
{
    size_t size = job->element_size, elements = job->rows * job->cols;
    size_t short_side = smaller(job->rows, job->cols);

    if (short_side == 1 || elements * job->batch <= DIRECT_ELEMENTS)
        return true;
    if (patches && short_side * size >= MIN_PATCH_SIDE_BYTES &&
        job_bytes(job) <= DIRECT_PATCH_BYTES)
        return true;
    if (!columns_adjoin(job) && job->rows * size < MIN_SEGMENT_BYTES)
        return true;
    return !matrices_adjoin(job) && elements * size < MIN_TILE_BYTES;
}

static bool fits_one_launch(const struct launch_size *size)
{
    return size->blocks[0] <= MAX_BLOCKS_X && size->blocks[1] <= MAX_BLOCKS_YZ &&
           size->blocks[2] <= MAX_BLOCKS_YZ;
}

/* Leaves about half of *first, and gives the rest to *second. Returns where that starts. */
static size_t halve(size_t *first, size_t *second)
{
    *first = round_up(*first / 2, SPLIT_STEP);
    *second -= *first;
    return *first;
}

/* Halves the dimension that has the most tiles. */
static hipError_t run_halves(struct job first, struct extent tile, hipStream_t stream)
{
    size_t down = first.rows / tile.rows, across = first.cols / tile.cols;
    size_t size = first.element_size, deep = first.batch / tile.batch;
    struct job second = first;

    if (is_in_place(&first) || deep >= larger(down, across)) {
        size_t matrix = halve(&first.batch, &second.batch);
        second.src.start += matrix * first.src.stride;
        second.dst.start += matrix * first.dst.stride;
    } else if (down >= across) {
        size_t row = halve(&first.rows, &second.rows);
        second.src.start += row * first.src.pitch;
        second.dst.start += row * size;
    } else {
        size_t col = halve(&first.cols, &second.cols);
        second.src.start += col * size;
        second.dst.start += col * first.dst.pitch;
    }

    hipError_t error = hipsi_run_job(first, stream);
    return error == hipSuccess ? hipsi_run_job(second, stream) : error;
}

static hipError_t run_direct(const struct job *job, bool patches, hipStream_t stream)
{
    struct tiling tiling;
    struct launch_size size;

    hipsi_plan_direct(job, patches, &tiling, &size);
    if (!fits_one_launch(&size))
        return run_halves(*job, tiling.tile, stream);
    return hipsi_launch_direct(&tiling, job->element_size, patches, &size, stream);
}

static hipError_t run_tiled(const struct job *job, hipStream_t stream)
{
    struct tile_choice choice = hipsi_choose_tile(job, true);
    struct tile_plan plan;
    struct launch_size size;

    if (!hipsi_plan_tiles(job, &choice, &plan, &size) && job->rows <= MAX_RUN_ROWS_OF_BYTES) {
        choice = hipsi_choose_tile(job, false);
        hipsi_plan_tiles(job, &choice, &plan, &size);
    }
    if (!fits_one_launch(&size))
        return run_halves(*job, choice.tile, stream);
    return hipsi_launch_tiled(&plan, job->element_size, &size, stream);
}

hipError_t hipsi_run_job(struct job job, hipStream_t stream)
{
    /* The kernels count rows, columns and matrices in 32 bits. */
    if (larger(job.batch, larger(job.rows, job.cols)) > INT32_MAX)
        return run_halves(job, (struct extent){1, 1, 1}, stream);
    if (is_in_place(&job))
        return job.rows == 1 ? hipSuccess : run_tiled(&job, stream);
    if (is_copy(&job))
        return hipsi_run_array(job.dst.start, job.src.start, job_bytes(&job), false, stream);

    bool patches = hipsi_patches_fit(&job);
    return suits_direct(&job, patches) ? run_direct(&job, patches, stream)
                                       : run_tiled(&job, stream);
}
