/* How a wave calls the host, and waits for it or for another wave. */
#include <sched.h>

#include "common/clock.h"
#include "isa/ordering.h"
#include "machine/events.h"

enum {
    MESSAGE_INTERRUPT = 1,
    MESSAGE_FREE_REGISTERS = 3,
};

/* A wave that waits for the host keeps its turn. If more waves started meanwhile, they could take
 * more of the runtime's hostcall packets than a real GPU has waves. */
static STEP(sleep_briefly)
{
    if (wave->awaits_host && clock_now() < settings.deadline) {
        sched_yield();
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
