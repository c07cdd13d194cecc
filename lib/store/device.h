/* The hardware as the library uses it: a port's flash and key, the scratch, and the meter. It holds
 * no stored state. */
#ifndef PQB_LIB_STORE_DEVICE_H
#define PQB_LIB_STORE_DEVICE_H

#include "lib/crypto/ed25519.h"
#include "lib/crypto/mldsa.h"
#include "lib/format/storage.h"
#include "lib/store/derive.h"

enum {
    PQB_BLOCK_SIZE = 8192
};

/* The large buffers, used one at a time. They hold nothing once a boot has run. */
typedef union {
    uint8_t block[PQB_BLOCK_SIZE];
    pqb_mldsa_work mldsa;
    pqb_ed25519_work ed25519;
} pqb_scratch;

typedef struct {
    pqb_storage storage;
    const pqb_port *port;
    const pqb_layout *layout;
    pqb_scratch *scratch;

    pqb_work charging; /* what the meter counts instructions for */
    pqb_meter meter;
} pqb_device;

/* `device` is zeroed, and must not move afterwards. */
static inline void pqb_device_init(pqb_device *device, const pqb_port *port, pqb_scratch *scratch) {
    device->storage = (pqb_storage){&port->flash, &device->meter};
    device->port = port;
    device->layout = port->flash.layout;
    device->scratch = scratch;
}

/* The key that every other key and MAC is derived from. Nothing else reads the port's secret, so a
 * first stage could put a key for the bootloader's security version here. */
static inline const uint8_t *pqb_device_key(const pqb_device *device) {
    return device->port->secret;
}

/* pqb_derive under that key. */
void pqb_device_derive(uint8_t out[PQB_DERIVED_SIZE], const pqb_device *device, pqb_use use,
                       const void *data, uint32_t size);

/* All the instructions that the meter has counted, up to the last pqb_charge_to. */
uint32_t pqb_charged(const pqb_device *device);

/* Charges instructions from now on to `work`, and returns what they were charged to before. */
pqb_work pqb_charge_to(pqb_device *device, pqb_work work);

/* As much of the flash, from `offset`, as an image may fill. */
pqb_source pqb_slot_at(const pqb_device *device, uint32_t offset);

#endif
