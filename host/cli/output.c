#include "host/cli/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool use_json;
static bool has_json;

void output_use_json(void) {
    use_json = true;
}

bool output_is_json(void) {
    return use_json;
}

bool output_has_json(void) {
    return has_json;
}

void output_text(const char *format, ...) {
    if (!use_json) {
        va_list arguments;
        va_start(arguments, format);
        vprintf(format, arguments);
        va_end(arguments);
        fflush(stdout);
    }
}

void output_table(text_table *table) {
    AUTO_BUFFER text = {0};
    table_append(table, &text);
    output_text("%s", (const char *)text.data);
}

void output_json(json_t *object) {
    if (use_json && object != NULL) {
        json_dumpf(object, stdout, JSON_COMPACT | JSON_REAL_PRECISION(12));
        putchar('\n');
        fflush(stdout);
        has_json = true;
    }
    json_decref(object);
}

void output_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("pqboot: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}

void output_warnings(const buffer *list) {
    for (size_t at = 0; at < list->size; at += strlen((const char *)list->data + at) + 1) {
        output_warning("%s", (const char *)list->data + at);
    }
}
