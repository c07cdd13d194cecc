#include "client/coap_message.h"

#include "lib/crypto/bytes.h"
#include "pqboot/coap.h"

enum {
    VERSION = 1,
    PAYLOAD_MARKER = 0xFF,

    OPTION_ETAG = 4,
    OPTION_URI_PATH = 11,
    OPTION_BLOCK2 = 23,
    OPTION_BLOCK1 = 27,
    OPTION_ECHO = 252,
    OPTION_REQUEST_TAG = 292,
    OPTION_LAST = 0xFFFF,

    /* An option's delta and length are nibbles. These two say that one or two bytes follow. */
    ONE_BYTE = 13,
    TWO_BYTES = 14,
    TWO_BYTES_BASE = 269,

    BLOCK_UNIT = 16,
    BLOCK_MORE = 8,
    BLOCK_EXPONENT = 7, /* a mask, and the one value of it that is reserved */
    BLOCK_MAX_LENGTH = 3,
};

typedef struct {
    uint8_t *datagram;
    uint32_t capacity;
    uint32_t size; /* it counts on past the capacity */
    uint32_t option;
} writer;

static void put(writer *out, uint32_t byte) {
    if (out->size < out->capacity) {
        out->datagram[out->size] = (uint8_t)byte;
    }
    out->size++;
}

static void put_bytes(writer *out, pqb_coap_bytes bytes) {
    for (uint32_t i = 0; i < bytes.size; i++) {
        put(out, bytes.data[i]);
    }
}

static uint32_t nibble_for(uint32_t value) {
    return value < TWO_BYTES_BASE ? pqb_min(value, ONE_BYTE) : TWO_BYTES;
}

static void put_extension(writer *out, uint32_t value) {
    if (value >= TWO_BYTES_BASE) {
        put(out, (value - TWO_BYTES_BASE) >> 8);
        put(out, value - TWO_BYTES_BASE);
    } else if (value >= ONE_BYTE) {
        put(out, value - ONE_BYTE);
    }
}

static void put_option(writer *out, uint32_t number, pqb_coap_bytes value) {
    put(out, nibble_for(number - out->option) << 4 | nibble_for(value.size));
    put_extension(out, number - out->option);
    put_extension(out, value.size);
    put_bytes(out, value);
    out->option = number;
}

static void put_path(writer *out, const char *path) {
    while (path != NULL && *path != '\0') {
        uint32_t size = 0;
        while (path[size] != '\0' && path[size] != '/') {
            size++;
        }
        put_option(out, OPTION_URI_PATH, (pqb_coap_bytes){(const uint8_t *)path, size});
        path += size + (path[size] == '/');
    }
}

static void put_block(writer *out, uint32_t number, const pqb_coap_block *block) {
    if (block->size == 0) {
        return;
    }
    uint32_t value = block->offset / block->size << 4 | (block->more ? BLOCK_MORE : 0);
    for (uint32_t size = BLOCK_UNIT; size < block->size; size *= 2) {
        value++;
    }
    uint8_t bytes[4];
    uint32_t zeros = 0;
    pqb_store_be32(bytes, value);
    while (zeros < sizeof bytes && bytes[zeros] == 0) {
        zeros++;
    }
    put_option(out, number, (pqb_coap_bytes){bytes + zeros, (uint32_t)sizeof bytes - zeros});
}

uint32_t pqb_coap_write(const pqb_coap_message *message, uint8_t *datagram, uint32_t capacity) {
    writer out = {.datagram = datagram, .capacity = capacity};
    put(&out, VERSION << 6 | (uint32_t)message->type << 4 | message->token.size);
    put(&out, message->code);
    put(&out, (uint32_t)message->id >> 8);
    put(&out, message->id);
    put_bytes(&out, message->token);
    put_path(&out, message->path);
    put_block(&out, OPTION_BLOCK2, &message->block2);
    put_block(&out, OPTION_BLOCK1, &message->block1);
    if (message->echo.size != 0) {
        put_option(&out, OPTION_ECHO, message->echo);
    }
    if (message->request_tag.size != 0) {
        put_option(&out, OPTION_REQUEST_TAG, message->request_tag);
    }
    if (message->payload.size != 0) {
        put(&out, PAYLOAD_MARKER);
        put_bytes(&out, message->payload);
    }
    return out.size <= capacity ? out.size : 0;
}

/* Moves the first `size` bytes of `rest` to `taken`, if there are as many. */
static bool take(pqb_coap_bytes *rest, uint32_t size, pqb_coap_bytes *taken) {
    if (size > rest->size) {
        return false;
    }
    *taken = (pqb_coap_bytes){rest->data, size};
    *rest = (pqb_coap_bytes){rest->data + size, rest->size - size};
    return true;
}

static uint32_t number_in(pqb_coap_bytes bytes) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < bytes.size; i++) {
        value = value << 8 | bytes.data[i];
    }
    return value;
}

/* Turns a nibble into the delta or length that it stands for. */
static bool take_extension(pqb_coap_bytes *rest, uint32_t *value) {
    pqb_coap_bytes extension;
    if (*value < ONE_BYTE) {
        return true;
    }
    if (*value > TWO_BYTES || !take(rest, *value == ONE_BYTE ? 1 : 2, &extension)) {
        return false;
    }
    *value = number_in(extension) + (*value == ONE_BYTE ? ONE_BYTE : TWO_BYTES_BASE);
    return true;
}

static bool read_block(pqb_coap_block *block, pqb_coap_bytes bytes) {
    const uint32_t value = number_in(bytes);
    if (block->size != 0 || bytes.size > BLOCK_MAX_LENGTH ||
        (value & BLOCK_EXPONENT) == BLOCK_EXPONENT) {
        return false;
    }
    block->size = (uint32_t)BLOCK_UNIT << (value & BLOCK_EXPONENT);
    block->offset = (value >> 4) * block->size;
    block->more = (value & BLOCK_MORE) != 0;
    return true;
}

/* Options with odd numbers are critical. Others may be ignored (section 5.4.1). */
static bool understand(pqb_coap_message *message, uint32_t number, pqb_coap_bytes value) {
    if (number == OPTION_BLOCK1 || number == OPTION_BLOCK2) {
        return read_block(number == OPTION_BLOCK1 ? &message->block1 : &message->block2, value);
    }
    if (number == OPTION_ETAG && message->etag.size == 0 && value.size <= PQB_COAP_MAX_ETAG) {
        message->etag = value;
    }
    if (number == OPTION_ECHO && message->echo.size == 0 && value.size <= PQB_COAP_MAX_ECHO) {
        message->echo = value;
    }
    return number % 2 == 0;
}

static bool read_options(pqb_coap_message *message, pqb_coap_bytes rest) {
    pqb_coap_bytes head;
    for (uint32_t number = 0; take(&rest, 1, &head);) {
        if (head.data[0] == PAYLOAD_MARKER) {
            message->payload = rest;
            return rest.size != 0;
        }
        uint32_t delta = head.data[0] >> 4;
        uint32_t length = head.data[0] & 15;
        pqb_coap_bytes value;
        if (!take_extension(&rest, &delta) || !take_extension(&rest, &length) ||
            !take(&rest, length, &value) || delta > OPTION_LAST - number) {
            return false;
        }
        number += delta;
        message->not_understood |= !understand(message, number, value);
    }
    return true;
}

bool pqb_coap_read(pqb_coap_message *message, const uint8_t *datagram, uint32_t size) {
    pqb_coap_bytes rest = {datagram, size};
    pqb_coap_bytes header;
    pqb_fill(message, 0, sizeof *message);
    if (!take(&rest, PQB_COAP_HEADER_SIZE, &header) || header.data[0] >> 6 != VERSION) {
        return false;
    }
    const uint32_t token_size = header.data[0] & 15;
    message->has_header = true;
    message->type = (pqb_coap_type)(header.data[0] >> 4 & 3);
    message->code = header.data[1];
    message->id = (uint16_t)(header.data[2] << 8 | header.data[3]);
    return token_size <= PQB_COAP_MAX_TOKEN && take(&rest, token_size, &message->token) &&
           (message->code != PQB_COAP_EMPTY || size == PQB_COAP_HEADER_SIZE) &&
           read_options(message, rest);
}
