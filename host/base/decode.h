/* Text files, however an editor or a spreadsheet saved them. */
#ifndef PQB_HOST_BASE_DECODE_H
#define PQB_HOST_BASE_DECODE_H

#include <stdbool.h>

#include "host/base/buffer.h"

/* Reads a file of at most `limit` bytes in UTF-8, Windows-1252, or UTF-16 with a byte-order mark.
 * It appends UTF-8 to `text`, with no mark and no zero byte. Every line ending becomes "\n", and
 * every no-break space a plain one. On success `text->data` is a string, even for an empty file. */
bool text_read(const char *path, size_t limit, buffer *text);

/* The same for bytes in memory, with no failure recorded. False if they are not text: all of them
 * are still appended, with zero bytes as they are, and a '?' for what cannot be decoded. */
bool text_decode(const uint8_t *bytes, size_t size, buffer *text);

/* Cuts white space from both ends, in place, and returns the new start. */
char *text_trim(char *text);

#endif
