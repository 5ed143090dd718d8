/* SPDX-License-Identifier: MIT */
/* A transposition as the caller asked for it, and the steps from there to a launch. */
#ifndef HIPS_JOB_H
#define HIPS_JOB_H

#include <hip-samples/hip-samples.h>
#include <hip/hip_runtime_api.h>

#include "arithmetic.h"
#include "plan.h"

struct job {
    struct matrices dst, src;
    size_t rows, cols, batch, element_size;
};

/* The choices that a plan for a tiled kernel follows from. */
struct tile_choice {
    enum tile_kernel kernel;
    struct extent tile;
    uint32_t loads;     /* vectors a thread, at most */
    uint32_t alignment; /* of segments, where a column spans several tiles */
    bool walk_across;
};

#pragma GCC visibility push(hidden)

/* check.c. For a job that is not empty. */
hips_status hipsi_check_job(const struct job *job);
hips_status hipsi_check_array(const void *start, size_t count, size_t element_size);
bool hipsi_arrays_overlap(const void *a, const void *b, size_t bytes);

/* array.c. For arrays that have been checked. */
hipError_t hipsi_run_array(char *dst, const char *src, size_t bytes, bool square,
                           hipStream_t stream);

/* dispatch.c. For a job that has been checked. */
hipError_t hipsi_run_job(struct job job, hipStream_t stream);

/* direct_plan.c */
bool hipsi_patches_fit(const struct job *job);
void hipsi_plan_direct(const struct job *job, bool patches, struct tiling *tiling,
                       struct launch_size *size);

/* tile_choice.c */
struct tile_choice hipsi_choose_tile(const struct job *job, bool allow_strips);

/* tile_plan.c */
size_t hipsi_halo_rows(const struct job *job, size_t alignment);
/* The plan is always right. Returns false if bank conflicts would make it slow. */
bool hipsi_plan_tiles(const struct job *job, const struct tile_choice *choice,
                      struct tile_plan *plan, struct launch_size *size);

/* swizzle.c. Completes a plan. Returns false if the strips kernel has no good swizzle for it. */
bool hipsi_choose_swizzle(struct tile_plan *plan, size_t element_size);

#pragma GCC visibility pop

/* Up to this height, the run kernel can stand in for the strips kernel. */
#define MAX_RUN_ROWS_OF_BYTES 128

/* The longest side in place, where a job cannot be split between launches. */
#define MAX_IN_PLACE_SIDE 1000000

static inline bool is_in_place(const struct job *job)
{
    return job->dst.start == job->src.start;
}

static inline size_t job_bytes(const struct job *job)
{
    return job->batch * job->rows * job->cols * job->element_size;
}

static inline bool columns_adjoin(const struct job *job)
{
    return job->dst.pitch == job->rows * job->element_size;
}

/* Whether a tile can take several matrices as if they were one tall one. */
static inline bool matrices_adjoin(const struct job *job)
{
    return job->src.stride == job->rows * job->src.pitch && columns_adjoin(job) &&
           job->dst.stride == job->cols * job->dst.pitch;
}

/* Every row starts at a multiple of each power of two that divides the result. */
static inline size_t row_starts(const struct matrices *matrices)
{
    return (uintptr_t)matrices->start | matrices->pitch | matrices->stride;
}

/* After how many vectors a pattern of `elements` repeats. */
static inline size_t repeat_vectors(size_t elements, size_t element_size)
{
    return elements / common_power(elements, VECTOR_BYTES / element_size);
}

static inline struct tiling make_tiling(const struct job *job, struct extent tile)
{
    return (struct tiling){job->dst, job->src, {job->rows, job->cols, job->batch}, tile};
}

#endif
