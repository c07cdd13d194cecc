/* Files and folders, written whole or not at all. */
#ifndef PQB_HOST_BASE_FILE_H
#define PQB_HOST_BASE_FILE_H

#include <stdbool.h>
#include <sys/types.h>

#include "host/base/buffer.h"

/* Appends a file to `out`. One that is larger than `limit` is refused. */
bool file_read(const char *path, size_t limit, buffer *out);

/* The same with the first `size` bytes of a regular file of any length. */
bool file_read_head(const char *path, size_t size, buffer *out);

/* Creates or replaces a file, through a temporary one beside it. The umask applies to `mode`. */
bool file_write(const char *path, const void *data, size_t size, mode_t mode);

/* The same, but refuses to replace a file. */
bool file_create(const char *path, const void *data, size_t size, mode_t mode);

/* Renames a file, unless that would replace one. Records no failure, and sets errno. */
bool file_move(const char *from, const char *to);

bool file_exists(const char *path);

/* Makes a folder and its parents, if they are missing. */
bool folder_make(const char *path);

/* Removes a folder and all that it holds. Records no failure, and sets errno. A signal's handler
 * may call it. */
bool folder_remove(const char *path);

/* Makes a new private folder under $TMPDIR and returns its path, or fails with NULL. */
char *folder_temporary(void);

/* Removes that and all that it holds, frees the path and sets it to NULL. NULL is allowed. */
void folder_discard(char **path);
#define AUTO_FOLDER __attribute__((cleanup(folder_discard))) char *

/* The path of something that ships with the command, such as "policies/default.ini". */
char *file_shipped(const char *name);

#endif
