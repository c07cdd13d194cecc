#include "host/fleet/attest/items.h"

#include <cbor.h>

typedef struct {
    pqb_cbor_type type; /* PQB_CBOR_SIMPLE stands for all that is not used here */
    uint64_t number;
    const uint8_t *data;
} item;

#define ON_NUMBER(name, number_type, item_type)                                                    \
    static void name(void *found, number_type number) {                                            \
        *(item *)found = (item){item_type, number, NULL};                                          \
    }
ON_NUMBER(on_unsigned8, uint8_t, PQB_CBOR_UNSIGNED)
ON_NUMBER(on_unsigned16, uint16_t, PQB_CBOR_UNSIGNED)
ON_NUMBER(on_unsigned32, uint32_t, PQB_CBOR_UNSIGNED)
ON_NUMBER(on_unsigned64, uint64_t, PQB_CBOR_UNSIGNED)
ON_NUMBER(on_negative32, uint32_t, PQB_CBOR_NEGATIVE)
ON_NUMBER(on_array, size_t, PQB_CBOR_ARRAY)
ON_NUMBER(on_map, size_t, PQB_CBOR_MAP)

static void on_bytes(void *found, cbor_data data, size_t size) {
    *(item *)found = (item){PQB_CBOR_BYTES, size, data};
}

static void on_text(void *found, cbor_data data, size_t size) {
    *(item *)found = (item){PQB_CBOR_TEXT, size, data};
}

static bool take(span *rest, pqb_cbor_type type, item *found) {
    struct cbor_callbacks callbacks = cbor_empty_callbacks;
    callbacks.uint8 = on_unsigned8;
    callbacks.uint16 = on_unsigned16;
    callbacks.uint32 = on_unsigned32;
    callbacks.uint64 = on_unsigned64;
    callbacks.negint32 = on_negative32;
    callbacks.array_start = on_array;
    callbacks.map_start = on_map;
    callbacks.byte_string = on_bytes;
    callbacks.string = on_text;
    *found = (item){PQB_CBOR_SIMPLE, 0, NULL};
    if (rest->size == 0) {
        return false;
    }
    const struct cbor_decoder_result result =
        cbor_stream_decode(rest->data, rest->size, &callbacks, found);
    if (result.status != CBOR_DECODER_FINISHED || found->type != type) {
        return false;
    }
    *rest = (span){rest->data + result.read, rest->size - result.read};
    return true;
}

bool item_number(span *rest, pqb_cbor_type type, uint64_t most, uint64_t *number) {
    item found;
    const bool taken = take(rest, type, &found) && found.number <= most;
    *number = taken ? found.number : 0;
    return taken;
}

bool item_is(span *rest, pqb_cbor_type type, uint64_t number) {
    item found;
    return take(rest, type, &found) && found.number == number;
}

bool item_string(span *rest, pqb_cbor_type type, span *string) {
    item found;
    const bool taken = take(rest, type, &found);
    *string = taken ? (span){found.data, found.number} : (span){0};
    return taken;
}
