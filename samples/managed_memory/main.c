#include <stdlib.h>

#include "node.h"
#include "sample.h"

hipError_t launch_measure_depths(struct node *nodes, size_t count);

static struct node *allocate_nodes(size_t count)
{
    /* One to spare, because an empty allocation is an error. */
    size_t bytes = (count + 1) * sizeof(struct node);
    void *nodes;
    hipError_t error = hipMallocManaged(&nodes, bytes, hipMemAttachGlobal);
    if (error == hipErrorNotSupported)
        sample_skip("this GPU has no managed memory");
    HIP_CHECK(error);
    return nodes;
}

/* Hangs each node under an earlier one, with ordinary stores. Returns the depths that result. */
static int *grow_tree(struct node *nodes, size_t count)
{
    int *depths = host_buffer(count * sizeof(int));
    int *choices = seeded_ints(count, 0, 1 << 30);
    for (size_t i = 0; i < count; i++) {
        size_t parent = i == 0 ? 0 : choices[i] % i;
        nodes[i] = (struct node){.parent = i == 0 ? NULL : &nodes[parent], .depth = -1};
        depths[i] = i == 0 ? 0 : depths[parent] + 1;
    }
    free(choices);
    return depths;
}

static void measure_tree_on_gpu(size_t count)
{
    struct node *nodes = allocate_nodes(count);
    int *expected = grow_tree(nodes, count);

    HIP_CHECK(launch_measure_depths(nodes, count));
    /* With no hipMemcpy to wait for the kernel, the host must wait before it looks. */
    HIP_CHECK(hipDeviceSynchronize());

    int *depths = host_buffer(count * sizeof(int));
    for (size_t i = 0; i < count; i++)
        depths[i] = nodes[i].depth;
    expect_ints(depths, expected, count, "finds the depths of %zu nodes", count);

    HIP_CHECK(hipFree(nodes));
    free(depths);
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Shares a tree of pointers between host and GPU.",
                                  .count = 4096,
                                  .max_elements = 1 << 20});
    for (size_t count; sample_next_count(&count);)
        measure_tree_on_gpu(count);
    return sample_finish();
}
