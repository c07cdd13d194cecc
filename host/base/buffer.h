/* Growing byte strings and formatted text. Running out of memory aborts, as in GLib. */
#ifndef PQB_HOST_BASE_BUFFER_H
#define PQB_HOST_BASE_BUFFER_H

#include <stddef.h>
#include <stdint.h>

/* Start with {0}. Once it has data, a zero byte follows the last, so text can be read in place. */
typedef struct {
    uint8_t *data;
    size_t size;
    size_t capacity;
} buffer;

/* Adds `size` bytes of `value`, and returns where they start. */
uint8_t *buffer_extend(buffer *self, uint8_t value, size_t size);
void buffer_append(buffer *self, const void *data, size_t size);
void buffer_printf(buffer *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Wipes the bytes too, since they may be a key. */
void buffer_free(buffer *self);

_Noreturn void out_of_memory(void);

/* Newly allocated text. */
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *text_hex(const void *bytes, size_t size);
void text_free(char **text);

/* Free a variable when it goes out of scope: `AUTO_BUFFER data = {0};` */
#define AUTO_BUFFER __attribute__((cleanup(buffer_free))) buffer
#define AUTO_TEXT __attribute__((cleanup(text_free))) char *

#endif
