/* A message is written whole and then announced, so that those of two threads never mix. */
#ifndef SIM_MESSAGE_H
#define SIM_MESSAGE_H

#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/verdict.h"

struct message {
    FILE *out;
    char *text;
    size_t length;
};

static inline FILE *message_start(struct message *message)
{
    return message->out = must(open_memstream(&message->text, &message->length));
}

/* Returns the text, for the caller to free. */
static inline char *message_finish(struct message *message)
{
    fclose(message->out);
    return must(message->text);
}

static inline struct log_entry *message_announce(struct message *message, enum outcome outcome)
{
    message_finish(message);
    struct log_entry *entry = announce_with_fields(outcome, message->text, message->length);
    free(message->text);
    return entry;
}

#endif
