/* Files that are easily taken for a raw binary, or named as an output, by mistake. */
#ifndef PQB_HOST_IMAGE_INPUT_FILE_KIND_H
#define PQB_HOST_IMAGE_INPUT_FILE_KIND_H

#include "host/image/container.h"

enum {
    FILE_KIND_HEAD = 64 << 10 /* no more of a file is looked at */
};

#define FILE_KIND_UTF16 "text in UTF-16"

/* Sets `kind` to what the file is, as in "a zip archive", or to NULL if it may be a raw binary.
 * Fails only if libmagic cannot work. */
bool file_kind(span file, const char **kind);

#endif
