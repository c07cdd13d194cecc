#include "host/lab/table.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "host/base/json.h"
#include "host/base/table.h"

enum {
    MAX_COLUMNS = 16
};

/* Walks a table's cells. Start with {.next = text}. */
typedef struct {
    const char *next;
    const char *text;
    int length;
    size_t row;
    size_t column;
    bool ends_row;
    bool right[MAX_COLUMNS];
} cursor;

static bool next_cell(cursor *self) {
    if (*self->next == '\0') {
        return false;
    }
    if (self->ends_row) {
        self->row++;
        self->column = 0;
    } else if (self->text != NULL && self->column + 1 < MAX_COLUMNS) {
        self->column++;
    }
    self->text = self->next;
    if (self->row == 0 && *self->text == '>') {
        self->right[self->column] = true;
        self->text++;
    }
    self->length = (int)strcspn(self->text, "\t\n");
    const char *end = self->text + self->length;
    self->ends_row = *end != '\t';
    self->next = *end != '\0' ? end + 1 : end;
    return true;
}

void table_text(const buffer *table, buffer *text) {
    const char *first = (const char *)table->data;
    AUTO_TEXT headings = text_format("%.*s", (int)strcspn(first, "\n"), first);
    AUTO_TABLE columns = table_new(2, headings);
    for (cursor cell = {.next = first}; next_cell(&cell);) {
        if (cell.row > 0) {
            table_cell(&columns, "%.*s", cell.length, cell.text);
        }
    }
    table_append(&columns, text);
    buffer_printf(text, "\n");
}

void table_html(const buffer *table, buffer *html) {
    buffer_printf(html, "<div class=\"table\"><table>\n");
    for (cursor cell = {.next = (const char *)table->data}; next_cell(&cell);) {
        const char *tag = cell.row == 0 ? "th" : "td";
        AUTO_TEXT text = text_format("%.*s", cell.length, cell.text);
        buffer_printf(html, "%s<%s%s>", cell.column == 0 ? "<tr>" : "", tag,
                      cell.right[cell.column] ? " class=\"number\"" : "");
        html_escape(text, html);
        buffer_printf(html, "</%s>%s", tag, cell.ends_row ? "</tr>\n" : "");
    }
    buffer_printf(html, "</table></div>\n");
}

void html_escape(const char *text, buffer *html) {
    json_t *utf8 = json_text(text);
    for (const char *c = json_string_value(utf8); *c != '\0'; c++) {
        if (strchr("<>&\"'", *c) != NULL) {
            buffer_printf(html, "&#%d;", *c);
        } else {
            buffer_append(html, (unsigned char)*c < ' ' ? "?" : c, 1);
        }
    }
    json_decref(utf8);
}

figure figure_count(uint64_t count) {
    char digits[21];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    figure result = {{0}};
    char *to = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *to++ = ',';
        }
        *to++ = digits[i];
    }
    return result;
}

figure figure_bytes(uint32_t bytes) {
    const unsigned shift = bytes % (1 << 20) == 0 ? 20 : bytes % (1 << 10) == 0 ? 10 : 0;
    figure result;
    snprintf(result.text, sizeof result.text, "%u %s", bytes >> shift,
             shift == 20   ? "MiB"
             : shift == 10 ? "KiB"
                           : "bytes");
    return result;
}
