/* Matches findings against the lines of --suppress. */
#ifndef SIM_SILENCE_H
#define SIM_SILENCE_H

#include "report/finding.h"

/* Either side of the finding may match. */
bool is_silenced(const struct finding *finding);

/* Prints a narrow line that would match, without its end. */
void print_suppression(FILE *out, const struct finding *finding);

#endif
