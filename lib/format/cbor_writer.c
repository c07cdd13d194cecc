#include "lib/format/cbor_writer.h"

#include "lib/crypto/bytes.h"

enum {
    ONE_BYTE_ARGUMENT = 24, /* then 25 for two bytes, and 26 for four */
    SIMPLE_FALSE = 20,
    SIMPLE_TRUE = 21,
};

void pqb_cbor_put_raw(pqb_cbor_writer *writer, const void *bytes, uint32_t size) {
    if (writer->overflow || size > writer->capacity - writer->size) {
        writer->overflow = true;
        return;
    }
    pqb_copy(writer->out + writer->size, bytes, size);
    writer->size += size;
}

void pqb_cbor_put_head(pqb_cbor_writer *writer, pqb_cbor_type type, uint32_t argument) {
    uint32_t info = argument;
    uint32_t width = 0;
    if (argument >= ONE_BYTE_ARGUMENT) {
        const uint32_t doublings = (uint32_t)(argument > UINT8_MAX) + (argument > UINT16_MAX);
        info = ONE_BYTE_ARGUMENT + doublings;
        width = 1U << doublings;
    }
    uint8_t head[5];
    pqb_store_be32(head + 1, argument);
    head[4 - width] = (uint8_t)((uint32_t)type << 5 | info);
    pqb_cbor_put_raw(writer, head + 4 - width, 1 + width);
}

void pqb_cbor_put_unsigned(pqb_cbor_writer *writer, uint32_t value) {
    pqb_cbor_put_head(writer, PQB_CBOR_UNSIGNED, value);
}

void pqb_cbor_put_int(pqb_cbor_writer *writer, int32_t value) {
    if (value < 0) {
        pqb_cbor_put_head(writer, PQB_CBOR_NEGATIVE, ~(uint32_t)value);
    } else {
        pqb_cbor_put_unsigned(writer, (uint32_t)value);
    }
}

void pqb_cbor_put_bytes(pqb_cbor_writer *writer, const void *bytes, uint32_t size) {
    pqb_cbor_put_head(writer, PQB_CBOR_BYTES, size);
    pqb_cbor_put_raw(writer, bytes, size);
}

void pqb_cbor_put_text(pqb_cbor_writer *writer, const char *text) {
    uint32_t size = 0;
    while (text[size] != '\0') {
        size++;
    }
    pqb_cbor_put_head(writer, PQB_CBOR_TEXT, size);
    pqb_cbor_put_raw(writer, text, size);
}

void pqb_cbor_put_bool(pqb_cbor_writer *writer, bool value) {
    pqb_cbor_put_head(writer, PQB_CBOR_SIMPLE, value ? SIMPLE_TRUE : SIMPLE_FALSE);
}

void pqb_cbor_put_array(pqb_cbor_writer *writer, uint32_t items) {
    pqb_cbor_put_head(writer, PQB_CBOR_ARRAY, items);
}

void pqb_cbor_put_map(pqb_cbor_writer *writer, uint32_t pairs) {
    pqb_cbor_put_head(writer, PQB_CBOR_MAP, pairs);
}

void pqb_cbor_put_tag(pqb_cbor_writer *writer, uint32_t tag) {
    pqb_cbor_put_head(writer, PQB_CBOR_TAG, tag);
}
