#include "findings.h"

#include "text.h"

void keep_finding(struct findings *findings, struct finding finding)
{
    findings->items = grow(findings->items, findings->count, sizeof(finding));
    findings->items[findings->count++] = finding;
}

void add_finding(struct findings *findings, enum severity severity, const char *id,
                 const char *cause, const char *cure)
{
    keep_finding(findings, (struct finding){severity, id, cause, cure});
}

const struct finding *first_problem(const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity == PROBLEM)
            return &findings->items[i];
    return NULL;
}

const char *severity_name(enum severity severity)
{
    static const char *const names[] = {
        [PROBLEM] = "problem", [WARNING] = "warning", [NOTE] = "note"};
    return names[severity];
}
