#include "report/hang.h"

#include "common/clock.h"
#include "common/message.h"
#include "report/site.h"
#include "wave/step.h"

enum {
    GROUPS_SHOWN = 4,
};

/* Time for the other threads to add their waves to the report. */
#define TIME_FOR_OTHERS (100 * MILLISECOND)

/* A wave at a barrier resumes after it. */
static uint64_t pc_of(const struct wave *wave)
{
    return (wave->state == WAVE_AT_BARRIER ? wave->resume - 1 : wave->resume)->pc;
}

static void print_waves(FILE *out, const struct group *group)
{
    static const char *const states[] = {[WAVE_READY] = "running",
                                         [WAVE_POLLING] = "polling memory",
                                         [WAVE_AT_BARRIER] = "at a barrier"};
    struct site site = site_of_thread(group, 0, 0);
    print_block(out, &site);
    fprintf(out, ": %u of %u waves have ended\n", group->started - group->live, group->wave_count);

    for (unsigned first = 0, next; first < group->live; first = next) {
        const struct wave *wave = group->waves[first];
        site.pc = pc_of(wave);
        fprintf(out, "  wave %u", wave->index);
        for (next = first + 1; next < group->live && pc_of(group->waves[next]) == site.pc; next++)
            fprintf(out, ", %u", group->waves[next]->index);
        fprintf(out, ": %s\n", states[wave->state]);
        print_code(out, &site);
    }
}

void report_timeout(const struct group *groups)
{
    static bool has_heading;
    struct message message;
    FILE *out = message_start(&message);
    announcements_hold();
    if (!has_heading)
        fputs("hip-sim: timed out while a kernel was running\n", out);
    has_heading = true;

    unsigned count = 0;
    for (const struct group *group = groups; group; group = group->next)
        if (count++ < GROUPS_SHOWN)
            print_waves(out, group);
    if (count > GROUPS_SHOWN)
        fprintf(out, "    and in %u more blocks\n", count - GROUPS_SHOWN);
    message_announce(&message, TIMED_OUT);
    announcements_release();

    struct timespec pause = clock_timespec(TIME_FOR_OTHERS);
    nanosleep(&pause, NULL);
    end_program(TIMED_OUT);
}
