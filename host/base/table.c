#include "host/base/table.h"

#include <libsmartcols/libsmartcols.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* libsmartcols fails only for want of memory. */
static void must(bool done) {
    if (!done) {
        out_of_memory();
    }
}

text_table table_new(int indent, const char *headings) {
    struct libscols_table *cells = scols_new_table();
    must(cells != NULL && scols_table_set_column_separator(cells, "  ") == 0);
    scols_table_set_termforce(cells, SCOLS_TERMFORCE_NEVER); /* or it would cut cells to fit */
    scols_table_enable_noheadings(cells, headings[strspn(headings, "\t>")] == '\0');
    AUTO_TEXT copy = text_format("%s", headings);
    for (char *rest = copy; rest != NULL;) {
        const char *heading = strsep(&rest, "\t");
        const bool right = heading[0] == '>';
        must(scols_table_new_column(cells, heading + right, 0, right ? SCOLS_FL_RIGHT : 0) != NULL);
    }
    return (text_table){.cells = cells, .indent = indent};
}

void table_free(text_table *self) {
    scols_unref_table(self->cells);
    *self = (text_table){0};
}

void table_cell(text_table *self, const char *format, ...) {
    if (self->column == 0) {
        self->row = scols_table_new_line(self->cells, NULL);
    }
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    must(length >= 0 && scols_line_refer_data(self->row, self->column, text) == 0);
    self->column = (self->column + 1) % scols_table_get_ncols(self->cells);
}

void table_append(text_table *self, buffer *text) {
    AUTO_TEXT lines = NULL;
    must(scols_print_table_to_string(self->cells, &lines) == 0);
    buffer_extend(text, 0, 0);
    for (char *rest = lines; rest != NULL && *rest != '\0';) {
        buffer_printf(text, "%*s%s\n", self->indent, "", strsep(&rest, "\n"));
    }
    scols_table_remove_lines(self->cells);
    self->column = 0;
}
