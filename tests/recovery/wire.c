#include "tests/recovery/wire.h"

#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/json.h"

enum {
    HEADER_SIZE = 8,
    MAX_LINE = 127,
};

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "SMP client: expected %s\n", what);
        abort();
    }
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

cbor_item_t *wire_with(cbor_item_t *map, const char *key, cbor_item_t *value) {
    map = map != NULL ? map : cbor_new_indefinite_map();
    const struct cbor_pair pair = {cbor_move(cbor_build_string(key)), cbor_move(value)};
    require(cbor_map_add(map, pair), "room in a map");
    return map;
}

cbor_item_t *wire_part(span file, size_t offset, size_t size) {
    size = smaller(size, file.size - offset);
    cbor_item_t *map = wire_with(NULL, "data", cbor_build_bytestring(file.data + offset, size));
    if (offset == 0) {
        wire_with(map, "image", cbor_build_uint8(0));
        wire_with(map, "len", cbor_build_uint64(file.size));
    }
    return wire_with(map, "off", cbor_build_uint32((uint32_t)offset));
}

static void append16(buffer *out, size_t value) {
    buffer_append(out, (uint8_t[]){(uint8_t)(value >> 8), (uint8_t)value}, 2);
}

static size_t load16(const uint8_t *bytes) {
    return bytes[0] * 256U + bytes[1];
}

/* The remainder of the message, and 16 zero bits, over x^16 + x^12 + x^5 + 1. */
static size_t crc16(span message) {
    size_t rest = 0;
    for (size_t bit = 0; bit < 8 * message.size + 16; bit++) {
        rest = rest * 2 + (bit / 8 < message.size && (message.data[bit / 8] << bit % 8 & 0x80));
        rest ^= rest > 0xFFFF ? 0x11021 : 0;
    }
    return rest;
}

void wire_message(buffer *message, wire_header header, span body) {
    append16(message, (size_t)header.operation << 8);
    append16(message, body.size);
    append16(message, header.group);
    append16(message, (size_t)header.sequence << 8 | header.id);
    buffer_append(message, body.data, body.size);
}

void wire_packet(buffer *packet, span message) {
    append16(packet, message.size + 2);
    buffer_append(packet, message.data, message.size);
    append16(packet, crc16(message));
}

void wire_lines(buffer *line, span packet, size_t bytes_per_line) {
    for (size_t done = 0; done < packet.size; done += bytes_per_line) {
        const size_t size = smaller(packet.size - done, bytes_per_line);
        append16(line, done == 0 ? 0x0609 : 0x0414);
        EVP_EncodeBlock(buffer_extend(line, 0, (size + 2) / 3 * 4), packet.data + done, (int)size);
        buffer_append(line, "\n", 1);
    }
}

void wire_raw_request(buffer *line, wire_header header, span body) {
    AUTO_BUFFER message = {0};
    AUTO_BUFFER packet = {0};
    wire_message(&message, header, body);
    wire_packet(&packet, (span){message.data, message.size});
    wire_lines(line, (span){packet.data, packet.size}, 93);
}

void wire_request(buffer *line, wire_header header, cbor_item_t *body) {
    static uint8_t bytes[UINT16_MAX];
    body = body != NULL ? body : cbor_new_definite_map(0);
    const size_t size = cbor_serialize(body, bytes, sizeof bytes);
    require(size != 0, "a body that fits in a packet");
    wire_raw_request(line, header, (span){bytes, size});
    cbor_decref(&body);
}

/* NOLINTNEXTLINE(misc-no-recursion): this is the host, and libcbor has bounded the depth. */
static json_t *to_json(cbor_item_t *item) {
    json_t *out = NULL;
    switch (cbor_typeof(item)) {
    case CBOR_TYPE_UINT:
        return json_integer((json_int_t)cbor_get_int(item));
    case CBOR_TYPE_BYTESTRING:
        return json_hex(cbor_bytestring_handle(item), cbor_bytestring_length(item));
    case CBOR_TYPE_STRING:
        return json_stringn((const char *)cbor_string_handle(item), cbor_string_length(item));
    case CBOR_TYPE_ARRAY:
        out = json_array();
        for (size_t i = 0; i < cbor_array_size(item); i++) {
            json_array_append_new(out, to_json(cbor_array_handle(item)[i]));
        }
        return out;
    case CBOR_TYPE_MAP:
        out = json_object();
        for (size_t i = 0; i < cbor_map_size(item); i++) {
            json_t *key = to_json(cbor_map_handle(item)[i].key);
            json_object_set_new(out, json_string_value(key),
                                to_json(cbor_map_handle(item)[i].value));
            json_decref(key);
        }
        return out;
    default:
        require(cbor_is_bool(item), "a type that SMP uses");
        return json_boolean(cbor_get_bool(item));
    }
}

static json_t *read_packet(const buffer *packet, wire_header *header) {
    require(packet->size > 2 + HEADER_SIZE + 2 && packet->size == load16(packet->data) + 2,
            "a packet of its stated length");
    const uint8_t *message = packet->data + 2;
    const size_t size = packet->size - 4;
    require(crc16((span){message, size}) == load16(message + size), "a right CRC");
    *header = (wire_header){message[0], (uint16_t)load16(message + 4), message[7], message[6]};
    struct cbor_load_result result;
    cbor_item_t *body = cbor_load(message + HEADER_SIZE, size - HEADER_SIZE, &result);
    require(body != NULL && result.read == size - HEADER_SIZE && result.read == load16(message + 2),
            "one CBOR item of the header's length");
    json_t *out = to_json(body);
    cbor_decref(&body);
    return out;
}

json_t *wire_take_response(buffer *line, wire_header *header) {
    AUTO_BUFFER packet = {0};
    size_t at = 0;
    while (packet.size < 2 || packet.size < load16(packet.data) + 2) {
        const uint8_t *end =
            at < line->size ? memchr(line->data + at, '\n', line->size - at) : NULL;
        if (end == NULL) {
            return NULL;
        }
        const size_t size = (size_t)(end + 1 - line->data) - at;
        require(size > 3 && size <= MAX_LINE &&
                    load16(line->data + at) == (at == 0 ? 0x0609 : 0x0414),
                "a marked line of up to 127 bytes");
        uint8_t bytes[MAX_LINE];
        const int decoded = EVP_DecodeBlock(bytes, line->data + at + 2, (int)size - 3);
        require(decoded >= 3, "base64");
        buffer_append(&packet, bytes, (size_t)(decoded - (end[-1] == '=') - (end[-2] == '=')));
        at += size;
    }
    line->size -= at;
    memmove(line->data, line->data + at, line->size + 1);
    return read_packet(&packet, header);
}
