/* Tables for people, laid out by libsmartcols. */
#ifndef PQB_HOST_BASE_TABLE_H
#define PQB_HOST_BASE_TABLE_H

#include "host/base/buffer.h"

typedef struct {
    struct libscols_table *cells;
    struct libscols_line *row; /* the one being filled */
    size_t column;             /* where the next cell goes */
    int indent;
} text_table;

/* `headings` has a tab between columns. One that starts with '>' is aligned to the right. With only
 * empty headings there is no row of them. */
text_table table_new(int indent, const char *headings);
void table_free(text_table *self);
#define AUTO_TABLE __attribute__((cleanup(table_free))) text_table

/* Adds the next cell, and starts a row after the last. The text may be anyone's: a byte that is not
 * printable is shown as \xNN. */
void table_cell(text_table *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Appends the headings and the rows to `text`, and forgets the rows. */
void table_append(text_table *self, buffer *text);

#endif
