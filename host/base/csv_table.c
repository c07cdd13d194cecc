#include "host/base/csv_table.h"

#include <csv.h>
#include <string.h>

#include "host/base/decode.h"
#include "host/base/error.h"

typedef struct {
    const char *path;
    csv_visitor visit;
    void *context;
    csv_row row;
    size_t taken; /* cells so far, empty ones too */
    bool in_row;
    bool failed;
} reading;

static void take_cell(void *data, size_t size, void *context) {
    reading *self = context;
    AUTO_TEXT raw = text_format("%.*s", (int)size, size > 0 ? (const char *)data : "");
    const char *cell = text_trim(raw);
    if (self->taken < CSV_MAX_COLUMNS) {
        self->row.cells[self->taken++] = text_format("%s", cell);
        self->row.count = *cell != '\0' ? self->taken : self->row.count;
    } else if (*cell != '\0') {
        self->failed = !FAIL(ERROR_INPUT, "%s:%u: more than %d columns", self->path, self->row.line,
                             CSV_MAX_COLUMNS);
    }
}

static void clear_row(reading *self) {
    while (self->taken > 0) {
        text_free(&self->row.cells[--self->taken]);
    }
    self->row.count = 0;
    self->in_row = false;
}

static void take_row(int ending, void *context) {
    (void)ending;
    reading *self = context;
    if (!self->failed && self->row.count > 0) {
        self->failed = !self->visit(self->context, &self->row);
    }
    clear_row(self);
}

/* A spreadsheet's "#N/A" is not one. */
static bool is_comment(const char *line) {
    line += strspn(line, " ");
    return line[0] == '#' && strchr(" \n", line[1]) != NULL;
}

bool csv_visit(const char *path, const char *text, char separator, csv_visitor visit,
               void *context) {
    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) != 0) {
        return FAIL(ERROR_INTERNAL, "%s: cannot start the CSV parser", path);
    }
    csv_set_delim(&parser, (unsigned char)separator);
    reading self = {.path = path, .visit = visit, .context = context};
    bool parsed = true;
    /* A line at a time, since libcsv does not count them. */
    for (unsigned line = 1; *text != '\0' && parsed && !self.failed; line++) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n' ? 1 : 0;
        if (self.in_row || !is_comment(text)) {
            self.row.line = self.in_row ? self.row.line : line;
            self.in_row = true;
            parsed = csv_parse(&parser, text, length, take_cell, take_row, &self) == length;
        }
        text += length;
    }
    parsed = parsed && csv_fini(&parser, take_cell, take_row, &self) == 0;
    clear_row(&self);
    csv_free(&parser);
    return !self.failed && (parsed || FAIL(ERROR_INPUT, "%s:%u: a quotation mark is not paired",
                                           path, self.row.line));
}
