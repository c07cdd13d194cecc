#include "lib/recovery/smp_serial.h"

#include "lib/crypto/bytes.h"

enum {
    MARK_FIRST = 0x0609,
    MARK_NEXT = 0x0414,
    LENGTH_SIZE = 2,
    CRC_SIZE = 2,
    /* In base64, with its mark and its newline, a line of this many bytes takes the 127 allowed. */
    LINE_BYTES = 93,
    NOT_BASE64 = 64,
};

/* RFC 4648, table 1. */
static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* CRC-16/XMODEM. Over a message and its own CRC, it gives 0. */
static uint16_t crc_add(uint16_t crc, uint8_t byte) {
    crc ^= (uint16_t)(byte << 8);
    for (int bit = 0; bit < 8; bit++) {
        crc = (uint16_t)(crc << 1 ^ (crc >> 15) * 0x1021);
    }
    return crc;
}

/* Lines are decoded as they come, so they need no buffer and may have any length. */
typedef struct {
    enum {
        NO_PACKET,
        IN_LINE,
        BETWEEN_LINES,
    } place;
    uint32_t bits;
    uint32_t bit_count;
    uint32_t size; /* counts the bytes that did not fit, too */
    uint16_t crc;
} decoder;

static void add_digit(decoder *in, pqb_smp_packet *packet, uint8_t digit) {
    uint32_t value = 0;
    while (value < NOT_BASE64 && (uint8_t)alphabet[value] != digit) {
        value++;
    }
    if (value == NOT_BASE64) {
        in->place = NO_PACKET;
        return;
    }
    in->bits = in->bits << 6 | value;
    in->bit_count += 6;
    if (in->bit_count >= 8) {
        in->bit_count -= 8;
        const uint8_t byte = (uint8_t)(in->bits >> in->bit_count);
        if (in->size < sizeof packet->bytes) {
            packet->bytes[in->size] = byte;
        }
        in->crc = in->size++ < LENGTH_SIZE ? 0 : crc_add(in->crc, byte);
    }
}

static bool is_whole(const decoder *in, const pqb_smp_packet *packet) {
    return in->size >= LENGTH_SIZE + PQB_SMP_HEADER_SIZE + CRC_SIZE && in->crc == 0 &&
           in->size - LENGTH_SIZE == pqb_smp_load16(packet->bytes);
}

uint32_t pqb_smp_receive(const pqb_serial *serial, pqb_smp_packet *packet) {
    decoder in = {0};
    uint16_t last_two = 0;
    uint8_t byte = 0;
    while (serial->read(serial->context, &byte)) {
        last_two = (uint16_t)(last_two << 8 | byte);
        if (last_two == MARK_FIRST) {
            in = (decoder){.place = IN_LINE};
        } else if (last_two == MARK_NEXT && in.place == BETWEEN_LINES) {
            in.place = IN_LINE;
        } else if (in.place != IN_LINE || byte == '\r') {
            continue;
        } else if (byte == '=') {
            in.bit_count = 0;
        } else if (byte != '\n') {
            add_digit(&in, packet, byte);
        } else if (is_whole(&in, packet)) {
            return in.size - LENGTH_SIZE - CRC_SIZE;
        } else {
            in.place = BETWEEN_LINES;
        }
    }
    return 0;
}

static void send_line(const pqb_serial *serial, uint16_t mark, const uint8_t *bytes,
                      uint32_t size) {
    uint8_t text[4] = {(uint8_t)(mark >> 8), (uint8_t)mark};
    serial->write(serial->context, text, 2);
    for (uint32_t done = 0; done < size; done += 3) {
        uint32_t group = 0;
        for (uint32_t i = done; i < done + 3; i++) {
            group = group << 8 | (i < size ? bytes[i] : 0U);
        }
        for (uint32_t i = 0; i < 4; i++) {
            text[i] = (uint8_t)(done + i <= size ? alphabet[group >> (18 - 6 * i) & 63] : '=');
        }
        serial->write(serial->context, text, 4);
    }
    serial->write(serial->context, "\n", 1);
}

void pqb_smp_send(const pqb_serial *serial, pqb_smp_packet *packet, uint32_t size) {
    uint8_t *message = pqb_smp_message(packet);
    uint16_t crc = 0;
    for (uint32_t i = 0; i < size; i++) {
        crc = crc_add(crc, message[i]);
    }
    pqb_smp_store16(message + size, crc);
    pqb_smp_store16(packet->bytes, size + CRC_SIZE);
    const uint32_t total = LENGTH_SIZE + size + CRC_SIZE;
    for (uint32_t done = 0; done < total; done += LINE_BYTES) {
        send_line(serial, done == 0 ? MARK_FIRST : MARK_NEXT, packet->bytes + done,
                  pqb_min(total - done, LINE_BYTES));
    }
}
