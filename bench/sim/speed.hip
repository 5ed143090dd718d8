/* Times kernels against a plain loop on one host thread, and checks that both agree.
 * Run it under hip-sim. Each time is the best of several, and a kernel's includes its launch. */
#include <hip/hip_runtime.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

extern "C" {
#include "sample.h"
}

enum {
    COUNT = 1 << 20,
    SIDE = 1024,
    PRODUCT_SIDE = 256,
    BLOCK = 256,
    TILE = 16,
    REPEATS = 15,
    TINY_LAUNCHES = 10000,
};

#define PLAIN_LOOP __attribute__((noinline)) static void

__global__ void axpy(float *out, const float *x, const float *y, unsigned count)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = 3 * x[i] + y[i];
}

PLAIN_LOOP axpy_loop(float *out, const float *x, const float *y)
{
    for (unsigned i = 0; i < COUNT; i++)
        out[i] = 3 * x[i] + y[i];
}

__global__ void transpose(float *out, const float *in, unsigned side)
{
    __shared__ float tile[TILE][TILE + 1];
    unsigned x = blockIdx.x * TILE, y = blockIdx.y * TILE;
    tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * side + x + threadIdx.x];
    __syncthreads();
    out[(x + threadIdx.y) * side + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

PLAIN_LOOP transpose_loop(float *out, const float *in, const float *)
{
    for (unsigned y = 0; y < SIDE; y++)
        for (unsigned x = 0; x < SIDE; x++)
            out[x * SIDE + y] = in[y * SIDE + x];
}

__global__ void reduce(float *out, const float *in, unsigned count)
{
    __shared__ float sums[BLOCK];
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[threadIdx.x] = i < count ? in[i] : 0;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

PLAIN_LOOP reduce_loop(float *out, const float *in, const float *)
{
    for (unsigned block = 0; block < COUNT / BLOCK; block++) {
        float sum = 0;
        for (unsigned i = 0; i < BLOCK; i++)
            sum += in[block * BLOCK + i];
        out[block] = sum;
    }
}

__global__ void multiply(float *out, const float *a, const float *b, unsigned side)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    unsigned x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (unsigned first = 0; first < side; first += TILE) {
        a_tile[threadIdx.y][threadIdx.x] = a[y * side + first + threadIdx.x];
        b_tile[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * side + x];
        __syncthreads();
        for (unsigned k = 0; k < TILE; k++)
            sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
        __syncthreads();
    }
    out[y * side + x] = sum;
}

PLAIN_LOOP multiply_loop(float *out, const float *a, const float *b)
{
    for (unsigned y = 0; y < PRODUCT_SIDE; y++) {
        for (unsigned x = 0; x < PRODUCT_SIDE; x++) {
            float sum = 0;
            for (unsigned k = 0; k < PRODUCT_SIDE; k++)
                sum += a[y * PRODUCT_SIDE + k] * b[k * PRODUCT_SIDE + x];
            out[y * PRODUCT_SIDE + x] = sum;
        }
    }
}

__global__ void histogram(float *out, const float *in)
{
    atomicAdd(reinterpret_cast<int *>(out) + int(in[blockIdx.x * blockDim.x + threadIdx.x]) + 8, 1);
}

PLAIN_LOOP histogram_loop(float *out, const float *in, const float *)
{
    int *bins = reinterpret_cast<int *>(out);
    for (unsigned i = 0; i < COUNT; i++)
        bins[int(in[i]) + 8]++;
}

/* These are applied to each element, on either side. */
using function = float(const float *x, const float *y, unsigned i);
#define ELEMENTWISE(name)                                                                          \
    __host__ __device__ static float name(const float *x, [[maybe_unused]] const float *y,         \
                                          unsigned i)

ELEMENTWISE(stencil)
{
    return x[(i - 1) % COUNT] + x[(i + 1) % COUNT] + x[(i - SIDE) % COUNT] + x[(i + SIDE) % COUNT];
}

ELEMENTWISE(math_library)
{
    return expf(x[i] / 4) * sinf(y[i]) / sqrtf(x[i] * x[i] + 1);
}

ELEMENTWISE(doubles)
{
    return float(log(double(x[i]) + 9) / (double(y[i]) + 8.5));
}

ELEMENTWISE(hash)
{
    uint64_t bits = i + uint64_t(x[i] + 8);
    for (int round = 0; round < 8; round++)
        bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
    return float(bits % 1000);
}

ELEMENTWISE(divergent)
{
    unsigned steps = 0;
    for (unsigned n = i % 1000 + unsigned(x[i] + 9); n != 1 && steps < 40; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return float(steps);
}

template <function F> __global__ void apply(float *out, const float *x, const float *y)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = F(x, y, i);
}

template <function F> PLAIN_LOOP apply_loop(float *out, const float *x, const float *y)
{
    for (unsigned i = 0; i < COUNT; i++)
        out[i] = F(x, y, i);
}

static const size_t bytes = COUNT * sizeof(float);
static float *host_x, *host_y, *host_out, *x, *y, *out;

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return double(now.tv_sec) + double(now.tv_nsec) * 1e-9;
}

template <typename F> static double best_seconds(F work, int repeats = REPEATS)
{
    double best = INFINITY;
    for (int i = 0; i < repeats; i++) {
        double start = seconds_on(CLOCK_MONOTONIC);
        work();
        HIP_CHECK(hipDeviceSynchronize());
        best = fmin(best, seconds_on(CLOCK_MONOTONIC) - start);
    }
    return best;
}

/* Returns how many times as long the kernel takes. */
template <typename F>
static double compare(const char *name, void loop(float *, const float *, const float *), F launch)
{
    memset(host_out, 0, bytes);
    HIP_CHECK(hipMemset(out, 0, bytes));
    double plain = best_seconds([&] { loop(host_out, host_x, host_y); });
    double kernel = best_seconds(launch);

    float *actual = static_cast<float *>(copy_to_host(out, bytes));
    size_t errors = 0;
    for (unsigned i = 0; i < COUNT; i++)
        errors += !(fabsf(actual[i] - host_out[i]) <= 1e-5F * fabsf(host_out[i]));
    free(actual);
    expect_no_errors(errors, "%-12s kernel %7.2f ms, loop %7.2f ms, ratio %5.2f", name,
                     kernel * 1e3, plain * 1e3, kernel / plain);
    return kernel / plain;
}

#define COMPARE_ELEMENTWISE(name)                                                                  \
    compare(#name, apply_loop<name>, [] { apply<name><<<COUNT / BLOCK, BLOCK>>>(out, x, y); })

static void time_kernels()
{
    const dim3 tile(TILE, TILE), tiles(SIDE / TILE, SIDE / TILE);
    const dim3 product_tiles(PRODUCT_SIDE / TILE, PRODUCT_SIDE / TILE);
    double product = 1;
    product *= compare("axpy", axpy_loop, [] { axpy<<<COUNT / BLOCK, BLOCK>>>(out, x, y, COUNT); });
    product *=
        compare("transpose", transpose_loop, [&] { transpose<<<tiles, tile>>>(out, x, SIDE); });
    product *=
        compare("reduction", reduce_loop, [] { reduce<<<COUNT / BLOCK, BLOCK>>>(out, x, COUNT); });
    product *= compare("product", multiply_loop,
                       [&] { multiply<<<product_tiles, tile>>>(out, x, y, PRODUCT_SIDE); });
    tap_comment("geometric mean of these four ratios: %.2f", pow(product, 0.25));

    compare("histogram", histogram_loop, [] { histogram<<<COUNT / BLOCK, BLOCK>>>(out, x); });
    COMPARE_ELEMENTWISE(stencil);
    COMPARE_ELEMENTWISE(math_library);
    COMPARE_ELEMENTWISE(doubles);
    COMPARE_ELEMENTWISE(hash);
    COMPARE_ELEMENTWISE(divergent);
}

static void time_launches()
{
    for (bool waits : {false, true}) {
        auto launch_all = [&] {
            for (int i = 0; i < TINY_LAUNCHES; i++) {
                axpy<<<1, 64>>>(out, x, y, 64);
                if (waits)
                    HIP_CHECK(hipDeviceSynchronize());
            }
        };
        tap_comment("a tiny launch%s: %.1f us", waits ? " and its wait" : "",
                    best_seconds(launch_all, 3) / TINY_LAUNCHES * 1e6);
    }
}

static void time_growth()
{
    for (unsigned blocks = 10000; blocks <= 1000000; blocks *= 10) {
        double seconds = best_seconds([&] { axpy<<<blocks, BLOCK>>>(out, x, y, 0); }, 3);
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        tap_comment("%7u blocks with no data: %6.1f ms, peak memory %ld MiB", blocks, seconds * 1e3,
                    usage.ru_maxrss / 1024);
    }
}

static void time_idling()
{
    sleep(1);
    double start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    sleep(1);
    tap_comment("idle: %.2f%% of a core", (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start) * 100);
}

int main(int argc, char **argv)
{
    static struct sample sample;
    sample.purpose = "Times kernels against plain loops.";
    sample_start(argc, argv, &sample);
    host_x = seeded_floats(COUNT, -8, 8);
    host_y = seeded_floats(COUNT, -8, 8);
    host_out = static_cast<float *>(host_buffer(bytes));
    x = static_cast<float *>(copy_to_device(host_x, bytes));
    y = static_cast<float *>(copy_to_device(host_y, bytes));
    out = static_cast<float *>(device_buffer(bytes));

    time_kernels();
    time_launches();
    time_growth();
    time_idling();
    return sample_finish();
}
