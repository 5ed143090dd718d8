#include <hip/hip_runtime.h>

#include "graph.h"
#include "launch.h"

#define TILE_SIDE 32
/* Each thread looks after this many distances, one below the other. */
#define STRIP_ROWS 4

struct graph {
    int *distances;
    unsigned vertices;
};

/* Vertices past the last one are connected to nothing. */
static __device__ int distance(struct graph graph, unsigned from, unsigned to)
{
    bool inside = from < graph.vertices && to < graph.vertices;
    return inside ? graph.distances[from * graph.vertices + to] : NO_PATH;
}

/* Writes only what improves, so tiles that are finished can be read by other blocks meanwhile. */
static __device__ void improve(struct graph graph, unsigned from, unsigned to, int candidate)
{
    if (candidate < distance(graph, from, to))
        graph.distances[from * graph.vertices + to] = candidate;
}

static __device__ void load_tile(int tile[TILE_SIDE][TILE_SIDE], struct graph graph,
                                 unsigned tile_row, unsigned tile_col)
{
    unsigned x = threadIdx.x, top = threadIdx.y * STRIP_ROWS;
    for (unsigned i = 0; i < STRIP_ROWS; i++)
        tile[top + i][x] =
            distance(graph, tile_row * TILE_SIDE + top + i, tile_col * TILE_SIDE + x);
}

/* Plain Floyd-Warshall, by one block, among the vertices of the pivot tile. */
static __global__ void solve_pivot(struct graph graph, unsigned pivot)
{
    __shared__ int tile[TILE_SIDE][TILE_SIDE];
    unsigned x = threadIdx.x, top = threadIdx.y * STRIP_ROWS;
    load_tile(tile, graph, pivot, pivot);
    __syncthreads();

    for (unsigned via = 0; via < TILE_SIDE; via++) {
        /* Row and column `via` cannot improve in this step, so no thread writes what another reads.
         */
        for (unsigned y = top; y < top + STRIP_ROWS; y++)
            if (tile[y][via] + tile[via][x] < tile[y][x])
                tile[y][x] = tile[y][via] + tile[via][x];
        __syncthreads();
    }

    for (unsigned y = top; y < top + STRIP_ROWS; y++)
        improve(graph, pivot * TILE_SIDE + y, pivot * TILE_SIDE + x, tile[y][x]);
}

/* Each block tries, for one tile, the paths through each of the pivot tile's vertices. */
static __global__ void try_via_pivot(struct graph graph, unsigned pivot, unsigned first_tile_row,
                                     unsigned first_tile_col)
{
    __shared__ int to_pivot[TILE_SIDE][TILE_SIDE], from_pivot[TILE_SIDE][TILE_SIDE];
    unsigned tile_row = first_tile_row + blockIdx.y, tile_col = first_tile_col + blockIdx.x;
    unsigned x = threadIdx.x, top = threadIdx.y * STRIP_ROWS;
    load_tile(to_pivot, graph, tile_row, pivot);
    load_tile(from_pivot, graph, pivot, tile_col);
    __syncthreads();

    int shortest[STRIP_ROWS];
    for (int i = 0; i < STRIP_ROWS; i++) {
        shortest[i] = NO_PATH;
        for (unsigned via = 0; via < TILE_SIDE; via++)
            shortest[i] = min(shortest[i], to_pivot[top + i][via] + from_pivot[via][x]);
    }
    for (int i = 0; i < STRIP_ROWS; i++)
        improve(graph, tile_row * TILE_SIDE + top + i, tile_col * TILE_SIDE + x, shortest[i]);
}

/* Turns the lengths of edges, none negative, into the lengths of shortest paths. */
extern "C" hipError_t launch_shortest_paths(int *distances, unsigned vertices)
{
    struct graph graph = {distances, vertices};
    unsigned tiles = blocks_for(vertices, TILE_SIDE);
    dim3 block(TILE_SIDE, TILE_SIDE / STRIP_ROWS);

    /* The pivot tile, then its row, then its column, then all. Each needs the ones before. */
    for (unsigned pivot = 0; pivot < tiles; pivot++) {
        solve_pivot<<<1, block>>>(graph, pivot);
        RETURN_IF_ERROR(hipGetLastError());
        try_via_pivot<<<dim3(tiles, 1), block>>>(graph, pivot, pivot, 0);
        RETURN_IF_ERROR(hipGetLastError());
        try_via_pivot<<<dim3(1, tiles), block>>>(graph, pivot, 0, pivot);
        RETURN_IF_ERROR(hipGetLastError());
        try_via_pivot<<<dim3(tiles, tiles), block>>>(graph, pivot, 0, 0);
        RETURN_IF_ERROR(hipGetLastError());
    }
    return hipSuccess;
}
