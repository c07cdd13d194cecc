/* A list of serial numbers, as people and spreadsheets save it. */
#ifndef PQB_HOST_PROVISION_SERIALS_H
#define PQB_HOST_PROVISION_SERIALS_H

#include <stdbool.h>

#include "host/base/buffer.h"

enum {
    SERIAL_MAX_SIZE = 64, /* bytes of UTF-8 */
    SERIALS_MAX_COUNT = 100000,
    SERIALS_MAX_BYTES = 32 << 20,
};

typedef struct {
    char text[SERIAL_MAX_SIZE + 1];
    unsigned line;
} serial_number;

/* Appends each serial_number of a file to an empty buffer. The file has one a line, or is a CSV
 * file with a column that is headed `serial`. No two may differ only in letter case. */
bool serials_read(const char *path, buffer *list);

/* Whether the text is short enough, not empty, and free of control characters. */
bool serial_is_valid(const char *text);

/* A folder's name that is this serial's alone, and safe in a shell. Any byte but an ASCII letter, a
 * digit, `_`, or a `-` or `.` after the first, becomes `%` and two hexadecimal digits. */
char *serial_folder_name(const char *text);

#endif
