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

static inline void message_announce(struct message *message, enum outcome outcome)
{
    fclose(message->out);
    announce(outcome, must(message->text));
    free(message->text);
}

#endif
