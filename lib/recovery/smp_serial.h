/* How MCUmgr's Simple Management Protocol (SMP) crosses a serial line. A packet is a 16-bit length,
 * a message and a CRC-16. It travels in base64, as lines that each start with a two-byte mark. */
#ifndef PQB_LIB_RECOVERY_SMP_SERIAL_H
#define PQB_LIB_RECOVERY_SMP_SERIAL_H

#include "pqboot/port/serial.h"

enum {
    PQB_SMP_HEADER_SIZE = 8,
    PQB_SMP_MAX_MESSAGE = 2048,
};

typedef struct {
    uint8_t bytes[2 + PQB_SMP_MAX_MESSAGE + 2];
} pqb_smp_packet;

static inline uint8_t *pqb_smp_message(pqb_smp_packet *packet) {
    return packet->bytes + 2;
}

/* SMP's numbers are big-endian. */
static inline uint32_t pqb_smp_load16(const uint8_t p[2]) {
    return (uint32_t)p[0] << 8 | p[1];
}

static inline void pqb_smp_store16(uint8_t p[2], uint32_t value) {
    p[0] = (uint8_t)(value >> 8);
    p[1] = (uint8_t)value;
}

/* Waits for an intact packet that holds a header at least, and ignores all else on the line.
 * Returns the message's size, or 0 once `read` fails. A message that is larger than
 * PQB_SMP_MAX_MESSAGE has lost its end. */
uint32_t pqb_smp_receive(const pqb_serial *serial, pqb_smp_packet *packet);

/* Sends the packet's message of `size` bytes. */
void pqb_smp_send(const pqb_serial *serial, pqb_smp_packet *packet, uint32_t size);

#endif
