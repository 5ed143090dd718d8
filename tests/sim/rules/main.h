/* Usage: rules bug|fixed TOPIC...
 * Runs all cases of the topics, with their bugs or without. It is built at two levels of
 * optimisation. */
#include "atomics.h"
#include "barriers.h"
#include "calls.h"
#include "heap.h"
#include "waits.h"

static const struct {
    const char *name;
    void (*run)(bool bug);
} topics[] = {
    {"atomics", drop_atomics}, {"barriers", skip_barriers},
    {"calls", misuse_hip},     {"give-up", give_up},
    {"leaks", leak},           {"pool", overrun_pool},
    {"waits", omit_waits},
#ifdef HAS_DEVICE_HEAP
    {"heap", overrun_heap},
#endif
};

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++) {
        for (const auto &topic : topics) {
            if (strcmp(argv[i], topic.name) == 0) {
                topic.run(strcmp(argv[1], "bug") == 0);
                check(hipDeviceSynchronize());
                printf("%s: done\n", topic.name);
            }
        }
    }
    return 0;
}
