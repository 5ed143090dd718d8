/* The packets of a copy queue: each that ROCm's runtime can build, laid out as it builds them. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../instructions/family.h"
#include "../rig_queue.h"

enum {
    SOURCE = RIG_DATA_ADDRESS + 0x1000,
    TARGET = RIG_DATA_ADDRESS + 0x8000,
    SIDE_BYTES = 0x7000,
    ROUNDS = 20,
};

/* What the memory from SOURCE on should hold. */
static uint8_t expected[2 * SIDE_BYTES];

static uint8_t *expected_at(uint64_t address)
{
    return &expected[address - SOURCE];
}

static void expect_memory(const char *what)
{
    expect(rig_queue_finishes() && memcmp(expected, rig_host_pointer(SOURCE), sizeof expected) == 0,
           "memory is wrong after %s", what);
    memcpy(expected, rig_host_pointer(SOURCE), sizeof expected);
}

#define SUBMIT(...)                                                                                \
    rig_queue_submit((const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

static unsigned below(unsigned limit)
{
    return random_below(&random_state, limit);
}

static void test_linear_copy(uint32_t bytes)
{
    uint32_t from = SOURCE + below(99), to = TARGET + below(99);
    memcpy(expected_at(to), expected_at(from), bytes);
    SUBMIT(0x0001, bytes - 1, 0, from, 0, to, 0);
    expect_memory("a linear copy");
}

/* The count is that of the bytes before the last element. */
static void test_fill(uint32_t elements, unsigned element_shift)
{
    uint32_t to = TARGET + (below(99) << element_shift);
    uint32_t value = (uint32_t)random_next(&random_state);
    for (uint32_t i = 0; i < elements; i++)
        memcpy(expected_at(to + (i << element_shift)), &value, 1U << element_shift);
    SUBMIT(0x000b | element_shift << 30, to, 0, value, (elements - 1) << element_shift);
    expect_memory("a fill");
}

struct side {
    uint64_t base;
    uint32_t origin[3], pitch, slice;
};

static uint64_t element_at(const struct side *side, uint32_t x, uint32_t y, uint32_t z)
{
    return side->origin[0] + x + (uint64_t)(side->origin[1] + y) * side->pitch +
           (uint64_t)(side->origin[2] + z) * side->slice;
}

/* The origin fills its fields, and the base lies far before the memory to make up for it. Along an
 * axis that the copy does not move on, the pitch fills its field too. */
static struct side pick_side(uint64_t start, const uint32_t *size, unsigned element_shift)
{
    bool is_wide = rig.major >= 12;
    unsigned xy_limit = 1 << (is_wide ? 16 : 14), z_limit = 1 << (is_wide ? 14 : 11);
    struct side side = {.origin = {below(xy_limit), below(xy_limit), below(z_limit)}};
    side.pitch = size[1] > 1 ? size[0] + below(4) : 1 + below(1 << (is_wide ? 16 : 19));
    side.slice = size[2] > 1 ? (size[1] > 1 ? size[1] * side.pitch : size[0]) + below(4)
                             : 1 + below(is_wide ? UINT32_MAX : 1 << 28);
    side.base = start - (element_at(&side, 0, 0, 0) << element_shift);
    return side;
}

#define SIDE_WORDS(side)                                                                           \
    (uint32_t)(side).base, (uint32_t)((side).base >> 32),                                          \
        (side).origin[0] | (side).origin[1] << 16,                                                 \
        (side).origin[2] | ((side).pitch - 1) << (rig.major >= 12 ? 16 : 13), (side).slice - 1

static void test_rectangle_copy(unsigned element_shift)
{
    const uint32_t size[] = {1 + below(30), 1 + below(4), 1 + below(3)};
    struct side from = pick_side(SOURCE, size, element_shift);
    struct side to = pick_side(TARGET, size, element_shift);
    for (uint32_t i = 0; i < size[0] * size[1] * size[2]; i++) {
        uint32_t x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1];
        memcpy(expected_at(to.base + (element_at(&to, x, y, z) << element_shift)),
               expected_at(from.base + (element_at(&from, x, y, z) << element_shift)),
               1U << element_shift);
    }
    SUBMIT(0x0401 | element_shift << 29, SIDE_WORDS(from), SIDE_WORDS(to),
           (size[0] - 1) | (size[1] - 1) << 16, size[2] - 1);
    expect_memory("a rectangle copy");
}

/* From gfx10 on, the header names a memory type. */
static void submit_fence(uint32_t address)
{
    uint32_t value = (uint32_t)random_next(&random_state);
    memcpy(expected_at(address), &value, sizeof value);
    SUBMIT(0x0005 | (rig.major >= 10 ? 3 << 16 : 0), address, 0, value);
}

/* The fence after each shows that the queue took it for as long as it is. */
static void test_packets_without_data(void)
{
    const uint32_t junk = 0xffffffff;
    SUBMIT(0);
    submit_fence(TARGET);
    SUBMIT(2 << 16, junk, junk);
    submit_fence(TARGET + 4);
    expect_memory("padding");
    SUBMIT(0x0006, junk >> 4);
    submit_fence(TARGET);
    expect_memory("an interrupt");
    SUBMIT(0x0008, 0, 0x80000000, 0, 0, 0);
    submit_fence(TARGET);
    expect_memory("a flush of the host's writes");
    SUBMIT(0x0111, junk, junk, junk, junk);
    submit_fence(TARGET);
    expect_memory("a request to the caches");
}

static void set_word(uint32_t address, uint32_t value)
{
    memcpy(expected_at(address), &value, sizeof value);
    __atomic_store_n((uint32_t *)rig_host_pointer(address), value, __ATOMIC_SEQ_CST);
}

static void test_poll(void)
{
    set_word(SOURCE, 0x1234);
    SUBMIT(0xb0000008, SOURCE, 0, 0x0030, 0xff0, 0x0fff0004);
    expect(rig_queue_stalls(), "a poll does not wait");
    submit_fence(TARGET);
    set_word(SOURCE, 0x1034);
    expect_memory("a poll");
}

/* The runtime decrements a signal by adding -1. */
static void test_atomic_add(void)
{
    set_word(TARGET, 0);
    set_word(TARGET + 4, 7);
    memcpy(expected_at(TARGET), &(uint64_t){0x6ffffffff}, sizeof(uint64_t));
    SUBMIT(0x000a | 47U << 25, TARGET, 0, UINT32_MAX, UINT32_MAX, 0, 0, 0);
    expect_memory("an atomic");
}

static void test_time_stamp(void)
{
    const uint64_t *stamp = rig_host_pointer(TARGET);
    uint64_t earliest = host_nanoseconds() / 10;
    SUBMIT(0x020d, TARGET, 0);
    expect(rig_queue_finishes() && earliest <= *stamp && *stamp <= host_nanoseconds() / 10,
           "the time stamp is wrong");
}

FAMILY(copy_packets)
{
    if (rig.lanes != 64)
        return;
    /* On gfx8 the runtime is left to copy with a kernel. */
    bool opened = rig_queue_open(COPY_QUEUE);
    expect(opened == (rig.major >= 9), "a copy queue is %s", opened ? "granted" : "refused");
    if (!opened)
        return;
    for (size_t i = 0; i < sizeof expected; i++)
        expected[i] = (uint8_t)random_next(&random_state);
    memcpy(rig_host_pointer(SOURCE), expected, sizeof expected);

    for (unsigned round = 0; round < ROUNDS; round++) {
        test_linear_copy(1 + round * below(1000));
        test_fill(1 + round * below(300), round % 2 * 2);
        test_rectangle_copy(round % 5);
    }
    test_packets_without_data();
    test_poll();
    test_atomic_add();
    test_time_stamp();
    rig_queue_close();
}

/* The queue's thread ends the process, so that is a child. */
static void expect_refusal(const uint32_t *packet, size_t bytes, const char *words)
{
    FILE *output = tmpfile();
    pid_t child = output ? fork() : -1;
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        rig_queue_open(COPY_QUEUE);
        rig_queue_submit(packet, bytes);
        rig_queue_finishes();
        _exit(0);
    }
    char message[256] = "";
    int status = 0;
    bool stopped = child > 0 && waitpid(child, &status, 0) == child && status != 0 &&
                   pread(fileno(output), message, sizeof message - 1, 0) > 0;
    expect(stopped && strstr(message, words), "should stop with \"%s\", but: %s", words, message);
    if (output)
        fclose(output);
}

FAMILY(bad_copy_packets)
{
    enum {
        END = RIG_DATA_ADDRESS + RIG_DATA_BYTES
    };
    static const struct {
        uint32_t words[8];
        const char *message;
    } cases[] = {
        {{0x0002}, "unknown copy packet"},
        {{0x0101}, "unknown copy packet"},
        {{0x0001, 8, 0, END - 8, 0, TARGET}, "copy's read"},
        {{0x0001, 8, 0, SOURCE, 0, RIG_CODE_ADDRESS}, "copy's write"},
        {{0x8000000b, END - 8, 0, 0, 8}, "copy's write"},
        {{0xc000000b, TARGET}, "unknown element size"},
        {{0x0005, TARGET + 2}, "there is no fence"},
        {{0xc0000008, SOURCE}, "unknown comparison"},
        {{0x000a, TARGET}, "unknown atomic"},
    };
    for (size_t i = 0; i < LENGTH(cases) && rig.major >= 9 && rig.lanes == 64; i++)
        expect_refusal(cases[i].words, sizeof cases[i].words, cases[i].message);
}
