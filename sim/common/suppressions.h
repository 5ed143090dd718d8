/* The lines of a --suppress file. Each is a check's name, alone or before kernel=PATTERN or
 * library=PATTERN. */
#ifndef SIM_SUPPRESSIONS_H
#define SIM_SUPPRESSIONS_H

struct suppression {
    unsigned checks;              /* a bit for each; 0 for a line with nothing to say */
    const char *kernel, *library; /* patterns as in the shell, or NULL */
};

/* Cuts up the line, which the suppression then points into. Returns what is wrong, or NULL. */
const char *suppression_parse(char *line, struct suppression *suppression);

#endif
