/* Writes CBOR (RFC 8949) into a bounded buffer, with definite lengths in their shortest form. */
#ifndef PQB_LIB_FORMAT_CBOR_WRITER_H
#define PQB_LIB_FORMAT_CBOR_WRITER_H

#include <stdbool.h>
#include <stdint.h>

/* The major types of section 3.1. */
typedef enum {
    PQB_CBOR_UNSIGNED,
    PQB_CBOR_NEGATIVE,
    PQB_CBOR_BYTES,
    PQB_CBOR_TEXT,
    PQB_CBOR_ARRAY,
    PQB_CBOR_MAP,
    PQB_CBOR_TAG,
    PQB_CBOR_SIMPLE,
} pqb_cbor_type;

/* Start one as {.out = buffer, .capacity = size}. Once something does not fit, `overflow` stays
 * set and nothing more is written, so a caller checks it once, at the end. */
typedef struct {
    uint8_t *out;
    uint32_t capacity;
    uint32_t size;
    bool overflow;
} pqb_cbor_writer;

/* The start of an item. For a string, the caller supplies the `argument` bytes that follow. */
void pqb_cbor_put_head(pqb_cbor_writer *writer, pqb_cbor_type type, uint32_t argument);
/* Bytes as they are: a string's content, or items that are already encoded. */
void pqb_cbor_put_raw(pqb_cbor_writer *writer, const void *bytes, uint32_t size);

void pqb_cbor_put_unsigned(pqb_cbor_writer *writer, uint32_t value);
/* Negative or not. */
void pqb_cbor_put_int(pqb_cbor_writer *writer, int32_t value);
void pqb_cbor_put_bytes(pqb_cbor_writer *writer, const void *bytes, uint32_t size);
/* `text` ends in a zero byte, which is not written. */
void pqb_cbor_put_text(pqb_cbor_writer *writer, const char *text);
void pqb_cbor_put_bool(pqb_cbor_writer *writer, bool value);
/* The items, the keys and values, or the tagged item follow. */
void pqb_cbor_put_array(pqb_cbor_writer *writer, uint32_t items);
void pqb_cbor_put_map(pqb_cbor_writer *writer, uint32_t pairs);
void pqb_cbor_put_tag(pqb_cbor_writer *writer, uint32_t tag);

#endif
