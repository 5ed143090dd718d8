#include <stdlib.h>

#include "graph.h"
#include "sample.h"

hipError_t launch_shortest_paths(int *distances, unsigned vertices);

/* With about four edges from each vertex, paths are long and some vertices cannot be reached. */
static int *sparse_graph(size_t vertices)
{
    const int longest_edge = 100;
    int *edges = seeded_ints(vertices * vertices, 1, longest_edge * ((int)vertices / 4 + 1));
    for (size_t i = 0; i < vertices * vertices; i++)
        if (edges[i] > longest_edge)
            edges[i] = NO_PATH;
    for (size_t i = 0; i < vertices; i++)
        edges[i * vertices + i] = 0;
    return edges;
}

static void solve_on_host(int *distances, size_t vertices)
{
    for (size_t via = 0; via < vertices; via++) {
        const int *from_via = &distances[via * vertices];
        for (size_t from = 0; from < vertices; from++) {
            int *row = &distances[from * vertices], to_via = row[via];
            if (to_via == NO_PATH)
                continue;
            for (size_t to = 0; to < vertices; to++)
                row[to] = to_via + from_via[to] < row[to] ? to_via + from_via[to] : row[to];
        }
    }
}

static void solve_on_gpu(size_t vertices)
{
    size_t pairs = vertices * vertices, bytes = pairs * sizeof(int);
    int *expected = sparse_graph(vertices);
    int *device_edges = copy_to_device(expected, bytes);
    int *device_distances = device_buffer(bytes);

    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch)) {
        /* Each lap must start from the edges. */
        HIP_CHECK(
            hipMemcpyAsync(device_distances, device_edges, bytes, hipMemcpyDeviceToDevice, NULL));
        HIP_CHECK(launch_shortest_paths(device_distances, vertices));
    }

    solve_on_host(expected, vertices);
    expect_device_ints(device_distances, expected, pairs, "finds all paths among %zu vertices",
                       vertices);
    stopwatch_report(&watch, pairs * vertices, "billion paths tried/s");

    HIP_CHECK(hipFree(device_distances));
    HIP_CHECK(hipFree(device_edges));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Finds all shortest paths; --size counts vertices.",
                                  .count = 131,
                                  .max_elements = 4096});
    for (size_t vertices; sample_next_count(&vertices);)
        solve_on_gpu(vertices);
    return sample_finish();
}
