#include "host/base/output.h"

#include <stdarg.h>
#include <stdio.h>

#include "host/base/buffer.h"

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

json_t *json_text(const char *text) {
    json_t *value = text != NULL ? json_string(text) : json_null();
    if (value != NULL) {
        return value;
    }
    AUTO_TEXT ascii = text_format("%s", text);
    for (char *c = ascii; *c != '\0'; c++) {
        if ((unsigned char)*c > 0x7F) {
            *c = '?';
        }
    }
    return json_string(ascii);
}

json_t *json_hex(const void *bytes, size_t size) {
    AUTO_TEXT hex = text_hex(bytes, size);
    return json_string(hex);
}
