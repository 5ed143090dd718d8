/* The packets of a compute queue, by the HSA headers and by what ROCm's runtime writes. */
#include <unistd.h>

#include "launch.h"

enum {
    DEPENDENCIES = 5,
    SIGNALS_ADDRESS = RESULTS_ADDRESS + 0x100,
    COMPLETION = DEPENDENCIES,
    VENDOR_PM4 = 1 << 16,
    VENDOR_BARRIER_VALUE = 2 << 16,
};

static hsa_signal_t handle_of(unsigned index)
{
    return (hsa_signal_t){SIGNALS_ADDRESS + index * sizeof(amd_signal_t)};
}

static amd_signal_t *signal_at(unsigned index)
{
    return rig_host_pointer(handle_of(index).handle);
}

static void set_signal(unsigned index, int64_t value)
{
    __atomic_store_n(&signal_at(index)->value, value, __ATOMIC_SEQ_CST);
}

/* Every packet has its completion signal in the same place. */
static void submit(const void *packet)
{
    hsa_barrier_and_packet_t copy;
    memcpy(&copy, packet, sizeof copy);
    copy.completion_signal = handle_of(COMPLETION);
    set_signal(COMPLETION, 5);
    rig_queue_submit(&copy, sizeof copy);
}

/* The signal falls only after the packet's slot is free again. */
static void expect_completion(const char *what)
{
    bool finished = rig_queue_finishes();
    for (unsigned polls = 0; finished && signal_at(COMPLETION)->value == 5 && polls < 100000;
         polls++)
        usleep(100);
    expect(finished && signal_at(COMPLETION)->value == 4, "%s: it does not complete", what);
}

static void expect_stall(const char *what)
{
    expect(rig_queue_stalls() && signal_at(COMPLETION)->value == 5, "%s: it does not wait", what);
}

static hsa_barrier_and_packet_t barrier_on(hsa_packet_type_t type, unsigned dependencies)
{
    hsa_barrier_and_packet_t packet = {.header = type | 1 << HSA_PACKET_HEADER_BARRIER};
    for (unsigned i = 0; i < DEPENDENCIES; i++) {
        set_signal(i, (int64_t)1 << 8 * i);
        if (dependencies >> i & 1)
            packet.dep_signal[i] = handle_of(i);
    }
    return packet;
}

static void test_barriers(void)
{
    hsa_barrier_and_packet_t packet = barrier_on(HSA_PACKET_TYPE_BARRIER_AND, 0);
    submit(&packet);
    expect_completion("barrier-AND on nothing");

    for (unsigned last = 0; last < DEPENDENCIES; last++) {
        packet = barrier_on(HSA_PACKET_TYPE_BARRIER_AND, 0x1f);
        for (unsigned i = 0; i < DEPENDENCIES; i++)
            if (i != last)
                set_signal(i, 0);
        submit(&packet);
        expect_stall("barrier-AND");
        set_signal(last, 0);
        expect_completion("barrier-AND");

        packet = barrier_on(HSA_PACKET_TYPE_BARRIER_OR, 1U << last | 4);
        submit(&packet);
        expect_stall("barrier-OR");
        set_signal(last, 0);
        expect_completion("barrier-OR");
    }
}

/* Each signal must have been seen at 0, but not all at one time. */
static void test_reused_signals(void)
{
    hsa_barrier_and_packet_t packet = barrier_on(HSA_PACKET_TYPE_BARRIER_AND, 3);
    submit(&packet);
    bool waits = true;
    for (unsigned turn = 0; waits && turn < 2000; turn++) {
        set_signal(turn % 2, 0);
        waits = rig_queue_stalls();
        set_signal(turn % 2, 1);
    }
    expect(!waits, "barrier-AND forgets a signal that was 0");
    set_signal(0, 0);
    set_signal(1, 0);
    expect_completion("barrier-AND on reused signals");
}

static void test_barrier_values(void)
{
    static const struct {
        hsa_signal_condition_t condition;
        int64_t value, mask, closed, open;
    } cases[] = {
        {HSA_SIGNAL_CONDITION_EQ, 0x20, 0xf0, 0x30, 0x12f},
        {HSA_SIGNAL_CONDITION_NE, 0, INT64_C(1) << 40, 0xffff, INT64_C(1) << 40},
        {HSA_SIGNAL_CONDITION_LT, 3, -1, 3, -1},
        {HSA_SIGNAL_CONDITION_GTE, 3, -1, -4, 3},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const uint64_t packet[8] = {VENDOR_BARRIER_VALUE, handle_of(0).handle, cases[i].value,
                                    cases[i].mask, cases[i].condition};
        set_signal(0, cases[i].closed);
        submit(packet);
        expect_stall("barrier-value");
        set_signal(0, cases[i].open);
        expect_completion("barrier-value");
    }
}

static uint64_t ticks_of_100_mhz(void)
{
    return host_nanoseconds() / 10;
}

/* A slot is the queue's to take once its header is valid, with or without the doorbell, and is
 * handed back invalid. */
static void test_slots_and_stamps(void)
{
    const hsa_barrier_and_packet_t unfinished = {.header = HSA_PACKET_TYPE_INVALID,
                                                 .completion_signal = handle_of(COMPLETION)};
    set_signal(COMPLETION, 5);
    uint64_t index = rig_queue_submit(&unfinished, sizeof unfinished);
    uint16_t *header =
        rig_host_pointer(QUEUE_RING_ADDRESS + index * sizeof unfinished % QUEUE_RING_BYTES);
    expect_stall("an invalid header");

    uint64_t earliest = ticks_of_100_mhz();
    __atomic_store_n(header, HSA_PACKET_TYPE_BARRIER_AND, __ATOMIC_RELEASE);
    expect_completion("a header made valid");
    const amd_signal_t *done = signal_at(COMPLETION);
    expect(earliest <= done->start_ts && done->start_ts <= done->end_ts &&
               done->end_ts <= ticks_of_100_mhz(),
           "the time stamps are wrong");
    expect(*header == HSA_PACKET_TYPE_INVALID, "the slot is not handed back");
}

static void test_empty_grid(const struct snippet *code)
{
    uint32_t *result = rig_host_pointer(RESULTS_ADDRESS);
    *result = 0;
    hsa_kernel_dispatch_packet_t packet =
        prepare_launch(code, &(struct launch){.grid = {64, 0, 1}, .group = {64, 1, 1}});
    submit(&packet);
    expect_completion("an empty grid");
    expect(*result == 0, "an empty grid runs a wave");
}

/* After it has loaded code, the runtime empties the caches with PM4 commands. gfx8 takes them in
 * the slot itself, starting with a NOP, and later GPUs take a packet that points to them. */
static void test_new_code(const struct snippet *code)
{
    const uint32_t in_slot[16] = {0xc0031000}, pointing[16] = {VENDOR_PM4, 0xc0023f00};
    const uint32_t *result = rig_host_pointer(RESULTS_ADDRESS);
    hsa_kernel_dispatch_packet_t packet =
        prepare_launch(&code[0], &(struct launch){.grid = {1, 1, 1}, .group = {1, 1, 1}});
    submit(&packet);
    expect_completion("a dispatch");
    expect(*result == 1, "the first code gives %u", *result);

    memcpy(rig.code, code[1].words, code[1].word_count * sizeof *rig.code);
    if (rig.major == 8) {
        rig_queue_submit(in_slot, sizeof in_slot);
    } else {
        submit(pointing);
        expect_completion("PM4");
    }
    submit(&packet);
    expect_completion("a dispatch after PM4");
    expect(*result == 2, "the second code gives %u", *result);
}

FAMILY(compute_packets)
{
    if (rig.lanes != 64 || !rig_can_launch())
        return;
    struct snippets batch = {0};
    for (unsigned value = 1; value <= 2; value++)
        snippets_add(&batch,
                     "v_mov_b32 v2, %d\nv_mov_b32 v3, 0\nv_mov_b32 v4, %u\n"
                     "flat_store_dword v[2:3], v4",
                     RESULTS_ADDRESS, value);
    snippets_assemble(&batch);

    rig_queue_open(COMPUTE_QUEUE);
    test_barriers();
    test_reused_signals();
    test_barrier_values();
    test_slots_and_stamps();
    test_empty_grid(batch.items);
    test_new_code(batch.items);

    /* hsa.h counts a null handle here as a dependency that is not met. */
    hsa_barrier_and_packet_t packet = barrier_on(HSA_PACKET_TYPE_BARRIER_OR, 0);
    submit(&packet);
    expect_stall("barrier-OR on nothing");
    rig_queue_close();
    snippets_free(&batch);
}
