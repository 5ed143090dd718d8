#ifndef SIM_UTIL_H
#define SIM_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define EXPORT __attribute__((visibility("default")))
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

static inline uint32_t bit_field(uint64_t value, unsigned first, unsigned width)
{
    return (uint32_t)(value >> first & ((UINT64_C(1) << width) - 1));
}

static inline uint32_t with_field(uint32_t old, unsigned first, unsigned width, uint32_t value)
{
    uint32_t mask = bit_field(UINT32_MAX, 0, width) << first;
    return (old & ~mask) | (value << first & mask);
}

static inline uint64_t join_words(uint32_t low, uint32_t high)
{
    return low | (uint64_t)high << 32;
}

/* The rest of text if it starts with prefix, else NULL. */
static inline const char *after_prefix(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* The same for the first match in a list of prefixes split by spaces. */
static inline const char *after_any_prefix(const char *text, const char *prefixes)
{
    for (size_t length; (length = strcspn(prefixes, " ")); prefixes += length + !!prefixes[length])
        if (strncmp(text, prefixes, length) == 0)
            return text + length;
    return NULL;
}

/* Whether a list of names split by spaces holds this one. */
static inline bool names_include(const char *names, const char *name)
{
    size_t length = strlen(name);
    for (const char *hit = names; length && (hit = strstr(hit, name)); hit += length)
        if ((hit == names || hit[-1] == ' ') && (hit[length] == ' ' || hit[length] == '\0'))
            return true;
    return false;
}

#endif
