/* Lists the directories of the KFD topology. */
#include "preload/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

#include "preload/preload.h"

/* A listing of the topology borrows a real DIR, so that calls which are not diverted stay safe. */
static struct listing {
    DIR *_Atomic stream;
    char path[64];
    unsigned position;
    struct dirent entry;
} listings[32];

static struct listing *find_listing(DIR *stream)
{
    for (size_t i = 0; i < LENGTH(listings); i++)
        if (listings[i].stream == stream)
            return &listings[i];
    return NULL;
}

static DIR *open_listing(const char *path)
{
    if (strlen(path) >= sizeof listings->path || !core()->topology_entry(path, 0)) {
        errno = ENOENT;
        return NULL;
    }
    DIR *stream = NEXT(opendir)("/");
    if (!stream)
        return NULL;
    for (size_t i = 0; i < LENGTH(listings); i++) {
        if (atomic_compare_exchange_strong(&listings[i].stream, &(DIR *){NULL}, stream)) {
            snprintf(listings[i].path, sizeof listings[i].path, "%s", path);
            listings[i].position = 0;
            return stream;
        }
    }
    closedir(stream);
    errno = EMFILE;
    return NULL;
}

EXPORT DIR *opendir(const char *name)
{
    const char *path = topology_path(name);
    return path ? open_listing(path) : NEXT(opendir)(name);
}

EXPORT struct dirent *readdir(DIR *dirp)
{
    struct listing *listing = find_listing(dirp);
    if (!listing)
        return NEXT(readdir)(dirp);

    const char *name = core()->topology_entry(listing->path, listing->position);
    if (!*name)
        return NULL;
    listing->entry = (struct dirent){.d_ino = ++listing->position, .d_type = DT_UNKNOWN};
    snprintf(listing->entry.d_name, sizeof listing->entry.d_name, "%s", name);
    return &listing->entry;
}

EXPORT int closedir(DIR *dirp)
{
    struct listing *listing = find_listing(dirp);
    if (listing)
        listing->stream = NULL;
    return NEXT(closedir)(dirp);
}

EXPORT struct dirent64 *readdir64(DIR *dirp)
{
    return (struct dirent64 *)readdir(dirp);
}
