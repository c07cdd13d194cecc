/* Names and tags from a CSV file, as spreadsheets save it. */
#ifndef PQB_HOST_FLEET_LABEL_FILE_H
#define PQB_HOST_FLEET_LABEL_FILE_H

#include "host/fleet/labels.h"

enum {
    LABEL_FILE_MAX = 128 << 20
};

/* Start with {0}. */
typedef struct {
    const label_change *changes;
    size_t count;
    buffer memory;
    buffer texts;
} label_file;

/* `text` is as text_read or text_decode gives it, and `name` is for messages. The columns are `id`,
 * `name` and `tags`. With no `id`, the names say which devices are meant. A cell replaces what the
 * device had, and an empty one changes nothing. */
bool label_file_parse(label_file *self, fleet *in, const char *name, const char *text);
void label_file_free(label_file *self);
#define AUTO_LABEL_FILE __attribute__((cleanup(label_file_free))) label_file

#endif
