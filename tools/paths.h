/*
 * Where the rest of the package is. All is found from this program's own place, so that it works
 * in the build tree, under DESTDIR, and after the installed tree has been moved.
 */
#ifndef PATHS_H
#define PATHS_H

#include <stdbool.h>

bool is_installed(void);
/* A built sample, or another program that users do not call themselves. */
char *helper_path(const char *name);
char *simulator_path(void);
/* The installed source folder of a sample, or "common". */
char *source_path(const char *name);

#endif
