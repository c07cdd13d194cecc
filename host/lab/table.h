/* Tables for the terminal and for HTML, and the figures in them.
 *
 * A table is text with a tab between cells and a line feed after each row. The first row holds the
 * headings. A column whose heading starts with '>' is aligned to the right. */
#ifndef PQB_HOST_LAB_TABLE_H
#define PQB_HOST_LAB_TABLE_H

#include "host/base/buffer.h"

/* Appends it in columns, followed by a blank line. */
void table_text(const buffer *table, buffer *text);

void table_html(const buffer *table, buffer *html);

/* Appends any bytes as text that is safe in an element or a quoted attribute. */
void html_escape(const char *text, buffer *html);

typedef struct {
    char text[32];
} figure;

/* "1,234,567" */
figure figure_count(uint64_t count);

/* "256 KiB", or "1000 bytes" if it is not a whole number of KiB. */
figure figure_bytes(uint32_t bytes);

#endif
