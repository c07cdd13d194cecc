#include "host/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void out_of_memory(void) {
    abort();
}

uint8_t *buffer_extend(buffer *self, uint8_t value, size_t size) {
    if (size >= SIZE_MAX / 2 - self->size) {
        out_of_memory();
    }
    if (self->data == NULL || self->size + size >= self->capacity) {
        /* Not realloc, which would leave the old bytes in the heap. */
        buffer larger = {.size = self->size, .capacity = 2 * self->size + size + 1};
        larger.data = malloc(larger.capacity);
        if (larger.data == NULL) {
            out_of_memory();
        }
        if (self->data != NULL) {
            memcpy(larger.data, self->data, self->size);
        }
        buffer_free(self);
        *self = larger;
    }
    uint8_t *added = self->data + self->size;
    memset(added, value, size);
    added[size] = 0;
    self->size += size;
    return added;
}

void buffer_append(buffer *self, const void *data, size_t size) {
    uint8_t *added = buffer_extend(self, 0, size);
    if (size > 0) {
        memcpy(added, data, size);
    }
}

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format,
                                                               va_list arguments) {
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        out_of_memory();
    }
    return text;
}

void buffer_printf(buffer *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    buffer_append(self, text, strlen(text));
    free(text);
}

void buffer_free(buffer *self) {
    if (self->data != NULL) {
        explicit_bzero(self->data, self->size);
        free(self->data);
    }
    *self = (buffer){0};
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

char *text_hex(const void *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    buffer text = {0};
    char *next = (char *)buffer_extend(&text, 0, 2 * size);
    for (size_t i = 0; i < size; i++) {
        const uint8_t byte = ((const uint8_t *)bytes)[i];
        *next++ = digits[byte >> 4];
        *next++ = digits[byte & 15];
    }
    return (char *)text.data;
}

void text_free(char **text) {
    free(*text);
    *text = NULL;
}
