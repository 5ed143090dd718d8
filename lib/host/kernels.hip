/* SPDX-License-Identifier: MIT */
/* All kernels are compiled here, so that HIP's headers are parsed once for each target. */
#include "kernels.h"
#include "kernels/array.h"
#include "kernels/columns.h"
#include "kernels/direct.h"
#include "kernels/run.h"

struct transposers {
    const void *columns, *run, *by_element, *by_patch;
};

template <typename T> static transposers transposers_of(void)
{
    return {(const void *)transpose_columns<T>, (const void *)transpose_run<T>,
            (const void *)transpose_direct<T, 1, 1>,
            (const void *)transpose_direct<T, PATCH_ROWS(sizeof(T)), PATCH_COLS(sizeof(T))>};
}

static transposers transposers_for(size_t element_size)
{
    switch (element_size) {
    case 1:
        return transposers_of<uint8_t>();
    case 2:
        return transposers_of<uint16_t>();
    case 4:
        return transposers_of<uint32_t>();
    case 8:
        return transposers_of<uint64_t>();
    default:
        return transposers_of<vector>();
    }
}

static hipError_t launch(const void *kernel, const void *argument, const launch_size *size,
                         hipStream_t stream)
{
    const dim3 blocks(size->blocks[0], size->blocks[1], size->blocks[2]);
    const dim3 threads(size->threads[0], size->threads[1], size->threads[2]);
    void *arguments[] = {(void *)argument};

    return hipLaunchKernel(kernel, blocks, threads, arguments, size->shared_bytes, stream);
}

hipError_t hipsi_launch_array(const array_plan *plan, bool square, const launch_size *size,
                              hipStream_t stream)
{
    const void *kernel =
        square ? (const void *)map_array<uint32_t, true> : (const void *)map_array<uint8_t, false>;

    return launch(kernel, plan, size, stream);
}

hipError_t hipsi_launch_direct(const tiling *tiling, size_t element_size, bool patches,
                               const launch_size *size, hipStream_t stream)
{
    const transposers kernels = transposers_for(element_size);

    return launch(patches ? kernels.by_patch : kernels.by_element, tiling, size, stream);
}

hipError_t hipsi_launch_tiled(const tile_plan *plan, size_t element_size, const launch_size *size,
                              hipStream_t stream)
{
    const transposers kernels = transposers_for(element_size);
    const void *kernel = plan->kernel == COLUMNS_KERNEL ? kernels.columns
                         : plan->kernel == RUN_KERNEL   ? kernels.run
                                                        : (const void *)transpose_strips;

    return launch(kernel, plan, size, stream);
}
