#include "host/cli/rows.h"

#include <stdio.h>

#include "host/base/csv.h"
#include "host/cli/output.h"
#include "host/provision/json_file.h"

bool rows_begin(row_printer *self, const cli_args *args, const char *headings) {
    *self = (row_printer){.headings = headings, .is_csv = cli_flag(args, "csv")};
    return !self->is_csv || !output_is_json() ||
           FAIL(ERROR_INPUT, "--csv and --json exclude each other");
}

static void print_csv(const json_t *row, bool headings) {
    AUTO_BUFFER line = {0};
    csv_append_row(&line, row, headings);
    fputs((const char *)line.data, stdout);
}

void rows_print_headings(row_printer *self, const json_t *row) {
    if (self->is_csv && !self->has_headings) {
        print_csv(row, true);
        self->has_headings = true;
    }
}

static void add_row(text_table *table, const char *headings, const json_t *row) {
    for (const char *key = headings; *(key += strspn(key, "\t>")) != '\0';) {
        const size_t length = strcspn(key, "\t");
        const json_t *value = json_object_getn(row, key, length);
        AUTO_BUFFER cell = {0};
        json_append_plain(&cell, value);
        table_cell(table, "%s",
                   json_is_boolean(value) ? json_is_true(value) ? "yes" : "no"
                   : cell.size == 0       ? "-"
                                          : (const char *)cell.data);
        key += length;
    }
}

static void print_table(const row_printer *self, const json_t *rows) {
    AUTO_TABLE table = table_new(2, self->headings);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        add_row(&table, self->headings, json_array_get(rows, i));
    }
    output_table(&table);
    output_text("\n");
}

void rows_print(row_printer *self, const json_t *rows) {
    if (!self->is_csv && !output_is_json() && json_array_size(rows) != 0) {
        print_table(self, rows);
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        rows_print_headings(self, row);
        if (self->is_csv) {
            print_csv(row, false);
        }
        output_json(json_incref(row));
    }
}

bool rows_print_pages(const cli_args *args, const char *headings, const char *if_empty,
                      json_t *(*read_page)(void *context, page_request page), void *context) {
    row_printer printer;
    uint32_t left = UINT32_MAX;
    if (!rows_begin(&printer, args, headings) || !cli_number(args, "limit", 1, UINT32_MAX, &left)) {
        return false;
    }
    AUTO_TEXT after = NULL;
    do {
        AUTO_JSON page =
            read_page(context, (page_request){after, left < PAGE_MOST ? left : PAGE_MOST});
        if (page == NULL) {
            return false;
        }
        const json_t *items = json_object_get(page, "items");
        const char *next = json_string_value(json_object_get(page, "next"));
        if (after == NULL && json_array_size(items) == 0 && !printer.is_csv) {
            output_text("%s\n", if_empty);
        }
        rows_print(&printer, items);
        left -= (uint32_t)json_array_size(items);
        text_free(&after);
        after = next != NULL ? text_format("%s", next) : NULL;
    } while (after != NULL && left != 0);
    return true;
}
