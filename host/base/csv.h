/* Writing CSV in which users' text stays text, even in a spreadsheet. */
#ifndef PQB_HOST_BASE_CSV_H
#define PQB_HOST_BASE_CSV_H

#include <jansson.h>
#include <stdbool.h>

#include "host/base/buffer.h"

/* Appends a line of an object's values or, with `headings`, of its keys. Text that could be taken
 * for a formula gets an apostrophe before it. */
void csv_append_row(buffer *out, const json_t *row, bool headings);

/* A cell without such an apostrophe. */
const char *csv_plain_cell(const char *cell);

/* Appends a value as one piece of text: nothing for null, and a list with commas in it. */
void json_append_plain(buffer *out, const json_t *value);

#endif
