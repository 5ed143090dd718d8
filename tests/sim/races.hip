/* Usage: races bug|fixed
 * Runs kernels with a planted race, or their mended twins, and names each on stderr first. A case
 * that takes no bug only looks like a race. */
#include "cases.h"

enum {
    THREADS = 128,
    BLOCKS = 4,
    ALL = THREADS * BLOCKS,
};

typedef unsigned quad __attribute__((ext_vector_type(4)));

#define THREAD int(__builtin_amdgcn_workitem_id_x())
#define BLOCK int(__builtin_amdgcn_workgroup_id_x())
#define RELEASE() __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent")
#define ACQUIRE() __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent")
#define LOAD(pointer) __hip_atomic_load(pointer, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)
#define STORE(pointer, value)                                                                      \
    __hip_atomic_store(pointer, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)
#define ADD(pointer, value)                                                                        \
    __hip_atomic_fetch_add(pointer, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)

/* Each kernel gets three arrays of zeros. */
#define KERNEL(name)                                                                               \
    __global__ void name([[maybe_unused]] T *data, [[maybe_unused]] T *out,                        \
                         [[maybe_unused]] int *flags, bool bug)

/* The step decides whether the reader or the writer runs first. */
template <typename T, int STEP> KERNEL(neighbour_block)
{
    int i = BLOCK * THREADS + THREAD;
    T value = data[THREAD == 5 && bug ? (i + STEP * THREADS + ALL) % ALL : i];
    data[i] = value + T(1);
}

template <typename T, int STEP> KERNEL(neighbour_wave)
{
    data[THREAD] = T(THREAD);
    if (!bug)
        __syncthreads();
    out[THREAD] = data[(THREAD + STEP * 64 + THREADS) % THREADS];
}

template <typename T> KERNEL(two_writers)
{
    if (THREAD == 0)
        *data = T(bug ? BLOCK : 7);
}

template <typename T> KERNEL(interleaved_writers)
{
    data[THREAD * BLOCKS + (bug && BLOCK == 3 ? 0 : BLOCK)] = T(BLOCK);
}

template <typename T, int WRITER> KERNEL(all_read_one_writes)
{
    out[BLOCK * THREADS + THREAD] = data[THREAD % 2];
    if (BLOCK == WRITER && THREAD == 0)
        data[bug ? 0 : 2] = T(1);
}

template <typename T> KERNEL(colliding_lanes)
{
    data[bug ? THREAD / 2 : THREAD] = T(THREAD);
}

template <typename T> KERNEL(count)
{
    if (bug)
        data[THREAD / 64] += 1;
    else
        ADD(data + THREAD / 64, 1);
}

template <typename T> KERNEL(reset_and_count)
{
    if (BLOCK == 2 && THREAD == 0 && bug)
        *data = 0;
    ADD(data, 1);
}

enum missing {
    NO_RELEASE,
    NO_ACQUIRE,
    TOO_LATE,
};

/* At -O0 the compiler waits after every store, which is all that a release takes on most GPUs. */
template <typename T, missing MISSING, int PRODUCER> KERNEL(message)
{
    if (THREAD == 0 && BLOCK == PRODUCER) {
        if (!bug || MISSING != TOO_LATE)
            *data = T(1);
        if (!bug || MISSING != NO_RELEASE)
            RELEASE();
        STORE(flags, 1);
        if (bug && MISSING == TOO_LATE)
            *data = T(1);
    } else if (THREAD == 0) {
        while (!LOAD(flags))
            continue;
        if (!bug || MISSING != NO_ACQUIRE)
            ACQUIRE();
        out[BLOCK] = data[THREAD];
    }
}

template <typename T> KERNEL(lock)
{
    if (THREAD % 64 != 0)
        return;
    int *mutex = flags + (bug ? BLOCK % 2 : 0);
    while (atomicCAS(mutex, 0, 1) != 0)
        continue;
    ACQUIRE();
    *data += 1;
    RELEASE();
    STORE(mutex, 0);
}

template <typename T> KERNEL(last_block)
{
    __shared__ bool is_last;
    data[BLOCK * THREADS + THREAD] = T(THREAD);
    __syncthreads();
    if (THREAD == 0) {
        RELEASE();
        is_last = ADD(flags, 1) == BLOCKS - 1 - bug;
        ACQUIRE();
    }
    __syncthreads();
    for (int block = 0; is_last && block < BLOCKS; block++)
        out[THREAD] += data[block * THREADS + THREAD];
    if (is_last && THREAD == 0 && !bug)
        *flags = 0;
}

/* Each block reads the sums of all before it, but has heard only from the last of them. */
template <typename T> KERNEL(look_back)
{
    if (THREAD != 0)
        return;
    while (BLOCK > 0 && !(bug && BLOCK == 2) && !LOAD(flags + BLOCK - 1))
        continue;
    ACQUIRE();
    T sum = 1;
    for (int block = BLOCK == 2 ? 2 : 0; block < BLOCK; block++)
        sum += data[block];
    data[BLOCK] = sum;
    RELEASE();
    STORE(flags + BLOCK, 1);
}

template <typename T> KERNEL(barrier_of_grid)
{
    for (int round = 1; round <= 4; round++) {
        if (round % 2)
            data[BLOCK * THREADS + THREAD] = T(round);
        else
            out[BLOCK * THREADS + THREAD] = data[(BLOCK + 1) % BLOCKS * THREADS + THREAD];
        __syncthreads();
        if (THREAD == 0) {
            RELEASE();
            ADD(flags, 1);
            while (LOAD(flags) < round * BLOCKS)
                continue;
            if (!bug || round != 3)
                ACQUIRE();
        }
        __syncthreads();
    }
}

template <typename T> KERNEL(shared_colliding_lanes)
{
    __shared__ T cells[THREADS];
    cells[THREAD] = T(0);
    __syncthreads();
    cells[bug ? THREAD / 2 : THREAD] = T(THREAD);
    __syncthreads();
    out[THREAD] = cells[THREAD];
}

/* The value that is there already hides nothing. */
template <typename T, int WRITER> KERNEL(shared_rewrite)
{
    __shared__ T cells[2];
    if (THREAD < 2)
        cells[THREAD] = data[0];
    __syncthreads();
    if (THREAD == WRITER)
        cells[bug] = data[0];
    else if (THREAD == 64 - WRITER)
        *out = cells[1];
}

template <typename T, int WRITER> KERNEL(shared_compare_and_write)
{
    __shared__ T cells[2];
    if (THREAD < 2)
        cells[THREAD] = 0;
    __syncthreads();
    if (THREAD % 64 == 0)
        out[THREAD] = atomicCAS(cells + 1, 0, 1);
    if (THREAD == WRITER)
        cells[bug] = 5;
}

template <typename T> KERNEL(shared_lock)
{
    __shared__ T mutexes[2], total;
    if (THREAD == 0)
        mutexes[0] = mutexes[1] = total = 0;
    __syncthreads();
    if (THREAD % 64 == 0) {
        T *mutex = mutexes + (bug ? THREAD / 64 : 0);
        while (atomicCAS(mutex, 0, 1) != 0)
            continue;
        __threadfence_block();
        total += 1;
        __threadfence_block();
        atomicExch(mutex, 0);
    }
    __syncthreads();
    out[THREAD] = total;
}

template <typename T> KERNEL(shared_agreeing_writers)
{
    __shared__ T cell;
    volatile T *same = &cell;
    *same = T(bug ? THREAD / 64 : 3);
    out[THREAD] = *same;
}

template <typename T>
static void run(const char *name, void (*kernel)(T *, T *, int *, bool), int blocks, bool bug)
{
    static char *memory = allocate<char>(3 * ALL * sizeof(quad));
    check(hipMemset(memory, 0, 3 * ALL * sizeof(quad)));
    fprintf(stderr, "case %s\n", name);
    T *data = reinterpret_cast<T *>(memory);
    kernel<<<blocks, THREADS>>>(data, data + ALL, reinterpret_cast<int *>(data + 2 * ALL), bug);
    check(hipDeviceSynchronize());
}

#define RUN(blocks, ...) run(#__VA_ARGS__, __VA_ARGS__, blocks, bug)

template <typename T> static void run_at_width(bool bug)
{
    RUN(BLOCKS, neighbour_block<T, 1>);
    RUN(1, neighbour_wave<T, 1>);
    RUN(BLOCKS, two_writers<T>);
    RUN(BLOCKS, interleaved_writers<T>);
    RUN(1, colliding_lanes<T>);
    RUN(1, shared_colliding_lanes<T>);
    RUN(1, shared_rewrite<T, 0>);
}

int main(int argc, char **argv)
{
    bool bug = argc == 2 && strcmp(argv[1], "bug") == 0;
    run_at_width<char>(bug);
    run_at_width<int>(bug);
    run_at_width<quad>(bug);
    RUN(BLOCKS, neighbour_block<short, -1>);
    RUN(BLOCKS, all_read_one_writes<long, 0>);
    RUN(BLOCKS, all_read_one_writes<int, BLOCKS - 1>);
    RUN(1, count<int>);
    RUN(BLOCKS, reset_and_count<int>);
#ifdef __OPTIMIZE__
    RUN(2, message<int, NO_RELEASE, 0>);
    RUN(2, message<int, NO_RELEASE, 1>);
#endif
    RUN(2, message<int, NO_ACQUIRE, 0>);
    RUN(2, message<int, TOO_LATE, 0>);
    RUN(2, message<int, TOO_LATE, 1>);
    RUN(BLOCKS, lock<int>);
    RUN(BLOCKS, last_block<int>);
    RUN(BLOCKS, look_back<int>);
    RUN(BLOCKS, barrier_of_grid<int>);
    RUN(1, shared_rewrite<char, 64>);
    RUN(1, shared_compare_and_write<int, 0>);
    RUN(1, shared_compare_and_write<int, 64>);
    RUN(1, shared_lock<int>);
    RUN(1, shared_agreeing_writers<int>);
    return 0;
}
