/* The record of one run of the hip-sim command, in memory that all its processes share. Settings
 * go down through it, and reports come up.
 *
 * A process finds the record as it starts, among its own descriptors or those of an ancestor, and
 * maps it. So neither depends on the environment, on a namespace, or on what the program later
 * does with its descriptors. */
#ifndef SIM_RUN_H
#define SIM_RUN_H

#include <stdatomic.h>
#include <stddef.h>

#include "common/settings.h"
#include "common/verdict.h"

/* For a process that starts when the record is gone, such as a daemon's child. */
#define ENV_GPUS "HIP_SIM_GPUS"
#define ENV_COUNT "HIP_SIM_COUNT"
#define ENV_CHECK "HIP_SIM_CHECK"

/* Which file a descriptor leads to; zeros for none. */
struct file_identity {
    uint64_t device, inode;
};

struct file_identity identify_file(int descriptor);

static inline bool is_same_file(struct file_identity a, struct file_identity b)
{
    return a.inode && a.inode == b.inode && a.device == b.device;
}

/* The rule of a report that belongs to no check. */
#define FAULT_RULE "fault"

/* Fields may follow the text, each after a null character: the rule, and for each place in the
 * source its role, function, path and line. */
struct log_entry {
    uint32_t size;   /* with the text and padding */
    uint32_t length; /* of the text and the fields */
    enum outcome outcome;
    struct file_identity shown_on; /* where its process printed it */
    _Atomic uint64_t repeats;      /* how often it happened again, and was not printed */
    char text[];
};

struct run {
    struct settings settings;
    atomic_uint outcomes[OUTCOMES];
    atomic_int kernels_running;
    atomic_bool ran_kernel; /* not kept up unless there is --check, or a GPU without code */
    atomic_bool has_suppressed;
    uint64_t log_start, log_capacity;
    _Atomic uint64_t log_used;
    _Alignas(struct log_entry) char log[];
};

/* How this process takes part. */
extern struct membership {
    struct run *run; /* NULL outside any run */
    struct file_identity first_stderr;
} membership;

/* Returns NULL and sets errno if it fails. Children inherit the descriptor. */
struct run *run_create(const char *suppressions);

/* The lines of --suppress, which lie before the first entry. */
static inline const char *run_suppressions(const struct run *run)
{
    return run->log;
}

/* Fills in the membership. Returns the record's descriptor, or -1. */
int run_join(void);

/* A full log drops the text, and gives NULL. */
struct log_entry *run_log(struct run *run, enum outcome outcome, struct file_identity shown_on,
                          const char *text, size_t length);
/* Takes NULL for the first entry, and returns it after the last. */
const struct log_entry *run_next_entry(const struct run *run, const struct log_entry *entry);

#endif
