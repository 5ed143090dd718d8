#include "check/host_faults.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

#include "common/thread.h"
#include "common/util.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fault_explainer *_Atomic explainers[4];
static struct sigaction programs_action;

#ifdef __x86_64__
static const char *verb_of(const ucontext_t *context)
{
    enum {
        PAGE_FAULT_WRITE = 2
    };
    return context->uc_mcontext.gregs[REG_ERR] & PAGE_FAULT_WRITE ? "write" : "read";
}

static void move_program_counter(ucontext_t *context, int bytes)
{
    context->uc_mcontext.gregs[REG_RIP] += bytes;
}
#else
static const char *verb_of(const ucontext_t *context)
{
    (void)context;
    return "access";
}

static void move_program_counter(ucontext_t *context, int bytes)
{
    (void)context, (void)bytes;
}
#endif

/* A site is made of return addresses, each of which stands for the instruction before it. */
static const struct host_site *site_of_fault(ucontext_t *context)
{
    move_program_counter(context, 1);
    const struct host_site *site = host_site_here();
    move_program_counter(context, -1);
    return site;
}

static void pass_on(int number, siginfo_t *info, void *context)
{
    sighandler_t handler = programs_action.sa_handler;
    if (handler == SIG_DFL || handler == SIG_IGN || programs_action.sa_flags & SA_RESETHAND)
        signal(number, SIG_DFL);
    if (handler == SIG_DFL || handler == SIG_IGN)
        raise(number);
    else if (programs_action.sa_flags & SA_SIGINFO)
        programs_action.sa_sigaction(number, info, context);
    else
        handler(number);
}

static void *ask_explainers(void *fault)
{
    for (size_t i = 0; i < LENGTH(explainers) && explainers[i]; i++)
        if (explainers[i](fault))
            return fault;
    return NULL;
}

/* A report needs more stack than a signal handler can count on. */
static bool is_explained(uint64_t address, ucontext_t *context)
{
    struct host_fault fault = {.address = address, .verb = verb_of(context)};
    void *explained = NULL;
    if (memory_allocation_at(address, &fault.allocation)) {
        fault.site = site_of_fault(context);
        pthread_join(thread_start(ask_explainers, &fault), &explained);
    }
    return explained;
}

static void handle_fault(int number, siginfo_t *info, void *context)
{
    int programs_errno = errno;
    bool is_ours = info->si_code == SEGV_ACCERR && is_explained((uintptr_t)info->si_addr, context);
    errno = programs_errno;
    if (!is_ours)
        pass_on(number, info, context);
}

/* A test framework may put the default action back after each of its tests. */
static bool has_default_action(void)
{
    struct sigaction action;
    return sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

void catch_host_faults(fault_explainer *explain)
{
    pthread_mutex_lock(&lock);
    if (!explainers[0] || has_default_action()) {
        struct sigaction action = {.sa_sigaction = handle_fault,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
        sigaction(SIGSEGV, &action, &programs_action);
    }
    size_t place = 0;
    while (place + 1 < LENGTH(explainers) && explainers[place] && explainers[place] != explain)
        place++;
    explainers[place] = explain;
    pthread_mutex_unlock(&lock);
}
