#include "host/base/csv.h"

#include <string.h>

/* One that already starts with an apostrophe gets another, so that reading it back is exact. */
static bool needs_apostrophe(const char *text) {
    text += strspn(text, "' ");
    return *text != '\0' && strchr("=+-@\t\r\n", *text) != NULL;
}

const char *csv_plain_cell(const char *cell) {
    return cell + (*cell == '\'' && needs_apostrophe(cell));
}

static void append_single(buffer *out, const json_t *value) {
    if (json_is_string(value)) {
        buffer_append(out, json_string_value(value), json_string_length(value));
    } else if (!json_is_null(value)) {
        AUTO_TEXT text =
            json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
        buffer_append(out, text, text != NULL ? strlen(text) : 0);
    }
}

void json_append_plain(buffer *out, const json_t *value) {
    buffer_extend(out, 0, 0);
    if (!json_is_array(value)) {
        append_single(out, value);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        buffer_append(out, ",", i != 0);
        append_single(out, json_array_get(value, i));
    }
}

/* Some spreadsheets part cells at a semicolon or a tab, so those are quoted too. */
static void append_cell(buffer *out, const char *text) {
    const bool quoted = strpbrk(text, ",;\t\"\r\n") != NULL;
    buffer_append(out, "\"", quoted);
    buffer_append(out, "'", needs_apostrophe(text));
    while (*text != '\0') {
        const size_t plain = strcspn(text, "\"");
        const bool has_quote = text[plain] != '\0';
        buffer_append(out, text, plain);
        buffer_append(out, "\"\"", has_quote ? 2 : 0);
        text += plain + has_quote;
    }
    buffer_append(out, "\"", quoted);
}

void csv_append_row(buffer *out, const json_t *row, bool headings) {
    json_t *object = (json_t *)row; /* jansson's iterators change nothing, but are not const */
    AUTO_BUFFER cell = {0};
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        cell.size = 0;
        json_append_plain(&cell, json_object_iter_value(at));
        buffer_append(out, ",", at != json_object_iter(object));
        append_cell(out, headings ? json_object_iter_key(at) : (const char *)cell.data);
    }
    buffer_append(out, "\r\n", 2);
}
