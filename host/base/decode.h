/* Text files, however an editor or a spreadsheet saved them. */
#ifndef PQB_HOST_BASE_DECODE_H
#define PQB_HOST_BASE_DECODE_H

#include <stdbool.h>

#include "host/base/buffer.h"

/* Reads a file of at most `limit` bytes in UTF-8 or Latin-1, which has Windows-1252's letters, its
 * micro sign and its no-break space. It appends UTF-8 to `text`, with no byte-order mark and no
 * zero byte. Every line ending becomes "\n", and every no-break space a plain one. On success
 * `text->data` is a string, even for an empty file. */
bool text_read(const char *path, size_t limit, buffer *text);

/* The same for bytes in memory, with no failure recorded. False if there is a zero byte among them.
 * All are still appended. */
bool text_decode(const uint8_t *bytes, size_t size, buffer *text);

/* Cuts white space from both ends, in place, and returns the new start. */
char *text_trim(char *text);

#endif
