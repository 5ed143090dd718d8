#include "check/report.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "check/stats.h"
#include "check/symbols.h"
#include "common/clock.h"
#include "isa/disassemble.h"
#include "isa/step.h"

enum {
    GROUPS_SHOWN = 4,
};

/* Time for the other threads to add their waves to the report of a timeout. */
#define TIME_FOR_OTHERS (100 * MILLISECOND)

/* Held to the end by the first thread that stops the program. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void tell_supervisor(unsigned char status)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(machine.supervisor);
    memcpy(address.sun_path + 1, machine.supervisor, length);
    if (length)
        sendto(socket(AF_UNIX, SOCK_DGRAM, 0), &status, 1, MSG_DONTWAIT,
               (struct sockaddr *)&address,
               (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length));
}

/* The program's exit handlers would wait for the GPU, so they must not run. */
static noreturn void end_program(unsigned char status, bool aborts)
{
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    stats_print();
    tell_supervisor(status);
    if (aborts)
        abort();
    _exit(status);
}

static void print_position(const struct kernel *kernel, uint64_t pc)
{
    struct disassembly disassembly;
    print_source_lines(pc);
    if (disassemble_at(kernel->gpu, kernel->lanes, pc, &disassembly))
        fprintf(stderr, "    instruction: %s\n", disassembly.text);
    else
        fprintf(stderr, "    at address %#jx\n", (uintmax_t)pc);
}

static void print_group(const struct group *group)
{
    char *name = function_name(group->kernel->entry);
    fprintf(stderr, "    in kernel %s on %s, block (%u,%u,%u)", name ? name : "without a name",
            group->kernel->gpu->target.name, group->id[0], group->id[1], group->id[2]);
    free(name);
}

static void print_site(const struct site *site)
{
    const struct wave *wave = site->wave;
    const uint32_t *size = wave->group->size;
    uint64_t active = active_lanes(wave);
    int lane = site->lane != NO_LANE ? site->lane : active ? __builtin_ctzll(active) : 0;
    unsigned thread = wave->index * wave->lanes + (unsigned)lane;

    print_group(wave->group);
    fprintf(stderr, ", thread (%u,%u,%u), wave %u\n", thread % size[0], thread / size[0] % size[1],
            thread / size[0] / size[1], wave->index);
    print_position(wave->group->kernel, site->pc);
}

void stop(enum outcome outcome, const struct site *site, const char *format, ...)
{
    pthread_mutex_lock(&lock);
    va_list arguments;
    va_start(arguments, format);
    fputs("hip-sim: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    if (site)
        print_site(site);
    end_program(outcome == CANNOT_SIMULATE ? EXIT_CANNOT_SIMULATE : EXIT_FINDING,
                outcome == GPU_FAULT);
}

/* A wave at a barrier resumes after it. */
static uint64_t pc_of(const struct wave *wave)
{
    return (wave->state == WAVE_AT_BARRIER ? wave->resume - 1 : wave->resume)->pc;
}

static void print_waves(const struct group *group)
{
    static const char *const states[] = {[WAVE_READY] = "running",
                                         [WAVE_POLLING] = "polling memory",
                                         [WAVE_AT_BARRIER] = "at a barrier"};
    print_group(group);
    fprintf(stderr, ": %u of %u waves have ended\n", group->started - group->live,
            group->wave_count);

    for (unsigned first = 0, next; first < group->live; first = next) {
        const struct wave *wave = group->waves[first];
        fprintf(stderr, "  wave %u", wave->index);
        for (next = first + 1; next < group->live && pc_of(group->waves[next]) == pc_of(wave);
             next++)
            fprintf(stderr, ", %u", group->waves[next]->index);
        fprintf(stderr, ": %s\n", states[wave->state]);
        print_position(group->kernel, pc_of(wave));
    }
}

void report_timeout(const struct group *groups)
{
    static bool announced;
    pthread_mutex_lock(&lock);
    if (!announced)
        fputs("hip-sim: timed out while a kernel was running\n", stderr);
    announced = true;

    unsigned count = 0;
    for (const struct group *group = groups; group; group = group->next)
        if (count++ < GROUPS_SHOWN)
            print_waves(group);
    if (count > GROUPS_SHOWN)
        fprintf(stderr, "    and in %u more blocks\n", count - GROUPS_SHOWN);
    pthread_mutex_unlock(&lock);

    struct timespec pause = clock_timespec(TIME_FOR_OTHERS);
    nanosleep(&pause, NULL);
    pthread_mutex_lock(&lock);
    end_program(EXIT_TIMEOUT, false);
}
