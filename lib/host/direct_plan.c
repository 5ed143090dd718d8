/* SPDX-License-Identifier: MIT */
/* Lays out the blocks of the direct kernel. */
#include "job.h"

enum {
    /* A wave then reads and writes whole sectors, as far as its patches allow. */
    THREADS_ACROSS = 8
};

bool hipsi_patches_fit(const struct job *job)
{
    size_t size = job->element_size;

    return (row_starts(&job->src) | job->cols * size) % (PATCH_COLS(size) * size) == 0 &&
           (row_starts(&job->dst) | job->rows * size) % (PATCH_ROWS(size) * size) == 0;
}

void hipsi_plan_direct(const struct job *job, bool patches, struct tiling *tiling,
                       struct launch_size *size)
{
    size_t patch_rows = patches ? PATCH_ROWS(job->element_size) : 1;
    size_t patch_cols = patches ? PATCH_COLS(job->element_size) : 1;
    size_t rows = job->rows / patch_rows, cols = job->cols / patch_cols;
    size_t threads = patches ? DIRECT_THREADS / 2 : DIRECT_THREADS;

    size_t down = smaller(rows, threads / smaller(cols, THREADS_ACROSS));
    size_t across = smaller(cols, threads / down);
    size_t deep =
        job->batch > 1 ? smaller(smaller(job->batch, MAX_THREADS_Z), threads / (down * across)) : 1;

    *tiling = make_tiling(job, (struct extent){down * patch_rows, across * patch_cols, deep});
    *size = (struct launch_size){
        .blocks = {divide_up(rows, down), divide_up(cols, across), divide_up(job->batch, deep)},
        .threads = {across, down, deep},
    };
}
