/* Puts a finding into words. */
#ifndef SIM_DESCRIBE_H
#define SIM_DESCRIBE_H

#include "report/finding.h"

/* The lines that follow a report's own message. */
void print_circumstances(FILE *out, const struct finding *finding);

/* The same as the fields that follow the text of a log entry; see common/run.h. */
void print_fields(FILE *out, const char *rule, const struct finding *finding);

/* Equal for two findings at the same places in the source. */
void print_identity(FILE *out, const struct finding *finding);

#endif
