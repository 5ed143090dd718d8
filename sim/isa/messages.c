/* How a wave calls the host, and waits for it or for another wave. */

#include "common/clock.h"
#include "common/thread.h"
#include "isa/ordering.h"
#include "machine/events.h"

enum {
    MESSAGE_INTERRUPT = 1,
    MESSAGE_FREE_REGISTERS = 3,
};

/* A wave that has called the host keeps its turn until the answer comes. If more waves started
 * meanwhile, they could take more of the runtime's hostcall packets than a real GPU has waves.
 * But not every interrupt is a call, so the wave gives way in the end: soon while few others have,
 * and else only after far longer than the host should need. */
#define SHORT_PATIENCE (2 * MILLISECOND)
#define LONG_PATIENCE (10 * SECOND)
#define FEW_WAVES 48

static bool keeps_turn(struct wave *wave)
{
    struct kernel *kernel = (struct kernel *)wave->group->kernel;
    if (!wave->awaits_host)
        return false;
    uint64_t now = clock_now();
    uint64_t patience = kernel->waves_given_way < FEW_WAVES ? SHORT_PATIENCE : LONG_PATIENCE;
    if (now < settings.deadline && now - wave->interrupt_time < patience)
        return true;
    kernel->waves_given_way++;
    wave->awaits_host = false;
    return false;
}

static STEP(sleep_briefly)
{
    if (keeps_turn(wave)) {
        thread_yield();
        worker_drop_stale_mappings(wave->worker);
        wave->turn_left = TURN_LENGTH;
        return proceed(wave, step);
    }
    wave->polls = true;
    return end_turn(wave, step + 1);
}

static STEP(interrupt_host)
{
    wave->awaits_host = true;
    wave->interrupt_time = clock_now();
    events_interrupt();
    return proceed(wave, step);
}

static void send_message(struct emitter *e, step_function *run)
{
    note_scalar_counter(e);
    if (immediate_bits(e) == MESSAGE_INTERRUPT)
        emit(e, run);
    else if (immediate_bits(e) != MESSAGE_FREE_REGISTERS ||
             !target_has(e->target, FREE_REGISTERS_MESSAGE))
        refuse(e, "unknown message");
}

static const struct translator translators[] = {
    {"s_sleep s_sleep_var", just_emit, sleep_briefly},
    {"s_sendmsg", send_message, interrupt_host},
};

bool translate_message(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
